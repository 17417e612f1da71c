"""The words for one symbol: its gloss or a plain reading of its name, and the negation of those."""

import re
from collections.abc import Sequence
from typing import assert_never

from logic_checker.formulas import Symbol
from logic_engine.words.morphology import infinitive
from logic_engine.words.names import AUXILIARIES, MODALS, PREPOSITIONS, is_noun_phrase, spoken_words, verb_phrase

_SLOT = re.compile(r"\{(\d+)\}")
# With one of these in a gloss, a `not` beside the verb might cover too little or too much.
_SCOPED = re.compile(
    r"\b(and|or|but|if|not|cannot|no|never|nothing|nobody|none|only|always|sometimes|often|usually|also|all|both|each"
    r"|(some|any|every)(one|body|thing|where)?|most|many|few|several|least|that|who|which|when|because)\b|n['’]t\b",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"(\{\d+\}|it) (\w+)(.*)|((?:[Tt]he|there)\b.*?) (is|are|was|were)\b(.*)")


def filled(template: str, arguments: Sequence[str]) -> str:
    """The template with the arguments in the places of `{1}`, `{2}` and so on."""
    values = {str(number): argument for number, argument in enumerate(arguments, 1)}
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


def is_glossed(symbol: Symbol) -> bool:
    """Whether the symbol has a gloss with a place for each argument. Any other gloss is only a remark."""
    return bool(symbol.gloss.strip().rstrip(".")) and all(slot in symbol.gloss for slot in _slots(symbol))


def natural_template(symbol: Symbol) -> str:
    """What to write for a symbol, with `{1}`, `{2}` for the arguments; nothing where no English would read well."""
    if is_glossed(symbol):
        return template_of(symbol)
    words = spoken_words(symbol.name)
    match symbol.kind:
        case "member" if _SLOT.findall(symbol.result.gloss) == ["1"]:
            return filled(_tidied(symbol.result.gloss), [" ".join(words)])
        case "member":
            return template_of(symbol)
        case "const":
            # A name will do for an individual, but "Bram is 1" would not for an unknown value.
            return template_of(symbol) if symbol.result.is_open else ""
        case "func":
            noun = " ".join(words).removesuffix(" of").split()
            return template_of(symbol) if is_noun_phrase(noun) else ""
        case "pred":
            return _around(verb_phrase(words, len(symbol.params)), symbol)
        case _:
            assert_never(symbol.kind)


def template_of(symbol: Symbol) -> str:
    """The words to look for in a sentence. Unlike `natural_template`, it takes any name at face value."""
    if is_glossed(symbol):
        return _tidied(symbol.gloss)
    words = spoken_words(symbol.name)
    if symbol.kind in ("const", "member"):
        return " ".join(words if words[0] == "the" else [word[0].upper() + word[1:] for word in words])
    if symbol.kind == "func":
        *others, last = _slots(symbol) or [""]
        return f"the {' '.join(words).removesuffix(' of')} of {', '.join(others)}{' and ' * bool(others)}{last}"
    return _around(_guessed_verb_phrase(words, len(symbol.params)), symbol)


def _tidied(gloss: str) -> str:
    gloss = " ".join(gloss.split()).rstrip(".")
    return re.sub(r"^(The|It|There|An?)(?= [a-z{])", lambda first: first[0].lower(), gloss)


def _slots(symbol: Symbol) -> list[str]:
    return [f"{{{number}}}" for number in range(1, len(symbol.params) + 1)]


def _around(verb: str, symbol: Symbol) -> str:
    """The template "{1} VERB {2}" for the symbol's arguments, or "" if `verb` is empty."""
    return verb and " ".join(["{1}", verb, *_slots(symbol)[1:]])


def _guessed_verb_phrase(words: Sequence[str], arity: int) -> str:
    """A name's words as a verb phrase, or nothing if they do not show which way round its arguments go."""
    phrase = " ".join(words)
    if arity not in (1, 2) or len(words[0]) == 1 or not words[0].isalpha():
        return ""
    if words[0] in AUXILIARIES + MODALS or _is_third_person(words[0]):
        return phrase
    return f"is {phrase}" if arity == 1 or words[-1] in PREPOSITIONS else ""


def _is_third_person(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is")) and word != "as"


def negated(template: str) -> str:
    """The template with `not` at its verb, or nothing where that is not sure to say the opposite."""
    if plain := re.fullmatch(r"([^{]+) holds((?: of \{1\}(?:(?:,| and) \{\d+\})*)?)", template):
        return "" if _SCOPED.search(plain[1]) else f"{plain[1]} does not hold{plain[2]}"
    if _SCOPED.search(template) or not (parts := _SUBJECT.fullmatch(template)):
        return ""
    subject, verb, rest = (part for part in parts.groups() if part is not None)
    if verb == "can":
        return f"{subject} cannot{rest}"
    # "Does" and "did" may be the main verb, as in "does yoga".
    if verb in ("does", "did"):
        return f"{subject} {verb} not do{rest}"
    if verb in AUXILIARIES or (verb == "has" and re.match(r" (been|\w{2,}[^e]ed)\b", rest)):
        return f"{subject} {verb} not{rest}"
    return f"{subject} does not {infinitive(verb)}{rest}" if _is_third_person(verb) else ""
