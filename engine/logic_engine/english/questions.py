"""The words around a question's claim, and what the question of a choice asks of its options."""

import re
from typing import Literal, NamedTuple

from logic_engine.english.lexicon import DeclinedError

_VERDICTS = r"true(?:,| or|, or) false(?:,? or (?:unknown|uncertain))?"
_INSTRUCTION = re.compile(
    rf"(?:based on [\w ]+, )?(?:is (?:the following|this)(?: \w+)? (?:{_VERDICTS}|true)|{_VERDICTS}"
    r"|prove(?: or disprove)?) ?[?:] (?=\S)",
    re.IGNORECASE,
)
_CONCLUDING = re.compile(
    r"(?:(?:and )?(?:therefore|hence|thus|consequently|ergo|so(?! (?:long|is|are|does|do|that)\b)"
    r"|in conclusion)\b[,:]? |(?:it follows|we (?:can )?conclude) that |conclusion: |∴ ?)+",
    re.IGNORECASE,
)
_WITHIN = re.compile(r"\b(is|are|was|were),? (?:therefore|thus),?(?= )")
# These tie a sentence to the one before, and add nothing to what it states.
_LINKING = re.compile(
    r"(?:(?:however|moreover|furthermore|nevertheless|nonetheless|additionally|in addition|in fact|of course|also|but"
    r"|and|yet),? |(?:besides|still|indeed|finally|likewise|similarly|on the other hand), )(?=\w)",
    re.IGNORECASE,
)
_OF_OPTIONS = re.compile(
    r"(?:if (?P<given>.+?),(?: then)? )?(?:which|what)(?: one)?(?: of (?:the following|these))?"
    r"(?: (?:statement|option|sentence|claim|conclusion)s?)? (?P<mode>is|must be|could be|can be|cannot be|follows)"
    r"(?: (?P<value>true|correct|false))?",
    re.IGNORECASE,
)


class Asked(NamedTuple):
    """An option is right if it has this truth value necessarily, or possibly, where `given` holds."""

    mode: Literal["necessary", "possible"] = "necessary"
    value: bool = True
    given: str = ""
    # For "Who is the oldest?": each option is a name that takes the place of its first word.
    template: str = ""


def claim_in(question: str) -> str:
    """The question without an opening instruction such as "True or false:"."""
    instruction = _INSTRUCTION.match(question)
    return question[instruction.end() :] if instruction else question


def concludes(sentence: str) -> bool:
    """Whether the sentence draws a conclusion, as one that opens with "Therefore" does."""
    return bool(_CONCLUDING.match(sentence) or _WITHIN.search(sentence))


def goes_on(sentence: str) -> bool:
    """Whether the sentence opens with "So". Before a question, it then goes on with the story and concludes nothing."""
    return sentence[:3].lower() in ("so ", "so,")


def without_opener(sentence: str) -> str:
    """The sentence without its opening "Therefore" or "However"."""
    opener = _CONCLUDING.match(sentence) or _LINKING.match(sentence)
    return sentence[opener.end() :] if opener else _WITHIN.sub(r"\1", sentence)


def asked_by(question: str) -> Asked:
    """What the question of a choice asks of its options, such as that one "cannot be true"."""
    text = " ".join(question.split()).rstrip("?.: ")
    if not text:
        return Asked()
    asked = _OF_OPTIONS.fullmatch(text)
    if asked and bool(asked["value"]) != (asked["mode"].lower() == "follows"):
        mode, value = asked["mode"].lower(), (asked["value"] or "").lower() != "false"
        is_possibility = mode in ("could be", "can be")
        return Asked(
            "possible" if is_possibility else "necessary", value != (mode == "cannot be"), asked["given"] or ""
        )
    if who := re.fullmatch(
        r"(?:who|what|which(?: one)?(?: of (?:them|these|the following))?) (.+)", text, re.IGNORECASE
    ):
        return Asked(template=who[1])
    raise DeclinedError("The question is not one that the grammar reads, such as `Which of the following is true?`")
