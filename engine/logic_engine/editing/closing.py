"""Closes an open sort over its constants, so that a closed predicate may depend on itself."""

from collections.abc import Iterator

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Fix
from logic_checker.formulas import Apply
from logic_checker.sorts import Sort
from logic_engine.editing.layout import removed_statement
from logic_grammar import syntax
from logic_grammar.document import Block
from logic_grammar.parser import ASIDES, tokenize
from logic_grammar.text import Edit, Span
from logic_grammar.words import written


def close_sorts(checked: Checked, diagnostic: Diagnostic) -> Iterator[Fix]:
    """Never safe: it says that there is nobody else."""
    theory = checked.theory
    rules = (rule for each in theory.premises if each.place == diagnostic.place for rule in each.rules)
    heads = (rule.head for rule in rules if isinstance(rule.head, Apply))
    for sort in dict.fromkeys(sort for head in heads if head.symbol.is_closed for sort in head.symbol.params):
        if sort.is_open and (fix := _closed(checked, sort)):
            yield fix


def _closed(checked: Checked, sort: Sort) -> Fix | None:
    """Nothing unless the sort and all its constants are declared in this file."""
    names = [constant.name for constant in checked.signature.constants(sort)]
    places = [checked.definition("sort", sort.name), *(checked.definition("symbol", name) for name in names)]
    own = [place for place in places if place and place.path == checked.source.path]
    if not names or len(own) < len(places):
        return None
    members, end = f"{{{', '.join(map(written, names))}}}", own[0].span.end
    removals = [
        _removed(checked, block)
        for block in checked.document.blocks
        if isinstance(each := block.statement, syntax.SymbolDecl) and each.keyword == "const"
        if each.result and each.result.text == sort.name
    ]
    title = f"Close `{sort.name}` over its {'constants' if len(names) > 5 else f'constants: `{members}`'}"
    return Fix(title, (Edit(Span(end, end), f" = {members}"), *removals))


def _removed(checked: Checked, block: Block) -> Edit:
    """Its comments and its English stay, as comments."""
    asides = [each if each.startswith("#") else f"#{each[3:]}" for each in tokenize(block.text) if each.type in ASIDES]
    return Edit(block.span, "\n".join(asides)) if asides else removed_statement(checked.document, block)
