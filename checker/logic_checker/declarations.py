"""Turns declarations into a signature."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from logic_checker.diagnostics import Finding, unknown_name
from logic_checker.endings import with_s
from logic_checker.formulas import Apply, Symbol
from logic_checker.sorts import BOOL, DATE, INT, REAL, THING, ExtensibleSort, IntegerSort, ListedSort, OpenSort, Sort
from logic_checker.theory import Signature
from logic_grammar import syntax
from logic_grammar.limits import MAX_LIST_MEMBERS
from logic_grammar.syntax import Name
from logic_grammar.text import Span
from logic_grammar.words import written

# Stands in where a mistake has already been reported. It fits everywhere, so that no more are.
UNKNOWN: Sort = OpenSort("`unknown`")
# Between two digits it is more than a break: `p1_1` is not `p11`.
_WORD_BREAK = re.compile(r"(?<!\d)[_ ]|[_ ](?!\d)")

Namespace = Literal["sort", "symbol", "label", "local", "variable", "built-in"]
# A question declares the members that it adds to a closed sort.
Declaration = syntax.SortDecl | syntax.SymbolDecl | syntax.Question | syntax.Broken


class Origin(NamedTuple):
    """A span in the declaration that has this index."""

    statement: int
    span: Span


class DeclarationFault(NamedTuple):
    statement: int
    finding: Finding
    other: Origin | None = None


@dataclass
class Declared:
    """The sorts and symbols that a file declares, with where each is declared and the faults in the declarations."""

    # A file may declare its own `Real` or `Date`, which then wins.
    sorts: dict[str, Sort] = field(default_factory=lambda: {sort.name: sort for sort in (THING, INT, REAL, DATE)})
    symbols: dict[str, Symbol] = field(default_factory=dict)
    origins: dict[tuple[Namespace, str], Origin] = field(default_factory=dict)
    # Names from declarations that do not parse. Any use of them passes.
    broken: set[str] = field(default_factory=set)
    used_sorts: set[str] = field(default_factory=set)
    remarks: list[DeclarationFault] = field(default_factory=list)
    # The constants that only one question has, by its label and their names.
    members: dict[str, dict[str, Symbol]] = field(default_factory=dict)

    def within(self, question: str) -> "Declared":
        """The declarations as they are seen from the question with this label, and from its plans."""
        return replace(self, symbols=self.symbols | self.members[question]) if question in self.members else self

    @property
    def signature(self) -> Signature:
        return Signature(self.sorts, self.symbols)

    @cached_property
    def names_by_kind(self) -> tuple[list[str], list[str]]:
        """The names of the predicates, and those of the other symbols."""
        predicates = [name for name, symbol in self.symbols.items() if symbol.kind == "pred"]
        return predicates, [name for name, symbol in self.symbols.items() if symbol.kind != "pred"]

    @cached_property
    def individuals(self) -> dict[str, Apply]:
        """The members, and the constants of open sorts, as terms."""
        return {
            name: Apply(symbol)
            for name, symbol in self.symbols.items()
            if symbol.kind == "member" or (symbol.kind == "const" and symbol.result.is_open)
            if symbol.result is not UNKNOWN
        }

    def sort(self, name: Name) -> Sort | Finding:
        """The sort with this name, `UNKNOWN` if its declaration is faulty, or the error to report if there is none."""
        if name.text in self.sorts or name.text in self.broken:
            return self.sorts.get(name.text, UNKNOWN)
        declaration = f"sort {written(name.text)}"
        is_numeric = name.text.lower() in ("float", "double", "decimal", "rational", "number", "money")
        advice = "For numbers write `Real` or `Int`. Otherwise declare it" if is_numeric else "Declare it"
        finding = unknown_name("sort", name.text, name.span, self.sorts, f"{advice}: `{declaration}`.")
        return replace(finding, declaration=declaration)


def declaration_of(symbol: Symbol) -> str:
    """A symbol's declaration as a user would write it, without its gloss."""
    params = f"({', '.join(_sort_name(sort) for sort in symbol.params)})" if symbol.params else ""
    result = "" if symbol.kind == "pred" else f": {_sort_name(symbol.result)}"
    return f"{'closed ' * symbol.is_closed}{symbol.kind} {written(symbol.name)}{params}{result}"


def _sort_name(sort: Sort) -> str:
    return "?" if sort == UNKNOWN else written(sort.name)


def declare(statements: Sequence[Declaration]) -> Declared:
    return _Declarer(statements).declared


