"""Proofs that read forwards: facts, and then what each rule makes of them. They are found by working back."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, product
from math import inf
from typing import NamedTuple

from logic_checker.formulas import (
    Apply,
    Expr,
    Op,
    Symbol,
    Var,
    children,
    conjunction,
    conjuncts,
    fits,
    is_name,
    negation,
    sort_of,
)
from logic_checker.premises import Premise
from logic_checker.program import Program
from logic_checker.rules import Rule, signed, unsigned
from logic_checker.sorts import INT
from logic_checker.theory import Theory
from logic_checker.values import is_literal
from logic_engine.evidence.results import Attempt, Proof, ProofStep
from logic_engine.kernel import InvalidProofError
from logic_engine.kernel.conclusions import Knowledge, Link, UnsettledError, check_conclusions, conditions_for
from logic_engine.kernel.situations import Exact, UnboundedError
from logic_engine.proofs.itemizing import refusals_in, workings_of
from logic_engine.provers.closed.reducing import MAX_INTEGERS_TRIED
from logic_engine.provers.closed.strata import Strata
from logic_engine.provers.forward.joins import constant_value
from logic_engine.provers.forward.prover import chaining_prover, is_plain
from logic_engine.provers.forward.saturation import Fact, Saturation
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_engine.words.readback import clause, english_beside, has_words, read_back

# Nobody would read a proof that settles more atoms. Values are not counted: a long bill has a long invoice.
_MAX_ATOMS = 300


class _Firing(NamedTuple):
    """`premise` gives a term its `value`, from those of the terms that it `used`."""

    value: Exact
    premise: Premise
    substitution: Mapping[Var, Expr]
    used: Sequence[Expr]


def proof_by_conclusions(program: Program, attempt: Attempt, budget: Budget) -> Proof | None:
    """A proof through closed predicates, exceptions and values. There is none where it takes reasoning by cases."""
    with suppress(InvalidProofError, UnsettledError, GaveUpError):
        writer = _evaluating_writer(program, attempt.premises, budget)
        giving = writer.write(attempt.goal)
        check_conclusions(writer.links, program, attempt.goal, budget)
        proof = _worded(writer.links, attempt.goal, giving, refusals_in(writer.links, program, budget))
        if any(map(_gives_a_value, (attempt.goal, *(link.formula for link in writer.links)))):
            return replace(proof, workings=workings_of(writer.links, program, attempt.goal, budget))
        return proof
    return None


def knowledge_of(program: Program, budget: Budget) -> Knowledge:
    """The values that a forward proof could show, each found when it is first asked for. Raises `GaveUpError`."""
    return _evaluating_writer(program, (), budget).knowledge()


def _evaluating_writer(program: Program, cited: Sequence[Premise], budget: Budget) -> "_Writer":
    """A writer for the program, after working out the tables of its closed predicates."""
    strata = Strata(program)
    strata.budget = budget
    strata.evaluate()

    def in_a_table(atom: Apply) -> Fact | None:
        if not strata.reducer.is_exact(atom.symbol):
            return None
        return (atom.symbol.name, True), tuple(strata.reducer.reduced(arg, {}) for arg in atom.args)

    return _Writer(program, strata, in_a_table, cited, _MAX_ATOMS)


def _gives_a_value(formula: Expr) -> bool:
    return isinstance(formula, Op) and formula.op == "=" and not is_literal(formula.args[0])


def chain_of_rules(theory: Theory, premises: Sequence[Premise], goal: Expr, budget: Budget) -> Proof | None:
    """A proof in which each step fires one of `premises` as it is written, if there is such a proof."""
    if not is_plain(goal):
        return None
    prover = chaining_prover(theory, premises)
    (attempt,) = prover.prove([goal], budget)
    if attempt.status == "proved":
        with suppress(InvalidProofError, UnsettledError, GaveUpError):
            writer = _Writer(prover.program, prover, _as_fact, attempt.premises, inf)
            # Taken in this order, each line finds its parents written, however long the chain is.
            for line in attempt.derivation:
                writer.write(signed(line.formula))
            giving = writer.write(signed(goal))
            check_conclusions(writer.links, prover.program, signed(goal), budget)
            return _worded_chain(writer.links, goal, giving, premises)
    return None


def _as_fact(atom: Apply) -> Fact:
    return (atom.symbol.name, True), tuple(map(constant_value, atom.args))


class _Writer:
    """Writes the `links` that give a formula, with at most `most` atoms settled in all.

    `in_a_table` gives the fact for an atom whose truth `tables` know. That is taken on trust during the search, and
    proved only once a line needs it. The `cited` premises are tried first.
    """

    def __init__(
        self,
        program: Program,
        tables: Saturation,
        in_a_table: Callable[[Apply], Fact | None],
        cited: Sequence[Premise],
        most: float,
    ) -> None:
        self.links: list[Link] = []
        self._program, self._theory = program, program.theory
        self._budget, self._reasons = tables.budget, tables.reasons
        self._fact_of = in_a_table
        self._atoms_left = most
        self._ranks = {fact: rank for rank, fact in enumerate(tables.reasons)}
        self._values: dict[Expr, Exact | None] = {}
        self._firings: dict[Expr, _Firing] = {}
        self._line_of: dict[Expr, int] = {}
        self._heads: dict[Symbol | Expr, list[tuple[Premise, Rule, Expr]]] = defaultdict(list)
        labels = {premise.label for premise in cited}
        for premise, rule in sorted(program.rules, key=lambda stated: stated[0].label not in labels):
            head = rule.head
            subject = head.args[0] if isinstance(head, Op) and head.op in ("not", "=") else head
            self._heads[head if rule.is_fact else _key(subject)].append((premise, rule, subject))

    def write(self, goal: Expr) -> tuple[int, ...]:
        """Adds the lines that the goal needs to `links`, and returns the indexes of those that give it.

        Raises `UnsettledError`.
        """
        knowledge = self.knowledge()
        if not knowledge.truth(goal, {}):
            raise UnsettledError
        return self._lines(knowledge.used)

    def knowledge(self, before: Fact | None = None) -> Knowledge:
        """An evaluator that finds each value when it is first asked for.

        With `before`, only the table facts that were derived before that one are known, so that no proof is circular.
        """

        def known(term: Expr) -> Exact | None:
            if not (fact := self._in_a_table(term)):
                return self._value(term)
            if fact not in self._ranks:
                return False
            return None if before and self._ranks[fact] >= self._ranks[before] else True

        return Knowledge(self._program, known, self._budget)

    def _in_a_table(self, term: Expr) -> Fact | None:
        return self._fact_of(term) if isinstance(term, Apply) else None

    def _value(self, term: Expr) -> Exact | None:
        """The value that the rules give a term, or `None`. A term is unknown while its own value is being sought."""
        if term not in self._values:
            self._values[term] = None
            if firing := self._firing(term):
                self._firings[term], self._values[term] = firing, firing.value
            elif isinstance(term, Apply) and term.symbol in self._program.closed and self._failures(term) is not None:
                self._values[term] = False
        return self._values[term]

    def _firing(self, term: Expr) -> _Firing | None:
        """The first instance of a rule whose condition is known to hold, and which gives `term` a value."""
        before = self._in_a_table(term)
        grounds = self._reasons[before][1] if before and before in self._reasons else ()
        likely = list(dict.fromkeys(value for (name, _), row in grounds if name for value in row))
        stating = self._heads.get(term, ()) if isinstance(term, Apply) else ()
        for premise, rule, subject in chain(stating, self._heads.get(_key(term), ())):
            for values in self._instances(rule, subject, term, likely):
                knowledge = self.knowledge(before)
                with suppress(UnsettledError, UnboundedError):
                    bound = {variable.name: knowledge.value(each, {}) for variable, each in values.items()}
                    if knowledge.truth(rule.condition, bound):
                        about, value = knowledge.stated(rule.head, bound)
                        if about == term:
                            return _Firing(value, premise, values, knowledge.used)
        return None

    def _instances(self, rule: Rule, subject: Expr, term: Expr, likely: Sequence[Exact]) -> Iterator[dict[Var, Expr]]:
        """The values of a rule's variables with which it may be about `term`. Those among `likely` come first."""
        pairs = list(zip(children(subject), children(term), strict=True)) if isinstance(term, Apply) else []
        values = {own: arg for own, arg in pairs if isinstance(own, Var)}
        if any(is_name(own) and own != arg for own, arg in pairs) or not all(
            fits(a, v.sort) for v, a in values.items()
        ):
            return
        others = [variable for variable in rule.variables if variable not in values]
        signature = self._theory.signature
        names = [signature.term(INT, value) for value in likely if others and isinstance(value, int | str)]
        for is_likely in (True, False) if others else (True,):
            if not is_likely and any(variable.sort.size > MAX_INTEGERS_TRIED for variable in others):
                return
            domains = (
                [name for name in names if fits(name, each.sort)] if is_likely else signature.individuals(each.sort)
                for each in others
            )
            for row in product(*domains):
                found = values | dict(zip(others, row, strict=True))
                yield {variable: found[variable] for variable in rule.variables}

    def _failures(self, atom: Apply) -> list[Expr] | None:
        """What makes every rule for it fail, if that is known."""
        knowledge = self.knowledge()
        fails = all(knowledge.truth(each, {}) is False for each in conditions_for(atom, self._program))
        return knowledge.used if fails else None

    def _is_absent(self, term: Expr) -> bool:
        fact = self._in_a_table(term)
        return fact not in self._ranks if fact else term not in self._firings

    def _lines(self, terms: Sequence[Expr]) -> tuple[int, ...]:
        """The indexes of the lines that settle `terms`. Writes those that are missing, after their parents.

        Absent atoms of one predicate share a line.
        """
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
        """Writes a line that says that these closed atoms are false.

        The atoms of the same loop that could have supported them are appended to `atoms`, and denied too.
        """
        symbol, grounds = atoms[0].symbol, []
        for atom in atoms:
            if (failures := self._failures(atom)) is None or len(atoms) > _MAX_ATOMS:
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
        self._atoms_left -= 0 if _gives_a_value(link.formula) else len(terms)
        if self._atoms_left < 0:
            raise UnsettledError

    def _statement(self, term: Expr, value: Exact) -> Expr:
        if isinstance(value, bool):
            return term if value else negation(term)
        return Op("=", (term, self._theory.signature.term(sort_of(term), value)))


