"""No column is silently taken for what it is not, and a case's lists may have any length."""

import json

import pytest

import logiclang

CLUB = """
const age, guests, fee: Int
closed pred Member
closed pred Staff
closed pred Eligible
default guests = 0
rule adults: age >= 18 -> Eligible
rule fee = (if Member or Staff then 5 else 20) + 3 * guests
query member: Member
query pay: value fee
query admitted: Eligible
"""
BAGS = """
closed sort Bag
const fare, total: Int
func weight(Bag): Int
func fee(Bag): Int
closed pred Fragile(Bag)
rule usual: forall b. fee(b) = 10 * ord(b)
rule heavy overrides usual: forall b. weight(b) > 23 or Fragile(b) -> fee(b) = 100
rule total = fare + sum(b: Bag. fee(b))
query bill: value total
query dear: which b: Bag. fee(b) = 100
"""


@pytest.fixture
def run_table(tmp_path):
    def run(text, table, **options):
        (tmp_path / "cases").write_text(table)
        return logiclang.run_text(text, tmp_path / "cases", **options)

    return run


@pytest.mark.parametrize("heading", ["Member", "member", "MEMBER", "given member"])
def test_an_input_that_a_query_asks_for_is_still_an_input(heading):
    (case,) = logiclang.run_text(CLUB, [{heading: "yes"}], query="pay")
    assert case.answers == {"pay": "5"}


@pytest.mark.parametrize(
    ("heading", "advice"),
    [("Eligible", "`given Eligible` if its cells are facts, or `expect admitted`"), ("fee", "`expect pay`")],
)
@pytest.mark.parametrize("row", [{}, {"age": 5}])
def test_a_column_for_what_the_rules_work_out_must_say_what_it_is(run_table, heading, advice, row):
    with pytest.raises(logiclang.LogicError, match=advice):
        run_table(CLUB, f"{','.join([*row, heading])}\n{'5,' * len(row)}1\n")


def test_given_and_expect_say_it():
    given, expected = logiclang.run_text(CLUB, [{"age": 5, "given Eligible": "yes"}, {"age": 5, "admitted": "yes"}])
    assert (given.ok, given.answers["admitted"]) == (True, "true")
    assert (expected.ok, expected.answers["admitted"]) == (False, "false")


@pytest.mark.parametrize(
    ("text", "heading"),
    [(CLUB + "query eligible: Eligible", "Eligible"), ("const x, y: Int\nfact x + y = 9\nquery x: value x", "x")],
)
def test_a_heading_that_may_be_either_is_refused(text, heading):
    with pytest.raises(logiclang.LogicError, match=f"Write `given {heading}` or `expect {heading}`"):
        logiclang.run_text(text, [{heading: 1}])


def test_what_is_taken_for_an_input_with_no_column_is_said():
    (case,) = logiclang.run_text(CLUB, [{"Member": "no", "admitted": "no"}], query="pay")
    assert case.notes == (
        "The table has no column for `Staff`, so it is false in every case.",
        "The table has no column for `guests`, so it takes its default in every case.",
        "The table expects answers to `admitted`, which this run does not check.",
    )
    (case,) = logiclang.run_text(CLUB, [{"age": 5}], query="admitted")
    assert case.notes == ()


def test_a_blank_cell_takes_the_default_and_a_filled_one_does_not():
    found = logiclang.run_text(CLUB, [{"guests": None}, {"guests": 2}])
    assert [case.answers["pay"] for case in found] == ["20", "26"]
    assert {case.results[2].needs_columns for case in found} == {("age",)}


def test_a_cell_that_takes_a_default_is_not_asked_for():
    text = "const tips, wage, pay: Int\ndefault tips = 0\nrule wage > 0 -> pay = wage + tips\nquery q: value pay"
    (case,) = logiclang.run_text(text, [{"wage": 0, "tips": None}])
    assert (case.answers, case.results[0].needs) == ({"q": "unknown"}, ())


TRAVELLERS = [
    {"id": "ann", "fare": 100, "bags": [{"weight": 23}, {"id": "trunk", "weight": 9, "Fragile": True}]},
    {"id": "bo", "fare": 50, "Bags": []},
    {"id": "cy", "fare": 70, "bags": [{"weight": 30}, {}]},
]
SHEETS = [
    "id,fare,bag,weight,Fragile\nann,100,,23,\nann,100,trunk,9,yes\nbo,50,,,\ncy,70,1,30,no\ncy,,2,,\n",
    "ID;fare;bag id;weight(bag);Fragile\nann;100;;23;\n;;trunk;9;yes\nbo;50;;;\ncy;70;1;30;no\n;;2;;\n",
]


@pytest.mark.parametrize("table", [*SHEETS, "\n".join(map(json.dumps, TRAVELLERS)), json.dumps(TRAVELLERS)])
def test_a_list_in_each_form(run_table, table):
    ann, bo, cy = run_table(BAGS, table)
    assert [ann.answers, bo.answers] == [{"bill": "210", "dear": ("trunk",)}, {"bill": "50", "dear": ()}]
    assert (cy.answers, cy.results[0].needs) == ({"bill": "unknown", "dear": ("bag1",)}, ("weight(bag2)",))


