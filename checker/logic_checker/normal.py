"""Pushing negation inward."""

from logic_checker.formulas import Bind, Expr, Op, Truth, conjunction, disjunction, negation


def outermost(formula: Expr) -> Expr:
    """An equivalent formula whose top is `and`, `or`, a quantifier, a truth value or a literal.

    Only the top is rewritten, so a caller that descends as needed never pays for the whole normal form,
    which is exponential for nested `xor` and `<->`.
    """
    match formula:
        case Op("->", (premise, conclusion)):
            return Op("or", (negation(premise), conclusion))
        case Op("<->", (left, right)):
            return Op("or", (Op("and", (left, right)), Op("and", (negation(left), negation(right)))))
        case Op("xor", args):
            left, right = _halves(args)
            return outermost(Op("<->", (left, negation(right))))
        case Op("!=", args):
            return Op("not", (Op("=", args),))
        case Op("in", (term, *members)):
            return disjunction(Op("=", (term, member)) for member in members)
        case Op("not", (inner,)):
            return _negated(inner)
    return formula


def _halves(args: tuple[Expr, ...]) -> tuple[Expr, Expr]:
    """Splits the operands of an `xor` into two formulas whose `xor` says the same."""
    left, right = (
        Op("xor", half) if len(half) > 1 else half[0] for half in (args[: len(args) // 2], args[len(args) // 2 :])
    )
    return left, right


def _negated(formula: Expr) -> Expr:
    """The negation of `formula`, in the form that `outermost` gives."""
    match formula:
        case Op("<->", (left, right)):
            return outermost(Op("<->", (left, negation(right))))
        case Op("xor", args):
            return outermost(Op("<->", _halves(args)))
        case Op("not", (inner,)):
            return outermost(inner)
    match formula := outermost(formula):
        case Truth(value):
            return Truth(not value)
        case Op("and", args):
            return disjunction(map(negation, args))
        case Op("or", args):
            return conjunction(map(negation, args))
        case Bind("forall" | "exists" as op, variables, body):
            return Bind("exists" if op == "forall" else "forall", variables, negation(body))
    return negation(formula)