def _key(term: Expr) -> Symbol | Expr:
    return term.symbol if isinstance(term, Apply) else term


def _denial(formula: Expr, has_rules: bool, refusals: Mapping[Expr, Premise]) -> str:
    """The English of a line that says that closed atoms are false. `refusals` has the exceptions that deny some."""
    refusing = {part: refusals[negation(part)] for part in conjuncts(formula) if negation(part) in refusals}
    if refusing:
        others = " No rule applies to the others." * (len(refusing) < len(conjuncts(formula)))
        return " ".join(f"By {premise.label}, {clause(part)}." for part, premise in refusing.items()) + others
    if conjuncts(formula)[1:]:
        return "No rule applies to any of these." if has_rules else "No premise concludes any of these."
    return f"{'No rule for it applies' if has_rules else 'No premise concludes it'}, so {clause(formula)}."


def _worded(links: Sequence[Link], goal: Expr, giving: tuple[int, ...], refusals: Mapping[Expr, Premise]) -> Proof:
    """The checked links as a proof with English. `giving` has the indexes of the lines that give the goal."""
    steps = []
    for formula, premise, parents, values in links:
        if premise.closes:
            rule, english = "closure", _denial(formula, bool(parents), refusals)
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


def _worded_chain(links: Sequence[Link], goal: Expr, giving: Sequence[int], premises: Sequence[Premise]) -> Proof:
    """Words a chain of rules. Each step repeats its grounds: "Wanda is a whale; so, by r1, Wanda swims."

    The lines which show that something is not derived are left out, since no formula of the file's can say that.
    """
    needed = set(giving)
    for index in reversed(range(len(links))):
        if index in needed:
            needed.update(parent for parent in links[index].parents if not links[parent].premise.closes)
    number = {index: place for place, index in enumerate(sorted(needed))}
    written = {premise.label: premise for premise in premises}
    steps: list[ProofStep] = []

    def said(parents: Sequence[int]) -> str:
        return read_back(conjunction(steps[parent].formula for parent in parents)).removesuffix(".")

    for literal, premise, lines, values in (links[index] for index in number):
        formula, parents = unsigned(literal), tuple(number[line] for line in lines if line in number)
        if (english := english_beside(formula)) and parents:
            english = f"{said(parents)}; so, by {premise.label}, {clause(formula)}."
        if premise.exceptions:
            english = f"{english} No exception to {premise.label} is known to apply.".strip()
        rule = "rule" if parents or values or premise.exceptions else "premise"
        substitution = {variable.name: term for variable, term in values.items()}
        steps.append(ProofStep(formula, english, rule, written[premise.label], parents, substitution))
    if not steps or steps[-1].formula != goal:
        parents = tuple(number[line] for line in giving)
        english = f"{said(parents)}; so {clause(goal)}." if parents and has_words(goal) else english_beside(goal)
        steps.append(ProofStep(goal, english, "conclusion", None, parents))
    return Proof("forward", tuple(steps))
