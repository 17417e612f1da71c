"""The manual's page of diagnostics, made from the table of codes and from what the checker really says."""

from collections.abc import Iterator

from logic_checker.checker import check
from logic_checker.codes import CODES, Code
from logic_checker.diagnostics import Source

_INTRODUCTION = """\
# Diagnostics

<!-- Made by `make docs` from checker/logic_checker/codes.py. -->

Each error or warning has a code, such as `undeclared-name`, which stays the same between releases. `logic-check` fails
on errors, and with `--strict` on warnings too. A *static error* is one that is found without solving. A file that has
one gets no answers, since leaving out the faulty premise could change them.

To silence a warning or a hint, put `# logic: ignore[code]` inside the statement. If the statement has English, put the
comment on an indented line of its own, because a `#` after `:::` is part of the English.
"""


def diagnostics_page() -> str:
    sections = ("\n\n".join(_section(name, code)) for name, code in CODES.items())
    return "\n\n".join([_INTRODUCTION.rstrip(), *sections]) + "\n"


def _severity(code: Code) -> str:
    return "static error" if code.is_static_error else code.severity


def _section(name: str, code: Code) -> Iterator[str]:
    yield f"## {name}"
    yield f"**{code.title}** ({_severity(code)}). {code.explanation}"
    if code.example:
        yield f"```logic\n{code.example}\n```"
    if code.example and "include" not in name:
        found = check(Source("example.logic", code.example)).diagnostics
        yield from (f"> {diagnostic.full_message}" for diagnostic in found if diagnostic.code == name)
