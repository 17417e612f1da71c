"""The diagnostic codes, which are stable. `diagnostics.md` is made from this table; tests run its examples."""

from textwrap import dedent
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info", "hint"]


class Code(NamedTuple):
    severity: Severity
    title: str
    explanation: str
    example: str = ""
    # A file with a static error gets no answers.
    is_static_error: bool = False


def _static(title: str, explanation: str, example: str = "") -> Code:
    return Code("error", title, explanation, dedent(example).strip(), is_static_error=True)


def _other(severity: Severity, title: str, explanation: str, example: str = "") -> Code:
    return Code(severity, title, explanation, dedent(example).strip())


# The findings of an audit.
AUDIT_CODES = ("rule-conflict", "uncovered-case", "dead-rule", "redundant-premise", "undefined-value", "unaudited")

_RAIN = """
        pred Rain
        pred Wet
        pred Slippery
        fact f: Rain
        rule r1: Rain -> Wet
        rule r2: Wet -> Slippery
        query q: Slippery
        plan p for q"""

CODES = {
    "syntax": _static(
        "Syntax error",
        "The statement does not fit the grammar, and the message says what was expected. The other statements are "
        "still read.",
        """
        pred Rain
        fact (Rain or""",
    ),
    "undeclared-name": _static(
        "Undeclared name",
        "This name has no declaration. Fix its spelling, or declare it with `sort`, `const`, `pred` or `func`.",
        """
        pred Raining
        fact Rainig""",
    ),
    "duplicate-name": _static(
        "Duplicate name",
        "Two sorts, two symbols or two labels have the same name. Rename or remove the later one.",
        """
        sort Suit = {hearts, clubs}
        sort Sport = {bats, clubs}""",
    ),
    "arity": _static(
        "Wrong number of arguments",
        "A predicate or function gets more or fewer arguments than its declaration lists.",
        """
        const romeo: Thing
        pred Loves(Thing, Thing)
        fact Loves(romeo)""",
    ),
    "sort-mismatch": _static(
        "Sort mismatch",
        "A sort is a type, and this term has the wrong one for its place. The code also covers a term where a formula"
        " is needed or the reverse, and a variable whose sort cannot be worked out.",
        """
        sort Month = 1..12
        pred Snowy(Month)
        fact Snowy(13)""",
    ),
    "not-a-rule": _static(
        "Not a rule",
        "Under `semantics rules`, a premise must conclude something definite, such as `P(x) and not Q(x)`, and cannot"
        " use functions or arithmetic. Rewrite the premise, or use `semantics classical`.",
        """
        semantics rules
        pred Heads
        pred Tails
        fact Heads or Tails""",
    ),
    "negation-cycle": _static(
        "Cycle through a negation",
        "A `closed pred` is false unless a rule concludes it. Here a closed predicate depends on its own negation, so"
        " the result would depend on which rule is applied first.",
        """
        closed pred Open
        closed pred Shut
        rule r1: not Shut -> Open
        rule r2: not Open -> Shut""",
    ),
    "unbounded-recursion": _static(
        "Recursion over an open sort",
        "A `closed pred` that depends on itself must take sorts that list their members, such as `sort Town = {ayr, "
        "bath}`. Otherwise its rules might never come to an end.",
        """
        closed pred Linked(Thing, Thing)
        rule r: forall x, y. Linked(x, y) -> Linked(y, x)""",
    ),
    "override-cycle": _static(
        "Rules override each other",
        "A rule overrides itself, directly or by way of others. Decide which one wins.",
        """
        const fee: Int
        rule r1 overrides r2: fee = 1
        rule r2 overrides r1: fee = 2""",
    ),
    "override-mismatch": _static(
        "Nothing to override",
        "A rule and its exception must be about the same symbol: both conclude `P(…)` or `not P(…)`, or both conclude"
        " `f(…) = t`. A `default` needs such a conclusion too, and can override only another default.",
        """
        const fee, tax: Int
        rule r1: fee = 1
        rule r2 overrides r1: tax = 2""",
    ),
    "include-missing": _static(
        "Missing include",
        "There is no `.logic` file at this path. The path starts from the folder of the file that has the `include`.",
        'include "no-such-file.logic"',
    ),
    "include-cycle": _static(
        "Include cycle",
        "A file includes itself, directly or through others. Move what they share to a file of its own.",
    ),
    "plan-cycle": _static(
        "Cycle in a plan",
        "Steps wait for each other, so none of them can run. Remove one of the dependencies.",
        f"""{_RAIN}
          s1: Wet by f, r1 after s2
          s2: Slippery by r2 after s1""",
    ),
    "plan-matrix": _static(
        "Malformed matrix",
        "A plan's matrix needs a row for each step, in order, and each row needs a 0 or 1 for each step. A plan uses "
        "either a matrix or `after`, not both.",
        f"""{_RAIN}
          s1: Wet by f, r1
          s2: Slippery by r2
          matrix
            s1: 0 1
            s2: 0""",
    ),
    "limit": _static(
        "Past a limit",
        "The file is too large or too deeply nested. The message names the limit.",
        """
        sort Huge = 1..1000000000
        query q: count(n: Huge. n > 5) > 5""",
    ),
    "unreadable": _static(
        "Unreadable file",
        "The file cannot be opened or is not UTF-8. The other files are still checked.",
    ),
    "expectation": _other(
        "error",
        "Unexpected answer",
        "The answer differs from the `expect` line. The message gives the reason for the actual answer.",
        """
        pred Rain
        query q: Rain
          expect true""",
    ),
    "missing-prerequisite": _other(
        "error",
        "Missing prerequisite",
        "The step is true, but does not follow from the premises that it cites and the steps before it.",
        f"""{_RAIN}
          s1: Slippery by f, r2""",
    ),
    "rule-misuse": _other(
        "error",
        "Step does not follow",
        "The step does not follow even from all the premises.",
        f"""{_RAIN}
          s1: not Wet by f, r1
          s2: Slippery by f, r1, r2""",
    ),
    "premature-termination": _other(
        "error",
        "Plan stops early",
        "The question has an answer, but the plan's steps do not reach it, or reach it only under a supposition. Add "
        "the missing steps, or run `logic replan`.",
        f"""{_RAIN}
          s1: Wet by f, r1""",
    ),
    "redundant-step": _other(
        "warning",
        "Redundant step",
        "The plan is correct, and would be correct without this step.",
        f"""{_RAIN}
          s1: Rain by f
          s2: Slippery by f, r1, r2""",
    ),
    "inconsistent": _other(
        "warning",
        "Inconsistent premises",
        "The premises contradict each other, so under `semantics classical` anything follows from them. The message "
        "names premises that conflict, and removing any one of them ends that conflict. Under `semantics rules`, a "
        "fact and its opposite are both stated.",
        """
        pred Rain
        fact f1: Rain
        fact f2: not Rain""",
    ),
    "no-single-option": _other(
        "warning",
        "No single option",
        "A multiple-choice question should have exactly one right option. This one has none, or several.",
        """
        pred Rain
        choice c
          A: possible(Rain)
          B: possible(not Rain)""",
    ),
    "undecided": _other(
        "warning",
        "Not decided",
        "The search reached a limit, or an untranslated premise could change the answer. Translate that premise, give"
        " a longer `--timeout`, or list the members of your sorts, as in `sort Seat = 1..4`.",
    ),
    "assumption": _other(
        "warning",
        "Answer rests on an assumption",
        "Without the `assume` lines, the answer would be different. Change each assumption that you accept to a "
        "`fact`, and remove the others.",
        """
        const rex: Thing
        pred Dog(Thing)
        pred Barks(Thing)
        rule r: forall x. Dog(x) -> Barks(x)
        assume a: Dog(rex)
        query q: Barks(rex)""",
    ),
    "ambiguous-english": _other(
        "warning",
        "Answer depends on a reading",
        "A sentence has a second reading on an `alternative` line, and that reading gives a different answer. Keep "
        "the reading that you mean, and delete the other.",
        """
        pred Soup
        pred Salad
        fact f1: Soup or Salad
          alternative Soup xor Salad
        fact f2: Soup
        query q: Salad""",
    ),
    "lost-link": _other(
        "warning",
        "Answer may lack what words mean",
        "The formulas follow their English word for word, and the answer may turn on a link between words that no "
        "premise states. Below, a reader knows that a pug is a dog, but the solver does not. State the link, or "
        "confirm the answer with `expect`.",
        """
        const rex: Thing  ::: Rex
        pred Pug(Thing)  ::: {1} is a pug
        pred Dog(Thing)  ::: {1} is a dog
        fact f: Pug(rex)  ::: Rex is a pug.
        query q: Dog(rex)  ::: Is Rex a dog?""",
    ),
    "untranslated": _other(
        "warning",
        "Untranslated English",
        "This English has no formula, so no answer uses it. Write the formula, or run `logic translate`.",
        "::: It is raining.",
    ),
    "english-mismatch": _other(
        "warning",
        "Formula and English differ",
        "The formula does not say what the English beside it says.",
        """
        const tom: Thing
        pred Hungry(Thing)
        fact not Hungry(tom)  ::: Tom is hungry.""",
    ),
    "harmless-mismatch": _other(
        "hint",
        "Formula and English differ, to no effect",
        "A clue's formula gives a different order from its English, but every multiple-choice question has the same "
        "answer either way.",
        """
        sort Place = 1..3  ::: 1 is the leftmost
        const oak, ash, elm: Place
        fact distinct(oak, ash, elm)
        fact oak = 1  ::: The oak is the leftmost.
        fact ash > elm  ::: The ash is to the left of the elm.
        choice first  ::: Which is true?
          A: oak = 1  ::: The oak is the leftmost.
          B: ash = 1  ::: The ash is the leftmost.""",
    ),
    "similar-names": _other(
        "warning",
        "Similar names",
        "Two names differ only in letter case, underscores or a plural ending. The solver treats them as unrelated, "
        "so use one name if you mean one thing.",
        """
        pred Cat(Thing)
        pred Cats(Thing)""",
    ),
    "suspicious-formula": _other(
        "warning",
        "Suspicious formula",
        "The formula is legal but is probably a slip, and the message says why. Examples are `exists` over `->`, a "
        "variable that is never used, a premise that is always true, and a date such as `2027-03-20` that is read as "
        "a subtraction.",
        """
        pred Bird(Thing)
        pred Swims(Thing)
        fact exists x. Bird(x) -> Swims(x)""",
    ),
    "vacuously-valid": _other(
        "info",
        "Valid because the premises conflict",
        "The premises conflict, so any conclusion follows. Since the query has `expect valid`, the conflict is taken "
        "to be deliberate.",
        """
        pred Rain
        pred Snow
        query argument: Snow
          given Rain and not Rain
          expect valid""",
    ),
    "rule-conflict": _other(
        "warning",
        "Rules conflict",
        "An [audit](audit.md) found a case in which two rules disagree. Say which rule wins with `overrides`, or "
        "narrow a condition.",
        """
        const fee: Int
        closed pred Member
        rule usual: fee = 5
        rule members: Member -> fee = 0""",
    ),
    "uncovered-case": _other(
        "warning",
        "Uncovered case",
        "An [audit](audit.md) found a case in which no rule gives this constant or function a value. Below, it is the"
        " age 16.",
        """
        const age, fare: Int
        rule child: age < 16 -> fare = 1
        rule adult: age > 16 -> fare = 2""",
    ),
    "undefined-value": _other(
        "warning",
        "No proper value",
        "A divisor is 0, an `Int` is set to a fraction, or an argument or a value lies outside its range. "
        "An [audit](audit.md) finds such cases, and an answer that is unsettled by one names it.",
        """
        const income, people, share: Real
        rule split: share = income / people""",
    ),
    "unaudited": _other(
        "warning",
        "Not audited",
        "An [audit](audit.md) could not read all of this premise, so it may have missed a finding.",
        """
        pred Member
        ::: Members park for free.""",
    ),
    "audit-bound": _other(
        "info",
        "Audited on small cases",
        "An [audit](audit.md) could settle this only for short lists of a `closed sort`, or for a few individuals."
        " A fault that needs more may have been missed.",
        """
        closed sort Bag
        const fee: Int
        rule some: count(b: Bag. true) > 0 -> fee = 5
        rule many: count(b: Bag. true) > 50 -> fee = 9
        default fee = 0""",
    ),
    "dead-rule": _other(
        "warning",
        "Dead rule",
        "An [audit](audit.md) found that this rule never applies: no case meets its condition, or another rule always"
        " overrides it.",
        """
        const age: Int
        closed pred Teenager
        rule teens: age > 19 and age < 13 -> Teenager""",
    ),
    "redundant-premise": _other(
        "warning",
        "Redundant premise",
        "An [audit](audit.md) found that this premise follows from the others, so the file means the same without it.",
        """
        const age: Int
        closed pred Free
        rule children: age < 16 -> Free
        rule infants: age < 3 -> Free""",
    ),
    "unused-declaration": _other(
        "hint",
        "Unused declaration",
        "Nothing in the file uses this name.",
        """
        pred Rain
        pred Snow
        fact Rain""",
    ),
    "redundant-edge": _other(
        "hint",
        "Redundant dependency",
        "A step lists another after `after`, but already depends on that step through a third. Below, `s3` need not "
        "name `s1`.",
        f"""{_RAIN}
          s1: Rain by f
          s2: Wet by r1 after s1
          s3: Slippery by r2 after s1, s2""",
    ),
}
