"""The kernel is given proofs that have been tampered with, and forgeries."""

import ast
import random
from dataclasses import replace
from pathlib import Path

import pytest

from logic_checker.formulas import FALSE, Apply, Bind, Op, Symbol, Var, negation
from logic_checker.semantics import CLASSICAL, RULES
from logic_checker.sorts import BOOL, THING
from logic_checker.theory import Claim
from logic_engine import kernel
from logic_engine.kernel import InvalidProofError
from logic_engine.kernel.conclusions import Link, check_conclusions
from logic_engine.kernel.plain import plain
from logic_engine.kernel.refutations import Introduction, Refutation, RefutationStep, check_refutation
from logic_engine.provers.choice import prover_for
from logic_engine.provers.resolution.prover import ResolutionSearch
from logic_engine.runtime.budget import UNLIMITED, Budget
from proofs.random_theories import random_theory
from support import checked

NAMES = """
sort Box
sort Day = {mon, tue}
sort First: Day = {mon}
const a, b: Thing
const box, crate: Box
const today: Day
pred A
pred B
pred P(Thing)
pred Q(Thing)
pred R(Thing, Thing)
pred Open(Day)
func f(Thing): Thing
"""
X, Y = Var("x", THING), Var("y", THING)


def theory_of(*premises, query="false"):
    result = checked(NAMES + "".join(f"fact p{n}: {each}\n" for n, each in enumerate(premises)) + f"query q: {query}")
    assert not result.has_static_error, result.diagnostics
    return result.theory


def formula(text):
    return theory_of(query=text).questions[0].formula


def as_clause(expr):
    while isinstance(expr, Bind):
        expr = expr.body
    parts = expr.args if isinstance(expr, Op) and expr.op == "or" else () if expr == FALSE else (expr,)
    return tuple(negation(Op("=", each.args)) if isinstance(each, Op) and each.op == "!=" else each for each in parts)


def clause(text):
    return as_clause(formula(text))


def term(text):
    return formula(f"{text} = {text}").args[0]


def given(premise, literals=None):
    literals = as_clause(premise.formula) if literals is None else literals
    return RefutationStep(literals, "premise", premise=premise, source=plain(premise.formula))


def step(text, rule, *parents, values=None):
    return RefutationStep(clause(text), rule, parents, values or ({},) * len(parents))


def refutation_of(theory):
    search = ResolutionSearch(theory.premises, theory.questions[0].formula)
    search.advance(Budget.of(60))
    assert search.refutation
    return search.refutation


def rejected(fault, theory, steps, introductions=()):
    with pytest.raises(InvalidProofError, match=fault):
        check_refutation(Refutation(introductions, steps), theory.premises, theory.questions[0].formula)


VALID = [
    theory_of("forall x. P(x) -> exists y. R(x, y) and Q(y)", "P(a)", query="exists x. Q(x)"),
    theory_of("forall x. f(f(x)) = x", "f(a) = b", "P(a)", query="P(f(b))"),
    theory_of("Open(today)", "not Open(mon)", query="Open(tue)"),
    theory_of("A xor B xor P(a) xor P(b) xor Q(a)", "A", "B", "P(a)", "P(b)", query="Q(a)"),
    theory_of("forall x, y. P(x) or P(y)", query="exists x, y. P(x) and P(y)"),
]


@pytest.mark.parametrize("theory", VALID)
def test_no_literal_of_a_proof_can_be_dropped_or_negated(theory):
    introductions, steps = refutation_of(theory)
    for index, each in enumerate(steps):
        for place, literal in enumerate(each.clause):
            for changed in ((), (negation(literal),)):
                forged = replace(each, clause=each.clause[:place] + changed + each.clause[place + 1 :])
                rejected(
                    f"step {index + 1} does not", theory, [*steps[:index], forged, *steps[index + 1 :]], introductions
                )


