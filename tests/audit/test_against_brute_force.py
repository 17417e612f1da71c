"""Audit and diff, against trying every case. Run this file with two numbers to try that range of seeds."""

import sys
from collections import Counter

from audit.random_rule_sets import PEOPLE, World, allows, cases, generated, mutated, text_of
from logic_engine.audit.checks import Auditor
from logic_engine.audit.comparing import compare
from logic_engine.evidence.cases import ComparisonNote, Difference
from logic_engine.runtime.budget import Budget
from support import checked


def budget():
    return Budget.of(60)


def matching(case, among):
    """The cases that one which is shown stands for: those with its facts, and no other true input."""
    facts = {cell.term: cell for cell in case.facts}
    true = {cell.formula for cell in case.facts if cell.term[0] in "AE" and cell.value == "true"}
    denied = {cell.formula for cell in case.facts if cell.term[0] in "AE" and cell.value != "unknown"}
    is_signed = any(atom.startswith("not ") for each in among for atom in each.true)
    n = int(facts["n"].value) if "n" in facts else None
    return [each for each in among if each.true == (denied if is_signed else true) and n in (None, each.n)]


def compare_audit(seed):
    kind, rules = generated(seed)
    text = text_of(kind, rules)
    file = checked(text)
    auditor, worlds = Auditor(file, file.theory), {case: World(kind, rules, case) for case in cases(kind)}
    showing = {}
    for case, world in worlds.items():
        for finding in world.findings():
            showing.setdefault(finding, set()).add(case)

    shown = {}
    for symbol in auditor.rule_set.about:
        clashes = auditor.clashes(symbol, budget())
        for labels in clashes:
            found = auditor.conflicts(symbol, lambda premise, labels=labels: premise.label in labels, budget())
            (told,) = (each.told for each in found if tuple(p.label for p in each.premises) == labels)
            shown["rule-conflict", *labels] = told.case
        if symbol.kind != "pred" and (gap := auditor.gap(symbol, budget())):
            shown["uncovered-case", symbol.name] = gap.told.case
    assert shown.keys() == showing.keys(), text
    for finding, case in shown.items():
        meant = matching(case, cases(kind))
        assert meant, (text, case)
        assert set(meant) <= showing[finding], (text, case)
        assert len(meant[0].true) == min(len(each.true) for each in showing[finding]), (text, case)

    seen = [finding[0] for finding in shown]
    has_conflict = kind != "rules" and "rule-conflict" in seen
    meanings = {case: World(kind, rules, case).meaning() for case in cases(kind, agreeing=False)}
    for rule, premise in zip(rules, file.theory.premises, strict=True):
        is_dead = not any(world.applies(rule, x) for world in worlds.values() for x in PEOPLE)
        death = auditor.death(premise, budget())
        assert (death is not None) == is_dead, (text, rule)
        if is_dead:
            seen.append(type(death).__name__)
            continue
        is_spare = all(World(kind, rules, case, rule.label).meaning() == each for case, each in meanings.items())
        is_reported = auditor.implying(premise, budget()) is not None
        # One that follows only because two rules conflict is not reported.
        assert is_reported == is_spare or (is_spare and has_conflict), (text, rule)
        seen += ["redundant-premise"] * is_reported
    return seen


def compare_diff(seed):
    kind, old = generated(seed)
    versions = {"old": old, "new": mutated(seed, kind, old)}
    texts = [text_of(kind, rules) for rules in versions.values()]
    found = [each for each in compare(*(checked(text).theory for text in texts), 60) if each]
    differences = [each for each in found if not isinstance(each, ComparisonNote)]
    assert all(isinstance(each, Difference) for each in differences), found

    every = cases(kind, agreeing=False)
    meanings = {side: {case: World(kind, rules, case).meaning() for case in every} for side, rules in versions.items()}
    for side, other in (("old", "new"), ("new", "old")):
        telling = {case for case in every if not allows(meanings[other][case], meanings[side][case], kind)}
        own = [each for each in differences if each.side == side]
        assert bool(own) == bool(telling), (texts, side)
        for difference in own:
            # Those of its cases that the true side allows at all.
            meant = [each for each in matching(difference.case, every) if meanings[other][each] is not None]
            assert meant, (texts, difference)
            assert set(meant) <= telling, (texts, difference)
    return ["different" if differences else "same"]


def test_an_audit_finds_what_trying_every_case_does_and_shows_the_smallest():
    seen = {kind for seed in range(16) for kind in compare_audit(seed)}
    assert seen == {"rule-conflict", "uncovered-case", "Unmet", "Overridden", "redundant-premise"}


def test_two_versions_differ_just_where_some_case_tells_them_apart():
    assert {kind for seed in range(20) for kind in compare_diff(seed)} == {"same", "different"}


if __name__ == "__main__":
    seeds = range(*map(int, sys.argv[1:]))
    print(Counter(kind for seed in seeds for kind in (*compare_audit(seed), *compare_diff(seed))))
