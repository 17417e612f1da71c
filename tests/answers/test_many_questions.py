"""Many questions about many individuals: the same answers as one by one, from few situations."""

import json
import random

import pytest

from answers.shortcuts import shortcuts
from logic_checker.formulas import negation
from logic_engine.kernel.situations import Situation
from logic_engine.provers.smt.model import Model
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.runtime.budget import OUT_OF_TIME, Budget, GaveUpError
from support import checked, run, solved

RULES = [
    "forall x: S. P(x) -> Q(x)",
    "forall x: S. Q(x) xor R(x)",
    "forall x: S, y: S. L(x, y) and P(x) -> P(y)",
    "forall x: S, y: S. R(x) and R(y) -> x = y",
    "forall x: S. n(x) > 1 -> not P(x)",
    "exists x: S. R(x) and not P(x)",
    "Rain -> (forall x: S. Q(x))",
]
SYMBOLS = "pred Rain\npred P(S)\npred Q(S)\npred R(S)\npred L(S, S)\nfunc n(S): Int\n"


def random_file(seed):
    chance, names = random.Random(seed), [f"c{n}" for n in range(7)]

    def literal(*names):
        a, b = chance.choice(names), chance.choice(names)
        atoms = [f"P({a})", f"Q({a})", f"R({a})"] * 2 + [f"L({a}, {b})", f"n({a}) < 2", f"{a} != {b}", "Rain"]
        return f"{'not ' * (chance.random() < 0.3)}({chance.choice(atoms)})"

    listed = ", ".join(names)
    lines = [chance.choice([f"sort S = {{{listed}}}", *[f"sort S\nconst {listed}: S"] * 2]), SYMBOLS]
    lines += [f"fact distinct({listed})"] * (chance.random() < 0.3)
    lines += [f"rule {rule}" for rule in chance.sample(RULES, 3)]
    # The last name is in the questions only.
    lines += [f"fact {literal(*names[:-1])}" for _ in range(5)]
    lines += [f"query q{n}: {' or '.join(literal(*names) for _ in range(1 + n % 2))}" for n in range(12)]
    lines += [f"query w: which x: S. {chance.choice('PQR')}(x)", f"query g: {literal(*names)}\n  given Rain"]
    return "\n".join(lines)


def crowd(size, rule="Baker(x) -> Rich(x)", asked=("Rich",)):
    lines = [f"pred {name}(Thing)" for name in ("Baker", "Tall", "Rich")] + [f"rule r: forall x. {rule}"]
    for n in range(size):
        lines += [f"const c{n}: Thing", f"fact f{n}: {'Tall' if n % 2 else 'Baker'}(c{n})"]
        lines += [f"query {name}{n}{name}: {name}(c{n})" for name in asked]
    return "\n".join([*lines, "query all: which x. Rich(x)\n"])


def verdicts(report):
    return [(result.answer, [ruling.verdict for ruling in result.rulings]) for result in report.results]


def is_true_in(model, formula):
    """From what is shown alone: a row that is lacking is an error, and a symbol with no table may have any value."""

    def shown(symbol, args):
        return model.tables[symbol][args] if symbol in model.tables else 0

    situation = Situation(lambda sort: model.individuals[sort.name], shown)
    return situation.value(formula, {})


def follows(goal, premises):
    return Z3Prover(premises, minimize=False).prove([goal], Budget.of(60))[0].status == "proved"


@pytest.mark.parametrize("seed", range(25))
def test_shortcuts_change_no_verdict_and_their_evidence_holds(seed):
    text = random_file(seed)
    with shortcuts(taken=False):
        plain = solved(text)
    with shortcuts(taken=True):
        quick = solved(text)
    assert len(plain.results) == 14
    assert verdicts(quick) == verdicts(plain)
    theory = checked(text).theory
    for question, result in zip(theory.questions, quick.results, strict=True):
        for attempt in result.attempts:
            if model := attempt.countermodel:
                formulas = [negation(attempt.goal), *(each.formula for each in theory.premises_for(question))]
                assert all(is_true_in(model, formula) for formula in formulas)
            elif attempt.status == "proved" and not result.conflict:
                used = attempt.premises
                assert follows(attempt.goal, used)
                assert not any(follows(attempt.goal, set(used) - {each}) for each in used if attempt.is_minimal)


@pytest.mark.parametrize("rule", ["Baker(x) -> Rich(x)", "Baker(x) -> (Rich(x) xor Tall(x))"])
def test_few_situations_answer_all(rule):
    report = solved(crowd(40, rule, ("Rich", "Tall")), timeout=100)
    models = [attempt.countermodel for result in report.results for attempt in result.attempts if attempt.countermodel]
    assert len(models) > 150
    assert len(set(map(id, models))) < 12


def test_a_situation_that_the_kernel_rejects_refutes_no_later_goal(monkeypatch):
    """As if Z3 were wrong about each situation but the first."""
    real, first = Model.satisfies, []

    def satisfies(model, formulas, budget):
        first.append(model)
        return real(model, formulas, budget) if model is first[0] or not formulas[1:] else False

    monkeypatch.setattr(Model, "satisfies", satisfies)
    with shortcuts(taken=True):
        report = solved("sort S = {a, b, c}\npred P(S)\nfact P(a) or P(b) or P(c)\nquery w: which x: S. P(x)")
    assert len(set(first)) > 1
    assert verdicts(report) == [("undecided", ["undecided"] * 3)]


def test_looking_ahead_in_vain_ends_and_loses_no_answer(monkeypatch):
    tries = []

    def run_out_of_time(*_):
        tries.append(None)
        raise GaveUpError(OUT_OF_TIME)

    monkeypatch.setattr(Z3Prover, "_evaluated_against", run_out_of_time)
    report = solved(crowd(80).replace("query all", "# "), timeout=100)
    assert [result.answer for result in report.results] == ["true", "unknown"] * 40
    assert 0 < len(tries) <= 2


def test_json_repeats_each_situation_whole_and_compact_lists_it_once(tmp_path):
    (tmp_path / "crowd.logic").write_text(crowd(40) + 'const k: Int\nquery v: value(k)  ::: "situation": 7\n')
    (tmp_path / "other.logic").write_text("pred Rain\nquery q: Rain\n")
    # The second run reads the first one's reports from the cache.
    whole, compact = (
        json.loads(run("logic-check", tmp_path, "--timeout", 100, "--format", name).stdout)
        for name in ("json", "compact")
    )

    def expanded(data, situations):
        if isinstance(data, dict):
            shared = {key: situations[data[key]] for key in ("countermodel", "situation") if key in data}
            return {key: expanded(value, situations) for key, value in data.items()} | shared
        return [expanded(each, situations) for each in data] if isinstance(data, list) else data

    lists = [file.pop("situations") for file in compact["files"]]
    assert 2 < len(lists[0]) < 10
    assert whole == compact | {"files": list(map(expanded, compact["files"], lists))}
    assert whole["files"][0]["results"][-1]["values"][0]["situation"]["tables"]
