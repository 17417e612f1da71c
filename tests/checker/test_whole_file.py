"""The faults that several statements make together are those of the whole theory, whatever edits led to the text."""

import random
from collections import Counter

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.overriding import override_faults
from logic_checker.program import Program

CODES = {"negation-cycle", "unbounded-recursion", "override-cycle", "override-mismatch"}


def statement(chance, label):
    def literal(term):
        return f"{chance.choice(['', '', 'not '])}{chance.choice('PQRSTU')}({term})"

    term = chance.choice("xxab")
    body = " and ".join(literal(chance.choice([term, term, "a"])) for _ in range(chance.randint(0, 2)))
    formula = f"{'forall x: Thing. ' * (term == 'x')}{body and body + ' -> '}{literal(term)}"
    overrides = f" overrides r{chance.randrange(8)}{chance.choice(['', '', '', ' row 1'])}" * (chance.random() < 0.3)
    overrides = overrides.replace(" r", " `r", 1) + "`" * bool(overrides)
    match chance.randrange(10):
        case 0:
            return f"default {label}{overrides}: {formula}"
        case 1:
            return f"query {label}: P(a)\n  given {formula}"
        case 2:
            return f"rule {label}{overrides}: {formula}\n  alternative {literal('a')} -> {literal('b')}"
        case 3:
            return f"table {label}{overrides}\n  | Q(a) || P(a) |\n  | true || true |\n  | false || false |"
    return f"rule {label}{overrides}: {formula}"


def faults_of(theory):
    yield from override_faults(theory.premises)
    if theory.closed or (theory.semantics.fires_forwards and theory.has_exceptions):
        readings = [premise.read_as(other) for premise in theory.premises for other in premise.alternatives]
        givens = [given for question in theory.questions for given in question.givens]
        yield from Program(theory, [*theory.premises, *readings, *givens]).faults()


def test_random_edits_give_the_faults_of_the_whole_theory():
    seen = Counter()
    for seed in range(24):
        chance, semantics = random.Random(seed), ("classical", "closed", "rules")[seed % 3]
        closed = [semantics == "classical" and chance.random() < 0.7 for _ in range(6)]
        head = [f"semantics {semantics}", "const a, b: Thing"]
        head += [f"{'closed ' * is_so}pred {name}(Thing)" for name, is_so in zip("PQRSTU", closed, strict=True)]
        lines, checked = [""] * 8, None
        for _ in range(25):
            at = chance.randrange(8)
            label = f"r{at if chance.random() < 0.97 else 0}"
            lines[at] = statement(chance, label) if chance.random() < 0.7 else ""
            checked = check(Source("test.logic", "\n".join([*head, *lines])), previous=checked)
            assert not {"syntax", "not-a-rule"} & {each.code for each in checked.diagnostics}, checked.source.text
            if any(each.code == "duplicate-name" for each in checked.diagnostics):
                # A theory cannot tell the two statements apart.
                assert checked.diagnostics == check(checked.source).diagnostics
                continue
            found = Counter(each for each in checked.diagnostics if each.code in CODES)
            assert found == Counter(faults_of(checked.theory)), checked.source.text
            seen.update({each.code for each in found} or ["none"])
    assert min(seen[code] for code in (*CODES, "none")) > 10, seen
