"""The meaning of amounts, and of places in an order."""

from collections.abc import Sequence

from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, Var, sort_of
from logic_checker.sorts import REAL, IntegerSort, Sort
from logic_engine.english import concepts
from logic_engine.english.concepts import AGE, Concept, Tense, Use
from logic_engine.english.connectives import all_of, any_of
from logic_engine.english.discourse import UNSORTED, Discourse
from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.scales import POSITION, SCALE_NAMES, UNSPECIFIED, Direction, Scale, place_gloss
from logic_engine.english.tree import HowMuch, Measured, Placed

_AMOUNT_NOUNS = SCALE_NAMES | {"number", "amount", "value", "score", "total", "sum", "cost", "count", "rate"}
NEEDS_A_LIST = "A place in an order needs the things listed first, as in `There are three runners: Ann, Bob and Cy.`"


class Amounts:
    """Gives comparisons their meaning, as arithmetic over a function such as `age` or `position`."""

    def __init__(self, discourse: Discourse) -> None:
        self.discourse = discourse

    def measured(self, node: Measured, subject: Expr, other: Expr, tense: Tense, is_premise: bool) -> Expr:
        """The comparison of the subject's amount with `other`, as in "is over 18" and "weighs more than the box"."""
        cuts = _cuts(node.op, other, is_premise)
        use = Use(node.measure or AGE, tense, node.unit, node.sense, cuts=cuts, has_decimal=isinstance(other, Decimal))
        if node.measure is None and self._is_amount(subject):
            sides = [subject, other]
            self.discourse.constraints += [(side, REAL) for side in sides]
            if isinstance(subject, Apply):
                self.discourse.uses.append(_in_years(use._replace(concept=self.discourse.concepts[subject.symbol])))
        elif node.measure is None and (node.unit or not cuts or self._noun(subject) in _AMOUNT_NOUNS):
            raise DeclinedError("It does not say which amount is meant; name it, as in `the weight of the box`.")
        else:
            use = _in_years(use) if cuts else use
            sides = [
                each if isinstance(each, Number | Decimal) else self.amount(use, each) for each in (subject, other)
            ]
        if isinstance(other, Decimal) and other.value.denominator > 1 and sort_of(sides[0]).is_integer:
            raise DeclinedError("The amount is declared to be a whole number; make it `Real` to give it a decimal.")
        return Op(node.op, tuple(sides))

    def _noun(self, term: Expr) -> str:
        """The noun by which the sentence named `term`, or nothing."""
        return next((each.noun.rpartition(" ")[2] for each in self.discourse.referents if each.term == term), "")

    def _is_amount(self, term: Expr) -> bool:
        """Whether the subject `term` is itself the amount that is compared.

        In "the price is over 18" the subject is the amount; in "Ann is over 18" her age is.
        """
        if sort_of(term) != UNSORTED or not isinstance(term, Apply):
            return sort_of(term).is_number
        concept = self.discourse.provisional[term.symbol].concept
        if concept.word_class == "name":
            return len(concept.key) == 1
        return self._names_amount(term) or not self.discourse.is_elsewhere(AGE)

    def _names_amount(self, term: Expr) -> bool:
        """Whether `term` is itself an amount, as "Ann's score" is. Then "higher" compares it, and no measure of it."""
        use = self.discourse.provisional.get(term.symbol) if isinstance(term, Apply) else None
        return use.concept.key.rpartition(" ")[2] in _AMOUNT_NOUNS if use else sort_of(term).is_number

    def asked(self, node: HowMuch, term: Expr, tense: Tense) -> Expr:
        """The question of how much of some measure `term` has."""
        return Op("value", (self.amount(_in_years(Use(node.measure, tense, node.unit)), term),))

    def amount(self, use: Use, term: Expr) -> Expr:
        """The measure in `use`, applied to `term`, such as `age(ann)`."""
        amount = self.discourse.apply(use, [term])
        self.discourse.constraints.append((amount, REAL))
        return amount

    def placed(self, node: Placed, terms: Sequence[Expr], tense: Tense) -> Expr:
        """The formula for a place on a scale, as in "older than Bob" or "second from the left".

        `terms` are the subject and then those it is compared with. Listed things get places from 1 up, unless the text
        gives them amounts.
        """
        direction = node.direction
        if direction.scale == UNSPECIFIED:
            scales = self.discourse.survey.scales - {POSITION} or {POSITION}
            direction = Direction(next(iter(scales)) if len(self.discourse.survey.scales) == 1 else POSITION, True)
        scale = direction.scale
        measure = concepts.attribute([*scale.verb.split(), scale.name])
        is_comparison = node.relation in ("beyond", "level", "at least") and not node.steps
        if is_comparison and scale.name in ("level", "size") and all(map(self._names_amount, terms)):
            self.discourse.constraints += [(term, REAL) for term in terms]
            return _related(node, direction, terms, 0)
        sort = self._ordered_sort(node, terms, is_comparison)
        use = Use(measure, tense, sense=direction.sense, scale=None if node.direction.scale == UNSPECIFIED else scale)
        is_measured = scale.has_amounts and self.discourse.is_elsewhere(measure)
        if sort is None or (is_measured and is_comparison):
            if not is_comparison:
                raise DeclinedError(NEEDS_A_LIST)
            return _related(node, direction, [self.amount(use, term) for term in terms], 0)
        if is_measured:
            return self._rank_by_amount(node, use, terms[0], sort)
        if node.relation == "level":
            raise DeclinedError("The listed things are taken to stand in an order with no ties.")
        return _related(node, direction, [self._place(use, scale, sort, term) for term in terms], sort.size)

    def _ordered_sort(self, node: Placed, terms: Sequence[Expr], is_comparison: bool) -> Sort | None:
        """The closed sort of names that the terms belong to, or `None` if they belong to none.

        Unless the sentence only compares them, this also constrains the terms to that sort.
        """
        listed = self.discourse.vocabulary.listed
        known = [sort_of(term).root for term in terms if sort_of(term) != UNSORTED]
        if not known and len(listed) == 1 and all(isinstance(term, Var) for term in terms):
            known = listed
        sort = known[0] if known and known[0] in listed else None
        if node.among and self.discourse.vocabulary.sorts.get(node.among.key) != sort:
            raise DeclinedError(f"The order is not known to be one of every {node.among.text}. {NEEDS_A_LIST}")
        if sort and not is_comparison:
            self.discourse.constraints += [(term, sort) for term in terms]
        return sort

    def _rank_by_amount(self, node: Placed, use: Use, term: Expr, sort: Sort) -> Expr:
        """The formula for "is the third oldest" where ages are given: two are older, and nobody is of the same age."""
        if node.relation != "rank":
            raise DeclinedError(f"`{use.concept.text}` is an amount here, which has no neighbouring places.")
        rival = self.discourse.variable(sort)
        sides = self.amount(use, rival), self.amount(use, term)
        sides = sides if node.direction.is_upward else sides[::-1]
        beyond, as_far = Bind("count", (rival,), Op(">", sides)), Bind("count", (rival,), Op(">=", sides))
        return all_of([Op("=", (beyond, Number(node.steps - 1))), Op("=", (as_far, Number(node.steps)))])

    def _place(self, use: Use, scale: Scale, sort: Sort, term: Expr) -> Expr:
        """The place of `term` among the members of `sort`, counted from the low end of the scale."""
        words = (*scale.verb.split(), *scale.name.split(), *["rank"] * scale.has_amounts)
        concept = Concept("func", f"{' '.join(words)} among {sort.name}", 1, words, "place")
        if concept not in self.discourse.vocabulary.entries and (declared := self._declared_place(scale, sort)):
            self.discourse.vocabulary.add(concept, declared)
        places = IntegerSort(f"{sort.name}Place", range(1, sort.size + 1))
        return self.discourse.apply(use._replace(concept=concept, scale=use.scale or scale), [term], [sort], places)

    def _declared_place(self, scale: Scale, sort: Sort) -> Symbol | None:
        """The function that the file already has for this order, if it has one.

        If it has one that only may be this order, the sentence is declined, since a second function would be unrelated
        to it.
        """
        orders = [
            symbol
            for symbol in self.discourse.vocabulary.functions
            if symbol.params == (sort,) and symbol.result.is_integer and symbol.result.is_closed
        ]
        for symbol in orders:
            is_numbered = list(symbol.result.members or ())[: sort.size + 1] == list(range(1, sort.size + 1))
            if is_numbered and (
                symbol.gloss == place_gloss(scale) or (scale == POSITION and "from the left" in symbol.gloss)
            ):
                return symbol
        if unclear := [symbol for symbol in orders if "counted from the" not in symbol.gloss]:
            raise DeclinedError(
                f"`{unclear[0].name}` may be this order. If so, give it the gloss `{place_gloss(scale)}`."
            )
        return None