def test_a_row_with_nothing_about_its_member_still_adds_one_unless_it_is_alone(run_table):
    found = run_table(BAGS, "id,fare,weight\nann,1,5\nann,1,\nbo,1,\nbo,1,5\ncy,1,\n")
    assert [(case.answers["bill"], case.results[0].needs) for case in found] == [
        ("unknown", ("weight(bag2)",)),
        ("unknown", ("weight(bag1)",)),
        ("1", ()),
    ]


def test_mappings_may_be_nested_or_flat():
    flat = [{"id": "ann", "fare": 100, "bag": "a", "weight": 23}, {"id": "ann", "fare": 100, "weight": 24}]
    assert [logiclang.run_text(BAGS, rows)[0].answers["bill"] for rows in (TRAVELLERS[:1], flat)] == ["210", "210"]


def test_a_cell_may_name_a_member_of_its_case():
    text = "closed sort Adult\nclosed sort Child\nfunc parent(Child): Adult\n"
    text += "query q: which a: Adult. exists c. parent(c) = a"
    rows = [{"adults": ["ann", "bo"], "children": [{"parent": name}]} for name in ("Bo", "cy")]
    good, bad = logiclang.run_text(text, rows)
    assert good.answers == {"q": ("bo",)}
    assert "This case has `ann` and `bo`" in bad.errors[0].message


@pytest.mark.parametrize(
    ("table", "line", "cause"),
    [
        ("id,fare,weight\nann,1,5\nann,2,5\n", 3, "another value in this column"),
        ("id,fare,weight\nann,1,5\nbo,1,5\nann,1,5\n", 2, "must follow each other"),
        ("id,fare,weight\nann,1,5\n,1,5\n", 3, "which case the row belongs to"),
        ("id,fare,weight\nann,1,5\nann,,5\n,,10\n", 4, "which case the row belongs to"),
        ("id,fare,weight\nann,1,5\nAnn,1,5\n", 2, "the id `Ann`, which is nearly `ann`"),
        ("id,fare,weight\nann.,1,5\nann,,5\n", 2, "the id `ann`, which is nearly `ann.`"),
        ("id,fare,weight\nann,1,5\nann,1\nbo,1,5\n", 3, "It has 2 cells"),
        ("id,bag,weight\nann,big,5\nann,big,6\n", 3, "already has a member called `big`"),
        ("id,bag,weight\nann,fare,5\n", 2, "for something else"),
        ('{"bags": [{"weight": 1}, {"weight": "x"}]}', 1, "For `bag2`: Expected a plain number"),
        ('\n{"bags": [2]}', 2, "an object or a name"),
        (json.dumps({"bags": [{}] * 1001}), 1, "limit of 1,000 members"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_case_whose_list_is_in_doubt_is_not_answered(run_table, table, line, cause):
    case = run_table(BAGS, table)[0]
    assert (case.results, case.errors[0].line) == ((), line)
    assert cause in case.errors[0].message


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('{"bags": []}\n{"bags": [{"wieght": 1}]}', r"line 2 \(`bags.wieght`\).*Did you mean `weight`"),
        ('{"bags": [], "weight": 1}', "belongs in the objects of that list"),
        ("fare,weight\n1,2\n", "needs a column `id`"),
        ("id,fare,bags\na,1,2\n", "Rename the column to `bag`"),
    ],
)
def test_a_key_or_a_heading_that_does_not_fit_a_list_stops_the_run(run_table, table, message):
    with pytest.raises(logiclang.LogicError, match=message):
        run_table(BAGS, table)


def test_a_column_for_a_query_that_a_default_computes_must_say_what_it_is():
    text = "const age, fee, tips: Int\ndefault fee = 2 * age\ndefault tips = 0\n"
    text += "query fee: value fee\nquery tips: value tips"
    with pytest.raises(logiclang.LogicError, match="Write `given fee` or `expect fee`"):
        logiclang.run_text(text, [{"age": 5, "fee": 11}])
    assert logiclang.run_text(text, [{"age": 5, "tips": 1}])[0].answers == {"fee": "10", "tips": "1"}


def test_a_fact_about_a_named_member_leaves_the_others_to_the_table():
    text = "closed sort Bag\nconst spare: Bag\nfunc w(Bag): Int\nfact w(spare) = 1\nquery q: value sum(b: Bag. w(b))"
    found = logiclang.run_text(text, [{"bags": [{"w": 5}]}, {"bags": [{"id": "spare", "w": 5}]}])
    assert [case.answers["q"] for case in found] == ["6", "contradictory"]


@pytest.mark.parametrize("cell", ["3", "0", '"case, trunk"'])
def test_a_cell_that_may_count_or_list_members_is_not_taken_for_one(run_table, cell):
    text = "closed sort Bag\nquery bags_in_all: value count(b: Bag. b = b)  # logic: ignore[suspicious-formula]"
    one, several = run_table(text, f"id,bag\nann,1\nbo,{cell}\n")
    assert one.answers == {"bags_in_all": "1"} and "head the column `bag id`" in several.errors[0].message
    assert run_table(text, f"id,bag id\nbo,{cell}\n")[0].answers == {"bags_in_all": "1"}