class _Declarer:
    """Builds `declared` in passes, so that a name may be used above its declaration.

    Throughout, `index` is the position in `statements` of the declaration in hand.
    """

    def __init__(self, statements: Sequence[Declaration]) -> None:
        self.declared = Declared()
        self.sort_statements: dict[str, tuple[int, syntax.SortDecl]] = {}
        for index, statement in enumerate(statements):
            if isinstance(statement, syntax.Broken):
                self.declared.broken.update(name.text for name in statement.names)
            elif isinstance(statement, syntax.SortDecl) and self._is_first("sort", index, statement.name):
                self.sort_statements[statement.name.text] = index, statement
                self.declared.sorts[statement.name.text] = UNKNOWN
        self._define_sorts()
        for index, statement in enumerate(statements):
            if isinstance(statement, syntax.SortDecl):
                self._add_members(index, statement)
            elif isinstance(statement, syntax.SymbolDecl):
                self._add_symbols(index, statement)
        for index, statement in enumerate(statements):
            if isinstance(statement, syntax.Question):
                self._add_given_members(index, statement)
        self.declared.remarks += _similar_names(self.declared)

    def _report(self, index: int, finding: Finding, other: Origin | None = None) -> None:
        self.declared.remarks.append(DeclarationFault(index, finding, other))

    def _is_first(self, namespace: Namespace, index: int, name: Name) -> bool:
        """Records where a name is declared and returns true, or reports it as a duplicate and returns false."""
        if namespace == "sort" and name.text in ("Thing", "Int"):
            self._report(index, Finding("duplicate-name", f"`{name.text}` is built in.", name.span, "Remove this."))
            return False
        origin = Origin(index, name.span)
        first = self.declared.origins.setdefault((namespace, name.text), origin)
        if first != origin:
            message = f"`{name.text}` is already declared."
            self._report(index, Finding("duplicate-name", message, name.span, "Rename or remove one of them."), first)
        return first == origin

    def _sort(self, index: int, name: Name) -> Sort:
        """Looks up a sort and marks it as used. One that is not declared is reported, and gives `UNKNOWN`."""
        self.declared.used_sorts.add(name.text)
        sort = self.declared.sort(name)
        if isinstance(sort, Finding):
            self._report(index, sort)
            return UNKNOWN
        return sort

    def _define_sorts(self) -> None:
        """Define each sort after its parent, wherever the two stand."""
        waiting = dict(self.sort_statements)
        while waiting:
            chain = [waiting.pop(next(iter(waiting)))]
            while (parent := chain[-1][1].parent) and parent.text in waiting:
                chain.append(waiting.pop(parent.text))
            if parent and any(statement.name == parent for _, statement in chain):
                message = f"`{parent.text}` is declared as a subset of itself."
                self._report(chain[-1][0], Finding("sort-mismatch", message, parent.span))
            for index, statement in reversed(chain):
                self.declared.sorts[statement.name.text] = self._defined(index, statement)

    def _defined(self, index: int, statement: syntax.SortDecl) -> Sort:
        """The sort that a declaration defines, or `UNKNOWN` once its fault is reported. Its parent is defined first."""

        def mismatch(node: syntax.Node, message: str, hint: str = "") -> Sort:
            self._report(index, Finding("sort-mismatch", message, node.span, hint))
            return UNKNOWN

        name, listing = statement.name.text, statement.members
        if listing is None:
            return ExtensibleSort(name) if statement.is_closed else OpenSort(name)
        sort: Sort
        if isinstance(listing, syntax.Range):
            if listing.low > listing.high:
                return mismatch(
                    listing, "This range is empty, but a sort needs at least one member.", "Put the lower bound first."
                )
            sort = IntegerSort(name, range(listing.low, listing.high + 1))
        else:
            numbers = tuple(dict.fromkeys(item.value for item in listing.items if isinstance(item, syntax.Number)))
            names = tuple(dict.fromkeys(item.text for item in listing.items if isinstance(item, Name)))
            if numbers and names:
                return mismatch(listing, "The members of a sort are all names or all integers.")
            sort = IntegerSort(name, numbers) if numbers else ListedSort(name, names, gloss=statement.english_text)
            self._report_repeats(index, listing)
        if not statement.parent:
            return sort
        parent = self._sort(index, statement.parent)
        if parent == UNKNOWN:
            return UNKNOWN
        if parent.members is None:
            return mismatch(statement.parent, f"`{parent.name}` lists no members, so it can have no subset.")
        if strays := list(self._strays(listing, parent)):
            self.declared.remarks += [DeclarationFault(index, stray) for stray in strays]
            return UNKNOWN
        return replace(sort, parent=parent)

    def _report_repeats(self, index: int, listing: syntax.Members) -> None:
        seen: dict[Name | syntax.Number, Span] = {}
        for item in listing.items:
            if (first := seen.setdefault(item, item.span)) != item.span:
                finding = Finding("duplicate-name", "This member is listed twice.", item.span, "Remove one of them.")
                self._report(index, finding, Origin(index, first))

    def _strays(self, listing: syntax.Members | syntax.Range, parent: Sort) -> Iterator[Finding]:
        """Errors for the members of a subset that its parent sort does not have."""
        members = parent.members or ()
        if isinstance(listing, syntax.Range):
            # Both ends in a range, or else few enough to try each.
            ends = (listing.low, listing.high)
            tried = ends if isinstance(members, range) else range(listing.low, listing.high + 1)
            if not all(number in members for number in tried):
                yield Finding("sort-mismatch", f"This range is not within `{parent.name}`.", listing.span)
            return
        for item in listing.items:
            member = item.text if isinstance(item, Name) else item.value
            if isinstance(item, Name) == parent.is_integer or member not in members:
                message = f"`{member}` is not a member of `{parent.name}`."
                if isinstance(member, int) or parent.is_integer or self._is_listed_elsewhere(item, listing):
                    yield Finding("sort-mismatch", message, item.span)
                else:
                    finding = unknown_name("member", member, item.span, map(str, members), "Add it there first.")
                    yield replace(finding, message=message)

    def _is_listed_elsewhere(self, item: Name | syntax.Number, listing: syntax.Members) -> bool:
        others = (statement.members for _, statement in self.sort_statements.values())
        return any(
            isinstance(other, syntax.Members) and other is not listing and item in other.items for other in others
        )

    def _add_members(self, index: int, statement: syntax.SortDecl) -> None:
        """Declares a symbol for each named member, unless the sort is a subset. A faulty sort's go into `broken`."""
        if not isinstance(statement.members, syntax.Members):
            return
        names = [item for item in dict.fromkeys(statement.members.items) if isinstance(item, Name)]
        sort = self.declared.sorts[statement.name.text]
        if sort == UNKNOWN or self.sort_statements.get(statement.name.text, (None,))[0] != index:
            self.declared.broken.update(name.text for name in names)
        elif not statement.parent:
            for name in names:
                if self._is_first("symbol", index, name):
                    self.declared.symbols[name.text] = Symbol("member", name.text, (), sort)

    def _add_symbols(self, index: int, statement: syntax.SymbolDecl) -> None:
        sorts: dict[str, Sort] = {}
        for name in (*statement.params, statement.result):
            if name and name.text not in sorts:
                sorts[name.text] = self._sort(index, name)
        params = tuple([sorts[name.text] for name in statement.params])
        result = sorts[statement.result.text] if statement.result else BOOL
        # English after several constants describes them together, and is no name for any one of them.
        gloss = statement.english.text if statement.english and len(statement.names) == 1 else ""
        for name in statement.names:
            if self._is_first("symbol", index, name):
                self.declared.symbols[name.text] = Symbol(
                    statement.keyword, name.text, params, result, gloss, statement.is_closed
                )

    def _add_given_members(self, index: int, question: syntax.Question) -> None:
        """Declares the constants that a question adds with `given a, b: Bag`, for that question alone."""
        members = self.declared.members[question.label.text] = {}
        origins: dict[str, Origin] = {}
        for given in question.members:
            sort = self._extensible_sort(index, given.result) if given.result else UNKNOWN
            gloss = "" if given.names[1:] else given.english_text
            for name in given.names:
                if first := self.declared.origins.get(("symbol", name.text)) or origins.get(name.text):
                    message = f"`{name.text}` is already declared."
                    self._report(index, Finding("duplicate-name", message, name.span, "Use another name."), first)
                else:
                    origins[name.text] = Origin(index, name.span)
                    members[name.text] = Symbol("const", name.text, (), sort, gloss)
        if len(members) > MAX_LIST_MEMBERS:
            message = f"This question adds {len(members):,} members; the limit is {MAX_LIST_MEMBERS:,}."
            self._report(index, Finding("limit", message, question.label.span))

    def _extensible_sort(self, index: int, name: Name) -> Sort:
        sort = self._sort(index, name)
        if sort.is_extensible or sort is UNKNOWN:
            return sort
        message = f"A question can add members only to a `closed sort`, and `{name.text}` is not declared as one."
        is_own = ("sort", name.text) in self.declared.origins
        hint = f"Declare it as `closed sort {written(name.text)}`." if is_own else "Declare these with `const`."
        self._report(index, Finding("sort-mismatch", message, name.span, hint))
        return UNKNOWN


