"""Tables: what their rows mean, what is said of a faulty one, and how they are laid out."""

from itertools import product
from random import Random

import pytest

from logic_engine.evidence.results import show_answer
from logic_grammar import limits
from logic_grammar.formatter import format_text
from logic_grammar.parser import parse_statement
from logic_grammar.printer import print_statement
from support import answers, checked, codes, run, solved

NAMES = """\
sort Zone = {local, national, abroad}
const zone: Zone
const weight, price, days: Int
pred Member
"""
ZONES = ("local", "national", "abroad")


def random_row(chance):
    """Its cells as they are written, the same rule written out, and a function from a case to what the row gives."""
    zones, (low, high) = chance.sample(ZONES, 2), sorted(chance.sample(range(4), 2))
    conditions = [
        chance.choice([("-", "true", lambda _: True), *choices])
        for choices in (
            [
                (zones[0], f"zone = {zones[0]}", lambda zone: zone == zones[0]),
                (f"!= {zones[0]}", f"zone != {zones[0]}", lambda zone: zone != zones[0]),
                (", ".join(zones), f"(zone = {zones[0]} or zone = {zones[1]})", lambda zone: zone in zones),
            ],
            [
                (f"{low}..{high}", f"{low} <= weight and weight <= {high}", lambda weight: low <= weight <= high),
                (f"> {low} and ≤ {high}", f"{low} < weight and weight <= {high}", lambda weight: low < weight <= high),
                (f"< {high}", f"weight < {high}", lambda weight: weight < high),
            ],
            [("true", "Member", bool), ("false", "not Member", lambda member: not member)],
        )
    ]
    results = {name: chance.choice([None, (0, 1), (0, -2), (2, 1)]) for name in ("price", "days")}
    results = {name: pair for name, pair in results.items() if pair} or {"price": (0, 1)}
    terms = {name: f"{times} * weight + {plus}" if times else str(plus) for name, (times, plus) in results.items()}
    cells = (
        f"| {' | '.join(cell for cell, _, _ in conditions)} || {terms.get('price', '-')} | {terms.get('days', '-')} |"
    )
    condition = " and ".join(formula for _, formula, _ in conditions)
    rule = f"{condition} -> {' and '.join(f'{name} = {term}' for name, term in terms.items())}"

    def gives(case):
        applies = all(test(value) for (_, _, test), value in zip(conditions, case, strict=True))
        return {name: times * case[1] + plus for name, (times, plus) in results.items()} if applies else {}

    return cells, rule, gives


def price_in(case, usual, special):
    values = {}
    for name in ("price", "days"):
        stronger, weaker = ({gives(case).get(name) for _, _, gives in rows} - {None} for rows in (special, usual))
        values[name] = stronger or weaker
    if any(len(found) > 1 for found in values.values()):
        return "contradictory"
    return str(*values["price"]) or "unknown"


@pytest.mark.parametrize("seed", range(12))
def test_tables_answer_as_their_rules_written_out_and_as_a_reader_would(seed):
    chance = Random(seed)
    usual, special = ([random_row(chance) for _ in range(size)] for size in (4, 2))
    usual[0], special[0] = (
        next(row for row in iter(lambda: random_row(chance), 0) if "price =" in row[1]) for _ in "12"
    )
    head = "  | zone | weight | Member || price | days |\n"
    tables = "".join(
        f"table {label}\n{head}" + "".join(f"  {cells}\n" for cells, _, _ in rows)
        for label, rows in (("usual", usual), ("special overrides usual", special))
    )
    rules = "".join(f"rule u{number}: {rule}\n" for number, (_, rule, _) in enumerate(usual))
    for number, (_, rule, _) in enumerate(special):
        shared = [
            at
            for at, row in enumerate(usual)
            if any(f"{n} =" in row[1] and f"{n} =" in rule for n in ("price", "days"))
        ]
        rules += f"rule s{number}{' overrides ' * bool(shared)}{', '.join(f'u{at}' for at in shared)}: {rule}\n"
    cases = chance.sample(list(product(ZONES, range(4), (True, False))), 6)
    asked = "".join(
        f"query q{number}: value price\n  given zone = {zone} and weight = {weight} and {'not ' * (not member)}Member\n"
        for number, (zone, weight, member) in enumerate(cases)
    )
    asked += "query open: value price\n  given weight = 1\n"
    found = answers(NAMES + tables + asked)
    assert found == answers(NAMES + rules + asked)
    assert [show_answer(found[f"q{at}"]) for at in range(6)] == [price_in(case, usual, special) for case in cases]
    for table in (block.statement for block in checked(tables).document.blocks):
        assert parse_statement(print_statement(table)) == table


