"""Adds the declarations that uses imply, and removes those that are not needed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.describing import looks_like_variable
from logic_checker.diagnostics import Diagnostic, Fix, Source, listed, nearest
from logic_checker.includes import Loader
from logic_checker.sorts import ListedSort, Sort
from logic_engine.editing.layout import block_of, lines_above, lines_after, removed_item, removed_statement
from logic_grammar import syntax
from logic_grammar.document import Document
from logic_grammar.parser import parse_statement, tokenize
from logic_grammar.text import Edit, Span, apply_edits
from logic_grammar.words import written

_ORDER = ("semantics", "include", "sort", "const", "func", "pred")
# Each round of declarations tells the sorts in the next. Longer chains than this end in `Thing`.
_MAX_ROUNDS = 8
# Looking for typos compares each missing name with all the others.
_MAX_COMPARED = 500
# Trying a name's declarations one by one takes a check of the file for each.
_MAX_TRIED = 20

# Whether it names a sort, since sorts have a name space of their own, and the name.
_Key = tuple[bool, str]


class _Implied(NamedTuple):
    """A declaration that a use implies. `sorts` are those of the parameters, and then that of the result, if any."""

    keyword: str
    name: str
    sorts: tuple[str, ...] = ()

    @property
    def key(self) -> _Key:
        return self.keyword == "sort", self.name

    @property
    def text(self) -> str:
        params = list(map(written, self.sorts))
        result = f": {params.pop()}" if self.keyword in ("const", "func") else ""
        arguments = f"({', '.join(params)})" if params else ""
        return f"{self.keyword} {written(self.name)}{arguments}{result}"

    @property
    def vagueness(self) -> int:
        """How many of its sorts are `Thing`, which is what the checker says where a use tells nothing."""
        return self.sorts.count("Thing")

    @property
    def weakness(self) -> int:
        """How much other declarations may yet tell, from 0 to 2. `Int` is the guess for a number with no fraction."""
        return 2 if self.vagueness else int("Int" in self.sorts)

    def has_shape_of(self, other: "_Implied") -> bool:
        return self.keyword == other.keyword and len(self.sorts) == len(other.sorts)

    def allows(self, other: "_Implied") -> bool:
        """Whether `other` is the same declaration, but for being more specific where this one has `Thing`."""
        pairs = zip(self.sorts, other.sorts, strict=False)
        return self.has_shape_of(other) and all(mine in (theirs, "Thing") for mine, theirs in pairs)

    def with_other_numbers(self) -> Iterator["_Implied"]:
        """Yields this declaration with a result of `Real` in place of `Int`, or the other way round."""
        if self.keyword in ("const", "func") and self.sorts[-1] in ("Int", "Real"):
            yield self._replace(sorts=(*self.sorts[:-1], "Real" if self.sorts[-1] == "Int" else "Int"))


def _implied(declaration: str) -> _Implied | None:
    match parse_statement(declaration) if declaration else None:
        case syntax.SortDecl(name):
            return _Implied("sort", name.text)
        case syntax.SymbolDecl(keyword, names, params, result):
            return _Implied(keyword, names[0].text, tuple(sort.text for sort in (*params, result) if sort))
    return None


def _missing(checked: Checked) -> dict[_Key, list[_Implied]]:
    """What the uses of each undeclared name imply, the most telling first."""
    missing: dict[_Key, list[_Implied]] = {}
    implied = filter(None, map(_implied, dict.fromkeys(each.declaration for each in checked.diagnostics)))
    for each in sorted(implied, key=lambda each: each.vagueness):
        missing.setdefault(each.key, []).append(each)
    return missing


def _candidates(uses: Sequence[_Implied]) -> list[_Implied]:
    """The declarations that may suit the first of a name's uses. The best takes each sort from the most telling use."""
    alike = [use for use in uses if use.has_shape_of(uses[0])]
    columns = zip(*(use.sorts for use in alike), strict=True)
    merged = uses[0]._replace(sorts=tuple(min(each, key=lambda s: (s == "Thing", s == "Int")) for each in columns))
    telling = (use for use in alike if not use.allows(merged))
    return list(dict.fromkeys([merged, *telling, *merged.with_other_numbers()]))


def edited(checked: Checked, edits: Iterable[Edit], loader: Loader) -> Checked:
    """The check of the file as it would be after the edits."""
    return check(Source(checked.source.path, apply_edits(checked.source.text, edits)), loader, checked)


def adds_error(before: Checked, after: Checked) -> bool:
    """Whether `after` has an error that `before` did not have, or has one more often."""
    old, new = (Counter(d.message for d in each.diagnostics if d.severity == "error") for each in (before, after))
    return bool(new - old)


