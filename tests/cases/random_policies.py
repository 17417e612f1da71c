"""Random policies and cases, on which computed answers are compared with the solver's.

The tests try a few hundred cases. For more, run `python tests/cases/random_policies.py CASES [FIRST_SEED]`.
"""

import random
import sys
from collections import Counter

from logic_checker.checker import check
from logic_checker.codes import CODES
from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.answers.cases.computed import ComputedAnswerer
from logic_engine.answers.cases.runner import CaseRunner
from logic_engine.evidence.case_tables import CaseAnswer
from logic_engine.formats.cases.table import CaseTable

DECLARATIONS = """
sort Colour = {red, green, blue}
sort Size = 0..3
sort Person
closed sort Bag
const ann, bo: Person
const n, level: Size
const m, fee: Int
const w, total: Real
const colour: Colour
const sent: Date
pred O
pred Good
closed pred C
closed pred Free
closed pred Reach(Size)
func rate(Colour): Real
func age(Person): Int
pred Adult(Person)
func weight(Bag): Int
func charge(Bag): Int
closed pred Fragile(Bag)
func half(Real): Real
"""
# Without a closed predicate over `Person`, `ann` and `bo` may be one person.
MEMBERS = "closed pred Member(Person)\nclosed pred Guest(Person)\n"
CELLS = {
    "n": [0, 1, 2, 3],
    "m": [-2, -1, 0, 1, 3, 5],
    "w": [0, 0.5, -1.25, 3],
    "colour": ["red", "green", "blue"],
    "sent": ["2027-01-31", "2028-02-29"],
    "O": [True, False],
    "C": [True, False],
    "age(ann)": [9, 40],
    "age(bo)": [9, 40],
}
# Each layer has what its rules conclude, and the terms and conditions that later layers may then use.
INPUTS = (
    ["n", "m", "2", "ord(colour)", "age(ann)", "(sent - date(2027, 1, 1))", "count(b: Bag. Fragile(b))"],
    ["O", "C", "not C", "colour = red", "colour in {red, blue}", "w > 0", "(exists b: Bag. weight(b) > 20)"],
)
LAYERS = [
    ("", ["level = n - 1", "level = mod({int}, 4)", "level = 1"], ["level"], ["level != n"]),
    ("", ["Free", "Free", "Free", "not Free"], [], ["Free", "not Free"]),
    ("", ["Good", "not Good"], [], ["Good"]),
    ("forall c: Colour. ", ["rate(c) = ord(c) / 2", "rate(c) = {real}"], ["floor(rate(colour))"], ["rate(red) < w"]),
    ("forall x: Real. ", ["half(x) = x / 2"], ["round(half(w))"], []),
    (
        "forall b: Bag. ",
        ["charge(b) = weight(b) * ord(b)", "charge(b) = count(c: Bag. weight(c) > weight(b))", "charge(b) = {int}"],
        ["sum(b: Bag. charge(b))", "sum(b: Bag. 1)", "max(b: Bag. charge(b))"],
        ["distinct(b: Bag. charge(b))"],
    ),
    ("", ["fee = {int}"] * 5 + ["fee = {real}"], ["fee"], []),
    ("", ["total = {real}"], [], []),
]
EXTRAS = [
    "rule forall p. age(p) >= 18 <-> Adult(p)",
    "rule Reach(n)\nrule forall s, t: Size. Reach(s) and t = s + 1 and {condition} -> Reach(t)",
    "default m = 1",
    "default forall b. weight(b) = 7",
    "default not O",
    "default C",
    "default forall p. age(p) = 30",
    "default fee = 3",
    "rule {condition} -> {int} >= 0",
    "rule {condition} or {condition}",
    "rule Good -> O",
    "rule fee > 1 -> m = fee",
]
WITH_MEMBERS = [
    "rule forall p. Member(p) or {condition} -> Guest(p)",
    "rule forall p. not Member(p) -> Guest(p)",
    "rule forall p, q. Member(p) and p != q -> Guest(q)",
    "rule (exists p. Member(p)) -> Free",
    "rule forall p. Guest(p) -> Free",
]
QUERIES = [
    "value fee",
    "value total",
    "value {real}",
    "{condition}",
    "Adult(bo)",
    "ann = bo",
    "value age(bo)",
    "which s: Size. Reach(s)",
    "which b: Bag. weight(b) > {int}",
    "value add_months(sent, 1) + {int}",
    "value years_between(date(2000, 2, 29), sent)",
    "value date(year(sent), month(sent), 30)",
    "value fee\n  given O",
    "value count(b: Bag. weight(b) > 0)\n  given own: Bag\n  given weight(own) = 3",
]
ABOUT_MEMBERS = ["which p. Guest(p)", "exists p. Guest(p)", "forall p. Guest(p)", "exists p. Member(p)"]


