"""What depends on what among premises: what they can conclude, what their rules need, and which bear on a question.

All of it is read off the shape of the formulas, with no solver.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from logic_checker.formulas import Apply, Expr, Op, Symbol, Var, children, conjuncts, symbols_in, walk
from logic_checker.premises import Premise


def is_noun(symbol: Symbol) -> bool:
    return len(symbol.params) == 1 and symbol.gloss.startswith(("{1} is a ", "{1} is an "))


def is_individual(symbol: Symbol) -> bool:
    return symbol.kind in ("const", "member") and not symbol.result.is_number


def asserted(formula: Expr, is_asserted: bool = True) -> Iterator[Symbol]:
    """The predicates that the formula can show to hold of something.

    With `is_asserted` false, they are those that it denies, or has as a condition.
    """
    op = getattr(formula, "op", "")
    if op in ("<->", "xor") or (isinstance(formula, Apply) and is_asserted):
        yield from symbols_in([formula])
    elif op:
        for index, child in enumerate(children(formula)):
            yield from asserted(child, is_asserted != (op == "not" or (op == "->" and index == 0)))


def conditionals(formula: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The condition and the result of each `->` in the formula."""
    return ((node.args[0], node.args[1]) for node in walk(formula) if isinstance(node, Op) and node.op == "->")


def guards(formula: Expr) -> Iterator[Symbol]:
    """The classes that restrict a rule which has further conditions or cases, as `Animal` does in "all tame animals".

    A class is a predicate of one variable that is glossed as a noun, or that comes first in the condition.
    """
    for condition, result in conditionals(formula):
        parts = conjuncts(condition)
        for part in parts if parts[1:] or getattr(result, "op", "") in ("->", "or", "xor") else ():
            match part:
                case Apply(symbol, (Var(_, sort),)) if sort.is_open and (part is parts[0] or is_noun(symbol)):
                    yield symbol


def unmentioned(question: Expr, premises: Sequence[Premise]) -> list[Symbol]:
    """The symbols of a question that no premise has, in any of its readings. A member is known from its sort."""
    others = (other.formula for premise in premises for other in premise.alternatives)
    mentioned = set(symbols_in([*(premise.formula for premise in premises), *others]))
    return [each for each in symbols_in([question]) if each.kind != "member" and each not in mentioned]


def linked(formulas: Iterable[Expr], premises: Sequence[Premise]) -> list[Premise]:
    """The premises that a chain of shared symbols links to the formulas. No other can change what follows of them."""
    users: dict[Symbol, list[int]] = defaultdict(list)
    for number, premise in enumerate(premises):
        for symbol in _links([premise.formula]):
            users[symbol].append(number)
    found: set[int] = set()
    pending = _links(formulas)
    while pending:
        for number in set(users.pop(pending.pop(), ())) - found:
            found.add(number)
            pending += _links([premises[number].formula])
    return [premises[number] for number in sorted(found)]


def _links(formulas: Iterable[Expr]) -> list[Symbol]:
    """The symbols by which these formulas can bear on others.

    An individual is no link: that Pip is wet has no bearing on whether Pip is shy.
    """
    return [each for each in symbols_in(formulas) if each.kind != "member" and (each.params or not each.result.is_open)]
