"""Reads the shorthand in which people reason about an order."""

import re
from itertools import pairwise

from logic_checker.checker import Checked
from logic_checker.formulas import Apply, Expr, Number, Op, conjunction, fits, negation
from logic_checker.sorts import Sort
from logic_engine.grading.literal import SERIES, Glosses, plain
from logic_engine.grading.moves import Said
from logic_engine.words.names import spoken_words
from logic_engine.words.numbers import ordinal

_PLACE = r"(?:position|place|spot|slot|rank|number)s?"
_IS_AT = (
    r"(?:is|are|=|:|→|goes?|comes?|came|takes?|occup(?:y|ies)|fills?|finish(?:ed|es)?|placed|ranks?|sits?|gets?|as"
    r"|(?:is|are) left with)"
)
_HOLDS = r"(?:is|are|=|:|goes to|go to|is taken by|belongs to)"
_NUMBERS = r"\w+(?:(?:,? (?:or|and|nor) |, | [-–] | -)\w+)*"
_ORDER = r"(?:order|ordering|arrangement|ranking|sequence|lineup|standings?|results?)"
_THE_ORDER = re.compile(
    rf"(?:the )?(?:(?:final|full|complete|whole|resulting|only|only possible) )*{_ORDER}\b|from \w|\w+ to \w+:",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    rf"(?:[\w ,()-]*?\b(?:{_ORDER}|from)\b[\w ,()-]*?"
    r"|\w+ to \w+)(?: ?:| is(?: ?:)?| we (?:get|have)(?: ?:)?) "
)


def _counts_from_one(sort: Sort) -> bool:
    return isinstance(sort.members, range) and sort.members.start == 1


class Places:
    """The shorthand for the file's one order, if it has just one: "the owl is in position 2", "owl < crow < jay"."""

    def __init__(self, checked: Checked, glosses: Glosses) -> None:
        functions = [each for each in checked.signature.symbols.values() if each.kind == "func"]
        orders = [each for each in functions if len(each.params) == 1 and _counts_from_one(each.result)]
        self._order = orders[0] if len(orders) == 1 else None
        self._places: dict[str, Expr] = {}
        if order := self._order:
            things = {name: term for name, term in glosses.terms.items() if fits(term, order.params[0])}
            self._places = {name: Apply(order, (term,)) for name, term in things.items()}
            # "The red book" is "red" for short, where no other name has that word.
            for name, place in list(self._places.items()):
                for word in name.split():
                    if {each for other, each in self._places.items() if word in other.split()} == {place}:
                        self._places.setdefault(word, place)
            self._noun = rf"(?:{_PLACE}|{re.escape(plain(' '.join(spoken_words(order.result.name))))}s?)"

    def read(self, text: str) -> Said | None:
        """What the text says of the order, or `None` if it is not in this shorthand."""
        if not self._order:
            return None
        # Where the file's numbers are the problem's own, or count from the left, the author's are the same.
        end = found[1] if (found := re.search(r"counted from the (\w+)", self._order.gloss)) else ""
        whole = plain(text)
        words = whole[lead_in.end() :] if (lead_in := _LEAD_IN.match(whole)) else whole
        if (row := self._row(words, False)) and (backwards := self._row(words, True)):
            is_plain = end in ("", "left") and not re.search(r"(?<!left) to |revers|backward| > ", whole)
            return Said((row,) if is_plain else (row, backwards))
        usual, mirrored = (self._each_at(words, mirrors) for mirrors in (False, True))
        return Said((usual,), () if end in ("", "left", "first") else (mirrored,)) if usual and mirrored else None

    def may_only_list(self, text: str) -> bool:
        """Whether it names all the things in a row, without saying that this is their order."""
        words = _LEAD_IN.sub("", plain(text), count=1)
        return bool(self._order and "," in words and self._row(words, False) and not _THE_ORDER.match(text))

    def _each_at(self, words: str, mirrors: bool) -> Expr | None:
        """The formula for one or several statements such as "Ann is 2nd". `mirrors` counts from the other end."""
        if formula := self._at(words, mirrors):
            return formula
        parts = [self._at(part, mirrors) for part in re.split(r",? and |, | ; ", words)]
        return conjunction(filter(None, parts)) if all(parts) else None

    def _row(self, words: str, mirrors: bool) -> Expr | None:
        """The formula for a list of all the things in their order, or of some with `<` or `>` between them."""
        assert self._order
        for sign in "<>":
            if (places := self._things(words.split(f" {sign} "))) and places[1:]:
                return conjunction(Op("<" if (sign == "<") != mirrors else ">", pair) for pair in pairwise(places))
        places = self._things(re.split(r",? (?:and |then )+|, ", words))
        if len(set(places)) == len(places) == self._order.result.size:
            return conjunction(Op("=", (place, self._number(at, mirrors))) for at, place in enumerate(places, 1))
        return None

    def _at(self, words: str, mirrors: bool) -> Expr | None:
        """The formula for one statement such as "Ann is 2nd", "3: Bob" or "Cy is not in position 1 or 2"."""
        noun = rf"(?:(?:only |last )?remaining )?{self._noun},? "
        where = rf"(?:(?:in|at) )?(?:one of )?(?:{noun})?(?:# )?(?P<where>{_NUMBERS})(?: {self._noun})?"
        verb = rf"(?: {_IS_AT})?(?P<denied> not| neither)?(?: either)?"
        forms = (
            rf"(?P<what>.+?){verb} {where}",
            rf"(?P<what>.+?) \( {where} \)",
            rf"{where}(?: \.| \))?(?: {_HOLDS})?(?P<denied> not)? (?P<what>.+)",
            rf"(?:only )?{where}(?: remains?| (?:is|are) left)? for (?P<what>.+)",
        )
        for found in filter(None, (re.fullmatch(form, words) for form in forms)):
            places = self._things(SERIES.split(found["what"]))
            numbers = [self._number(each, mirrors) for each in self._numbers(found["where"])]
            if not (places and numbers) or (places[1:] and re.search(r"\bn?or\b", found["what"])):
                continue
            among = [Op("in", (place, *numbers)) if numbers[1:] else Op("=", (place, *numbers)) for place in places]
            if found.groupdict().get("denied"):
                return conjunction(map(negation, among))
            return conjunction(among) if len(places) <= len(numbers) else None
        return None

    def _things(self, names: list[str]) -> list[Expr]:
        """The term for the place of each named thing, or an empty list if a name is unknown."""
        places = [self._places.get(name) for name in names]
        return list(filter(None, places)) if all(places) else []

    def _numbers(self, words: str) -> list[int]:
        """The places that words such as "2-4" or "first or last" name, or an empty list."""
        assert self._order
        size = self._order.result.size
        if span := re.fullmatch(r"([0-9]{1,3}) [-–] ?([0-9]{1,3})", words):
            return list(range(int(span[1]), int(span[2]) + 1))
        parts = SERIES.split(words)
        named = {"last": size} | ({"middle": size // 2 + 1} if size % 2 else {})
        numbers = [
            int(each) if re.fullmatch("[0-9]{1,3}", each) else named.get(each) or ordinal(each) for each in parts
        ]
        return list(filter(None, numbers)) if all(each and each <= size for each in numbers) else []

    def _number(self, place: int, mirrors: bool) -> Expr:
        assert self._order
        return Number(self._order.result.size + 1 - place if mirrors else place)
