"""Forward proofs through closed predicates, exceptions and values, found by working back from the goal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from logic_checker.formulas import (
    Apply,
    Expr,
    Op,
    Symbol,
    Var,
    conjunction,
    conjuncts,
    fits,
    is_name,
    negation,
    sort_of,
)
from logic_checker.premises import Premise
from logic_checker.program import Program
from logic_checker.rules import Rule
from logic_engine.evidence.results import Attempt, Proof, ProofStep
from logic_engine.kernel import InvalidProofError
from logic_engine.kernel.chains import Link
from logic_engine.kernel.conclusions import Knowledge, UnsettledError, check_conclusions, conditions_for
from logic_engine.kernel.situations import Exact, UnboundedError
from logic_engine.provers.closed.reducing import MAX_INTEGERS_TRIED
from logic_engine.provers.closed.strata import Strata
from logic_engine.provers.forward.saturation import Fact
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_engine.words.readback import clause, english_beside

# Nobody would read a proof that settles more atoms and terms.
_MAX_SETTLED = 300


class _Firing(NamedTuple):
    """`premise` gives a term its `value`, from those of the terms that it `used`."""

    value: Exact
    premise: Premise
    substitution: Mapping[Var, Expr]
    used: Sequence[Expr]


def proof_by_conclusions(program: Program, attempt: Attempt, budget: Budget) -> Proof | None:
    """There is no such proof where it takes reasoning by cases."""
    with suppress(InvalidProofError, UnsettledError, GaveUpError):
        writer = _Writer(program, attempt.premises, budget)
        parents = writer.write(attempt.goal)
        check_conclusions(writer.links, program, attempt.goal, budget)
        return _worded(writer.links, attempt.goal, parents)
    return None


class _Writer:
    """What is in a table is taken on trust during the search, and proved only once a line needs it."""

    def __init__(self, program: Program, cited: Sequence[Premise], budget: Budget) -> None:
        self.links: list[Link] = []
        self._program, self._theory = program, program.theory
        self._budget = budget
        self._strata = Strata(program)
        self._strata.budget = budget
        self._strata.evaluate()
        self._ranks = {fact: rank for rank, fact in enumerate(self._strata.reasons)}
        self._values: dict[Expr, Exact | None] = {}
        self._firings: dict[Expr, _Firing] = {}
        self._line_of: dict[Expr, int] = {}
        self._heads: dict[Symbol | Expr, list[tuple[Premise, Rule, Expr]]] = defaultdict(list)
        labels = {premise.label for premise in cited}
        for premise, rule in sorted(program.rules, key=lambda stated: stated[0].label not in labels):
            head = rule.head
            subject = head.args[0] if isinstance(head, Op) and head.op in ("not", "=") else head
            self._heads[_key(subject)].append((premise, rule, subject))

    def write(self, goal: Expr) -> tuple[int, ...]:
        """The lines that give the goal. Raises `UnsettledError`."""
        knowledge = self._knowledge()
        if not knowledge.truth(goal, {}):
            raise UnsettledError
        return self._lines(knowledge.used)

    def _knowledge(self, before: Fact | None = None) -> Knowledge:
        """A fact in a table is proved only from those that were derived `before` it."""

        def known(term: Expr) -> Exact | None:
            if not (fact := self._in_a_table(term)):
                return self._value(term)
            if fact not in self._ranks:
                return False
            return None if before and self._ranks[fact] >= self._ranks[before] else True

        return Knowledge(self._theory, known, self._budget)

    def _in_a_table(self, term: Expr) -> Fact | None:
        reducer = self._strata.reducer
        if isinstance(term, Apply) and reducer.is_exact(term.symbol):
            return (term.symbol.name, True), tuple(reducer.reduced(arg, {}) for arg in term.args)
        return None

    def _value(self, term: Expr) -> Exact | None:
        if term not in self._values:
            self._values[term] = None
            if firing := self._firing(term):
                self._firings[term], self._values[term] = firing, firing.value
            elif isinstance(term, Apply) and term.symbol in self._theory.closed and self._failures(term) is not None:
                self._values[term] = False
        return self._values[term]

    def _firing(self, term: Expr) -> _Firing | None:
        before = self._in_a_table(term)
        for premise, rule, subject in self._heads.get(_key(term), ()):
            for values in self._instances(rule, subject, term):
                knowledge = self._knowledge(before)
                with suppress(UnsettledError, UnboundedError):
                    bound = {variable.name: knowledge.value(each, {}) for variable, each in values.items()}
                    if knowledge.truth(rule.condition, bound):
                        about, value = knowledge.stated(rule.head, bound)
                        if about == term:
                            return _Firing(value, premise, values, knowledge.used)
        return None

    def _instances(self, rule: Rule, subject: Expr, term: Expr) -> Iterator[dict[Var, Expr]]:
        pairs = (
            list(zip(subject.args, term.args, strict=True))
            if isinstance(subject, Apply) and isinstance(term, Apply)
            else []
        )
        values = {own: arg for own, arg in pairs if isinstance(own, Var)}
        others = [variable for variable in rule.variables if variable not in values]
        is_unfit = any(is_name(own) and own != arg for own, arg in pairs) or any(
            v.sort.size > MAX_INTEGERS_TRIED for v in others
        )
        if not is_unfit and all(fits(arg, own.sort) for own, arg in values.items()):
            for row in product(*(self._theory.signature.individuals(variable.sort) for variable in others)):
                found = values | dict(zip(others, row, strict=True))
                yield {variable: found[variable] for variable in rule.variables}

    def _failures(self, atom: Apply) -> list[Expr] | None:
        """What makes every rule for it fail, if that is known."""
        knowledge = self._knowledge()
        fails = all(knowledge.truth(each, {}) is False for each in conditions_for(atom, self._program))
        return knowledge.used if fails else None

    def _is_absent(self, term: Expr) -> bool:
        fact = self._in_a_table(term)
        return fact not in self._ranks if fact else term not in self._firings

    def _lines(self, terms: Sequence[Expr]) -> tuple[int, ...]:
        """Absent atoms of one predicate share a line."""
        for term in terms:
            if term in self._line_of:
                continue
            if isinstance(term, Apply) and self._is_absent(term):
                alike = (each for each in terms if isinstance(each, Apply) and each.symbol == term.symbol)
                self._deny(
                    [each for each in dict.fromkeys(alike) if self._is_absent(each) and each not in self._line_of]
                )
            elif firing := self._firings.get(term) or self._firing(term):
                link = Link(
                    self._statement(term, firing.value), firing.premise, self._lines(firing.used), firing.substitution
                )
                self._add(link, [term])
            else:
                raise UnsettledError
        return tuple(sorted({self._line_of[term] for term in terms}))

    def _deny(self, atoms: list[Apply]) -> None:
        """The line also denies the atoms of the same loop that could have supported these."""
        symbol, grounds = atoms[0].symbol, []
        for atom in atoms:
            if (failures := self._failures(atom)) is None or len(atoms) > _MAX_SETTLED:
                raise UnsettledError
            for term in failures:
                is_in_loop = isinstance(term, Apply) and term.symbol in self._program.loops[symbol]
                if not (isinstance(term, Apply) and is_in_loop and term not in self._line_of):
                    grounds.append(term)
                elif term not in atoms:
                    atoms.append(term)
        link = Link(conjunction(map(negation, atoms)), self._program.closing(symbol), self._lines(grounds), {})
        self._add(link, atoms)

    def _add(self, link: Link, terms: Sequence[Expr]) -> None:
        self._line_of |= dict.fromkeys(terms, len(self.links))
        self.links.append(link)
        if len(self._line_of) > _MAX_SETTLED:
            raise UnsettledError

    def _statement(self, term: Expr, value: Exact) -> Expr:
        if isinstance(value, bool):
            return term if value else negation(term)
        return Op("=", (term, self._theory.signature.term(sort_of(term), value)))


def _key(term: Expr) -> Symbol | Expr:
    return term.symbol if isinstance(term, Apply) else term


def _denial(formula: Expr, has_rules: bool) -> str:
    if conjuncts(formula)[1:]:
        return "No rule applies to any of these." if has_rules else "No premise concludes any of these."
    return f"{'No rule for it applies' if has_rules else 'No premise concludes it'}, so {clause(formula)}."


def _worded(links: Sequence[Link], goal: Expr, giving: tuple[int, ...]) -> Proof:
    steps = []
    for formula, premise, parents, values in links:
        if premise.closes:
            rule, english = "closure", _denial(formula, has_rules=bool(parents))
        elif premise.exceptions:
            rule, english = "rule", f"No exception to {premise.label} applies, so {clause(formula)}."
        elif parents or values:
            rule, english = "rule", f"By {premise.label}, {clause(formula)}."
        else:
            rule, english = "premise", english_beside(formula)
        substitution = {variable.name: term for variable, term in values.items()}
        steps.append(ProofStep(formula, english, rule, premise, parents, substitution))
    if not links or links[-1].formula != goal:
        steps.append(ProofStep(goal, english_beside(goal), "conclusion", None, giving))
    return Proof("forward", tuple(steps))
