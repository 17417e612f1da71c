"""Checks a whole file, and after an edit only what the edit touches."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

from logic_checker import lists
from logic_checker.assembly import assemble
from logic_checker.codes import CODES
from logic_checker.declarations import Declaration, Declared, Namespace, Origin, declare
from logic_checker.describing import looks_like_variable
from logic_checker.diagnostics import Diagnostic, Place, Related, Source, counted
from logic_checker.gathering import File, Gathered
from logic_checker.includes import Loader, no_includes
from logic_checker.labels import label_faults, label_place
from logic_checker.ledger import Entry, Ledger, Use
from logic_checker.semantics import CLASSICAL, SEMANTICS, Semantics
from logic_checker.statements import check_statement
from logic_checker.theory import Signature, Theory
from logic_checker.whole_file import WholeFileFaults
from logic_grammar import syntax
from logic_grammar.document import Block, Document, parse
from logic_grammar.text import Span


@dataclass
class Checked:
    """A checked file. Nothing changes it once `check` has returned it."""

    source: Source
    files: Mapping[str, File]
    semantics: Semantics
    declared: Declared
    # The statements that `declared` was made from, which its origins index.
    declarations: Sequence[tuple[File, Block]]
    ledger: Ledger = field(repr=False)
    diagnostics: tuple[Diagnostic, ...] = ()
    whole: WholeFileFaults | None = field(default=None, repr=False)

    @property
    def document(self) -> Document:
        return self.files[self.source.path].document

    @property
    def signature(self) -> Signature:
        return self.declared.signature

    @property
    def has_static_error(self) -> bool:
        return any(CODES[diagnostic.code].is_static_error for diagnostic in self.diagnostics)

    @property
    def entries(self) -> Sequence[Entry]:
        """Its statements and those that it includes, in reading order."""
        return self.ledger.entries

    @property
    def labels(self) -> Mapping[str, Entry]:
        return self.ledger.labelled

    @cached_property
    def theory(self) -> Theory:
        """The theory of the whole file. With a static error it lacks the faulty formulas, and must give no answer."""
        return self.theory_of(self.entries)

    def theory_of(self, entries: Sequence[Entry]) -> Theory:
        """The theory of the declarations and just these statements, which is far quicker to make than a long file's."""
        return assemble(self.semantics, self.declared, entries, self.is_silenced, self.definition)

    def posed(self, label: str) -> "Checked":
        """The file as the question with this label sees it, with the members of each closed sort listed.

        This is for reading further formulas about that question. A file with no closed sort is returned as it is.
        """
        if not self.signature.extensible_sorts:
            return self
        theory, _ = lists.posed(self.theory, next(each for each in self.theory.questions if each.label == label))
        sorts, symbols = dict(theory.signature.sorts), dict(theory.signature.symbols)
        listed = replace(self, declared=replace(self.declared, sorts=sorts, symbols=symbols, members={}))
        listed.theory = theory
        return listed

    def definition(self, namespace: Namespace, name: str) -> Place | None:
        if namespace == "label":
            return label_place(self.labels[name]) if name in self.labels else None
        origin = self.declared.origins.get((namespace, name))
        return self.place_of(origin) if origin else None

    def place_of(self, origin: Origin) -> Place:
        file, block = self.declarations[origin.statement]
        return file.place(block, origin.span)

    def is_silenced(self, code: str, place: Place) -> bool:
        """Whether the statement there has a `# logic: ignore[code]`."""
        block = self.files[place.path].document.block_at(place.span.start)
        return block is not None and code in block.ignored_codes()

    def unsilenced(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        """The diagnostics that no `# logic: ignore` silences. Errors cannot be silenced."""
        return [each for each in diagnostics if each.severity == "error" or not self.is_silenced(each.code, each.place)]


def check(source: Source, loader: Loader = no_includes, previous: Checked | None = None) -> Checked:
    """Parses and checks a file with all that it includes, and collects its static diagnostics.

    `previous`, an earlier check of the same file, only makes this faster.
    """
    earlier = {path: file.document for path, file in previous.files.items()} if previous else {}
    gathered = Gathered(source, loader, lambda each: parse(each.text, earlier.get(each.path)))
    checked = check_statements(source, gathered, previous)
    flagged = [entry for entry in checked.ledger.notable() if entry[2].findings or entry[2].label_uses]
    found = [finding.placed(file.source, block.start) for file, block, result in flagged for finding in result.findings]
    citing = [entry for entry in flagged if entry[2].label_uses]
    checked.whole = WholeFileFaults(checked, previous.whole if previous else None)
    found += [*label_faults(checked.ledger, citing), *_declaration_faults(checked), *checked.whole.found]
    found = [
        *gathered.diagnostics,
        *_repeated_semantics(checked.ledger.besides_premises),
        *_without_echoes(found, gathered),
    ]
    found = _at_includes(checked.unsilenced([*found, *_unused(checked, found)]), checked)
    checked.diagnostics = tuple(sorted(checked.unsilenced(found), key=lambda d: d.place.span))
    return checked


def check_statements(source: Source, gathered: Gathered, previous: Checked | None) -> Checked:
    """Checks each statement against the declarations, reusing what it can of `previous`. Collects no diagnostics."""
    ledger = Ledger(gathered, previous.ledger if previous else None)
    others = ledger.besides_premises
    semantics = next((SEMANTICS[name] for name, _ in _stated_semantics(others)), CLASSICAL)
    declarations = [pair for pair in others if _is_declaration(pair[1].statement)]
    declared = _declared(declarations, previous)
    if previous and (previous.semantics != semantics or _has_new_gloss(previous.declared, declared)):
        ledger, previous = Ledger(gathered, None), None
    changed = _changed(previous.declared, declared) if previous else set()
    ledger.complete(lambda statement: check_statement(statement, declared, semantics), changed)
    return Checked(source, gathered.files, semantics, declared, declarations, ledger)


def _stated_semantics(statements: Sequence[tuple[File, Block]]) -> list[tuple[str, Place]]:
    return [
        (statement.name.text, file.place(block, statement.span))
        for file, block in statements
        if isinstance(statement := block.statement, syntax.Semantics)
    ]


def _repeated_semantics(statements: Sequence[tuple[File, Block]]) -> Iterator[Diagnostic]:
    places = [place for _, place in _stated_semantics(statements)]
    for place in places[1:]:
        related = (Related(places[0], "It is chosen here."),)
        yield Diagnostic("duplicate-name", "The semantics is already chosen.", place, "Keep one.", related=related)


def _is_declaration(statement: syntax.Statement) -> bool:
    if isinstance(statement, syntax.Broken):
        return statement.keyword in ("sort", "const", "pred", "func")
    return bool(statement.members) if isinstance(statement, syntax.Question) else isinstance(statement, Declaration)


def _declared(declarations: Sequence[tuple[File, Block]], previous: Checked | None) -> Declared:
    """What the declarations declare. If their text is unchanged, this is the very object that `previous` has."""
    if previous and [block.text for _, block in declarations] == [block.text for _, block in previous.declarations]:
        return previous.declared
    return declare([block.statement for _, block in declarations if isinstance(block.statement, Declaration)])


def _changed(old: Declared, new: Declared) -> set[Use]:
    """The names that are declared in only one of the two, or differently."""
    if old is new:
        return set()
    changed: set[Use] = {("sort", name) for name in old.sorts | new.sorts if old.sorts.get(name) != new.sorts.get(name)}
    changed |= {("symbol", name) for name in old.symbols | new.symbols if not _is_same(old, new, name)}
    changed |= {("label", name) for name in old.members | new.members if old.members.get(name) != new.members.get(name)}
    for name in old.broken ^ new.broken:
        changed |= {("sort", name), ("symbol", name)}
    return changed


def _is_same(old: Declared, new: Declared, name: str) -> bool:
    before, after = old.symbols.get(name), new.symbols.get(name)
    return before is after or bool(before and after and before == after and before.gloss == after.gloss)


def _has_new_gloss(old: Declared, new: Declared) -> bool:
    """Whether the gloss of some sort has changed, in which case every statement must be checked again.

    A sort reaches a statement through its symbols too, so `uses` does not tell which statements are affected.
    """
    return any(sort.gloss != old.sorts.get(name, sort).gloss for name, sort in new.sorts.items())


def _declaration_faults(checked: Checked) -> Iterator[Diagnostic]:
    for index, finding, other in checked.declared.remarks:
        file, block = checked.declarations[index]
        related = (Related(checked.place_of(other), "The other name is declared here."),) if other else ()
        yield replace(finding.placed(file.source, block.start), related=related)


def _without_echoes(found: list[Diagnostic], gathered: Gathered) -> list[Diagnostic]:
    """Drops the `undeclared-name` errors below an include that failed, since that file probably declares the names.

    An error stays if its name looks like a typo or an unbound variable.
    """
    failed = [fault.place for fault in gathered.diagnostics if fault.code != "include-cycle"]
    if not failed:
        return found
    first = min((gathered.files[place.path].via or place).span.start for place in failed)

    def is_echo(diagnostic: Diagnostic) -> bool:
        file, span = gathered.files[diagnostic.place.path], diagnostic.place.span
        is_below = (file.via or diagnostic.place).span.start >= first
        is_slip = bool(diagnostic.fixes) or looks_like_variable(span.of(file.source.text))
        return diagnostic.code == "undeclared-name" and is_below and not is_slip

    return [diagnostic for diagnostic in found if not is_echo(diagnostic)]


def _unused(checked: Checked, found: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """Reports each name that the file declares and never uses.

    It is silent where a use may be hidden: in a broken statement, in English, or in the files that include this one.
    """
    if any(diagnostic.code in ("syntax", "limit", "untranslated") or diagnostic.fixes for diagnostic in found):
        return
    if not any(result.formulas for result in checked.ledger.results):
        return
    declared = checked.declared
    used = {("sort", name) for name in declared.used_sorts}.union(checked.ledger.uses)
    used |= {("sort", s.result.name) for s in declared.symbols.values() if ("symbol", s.name) in used}
    # An individual that no formula names still counts where individuals are listed or ranged over.
    is_ranged_over = checked.semantics.names_everyone or any(
        isinstance(statement := block.statement, syntax.Question) and syntax.is_which(statement.formula)
        for _, block in checked.ledger.besides_premises
    )
    for (namespace, name), origin in declared.origins.items():
        if (namespace, name) in used or checked.declarations[origin.statement][0].via:
            continue
        kind = declared.symbols[name].kind if namespace == "symbol" else "sort"
        if kind != "member" and not (kind == "const" and is_ranged_over):
            yield Diagnostic("unused-declaration", f"`{name}` is never used.", checked.place_of(origin), "Remove it.")


def _at_includes(found: list[Diagnostic], checked: Checked) -> list[Diagnostic]:
    """The file's own diagnostics, and at each `include` one for each kind of error or warning in what it includes."""
    own = [diagnostic for diagnostic in found if diagnostic.place.path == checked.source.path]
    groups: dict[tuple[Place, str], list[Diagnostic]] = {}
    for diagnostic in found:
        via = checked.files[diagnostic.place.path].via
        if via and diagnostic.severity in ("error", "warning"):
            groups.setdefault((via, diagnostic.code), []).append(diagnostic)
    for (via, code), (first, *others) in groups.items():
        more = f" (and {counted(len(others), 'other')} like it)" if others else ""
        message = f"In {PurePath(first.place.path).name}, line {first.place.start.line}{more}: {first.message}"
        related = (*(Related(each.place, each.message) for each in (first, *others[:9])), *first.related)
        own.append(Diagnostic(code, message, via, first.hint, related=related))
    return own


def own_entries(checked: Checked, within: Span | None = None) -> list[Entry]:
    """The statements of the file itself, or those that reach into a span."""
    entries = [entry for entry in checked.entries if not entry[0].via]
    if within is None:
        return entries
    first = bisect_left(entries, within.start, key=lambda entry: entry[1].span.end)
    return entries[first : bisect_left(entries, max(within.end, within.start + 1), key=lambda entry: entry[1].start)]


def entry_at(checked: Checked, offset: int) -> Entry | None:
    return next(iter(own_entries(checked, Span(offset, offset))), None)


def entry_of(checked: Checked, place: Place) -> Entry | None:
    """The statement at a place, in the file itself or in one that it includes."""
    block = checked.files[place.path].document.block_at(place.span.start)
    return next((entry for entry in checked.entries if entry[1] is block), None)
