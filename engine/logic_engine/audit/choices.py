"""Says with one formula that no choice of some symbols' values can meet some premises.

That takes a `forall` over the symbols, which a solver has only for single values. So each cell of a symbol, such as
`discount(ann)`, becomes a variable.
"""

import math
from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import Apply, Bind, Expr, Number, Op, Symbol, Var, conjunction, negation, walk
from logic_checker.normal import outermost
from logic_checker.sorts import INT, Sort
from logic_checker.theory import Signature
from logic_engine.audit.rule_set import witness

# Where one individual's values bear on another's, a case has the named individuals and at most this many others.
MAX_STRANGERS = 3
_MAX_CELLS = 400


class Impasse(NamedTuple):
    """`formula` is true just in the cases that leave no choice, among those with few individuals of `bounded` sorts."""

    formula: Expr
    bounded: Sequence[Sort] = ()


def impasse(premises: Sequence[Expr], chosen: Sequence[Symbol], signature: Signature) -> Impasse | None:
    """A formula that says that no values of the `chosen` symbols meet all the premises.

    The result is `None` if those symbols have too many cells.
    """
    if len({symbol.params for symbol in chosen}) == 1:
        point = tuple(witness(f"point {index}", sort) for index, sort in enumerate(chosen[0].params))
        local = [_at(point, each, chosen) for each in premises]
        if None not in local:
            return Impasse(_for_no_values(conjunction(filter(None, local)), {each: [point] for each in chosen}))
    sorts = dict.fromkeys(sort for symbol in chosen for sort in symbol.params)
    everyone = {sort: _individuals(sort, signature) for sort in sorts if sort.is_open}
    sizes = {sort: len(everyone.get(sort, ())) or sort.size or math.inf for sort in sorts}
    if sum(math.prod(map(sizes.__getitem__, symbol.params)) for symbol in chosen) > _MAX_CELLS:
        return None
    domains = {sort: everyone.get(sort) or formulas.members_of(sort) for sort in sorts}
    rows = {symbol: list(product(*map(domains.__getitem__, symbol.params))) for symbol in chosen}

    def written_out(node: Expr) -> Expr:
        if not (isinstance(node, Bind) and node.op in ("forall", "exists")):
            return node
        known = tuple(each for each in node.variables if each.sort in domains)
        body = formulas.unrolled(Bind(node.op, known, node.body), domains.__getitem__)
        others = tuple(each for each in node.variables if each not in known)
        return Bind(node.op, others, body) if others else body

    whole = formulas.rewrite(conjunction(premises), written_out)
    frame = [Bind("forall", (x := Var("x", sort),), Op("in", (x, *names))) for sort, names in everyone.items()]
    return Impasse(conjunction([*frame, _for_no_values(whole, rows)]), list(everyone))


def _individuals(sort: Sort, signature: Signature) -> list[Expr]:
    """Terms for all the individuals of an open sort in a small case. Several of them may be the same one."""
    strangers = (witness(f"stranger {number}", sort) for number in range(MAX_STRANGERS))
    return [*map(Apply, signature.constants(sort)), *strangers]


def _at(point: tuple[Expr, ...], premise: Expr, chosen: Collection[Symbol]) -> Expr | None:
    """What a premise says of the chosen symbols at the arguments `point`.

    It is `None` if the premise ties their values at some arguments to those at others. If no premise does so, each
    point can be chosen alone, and one point stands for them all, however many individuals there are.
    """
    variables: list[Var] = []
    while isinstance(top := outermost(premise), Bind) and top.op == "forall":
        variables, premise = [*variables, *top.variables], top.body
    args, *others = {node.args for node in walk(premise) if isinstance(node, Apply) and node.symbol in chosen}
    inner = {variable for node in walk(premise) if isinstance(node, Bind) for variable in node.variables}
    parts = (node for arg in args for node in walk(arg))
    if others or any(node in inner or (isinstance(node, Apply) and node.symbol in chosen) for node in parts):
        return None
    pairs = list(zip(args, point, strict=True))
    known = {arg: at for arg, at in pairs if isinstance(arg, Var) and arg.sort == formulas.sort_of(at)}

    def at_point(node: Expr) -> Expr:
        return Apply(node.symbol, point) if isinstance(node, Apply) and node.symbol in chosen else node

    same = conjunction(Op("=", (arg, at)) for arg, at in pairs if not isinstance(arg, Var) or known.get(arg) != at)
    said = formulas.substitute(formulas.implication(same, formulas.rewrite(premise, at_point)), known)
    return formulas.for_all([each for each in variables if each not in known], said)


def _for_no_values(formula: Expr, rows: dict[Symbol, list[tuple[Expr, ...]]]) -> Expr:
    """That `formula` is false whatever values each symbol has at its rows of arguments."""
    variables: list[Var] = []
    in_range: list[Expr] = []
    cells: dict[Symbol, dict[tuple[Expr, ...], Var]] = {symbol: {} for symbol in rows}
    for symbol, row in ((each, row) for each in rows for row in rows[each]):
        # A quantifier over a listed sort would be written out. For Z3 its members are integers anyway.
        sort = symbol.result
        cells[symbol][row] = variable = Var(f"`choice {len(variables)}", INT if sort.is_closed else sort)
        variables.append(variable)
        if isinstance(sort.members, range):
            in_range += [
                Op(">=", (variable, Number(sort.members.start))),
                Op("<", (variable, Number(sort.members.stop))),
            ]
        elif sort.is_closed:
            in_range.append(Op("in", (variable, *formulas.members_of(sort))))

    def chosen(node: Expr) -> Expr:
        """The variable of a cell. Where its arguments are worked out, that is a chain of `if`, a link for each row."""
        if not (isinstance(node, Apply) and (own := cells.get(node.symbol))):
            return node
        if node.args in own:
            return own[node.args]
        value: Expr = node
        for row, variable in reversed(own.items()):
            is_row = conjunction(Op("=", pair) for pair in zip(node.args, row, strict=True))
            value = Op("if", (is_row, variable, value))
        return value

    return formulas.for_all(variables, negation(conjunction([*in_range, formulas.rewrite(formula, chosen)])))
