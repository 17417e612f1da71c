"""Help with starting a statement: templates with places to fill in, and taking back the editor's indentation."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from logic_checker.labels import free_label
from logic_grammar.text import Edit, Lines, Span
from logic_grammar.words import KEYWORDS, STATEMENT_KEYWORDS

# The words that are not reserved count once what follows them could not follow a name.
_NOT_RESERVED = (
    r"closed\s+(?:pred|sort)",
    r"(?:assume|default)\s+\w+\s*:",
    r"(?:assume\s+default|table|default)\s+(?!(?:and|or|xor|in|by|after|then|else|discharges|alternative)\b)\w+",
)
_STARTS = (*(word for word in STATEMENT_KEYWORDS if word in KEYWORDS), *_NOT_RESERVED)
_INDENTED_STATEMENT = re.compile(rf"\s+(?=(?:{'|'.join(_STARTS)})\s)")


class Template(NamedTuple):
    # What is shown in the list.
    outline: str
    description: str
    snippet: str


def templates(labels: Container[str]) -> Iterator[Template]:
    """The statement templates, with labels that are not among `labels`.

    A place for a formula or a sort is empty, so that completion in it is not filtered by a placeholder.
    """
    fact, rule, assumption, table, query, choice, plan = (free_label(letter, labels) for letter in "fratqcp")
    yield Template("sort … = {…}", "A sort with exactly these members", "sort ${1:Day} = {$2}")
    yield Template("closed sort …", "A list, to which each question or case adds members", "closed sort ${1:Bag}")
    yield Template("const …: …", "A named individual", "const ${1:ada}: $0")
    yield Template("pred …(…)  ::: …", "A predicate with its English", "pred ${1:Wise}($2)  ::: {1} ${3:is wise}")
    yield Template(
        "closed pred …(…)  ::: …",
        "A predicate that holds only where a premise concludes it",
        "closed pred ${1:Allowed}($2)  ::: {1} ${3:is allowed}",
    )
    yield Template("func …(…): …", "A total function", "func ${1:age}($2): $0")
    yield Template(f"fact {fact}: …", "A premise without variables", f"fact {fact}: $0")
    yield Template(f"rule {rule}: forall x. …", "A premise about everything of a kind", f"rule {rule}: forall x. $0")
    yield Template(f"rule {rule} overrides …: …", "An exception to another rule", f"rule {rule} overrides $1: $0")
    yield Template(f"table {table} …", "A rule in each row", f"table {table}\n\t| $1 || $2 |\n\t| $3 || $0 |")
    yield Template(f"assume {assumption}: …", "What the text takes for granted", f"assume {assumption}: $0")
    yield Template(f"query {query}: …", "A question", f"query {query}: $0")
    yield Template(f"query {query}: which x. …", "A question that asks for individuals", f"query {query}: which x. $0")
    yield Template(f"query {query}: value …", "The value of a term", f"query {query}: value $0")
    yield Template(f"query {query}: minimum …", "The least that a term can be", f"query {query}: minimum $0")
    yield Template(f"query {query}: maximum …", "The most that a term can be", f"query {query}: maximum $0")
    yield Template(f"query {query}: solutions", "How many situations there are", f"query {query}: solutions$0")
    yield Template(f"choice {choice} …", "A multiple-choice question", f"choice {choice}\n\tA: $1\n\tB: $0")
    yield Template(f"plan {plan} for …", "An argument in steps", f"plan {plan} for $1\n\ts1: $2 by $0")


def outdents(lines: Lines, offset: int, *, has_ended_line: bool) -> Iterator[Edit]:
    """After a space or an Enter: moves the statement that is being typed to column 0, and a new line with it."""
    here = lines.position(offset).line
    typed = max(1, here - has_ended_line)
    if indentation := _INDENTED_STATEMENT.match(lines.line(typed)):
        yield Edit(Span(*indentation.span()).shifted(lines.starts[typed - 1]), "")
        if typed != here and lines.line(here).isspace():
            yield Edit(Span(0, len(lines.line(here))).shifted(lines.starts[here - 1]), "")
