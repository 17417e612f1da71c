"""What the code that `compiled.py` generates runs on: a value that is not known, and the checks that rules agree.

`BLANK` stands for any value that a row leaves open, such as an empty cell or a quotient by zero. Python's own operators
carry it along by Kleene's three-valued logic: `BLANK + 1` and `BLANK < 2` are `BLANK`, but `BLANK & False` is
`False`. So whatever comes out as a proper value has that value however the blanks are filled.
"""

import operator
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, NoReturn

from logic_checker.sorts import Sort
from logic_grammar.limits import MAX_COMPUTED_DIGITS

if TYPE_CHECKING:
    from fractions import Fraction
else:
    from quicktions import Fraction

# For each argument of a symbol, the values that rules may give it, or that they give without knowing which.
Claims = dict[Hashable, list[Any]]
_TOO_LARGE = 10**MAX_COMPUTED_DIGITS


class NeedsSearchError(Exception):
    """Computing cannot show that the row's cells and the rules fit together, so a solver must take the row."""


class _Blank:
    def _blank(self, *_: object) -> Any:
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = __xor__ = __rxor__ = _blank
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _blank

    def __and__(self, other: object) -> Any:
        return False if other is False else self

    def __or__(self, other: object) -> Any:
        return True if other is True else self

    __rand__, __ror__ = __and__, __or__

    def __hash__(self) -> NoReturn:
        """Raises `NeedsSearchError`: a symbol's values are keyed by their arguments, and a blank is no known key."""
        raise NeedsSearchError


BLANK: Any = _Blank()


class _Stranger:
    def __eq__(self, other: object) -> Any:
        return BLANK if other is self or other is BLANK else False

    def __ne__(self, other: object) -> Any:
        return (self == other) ^ True

    __hash__ = object.__hash__


# Stands for all the individuals of an open sort that have no name. There may be none, or many.
STRANGER: Any = _Stranger()


def same_individual(first: object, second: object) -> Any:
    """Equality in an open sort where two names may denote one individual."""
    return BLANK if isinstance(first, str) and isinstance(second, str) and first != second else first == second


def look_up(values: Mapping[Hashable, Any], args: Hashable, otherwise: object) -> Any:
    """The value of a symbol at arguments that may be blank."""
    try:
        return values.get(args, otherwise)
    except NeedsSearchError:
        return BLANK


def quotient(dividend: Any, divisor: Any) -> Any:
    """The exact quotient. A division by zero has some value, but nothing says which."""
    return BLANK if dividend is BLANK or divisor is BLANK or not divisor else Fraction(dividend, divisor)


def lifted(function: Callable[..., object]) -> Callable[..., Any]:
    """Wraps `function` so that it gives `BLANK` where an argument is `BLANK`, or where it would give `None`."""

    def apply(*args: object) -> Any:
        for arg in args:
            if arg is BLANK:
                return BLANK
        value = function(*args)
        return BLANK if value is None else value

    return apply


least = lifted(lambda *values: min(values, default=None))
greatest = lifted(lambda *values: max(values, default=None))
differ = lifted(lambda *values: len(set(values)) == len(values))


def every(truths: Sequence[Any]) -> Any:
    """Like `all`, but `BLANK` where blanks decide it. `some` and `parity` are the same for `any` and `xor`."""
    return reduce(operator.and_, truths, True)


def some(truths: Sequence[Any]) -> Any:
    return reduce(operator.or_, truths, False)


def parity(truths: Sequence[Any]) -> Any:
    return reduce(operator.xor, truths, False)


def bounded(number: Any) -> Any:
    """Returns the number, or raises `NeedsSearchError` if it has too many digits.

    Rules that multiply each other's results can double the digits at each step, and must not do so for ever.
    """
    if number is not BLANK and (abs(number.numerator) >= _TOO_LARGE or number.denominator >= _TOO_LARGE):
        raise NeedsSearchError
    return number


def kept_within(sort: Sort, passes_blanks: bool) -> Callable[[Any], Any]:
    """Makes a function that returns a value of this sort, and raises `NeedsSearchError` for any other.

    Another value, such as 2.5 for an `Int`, is a conflict. A blank may be one too, so it passes only with
    `passes_blanks`.
    """
    members: Collection[object] | None = frozenset(sort.members) if isinstance(sort.members, tuple) else sort.members

    def kept(value: Any) -> Any:
        if value is BLANK:
            if passes_blanks:
                return value
            raise NeedsSearchError
        whole = int(value) if sort.is_integer else value
        if whole != value or (members is not None and whole not in members):
            raise NeedsSearchError
        return whole

    return kept


def conclude(values: dict[Hashable, Any], claims: Claims, args: Hashable, applies: Any, value: Any) -> None:
    """Records that a rule gives a symbol `value` at `args`.

    A known value from a rule that surely `applies` goes into `values`, and raises `NeedsSearchError` if another is
    there. Where either is blank, it goes into `claims`, for `settle` to check.
    """
    if applies is not True or value is BLANK:
        claims.setdefault(args, []).append(value)
    elif values.setdefault(args, value) != value:
        raise NeedsSearchError


def settle(values: Mapping[Hashable, Any], claims: Claims, *, is_recursive: bool) -> None:
    """Once all of a symbol's rules have run: checks that those which blanks left undecided cannot conflict.

    They cannot if they all agree. Nor can one that is alone, since the symbol is then free to be whatever that rule
    says, unless the symbol depends on itself.
    """
    for args, claimed in claims.items():
        rivals: Sequence[Any] = [values[args], *claimed] if args in values else claimed
        if (is_recursive and args not in values) or any((rivals[0] == each) is not True for each in rivals[1:]):
            raise NeedsSearchError
