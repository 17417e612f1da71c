"""Takes a model's replies: finds what was asked for under the reasoning and the Markdown, whoever reached the model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from logic_engine.llm.cache import CachedReply
from logic_engine.llm.chat import Ask, Message
from logic_engine.llm.failures import fault_of
from logic_grammar.parser import parse_formula
from logic_grammar.syntax import Broken

_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_CONNECTIVE = re.compile(r"(?:and|or|xor|else)\b|<?->|[∧∨⊕→↔]")
_TAGGED = re.compile(r"([A-Za-z]+\d*)\s*(?:\([^()]*\))?\s*:(?!:)\s*(.*)")
# They print as nothing, but are part of words in Persian and other scripts.
_JOINERS = "\u200c\u200d"
_THINK = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|scratchpad)"
_OPENING = rf"[<◁]{_THINK}[>▷]|\[THINK\]|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel\|>analysis"
_CLOSING = rf"[<◁]/{_THINK}[>▷]|\[/THINK\]|<\|(?:end_of_thought|END_THINKING)\|>|<\|channel\|>final<\|message\|>"
# Within a line, an opening tag is a quotation from the user's text.
_REASONING = re.compile(rf"^[ \t]*(?:{_OPENING}).*?(?:({_CLOSING})|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_WRAPPED = re.compile(r"<(answer|response|output)>(.*)</\1>", re.IGNORECASE | re.DOTALL)


def well_formed(text: str) -> str:
    """Replaces halves of surrogate pairs and removes NULs, which JSON can carry and no `.logic` file can."""
    return text.encode(errors="replace").decode().replace("\0", "")


def without_reasoning(reply: str) -> str | None:
    """The reply without the model's reasoning, or `None` if it ends inside that, where a formula is only a draft."""
    if not all(_REASONING.findall(reply)):
        return None
    # Where the server's template opened the reasoning, only its end is in the reply.
    rest = re.split(_CLOSING, _REASONING.sub("", reply), flags=re.IGNORECASE)[-1].strip()
    if _REASONING.match(rest):
        return None
    return wrapped[2].strip() if (wrapped := _WRAPPED.fullmatch(rest)) else rest


def plain_lines(reply: str) -> Iterator[str]:
    """The lines that are not empty, without Markdown. A formula that is wrapped over several lines comes as one."""
    lines: list[str] = []
    # The indent of the line above, unless that was empty.
    above: int | None = None
    for written in reply.splitlines():
        spaced = "".join(each if each.isprintable() or each in _JOINERS else " " for each in written)
        line, indent = spaced.replace("**", "").strip(), len(spaced) - len(spaced.lstrip())
        if above is not None and _goes_on(unquoted(line), is_indented=indent > above):
            code, mark, english = lines[-1].partition(":::")
            lines[-1] = f"{code.partition(' #')[0].strip()} {unquoted(line)} {mark}{english}".strip()
        elif not line.startswith("```") and (plain := unquoted(_BULLET.sub("", line))):
            lines.append(plain)
            above = indent
        else:
            above = None
    return iter(lines)


def _goes_on(line: str, *, is_indented: bool) -> bool:
    """Whether a line is the rest of the formula above it, which might pass for a whole one without it."""
    if _CONNECTIVE.match(line):
        return True
    is_operator = line.startswith(("+", "/", "=", "!=", "<", ">", "≤", "≥", "≠")) or (
        is_indented and line[:2] in ("- ", "* ")
    )
    return is_operator and not isinstance(parse_formula(f"x {line.partition(':::')[0]}"), Broken)


def unquoted(text: str) -> str:
    return text[1:-1].strip() if text.count("`") == 2 and text[0] == text[-1] == "`" else text


def tagged(reply: str) -> dict[str, list[str]]:
    """What follows each tag in lines such as `S3: text` or `S3 (premise): text`. Tags are in capitals."""
    found: dict[str, list[str]] = {}
    for line in plain_lines(reply):
        if (match := _TAGGED.fullmatch(line)) and match[2]:
            found.setdefault(match[1].upper(), []).append(unquoted(match[2]))
    return found


@dataclass(frozen=True)
class FunctionChat:
    """A `Chat` made of a caller's own function."""

    ask: Ask

    def complete(self, messages: Sequence[Message], sample: int = 0) -> str:
        text = without_reasoning(well_formed(self.ask(messages)))
        if fault := fault_of(CachedReply(text or "", "reasoning" if text is None else "stop", 0, 0)):
            raise fault
        return text or ""

    def forget(self, messages: Sequence[Message], sample: int = 0) -> None:
        """Nothing is cached, since nothing tells which model replied."""
