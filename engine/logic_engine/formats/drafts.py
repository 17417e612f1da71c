"""Pieces of the text of an imported file, and the declarations that its source leaves implicit."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from logic_checker.describing import looks_like_variable
from logic_checker.formulas import CONNECTIVES
from logic_grammar import syntax
from logic_grammar.printer import print_statement
from logic_grammar.syntax import Name

THING = Name("Thing")
VARIABLES_BY_HABIT = ("x", "y", "z")


def english(text: str) -> syntax.English | None:
    """NUL is dropped, since a file that holds it cannot be read."""
    return syntax.English(said) if (said := one_line(text)) else None


def one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())


def name(text: str) -> Name:
    """Any text as a name that can be written."""
    return Name(unicodedata.normalize("NFC", one_line(text.replace("`", "'"))) or "_")


def comment(text: str) -> str:
    """A comment that cannot pass for a `logic: ignore`."""
    lines = text.replace("\0", "").replace("ignore[", "ignore [").splitlines()
    return "\n".join(f"# {line}".rstrip() for line in lines)


def expectation(answer: str | None) -> syntax.Expect | None:
    return syntax.Expect(name(answer)) if answer else None


def unconverted(head: str, text: str, sentence: str = "") -> str:
    """A statement, such as `fact p1:`, that keeps text which failed to convert and is sure to be reported.

    The `?` keeps text that happens to parse from passing as a formula.
    """
    kept = one_line(f"{head} ? {text}")
    return f"{kept}\n  ::: {said}" if (said := one_line(sentence)) else kept


def has_unconverted(text: str) -> bool:
    return bool(re.search(r"^ *(?:given|(?:\w+ )?\S+:) \? ", text, re.MULTILINE))


def file_text(*sections: Sequence[syntax.Statement | str]) -> str:
    """The sections that are not empty, with a blank line between them."""
    texts = (
        "\n".join(each if isinstance(each, str) else print_statement(each) for each in section) for section in sections
    )
    return "\n\n".join(filter(None, texts)) + "\n"


def semantics_line(semantics: str) -> list[syntax.Statement]:
    return [syntax.Semantics(Name(semantics))] if semantics != "classical" else []


def inferred_declarations(
    formulas: Iterable[syntax.Expr], glosses: Mapping[tuple[str, int], str] | None = None
) -> list[syntax.Statement]:
    """Declarations over `Thing`, each from the first use of its name. The checker reports the uses that disagree.

    `glosses` go by name and number of arguments.
    """
    uses: dict[str, tuple[bool, int]] = {}
    variables = set(VARIABLES_BY_HABIT)

    def visit(expr: syntax.Expr, is_formula: bool, bound: frozenset[str]) -> None:
        if isinstance(expr, syntax.Apply) and expr.name.text not in bound:
            uses.setdefault(expr.name.text, (is_formula, len(expr.args)))
        if isinstance(expr, syntax.Bind):
            bound = bound.union(binder.name.text for binder in expr.binders)
            variables.update(bound)
        joins_formulas = isinstance(expr, syntax.Bind) or (isinstance(expr, syntax.Op) and expr.op in CONNECTIVES)
        for child in syntax.children(expr):
            visit(child, joins_formulas, bound)

    for formula in formulas:
        visit(formula, True, frozenset())
    # Such an `x` is a variable whose quantifier is missing, not an individual.
    unbound = {text for text in variables if looks_like_variable(text)}
    constants = [Name(text) for text, use in uses.items() if use == (False, 0) and text not in unbound]
    declarations: list[syntax.Statement] = (
        [syntax.SymbolDecl("const", tuple(constants), (), THING)] if constants else []
    )
    for text, (is_formula, arity) in uses.items():
        gloss = english((glosses or {}).get((text, arity), ""))
        if is_formula:
            declarations.append(syntax.SymbolDecl("pred", (Name(text),), (THING,) * arity, english=gloss))
        elif arity:
            declarations.append(syntax.SymbolDecl("func", (Name(text),), (THING,) * arity, THING, english=gloss))
    return declarations