class MissingNames:
    """The fixes for a file's undeclared names. Their sorts are inferred together, from all their uses, and only once.

    In `gross = net + tax` beside `net = 9.99`, all three are `Real`.
    """

    def __init__(self, checked: Checked, loader: Loader) -> None:
        self._checked, self._loader = checked, loader

    def fixes(self, diagnostic: Diagnostic) -> Iterator[Fix]:
        """The ways to declare the name that `diagnostic` is about, the likeliest first."""
        if not (here := _implied(diagnostic.declaration)):
            return
        inferred = [each for each in [self._inferred.get(here.key)] if each and each.has_shape_of(here)]
        best, *others = _candidates([*inferred, here, *self._uses[here.key]])
        if inferred and best != inferred[0]:
            best, others = inferred[0], [each for each in (best, *others) if each != inferred[0]]
        if additions := self._additions([best]):
            yield Fix(f"Add `{written(best.name)}` to `{best.sorts[0]}`", additions)
        yield self._declaring(best)
        if best.keyword == "pred" and best.name in self._exceptions:
            closed = f"closed {best.text}"
            title = f"Declare `{closed}`, which is false unless something says that it holds"
            yield Fix(title, self._declaring(best, closed).edits, is_unlikely=True)
        yield from map(self._declaring, others)

    def fix_for_all(self) -> Iterator[Fix]:
        """Yields one fix for all the names, but for likely typos and variables, and members of an included sort."""
        members = [each for each in self._inferred.values() if self._additions([each])]
        declarations = [each.text for each in self._inferred.values() if not self._is_member(each)]
        if (count := len(members) + len(declarations)) > 1:
            edits = (*self._additions(members), *insertions(self._checked.document, declarations))
            yield Fix(f"Declare all {count:,} missing names", edits)

    @cached_property
    def _uses(self) -> Mapping[_Key, list[_Implied]]:
        return _missing(self._checked)

    @cached_property
    def _inferred(self) -> Mapping[_Key, _Implied]:
        """The best declaration for each undeclared name that is no likely typo or variable.

        It declares the names whose uses tell most, checks again to see what that tells of the rest, and so on.
        """
        found = self._checked.diagnostics
        slips = {each.name for fault in found if fault.fixes and (each := _implied(fault.declaration))}
        chosen: dict[_Key, _Implied] = {}
        current = self._checked
        for rounds_left in reversed(range(_MAX_ROUNDS)):
            waiting = [
                _candidates(uses)
                for key, uses in _missing(current).items()
                if key not in chosen and uses[0].name not in slips and not _is_likely_variable(uses[0])
            ]
            if not waiting:
                break
            least = min(each[0].weakness for each in waiting)
            now = [each for each in waiting if each[0].weakness == least or not rounds_left]
            picked = [each[0] for each in now]
            following = self._with(current, picked)
            if adds_error(current, following) and len(now) <= _MAX_TRIED:
                picked = [self._fitting(current, each) for each in now]
                following = self._with(current, picked)
            chosen |= {each.key: each for each in picked}
            current = following
        return chosen

    def _with(self, checked: Checked, declarations: Iterable[_Implied]) -> Checked:
        return edited(checked, insertions(checked.document, [each.text for each in declarations]), self._loader)

    def _fitting(self, checked: Checked, candidates: Sequence[_Implied]) -> _Implied:
        """The first candidate that adds no error, or else the first."""
        fitting = (each for each in candidates if not adds_error(checked, self._with(checked, [each])))
        return next(fitting, candidates[0]) if candidates[1:] else candidates[0]

    def _declaring(self, implied: _Implied, text: str = "") -> Fix:
        """The fix that adds a declaration, written as `text` if that is given, with any sort that it needs."""
        sorts = (self._inferred.get((True, sort)) for sort in dict.fromkeys(implied.sorts))
        lines = [*(each.text for each in sorts if each), text or implied.text]
        is_member = self._is_member(implied)
        title = f"Declare {listed(lines)}{', which stands for one of its members' if is_member else ''}"
        return Fix(title, insertions(self._checked.document, lines), is_unlikely=is_member)

    def _is_member(self, implied: _Implied) -> bool:
        """Whether the name is likely one that its sort should list. In `favourite = cat`, it is an unknown instead."""
        sort = self._checked.declared.sorts.get(implied.sorts[0]) if implied.keyword == "const" else None
        return isinstance(sort, ListedSort) and implied.name not in self._unknowns

    def _additions(self, names: Iterable[_Implied]) -> tuple[Edit, ...]:
        """The edits that list each name in its sort and in those above it. There are none if a sort is elsewhere."""
        added: dict[int, str] = {}
        for implied in names:
            if not self._is_member(implied):
                return ()
            sort: Sort | None = self._checked.declared.sorts[implied.sorts[0]]
            while sort:
                origin = self._checked.declared.origins["sort", sort.name]
                file, block = self._checked.declarations[origin.statement]
                members = block.statement.members if isinstance(block.statement, syntax.SortDecl) else None
                if file.via or not (isinstance(members, syntax.Members) and members.items):
                    return ()
                end = block.start + members.items[-1].span.end
                added[end] = f"{added.get(end, '')}, {written(implied.name)}"
                sort = sort.parent
        return tuple(Edit(Span(end, end), text) for end, text in sorted(added.items()))

    def _faulty_statements(self) -> Iterator[syntax.Statement]:
        faults = (each for each in self._checked.diagnostics if each.declaration)
        blocks = {block.start: block for each in faults if (block := block_of(self._checked, each))}
        return (block.statement for block in blocks.values())

    @cached_property
    def _unknowns(self) -> set[str]:
        """The names that are compared with a member, as a new member would never be."""
        members = {name for name, symbol in self._checked.declared.symbols.items() if symbol.kind == "member"}
        formulas = (formula for each in self._faulty_statements() for formula in syntax.formulas(each))
        unknowns: set[str] = set()
        for node in (node for formula in formulas for node in syntax.walk(formula)):
            if isinstance(node, syntax.Op) and node.op in ("=", "!=", "in"):
                names = [arg.name.text if isinstance(arg, syntax.Apply) else "" for arg in node.args]
                unknowns.update(names[: 1 if node.op == "in" else None] if members.intersection(names) else ())
        return unknowns

    @cached_property
    def _exceptions(self) -> set[str]:
        """The names in the condition of a rule that overrides another, and those that a condition denies."""
        conditions = (
            (premise, node.args[0])
            for premise in self._faulty_statements()
            if isinstance(premise, syntax.Premise) and premise.formula
            for node in syntax.walk(premise.formula)
            if isinstance(node, syntax.Op) and node.op == "->"
        )
        parts = (
            part
            for premise, condition in conditions
            for part in syntax.walk(condition)
            if premise.overrides or (isinstance(part, syntax.Op) and part.op == "not")
        )
        return {node.name.text for part in parts for node in syntax.walk(part) if isinstance(node, syntax.Apply)}


