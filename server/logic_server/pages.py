"""Pages that the editor can open with no network, kept in the user's cache."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from logic_checker.manual import diagnostics_page
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import cache_folder, write_text


def write_page(name: str, text: str) -> Path:
    path = (cache_folder("pages") / name).absolute()
    # If the folder cannot be made, writing the file says why.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, text)
    return path


@cache
def links_to_codes() -> dict[str, str]:
    """The link to each diagnostic code's section of the manual, or no links if the page cannot be written.

    A link ends in the form `#L7`, which is how editors name a line.
    """
    text = diagnostics_page()
    try:
        uri = write_page("diagnostics.md", text).as_uri()
    except LogicError:
        return {}
    return {line[3:]: f"{uri}#L{number}" for number, line in enumerate(text.split("\n"), 1) if line.startswith("## ")}
