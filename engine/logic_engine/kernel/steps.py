"""Checks a proof in steps. Each is checked alone: suppose that it is false, and find no way to fill in its cells."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from logic_checker.formulas import (
    FALSE,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    Var,
    conjunction,
    fits,
    free_variables,
    members_of,
    negation,
    sort_of,
    substitute,
    walk,
)
from logic_checker.premises import Premise
from logic_engine.kernel import require
from logic_engine.kernel.plain import is_value
from logic_engine.kernel.ranges import NO, YES, Board, BoundedFormula, Cells, are_few
from logic_engine.runtime.budget import UNLIMITED, Budget

Values = Mapping[Var, Expr]


class Deduction(NamedTuple):
    """If its `suppositions` hold, so does `claim`, given the premise and the earlier steps at `parents`.

    `used` says where to look: at these parts of the premise, of a parent or of the claim's denial, with `values`
    for their variables. A free variable stands for any value of its sort.
    """

    claim: Expr
    suppositions: tuple[Expr, ...]
    premise: Premise | None
    parents: tuple[int, ...]
    used: tuple[Expr, ...]
    values: Values


def check_steps(
    steps: Sequence[Deduction], premises: Sequence[Premise], goal: Expr, budget: Budget = UNLIMITED
) -> None:
    """Raises `InvalidProofError` unless this shows that `goal` follows from `premises`, or else `GaveUpError`."""
    require(steps and steps[-1].claim == goal and not steps[-1].suppositions, "it does not end in the goal")
    cells = Cells([goal, *(premise.formula for premise in premises)], budget)
    for index, step in enumerate(steps):
        require(step.premise is None or step.premise in premises, f"step {index + 1} cites no premise")
        require(all(0 <= parent < index for parent in step.parents), f"step {index + 1} cites no earlier step")
        require(all(map(_can_be, step.values, step.values.values())), f"step {index + 1} mixes sorts")
        parents = [steps[parent] for parent in step.parents]
        is_valid = _generalizes(step, parents) or _follows(step, parents, cells) or _is_a_loop(step, parents, cells)
        require(is_valid, f"step {index + 1} does not follow")


def _can_be(variable: Var, term: Expr) -> bool:
    if variable.sort.is_closed:
        return is_value(term) and sort_of(term).is_integer == variable.sort.is_integer and fits(term, variable.sort)
    return sort_of(term) == variable.sort


def _generalizes(step: Deduction, parents: Sequence[Deduction]) -> bool:
    """Whether the step says of all individuals what a parent showed of arbitrary ones, with nothing supposed."""
    variables, body = universal(step.claim)
    taken = {*free_variables(step.claim), *_bound_in([step.claim])}
    names = {name for variable in variables if isinstance(name := step.values.get(variable), Var)} - taken
    shown = [parent.claim for parent in parents if not parent.suppositions]
    return 0 < len(names) == len(variables) == len(step.values) and substitute(body, step.values) in shown


def universal(formula: Expr) -> tuple[tuple[Var, ...], Expr]:
    """The variables of which it speaks for all values, if any, and what it says of them."""
    match formula:
        case Bind("forall", variables, body):
            return variables, body
        case Op("not", (Bind("exists", variables, body),)):
            return variables, negation(body)
    return (), formula


def _bound_in(formulas: Iterable[Expr]) -> set[Var]:
    return {v for formula in formulas for node in walk(formula) if isinstance(node, Bind) for v in node.variables}


class Staged(NamedTuple):
    """`atom -> condition`, where each use of the atom's predicate is `P(t) and stage(t) < stage(the atom's own)`."""

    atom: Apply
    condition: Expr
    stage: Symbol


def staged(formula: Expr) -> Staged | None:
    """The formula as a `Staged`, or `None` if it does not have that form."""
    match formula:
        case Op("->", (Apply() as atom, condition)) if all(map(is_value, atom.args)):
            stages = []
            for node in walk(condition):
                match node:
                    case Op("and", (Apply(symbol, args), Op("<", (Apply(stage) as theirs, own)))):
                        if (symbol, theirs, own) == (atom.symbol, Apply(stage, args), Apply(stage, atom.args)):
                            stages.append(stage)
            uses = sum(isinstance(node, Apply) and node.symbol == atom.symbol for node in walk(condition))
            if len(set(stages)) == 1 and len(stages) == uses:
                return Staged(atom, condition, stages[0])
    return None


def _is_a_loop(step: Deduction, parents: Sequence[Deduction], cells: Cells) -> bool:
    """Whether the step rightly denies some atoms that only each other could support.

    The one with the earliest stage would have to hold with all of them false.
    """
    loop = [each for part in step.used if (each := staged(part))]
    denials = [negation(each.atom) for each in loop]
    if not step.premise or len({(each.atom.symbol, each.stage) for each in loop}) != 1:
        return False
    known = [_if_false(step, parent) for parent in parents]
    return (
        step.claim == conjunction(denials)
        and {part for part, _ in parts(step.premise.formula, members)}.issuperset(step.used)
        and set(cells.read(step.claim).cells).isdisjoint(cells.read(conjunction(known)).cells)
        and all(_conflict([each.condition, *denials, *known], cells) for each in loop)
    )


def _follows(step: Deduction, parents: Sequence[Deduction], cells: Cells) -> bool:
    """Whether denying the step contradicts its parents and the parts that it uses, which must be its sources'."""
    if step.claim in step.suppositions:
        return True
    known = [_if_false(step, parent) for parent in parents]
    sources = [*known, negation(step.claim), *([step.premise.formula] if step.premise else [])]
    if any(free_variables(term) & _bound_in(sources) for term in step.values.values()):
        return False

    def chosen(variables: Sequence[Var]) -> list[list[Expr]] | None:
        return [[step.values[v]] for v in variables] if all(v in step.values for v in variables) else None

    if not {part for source in sources for part, _ in parts(source, chosen)}.issuperset(step.used):
        return False
    known = [*step.used, *known]
    claims = [step.claim] if step.used or step.claim in known else [part for part, _ in parts(step.claim, members)]
    return all(claim in known or _conflict([*known, negation(claim)], cells) for claim in claims)


def _if_false(step: Deduction, parent: Deduction) -> Expr:
    """What `parent` says where the step is false, that is, where its suppositions hold and its claim does not."""
    undecided = [each for each in parent.suppositions if each not in step.suppositions]
    if not undecided:
        return parent.claim
    condition = conjunction(undecided)
    return negation(condition) if parent.claim in (FALSE, step.claim) else Op("->", (condition, parent.claim))


def _conflict(formulas: Sequence[Expr], cells: Cells) -> bool:
    """Whether it can be shown that no values of their cells make all the formulas true."""
    if any(negation(formula) in formulas for formula in formulas):
        return True
    readings = sorted(map(cells.read, formulas), key=lambda reading: len(reading.cells))
    return _is_impossible(readings, {cell: cells.start[cell] for each in readings for cell in each.cells}, cells)


def _is_impossible(readings: Sequence[BoundedFormula], board: Board, cells: Cells) -> bool:
    """Whether the formulas are shown to have no solution on the board.

    It narrows each cell by each formula, and then tries in turn the options of the cell that has the fewest.
    """
    board = dict(board)
    for reading in readings:
        for cell in reading.cells:
            cells.watch_the_time()
            board[cell] = reading.allowed(cell, board)
            if not board[cell]:
                return True
    if any(reading.bounds(board) == NO for reading in readings):
        return True
    readings = [reading for reading in readings if len(reading.cells) > 1 and reading.bounds(board) != YES]
    unsettled = [cell for reading in readings for cell in reading.cells if len(board[cell]) > 1]
    if not unsettled:
        return False
    cell = min(unsettled, key=lambda cell: len(board[cell]))
    return all(_is_impossible(readings, {**board, cell: frozenset([each])}, cells) for each in board[cell])


# For some variables, the terms to put for each, or `None` to leave their quantifier as it is.
Choices = Callable[[Sequence[Var]], Sequence[Sequence[Expr]] | None]


def members(variables: Sequence[Var]) -> list[list[Expr]] | None:
    """The `Choices` of every member, if they are few enough. With these, a formula's parts say all that it does."""
    sorts = [variable.sort for variable in variables]
    return list(map(members_of, sorts)) if are_few(sorts) else None


def parts(formula: Expr, choices: Choices, holds: bool = True) -> Iterator[tuple[Expr, Values]]:
    """The conjuncts and instances that `formula` states outright (or its denial does), with their variables' values."""
    match formula:
        case Op("not", (inner,)):
            yield from parts(inner, choices, not holds)
        case Op("and" | "or" as op, args) if (op == "and") == holds:
            yield from (part for arg in args for part in parts(arg, choices, holds))
        case Op("->", (condition, outcome)) if not holds:
            yield from parts(condition, choices)
            yield from parts(outcome, choices, False)
        case Op("distinct", terms) if holds and sort_of(terms[0]).is_open:
            yield from ((Op("!=", pair), {}) for pair in combinations(terms, 2))
        case Bind(op, variables, body) if op == ("forall" if holds else "exists") and (each := choices(variables)):
            for row in product(*each):
                values = dict(zip(variables, row, strict=True))
                for part, more in parts(substitute(body, values), choices, holds):
                    yield part, {**values, **more}
        case _:
            yield formula if holds else negation(formula), {}
