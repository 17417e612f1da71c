"""Reads one plain statement in a file's vocabulary. A reading that needs a word the file lacks is no reading."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, product

from logic_checker.checker import Checked
from logic_checker.formulas import FALSE, TRUE, Expr, Op, conjunction, disjunction, has_modal, is_asking, negation
from logic_checker.premises import Premise
from logic_engine.english.reader import Sentence, read_text
from logic_engine.grading.literal import SERIES, Glosses, plain, typed
from logic_engine.grading.moves import Said
from logic_engine.grading.phrases import ADVERB
from logic_engine.grading.places import Places
from logic_engine.words.readback import clause, has_words

_MAX_READINGS = 4
# In an argument, what must be so is so.
_MODALS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:cannot|can't|can not|must not|could not|couldn't|would not|wouldn't) be\b", "is not"),
        (r"\b(?:(?:would )?ha(?:ve|s) to|must|would|will|can only) be\b|\bwere\b", "is"),
        (r"\b(?:cannot|can't|must not|would not|wouldn't)\b", "does not"),
        (r"\b(?:must|would) (?=(?:take|occupy|fill|go|come|finish)\b)", ""),
        (r"\b(?:must|would)\b", "does"),
        (r"\b(is|are)n't\b", r"\1 not"),
        (r"(?<=\w) (?:as|to be) (?=the \w+(?:-\w+)?$)", " is "),
        (r"(?<=\bis )all |(?<=\bare )(?:all|both) (?!.*\band\b)", ""),
    )
]
_DENIAL = re.compile(r"it (?:is not (?:the case|true)|is false|cannot be) that (.+)", re.IGNORECASE)
_CONNECTIVES: list[tuple[re.Pattern[str], Callable[[Sequence[Expr]], Expr]]] = [
    (re.compile(pattern, re.IGNORECASE), joined)
    for pattern, joined in (
        (r"if (.+?),? then (.+)", lambda parts: Op("->", tuple(parts))),
        (r"if ([^,]+), ([^,]+)", lambda parts: Op("->", tuple(parts))),
        (r"(.+) if and only if (.+)", lambda parts: Op("<->", tuple(parts))),
        (r"either (.+) or (.+), but not both", lambda parts: Op("xor", tuple(parts))),
    )
]
_OF_SEVERAL = re.compile(
    r"(?!.* n?or )(.+ and .+?) (?:are|must (?:all |both )?be)(?: all| both| each)? (?!not both|not all)(.+)"
)
_BRACKETED = re.compile(r"`[^`]*`|\([^()]*\)")


def combined(parts: Sequence[Said], joined: Callable[[Sequence[Expr]], Expr]) -> Said:
    """Joins the parts with `joined`, for the first few combinations of their readings."""

    def each(readings: Iterator[Sequence[Expr]]) -> tuple[Expr, ...]:
        return tuple(map(joined, islice(product(*readings), _MAX_READINGS)))

    mirrored = each(part.mirrored or part.readings for part in parts) if any(part.mirrored for part in parts) else ()
    return Said(each(part.readings for part in parts), mirrored)


def denied(said: Said) -> Said:
    return combined([said], lambda parts: negation(parts[0]))


def masked(text: str) -> str:
    """The text with all that is in backquotes or brackets replaced by `_`, so that positions stay the same."""
    while (hidden := _BRACKETED.sub(lambda found: "_" * len(found[0]), text)) != text:
        text = hidden
    return text


def cuts(text: str, seam: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each way to cut the text in two at a seam that is in no bracket."""
    return ((text[: at.start()], text[at.end() :]) for at in seam.finditer(masked(text)) if 0 < at.start() < len(text))


def _restating(premises: Sequence[Premise]) -> Said:
    return Said((conjunction(each.formula for each in premises),), (), tuple(each.label for each in premises))


