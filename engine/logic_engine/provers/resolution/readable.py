"""Puts what the kernel has checked into the form that is shown, with English."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import FALSE, Bind, Expr, Op, Var, conjunction, disjunction, negation, show, walk
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL
from logic_checker.theory import Theory
from logic_engine.evidence.results import Attempt, Proof, ProofStep
from logic_engine.kernel.refutations import Introduction, Literals, Refutation, RefutationStep
from logic_engine.provers.resolution.decomposer import Decomposer, signed
from logic_engine.words.readback import english_beside


def refutation_proof(refutation: Refutation) -> Proof:
    steps = tuple(
        ProofStep(
            clause_formula(step.clause),
            _own_words(step) or _clause_english(step.clause),
            step.rule,
            step.premise,
            step.parents,
            _merged(step.substitutions),
        )
        for step in refutation.steps
    )
    return Proof("refutation", steps, tuple(meanings(refutation.introductions, [step.formula for step in steps])))


def clause_formula(clause: Literals) -> Expr:
    return _closed(disjunction(clause))


def _closed(formula: Expr) -> Expr:
    variables = tuple(dict.fromkeys(node for node in walk(formula) if isinstance(node, Var)))
    return Bind("forall", variables, formula) if variables else formula


def _own_words(step: RefutationStep) -> str:
    """The author's English, where the clause is the whole of a premise."""
    if not (step.premise and step.premise.english):
        return ""
    decomposer = Decomposer((), FALSE)
    clauses = list(islice(decomposer.formula_steps(step.premise.formula, True, step.premise), 2))
    return step.premise.english if len(clauses) == 1 and not decomposer.introductions else ""


def _clause_english(clause: Literals) -> str:
    """The clause in English. One with a negative literal is worded as a rule, which reads best."""
    if not clause:
        return "That is a contradiction."
    conditions = [atom for is_positive, atom in map(signed, clause) if not is_positive]
    outcomes = [atom for is_positive, atom in map(signed, clause) if is_positive]
    if not outcomes:
        outcomes = [negation(conditions.pop())]
    rule = Op("->", (conjunction(conditions), disjunction(outcomes)))
    return english_beside(_closed(rule if conditions else disjunction(clause)))


def _merged(substitutions: Sequence[Mapping[Var, Expr]]) -> dict[str, Expr]:
    """The parents' substitutions as one, without any `x := x`. If both have an `x`, the second's gets a prime."""
    merged: dict[str, Expr] = {}
    taken: set[str] = set()
    for values in substitutions:
        merged |= {v.name + "'" * (v.name in taken): term for v, term in values.items() if term != v}
        taken = {variable.name for variable in values}
    return merged


def meanings(introductions: Sequence[Introduction], shown: Sequence[Expr]) -> Iterator[str]:
    """A sentence on each new symbol that the shown formulas use, or that another such sentence does."""
    used = set(formulas.symbols_in(shown))
    for term, formula in reversed(introductions):
        if term.symbol in used:
            used.update(formulas.symbols_in([formula]))
    for term, formula in introductions:
        if term.symbol in used and term.symbol.result == BOOL:
            yield f"`{show(term)}` stands for `{show(formula)}`."
        elif term.symbol in used and isinstance(formula, Bind):
            value = "true" if formula.op == "exists" else "false"
            variable, body = formula.variables[0].name, show(formula.body)
            yield f"`{show(term)}` names a value of `{variable}` that makes `{body}` {value}, if any does."


def z3_proof(attempt: Attempt, why: str) -> Proof:
    """A proof that rests on Z3's word: just the premises and the goal, with a note on `why` it has no steps."""
    stated = [premise for premise in attempt.premises if not premise.is_implied]
    steps = [ProofStep(each.formula, english_beside(each.formula), "premise", each) for each in stated]
    last = ProofStep(attempt.goal, english_beside(attempt.goal), "z3", None, tuple(range(len(steps))))
    needed = " Each of these premises is needed." if attempt.is_minimal and steps else ""
    return Proof("z3", (*steps, last), (f"This rests on Z3's word, with no steps for the kernel: {why}.{needed}",))


class Group(NamedTuple):
    """The clauses that come from one place."""

    title: str
    clauses: list[str]
    notes: list[str]


def clause_groups(theory: Theory) -> Iterator[Group]:
    decomposer = Decomposer((), FALSE, theory.signature.symbols)
    literals: list[Expr] = []
    for title, formula, value, premise in _sources(theory):
        decomposer.gap, known = "", len(decomposer.introductions)
        steps = list(decomposer.formula_steps(formula, value, premise))
        literals += (literal for step in steps for literal in step.clause)
        clauses = [clause_formula(step.clause) for step in steps]
        notes = list(meanings(decomposer.introductions[known:], clauses))
        if not steps:
            notes.append(f"No clauses: {decomposer.gap or 'it is always true'}.")
        yield Group(title, list(map(show, clauses)), notes)
    if about_sorts := [show(clause_formula(step.clause)) for step in decomposer.sort_steps(literals)]:
        yield Group("the closed sorts", about_sorts, [])


def _sources(theory: Theory) -> Iterator[tuple[str, Expr, bool, Premise | None]]:
    """Each formula to show as clauses: its title, itself, the truth value that it is given, and any premise."""
    yield from ((premise.label, premise.formula, True, premise) for premise in theory.premises_for())
    shared = set(theory.premises_for())
    for question in theory.questions:
        # A `given` or a `without` also changes what closed predicates and exceptions come to.
        own = (premise for premise in theory.premises_for(question) if premise not in shared)
        yield from ((f"{question.label}, {premise.label}", premise.formula, True, premise) for premise in own)
        if formula := question.claim:
            yield f"{question.label}, supposed false", formula, False, None
            yield f"{question.label}, supposed true", formula, True, None
