"""The fixes for a diagnostic: those that it carries, and those that take the whole file to work out."""

import re
from collections.abc import Iterator, Sequence

from logic_checker.checker import Checked
from logic_checker.describing import looks_like_variable
from logic_checker.diagnostics import Diagnostic, Fix
from logic_checker.formulas import Apply
from logic_checker.includes import Loader
from logic_checker.sorts import Sort
from logic_engine.editing.declaring import MissingNames, adds_error, edited, remove_declared, remove_repetition
from logic_engine.editing.layout import appended_line, block_of, removed_statement, touches
from logic_grammar import syntax
from logic_grammar.document import Block
from logic_grammar.mistakes import misspelt_number
from logic_grammar.parser import tokenize
from logic_grammar.text import LINE_END, Edit, Span
from logic_grammar.words import ASIDES, CLAUSE_KEYWORDS, STATEMENT_KEYWORDS, UNICODE_SPELLING, written


def fixes_for(checked: Checked, diagnostic: Diagnostic, missing: MissingNames) -> list[Fix]:
    """The fixes to offer for a diagnostic of `checked`, the likeliest first. `missing` is of the same file."""
    fixes = list(diagnostic.fixes)
    if not (block := block_of(checked, diagnostic)) or isinstance(block.statement, syntax.Include):
        return fixes
    match diagnostic.code:
        case "undeclared-name":
            bindings, declarations = list(_bindings(block, diagnostic)), list(missing.fixes(diagnostic))
            if looks_like_variable(diagnostic.place.span.of(checked.source.text)):
                fixes += bindings + declarations
            else:
                fixes += declarations + [each._replace(is_unlikely=True) for each in bindings[-2:-1]]
        case "unused-declaration":
            fixes += remove_declared(checked, diagnostic)
        case "duplicate-name":
            fixes += remove_repetition(checked, diagnostic)
        case "syntax":
            fixes += [*_statement_starts(block), *_respelt_number(block)]
        case "unbounded-recursion":
            fixes += close_sorts(checked, diagnostic)
    return fixes


def preferred_fix(checked: Checked, fixes: Sequence[Fix], loader: Loader) -> Fix | None:
    """The fix that an editor may apply on one key: the first likely one that, when tried, adds no error."""
    likely = (fix for fix in fixes if not fix.is_unlikely)
    return next((fix for fix in likely if not adds_error(checked, edited(checked, fix.edits, loader))), None)


def _bindings(block: Block, diagnostic: Diagnostic) -> Iterator[Fix]:
    """The ways to make a variable of an undeclared name. The last two bind it with `forall` and with `exists`."""
    span = diagnostic.place.span.shifted(-block.start)
    formula = next((each for each in syntax.formulas(block.statement) if touches(each.span, span)), None)
    if not formula or isinstance(block.statement, syntax.Table) or not diagnostic.declaration.startswith("const "):
        return
    if isinstance(formula, syntax.Bind) and formula.op == "which":
        formula = formula.body
    name = span.of(block.text)

    def inserting(title: str, offset: int, text: str) -> Fix:
        return Fix(title, (Edit(Span(offset, offset).shifted(block.start), text),))

    for node in syntax.walk(formula):
        if isinstance(node, syntax.Bind) and node.span.end <= span.start:
            end = node.binders[-1].span.end
            if "." not in block.text[end : node.body.span.start] and any(b.name.text == name for b in node.binders):
                yield inserting(f"Add a dot, so that the quantifier of `{name}` reaches this far", end, ".")
    is_unicode = any(UNICODE_SPELLING[word] in block.text for word in ("forall", "exists", "->", "and", "or", "not"))
    for quantifier in ("forall", "exists"):
        title = f"Bind `{name}` with `{quantifier}`"
        if isinstance(formula, syntax.Bind) and formula.op == quantifier:
            yield inserting(title, formula.binders[-1].span.end, f", {name}")
        else:
            word = UNICODE_SPELLING[quantifier] if is_unicode else f"{quantifier} "
            yield inserting(title, formula.span.start, f"{word}{name}. ")


def _statement_starts(block: Block) -> Iterator[Fix]:
    """Yields fixes for a keyword that is wrongly indented, wrongly not indented, or misspelt."""
    broken = block.statement
    if not isinstance(broken, syntax.Broken):
        return
    word, before = broken.span.of(block.text), LINE_END.split(block.text[: broken.span.start])[-1]
    if word in STATEMENT_KEYWORDS and before.isspace():
        indentation = Span(-len(before), 0).shifted(block.start + broken.span.start)
        yield Fix(f"Remove the indentation of `{word}`", (Edit(indentation, ""),))
    elif broken.span.start:
        return
    elif word in CLAUSE_KEYWORDS:
        yield Fix(f"Indent `{word}`", (Edit(Span(block.start, block.start), "  "),))
    elif broken.keyword and word != broken.keyword:
        yield Fix(f"Change to `{broken.keyword}`", (Edit(broken.span.shifted(block.start), broken.keyword),))


def _respelt_number(block: Block) -> Iterator[Fix]:
    if (misspelt := misspelt_number(block.text, block.statement.span.start)) and misspelt.meant:
        yield Fix(f"Change to `{misspelt.meant}`", (Edit(misspelt.span.shifted(block.start), misspelt.meant),))


def silence(checked: Checked, diagnostic: Diagnostic) -> Iterator[Fix]:
    """Yields the fix that adds a `# logic: ignore[…]` comment for a diagnostic. Errors cannot be silenced."""
    if diagnostic.severity == "error" or not (block := block_of(checked, diagnostic)):
        return
    asides = [token for token in tokenize(block.text) if token.type in ASIDES]
    comment = f"# logic: ignore[{diagnostic.code}]"
    # After `:::`, a comment on the same line would be a part of the English.
    edit = Edit(Span(block.span.end, block.span.end), f"  {comment}")
    if asides and asides[-1].end_pos == len(block.text):
        edit = appended_line(block, comment)
    for aside in asides:
        if aside.type == "COMMENT" and (codes := re.search(r"#\s*logic:\s*ignore\[[^\]]+(?=\])", aside)):
            end = block.start + (aside.start_pos or 0) + codes.end()
            edit = Edit(Span(end, end), f", {diagnostic.code}")
    yield Fix(f"Silence `{diagnostic.code}` in this statement", (edit,))


def close_sorts(checked: Checked, diagnostic: Diagnostic) -> Iterator[Fix]:
    """Yields fixes that list the constants of an open sort as its members, to bound a recursion.

    They are never safe, since they say that there is nobody else.
    """
    theory = checked.theory
    rules = (rule for each in theory.premises if each.place == diagnostic.place for rule in each.rules)
    heads = (rule.head for rule in rules if isinstance(rule.head, Apply))
    for sort in dict.fromkeys(sort for head in heads if head.symbol.is_closed for sort in head.symbol.params):
        if sort.is_open and (fix := _closed(checked, sort)):
            yield fix


def _closed(checked: Checked, sort: Sort) -> Fix | None:
    """The fix that makes a sort's constants its members, or `None` unless this file declares it and them all."""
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
    """The edit that removes a statement, and leaves its comments and its English as comments."""
    asides = [each if each.startswith("#") else f"#{each[3:]}" for each in tokenize(block.text) if each.type in ASIDES]
    return Edit(block.span, "\n".join(asides)) if asides else removed_statement(checked.document, block)
