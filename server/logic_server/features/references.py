"""References and renaming, across all the files that share a name through `include`."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from logic_checker.checker import Checked
from logic_checker.diagnostics import Place
from logic_checker.formulas import is_asking
from logic_checker.labels import row_named
from logic_checker.tables import row_label, table_and_row
from logic_engine.runtime.errors import LogicError
from logic_grammar import syntax
from logic_grammar.text import Edit
from logic_grammar.words import QUESTION_WORDS, written
from logic_server.features.built_ins import SORTS
from logic_server.features.names import Occurrence, mentions_in, occurrence_at, occurrences_of

_VERDICTS = ("none", "ambiguous", "contradictory", "undecided")


def _sharing(checked: Checked, occurrence: Occurrence, others: Iterable[Checked]) -> list[tuple[Checked, Occurrence]]:
    """Every occurrence of a name in `checked` and in those `others` that share it, each with the check that sees it.

    Two files share the name if they see one occurrence in common, or are linked by files that do.
    """
    found = [(checked, each) for each in occurrences_of(checked, occurrence)]
    if occurrence.is_local:
        return found
    places = {each.place for _, each in found}
    waiting = [{each.place: (other, each) for each in occurrences_of(other, occurrence)} for other in others]
    while joining := [seen for seen in waiting if not places.isdisjoint(seen)]:
        waiting = [seen for seen in waiting if places.isdisjoint(seen)]
        places.update(*joining)
        found += [pair for seen in joining for pair in seen.values()]
    return found


def references(checked: Checked, offset: int, others: Iterable[Checked] = ()) -> list[Place]:
    """Every place where the name at the cursor stands, with its declaration among them."""
    occurrence = occurrence_at(checked, offset)
    return sorted({each.place for _, each in _sharing(checked, occurrence, others)}) if occurrence else []


def renamable(checked: Checked, offset: int) -> Occurrence:
    """The name at the cursor. Raises `LogicError` if there is none, or it cannot be renamed."""
    if not (occurrence := occurrence_at(checked, offset)):
        raise LogicError("There is no name here to rename.")
    namespace, name = occurrence.mention[:2]
    if namespace == "built-in" or (namespace == "sort" and name in SORTS and not checked.definition("sort", name)):
        raise LogicError(f"`{name}` is built in.")
    if namespace == "label" and row_named(name, checked.labels):
        raise LogicError("A row is named after its table. Rename the table.")
    return occurrence


def rename(checked: Checked, offset: int, typed: str, others: Iterable[Checked] = ()) -> dict[str, list[Edit]]:
    """The edits for each path. Refuses a name that would make two things one."""
    occurrence = renamable(checked, offset)
    name = unicodedata.normalize("NFC", typed.strip().removeprefix("`").removesuffix("`"))
    if not name or any(character in name for character in "`\r\n"):
        raise LogicError("A name is not empty, and has no backquote or line break.")
    found = _sharing(checked, occurrence, others)
    if name != occurrence.mention.name:
        for seen_from, each in found:
            _require_free(name, seen_from, each)
        for seen_from in {id(each): each for each, _ in found}.values():
            if captured := next(_captured(name, seen_from, occurrence), None):
                raise LogicError(f"`{name}` has its built-in meaning in {_where(captured)}, and would lose it.")
    spellings = {each.place: _spelling(name, seen_from, each) for seen_from, each in found}
    for seen_from in {id(each): each for each, _ in found}.values() if occurrence.mention.namespace == "label" else ():
        spellings |= _renamed_rows(seen_from, occurrence.mention.name, name)
    edits: dict[str, list[Edit]] = {}
    for place, spelling in sorted(spellings.items()):
        edits.setdefault(place.path, []).append(Edit(place.span, spelling))
    return edits


def _renamed_rows(checked: Checked, table: str, name: str) -> Iterator[tuple[Place, str]]:
    """The citations of a table's rows, such as `postage row 2`, each with its text once the table has this name."""
    for file, block, result in checked.entries:
        for cited, _ in result.label_uses:
            if (row := table_and_row(cited.text)) and row[0] == table and row_named(cited.text, checked.labels):
                yield file.place(block, cited.span), written(row_label(name, row[1]))


def _spelling(name: str, checked: Checked, occurrence: Occurrence) -> str:
    """How to write the new name at an occurrence.

    After a word such as `value`, the name `alternative` needs backquotes, or it would start an `alternative` clause.
    """
    asking = (each for each in mentions_in(checked, occurrence.entry) if each.namespace == "built-in")
    is_ambiguous = name == "alternative" and any(each.name in QUESTION_WORDS for each in asking)
    return f"`{name}`" if is_ambiguous else written(name)


def _where(place: Place) -> str:
    return f"{PurePath(place.path).name}, line {place.start.line}"


def _captured(name: str, checked: Checked, occurrence: Occurrence) -> Iterator[Place]:
    """The uses of a word that is not reserved, which a declaration of that name would take over."""
    namespace = occurrence.mention.namespace
    rival = {"sort": "sort", "symbol": "built-in", "variable": "built-in"}.get(namespace)
    for entry in [occurrence.entry] if occurrence.is_local else checked.entries:
        file, block, result = entry
        if namespace != "sort" or name in SORTS:
            uses = (each for each in mentions_in(checked, entry) if (each.namespace, each.name) == (rival, name))
            yield from (file.place(block, each.span) for each in uses)
        if namespace == "symbol" and isinstance(question := block.statement, syntax.Question) and question.expect:
            answer = question.expect.answer
            if answer == syntax.Name(name) and any(map(is_asking, result.formulas.values())):
                yield file.place(block, answer.span)


def _require_free(name: str, checked: Checked, occurrence: Occurrence) -> None:
    """Raises `LogicError` if renaming this occurrence to `name` would clash with a name that is in use."""
    namespace = occurrence.mention.namespace
    if (namespace == "sort" and name in ("Thing", "Int")) or (namespace == "local" and name.lower() in _VERDICTS):
        raise LogicError(f"`{name}` is built in.")
    # A variable and a symbol with one name in one statement could hide each other.
    rivals = ("symbol", "variable") if namespace in ("symbol", "variable") else (namespace,)
    alike = (each for each in mentions_in(checked, occurrence.entry) if each.name == name and each.namespace in rivals)
    clash = next((Occurrence(occurrence.entry, each).place for each in alike), None)
    if clash := checked.definition(namespace, name) or clash:
        raise LogicError(f"`{name}` is already used in {_where(clash)}.")
