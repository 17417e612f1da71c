"""Compares a question that two versions both ask, over all cases, and shows one in which its answers differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.diagnostics import listed
from logic_checker.formulas import MODALS, TRUE, Apply, Expr, Number, Op, Symbol, negation, show, sort_of
from logic_checker.rules import affirmed, signed
from logic_checker.sorts import BOOL, widest
from logic_checker.theory import Asked, Choice, Claim, Extreme, Question, Solutions, Theory, ValueOf, Which, asked_by
from logic_engine.audit.entailment import Equivalence
from logic_engine.audit.retyping import retyped
from logic_engine.audit.rule_set import RuleSet, witness
from logic_engine.audit.telling import Told, smallest_case, value_as_text
from logic_engine.evidence.cases import ChangedQuestion, ComparisonNote, Doubt, Finding
from logic_engine.provers.smt.solver import Solver
from logic_engine.runtime.budget import Budget, GaveUpError

# If the first case found changes no answer, this many of the premises that differ each guide a new search.
_MAX_GUIDES = 3
_VERDICTS = {(True, False): "true", (False, True): "false", (False, False): "unknown", (True, True): "contradictory"}


class _Probe(NamedTuple):
    """A formula or a term that each version asks about. `part` says which, where a question has several.

    For a `which`, `candidate` stands for any individual that `among` allows.
    """

    old: Expr
    new: Expr
    part: str = ""
    candidate: Expr | None = None
    among: Expr = TRUE


class _AskedOtherwiseError(Exception):
    """The questions are of different kinds, so that no case is needed. The argument says how."""


class QuestionComparer:
    """Compares the questions of two versions.

    `old` and `new` have had their symbols matched, and `premises` is the comparison of their premises.
    """

    def __init__(self, old: Theory, new: Theory, premises: Equivalence, seconds: float) -> None:
        self._old, self._new, self._premises, self._seconds = old, new, premises, seconds
        self._solver = Solver()

    def findings(self, old: Question, new: Question, premises: Equivalence) -> Iterator[Finding | None]:
        """A case in which the question's answers differ, or else any doubts. `None` comes before each search.

        `premises` compares those in force for this question, which `given` and `without` may have changed.
        """
        try:
            probes = list(self._probes(old.asks, new.asks))
            for readings in zip_longest(old.alternatives, new.alternatives):
                one, other = (asked_by(r.formula) if r else q.asks for r, q in zip(readings, (old, new), strict=True))
                probes += [each._replace(part="in its other reading") for each in self._probes(one, other)]
        except _AskedOtherwiseError as error:
            yield ChangedQuestion(old.label, f"`{old.label}` {error}.")
            return
        edited = [each for each in probes if each.old != each.new]
        # A question with givens of its own is a test case, and its answer has been compared as it stands.
        tried = edited if premises.is_shown or old.givens or new.givens else probes
        for probe in tried if premises.is_shown or premises.can_share_a_case else ():
            yield None
            search = self._under_the_same_rules if premises.is_shown else self._under_other_rules
            try:
                if found := search(old.label, probe, premises, Budget.of(self._seconds)):
                    yield found
                    return
            except GaveUpError as error:
                yield Doubt(f"It is undecided whether `{old.label}` has the same answer in every case: {error}.")
        if edited and not premises.is_shown:
            yield ComparisonNote(
                f"`{old.label}` is not written alike, but no case was found in which its answers differ."
            )
        elif any(map(_has_other_modals, edited)):
            yield Doubt(f"`{old.label}` uses `possible` or `necessary` in another way, which could not be compared.")

    def _probes(self, old: Asked, new: Asked) -> Iterator[_Probe]:
        """The pairs of formulas or terms to compare. Raises `_AskedOtherwiseError` if the questions do not pair up."""
        match old, new:
            case Claim(one), Claim(other):
                yield _Probe(one, other)
            case (ValueOf(one), ValueOf(other)) | (Extreme(_, one), Extreme(_, other)) if _kind(old) == _kind(new):
                if widest([sort_of(one)]) != widest([sort_of(other)]) and not all(
                    sort_of(each).is_number for each in (one, other)
                ):
                    raise _AskedOtherwiseError(_change("asks for", *(f"`{sort_of(e).name}`" for e in (one, other))))
                yield _Probe(one, other)
            case Which(x, one), Which(y, other):
                before, after = self._old.signature.individuals(x.sort), self._new.signature.individuals(y.sort)
                if set(before) != set(after):
                    lists = ("{" + ", ".join(map(show, each)) + "}" for each in (before, after))
                    raise _AskedOtherwiseError(_change("chooses among", *lists))
                who = witness("candidate", x.sort)
                among = Op("in", (who, *before)) if before and not x.sort.is_finite else TRUE
                yield _Probe(formulas.substitute(one, {x: who}), formulas.substitute(other, {y: who}), "", who, among)
            case Choice(), Choice():
                was, now = ({each.label: each.formula or TRUE for each in asks.options} for asks in (old, new))
                if was.keys() != now.keys():
                    raise _AskedOtherwiseError(_change("has the options", listed(was), listed(now)))
                yield from (_Probe(was[label], now[label], f"for option `{label}`") for label in was)
            case Solutions(), Solutions():
                counted = [sorted(each.name for each in asks.symbols) for asks in (old, new)]
                if counted[0] != counted[1]:
                    raise _AskedOtherwiseError(_change("counts", *(listed(e) if e else "everything" for e in counted)))
            case _:
                raise _AskedOtherwiseError(_change("asks for", _kind(old), _kind(new)))

    def _under_the_same_rules(
        self, label: str, probe: _Probe, premises: Equivalence, budget: Budget
    ) -> ChangedQuestion | None:
        """A case in which the probe's answers differ, for versions whose rules agree.

        Any situation that the rules allow, and in which the two formulas differ, is such a case.
        """
        base = self._premises
        rule_sets = base.old.asked(label), base.new.asked(label)
        known = [*rule_sets[0].formulas, *premises.definitions]
        asked = _terms(probe.old, base.old.is_signed), _terms(probe.new, base.old.is_signed)
        goal = formulas.conjunction([probe.among, _differ(*asked)])
        # Two options may agree in each situation and still differ in what they say is possible.
        inner = [_differ([one], [other]) for one, other in _within_modals(probe.old, probe.new)]
        if not self._solver.is_possible([*known, goal], budget):
            if inner and self._solver.is_possible([*known, formulas.disjunction(inner)], budget):
                raise GaveUpError("what stands within `possible` or `necessary` differs")
            return None
        if not (told := smallest_case(rule_sets, known, goal, _focus(probe, *asked), budget)):
            return ChangedQuestion(
                label, f"`{label}` has another answer in some case. A limit ended the search for it."
            )
        one, other = (_answer(told, known, told.facts, each, budget) for each in asked)
        return _changed(label, probe, told, told.facts, one, other)

    def _under_other_rules(self, label: str, probe: _Probe, _: Equivalence, budget: Budget) -> ChangedQuestion | None:
        """A case in which the probe's answers differ, for versions whose rules are not shown to agree.

        Each version works out its own copy of what its rules conclude, from inputs that the two share. Where rules
        leave something open the copies can differ for no reason, so each case is answered before it counts.
        """
        old, new = self._copies
        rule_sets = old.rule_set.asked(label), new.rule_set.asked(label)
        known = [formula for each in rule_sets for formula in each.formulas]
        is_signed = old.rule_set.is_signed
        asked = _terms(old.own(probe.old), is_signed), _terms(new.own(probe.new), is_signed)
        trials = zip(self._premises.trials, (new, old), strict=True)
        guides = [copy.own(claim.breach) for trial, copy in trials for claim in [*trial.broken.values()][:_MAX_GUIDES]]
        for guide in (TRUE, *guides):
            goal = formulas.conjunction([probe.among, _differ(*asked), guide])
            if not self._solver.is_possible([*known, goal], budget):
                if guide is TRUE:
                    return None
            elif told := smallest_case(rule_sets, known, goal, _focus(probe, *asked), budget):
                facts = [each for each in told.facts if old.is_input(each) and new.is_input(each)]
                one, other = (
                    _answer(told, s.formulas, facts, a, budget) for s, a in zip(rule_sets, asked, strict=True)
                )
                if one != other:
                    return _changed(label, probe, told, facts, one, other)
        return None

    @cached_property
    def _copies(self) -> tuple["_Copy", "_Copy"]:
        premises = self._premises
        return _Copy(self._old, premises.old, premises.new, "`old"), _Copy(
            self._new, premises.new, premises.old, "`new"
        )


class _Copy:
    """A version in which each symbol that it works out has `mark` after its name."""

    def __init__(self, theory: Theory, rule_set: RuleSet, other: RuleSet, mark: str) -> None:
        shared = set(other.formulas)
        # A value that both versions state alike is an input, and one that they state differently is not.
        about = rule_set.about.items()
        restated = {symbol for symbol, rules in about if not shared.issuperset(map(rule_set.formula_of, rules))}
        worked_out = {*rule_set.edges, *rule_set.defined, *restated} - rule_set.inputs
        self._names = {affirmed(each).name for each in worked_out if not each.result.is_open or each.params}
        self._mark = mark
        symbols = {name: self._marked(theory.signature.symbols[name]) for name in self._names}
        self.rule_set = RuleSet.of(retyped(theory, {}, symbols))
        self.rule_set = self.rule_set.with_inputs(set(map(self._marked, rule_set.inputs)))

    def own(self, expr: Expr) -> Expr:
        """The expression over this copy's marked symbols."""
        inner = formulas.with_children(expr, [self.own(child) for child in formulas.children(expr)])
        return Apply(self._marked(inner.symbol), inner.args) if isinstance(inner, Apply) else inner

    def is_input(self, fact: Expr) -> bool:
        return not any(each.name.endswith(self._mark) for each in formulas.symbols_in([fact]))

    def _marked(self, symbol: Symbol) -> Symbol:
        return replace(symbol, name=symbol.name + self._mark) if affirmed(symbol).name in self._names else symbol


