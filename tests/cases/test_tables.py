"""Tables as spreadsheets save them give the cases of a clean one, or a message with the place and the cause."""

import csv
import datetime
import gzip
import io
import json
import zipfile

import openpyxl
import pytest

import logiclang
from logic_checker.formulas import negation, show, sort_of
from logic_checker.values import value_text
from logic_engine.evidence.results import show_answer
from logic_engine.formats.cases.table import CaseTable, HeaderError
from logic_engine.runtime.files import UnreadableError
from logic_engine.runtime.tables import csv_line
from support import checked, run

FILE = checked("""
    sort Person
    sort Seat = {first_class, economy}
    sort Group = {A, B12}
    const group: Group
    sort Bags = 0..3
    const ann: Person
    const fare, refund: Real
    const miles: Int
    const bags: Bags
    const seat: Seat
    const booked: Date
    func age(Person): Int
    closed pred Flex
    pred Knows(Person, Person)
    rule refund = fare / 2
    query refund: value refund
    query flexible: Flex
    query fare: maximum fare
    query which_seats: which s: Seat. s != seat
""")
CLEAN = [
    ("A", ["fare = 1234.5", "Flex", "booked = 2027-03-04", "age(ann) = 40"], {"refund": "-12.25"}),
    ("B", ["not Flex", "seat = first_class"], {}),
]


def cases(text):
    return list(CaseTable(FILE, text.encode()))


def said(table):
    """For each case: its id, what its filled cells say, and the answers that it expects."""

    def formula(term, value):
        if isinstance(value, bool):
            return show(term if value else negation(term))
        return f"{show(term)} = {value_text(sort_of(term), value)}"

    def formulas(case):
        pairs = zip(table.inputs, case.values, strict=False)
        return [formula(column.term, value) for column, value in pairs if value is not None]

    return [
        (case.id, formulas(case), {key: show_answer(each) for key, each in case.expected.items()}) for case in table
    ]