def fractional(uses: Sequence[Use]) -> set[Concept]:
    """The amounts that need not be whole numbers, and so are declared `Real`.

    An age and a count are whole, unless the text gives that very one a decimal.
    """
    has_decimals = any(use.has_decimal for use in uses)
    return {
        use.concept
        for use in uses
        if use.has_decimal
        or (
            use.concept != AGE
            and not is_count(use.concept)
            and (has_decimals or use.unit or use.concept.key in SCALE_NAMES)
        )
    }


def is_count(concept: Concept) -> bool:
    """Whether the amount is a number of things, as in "has 3 cats"."""
    return concept.word_class == "measure" and len(concept.words) > 1


def _in_years(use: Use) -> Use:
    """Returns the use with the unit "year" if it is an age with no unit.

    An age that is given with no unit is in years, so it must not be compared with one in days.
    """
    return use._replace(unit="year") if use.concept == AGE and not use.unit else use


def _cuts(op: str, bound: Expr, is_premise: bool) -> tuple[float, ...]:
    """Where a comparison with a number divides the number line, in the form of `Use.cuts`."""
    offsets = {">": [0.25], "<=": [0.25], "=": [0] if is_premise else [-0.25, 0.25]}.get(op, [-0.25])
    return tuple(float(bound.value) + offset for offset in offsets) if isinstance(bound, Number | Decimal) else ()


def _related(node: Placed, direction: Direction, places: Sequence[Expr], size: int) -> Expr:
    """The arithmetic that relates the subject's place, the first of `places`, to the others'.

    There are `size` places.
    """
    own, *others = places
    match node.relation:
        case "rank" if node.steps <= size:
            return Op("=", (own, Number(size + 1 - node.steps if direction.is_upward else node.steps)))
        case "middle" if size % 2:
            return Op("=", (own, Number((size + 1) // 2)))
        case "rank" | "middle":
            raise DeclinedError(f"There is no such place among {size}.")
        case "beyond" if node.steps:
            higher, lower = (own, others[0]) if direction.is_upward else (others[0], own)
            return Op("=", (higher, Op("+", (lower, Number(node.steps)))))
        case "beyond":
            return Op(">" if direction.is_upward else "<", (own, others[0]))
        case "at least":
            return Op(">=" if direction.is_upward else "<=", (own, others[0]))
        case "level":
            return Op("=", (own, others[0]))
        case "next":
            return Op("=", (Op("abs", (Op("+", (own, Op("neg", (others[0],)))),)), Number(1)))
    return any_of(all_of([Op("<", (low, own)), Op("<", (own, high))]) for low, high in (others, others[::-1]))