POSTAGE = """\
table postage
  | zone     || price |
  |----------||-------|
  | local    || 3     |
  | national || 5     |
"""


def test_a_proof_cites_the_row_and_the_kernel_has_checked_it():
    text = f"{NAMES}{POSTAGE}query q: value price\n  given zone = national\n"
    (result,) = solved(text, proofs=True).results
    row, given = result.premises
    assert (row.label, row.place.span.of(text), given.label) == ("postage row 2", "| national || 5     |", "given")
    assert all(attempt.proof.kind != "z3" for attempt in result.attempts)


def test_the_reasons_give_the_row_that_applies_however_far_down_it_is():
    rows = "".join(f"  | {number} || {number} |\n" for number in range(1, 21))
    text = f"{NAMES}table t\n  | weight || price |\n{rows}default d: price = 0\nquery q: price = 0 or Member"
    (reason,) = solved(f"{text}\n  given weight = 18", proofs=True).results[0].reasons
    assert [(rule.premise.label, rule.state) for rule in reason.rules] == [("t row 18", "applies"), ("d", "overridden")]


def test_a_variant_has_the_rows_as_rules_and_the_same_answer(tmp_path):
    table = "table t overrides r\n  | zone || price | days |\n  | local || 1 | - |\n  | abroad || - | 2 |\n"
    asked = "query q: value price\n  given zone = local\n  expect 1\n"
    (tmp_path / "post.logic").write_text(f"{NAMES}{table}rule r: price = 0\n{asked}")
    done = run("logic", "vary", "post.logic", "--count", 2, "--changes", "reorder", "--out", "new", cwd=tmp_path)
    variants = [path.read_text() for path in (tmp_path / "new").iterdir()]
    assert (done.returncode, [show_answer(answers(text)["q"]) for text in variants]) == (0, ["1", "1"])


def test_a_label_names_the_whole_table_or_one_row():
    asked = "query q{}: value price\n  given zone = national\n  without {}\n"
    text = "".join(asked.format(*each) for each in enumerate(["postage", "`postage row 1`", "`postage row 2`"]))
    assert list(map(show_answer, answers(NAMES + POSTAGE + text).values())) == ["unknown", "5", "unknown"]
    assert "undeclared-name" in codes(checked(NAMES + POSTAGE + asked.format(0, "`postage row 3`")))


@pytest.mark.parametrize("cited", ["postage", "`postage row 2`"])
def test_a_plan_cites_a_table_or_a_row(cited):
    plan = f"fact f: zone = national\nquery q: price = 5\nplan p for q\n  s1: price = 5 by f, {cited}\n"
    report = solved(NAMES + POSTAGE + plan)
    assert (codes(report), report.traces[0].is_sound) == ([], True)


