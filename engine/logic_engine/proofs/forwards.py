"""Proofs that read forwards: facts, and then what each rule makes of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from logic_checker.formulas import Apply, Bind, Expr, Op, Var, children, conjuncts, sort_of, substitute
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.rules import NotARuleError, Rule, forward_rules, require_plain
from logic_checker.theory import Signature
from logic_engine.evidence.results import Derived
from logic_engine.kernel.chains import Link, World, is_individual
from logic_engine.provers.forward.prover import ForwardProver
from logic_engine.provers.resolution.decomposer import signed
from logic_engine.runtime.budget import Budget


def forward_derivation(
    signature: Signature, premises: Sequence[Premise], goal: Expr, budget: Budget
) -> Sequence[Derived] | None:
    """A chain of rules to `goal` that is valid under both semantics, if the premises that are rules give one."""
    try:
        require_plain(goal)
    except NotARuleError:
        return None
    if _presumes_names(goal):
        return None
    (attempt,) = ForwardProver(signature, [each for each in premises if _is_safe_rule(each)]).prove([goal], budget)
    return attempt.derivation if attempt.status == "proved" else None


def _is_safe_rule(premise: Premise) -> bool:
    try:
        return not any(_presumes_names(rule.body) for rule in forward_rules(premise.formula))
    except NotARuleError:
        return False


def _presumes_names(condition: Expr) -> bool:
    """Whether `rules` could find this true only because the named individuals are all there are, or all differ."""
    pending, seen = [condition], set()
    while pending:
        match formula := outermost(pending.pop()):
            case Bind("forall", variables) if any(variable.sort.is_open for variable in variables):
                return True
            case Op("not", (Op("=", (left, _)),)) if sort_of(left).is_open:
                return True
            case Op("and" | "or") | Bind() if formula not in seen:
                seen.add(formula)
                pending += formula.args if isinstance(formula, Op) else [formula.body]
    return False


def links(derivation: Sequence[Derived], world: World) -> Iterator[Link]:
    """With the value of each rule's variables, which evaluation is too busy to keep."""
    for line in derivation:
        facts = [derivation[parent].formula for parent in line.parents]
        ways = (way for rule in forward_rules(line.premise.formula) for way in _ways(rule, line.formula, facts, world))
        yield Link(line.formula, line.premise, line.parents, next(ways, {}))


def _ways(rule: Rule, conclusion: Expr, facts: Sequence[Expr], world: World) -> Iterator[Mapping[Var, Expr]]:
    conditions = [part for part in conjuncts(rule.body) if isinstance(signed(part)[1], Apply)]
    for known in _joined([(rule.head, [conclusion]), *((part, facts) for part in conditions)], {}):
        others = [variable for variable in rule.variables if variable not in known]
        for row in product(*(world.examples(variable, [rule.body, conclusion, *facts]) for variable in others)):
            values = {**known, **dict(zip(others, row, strict=True))}
            if world.meets(substitute(rule.body, values), facts):
                yield {variable: values[variable] for variable in rule.variables}


def _joined(wanted: Sequence[tuple[Expr, Sequence[Expr]]], values: dict[Var, Expr]) -> Iterator[dict[Var, Expr]]:
    """The ways to make each pattern one of the facts that come with it."""
    if not wanted:
        yield values
        return
    pattern, facts = wanted[0]
    for fact in facts:
        pairs = zip(children(signed(pattern)[1]), children(signed(fact)[1]), strict=False)
        more = {arg: term for arg, term in pairs if isinstance(arg, Var) and is_individual(term, arg.sort)} | values
        if substitute(pattern, more) == fact:
            yield from _joined(wanted[1:], more)
