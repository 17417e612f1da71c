"""Answers `minimum` and `maximum`: with a situation that has the value, and a proof that none has a better one.

Z3's optimizer only says where to look. Where it cannot, the search takes growing strides and then halves the gap.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count

from logic_checker.formulas import Expr, Op
from logic_checker.premises import Premise
from logic_checker.sorts import REAL
from logic_checker.theory import Extreme, ValueText
from logic_checker.values import value_term
from logic_engine.answers.term_values import TermValues
from logic_engine.evidence.results import Example, Result
from logic_engine.provers.smt.values import guess_bound
from logic_engine.runtime.budget import GaveUpError
from logic_grammar.syntax import Operator

# A stride so long, or a gap so narrow, ends the search.
_FAR = 10**40
_NEAR = Fraction(1, 10**20)
_STRIDE_GROWTH = 16
_READABLE_LENGTH = 16
_MIRRORED: dict[Operator, Operator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Climb:
    """The search for an extreme, which moves from the example `first` to ever better ones.

    A minimum is sought as the maximum of its negative, so a greater *height* is always better.
    """

    def __init__(self, values: TermValues, asks: Extreme, first: Example, premises: Sequence[Premise]) -> None:
        self._premises = premises
        self._values = values
        self._kind = asks.kind
        self._sign = 1 if asks.kind == "maximum" else -1
        self._first = self._best = first

    def result(self) -> Result:
        try:
            return self._summit()
        except GaveUpError as error:
            shown = self._best if len(self._best.value) <= _READABLE_LENGTH else self._first
            return Result(self._values.name, "undecided", doubt=str(error), examples=(shown,))

    def _summit(self) -> Result:
        """Climbs until it is proved that no situation is higher, or that there is no extreme. Raises `GaveUpError`."""
        # No situation is as high as `ceiling`.
        ceiling: Fraction | None = None
        stride, guessed_size = 1, 0
        while self._climbs_to(">", self._height):
            if (size := max(map(len, self._best.situation.individuals.values()), default=1)) > guessed_size:
                guessed_size = size
                if no_extreme := self._follow_guess(size):
                    return no_extreme
                continue
            if ceiling is None and (stride := stride * _STRIDE_GROWTH) > _FAR:
                raise GaveUpError("no bound was found, and it was not shown that there is none")
            probe = self._height + stride if ceiling is None else self._between(self._height, ceiling)
            if not self._climbs_to(">=", probe):
                ceiling = probe
        answer = ValueText(self._best.value)
        return self._values.proved(answer, self._compared("<=", self._height), [self._best])

    def _follow_guess(self, size: int) -> Result | None:
        """Asks Z3's optimizer for a bound, and climbs to it. Returns a result only if the answer is `none`.

        Z3's word that there is no extreme counts only with a situation that bears it out.
        """
        values = self._values
        formulas = [premise.formula for premise in self._premises]
        bound = guess_bound(formulas, values.term, self._kind, size, values.budget.share(0.3))
        if not bound:
            return None
        if bound.value is None:
            is_borne_out = values.example(self._compared(">", _FAR * (1 + abs(self._height))))
            return Result(values.name, "none", examples=(self._best,)) if is_borne_out else None
        top = self._sign * bound.value
        if self._climbs_to(">=", top) or bound.is_reached or values.sort != REAL:
            return None
        is_borne_out = values.example(self._compared(">", top - _NEAR))
        return values.proved("none", self._compared("<", top), [self._best]) if is_borne_out else None

    def _between(self, low: Fraction, high: Fraction) -> Fraction:
        """A height near the middle of the two, and as simple as can be, since a fraction has to be hit exactly."""
        middle = (low + high) / 2
        if self._values.sort != REAL:
            return Fraction(math.ceil(middle))
        if high - low < _NEAR:
            raise GaveUpError(f"it comes ever nearer to about {round(float(self._sign * high), 6):g}")
        return next(each for bits in count() if low < (each := middle.limit_denominator(2**bits)) < high)

    @property
    def _height(self) -> Fraction:
        return self._sign * Fraction(self._values.value_in(self._best))

    def _compared(self, op: Operator, height: Fraction) -> Expr:
        literal = value_term(self._values.sort, self._sign * height)
        return Op(op if self._sign > 0 else _MIRRORED[op], (self._values.term, literal))

    def _climbs_to(self, op: Operator, height: Fraction) -> bool:
        """Whether some situation's height is `op` this one. The one found becomes `_best` if it is higher."""
        found = self._values.example(self._compared(op, height))
        if found and self._sign * Fraction(self._values.value_in(found)) > self._height:
            self._best = found
        return bool(found)