@pytest.mark.parametrize(
    ("lines", "code", "at", "said"),
    [
        ("| zone || price |\n| locl || 1 |", "undeclared-name", "locl", "`local`"),
        ("| zon || price |\n| local || 1 |\n| abroad || 2 |", "undeclared-name", "zon", "`zone`"),
        ("| zone || price |\n| 3 || 1 |", "sort-mismatch", "3", "`Zone`"),
        ("| zone || price |\n| < 3 || 1 |", "sort-mismatch", "< 3", "Expected a number"),
        ("| zone || price |\n| true || 1 |", "sort-mismatch", "true", "Expected a value"),
        ("| Member || price |\n| 1 || 1 |", "sort-mismatch", "1", "`true`, `false` or `-`"),
        ("| zone || 2 * price |\n| local || 1 |", "sort-mismatch", "2 * price", "what the rows decide"),
        ("| zone || price |\n| local | 2 || 1 |", "syntax", "| local | 2 || 1 |", "2 cells left of `||`"),
        ("| zone || price | days |\n| local || 1 |", "syntax", "| local || 1 |", "1 cell right of `||`"),
        ("| zone | price |\n| local | 1 |", "syntax", "| zone | price |", "no `||`"),
        ("| zone || price |\n| local ||  |", "syntax", "||  |", "empty"),
        ("| zone || price |\nlocal || 1 |", "syntax", "local", "start of this row"),
        ("| zone || price |\n| local || 1,200 |", "syntax", "1,200", "no comma"),
        ("| zone || price |", "syntax", "t", "no rows"),
        ("| weight || price |\n| 10-20 || 1 |", "suspicious-formula", "10-20", "`10..20`"),
        ("| weight || price |\n| 20..10 || 1 |", "suspicious-formula", "20..10", "empty"),
        ("| weight || price |\n| 1,000 || 1 |", "suspicious-formula", "1,000", "comma"),
    ],
)
def test_a_fault_is_reported_once_and_at_its_cell(lines, code, at, said):
    text = NAMES + "table t\n" + "".join(f"  {line}\n" for line in lines.splitlines())
    (fault,) = (each for each in checked(text).diagnostics if each.severity != "hint")
    assert (fault.code, fault.place.span.of(text)) == (code, at)
    assert said in fault.full_message


def test_a_table_overrides_or_is_overridden_as_one_statement():
    two = "table t overrides r\n  | zone || price | days |\n  | local || 1 | - |\n  | abroad || - | 2 |\n"
    assert codes(checked(f"{NAMES}{two}rule r: price = 0\n")) == []
    assert codes(checked(f"{NAMES}{two}rule r: Member\n")) == ["override-mismatch"]
    assert codes(checked(f"{NAMES}{two}rule r overrides t: price = 0\n")) == ["override-cycle"]


def test_tables_past_the_limits_are_refused():
    def table(head, rows):
        return f"table {head}\n  | weight || price |\n" + "".join(f"  | {n} || 1 |\n" for n in range(rows))

    assert codes(checked(NAMES + table("t", limits.MAX_TABLE_CELLS // 2 + 1))) == ["limit"]
    assert codes(checked(NAMES + table("t", 201) + table("u overrides t", 100))) == ["limit"]


def test_only_a_miscopied_number_is_a_mismatch_in_a_row():
    rows = [
        "| <= 2 || 3 | ::: Light parcels are never dear.",
        "| 3..9 || 7 | ::: See page 14.",
        "| 10..20 || 15 | ::: From 10 to 20 kg: 51",
    ]
    text = NAMES + "table t ::: Not over 30 kg.\n  | weight || price |\n" + "".join(f"  {row}\n" for row in rows)
    (warning,) = (each for each in solved(text).diagnostics if each.severity != "hint")
    assert (warning.code, warning.place.span.of(text)) == ("english-mismatch", "| 10..20 || 15 |")


def test_the_formatter_lines_up_columns_and_keeps_all_else():
    typed = "table t for b:Bag ::: Fees.\r\n\t|size(b)||`費用`(b)\r\n |:-|-:|\r\n"
    typed += " |1 .. 2||-3| ::: a | b\r\n # why\r\n |- ||max(1,2)|\r\n"
    tidy = [
        "table t for b: Bag  ::: Fees.",
        "  | size(b) || `費用`(b) |",
        "  |---------||-----------|",
        "  | 1..2    || -3        |  ::: a | b",
        "  # why",
        "  | -       || max(1, 2) |",
        "",
    ]
    assert format_text(typed).split("\r\n") == tidy
    assert format_text("\n".join(tidy)) == "\n".join(tidy)


def test_one_long_cell_does_not_widen_its_column():
    long = ", ".join(f"place{n}" for n in range(12))
    lines = format_text(f"table t\n  | p || n |\n  | {long} || 1 |\n  | home || 2 |\n").splitlines()
    assert lines[1:] == ["  | p    || n |", f"  | {long} || 1 |", "  | home || 2 |"]
