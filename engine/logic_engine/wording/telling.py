"""Decides what is said of an answer's evidence, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from logic_checker.diagnostics import counted, listed
from logic_checker.formulas import TRUE, Op, has_modal, negation, show, symbols_in
from logic_checker.theory import Choice, Extreme, Option, ValueText, Which
from logic_checker.values import with_decimals
from logic_engine.evidence.accounts import Account, Drawing, Point, RuleRemark, Section
from logic_engine.evidence.findings import Reason, RuleOutcome, Scene, Tally
from logic_engine.evidence.results import Attempt, Countermodel, Result, Ruling, show_answer
from logic_engine.wording.gallery import Gallery, noun_for
from logic_engine.wording.grids import Layout
from logic_engine.wording.invoices import invoice_points, no_rule_for
from logic_engine.words.readback import clause, english_beside

_MOST_ROWS_BESIDE_A_PROOF = 50


def account_of(result: Result, gallery: Gallery | None = None) -> Account:
    """Results that share a gallery share the titles of their situations."""
    return _Teller(result, gallery or Gallery()).account()


def point_about(attempt: Attempt) -> Point:
    """For an attempt that is no part of an answer."""
    return _Teller(Result("", "undecided"), Gallery()).attempt_point(attempt)


class _Teller:
    def __init__(self, result: Result, gallery: Gallery) -> None:
        self._result = result
        self._scene = result.scene
        self._gallery = gallery
        self._noun = noun_for(result.scene)

    def account(self) -> Account:
        result, scene = self._result, self._scene
        if result.conflict:
            is_counted = result.answer == ValueText("0") or (scene and scene.asks is None)
            text = f"These premises conflict, so {'there is no solution' if is_counted else 'everything follows'}:"
            return Account(None, (Section((Point(text, attempt=result.conflict),)),))
        if scene and (scene.asks is None or scene.solutions):
            return self._of_solutions(scene)
        solution = self._solution(scene) if scene else None
        notes = (*_default_points(result), *map(_tally_point, scene.tallies if scene else ()))
        if _is_itemized(result):
            # An invoice tells what became of the rules, and a situation could only add values that were made up.
            sections = [*map(self._section, result.rulings), Section(notes)]
            return Account(solution, tuple(section for section in sections if section.points))
        if result.missing and result.missing.valueless:
            points = (Point(f"It is unknown, since {no_rule_for(each)}.") for each in result.missing.valueless)
            return Account(None, (Section((*points, *map(reason_point, result.reasons))),))
        opening = [*notes, *self._value_points()]
        # What attains an extreme is its solution, while any situation would do to show a settled value.
        leads = result.answer == "unknown" or bool(scene and isinstance(scene.asks, Extreme))
        rows = sum(len(table) for each in result.examples[:1] for table in each.situation.tables.values())
        is_needless = rows > _MOST_ROWS_BESIDE_A_PROOF and result.rulings and not leads
        examples = [] if solution or is_needless else list(self._example_points())
        # Whoever has read why the answer is right has less to read of the others.
        rulings = sorted(result.rulings, key=lambda ruling: ruling.verdict != "true")
        sections = [
            Section((*opening, *map(reason_point, result.reasons), *examples * leads)),
            *map(self._section, rulings),
            Section(tuple(examples * (not leads))),
        ]
        return Account(solution, tuple(section for section in sections if section.points or section.subject))

    def _of_solutions(self, scene: Scene) -> Account:
        """For a count of them, or for a puzzle with no question."""
        result, found = self._result, scene.solutions
        drawings = [self._gallery.of_solution(each, scene, found[0]) for each in found]
        if result.answer == "undecided" and result.provisional is None:
            lead = f"No answer: {result.doubt}."
            lead = f"This is a solution. It may not be the only one: {result.doubt}." if found else lead
        elif len(found) == 1:
            lead = "This is the only solution:"
        elif scene.asks is None:
            lead = "There is more than one solution. Here are two:"
        else:
            lead = (
                "These are the solutions:"
                if result.answer == ValueText(str(len(found)))
                else f"Here are {len(found)} of them:"
            )
        only = drawings.pop() if len(drawings) == 1 else None
        points = [Point("", drawing) for drawing in drawings]
        if result.assumptions and not scene.asks:
            points.append(Point(f"This takes {listed(each.label for each in result.assumptions)} for granted."))
        if only and result.attempts:
            points += [Point("How to find it:", attempt=attempt) for attempt in result.attempts]
        elif scene.asks:
            points.append(_counted(result))
        return Account(Point(lead, only), (Section(tuple(points)),) if points else ())

    def _solution(self, scene: Scene) -> Point | None:
        if not (allowed := scene.allowed):
            return None
        if len(allowed) == len(scene.cells) and all(len(values) == 1 for values in allowed.values()):
            return Point("This is the only solution:", self._gallery.of_solution(allowed, scene))
        grids = Layout(scene.cells, scene.families).grids(allowed)
        blanks = [not box.text for grid in grids for row in grid.rows for box in row if box.kind != "head"]
        if 2 * sum(blanks) >= len(blanks):
            return None
        notes = ("A blank box is left wide open.",) * any(blanks)
        return Point("There is more than one solution. Each box shows what it can hold:", Drawing("", grids, notes))

    def _value_points(self) -> Iterator[Point]:
        result = self._result
        values = [with_decimals(example.value) for example in result.examples]
        if not values:
            if not result.rulings:
                doubt = result.doubt and f"No answer: {result.doubt}."
                yield Point(doubt or "There are no named individuals to ask about.")
        elif result.answer == "undecided":
            yield Point(f"No answer: {result.doubt}.")
        elif result.answer == "unknown" and values[1:]:
            others = "and nothing else" if result.has_every_value else "for example"
            yield Point(f"It can be {listed(values, 'or')}, {others}.")
        elif result.answer == "unknown":
            yield Point("No other name is sure to denote it.")
        elif result.answer == "none" and result.rulings:
            yield Point("It comes as near as you like to a bound that it never reaches. How near rests on Z3's word.")
        elif result.answer == "none":
            yield Point("It has no bound. This rests on Z3's word.")
        elif not result.rulings:
            yield _counted(result)

    def _example_points(self) -> Iterator[Point]:
        examples = self._result.examples[:2]
        for example in examples:
            drawing = self._gallery.of_situation(example.situation, self._scene, examples[0].situation)
            value = with_decimals(example.value)
            yield Point(f"Here is a {self._noun}{value and f' in which it is {value}'}:", drawing)

    def _section(self, ruling: Ruling) -> Section:
        asks = self._scene.asks if self._scene else None
        options: Sequence[Option] = asks.options if isinstance(asks, Choice) else ()
        option = next((each for each in options if each.label == ruling.subject), None)
        caption = _quoted(option.english) or f"`{show(option.formula)}`" if option and option.formula else ""
        if isinstance(asks, Which) and ruling.attempts:
            caption = _quoted(english_beside(ruling.attempts[0].goal))
        is_modal = bool(option and option.formula and has_modal(option.formula))
        points = tuple(self._ruling_points(ruling, is_modal))
        return Section(points, ruling.subject, ruling.verdict if ruling.subject else None, caption)

    def _ruling_points(self, ruling: Ruling, is_modal: bool) -> Iterator[Point]:
        # Beside a proof, the other way's countermodel only shows that the premises are consistent.
        refuted = {negation(attempt.goal) for attempt in ruling.attempts if attempt.status == "proved"}
        first = ruling.attempts[0].countermodel if ruling.verdict == "unknown" and ruling.attempts else None
        for attempt in ruling.attempts:
            if attempt.proof and attempt.proof.workings and not is_modal:
                yield from invoice_points(attempt.proof.workings)
            elif attempt.status == "proved" or attempt.goal not in refuted:
                yield self.attempt_point(attempt, is_modal, first)
            for line in attempt.opposed if ruling.verdict != "contradictory" else ():
                used = show(negation(line.formula))
                text = f"This rests on `{used}`, which is contradicted: {line.premise.label} gives its opposite."
                yield Point(text, warns_of=line.premise.label)

    def attempt_point(self, attempt: Attempt, is_modal: bool = False, beside: Countermodel | None = None) -> Point:
        goal = f"`{show(attempt.goal)}`"
        if attempt.status == "undecided":
            return Point(f"{goal} is undecided: {attempt.reason}.")
        if attempt.status == "proved":
            return Point(_proof_heading(attempt, is_modal), attempt=attempt)
        if not attempt.countermodel:
            return Point(f"{goal} is not among all that can be derived.")
        # The symbols of the goal come first, as they are what the reader asked about.
        asked, model = symbols_in([attempt.goal]), attempt.countermodel
        tables = dict(sorted(model.tables.items(), key=lambda table: table[0] not in asked))
        drawing = self._gallery.of_situation(replace(model, tables=tables), self._scene, beside)
        if is_modal or self._noun != "situation":
            return Point(f"Here is a {self._noun} in which {clause(negation(attempt.goal))}:", drawing)
        return Point(f"{goal} does not follow. Here the premises are true and it is false:", drawing)


def _is_itemized(result: Result) -> bool:
    """Whether it is a value or a verdict that an invoice explains."""
    is_plain = not (result.scene and isinstance(result.scene.asks, Choice | Which))
    has_invoice = any(attempt.proof and attempt.proof.workings for attempt in result.attempts)
    return is_plain and has_invoice and result.answer != "unknown" and len(result.rulings) == 1


def _quoted(english: str) -> str:
    """So that what does not hold is not taken to be asserted."""
    return english and f"“{english}”"


def _proof_heading(attempt: Attempt, is_modal: bool) -> str:
    goal, proof = f"`{show(attempt.goal)}`", attempt.proof
    if proof and proof.kind != "z3":
        labels = ", ".join(premise.label for premise in attempt.premises) or "no premises"
        if proof.kind == "refutation":
            return f"{goal} follows from {labels}. Suppose that it is false:"
        if is_modal and isinstance(attempt.goal, Op) and attempt.goal.op == "not":
            return f"`{show(negation(attempt.goal))}` is impossible, given {labels}:"
        return f"{goal} follows from {labels}:"
    if attempt.derivation:
        return f"{goal} is derived:"
    return f"{goal} follows from:" if attempt.premises else f"{goal} holds with no premises."


def _counted(result: Result) -> Point:
    # Such a proof goes through every case, and teaches nothing that the list does not.
    if proof := next((each.proof for each in result.attempts if each.proof and each.proof.kind != "z3"), None):
        return Point(f"There is no other. The kernel has checked a proof of that, in {len(proof.steps)} steps.")
    return Point(f"Z3 counted {show_answer(result.answer)}, and found no more.")


def _default_points(result: Result) -> Iterator[Point]:
    if defaults := result.defaults:
        remarks = (RuleRemark(each.label, f"{each.label}: `{show(each.written or each.formula)}`") for each in defaults)
        these = "these defaults, which hold" if defaults[1:] else "this default, which holds"
        yield Point(f"The answer uses {these} unless the case says otherwise:", remarks=tuple(remarks))


def _tally_point(tally: Tally) -> Point:
    sure = f"counts {listed(tally.always)}" if tally.always else ""
    unsure = f"may count {listed(tally.sometimes)}" if tally.sometimes else ""
    return Point(f"`{show(tally.term)}` {', and '.join(filter(None, [sure, unsure])) or 'counts none'}.")


def reason_point(reason: Reason) -> Point:
    remarks = [RuleRemark(rule.premise.label, in_a_sentence(rule), rule.state == "applies") for rule in reason.rules]
    if reason.omitted:
        remarks.append(RuleRemark(None, f"({counted(reason.omitted, 'more rule')})"))
    return Point(heading(reason), remarks=tuple(remarks))


def heading(reason: Reason) -> str:
    subject = f"`{show(reason.subject)}`"
    refusing = [
        r.premise.label for r in reason.rules if r.state == "applies" and r.conclusion == negation(reason.subject)
    ]
    if reason.holds is False and refusing:
        return f"{subject} does not hold, by {listed(refusing)}:"
    if reason.is_closed and reason.holds is False:
        if not reason.rules:
            return f"{subject} does not hold: it is closed, and no premise concludes it."
        return f"{subject} does not hold: it is closed, and no rule concludes it."
    return f"The rules for {subject}:"


def in_a_sentence(rule: RuleOutcome) -> str:
    label, because, gives = rule.premise.label, f"`{show(rule.because)}`", f"`{show(rule.conclusion)}`"
    match rule.state:
        case "applies":
            since = "" if rule.because == TRUE else f", since {because}"
            return f"{label} applies{since}, and gives {gives}."
        case "fails":
            witness = f", since `{show(rule.witness)}`" if rule.witness else ""
            return f"{label} needs {because}, which is false{witness}."
        case "overridden":
            return f"{label} would give {gives}, but is overridden by {listed(rule.exceptions)}."
        case "open" if rule.exceptions:
            given = "" if rule.because == TRUE else f" if {because},"
            return f"{label} gives {gives}{given} unless {listed(rule.exceptions, 'or')} applies, which is not settled."
        case "open":
            return f"{label} gives {gives} if {because}, which is not settled."
        case _:
            assert_never(rule.state)
