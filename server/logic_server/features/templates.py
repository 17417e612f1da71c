"""Whole statements with places to fill in, in the protocol's snippet syntax."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from logic_checker.labels import free_label


class Template(NamedTuple):
    # What is shown in the list.
    outline: str
    description: str
    snippet: str


def templates(labels: Container[str]) -> Iterator[Template]:
    """A place for a formula or a sort is empty, so that completion in it is not filtered by a placeholder."""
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
