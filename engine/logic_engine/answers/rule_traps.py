"""What is legal under `rules` or `closed`, but gives answers that an author who thinks of databases does not expect."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from logic_checker import formulas
from logic_checker.diagnostics import Diagnostic, Related
from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, negation, show, walk
from logic_checker.premises import Premise
from logic_checker.rules import forward_rules
from logic_checker.sorts import THING
from logic_checker.theory import Option, Question, Theory
from logic_engine.answers.answering import Answerer
from logic_engine.answers.remarks import quoted
from logic_engine.evidence.results import Result
from logic_engine.provers.forward.joins import as_literal
from logic_engine.runtime.budget import Budget
from logic_engine.wording.proof_lines import premise_lines
from logic_grammar.limits import MAX_EXPANSION


def rule_traps(answerer: Answerer, budget: Budget) -> Iterator[Diagnostic]:
    """Yields a diagnostic for each such trap in the theory. Their places may lie in included files."""
    theory = answerer.theory
    if not theory.semantics.fires_forwards:
        yield from _unnamed_sorts(theory)
        return
    facts = [premise for premise in theory.premises if as_literal(premise.formula)]
    others = [premise for premise in theory.premises if not as_literal(premise.formula)]
    yield from _stated_opposites(facts, others)
    yield from _empty_sorts(theory, others)
    yield from _barred_rules(answerer, facts, others, budget)


def _stated_opposites(facts: list[Premise], others: list[Premise]) -> Iterator[Diagnostic]:
    stated = [(premise.formula, premise) for premise in facts]
    stated += [(part, each) for each in others for part in formulas.conjuncts(each.formula) if as_literal(part)]
    denials = {negation(literal): premise for literal, premise in stated if isinstance(literal, Op)}
    for literal, premise in stated if denials else ():
        if denial := denials.pop(literal, None):
            pair = sorted({premise.label: premise, denial.label: denial}.values(), key=lambda each: each.place[:2])
            yield Diagnostic(
                "inconsistent",
                f"`{show(literal)}` is stated, and so is its opposite. Rules will fire from both.",
                pair[-1].place,
                "Change or remove one of them.",
                quoted(premise_lines(pair)),
                tuple(Related(each.place, f"`{each.label}` is a part of the conflict.") for each in pair),
            )


def _empty_sorts(theory: Theory, rules: list[Premise]) -> Iterator[Diagnostic]:
    """Warns of a quantifier, in a question or a rule's condition, over a sort with no constants.

    A rule's own variables are left alone: with no individuals it just never fires.
    """
    asked = [(question.formula, question.place) for question in theory.questions]
    asked += [(option.formula, option.place) for question in theory.questions for option in question.options]
    conditions = [(rule.body, premise.place) for premise in rules for rule in forward_rules(premise.formula)]
    peopled = {symbol.result for symbol in theory.signature.symbols.values() if symbol.kind == "const"}
    for formula, place in asked + conditions if asked else ():
        binds = (node for node in walk(formula or formulas.TRUE) if isinstance(node, Bind))
        sorts = (variable.sort for bind in binds for variable in bind.variables)
        if empty := next((sort for sort in sorts if sort.is_open and sort not in peopled), None):
            message = f"No `{empty.name}` is declared, so `forall` over it is always true, and `exists` never."
            hint = "Rules range over the declared constants. To speak of others, use `semantics classical`."
            yield Diagnostic("suspicious-formula", message, place, hint)


def _unnamed_sorts(theory: Theory) -> Iterator[Diagnostic]:
    """Warns of a quantifier over a sort with no constants. A sort is never empty, so it then has unnamed members."""
    empty = {sort for sort in (THING, *theory.signature.sorts.values()) if sort.is_open}
    empty -= {symbol.result for symbol in theory.signature.symbols.values() if symbol.kind == "const"}
    statements: list[Premise | Question | Option] = [*theory.premises]
    for question in theory.questions:
        statements += [question, *question.options, *question.givens]
    for statement in statements if empty else ():
        binds = (node for node in walk(statement.formula or formulas.TRUE) if isinstance(node, Bind))
        for sort in dict.fromkeys(each.sort for bind in binds for each in bind.variables if each.sort in empty):
            empty.remove(sort)
            message = f"No `{sort.name}` is declared, so this speaks of one or more that have no name."
            hint = f"Declare them, as in `const a, b: {sort.name}`."
            yield Diagnostic("suspicious-formula", message, statement.place, hint)


def _barred_rules(
    answerer: Answerer, facts: list[Premise], rules: list[Premise], budget: Budget
) -> Iterator[Diagnostic]:
    """Rules that would settle a question if `not P` meant that `P` is not derived, where nothing concludes `not P`."""
    theory = answerer.theory
    fired = [rule for premise in rules for rule in forward_rules(premise.formula)]
    if not (denied := {symbol for rule in fired for symbol in _denied_in(rule.body)}):
        return
    concluded = [*(premise.formula for premise in facts), *(rule.head for rule in fired)]
    denied -= {symbol for literal in concluded for symbol in _denied_in(literal)}
    atoms = [atom for symbol in sorted(denied, key=lambda each: each.name) for atom in _atoms(theory, symbol)]
    absent = [attempt.goal for attempt in answerer.prover.prove(atoms, budget) if attempt.status == "unprovable"]
    defaults = [Premise(f"default {n}", negation(atom), "", rules[0].place) for n, atom in enumerate(absent)]
    by_default = Answerer(replace(theory, premises=(*theory.premises, *defaults)))
    reported: set[str] = set()
    for question in theory.questions if defaults else ():
        result = answerer.answer(question, budget)
        if not result.passed and any(ruling.verdict == "unknown" for ruling in result.rulings):
            for rule, condition in _fired_by_default(result, by_default.answer(question, budget), set(absent)):
                if rule.label not in reported:
                    reported.add(rule.label)
                    yield _barred(rule, condition, question)


def _denied_in(formula: Expr) -> Iterator[Symbol]:
    """The predicates that occur under a `not`."""
    negated = (node.args[0] for node in walk(formula) if isinstance(node, Op) and node.op == "not")
    return (symbol for each in negated for symbol in formulas.symbols_in([each]) if symbol.kind == "pred")


def _atoms(theory: Theory, symbol: Symbol) -> Iterator[Expr]:
    if any(sort.size > MAX_EXPANSION for sort in symbol.params):
        return iter(())
    domains = map(theory.signature.individuals, symbol.params)
    return (Apply(symbol, args) for args in islice(product(*domains), MAX_EXPANSION))


def _fired_by_default(result: Result, by_default: Result, absent: set[Expr]) -> Iterator[tuple[Premise, Expr]]:
    """Yields each rule that helps to decide an `unknown` once the `absent` atoms are false, and its `not P`."""
    for before, after in zip(result.rulings, by_default.rulings, strict=True):
        for attempt in after.attempts if before.verdict == "unknown" else ():
            for line in attempt.derivation:
                conditions = (attempt.derivation[parent].formula for parent in line.parents)
                yield from ((line.premise, each) for each in conditions if negation(each) in absent)


def _barred(rule: Premise, condition: Expr, question: Question) -> Diagnostic:
    return Diagnostic(
        "suspicious-formula",
        f"`{rule.label}` needs `{show(condition)}`, which nothing can derive, so `{question.label}` is left open.",
        rule.place,
        f"`not` does not mean “not known”. State `{show(condition)}`, or say with `expect` that this is meant.",
        related=(Related(question.place, f"`{question.label}` is left open."),),
    )