def certain_declarations(checked: Checked) -> Iterator[Fix]:
    """Yields safe fixes that declare predicates whose uses agree and tell their sorts, and that resemble no name.

    An undeclared individual or function is left alone: it may be an unbound variable or a missing member.
    """
    missing = _missing(checked)
    names = {*checked.declared.symbols, *(name for _, name in missing)}
    has_sorts = len(checked.declared.sorts) > 2 or any(is_sort for is_sort, _ in missing)
    for best, *others in missing.values() if len(missing) <= _MAX_COMPARED else ():
        is_told = best.keyword == "pred" and not (best.vagueness and has_sorts)
        if is_told and all(use.allows(best) for use in others) and not nearest(best.name, names - {best.name}):
            yield Fix(f"Declare `{best.text}`", insertions(checked.document, [best.text]), safe=True)


def _is_likely_variable(use: _Implied) -> bool:
    return use.keyword == "const" and looks_like_variable(use.name) and use.name[0].lower() in "uvwxyz"


def insertions(document: Document, declarations: Iterable[str]) -> tuple[Edit, ...]:
    """Put each declaration after the last of its kind, or else of a kind that usually comes before it."""
    ends = {_keyword(block.statement): block.span.end for block in document.blocks}

    def rank(declaration: str) -> int:
        return _ORDER.index(declaration.removeprefix("closed ").split()[0])

    def offset(declaration: str) -> int:
        return next((ends[keyword] for keyword in _ORDER[rank(declaration) :: -1] if keyword in ends), -1)

    groups = groupby(sorted(declarations, key=lambda each: (offset(each), rank(each))), offset)
    return tuple(
        lines_after(at, new) if at >= 0 else lines_above(document, document.blocks[0], new) for at, new in groups
    )


def _keyword(statement: syntax.Statement) -> str:
    kinds: dict[type, str] = {syntax.Semantics: "semantics", syntax.Include: "include", syntax.SortDecl: "sort"}
    return statement.keyword if isinstance(statement, syntax.SymbolDecl) else kinds.get(type(statement), "")


def remove_declared(checked: Checked, diagnostic: Diagnostic) -> Iterator[Fix]:
    """Yields the fix that removes an unused name. It is never safe: a file that includes this one may use it."""
    if not (block := block_of(checked, diagnostic)):
        return
    span = diagnostic.place.span
    names = block.statement.names if isinstance(block.statement, syntax.SymbolDecl) else ()
    edit = removed_statement(checked.document, block)
    if len(names) > 1:
        edit = removed_item(block, names, [name.span for name in names].index(span.shifted(-block.start)))
    yield Fix(f"Remove the declaration of `{span.of(checked.source.text).strip('`')}`", (edit,))


def remove_repetition(checked: Checked, diagnostic: Diagnostic) -> Iterator[Fix]:
    """Yields the fix that removes a declaration which repeats an earlier one, gloss and all."""
    if not (block := block_of(checked, diagnostic)) or not diagnostic.related:
        return
    first = diagnostic.related[0].place
    earlier = checked.files[first.path].document.block_at(first.span.start)
    is_declaration = isinstance(block.statement, syntax.SortDecl | syntax.SymbolDecl | syntax.Semantics)
    if is_declaration and earlier and earlier is not block and earlier.statement == block.statement:
        has_comment = any(token.type == "COMMENT" for token in tokenize(block.text))
        yield Fix("Remove the repeated declaration", (removed_statement(checked.document, block),), not has_comment)