class Statements:
    """Reads single statements for one file. `read` is the main method: it is `_read` with a cache."""

    def __init__(self, checked: Checked, premises: Sequence[Premise]) -> None:
        self._checked = checked
        self._all = premises
        self.glosses = Glosses(checked)
        self.places = Places(checked, self.glosses)
        self._premises: dict[str, list[Premise]] = {}
        for premise in premises:
            if premise.english and not premise.is_implied:
                self._premises.setdefault(plain(premise.english), []).append(premise)
        for premise in premises:
            if not premise.is_implied and has_words(premise.formula):
                self._premises.setdefault(plain(clause(premise.formula)), [premise])
        questions = checked.theory.questions
        asked = [(each.english, each.claim) for each in questions if not each.english.endswith("?")]
        self._asked = {plain(english): formula for english, formula in asked if english and formula}
        # Lists that became sorts, and so say nothing that could be wrong.
        sorts = (block.statement for _, block in checked.declarations)
        self._settings = {
            plain(english.text)
            for each in sorts
            if (english := getattr(each, "english", None)) and english.text.endswith(".")
        }
        self.read = cache(self._read)

    def restated(self, text: str) -> Said | None:
        """What the text says if it repeats a premise, or a sentence that became a sort; otherwise `None`."""
        if premises := self._premises.get(plain(text.rstrip(","))):
            return _restating(premises)
        return Said((TRUE,)) if plain(text) in self._settings else None

    def cited(self, labels: Sequence[str]) -> Said:
        return _restating([premise for premise in self._all if premise.label in labels])

    def last_name(self, text: str) -> str | None:
        """The name with which the text ends."""
        words = text.split()
        endings = (" ".join(words[start:]) for start in range(len(words)))
        return next((ending for ending in endings if plain(ending) in self.glosses.terms), None)

    def _read(self, text: str) -> Said | None:
        """What a statement may mean, or `None` if it cannot be read.

        It is tried as a premise, a formula, a question's claim, a gloss, an order, a sentence of the grammar, and last
        as a compound of these.
        """
        text = text.strip(' .,"“”')
        if said := self.restated(text):
            return said
        if re.fullmatch("`[^`]+`", text) or (re.search(r"\w\(|[=<>¬∧∨∀∃]|^\S+$", text) and "`" not in text):
            formula = typed(text.strip("`"), self._checked)
            if formula and not is_asking(formula) and not has_modal(formula) and formula not in (TRUE, FALSE):
                return Said((formula,))
        if formula := self._asked.get(plain(text)):
            return Said((formula,))
        if denial := _DENIAL.fullmatch(text):
            return (inner := self.read(denial[1])) and denied(inner)
        bare = ADVERB.sub("", text)
        for pattern, replacement in _MODALS:
            bare = pattern.sub(replacement, bare)
        wordings = list(dict.fromkeys([text, bare, re.sub(r"\bis\b", "are", bare, count=1)]))
        readers = (self._by_gloss, self.places.read, self._by_grammar)
        found = (reader(wording) for reader in readers for wording in wordings)
        return next(filter(None, found), None) or self._compound(text)

    def _by_gloss(self, text: str) -> Said | None:
        return Said((formula,)) if (formula := self.glosses.read(text)) else None

    def _by_grammar(self, text: str) -> Said | None:
        if "`" in text or len(text.split()) < 2:
            return None
        sentence = Sentence(text[0].upper() + text[1:], "claim")
        sentences = [sentence, sentence._replace(other="either")] if "either" in text.lower() else [sentence]
        readings = read_text(sentences, self._checked.signature).readings
        if not readings[0].formula or readings[0].symbols:
            return None
        formulas = (formula for each in readings for formula in (each.formula, *each.alternatives.values()))
        return Said(tuple(dict.fromkeys(filter(None, formulas))))

    def _compound(self, text: str) -> Said | None:
        """Reads "if", "and", "or" and the like over parts that the grammar does not know, such as formulas."""
        if re.fullmatch(r"\(.*\)", text) and set(masked(text)) == {"_"}:
            return self.read(text[1:-1])
        if (several := _OF_SEVERAL.fullmatch(text)) and all(
            plain(name) in self.glosses.terms for name in SERIES.split(several[1])
        ):
            each = [self.read(f"{name} is {several[2]}") for name in SERIES.split(several[1])]
            return combined(list(filter(None, each)), conjunction) if all(each) else None
        for pattern, joined in _CONNECTIVES:
            if found := pattern.fullmatch(masked(text)):
                parts = [self.read(text[found.start(group) : found.end(group)]) for group in (1, 2)]
                return combined(list(filter(None, parts)), joined) if all(parts) else None
        text = re.sub(r"^either ", "", text, flags=re.IGNORECASE)
        for word, joined in (("or", disjunction), ("and", conjunction)):
            if re.search(rf"\b{word}\b", masked(text)) and (said := self._series(text, word, joined)):
                return said
        return None

    def _series(self, text: str, word: str, joined: Callable[[Sequence[Expr]], Expr]) -> Said | None:
        """Reads `A, B and C`, or `A, B or C`. It gives `None` if the two are mixed, since the grouping would be a
        guess.
        """
        for first, rest in cuts(text, re.compile(rf",? {word} |, ")):
            if (head := self.read(first)) and (tail := self.read(rest)):
                other = "and" if word == "or" else "or"
                is_mixed = any(
                    isinstance(each.readings[0], Op) and each.readings[0].op in (other, "->") for each in (head, tail)
                )
                return None if is_mixed else combined([head, tail], joined)
        return None
