"""Checks an argument's moves in their order. Where it is in doubt what was meant, nobody is accused."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from logic_checker.diagnostics import listed
from logic_checker.formulas import FALSE, TRUE, Bind, Expr, Op, conjunction, conjuncts, negation, show, walk
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan
from logic_engine.evidence.grades import FAULTS, GradedClaim, GradeState
from logic_engine.evidence.results import show_answer
from logic_engine.grading.grounds import GroundFinder, Grounds
from logic_engine.grading.ledger import Ledger
from logic_engine.grading.literal import plain
from logic_engine.grading.moves import Move, Said
from logic_engine.grading.phrases import AND
from logic_engine.plans.claims import wording
from logic_engine.plans.reasoner import Reasoner, is_step, step_labels
from logic_engine.words.matching import content_of
from logic_engine.words.templates import template_of

_UNREAD = "It could not be put in the file's vocabulary."
MISCITED = "It follows, but by a premise that it does not cite."
_IDLE = "It follows from the premises, but {} plays no part in that."
_CIRCULAR = "It follows from the premises, but the reason that is given only says it again."
_PRONOUNS = {"he", "she", "it", "they", "him", "her", "them"}
_UNSURE = "It does not follow as it was read, but it may mean something else, or not be asserted."


class Judge:
    """Judges the moves of one argument in order, and records them in `ledger`.

    With `mirrors`, places are numbered from the other end than in the file.
    """

    def __init__(self, reasoner: Reasoner, plan: TypedPlan, *, mirrors: bool = False) -> None:
        self.ledger = Ledger(plan)
        self._reasoner, self._finder, self._mirrors = reasoner, GroundFinder(reasoner), mirrors
        self._aim = reasoner.aim(())
        self._stated = {wording(premise.formula): premise for premise in self._finder.premises}
        symbols = reasoner.theory.signature.symbols.values()
        self._words = {word for symbol in symbols for word in content_of(f"{symbol.name} {template_of(symbol)}")}
        # The moves so far that were not understood. A later fault may rest on one of them.
        self._unread: list[Move] = []
        # The step in which the innermost supposition met its contradiction.
        self._spent: int | None = None
        # The last "if A, then …" that is no premise. The sentences after it may go on under its condition.
        self._condition: tuple[Move, Op] | None = None
        self._last: GradedClaim | None = None
        # What stands for each valid claim as a ground, by its step and its text.
        self._granted: dict[tuple[int, str], Grounds] = {}
        # The texts of those that only say that something cannot be shown, and so prove nothing.
        self._unshown: set[str] = set()
        # Whether every move so far was a valid claim or a supposition.
        self._is_all_granted = True
        # The claims so far of the current sentence, while none is known to use what that sentence cites. It is `None`
        # once one does, or once a move is no valid claim.
        self._citing: list[Expr] | None = []
        # Whether the current move is the last of its step that has these citations.
        self._ends_citation = False

    def judged(self, moves: Sequence[Move]) -> Iterator[GradedClaim]:
        """Yields a verdict on each move. Each verdict may depend on those before it."""
        contradicting = {move.step for move in moves if move.kind == "contradiction"}
        for move, following in zip(moves, [*moves[1:], None], strict=False):
            self._leave_suppositions(move, following)
            # What runs into a contradiction, with nothing supposed, was only being tried.
            is_tried = move.step in contradicting and move.kind == "claim" and not self.ledger.open
            self._ends_citation = not following or (following.step, following.cites) != (move.step, move.cites)
            claim = self._judged(replace(move, is_guess=True) if is_tried else move)
            if move.kind != "claim" or claim.state != "valid":
                self._is_all_granted, self._citing = self._is_all_granted and claim.supposition, None
            self._citing = [] if self._ends_citation else self._citing
            if claim.state == "not understood":
                self._unread.append(move)
            yield claim
            self._last = claim

    def _readings(self, move: Move) -> Sequence[Expr]:
        if move.kind == "contradiction":
            return [FALSE]
        return ((self._mirrors and move.said.mirrored) or move.said.readings) if move.said else ()

    def _judged(self, move: Move) -> GradedClaim:
        readings, ledger = self._readings(move), self.ledger
        match move.kind:
            case "supposition" if self._reasoner.theory.semantics.fires_forwards:
                return ledger.noted(move, None, "not understood", message="Under `rules` nothing can be supposed.")
            case "supposition":
                return replace(ledger.suppose(move, next(iter(readings), None)), message="" if readings else _UNREAD)
            case "answer" | "option" | "no option":
                return self._answer(move)
            case "contradiction":
                return self._contradiction(move)
            case "claim" | "open" | "unknown" if not readings:
                return ledger.enter(move, None, "not understood", message=_UNREAD)
            case "open" | "unknown":
                return self._not_shown(move, readings[0])
            case "claim":
                return self._claim(move, readings)
            case _:
                assert_never(move.kind)

    def _leave_suppositions(self, move: Move, following: Move | None) -> None:
        """Closes the suppositions that end before `move`, by taking them off `ledger.open`.

        An author seldom says where a supposition ends, so that is told from what comes next.
        """
        ledger, readings = self.ledger, self._readings(move)
        if move.kind == "answer":
            ledger.open.clear()
        elif ledger.open and move.kind != "contradiction":
            # The rest of the step with the contradiction may still explain it.
            explains = move.is_vacuous or bool(self._spent == move.step and readings and ledger.recalled(readings[0]))
            is_over = (self._spent and not explains) or move.leaves_case
            is_last_link = following is not None and following.kind == "contradiction"
            if is_over or (readings and not is_last_link and self._concludes(move, readings[0])):
                ledger.open.pop()
                # Cases that were not marked as such have been taken for nested suppositions.
                while move.leaves_case and move.kind == "claim" and readings and self._holds_outside(readings[0]):
                    ledger.open.pop()
            elif explains:
                return
        self._spent = self._spent if move.kind == "contradiction" else None

    def _concludes(self, move: Move, formula: Expr) -> bool:
        """Whether the move denies the innermost supposition, or says that it implies what was found under it."""
        is_restated = wording(formula) in self._stated and not move.is_derived
        if not (supposed := self.ledger.open[-1].premise) or is_restated or move.cites:
            return False
        if move.kind == "claim" and isinstance(formula, Op) and formula.op == "->":
            condition, outcome = formula.args
            return wording(condition) == wording(supposed.formula) and bool(self.ledger.recalled(outcome))
        return self._reasoner.follows(negation(formula), [supposed]) and move.kind in ("claim", "supposition")

    def _holds_outside(self, formula: Expr) -> bool:
        """Whether the formula follows without the innermost supposition. False if the suppositions are refuted."""
        outer = [entry.premise for entry in self.ledger.open[:-1] if entry.premise]
        if not self.ledger.open or self._reasoner.follows(FALSE, [*self.ledger.supposed, *self._finder.premises]):
            return False
        return self._finder.attempt(formula, outer).status == "proved"

    def _claim(self, move: Move, readings: Sequence[Expr]) -> GradedClaim:
        """Judges and records a claim. It follows if any of its `readings` does, and is refuted only if all are."""
        ledger = self.ledger
        for formula in readings:
            if repeated := self._repeated(move, formula):
                return repeated
        if isinstance(first := readings[0], Op) and first.op == "->" and not move.is_derived:
            self._condition = move, first
        finder = self._finder_for(readings[0])
        if (grounds := finder.among_neighbours(first, ledger.known(), move.cites)) is not None:
            if (against := self._against(move, first)) is not None and len(readings) == 1:
                return self._fault(move, first, "refuted", against)
            return self._follows(move, first, grounds, as_step=finder is self._finder)
        attempts = [finder.attempt(formula, ledger.supposed) for formula in readings]
        if proved := next((each.goal for each in attempts if each.status == "proved"), None):
            if (against := self._against(move, proved)) is not None and len(readings) == 1:
                return self._fault(move, proved, "refuted", against)
            if len(readings) == 1 and self._is_groundless(move, proved):
                return self._fault(move, proved, "unsupported", ())
            grounds = finder.least(proved, ledger.known(), move.cites)
            return self._follows(move, proved, grounds, as_step=finder is self._finder)
        if doubt := next((each for each in attempts if each.status == "undecided"), None):
            return ledger.enter(move, doubt.goal, "undecided", message=f"It is undecided: {doubt.reason}.")
        if (condition := self._condition_for(move)) and first not in (condition, condition.args[1]):
            conditional = Op("->", (condition.args[0], first))
            if self._finder_for(conditional).attempt(conditional, ledger.supposed).status == "proved":
                return replace(self._claim(move, [conditional]), message="It is read as going on from the last “if”.")
        if all(finder.attempt(negation(each), ledger.supposed).status == "proved" for each in readings):
            return self._fault(move, first, "refuted", finder.least(negation(first), ledger.known(), move.cites))
        return self._fault(move, first, "unsupported", ())

    def _follows(
        self, move: Move, formula: Expr, grounds: Grounds, *, as_step: bool, is_new: bool = True
    ) -> GradedClaim:
        """Records a claim that follows from `grounds`. It is valid if the reasons that are given for it do the work.

        With `as_step` it gets a step in the plan. Without `is_new` it says a premise or an earlier claim again.
        """
        record = self.ledger.enter if as_step else self.ledger.noted
        for reasons, formulas, complaint in self._reasons_given(move, formula, grounds, is_new):
            finder, known = self._finder_for(formula), self.ledger.known()
            # Where what is supposed conflicts with the premises, everything follows, and `_against` is the only test.
            if self.ledger.open and self._finder.attempt(FALSE, self.ledger.supposed).status == "proved":
                break
            uses = [finder.is_of_use(reasons, each, known) for each in formulas]
            if None in uses and not any(uses):
                return record(move, formula, "undecided", grounds, "It follows, but perhaps not by the reason given.")
            if not any(uses):
                return record(move, formula, "not understood" if move.is_guess else "unsupported", reasons, complaint)
        claim = record(move, formula, "valid", grounds, MISCITED if is_new and self._is_miscited(move, grounds) else "")
        self._granted[move.step, move.text] = self.ledger.recalled(formula) or grounds
        return claim

    def _reasons_given(
        self, move: Move, formula: Expr, grounds: Grounds, is_new: bool
    ) -> Iterator[tuple[Grounds, Sequence[Expr], str]]:
        """Yields each set of reasons that the author gives and `grounds` do not use.

        With it come the formulas that it might still help to prove, and the complaint to make if it helps with none.
        This also updates `_citing`.
        """
        used = {each.label for each in grounds}
        cited = [each for each in self._finder.premises if each.label in move.cites]
        if move.reasons and all((move.step, text) in self._granted for text in move.reasons):
            fresh = [text for text in move.reasons if not self._says_again(move, formula, text)]
            reasons = [*(each for text in fresh for each in self._granted[move.step, text]), *cited]
            if not fresh:
                yield (), (), _CIRCULAR
            elif all(text in self._unshown for text in fresh) and not cited:
                yield (), (), _IDLE.format("the reason that is given")
            elif reasons and used.isdisjoint(each.label for each in reasons):
                yield reasons, [formula], _IDLE.format("the reason that is given")
        elif move.follows_on and is_new and self._is_all_granted and not any(map(is_step, grounds)):
            said = {each.label: each for granted in self._granted.values() for each in granted}
            reasons = [*said.values(), *self.ledger.supposed, *cited]
            if said and used.isdisjoint(each.label for each in reasons):
                yield reasons, [formula], _IDLE.format("what was said before it")
        if self._citing is not None and cited:
            self._citing = [*self._citing, formula] if used.isdisjoint(move.cites) else None
            if self._citing and self._ends_citation:
                yield cited, self._citing, _IDLE.format(listed(move.cites, "or"))

    def _says_again(self, move: Move, formula: Expr, reason: str) -> bool:
        """Whether a reason is the claim itself. "A is no knight, so A is a knave" has one formula, but other words."""
        own, other = (set(plain(text).split()) - _PRONOUNS for text in (move.text, reason))
        is_same = [each.formula for each in self._granted[move.step, reason]] == [formula]
        return is_same and (own <= other or other <= own)

    def _is_miscited(self, move: Move, grounds: Grounds) -> bool:
        """Whether it needs a premise, but none that its step cites, and nothing else was drawn from those."""
        needed = {premise.label for premise in grounds if not is_step(premise)}
        drawn = (entry.step.cites for entry in self.ledger.entries.values() if entry.move.step == move.step)
        return bool(move.is_derived and move.cites and needed) and needed.union(*drawn).isdisjoint(move.cites)

    def _finder_for(self, formula: Expr) -> GroundFinder:
        """The finder to prove the formula with, which is the classical one for a rule under `semantics rules`.

        There a step's `A -> B` would be no rule, but an author means one.
        """
        is_rule = any(isinstance(node, Op | Bind) and node.op in ("->", "<->", "forall") for node in walk(formula))
        return self._finder.classical if is_rule and self._reasoner.theory.semantics.fires_forwards else self._finder

    def _condition_for(self, move: Move) -> Op | None:
        """The last "if A, then …", if `move` is near enough to go on under its condition."""
        return self._condition[1] if self._condition and self._is_near(self._condition[0], move) else None

    def _repeated(self, move: Move, formula: Expr) -> GradedClaim | None:
        """Judges a claim that repeats a premise or an earlier claim, or returns `None` for a new one.

        It needs no step of its own, unless it is the answer.
        """
        ledger, restates = self.ledger, move.said.restates if move.said else ()
        if grounds := ledger.recalled(formula):
            is_new_ending = grounds[1:] and formula == conjunction(self._aim.goals)
            return self._follows(move, formula, grounds, as_step=bool(is_new_ending), is_new=False)
        premises = [each for each in self._finder.premises if each.label in restates]
        if premises := premises or [*filter(None, [self._stated.get(wording(formula))])]:
            is_answer = not set(self._aim.goals).isdisjoint(conjuncts(formula))
            return self._follows(move, formula, premises, as_step=is_answer, is_new=False)
        return ledger.noted(move, None, "valid") if formula == TRUE else None

    def _against(self, move: Move, formula: Expr) -> Grounds | None:
        """The grounds for the opposite of a claim that is drawn under a refuted supposition, or `None`.

        Everything follows from such a supposition, so the claim is held to its reasons: it is wrong if what it cites,
        or the one premise that it could mean, gives its opposite.
        """
        finder, known, last = self._finder, self.ledger.known(), self._last
        # A claim that is drawn from the premises alone may be the other half of the contradiction.
        if not (move.is_derived and self.ledger.open and last and (last.under or last.supposition or move.cites)):
            return None
        if finder.attempt(FALSE, known).status != "proved":
            return None
        if move.cites:
            if finder.by_citation(formula, known, [*move.cites, *last.premises]) is not None:
                return None
            against = finder.by_citation(negation(formula), known, move.cites)
            return against if against and not all(map(is_step, against)) else None
        if finder.near(formula, known, ()) is not None or finder.attempt(formula, ()).status != "proved":
            return None
        against = finder.near(negation(formula), known, ())
        return against if against and self.ledger.depends_on(against) else None

    def _is_groundless(self, move: Move, formula: Expr) -> bool:
        """Whether a claim under a supposition follows only by way of a contradiction, and does not say so."""
        finder, ledger = self._finder, self.ledger
        if not ledger.open or move.is_vacuous or self._reasoner.follows(negation(formula), ()):
            return False
        return (
            finder.is_groundless(formula, ledger.supposed) and finder.near(formula, ledger.known(), move.cites) is None
        )

    def _contradiction(self, move: Move) -> GradedClaim:
        """Judges "this is a contradiction", under the suppositions in force or else the last "if"."""
        ledger = self.ledger
        if ledger.open:
            self._spent = move.step
            return self._claim(replace(move, is_derived=False), [FALSE])
        if condition := self._condition_for(move):
            self._condition = None
            return self._claim(replace(move, is_guess=True), [negation(condition.args[0])])
        if self._aim.result.answer == "false" and not self._unread:
            return ledger.noted(move, None, "valid", message="The query's claim contradicts the premises.")
        return ledger.noted(move, None, "not understood", message="Nothing was seen to be supposed here.")

    def _not_shown(self, move: Move, formula: Expr) -> GradedClaim:
        """Judges a move which says that the formula cannot be shown, or for `unknown`, nor can its negation."""
        sides = [formula, negation(formula)] if move.kind == "unknown" else [formula]
        attempts = [self._finder_for(side).attempt(side, self.ledger.supposed) for side in sides]
        if doubt := next((each for each in attempts if each.status == "undecided"), None):
            return self.ledger.noted(move, None, "undecided", message=f"It is undecided: {doubt.reason}.")
        if not (proof := next((each for each in attempts if each.status == "proved"), None)):
            # That something cannot be shown is a ground only where something is closed, or answers are ruled out.
            # After an "and", the text may go on to a ground of another kind.
            if self._reasoner.theory.is_monotonic and self._reasoner.question.claim and not AND.search(move.text):
                self._granted[move.step, move.text] = ()
                self._unshown.add(move.text)
            return self.ledger.noted(move, None, "valid", message=f"`{show(formula)}` cannot be shown.")
        if move.is_guess or self.ledger.open:
            return self.ledger.noted(move, None, "not understood", message=_UNSURE)
        message = f"`{show(proof.goal)}` does follow{self._from(move, proof.premises)}."
        return self.ledger.noted(move, None, "refuted", proof.premises, message)

    def _answer(self, move: Move) -> GradedClaim:
        """Judges the author's answer, or verdict on an option, against the solver's."""
        ledger, result, query = self.ledger, self._aim.weighed, self._reasoner.question
        answer = show_answer(result.answer)
        if not move.answer:
            return ledger.noted(move, None, "not understood", message=f"`{query.label}` has no lettered options.")
        if answer == "undecided":
            return ledger.noted(move, None, "undecided", message=f"`{query.label}` is undecided: {result.doubt}.")
        holding = [ruling.subject for ruling in result.rulings if ruling.verdict == "true"]
        is_right = (
            move.answer == answer if move.kind == "answer" else (move.answer in holding) == (move.kind == "option")
        )
        if is_right and move.kind != "no option" and self._aim.goals and not ledger.open:
            return self._claim(replace(move, kind="claim"), [conjunction(self._aim.goals)])
        message = f"`{query.label}` is `{answer}`."
        if is_right:
            return ledger.noted(move, None, "valid", message=message)
        if move.is_guess or ledger.open:
            return ledger.noted(move, None, "not understood", message=_UNSURE)
        if query.claim and move.answer in ("true", "false") and answer != "contradictory":
            formula = query.claim if move.answer == "true" else negation(query.claim)
            self._condition = None
            claim = self._claim(replace(move, kind="claim", said=Said((formula,))), [formula])
            return replace(claim, message=f"{claim.message} {message}")
        return ledger.noted(move, None, "refuted", message=message)

    def _fault(self, move: Move, formula: Expr, state: GradeState, against: Grounds) -> GradedClaim:
        """Records a claim that fails as `state`, or as not understood if it has an excuse.

        `against` are the grounds for its opposite. The message names any earlier fault that the claim follows from.
        """
        ledger = self.ledger
        enter = ledger.enter if self._finder_for(formula) is self._finder else ledger.noted
        if excuse := _UNSURE if move.is_guess else self._excuse(move, formula, state):
            return enter(move, formula, "not understood", message=excuse)
        if state == "refuted":
            message = f"Its opposite follows{self._from(move, against)}."
        else:
            supposing = (
                " and what is supposed, unless by way of a contradiction" if ledger.open and formula != FALSE else ""
            )
            message = f"It does not follow from the premises{supposing}."
            if self._reasoner.theory.semantics.fires_forwards and self._finder.classical.follows_soundly(formula):
                message += " It would under `semantics classical`, where a rule may be used backwards."
        wrong = ledger.known(*FAULTS)
        if wrong and (grounds := self._finder.near(formula, [*ledger.known(), *wrong], move.cites)):
            culprits = ledger.numbers(step_labels([each for each in grounds if each in wrong]))
            message += f" It carries on the fault of step {culprits[0]}." if culprits else ""
            return enter(move, formula, state, grounds, message)
        cited = [premise for premise in self._finder.premises if premise.label in move.cites]
        return enter(move, formula, state, against or [*ledger.supposed, *cited], message)

    def _excuse(self, move: Move, formula: Expr, state: GradeState) -> str:
        """Why a claim that fails may be sound all the same, or may only rest on words that were not understood.

        It is empty if there is no such reason.
        """
        doubts = [entry.move for entry in self.ledger.open if not entry.premise]
        for unread in self._unread:
            may_suppose = unread.is_hypothetical and self._is_near(unread, move)
            is_in_block = bool(self.ledger.open) and unread.step >= self.ledger.open[0].move.step
            is_relevant = unread.step >= move.step - 1 or not self._words.isdisjoint(content_of(unread.text))
            doubts += [unread] if may_suppose or is_in_block or (state == "unsupported" and is_relevant) else []
        if unsure := self.ledger.known("not understood"):
            grounds = self._finder.near(formula, [*self.ledger.known(), *unsure], move.cites) or ()
            doubts += [
                self.ledger.entries[label].move for label in step_labels([each for each in grounds if each in unsure])
            ]
        if doubts:
            number = doubts[-1].step
            where = "the rest of this step" if number == move.step else f"step {number}"
            return f"It may rest on {where}, which was not understood."
        if state == "unsupported" and isinstance(denied := negation(formula), Bind) and denied.op == "forall":
            return "It may only mean that the premises give no such rule."
        if self._reasoner.theory.untranslated and (state == "unsupported" or not self._reasoner.theory.is_monotonic):
            return "It may rest on a premise that is not translated."
        return ""

    @staticmethod
    def _is_near(earlier: Move, move: Move) -> bool:
        return earlier.paragraph == move.paragraph or earlier.step >= move.step - 1

    def _from(self, move: Move, grounds: Sequence[Premise]) -> str:
        """The end of a message that names the grounds, such as " from `r1`, step 2", or else ""."""
        labels = [each.label for each in grounds if not (is_step(each) or each.is_implied)]
        steps = [
            "this step" if each == move.step else f"step {each}" for each in self.ledger.numbers(step_labels(grounds))
        ]
        return f" from {', '.join(filter(None, [listed(labels) if labels else '', *steps]))}" if labels or steps else ""
