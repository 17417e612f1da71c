"""The scales on which things are compared and ordered, and which way each word points."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Scale:
    name: str
    # Where place 1 of an ordering is.
    low_end: str = field(compare=False)
    # Whether it is sure to differ from every other such scale. "Before" might mean "left of", and "posher" "dearer".
    is_definite: bool = field(default=True, compare=False)
    # Whether it has amounts, as age does, and not only places.
    has_amounts: bool = field(default=True, compare=False)
    verb: str = ""


class Direction(NamedTuple):
    scale: Scale
    is_upward: bool
    # The word, where one scale serves two that share an opposite: "short" goes with "tall" and with "long".
    sense: str = ""

    @property
    def reversed(self) -> "Direction":
        return self._replace(is_upward=not self.is_upward)


POSITION = Scale("position", "left", has_amounts=False)
ORDER = Scale("order", "first", is_definite=False, has_amounts=False)
LEVEL = Scale("level", "bottom", is_definite=False, has_amounts=False)
# That of "next to", "between" and "in the middle", which is whichever the rest of the text uses.
UNSPECIFIED = replace(POSITION, name="")

_POLES = {
    Scale("age", "newest"): ("young new", "old"),
    Scale("price", "cheapest"): ("cheap inexpensive", "expensive costly pricey dear"),
    Scale("height", "shortest"): ("short", "tall long"),
    Scale("weight", "lightest"): ("light", "heavy"),
    Scale("size", "smallest"): ("small", "big large"),
    Scale("speed", "slowest"): ("slow", "fast quick"),
    Scale("temperature", "coldest"): ("cold cool", "hot warm"),
    Scale("wealth", "poorest"): ("poor", "rich wealthy"),
    Scale("strength", "weakest"): ("weak", "strong"),
    Scale("width", "narrowest"): ("narrow", "wide broad"),
    Scale("depth", "shallowest"): ("shallow", "deep"),
    Scale("thickness", "thinnest"): ("thin", "thick"),
    Scale("loudness", "quietest"): ("quiet", "loud noisy"),
    Scale("brightness", "dimmest"): ("dim dark", "bright"),
    Scale("difficulty", "easiest"): ("easy", "difficult hard"),
    Scale("distance", "nearest"): ("near close", "far"),
    Scale("quality", "worst", is_definite=False): ("bad", "good"),
    Scale("latitude", "south", has_amounts=False): ("south", "north"),
    Scale("longitude", "west", has_amounts=False): ("west", "east"),
    POSITION: ("left", "right"),
    ORDER: ("first before early ahead front start beginning", "last after late behind back end"),
    LEVEL: ("low below under beneath bottom", "high above over top"),
}
_DIRECTIONS = {
    word: Direction(scale, is_upward, word if word in ("tall", "long") else "")
    for scale, poles in _POLES.items()
    for is_upward, words in zip((False, True), poles, strict=True)
    for word in words.split()
}
SCALE_NAMES = frozenset(scale.name for scale in _POLES)
# The adjective that each of these verbs measures.
MEASURING_VERBS = {"cost": "expensive", "weigh": "heavy"}
# In a contest, above, better and before are all nearer to first.
_CONTESTS = ("finish", "rank", "place", "come")
_POSTURES = ("", "sit", "stand", "lie", "live", "park", "seat", "locate", "position", "hang", "perch", "put")


def is_place_word(word: str) -> bool:
    """Whether the word is of a scale that has only places, as "left" and "above" are."""
    return word in _DIRECTIONS and not _DIRECTIONS[word].scale.has_amounts


def is_graded(word: str) -> bool:
    """Whether the word is an adjective of a known scale, as "tall" and "late" are."""
    return word in _DIRECTIONS and (_DIRECTIONS[word].scale.has_amounts or word in ("early", "late", "high", "low"))


def direction_of(word: str, verb: str = "") -> Direction:
    """The scale of a word and the way that it points on it. A word that is not known makes a scale of its own.

    `word` is an adjective in its plain form or a word of place. `verb` is the verb before it, or empty for "be".
    """
    unknown = Direction(Scale(word, f"least {word}", is_definite=False), True)
    direction = _DIRECTIONS.get(word, unknown)
    if verb in _CONTESTS and direction.scale.name in ("order", "level", "quality"):
        is_later = direction.is_upward == (direction.scale == ORDER)
        return Direction(replace(ORDER, verb=verb), is_later)
    if verb in _POSTURES or (verb == "place" and direction.scale == POSITION):
        return direction
    return direction._replace(scale=replace(direction.scale, verb=verb, is_definite=False))


def place_gloss(scale: Scale) -> str:
    doing = f" to {scale.verb}" if scale.verb else ""
    return f"the place of {{1}} counted from the {scale.low_end}{doing}"
