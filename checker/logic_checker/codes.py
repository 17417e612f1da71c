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
        "The statement does not fit the grammar. The message says what was expected; other statements are still read.",
        """
        pred Rain
        fact (Rain or""",
    ),
    "undeclared-name": _static(
        "Undeclared name",
        "Every sort, symbol, variable and label is declared somewhere. Fix the spelling or add the declaration.",
        """
        pred Raining
        fact Rainig""",
    ),
    "duplicate-name": _static(
        "Duplicate name",
        "Two sorts, two symbols or two labels have one name. The first stands; rename or remove the later one.",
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
        "A term is of another sort than its place needs, a term stands for a formula or the reverse, "
        "or the uses of a variable do not decide its sort.",
        """
        sort Month = 1..12
        pred Snowy(Month)
        fact Snowy(13)""",
    ),
    "not-a-rule": _static(
        "Not a rule",
        "Under `semantics rules` a premise concludes literals joined by `and`, and nothing uses functions or "
        "arithmetic. Rewrite the premise, or use `semantics classical`.",
        """
        semantics rules
        pred Heads
        pred Tails
        fact Heads or Tails""",
    ),
    "negation-cycle": _static(
        "Cycle through a negation",
        "A closed predicate depends on its own negation, so its rules have no one meaning.",
        """
        closed pred Open
        closed pred Shut
        rule r1: not Shut -> Open
        rule r2: not Open -> Shut""",
    ),
    "unbounded-recursion": _static(
        "Recursion over an open sort",
        "A closed predicate that depends on itself needs closed sorts, so that its rules come to an end.",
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
        "A rule and its exception both conclude `P(…)`, `not P(…)` or `f(…) = t` about one symbol. A `default` must "
        "conclude in that way too, and can override only another default.",
        """
        const fee, tax: Int
        rule r1: fee = 1
        rule r2 overrides r1: tax = 2""",
    ),
    "include-missing": _static(
        "Missing include",
        "The path, taken from the folder of the including file, leads to no `.logic` file.",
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
        "A matrix has a row for each step, in order, with a 0 or 1 for each step. A plan with a matrix has no `after`.",
        f"""{_RAIN}
          s1: Wet by f, r1
          s2: Slippery by r2
          matrix
            s1: 0 1
            s2: 0""",
    ),
    "limit": _static(
        "Past a limit",
        "The file is past one of the stated limits of size or nesting.",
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
        "The answer is not the one after `expect`. The evidence for the real answer is attached.",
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
        "The question has an answer, but the steps do not yet settle it, or do so only under a supposition.",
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
        "Under `classical`, premises that conflict prove everything. The named set is minimal: each one is needed. "
        "Under `rules`, a fact is stated beside its opposite.",
        """
        pred Rain
        fact f1: Rain
        fact f2: not Rain""",
    ),
    "no-single-option": _other(
        "warning",
        "No single option",
        "No option of the choice holds, or several do.",
        """
        pred Rain
        choice c
          A: possible(Rain)
          B: possible(not Rain)""",
    ),
    "undecided": _other(
        "warning",
        "Not decided",
        "A limit ended the search, or the solver gave up: a longer `--timeout`, or closed sorts, may settle it. "
        "Or a premise is still untranslated, and could change this answer.",
    ),
    "assumption": _other(
        "warning",
        "Answer rests on an assumption",
        "The answer would be another without the `assume` lines. Accept each as a `fact`, or remove it.",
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
        "The answer would be another under an `alternative`. Keep the reading that is meant.",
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
        "The formulas follow their English word for word, and nothing follows for want of a premise: the answer is "
        "`unknown`, or rests on `semantics closed`. A word is tied to no other, so a reader might supply a link that "
        "the solver lacks. State the link, or confirm the answer with `expect`.",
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
        "This English has no formula, so it plays no part in any answer.",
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
        "A clue about an order does not say what its English says, but each choice has the same answer either way.",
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
        "Two names differ only in letter case, underscores or a plural ending, but stand for unrelated things.",
        """
        pred Cat(Thing)
        pred Cats(Thing)""",
    ),
    "suspicious-formula": _other(
        "warning",
        "Suspicious formula",
        "The formula is legal but is seldom what is meant: `exists` over `->`, a variable that is never used, "
        "a premise that is true whatever the facts, a date or a thousands comma read as arithmetic, a year of two "
        "digits, an integer that a premise sets to what may be a fraction, "
        "or `which` over all numbers or dates. Under `rules`: a quantifier over a sort with no individuals, "
        "or a condition `not P` that nothing can derive and that leaves a question open.",
        """
        pred Bird(Thing)
        pred Swims(Thing)
        fact exists x. Bird(x) -> Swims(x)""",
    ),
    "vacuously-valid": _other(
        "info",
        "Valid because the premises conflict",
        "The premises conflict, so any conclusion follows. With `expect valid`, that is taken to be meant.",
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
        "Found by an [audit](audit.md). In some case two rules disagree, or cannot both be met.",
        """
        const fee: Int
        closed pred Member
        rule usual: fee = 5
        rule members: Member -> fee = 0""",
    ),
    "uncovered-case": _other(
        "warning",
        "Uncovered case",
        "Found by an [audit](audit.md). Rules give a function or a constant its value, but in some case none applies.",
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
        "Audited on short lists",
        "An [audit](audit.md) tries a `closed sort` with only a few members. A fault that needs more is not found.",
        """
        closed sort Bag
        pred Heavy(Bag)
        fact forall b. Heavy(b)""",
    ),
    "dead-rule": _other(
        "warning",
        "Dead rule",
        "Found by an [audit](audit.md). No case meets the rule's condition, or it is overridden in each that does.",
        """
        const age: Int
        closed pred Teenager
        rule teens: age > 19 and age < 13 -> Teenager""",
    ),
    "redundant-premise": _other(
        "warning",
        "Redundant premise",
        "Found by an [audit](audit.md). The premise follows from the others: the file means the same without it.",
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
        "The one step already precedes the other by way of further steps.",
        f"""{_RAIN}
          s1: Rain by f
          s2: Wet by r1 after s1
          s3: Slippery by r2 after s1, s2""",
    ),
}
