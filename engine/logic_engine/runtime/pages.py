"""The frame of an HTML page that stands alone: it has no script and loads nothing."""

from html import escape
from importlib.resources import files
from pathlib import Path

from logic_engine.runtime.errors import UsageError

# Every release starts its pages so, which is how `--html` knows a page that it may replace.
_OPENING = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""


def whole_page(title: str, body: str, package: str, style_sheet: str) -> str:
    """`body` is markup. The style sheet of `package` is added to the common one."""
    sheets = (files("logic_engine.runtime") / "page.css", files(package) / style_sheet)
    return f"""{_OPENING}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{"".join(sheet.read_text(encoding="utf-8") for sheet in sheets)}</style>
<h1>{escape(title)}</h1>
{body}</html>
"""


def require_place_for_page(path: str | Path) -> None:
    """Raises `UsageError` unless a page can go there with no loss: the file is new, empty or an earlier page."""
    if path == "-":
        raise UsageError("`--html` takes the name of a file, such as `report.html`, and cannot write to `-`.")
    file = Path(path)
    is_free = not file.exists() and file.suffix.lower() not in (".logic", ".txt")
    if file.is_file():
        with file.open(encoding="utf-8-sig", errors="replace") as text:
            is_free = text.read(len(_OPENING)) in ("", _OPENING)
    if not is_free:
        raise UsageError(f"`--html` takes the page to write, such as `report.html`, and will not overwrite {path}.")