def _similar_names(declared: Declared) -> Iterator[DeclarationFault]:
    """Warns of two symbols whose names differ only in case, word breaks or a plural ending.

    Only symbols that could stand in each other's place are compared: `Cat` beside the individual `cat` is usual.
    """
    seen: dict[tuple[str, int, bool], Symbol] = {}
    by_plural: dict[tuple[str, int, bool], Symbol] = {}
    for symbol in declared.symbols.values():
        keys = [(form, len(symbol.params), symbol.kind == "pred") for form in _with_plurals(symbol.name)]
        twin = next(filter(None, map(seen.get, keys)), by_plural.get(keys[0]))
        seen.setdefault(keys[0], symbol)
        for key in keys[1:]:
            by_plural.setdefault(key, symbol)
        if twin and not twin.kind == symbol.kind == "member":
            origin = declared.origins["symbol", symbol.name]
            message = f"`{symbol.name}` and `{twin.name}` are probably one thing under two names."
            hint = "Use one name for both, or names that differ more."
            yield DeclarationFault(
                origin.statement,
                Finding("similar-names", message, origin.span, hint),
                declared.origins["symbol", twin.name],
            )


@lru_cache(maxsize=4096)
def _with_plurals(name: str) -> tuple[str, ...]:
    """The name with case and word breaks removed, then the plurals that it may have."""
    plain = _WORD_BREAK.sub("", name).casefold()
    if len(plain) < 3 or not plain[-1].isalpha():
        return (plain if len(plain) > 1 else name,)
    return plain, with_s(plain), *([] if plain.endswith("s") else [plain + "s"])