def _kind(asks: Asked) -> str:
    kinds = {Claim: "a verdict", Which: "a list", ValueOf: "a value", Solutions: "a count", Choice: "an option"}
    return f"a {asks.kind}" if isinstance(asks, Extreme) else kinds[type(asks)]


def _change(verb: str, old: str, new: str) -> str:
    return f"{verb} {old} in OLD, and {new} in NEW"


def _terms(asked: Expr, is_signed: bool) -> list[Expr]:
    """What decides the answer in a case that leaves nothing open: a term, or that a formula is proved and refuted."""
    if sort_of(asked) != BOOL:
        return [asked]
    both = _without_modals(asked), negation(_without_modals(asked))
    return list(map(signed, both) if is_signed else both)


def _without_modals(expr: Expr) -> Expr:
    """Drops each `possible` and `necessary`. In a case that leaves nothing open, both just mean true."""
    inner = [_without_modals(child) for child in formulas.children(expr)]
    return inner[0] if isinstance(expr, Op) and expr.op in MODALS else formulas.with_children(expr, inner)


def _has_other_modals(probe: _Probe) -> bool:
    is_modal = formulas.has_modal(probe.old) or formulas.has_modal(probe.new)
    return is_modal and _modal_outline(probe.old) != _modal_outline(probe.new)