@pytest.mark.parametrize("theory", VALID)
def test_a_proof_is_tied_to_its_premises_its_goal_and_its_end(theory):
    introductions, steps = refutation_of(theory)
    rejected(
        "does not follow by premise|by definition", replace(theory, premises=theory.premises[1:]), steps, introductions
    )
    opposite = replace(theory.questions[0], asks=Claim(negation(theory.questions[0].claim)))
    rejected("by negated goal", replace(theory, questions=(opposite,)), steps, introductions)
    rejected("empty clause", theory, steps[:-1], introductions)
    rejected("no earlier step", theory, [*steps[:-1], replace(steps[-1], parents=(len(steps) - 1,) * 2)], introductions)


def test_a_substitution_must_be_the_one_that_fits():
    theory = theory_of("forall x. P(x)", "not P(a)")
    start = list(map(given, theory.premises))
    check_refutation(
        Refutation((), [*start, step("false", "resolution", 0, 1, values=({X: term("a")}, {}))]), theory.premises, FALSE
    )
    rejected("step 3", theory, [*start, step("false", "resolution", 0, 1, values=({X: term("b")}, {}))])
    rejected("lacks a substitution", theory, [*start, RefutationStep((), "resolution", (0, 1))])


def test_two_pairs_do_not_cancel_at_once():
    theory = theory_of("A or B", "not A or not B")
    rejected("step 3", theory, [*map(given, theory.premises), step("false", "resolution", 0, 1)])


def test_a_variable_takes_no_term_of_another_sort():
    theory = theory_of("forall x: Thing, y: Thing. x = y", "box != crate")
    values = {X: term("box"), Y: term("crate")}, {}
    rejected("mixes sorts", theory, [*map(given, theory.premises), step("false", "resolution", 0, 1, values=values)])


def test_rewriting_needs_an_equation_that_holds():
    for equation in ("a != b", "a = b or A", "a = f(b)"):
        theory = theory_of(equation, "P(a)", "not P(b)")
        steps = [*map(given, theory.premises), step("P(b)", "paramodulation", 0, 1), step("false", "resolution", 2, 3)]
        rejected("step 4", theory, steps)


@pytest.mark.parametrize("claim", ["a != b", "today != mon", "today = mon", "mon = tue", "a = b", "false"])
def test_sorts_give_only_that_members_differ_and_are_all_there_is(claim):
    rejected("step 1 does not follow by sort", theory_of(), [step(claim, "sort"), step("false", "factoring", 0)])


def test_a_witness_must_be_new():
    theory = theory_of("exists x. P(x)", "not P(a)")
    steps = [given(theory.premises[0], clause("P(a)")), given(theory.premises[1]), step("false", "resolution", 0, 1)]
    rejected("`a` is not new", theory, steps, [Introduction(term("a"), theory.premises[0].formula)])
    rejected("step 1", theory, steps)


def test_one_witness_cannot_serve_two_formulas():
    theory = theory_of("exists x. P(x)", "exists x. not P(x)")
    witness = Apply(Symbol("const", "sk", (), THING))
    introductions = [Introduction(witness, premise.formula) for premise in theory.premises]
    rejected("`sk` is not new", theory, [step("false", "sort")], introductions)


def test_a_witness_depends_on_the_variables_around_it():
    theory = theory_of("forall x. exists y. R(x, y)", query="exists y. forall x. R(x, y)")
    witness = Introduction(Apply(Symbol("const", "sk", (), THING)), theory.premises[0].formula.body)
    rejected("wrong arguments", theory, [step("false", "sort")], [witness])


def test_an_existential_variable_cannot_be_left_universal():
    theory = theory_of("exists x. P(x)", "not P(a)")
    rejected("step 1", theory, [given(theory.premises[0], clause("forall x. P(x)")), step("false", "sort")])


def test_a_definition_cannot_refer_to_itself_or_be_made_up():
    liar = Apply(Symbol("pred", "liar", (), BOOL))
    claim = [RefutationStep((liar,), "definition", source=Op("<->", (liar, negation(liar)))), step("false", "sort")]
    rejected("not new", theory_of(), claim, [Introduction(liar, negation(liar))])
    rejected("step 1", theory_of(), claim, [Introduction(liar, formula("A"))])


def test_a_source_must_be_the_premise_itself():
    theory = theory_of("A")
    rejected("step 1", theory, [RefutationStep((), "premise", premise=theory.premises[0], source=FALSE)])


