"""The language's keywords, the spellings of its operators, and how names are written."""

import unicodedata
from typing import Literal

# The types of the tokens that are names, and of those that stand beside the code.
NAMES = ("NAME", "QUOTED_NAME")
ASIDES = ("ENGLISH", "COMMENT")
STATEMENT_KEYWORDS = (
    "semantics", "include", "sort", "const", "pred", "closed", "func",
    "fact", "rule", "assume", "default", "table", "query", "choice", "plan",
)  # fmt: skip
# Each starts an indented line of a statement.
CLAUSE_KEYWORDS = ("alternative", "given", "without", "expect", "matrix")
# Released files may use these as names, so they are keywords only where no name can stand.
SOFT_KEYWORDS = frozenset({"assume", "alternative", "closed", "overrides", "suppose", "discharges", "default", "table"})
# These are not reserved either: each starts a query unless it is a declared name.
QUESTION_WORDS: tuple[Literal["value", "minimum", "maximum", "solutions"], ...] = (
    "value", "minimum", "maximum", "solutions",
)  # fmt: skip
SEMANTICS_NAMES = ("classical", "rules", "closed")
# The reserved words.
KEYWORDS = frozenset({
    *STATEMENT_KEYWORDS, *CLAUSE_KEYWORDS, "which", "for", "by", "after",
    "true", "false", "not", "and", "or", "xor", "in", "forall", "exists", "if", "then", "else",
    "abs", "ord", "count", "sum", "distinct", "possible", "necessary",
}) - SOFT_KEYWORDS  # fmt: skip

# Keyed by the ASCII spelling, which is an operator's name in the syntax tree. The Unicode one comes first.
_SPELLINGS = {
    "not": ("¬", "!", "~"),
    "and": ("∧", "&&", "&", "/\\"),
    "or": ("∨", "||", "|", "\\/"),
    "xor": ("⊕",),
    "->": ("→", "⇒", "⟹", "⊃", "=>"),
    "<->": ("↔", "⇔", "⟷", "≡", "<=>"),
    "=": ("=", "=="),
    "!=": ("≠",),
    "<=": ("≤",),
    ">=": ("≥",),
    "in": ("∈",),
    "forall": ("∀",),
    "exists": ("∃",),
    "-": ("-", "−"),
}
UNICODE_SPELLING = {name: others[0] for name, others in _SPELLINGS.items()}
ASCII_SPELLING = {other: name for name, others in _SPELLINGS.items() for other in others}
# These go one way only, since `expect true` should never be respelled.
ASCII_SPELLING |= {"⊤": "true", "⊥": "false"}

PLAIN_NAME = r"[\p{L}_][\p{L}\p{M}\p{N}_]*"
# A textbook leaves no space after a quantifier's variable, as in `∀xR(x)` and `∃yx = y`. This finds the variable.
GLUED_VARIABLE = r"(?<=[∀∃]\s*)[a-z][0-9₀-₉]*(?=\p{Lu}|[a-z][0-9₀-₉]*\s*[=≠])"


def name_in(text: str) -> str:
    """The name that a token spells: with no backquotes, and the same however its accents are composed."""
    return unicodedata.normalize("NFC", text.strip("`"))


def written(name: str) -> str:
    """A name as it is written in a file: in backquotes unless it is plain."""
    return name if name not in KEYWORDS and _is_plain(name) else f"`{name}`"


def _is_plain(name: str) -> bool:
    if name.isascii():
        return name.isidentifier()
    # A check that is served from the cache would spend a tenth of its time on this import.
    import regex

    return bool(regex.fullmatch(PLAIN_NAME, name))
