"""What is known of a word's class and forms. A word that the dictionary lacks inflects regularly, in any class."""

import gzip
import re
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from logic_checker.endings import with_s

WordClass = Literal["noun", "verb", "adj", "adv"]
Form = Literal["base", "s", "past", "participle", "ing"]

_VERB_COLUMNS: tuple[Form, ...] = ("past", "participle", "ing", "s")
_remembered = lru_cache(maxsize=1 << 16)


class VerbForm(NamedTuple):
    lemma: str
    form: Form


@cache
def _table(name: str) -> list[bytes]:
    """One of LemmInflect's tables: the copy that the build made, or in a checkout that was not built, its own."""
    spec = find_spec("logic_word_tables") or find_spec("lemminflect")
    if not spec or not spec.submodule_search_locations:
        raise ModuleNotFoundError("The word tables are missing. Install logiclang again, with pip.")
    folder = Path(next(iter(spec.submodule_search_locations)))
    return gzip.decompress((folder / "resources" / f"{name}_lu.csv.gz").read_bytes()).splitlines()


def _headword(line: bytes) -> bytes:
    """The first column of a line, by which the tables are sorted."""
    return line.partition(b",")[0]


@_remembered
def _rows(table: str, word: str) -> dict[str, list[list[str]]]:
    """A word's lines in a table: for each word class, the spellings in each column."""
    lines, wanted, rows = _table(table), word.encode(errors="replace"), {}
    for line in lines[bisect_left(lines, wanted, key=_headword) : bisect_right(lines, wanted, key=_headword)]:
        _, word_class, *columns = line.decode().split(",")
        rows[word_class] = [column.split("/") if column else [] for column in columns]
    return rows


def lemmas(word: str, word_class: WordClass) -> list[str]:
    """The dictionary forms that the word may have in this class: "leaves" gives "leave" and "leaf" as a noun."""
    return _rows("lemma", word).get(word_class, [[]])[0]


def plurals(noun: str) -> list[str]:
    """The plurals of a noun. One that can go uncounted is among its own plurals."""
    return _rows("infl", noun).get("noun", [[]])[0]


def is_known(word: str) -> bool:
    return bool(_rows("lemma", word))


def is_proper_adjective(word: str) -> bool:
    return bool(lemmas(word.capitalize(), "adj"))


def is_participle(word: str) -> bool:
    return is_known(word) and any(form in ("participle", "ing") and lemma != word for lemma, form in verb_forms(word))


def is_plain_quality(adjective: str) -> bool:
    """Whether the adjective only narrows a noun, as "tall" and "French" do and "retired" may not."""
    forms = (adjective + "er", adjective + "r", adjective + adjective[-1] + "er", adjective[:-1] + "ier")
    is_short = any(adjective in lemmas(form, "adj") for form in forms) and not is_participle(adjective)
    return is_short or adjective[0].isupper() or adjective.endswith(("ful", "ous", "less"))


def is_doer(noun: str) -> bool:
    """Whether the noun ends as "singer" and "pianist" do, and so probably names a person."""
    return noun.endswith(("er", "or", "ist", "ian", "ant", "ent"))


def may_be_singular(word: str) -> bool:
    return (word in lemmas(word, "noun") and word != "people") or not lemmas(word, "noun")


@_remembered
def may_be_plural(word: str) -> bool:
    if not is_known(word):
        return singular(word) != word
    return any(lemma != word or word in plurals(word)[:1] or word in ("fish", "deer") for lemma in lemmas(word, "noun"))


@_remembered
def singular(plural: str) -> str:
    if plural == "people":
        return "person"
    if is_known(plural):
        others = [lemma for lemma in lemmas(plural, "noun") if lemma != plural] or [plural]
        # "Leaves" is the plural of "leaf" more often than of "leave".
        return others[-1] if plural.endswith("ves") else others[0]
    if re.search(r"[^aeiou]uses$", plural):
        return plural[:-2]
    if not plural.endswith(("s", "men", "children", "people")) or plural.endswith(("ss", "us")):
        return plural
    from inflection import singularize

    return singularize(plural)


@_remembered
def noun_key(word: str) -> str:
    """A key that a noun shares with its plural, even where the singular of an unknown word can only be guessed."""
    return key_of(singular(word.lower()))


def key_of(lemma: str) -> str:
    """A dictionary word as it is, and any other without a final "e" or "s", which a guess at its form may get wrong."""
    return lemma if is_known(lemma) or len(lemma) < 4 else lemma.rstrip("es") or lemma


@_remembered
def verb_forms(word: str) -> tuple[VerbForm, ...]:
    """Each verb of which the word may be a form: "saw" is the past of "see" and the base of "saw"."""
    if not is_known(word):
        return _regular_forms(word)
    forms: dict[Form, VerbForm] = {}
    # Where the dictionary has several spellings of one verb, the nearest is the one in use.
    for lemma in sorted(lemmas(word, "verb"), key=lambda lemma: not word.startswith(lemma[:-1])):
        columns = dict(zip(_VERB_COLUMNS, _rows("infl", lemma).get("verb", []), strict=False))
        columns["participle"] = columns.get("participle") or columns.get("past", [])
        columns["base"] = [lemma]
        for form, spellings in columns.items():
            if word in spellings:
                forms.setdefault(form, VerbForm(lemma, form))
    return tuple(forms.values())


def _regular_forms(word: str) -> tuple[VerbForm, ...]:
    """Guesses from its ending which forms of a verb an unknown word is."""
    if past := re.fullmatch(r"(.{2,}?)(?:(.)\2|(i))?ed", word):
        lemma = past[1] + (past[2] or ("y" if past[3] else ""))
        return VerbForm(lemma, "past"), VerbForm(lemma, "participle")
    if ongoing := re.fullmatch(r"(.{3,}?)(?:(.)\2)?ing", word):
        return (VerbForm(ongoing[1] + (ongoing[2] or ""), "ing"),)
    return (VerbForm(word, "base"),) if singular(word) == word else (VerbForm(singular(word), "s"),)


def inflected(verb: str, form: Literal["s", "past"]) -> str:
    if columns := _rows("infl", verb).get("verb"):
        return next(iter(columns[_VERB_COLUMNS.index(form)]), verb)
    if form == "s":
        return with_s(verb)
    return re.sub(r"(?<=[^aeiou])y$", "i", verb.removesuffix("e")) + "ed"


def infinitive(third_person: str) -> str:
    return next((lemma for lemma, form in verb_forms(third_person) if form == "s"), singular(third_person))


def article(noun: str) -> str:
    return "an" if re.match(r"[aeio]|u(?!ni|s[eu])|hour|hon", noun, re.IGNORECASE) else "a"


def graded(word: str, ending: Literal["er", "est"]) -> str | None:
    """The adjective of which `word` is the comparative or the superlative."""
    irregular = {"er": {"better": "good", "worse": "bad"}, "est": {"best": "good", "worst": "bad"}}[ending]
    if word in irregular or not word.endswith(ending):
        return irregular.get(word)
    if is_known(word):
        return next((lemma for lemma in lemmas(word, "adj") + lemmas(word, "adv") if lemma != word), None)
    base = re.sub(r"i$", "y", word.removesuffix(ending))
    return next(filter(is_known, (base, base + "e", base[:-1])), base) if len(base) > 2 else None
