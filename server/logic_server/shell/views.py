"""Plain data as the protocol's types."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from lsprotocol import types

from logic_checker.diagnostics import Diagnostic, Place, Source
from logic_engine.wording.as_json import Json
from logic_server.features.hover import Part
from logic_server.features.outline import Kind
from logic_server.pages import links_to_codes
from logic_server.shell.positions import Positions

_MAX_DIAGNOSTICS = 500
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}
_FADED = ("unused-declaration", "redundant-edge")
# The protocol's name for each kind. These are names, since symbols and completions number them differently.
KINDS: Mapping[Kind, str] = {
    "sort": "Class", "const": "Constant", "member": "EnumMember", "pred": "Method", "func": "Function",
    "variable": "Variable", "fact": "Field", "rule": "Property", "query": "Event", "choice": "Enum",
    "option": "EnumMember", "plan": "Module", "step": "Operator", "keyword": "Keyword", "file": "File",
    "folder": "Folder", "assume": "Field", "alternative": "EnumMember", "template": "Snippet",
    "default": "Field", "table": "Struct",
}  # fmt: skip


@dataclass(frozen=True)
class View:
    """Turns places and diagnostics into the protocol's types, for some files' texts at one moment."""

    sources: Mapping[str, Source]
    encoding: str
    uri_of: Callable[[str], str]

    def range(self, place: Place) -> types.Range:
        return Positions(self.sources.get(place.path) or Source(place.path, ""), self.encoding).range(place.span)

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri_of(place.path), self.range(place))

    def locate(self, place: Place) -> Json:
        return {"uri": self.uri_of(place.path), "range": self.range(place)}

    def diagnostic(self, diagnostic: Diagnostic) -> types.Diagnostic:
        link = links_to_codes().get(diagnostic.code)
        related = [types.DiagnosticRelatedInformation(self.location(place), text) for place, text in diagnostic.related]
        return types.Diagnostic(
            range=self.range(diagnostic.place),
            message=diagnostic.full_message,
            severity=_SEVERITIES[diagnostic.severity],
            code=diagnostic.code,
            code_description=types.CodeDescription(link) if link else None,
            source="logic",
            tags=[types.DiagnosticTag.Unnecessary] if diagnostic.code in _FADED else None,
            related_information=related or None,
        )

    def diagnostics(self, diagnostics: Sequence[Diagnostic]) -> list[types.Diagnostic]:
        """Converts diagnostics, but past a limit only the gravest, with a note. Thousands would slow typing."""
        if len(diagnostics) <= _MAX_DIAGNOSTICS:
            return [self.diagnostic(each) for each in diagnostics]
        ordered = sorted(diagnostics, key=lambda each: _SEVERITIES[each.severity])
        message = f"{len(ordered) - _MAX_DIAGNOSTICS:,} more problems are not shown. `logic-check` lists them all."
        note = types.Diagnostic(
            self.range(ordered[_MAX_DIAGNOSTICS].place), message, _SEVERITIES["info"], source="logic"
        )
        return [*map(self.diagnostic, ordered[:_MAX_DIAGNOSTICS]), note]


def markup(parts: Iterable[Part], formats: Sequence[types.MarkupKind] | None) -> types.MarkupContent:
    if types.MarkupKind.Markdown not in (formats or ()):
        return types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(part.text for part in parts))
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(map(_markdown, parts)))


def _markdown(part: Part) -> str:
    """The user's text stays text: it can open no link, image or tag, and close no fence."""
    if not part.is_code:
        return re.sub(r"[\\`*_\[\]<>&#|~$]|^[-+=]|:(?=//)", r"\\\g<0>", " ".join(part.text.split()))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", part.text))])
    return f"{fence}logic\n{part.text}\n{fence}"
