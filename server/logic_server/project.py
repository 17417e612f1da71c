"""The open files, and the files around them."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Diagnostic, Source
from logic_checker.gathering import File
from logic_engine.operations.solution import Solution, State
from logic_engine.operations.translating import LastTranslation
from logic_engine.runtime.discovery import logic_files
from logic_engine.runtime.files import UnreadableError, Workspace, identity
from logic_engine.runtime.settings import Settings
from logic_grammar.document import Document
from logic_grammar.limits import MAX_FILE_BYTES
from logic_grammar.text import Span

_LARGE = 100_000


@dataclass(eq=False)
class Buffer:
    """A file's text and what is known of it. `version` is `None` for a file that the editor does not have open."""

    uri: str
    version: int | None
    source: Source
    settings: Settings
    solution: Solution = field(init=False)
    # The last translation by a model, which its next try may replace.
    attempt: LastTranslation | None = None

    @property
    def checked(self) -> Checked:
        return self.solution.checked

    @property
    def is_large(self) -> bool:
        """Whether going over the whole file would delay the next keystroke."""
        return len(self.source.text) > _LARGE

    @property
    def is_too_large(self) -> bool:
        return len(self.source.text.encode(errors="replace")) > MAX_FILE_BYTES

    def check(self, workspace: Workspace, previous: Checked | None = None) -> None:
        """Checks the text, and replaces `solution` with one that has the static diagnostics and no answers yet."""
        checked = _refused(self.source) if self.is_too_large else check(self.source, workspace.include, previous)
        state: State = "off" if not self.settings.solve else "blocked" if checked.has_static_error else "solving"
        self.solution = Solution(checked, state)

    def is_stale(self, workspace: Workspace, changed: Collection[str]) -> bool:
        """Whether a change to these files alters what this one includes. Any file may mend an `include` that fails."""
        checked = self.checked
        if any(each.code in ("include-missing", "unreadable", "limit") for each in checked.diagnostics):
            return True
        included = [file.source for path, file in checked.files.items() if file.via and path in changed]
        try:
            return any(workspace.source(source.path) != source for source in included)
        except UnreadableError:
            return True


def _refused(source: Source) -> Checked:
    """A check of a file that is too large, with no statements and one `limit` error.

    The commands do not read such a file either, and checking it would hold up all the others for minutes.
    """
    message = f"The file has more than {MAX_FILE_BYTES:,} bytes, which is the limit."
    files = {source.path: File(source, Document(source.text, ()), None)}
    fault = Diagnostic("limit", message, source.place(Span(0, 0)))
    return replace(check(Source(source.path, "")), source=source, files=files, diagnostics=(fault,))


@dataclass(frozen=True)
class Project:
    """A snapshot, which another thread may search while the user goes on typing."""

    folders: tuple[Path, ...]
    open_files: Mapping[str, Checked]

    @property
    def workspace(self) -> Workspace:
        return Workspace({path: checked.source.text for path, checked in self.open_files.items()})

    def sources(self, *elsewhere: Path) -> Iterator[Source]:
        """Every readable `.logic` file that is open, in the workspace's folders, or in `elsewhere`.

        `elsewhere` has more files and folders, which may be hidden or outside the workspace.
        """
        workspace, roots = self.workspace, (*self.folders, *elsewhere)
        on_disk = (identity(path) for root in roots for path in (logic_files(root) if root.is_dir() else [root]))
        for path in dict.fromkeys([*self.open_files, *on_disk]):
            with suppress(UnreadableError):
                yield workspace.source(path)

    def linked_to(self, checked: Checked) -> list[Checked]:
        """The other files that `include` joins to this one, in either direction and through any others."""
        workspace = self.workspace

        def checked_at(source: Source) -> Checked:
            known = self.open_files.get(source.path)
            return known if known and self._has_texts_of(known) else check(source, workspace.include, known)

        includers = {source.path: checked_at(source) for source in self.sources() if "include" in source.text}
        linked = {checked.source.path: checked}
        while True:
            files = {path: file.source for each in linked.values() for path, file in each.files.items()}
            joining = {path: each for path, each in includers.items() if not files.keys().isdisjoint(each.files)}
            joining |= {path: checked_at(files[path]) for path in files.keys() - linked.keys() - joining.keys()}
            if joining.keys() <= linked.keys():
                return [each for each in linked.values() if each is not checked]
            linked = joining | linked

    def _has_texts_of(self, checked: Checked) -> bool:
        """Whether `checked` was made from this snapshot's texts, and not from another buffer of a file open twice."""
        shared = self.open_files.keys() & checked.files.keys()
        return all(self.open_files[path].source == checked.files[path].source for path in shared)
