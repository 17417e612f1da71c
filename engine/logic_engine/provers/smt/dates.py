"""Two ways round the calendar, whose arithmetic Z3 is slow to search.

To find a situation, dates are guessed, since Z3 checks a day far sooner than it finds one. To show that there is none,
the calendar is hidden, since most proofs need only that equal dates have equal ages, months and so on.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from random import Random

from logic_checker.built_ins import BuiltIn
from logic_checker.calendar import day_number
from logic_checker.formulas import TRUE, Apply, Expr, Op, Symbol, Var, for_all, members_of, rewrite, symbols_in, walk
from logic_checker.sorts import DATE
from logic_checker.values import day_of, value_term
from logic_engine.provers.smt.model import Model
from logic_engine.provers.smt.session import Session
from logic_engine.runtime.budget import Budget, GaveUpError

# Guessed dates lie within a month, a year, a decade or a lifetime of each other.
_DAYS_APART = (30, 400, 4_000, 30_000)
# Rules about dates tend to go wrong on these days, which chance would seldom pick.
_AWKWARD_DAYS = (day_number(2000, 2, 29), day_number(2000, 1, 31), day_number(2000, 12, 31))
_SECONDS_A_GUESS = 0.3
_MAX_GUESSED_MEMBERS = 20


def with_dates_guessed(
    new_session: Callable[[], Session], formulas: Sequence[Expr], goal: Expr | None, chance: Random, budget: Budget
) -> Model | None:
    """Looks for a situation as `Session.search` does, with a guess for each date. A guess that fails is left free."""
    whole = [*formulas, *filter(None, [goal])]
    dates = [cell for symbol in symbols_in(whole) if symbol.result == DATE for cell in _cells(symbol)]
    equations = (node for each in whole for node in walk(each) if isinstance(node, Op) and node.op == "=")
    worked_out = {each.args[0].symbol for each in equations if isinstance(each.args[0], Apply)}
    while dates and not budget.is_spent:
        spread = chance.choice(_DAYS_APART)
        days = (chance.choice([chance.choice(_AWKWARD_DAYS), chance.randint(0, spread)]) for _ in dates)
        guesses = {date: value_term(DATE, day) for date, day in zip(dates, days, strict=True)}
        with suppress(GaveUpError):
            while guesses:
                found = _tried(new_session(), guesses, formulas, goal, budget.at_most(_SECONDS_A_GUESS))
                if isinstance(found, Model):
                    return found
                if not found:
                    return None
                # In `due = add_months(paid, 1)`, it is far easier to work out `due` than to work back to `paid`.
                freed = chance.choice([each for each in found if each.symbol in worked_out] or found)
                del guesses[freed]
                if freed.symbol not in worked_out and all(each.symbol in worked_out for each in guesses):
                    break
    return None


def _tried(
    session: Session, guesses: Mapping[Apply, Expr], formulas: Sequence[Expr], goal: Expr | None, budget: Budget
) -> Model | list[Apply]:
    """A situation in which each date is as guessed, or else the dates whose guesses may be to blame.

    Z3 would search the calendar even for a constant that an equation fixes, so the day is put in the constant's place.
    """

    def filled_in(node: Expr) -> Expr:
        return guesses.get(node, node) if isinstance(node, Apply) and not node.args else node

    equations = [
        for_all([arg for arg in date.args if isinstance(arg, Var)], Op("=", (date, day)))
        for date, day in guesses.items()
    ]
    put = [rewrite(each, filled_in) for each in formulas]
    if isinstance(found := session.search([*put, *equations], budget, goal and rewrite(goal, filled_in)), Model):
        return found
    core = set(map(id, found))
    used = symbols_in([*(each for each, own in zip(formulas, put, strict=True) if id(own) in core), goal or TRUE])
    pairs = zip(guesses, equations, strict=True)
    return [date for date, equation in pairs if id(equation) in core or (not date.args and date.symbol in used)]


def core_without_calendar(
    session: Session, formulas: Sequence[Expr], goal: Expr | None, budget: Budget
) -> list[Expr] | None:
    """A core that allows no situation, whatever the calendar's functions mean. `None` if none is found."""
    hidden = [rewrite(each, _hidden) for each in formulas]
    with suppress(GaveUpError):
        if (core := session.core(hidden, budget, goal and rewrite(goal, _hidden))) is not None:
            used = set(map(id, core))
            return [formula for formula, each in zip(formulas, hidden, strict=True) if id(each) in used]
    return None


def _hidden(node: Expr) -> Expr:
    """A function of the calendar as an unknown function. A date that is written out stays as it is."""
    if not (isinstance(node, Op) and isinstance(node.op, BuiltIn)) or day_of(node) is not None:
        return node
    if not (definition := node.op.definition).gives or DATE not in (*definition.takes, definition.gives):
        return node
    params = tuple(sort or DATE for sort in definition.takes)
    return Apply(Symbol("func", f"`{node.op}", params, definition.gives, is_hidden=True), node.args)


def _cells(symbol: Symbol) -> Iterator[Apply]:
    """The symbol at each member of its small sorts. For any other sort, one variable stands for all its individuals."""
    columns = (
        members_of(sort) if 0 < sort.size <= _MAX_GUESSED_MEMBERS else [Var(f"x{index}", sort)]
        for index, sort in enumerate(symbol.params)
    )
    return (Apply(symbol, args) for args in product(*columns))