def test_a_proof_that_passes_for_changed_premises_is_still_right():
    """The premise and the steps' source are changed alike, so only the check of the clauses stands in the way."""
    chance, rejections = random.Random(1), 0
    for seed in range(0, 160, 2):
        theory = checked(random_theory(seed)).theory
        goal = theory.questions[0].formula
        search = ResolutionSearch(theory.premises, goal)
        attempt = search.advance(Budget.of(0.05))
        if not (attempt and attempt.premises):
            continue
        old = chance.choice(attempt.premises)
        new = replace(old, formula=weakened(plain(old.formula)))
        premises = [new if premise == old else premise for premise in attempt.premises]
        steps = [
            replace(s, premise=new, source=plain(new.formula)) if s.premise == old else s
            for s in search.refutation.steps
        ]
        try:
            check_refutation(search.refutation._replace(steps=steps), premises, goal)
        except InvalidProofError:
            rejections += 1
        else:
            (verdict,) = prover_for(theory, premises, engine="z3").prove([goal], Budget.of(1))
            assert verdict.status != "unprovable", seed
    assert rejections > 5


def weakened(expr):
    if isinstance(expr, Bind):
        return replace(expr, op="exists") if expr.op == "forall" else replace(expr, body=weakened(expr.body))
    return replace(expr, op="or") if isinstance(expr, Op) and expr.op in ("and", "<->") else negation(expr)


def chain_is_valid(theory, links, semantics=CLASSICAL):
    try:
        program = replace(theory, semantics=semantics).program()
        own = {premise.label: premise for premise in program.premises}
        links = [link._replace(premise=own.get(link.premise.label, link.premise)) for link in links]
        check_conclusions(links, program, theory.questions[0].formula, UNLIMITED)
    except InvalidProofError:
        return False
    return True


def test_a_chain_is_checked_line_by_line():
    theory = theory_of("P(a)", "forall x. P(x) -> Q(x)", query="Q(a)")
    fact = Link(formula("P(a)"), theory.premises[0], (), {})
    rule = Link(formula("Q(a)"), theory.premises[1], (0,), {X: term("a")})
    assert chain_is_valid(theory, [fact, rule])
    assert not chain_is_valid(theory, [fact])
    assert not chain_is_valid(theory, [fact._replace(formula=formula("Q(a)"))])
    assert not chain_is_valid(replace(theory, premises=theory.premises[:1]), [fact, rule])
    for change in ({"parents": ()}, {"parents": (1,)}, {"substitution": {}}, {"substitution": {X: term("b")}}):
        assert not chain_is_valid(theory, [fact, rule._replace(**change)])


@pytest.mark.parametrize("condition", ["forall x. P(x)", "a != b"])
def test_only_rules_may_presume_that_the_names_are_all_and_differ(condition):
    theory = theory_of("P(a)", "P(b)", f"({condition}) -> A", query="A")
    links = [Link(premise.formula, premise, (), {}) for premise in theory.premises[:2]]
    links.append(Link(formula("A"), theory.premises[2], (0, 1), {}))
    assert chain_is_valid(theory, links, RULES)
    assert not chain_is_valid(theory, links, CLASSICAL)


def test_a_rule_over_a_subset_does_not_reach_the_other_members():
    theory = theory_of("forall d: First. Open(d)", query="Open(tue)")
    (variable,) = theory.premises[0].formula.variables
    assert not chain_is_valid(theory, [Link(formula("Open(tue)"), theory.premises[0], (), {variable: term("tue")})])


def test_the_kernel_imports_nothing_of_the_project_but_data_types_and_what_premises_conclude():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in Path(kernel.__file__).parent.glob("*.py")]
    modules = {node.module for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    ours = {module for module in modules if module.startswith("logic") and not module.startswith(kernel.__name__)}
    names = ("arithmetic", "built_ins", "formulas", "premises", "program", "sorts", "values")
    checker = {f"logic_checker.{name}" for name in names}
    assert ours <= {*checker, "logic_grammar.limits", "logic_grammar.syntax", "logic_engine.runtime.budget"}