def column(heading, *cells, delimiter=";"):
    """What each cell says, or its fault."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["id", heading], *(["x", cell] for cell in cells)])
    table = CaseTable(FILE, text.getvalue().encode())
    pairs = zip(table, said(table), strict=True)
    return [
        case.faults[0].message if case.faults else [*cells, *answers.values()][0] for case, (_, cells, answers) in pairs
    ]


@pytest.mark.parametrize(
    "text",
    [
        "id,given fare,Flex,booked,age(ann),seat,refund\nA,1234.50,yes,2027-03-04,40,,-12.25\nB,,no,,,first_class,\n",
        "\ufeffID;(Fare);FLEX;Booked;Age(Ann);Seat;Refund\r\nA;1.234,50;WAHR;2027-03-04;40,0;;−12,25\r\n;;;;;;\r\n"
        "B;;FALSCH;;;First class;\r\n",
        "[Draft] Refunds, by fare\r\rid\tgiven fare\tflex\tbooked\tage( ann )\tseat\texpect refund\t# note\r"
        'A\t1\u00a0234.5\tTRUE\t2027-03-04 00:00:00\t40\t\t-49/4\t"two\rlines"\rB\t\tFALSE\t\t\tFIRST_CLASS\t\t\r',
        'sep=,\nFlex,,,\n,id, given fare ,Flex,booked,age(ann),seat,refund,,\n,A, "1,234.5",1,2027/3/4,+40,,-12.25,,\n'
        "\n,B,,0,,,first_class,,,",
        "id,given fare,Flex,booked,age(ann),seat,refund\nA,1234.5,y,2027-03-04,40,,-12.25,\nB,,N,,,first_class,,\n",
    ],
)
def test_each_way_of_saving_gives_the_same_cases(text, tmp_path):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert said(CaseTable(FILE, str(tmp_path / "t.csv"))) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("rows_above", [0, 20_000])
def test_each_encoding_that_spreadsheets_save(encoding, rows_above):
    text = "id\tgiven fare\r\n" + "a\t1\r\n" * rows_above + "Zoë\t€12\r\n"
    assert said(CaseTable(FILE, text.encode(encoding)))[-1] == ("Zoë", ["fare = 12"], {})


def workbook(merged=(), formats=(), **sheets):
    """A sheet called `old` is hidden. `merged` and `formats` are for the last sheet."""
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "old" else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for cell, code in formats:
        sheet[cell].number_format = code
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_workbook_gives_the_same_cases():
    rows = [
        ["Refunds"],
        [],
        [None, "id", "given fare", "Flex", "booked", "age(ann)", "seat", "refund"],
        [None, "A", 1234.5, True, datetime.datetime(2027, 3, 4), 40, None, -12.25],
        [None, "B", None, False, None, None, "First\nclass"],
    ]
    table = CaseTable(FILE, workbook(notes=[["Read me"]], claims=rows, old=[["id", "miles"], ["x", 1]]))
    assert (said(table), [case.line for case in table]) == (CLEAN, [4, 5])
    assert table.notes == ["Only the sheet `claims` was run, and not `old`."]


def test_a_hidden_sheet_is_not_run_in_place_of_the_one_that_shows():
    book = workbook(old=[["id", "miles", "Flex"], ["x", 1, True]], new=[["id", "miles"], ["y", 2]])
    assert said(CaseTable(FILE, book)) == [("y", ["miles = 2"], {})]


def test_of_several_sheets_of_cases_one_must_be_named(tmp_path):
    (file := tmp_path / "a.logic").write_text("const n: Int\nquery twice: value 2 * n\n")
    (book := tmp_path / "b.xlsx").write_bytes(workbook(jan=[["n", "twice"], [1, 2]], feb=[["n", "twice"], [2, 5]]))
    with pytest.raises(logiclang.LogicError, match="`jan` and `feb` each look like a table of cases"):
        logiclang.run_file(file, book)
    with pytest.raises(logiclang.LogicError, match="no sheet `mar`"):
        logiclang.run_file(file, book, sheet="mar")
    assert logiclang.run_file(file, book, sheet="jan")[0].answers == {"twice": "2"}
    done = run("logic", "run", file, "--cases", book, "--sheet", "feb")
    assert done.returncode == 1 and "Expected `5`, but `twice` is `4`" in done.stdout


def test_a_merged_cell_holds_for_all_that_it_covers_unless_it_is_a_title():
    rows = [["Miles"], ["id", "Flex", "miles", "bags"], ["A", True, 2], ["B", None, 5]]
    table = CaseTable(FILE, workbook(claims=rows, merged=["A1:D1", "B3:B4", "C3:D3"]))
    assert said(table) == [("A", ["Flex", "miles = 2", "bags = 2"], {}), ("B", ["Flex", "miles = 5"], {})]


def test_a_column_that_is_formatted_in_two_currencies_is_refused():
    rows = [["given fare", "miles"], [1.234, 1], [-3, 2]]
    euros, dollars = "#,##0.00 [$€-407]", '"$"#,##0'
    apart = workbook(claims=rows, formats=[("A2", euros), ("A3", euros), ("B2", dollars), ("B3", "[$-409]0")])
    assert [cells for _, cells, _ in said(CaseTable(FILE, apart))] == [
        ["fare = 1.234", "miles = 1"],
        ["fare = -3", "miles = 2"],
    ]
    mixed = CaseTable(FILE, workbook(claims=rows, formats=[("A2", euros), ("A3", dollars)]))
    assert ["mixes `$` and `€`" in case.faults[0].message for case in mixed] == [True, True]


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(("computes", "cell"), [(True, "<f>1+1</f><v>0</v>"), (False, "<f>1+1</f>")])
def test_a_formula_that_a_program_wrote_and_nothing_computed_has_no_value(computes, cell):
    archive = zipfile.ZipFile(io.BytesIO(workbook(claims=[["miles"]])))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    rows = f"<row><c><v>7</v></c><c>{cell}</c></row><row><c><v>8</v></c><c><f>1+1</f><v>2</v></c></row>"
    head = "".join(f'<c t="inlineStr"><is><t>{each}</t></is></c>' for each in ("id", "miles"))
    parts["xl/worksheets/sheet2.xml"] = f"<worksheet><sheetData><row>{head}</row>{rows}</sheetData></worksheet>"
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace('CalcOnLoad="1"', f'CalcOnLoad="{computes:d}"')
    unsaved, saved = CaseTable(FILE, zipped(parts))
    assert "Save the formula's value" in unsaved.faults[0].message and saved.values == [2]


def test_an_ods_file_s_errors_and_merged_cells_are_no_empty_cells():
    def ods(text, attributes):
        cells = [("miles", ""), (text, attributes)]
        cell = '<table:table-cell office:value-type="string" {1}><text:p>{0}</text:p></table:table-cell>'
        rows = "".join(f"<table:table-row>{cell.format(*each)}</table:table-row>" for each in cells)
        return zipped(
            {
                "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
                "META-INF/manifest.xml": "<manifest:manifest/>",
                "content.xml": f'<table:table table:name="s">{rows}</table:table>',
            }
        )

    assert said(CaseTable(FILE, ods("5", 'table:number-rows-spanned="1"'))) == [("1", ["miles = 5"], {})]
    (failed,) = CaseTable(FILE, ods("#DIV/0!", 'office:string-value="" calcext:value-type="error"'))
    assert "could not work this cell out" in failed.faults[0].message
    with pytest.raises(UnreadableError, match="merged over several rows"):
        CaseTable(FILE, ods("5", 'table:number-rows-spanned="2"'))


def test_a_workbook_s_numbers_are_exact_and_its_errors_are_no_empty_cells():
    cells = [1.234, 1.1 * 3, "#DIV/0!", "=1+1"]
    table = CaseTable(FILE, workbook(claims=[["id", "given fare"], *([7, cell] for cell in cells)]))
    assert said(table)[:2] == [("7", ["fare = 1.234"], {}), ("7", ["fare = 3.3"], {})]
    error, unsaved = (case.faults[0].message for case in list(table)[2:])
    assert "could not work this cell out" in error and "Save the formula's value" in unsaved


@pytest.mark.parametrize("form", ["lines", "array", "indented", "mappings"])
def test_json_and_mappings_give_the_same_cases(form):
    objects = [
        {"id": "A", "given fare": 1234.5, "Flex": True, "booked": "2027-03-04", "age(ann)": 40, "refund": -12.25},
        {"id": "B", "given fare": None, "Flex": False, "seat": "first_class"},
    ]
    texts = {"lines": "\n".join(map(json.dumps, objects)), "array": json.dumps(objects)}
    texts["indented"] = json.dumps(objects, indent=2)
    assert said(CaseTable(FILE, texts[form].encode() if form in texts else objects)) == CLEAN


def test_what_is_wrong_in_json_is_reported_with_its_line():
    lines = [
        '{"id": 1.001, "given fare": 1.234}',
        '{"miles": 1',
        '{"miles": 1, "miles": 2}',
        "",
        "[1]",
        '{"miles": {"a": 1}}',
    ]
    first, *others = table = CaseTable(FILE, "\n".join(lines).encode())
    assert said(table)[0] == ("1.001", ["fare = 1.234"], {}) and not first.faults
    causes = ["2: This is not valid JSON", "3: An object has the key `miles` twice", "5: A case is an", "6 (`miles`)"]
    assert all(f"line {cause}" in str(case.faults[0]) for case, cause in zip(others, causes, strict=True))
    with pytest.raises(HeaderError) as raised:
        CaseTable(FILE, b'[\n{"miles": 1},\n{"mile": 2}\n]')
    assert str(raised.value.faults[0]) == "line 3 (`mile`): It names no term, atom or query. Did you mean `miles`?"


@pytest.mark.parametrize(
    ("heading", "cells", "delimiter", "value"),
    [
        ("given fare", ["$24,000"], ",", "24000"),
        ("given fare", ["-£1,250.50", "3"], ",", "-1250.5"),
        ("given fare", ["($1,250)"], ",", "-1250"),
        ("given fare", ["24.000 €"], ";", "24000"),
        ("given fare", ["12,5\u00a0EUR"], ";", "12.5"),
        ("given fare", ["$3.459"], ",", "3.459"),
        ("given fare", ["5%", "0.1"], ",", "0.05"),
        ("given fare", ["12,5 %"], ";", "0.125"),
        ("given fare", ["−2,5E−03"], ";", "-0.0025"),
        ("miles", ["30,000"], ",", "30000"),
        ("miles", ["1.250"], ";", "1250"),
        ("booked", ["04/03/2027", "20/03/2027"], ",", "2027-03-04"),
        ("booked", ["3/4/2027 0:00", "3/20/2027"], ",", "2027-03-04"),
        ("booked", ["03.03.2027"], ";", "2027-03-03"),
        ("booked", ["4-Mar-2027"], ",", "2027-03-04"),
        ("booked", ["March 4, 2027"], ",", "2027-03-04"),
        ("group", ["a"], ",", "A"),
    ],
)
def test_a_cell_as_a_spreadsheet_shows_it(heading, cells, delimiter, value):
    assert column(heading, *cells, delimiter=delimiter)[0].endswith(f" = {value}")


def test_an_amount_of_one_digit_leaves_the_process_able_to_read_a_gzip_file():
    """The name in a gzip header ends with a zero byte, whose one shared copy `quicktions.Fraction("3")` overwrites."""
    with gzip.GzipFile("words.csv", "wb", fileobj=(packed := io.BytesIO())) as file:
        file.write(b"words")
    assert column("given fare", "$3")[0].endswith(" = 3")
    assert gzip.decompress(packed.getvalue()) == b"words"


@pytest.mark.parametrize(
    ("heading", "cells", "cause"),
    [
        ("given fare", ["$12", "€12"], "mixes `$` and `€`"),
        ("given fare", ["5", "5%"], "has percentages"),
        ("given fare", ["1,659 €"], "thousands or decimals"),
        ("booked", ["04/03/2027", "20/03/2027", "03/20/2027"], "has both orders"),
    ],
)
def test_a_column_that_is_really_ambiguous_is_refused(heading, cells, cause):
    assert cause in column(heading, *cells)[0]


@pytest.mark.parametrize(
    ("heading", "cells", "delimiter", "first"),
    [
        ("given fare", ["1.234"], ",", "fare = 1.234"),
        ("given fare", ["1,234", "0,125"], ";", "fare = 1.234"),
        ("given fare", ["1.234", "12.5"], ";", "fare = 1.234"),
        ("given fare", ["1,234", "2,500.75"], ",", "fare = 1234"),
        ("given fare", ["1.234", "1.000.000"], ";", "fare = 1234"),
        ("given fare", ["1,234E+03"], ";", "fare = 1234"),
        ("given fare", ["1,234"], ",", None),
        ("given fare", ["1,234"], ";", None),
        ("given fare", ["1.234"], "\t", None),
        ("given fare", ["1.234", "12,5"], ",", None),
        ("given fare", ["1,234", "12,5", "12.5"], ";", None),
        ("miles", ["2.000"], ",", None),
    ],
)
def test_a_mark_before_three_digits_is_read_only_as_its_column_shows(heading, cells, delimiter, first):
    found = column(heading, *cells, delimiter=delimiter)[0]
    assert found == first if first else "may set off thousands or decimals" in found


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("booked", "03/04/2027", "the day and the month may be either way round"),
        ("booked", "2027-02-29", "no day `2027-02-29`"),
        ("booked", "2027-03-04 17:30", "no time of day"),
        ("booked", "46450", "count of days"),
        ("booked", "20/03/27", "with its century"),
        ("given fare", "12 kg", "no unit"),
        ("given fare", "--12", "Expected a plain number"),
        ("miles", "100%", "0.05"),
        ("group", "A-", "Expected a member"),
        ("group", "-A", "Expected a member"),
        ("group", "B1-2", "Expected a member"),
        ("given fare", "1.2E+11", "in full"),
        ("given fare", "1,23,4", "Expected a plain number"),
        ("given fare", "1/0", "Expected a plain number"),
        ("given fare", "9" * 5000, "at most 1,000 digits"),
        ("given fare", "n/a", "Leave the cell empty"),
        ("miles", "2.5", "a whole number"),
        ("bags", "4", "from 0 to 3"),
        ("seat", "econmy", "Did you mean `economy`?"),
        ("Flex", "maybe", "`yes` or `no`"),
        ("flexible", "12", "`yes` or `no`"),
        # A cell is a value, never a formula.
        ("given fare", "1 or true", "Expected a plain number"),
        ("given fare", "refund", "Expected a plain number"),
        ("seat", "economy\nfact false", "Expected a member"),
        ("Flex", "true and Knows(ann, ann)", "`yes` or `no`"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_cell_is_refused_with_the_cause(heading, cell, cause):
    assert cause in column(heading, cell)[0]


def test_expected_answers():
    assert column("flexible", "Yes", "0", "UNKNOWN") == ["true", "false", "unknown"]
    assert column("expect fare", "87,50", "None", "'-1/3") == ["87.5", "none", "-1/3"]
    assert column("Which seats", "{}", "first class, Economy", "undecided") == [
        "{}",
        "{economy, first_class}",
        "undecided",
    ]


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("bokked", "Did you mean `booked`?"),
        ("flexibel", "Did you mean `flexible`?"),
        ("Age", "Did you mean `age(ann)`?"),
        ("age(anne)", "Did you mean `ann`?"),
        ("customer notes", "start its heading with `#`"),
        ("fare", "Write `given fare` or `expect fare`"),
        ("Knows(ann", "double quotes"),
        ("Flex or Knows(ann, ann)", "one term or atom"),
        ("economy", "is a value"),
        ("MILES", "Column 2 names the same"),
    ],
)
def test_a_bad_heading_stops_the_run(heading, cause):
    with pytest.raises(HeaderError) as raised:
        cases(f"A title\nid;miles;{heading}\n1;2;3\n")
    (fault,) = raised.value.faults
    assert (fault.line, fault.column) == (2, 3)
    assert cause in fault.message


def test_a_row_whose_cells_may_have_moved_is_not_read():
    found = cases('id,miles,bags\na,1,2\nb,1,5,\nc,1\nd,"1"2,3\ne,,\nf,1,2\ng,"1,2\nh,1,2\n')
    assert [case.line for case in found if case.faults] == [3, 4, 5, 8]
    assert "all to line 9 is passed over" in found[-1].faults[0].message


def test_one_column_may_have_decimal_commas():
    assert said(CaseTable(FILE, b"given fare\n12,5\n")) == [("1", ["fare = 12.5"], {})]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\n;;\n", "empty"),
        ("id,miles\né,1\n".encode() + b"a,1\n" * 20_000 + b"\xe9,2\n", "Line 20003"),
        (b"PK\x03\x04 and no more", "as a workbook"),
        (b'[{"id": 1},\n{"id": }]', "Line 2: This is not valid JSON"),
    ],
    ids=["empty", "mixed encodings", "cut workbook", "broken array"],
)
def test_what_is_no_table_is_refused_before_any_case(data, cause, tmp_path):
    (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(UnreadableError, match=cause):
        CaseTable(FILE, str(tmp_path / "t.csv"))


def test_written_text_is_no_formula():
    cells = ["=1+1", "+1", "-1/3", "@a", " =A1", "a;=1", "-12.5", "-3", "a-b", "2027-03-20"]
    assert next(csv.reader([csv_line(cells)])) == ["'=1+1", "'+1", "'-1/3", "'@a", "' =A1", "a;'=1", *cells[6:]]