def _modal_outline(expr: Expr) -> Expr:
    """The formula with `true` for each largest part that has no `possible`, `necessary` or variable from outside."""
    if not formulas.has_modal(expr):
        return expr if formulas.free_variables(expr) or sort_of(expr) != BOOL else TRUE
    return formulas.with_children(expr, [_modal_outline(child) for child in formulas.children(expr)])


def _within_modals(old: Expr, new: Expr) -> Iterator[tuple[Expr, Expr]]:
    """For two modal formulas with one outline: the parts that stand in the same place, and are not written alike."""
    if formulas.has_modal(old) and _modal_outline(old) == _modal_outline(new):
        for one, other in zip(formulas.children(old), formulas.children(new), strict=True):
            if formulas.has_modal(one):
                yield from _within_modals(one, other)
            elif one != other:
                yield one, other


def _differ(old: Sequence[Expr], new: Sequence[Expr]) -> Expr:
    pairs = zip(old, new, strict=True)
    return formulas.disjunction(Op("xor" if sort_of(pair[0]) == BOOL else "!=", pair) for pair in pairs)


def _focus(probe: _Probe, old: Sequence[Expr], new: Sequence[Expr]) -> list[Expr]:
    """The focus for `smallest_case`. A case fixes the value of each term there, so a formula goes in as 0 or 1."""
    terms = [Op("if", (each, Number(1), Number(0))) if sort_of(each) == BOOL else each for each in (*old, *new)]
    return [*terms, *filter(None, [probe.candidate])]


def _answer(told: Told, premises: Sequence[Expr], facts: Sequence[Expr], asked: Sequence[Expr], budget: Budget) -> str:
    """The answer that `premises` give with just these facts of the case."""
    if sort_of(asked[0]) == BOOL:
        pro, contra = (told.follows(each, premises, facts, budget) for each in asked)
        return _VERDICTS[pro, contra]
    value = told.value(asked[0])
    return value_as_text(value) if told.follows(Op("=", (asked[0], value)), premises, facts, budget) else "unknown"


def _changed(label: str, probe: _Probe, told: Told, facts: Sequence[Expr], old: str, new: str) -> ChangedQuestion:
    case = told.case_with(facts)
    whom = f"for `{show(told.value(probe.candidate))}`" if probe.candidate else ""
    subject = " ".join(filter(None, [f"`{label}`", probe.part, whom]))
    given = [*case.members, *(each.formula for each in case.facts if each.value != "unknown")]
    start = f"Given {listed(given)}" if given else "With no further facts"
    start += f" and no {listed(case.empty_lists, 'or')}, " if case.empty_lists else ", "
    return ChangedQuestion(label, f"{start}{subject} was `{old}` and is now `{new}`.", case, old, new)