class Writer:
    """Fills the `{int}`, `{real}` and `{condition}` of a template."""

    def __init__(self, generator):
        self.choice = generator.choice
        self.terms, self.conditions = map(list, INPUTS)

    def filled(self, template, depth=2):
        for kind in ("int", "real", "condition"):
            while f"{{{kind}}}" in template:
                template = template.replace(f"{{{kind}}}", self._part(kind, depth), 1)
        return template

    def _part(self, kind, depth):
        if not depth or self.choice([True, False]):
            return self.choice(
                {"int": self.terms, "real": ["w", "1.5", *self.terms], "condition": self.conditions}[kind]
            )
        forms = {
            "int": [
                "({int} - {int})",
                "3 * {int}",
                "div({int}, m)",
                "mod({int}, 3)",
                "min({int}, {int})",
                "abs({int})",
            ],
            "real": ["{real} / m", "({real} + {real})", "0.5 * {real}", "(if {condition} then {real} else {real})"],
            "condition": [
                *(f"({{condition}} {op} {{condition}})" for op in ("and", "or", "->", "<->", "xor")),
                *(f"{{real}} {op} {{int}}" for op in ("<", ">=", "=")),
            ],
        }
        return self.filled(self.choice(forms[kind]), depth - 1)


def random_policy(generator, has_doubts):
    """A file, and the cells that its columns can have."""
    writer, lines, has_members = Writer(generator), [], generator.random() < 0.4
    for layer, (binder, heads, terms, conditions) in enumerate(LAYERS):
        # A rule about all numbers is slow for the solver, so few policies have one, and those get few cases.
        if generator.random() < (0.95 if "Real" in binder else 0.2):
            continue
        for number in range(generator.randint(1, 3)):
            is_exception = number and generator.random() < 0.93
            label = f"r{layer}_{number}" + (f" overrides r{layer}_{number - 1}" if is_exception else "")
            condition = "{condition} -> " if number or generator.random() < 0.07 else ""
            lines.append(writer.filled(f"rule {label}: {binder}{condition}{generator.choice(heads)}"))
        writer.terms += terms
        writer.conditions += conditions
    lines += map(writer.filled, generator.sample(EXTRAS, 2) + generator.sample(WITH_MEMBERS, 2 * has_members))
    if has_doubts:
        assumed = {"rule": "assume", "default": "assume default"}
        for index in generator.sample(range(len(lines)), 2):
            keyword, _, rest = lines[index].partition(" ")
            lines[index] = f"{assumed[keyword]} {rest}"
        lines.append(writer.filled("rule {condition} -> Free\n  alternative {condition} -> Free"))
    asked = generator.sample(QUERIES, 3) + generator.sample(ABOUT_MEMBERS, has_members)
    lines += (f"query q{number}: {writer.filled(query)}" for number, query in enumerate(asked))
    semantics = "semantics closed\n" if has_members and generator.random() < 0.3 else ""
    cells = {f"given {name}": values for name, values in CELLS.items()}
    cells |= {"given Member(ann)": [True, False]} if has_members else {}
    cells |= {"given fee": [2, *[None] * 14], "given Free": [True, False, *[None] * 18]}
    return semantics + DECLARATIONS + MEMBERS * has_members + "\n".join(lines) + "\n", cells


def random_case(generator, cells):
    blank_share = generator.choice([0, 0, 0.05, 0.2])

    def cell(values):
        return None if generator.random() < blank_share else generator.choice(values)

    bags = [{"weight": cell([0, 9, 23]), "Fragile": cell([True, False])} for _ in range(generator.randint(0, 3))]
    return {name: cell(values) for name, values in cells.items()} | {"bags": bags}


def compare(seed, cases, *, is_quick, has_doubts=False):
    """Asserts that each computed answer of one policy is the solver's, and counts what came of its cases.

    With `is_quick`, Z3 keeps the rules from row to row. Otherwise each answer is found as a check finds it.
    """
    generator = random.Random(seed)
    while True:
        text, cells = random_policy(generator, has_doubts)
        file = check(Source("policy.logic", text), no_includes)
        if not any(CODES[each.code].is_static_error for each in file.diagnostics):
            break
    rows = [random_case(generator, cells) for _ in range(min(cases, 5) if "forall x: Real" in text else cases)]
    table, theory, tally = CaseTable(file, rows), file.theory, Counter()
    computer = ComputedAnswerer(theory, theory.questions, table.inputs, "auto")
    runner = CaseRunner(theory, theory.questions, table.inputs, "auto", 2)
    for row, case in zip(rows, table, strict=True):
        # A policy that is too hard for the solver is given up.
        if tally["undecided answers"] or tally["time limits"]:
            break
        assert not case.faults, case.faults
        computed = computer.answers(case)
        tally["cases"] += 1
        tally["computed" if computed else "left to the solver"] += 1
        tally["computed with blanks"] += bool(computed) and any(row[f"given {name}"] is None for name in CELLS)
        for step in runner.steps(case, list(computed), is_quick=is_quick) if computed else ():
            if isinstance(step, CaseAnswer) and step.answer == "undecided":
                tally["undecided answers"] += 1
            elif isinstance(step, CaseAnswer):
                assert step.answer == computed[step.name].answer, f"{seed}\n{text}\n{row}\n{step}\n{computed}"
                is_in_doubt = bool(step.doubt) and "time limit" not in step.doubt
                assert computed[step.name].doubt or not is_in_doubt, f"{seed}\n{text}\n{row}\n{step}"
                tally["equal answers"] += 1
                tally["time limits"] += "time limit" in step.doubt
                tally["doubts"] += is_in_doubt
                tally["needless doubts"] += bool(computed[step.name].doubt and not step.doubt)
    return tally


if __name__ == "__main__":
    wanted, seed, total = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0, Counter()
    while total["cases"] < wanted:
        total += compare(seed := seed + 1, 100, is_quick=True)
        print(seed, dict(total), flush=True)
