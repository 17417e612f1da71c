"""Turns the rows of a table into cases for one file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from typing import Any

from logic_checker.checker import Checked
from logic_checker.diagnostics import listed
from logic_checker.formulas import fresh_name, sort_of
from logic_checker.sorts import Sort
from logic_checker.theory import Answer, Question
from logic_engine.evidence.case_tables import Case, Fault, Input
from logic_engine.formats.cases.cells import CellError, Cells, folded, matches, shortened
from logic_engine.formats.cases.columns import Column, Headings, MemberName
from logic_engine.formats.cases.notation import EXACT
from logic_engine.formats.cases.sheets import NAMELESS, Cases, Objects, read_sheet
from logic_engine.runtime.tables import CsvRow
from logic_grammar.limits import MAX_LIST_MEMBERS

_ROWS_AT_ONCE = 1_000
# Most columns repeat a few values, so each keeps the last ones that it has read.
_VALUES_KEPT = 1_024

# The index of a column, the index of its input, and what reads its cells.
_Reader = tuple[int, int, Callable[[str], Any]]


class HeaderError(Exception):
    """A column that was passed over could change any answer, so none is given."""

    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults


class CaseTable:
    """The cases of a table, which are read anew at each iteration, so that no table is held whole.

    It reads all the text once at the start, to learn how each column is written. So it raises `HeaderError` or
    `UnreadableError` before any answer is given. `ignored` has the headings of columns to pass over.
    """

    def __init__(self, checked: Checked, cases: Cases, ignored: Sequence[str] = ()) -> None:
        self._signature = checked.signature
        headings = Headings(checked, ignored)
        self._sheet, self.notes = read_sheet(cases, cache(headings.is_known), cache(headings.list_under))
        # The keys of a JSON file stand in no columns.
        self._has_columns = not (isinstance(self._sheet, Objects) and isinstance(cases, str | bytes))
        self._is_nested = isinstance(self._sheet, Objects) and bool(self._sheet.list_keys)
        self._headings = self._sheet.header.cells
        columns = self._read_header(headings)
        self._id_column = next((index for index, column in enumerate(columns) if column == "id"), None)
        self._cells = {
            index: Cells(checked.signature, column.term if isinstance(column, Input) else column, self._sheet.delimiter)
            for index, column in enumerate(columns)
            if isinstance(column, Input | Question)
        }
        self.inputs = tuple(column for column in columns if isinstance(column, Input))
        self.expecting = {index: column for index, column in enumerate(columns) if isinstance(column, Question)}
        self._name_columns = {each.sort: index for index, each in enumerate(columns) if isinstance(each, MemberName)}
        self._unnamed_columns = [index for index, heading in enumerate(self._headings) if not heading]
        self._plain: list[_Reader] = []
        self.lists: dict[Sort, list[_Reader]] = {sort: [] for sort in self._name_columns}
        for slot, index in enumerate(index for index, column in enumerate(columns) if isinstance(column, Input)):
            sort, read = self.inputs[slot].list_sort, lru_cache(_VALUES_KEPT)(self._cells[index].value)
            (self.lists.setdefault(sort, []) if sort else self._plain).append((index, slot, read))
        readers = chain(self._plain, *self.lists.values())
        self._refers_to_members = [each[:2] for each in readers if sort_of(self.inputs[each[1]].term).is_extensible]
        if self.lists and self._id_column is None:
            message = "A table with a row for each member of a list needs a column `id`, which tells its cases apart."
            raise HeaderError([Fault(self._sheet.header.line, None, None, message)])
        self.count = self.id_width = 0
        # For each id that more than one run of rows has, by `_id_key`: its spellings.
        self._scattered_ids: dict[str, list[str]] = {}
        # Whether the further rows of some case repeat its id.
        self._repeats_ids = False
        # Whether some case has several rows, as it does if the table gives each member of a list a row.
        self._has_member_rows = self._is_nested
        self._survey()
        self.notes += self._passed_over(ignored)

    def __iter__(self) -> Iterator[Case]:
        return (self._case(rows, number) for number, rows in enumerate(self._groups(), 1))

    def _read_header(self, headings: Headings) -> list[Column]:
        columns: list[Column] = []
        faults: list[Fault] = []
        first: dict[object, int] = {}
        lines = self._sheet.lines if isinstance(self._sheet, Objects) else {}
        for index, heading in enumerate(self._headings):
            try:
                columns.append(column := headings.column(heading))
                is_of_member = isinstance(column, MemberName) or (isinstance(column, Input) and column.list_sort)
                if is_of_member and self._is_nested and "." not in heading:
                    raise CellError("It is about one member of a list, so it belongs in the objects of that list.")
                subject = column.term if isinstance(column, Input) else column
                if column != "remark" and (other := first.setdefault(subject, index)) != index:
                    earlier = f"Column {other + 1}" if self._has_columns else f"The key `{self._headings[other]}`"
                    raise CellError(f"{earlier} names the same.")
            except CellError as error:
                faults.append(self._fault(lines.get(heading, self._sheet.header.line), index, error))
        if not (faults or first):
            faults.append(Fault(self._sheet.header.line, None, None, "No column names a term, an atom or a query."))
        if faults:
            raise HeaderError(faults)
        return columns

    def _passed_over(self, ignored: Sequence[str]) -> Iterator[str]:
        """A sentence about rows above the header that are more than a title, and about a misspelt `--ignore`."""
        above = () if isinstance(self._sheet, Objects) else self._sheet.rows_above()
        if lines := [str(row.line) for row in above if sum(map(bool, row.cells)) > 1]:
            which = f"Lines {', '.join(lines)} are" if lines[1:] else f"Line {lines[0]} is"
            yield f"{which} above the header, on line {self._sheet.header.line}, and not taken for a case."
        keys = [*self._headings, *(heading.partition(".")[2] for heading in self._headings)]
        if missing := [name for name in ignored if not matches(name, keys)]:
            yield f"The table has no column {listed(missing, 'or')} to ignore."

    def _survey(self) -> None:
        """The first pass: it counts the cases, and shows each column its cells."""
        groups, learners = self._groups(), [each for each in self._cells.items() if each[1].notation]
        seen: dict[str, str] = {}
        while batch := list(islice(groups, _ROWS_AT_ONCE)):
            ids = [self._id(rows[0], number) for number, rows in enumerate(batch, self.count + 1)]
            self.count += len(batch)
            self.id_width = max(self.id_width, *map(len, ids))
            sound = [row.cells for row in chain.from_iterable(batch) if not row.fault]
            for index, cells in learners:
                cells.learn({row[index] for row in sound})
            for name, rows in zip(ids, batch, strict=True) if self.lists and not self._is_nested else ():
                self._has_member_rows |= len(rows) > 1
                self._repeats_ids = self._repeats_ids or any(map(self._written_id, rows[1:]))
                if (key := _id_key(name)) in seen:
                    self._scattered_ids.setdefault(key, [seen[key]]).append(name)
                seen[key] = name

    def _groups(self) -> Iterator[list[CsvRow]]:
        """The rows of each case. With lists, those are adjacent rows that repeat the first one's `id` or have none."""
        if isinstance(self._sheet, Objects) and self._is_nested:
            yield from self._sheet.groups()
        elif not self.lists:
            yield from ([row] for row in self._sheet.rows())
        else:
            rows: list[CsvRow] = []
            for row in self._sheet.rows():
                if rows and self._written_id(row) not in ("", self._written_id(rows[0])):
                    yield rows
                    rows = []
                rows.append(row)
            yield from filter(None, [rows])

    def _written_id(self, row: CsvRow) -> str:
        has_id = self._id_column is not None and self._id_column < len(row.cells)
        return row.cells[self._id_column or 0].removesuffix(EXACT) if has_id else ""

    def _id(self, row: CsvRow, number: int) -> str:
        return self._written_id(row) or str(number)

    def _case(self, rows: Sequence[CsvRow], number: int) -> Case:
        name, line = self._id(rows[0], number), rows[0].line
        values: list[Any] = [None] * len(self.inputs)
        expected: dict[str, Answer] = {}
        faults: list[Fault] = []
        for row in rows:
            if row.fault:
                return Case(name, line, (), {}, {}, (Fault(row.line, None, None, row.fault),))
            cells = row.cells
            for index, slot, read in self._plain:
                if text := cells[index]:
                    try:
                        values[slot] = read(text) if values[slot] is None else _same(values[slot], read(text))
                    except CellError as error:
                        faults.append(self._fault(row.line, index, error))
            for index, question in self.expecting.items():
                if text := cells[index]:
                    try:
                        answer = self._cells[index].expected(question, text)
                        _same(expected.setdefault(question.label, answer), answer)
                    except CellError as error:
                        faults.append(self._fault(row.line, index, error))
            for index in self._unnamed_columns:
                if text := cells[index]:
                    message = f"`{shortened(text)}` is in a column with no heading. Name it, or head it `#`."
                    faults.append(self._fault(row.line, index, message))
        members = self._read_lists(rows, values, faults) if self.lists else {}
        if self.lists and not self._is_nested:
            faults += self._strays(rows)
        if self._scattered_ids and (spellings := self._scattered_ids.get(_id_key(name))):
            message = f"Other rows have the id `{shortened(name)}` too. The rows of one case must follow each other."
            if other := next((each for each in spellings if each != name), None):
                message = (
                    f"Other rows have the id `{shortened(other)}`, which is nearly `{shortened(name)}`. "
                    "Spell the two alike if they are one case, and otherwise change one."
                )
            faults.append(Fault(line, None, None, message))
        if self._refers_to_members:
            faults += self._resolve_members(line, values, members)
        if faults:
            faults.sort(key=lambda fault: (fault.line, fault.column or 0))
        return Case(name, line, values, members, expected, tuple(faults))

    def _strays(self, rows: Sequence[CsvRow]) -> Iterator[Fault]:
        """A row with no `id` adds a member to the case above.

        But it may have lost its id, or be a row of totals, if it says more or if other such rows repeat the id.
        """
        for row in (row for row in rows if not self._written_id(row)):
            if self._repeats_ids or row is rows[0] or any(row.cells[each[0]] for each in self._plain):
                yield self._fault(row.line, self._id_column, "Fill this in: it tells which case the row belongs to.")
        placed = {row.line for sort in self.lists for row in self._rows_of(sort, rows)}
        for row in (row for row in rows[1:] if row.line not in placed):
            yield Fault(
                row.line, None, None, "It fills no cell about a member, so it is not clear which list it adds to."
            )

    def _read_lists(self, rows: Sequence[CsvRow], values: list[Any], faults: list[Fault]) -> dict[Sort, list[str]]:
        """The members that the rows add to each list. Their cells go into `values`, and what is wrong into `faults`."""
        members: dict[Sort, list[str]] = defaultdict(list)
        taken: set[str] = set()
        for sort, readers in self.lists.items():
            name_column = self._name_columns.get(sort)
            for _, slot, _ in readers:
                values[slot] = {}
            for position, row in enumerate(self._rows_of(sort, rows), 1):
                if position > MAX_LIST_MEMBERS:
                    faults.append(
                        Fault(row.line, None, None, f"A list is past the limit of {MAX_LIST_MEMBERS:,} members.")
                    )
                    break
                try:
                    name = self._member(sort, self._member_cell(sort, row), position, taken)
                except CellError as error:
                    faults.append(self._fault(row.line, name_column, error))
                    continue
                if name not in self._signature.symbols:
                    members[sort].append(name)
                for index, slot, read in readers:
                    if text := row.cells[index]:
                        try:
                            values[slot][name] = read(text)
                        except CellError as error:
                            faults.append(self._fault(row.line, index, f"For `{name}`: {error}"))
        return dict(members)

    def _rows_of(self, sort: Sort, rows: Sequence[CsvRow]) -> Iterator[CsvRow]:
        """The rows that hold a member of the list.

        Those are the rows that name one or fill a cell about one. In a table of one list, so is a row with all such
        cells empty, unless it is the case's only row, or its first and the others name their members.
        """
        has_names = sort in self._name_columns
        if len(self.lists) == 1 and len(rows) > 1 and not has_names:
            return iter(rows)
        indexes = [*([self._name_columns[sort]] if has_names else []), *(index for index, _, _ in self.lists[sort])]
        is_each_a_member = len(self.lists) == 1
        return (row for row in rows if (is_each_a_member and row is not rows[0]) or any(row.cells[i] for i in indexes))

    def _member_cell(self, sort: Sort, row: CsvRow) -> str:
        """The row's name for its member. Raises `CellError` if the cell may rather count or list several members."""
        if (index := self._name_columns.get(sort)) is None:
            return ""
        text, heading = row.cells[index], self._headings[index]
        may_be_several = (text.isdecimal() and text != "1") or "," in text or ";" in text
        if may_be_several and not self._has_member_rows and matches(heading, [sort.name]):
            raise CellError(
                f"`{shortened(text)}` may stand for several members, or for none. Give each member a row. "
                f"If it names one member, head the column `{heading} id`."
            )
        return text

    def _member(self, sort: Sort, text: str, position: int, taken: set[str]) -> str:
        """The name of a member, which is added to `taken`. One with no name, or with only a number, is `bag2`."""
        symbols = self._signature.symbols
        if text in ("", NAMELESS) or text.isdecimal():
            name = f"{sort.name.lower()}{text if text.isdecimal() else position}"
            name = fresh_name(f"{name}_", set(symbols)) if name in symbols else name
        elif "`" in text or not text.isprintable():
            raise CellError("A name has no backquote and no line break.")
        elif own := matches(text, (constant.name for constant in self._signature.constants(sort))):
            name = own[0]
        elif (name := text) in symbols:
            raise CellError(f"The file uses the name `{name}` for something else. Give this member another.")
        if name in taken:
            raise CellError(f"The case already has a member called `{shortened(name)}`.")
        taken.add(name)
        return name

    def _resolve_members(self, line: int, values: list[Any], members: dict[Sort, list[str]]) -> Iterator[Fault]:
        """A cell can name a member of one of its case's lists, which is known only once all its rows are read."""
        for index, slot in self._refers_to_members:
            sort, filled = sort_of(self.inputs[slot].term), values[slot]
            names = [*(constant.name for constant in self._signature.constants(sort)), *members.get(sort, ())]
            cells = filled if isinstance(filled, dict) else {} if filled is None else {"": filled}
            for key, text in cells.items():
                found = matches(text, names) or matches(f"{sort.name}{text}", names)
                if len(found) == 1:
                    cells[key] = found[0]
                else:
                    have = f"This case has {listed(names[:9])}." if names else "This case has none."
                    yield self._fault(line, index, f"Expected a `{sort.name}`, found `{shortened(text)}`. {have}")
            values[slot] = cells.get("", filled)

    def _fault(self, line: int, index: int | None, cause: object) -> Fault:
        if index is None:
            return Fault(line, None, None, str(cause))
        return Fault(
            line, index + 1 if self._has_columns else None, shortened(self._headings[index]) or None, str(cause)
        )


def _id_key(name: str) -> str:
    """What `ann`, `ANN` and `ann.` have in common. Rows under such ids were probably meant as one case."""
    return folded(name).rstrip(".,")


def _same(earlier: object, value: object) -> object:
    if earlier != value:
        raise CellError("An earlier row of the same case has another value in this column.")
    return value
