"""Aristotle: the model decomposes and resolves, and a router searches from the claim and from its negation.

The search is a `Prover`, so the engine turns its outcomes into verdicts and choices as it does any other's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from logic_checker.checker import check
from logic_checker.formulas import FALSE, Expr, negation, show
from logic_checker.lists import posed
from logic_checker.premises import Premise
from logic_checker.theory import Choice, Claim, Theory, Which
from logic_engine.answers.answering import answer
from logic_engine.evaluation.methods.notation import MAX_CHARACTERS, Notation, is_redundant, resolvents, subsumes
from logic_engine.evaluation.methods.trial import Response, Trial, is_askable
from logic_engine.evidence.results import Attempt, show_answer
from logic_engine.formats.records.answers import BETWEEN_ANSWERS
from logic_engine.kernel.refutations import RefutationStep
from logic_engine.llm.replies import plain_lines, tagged
from logic_engine.provers.resolution.clauses import Clause
from logic_engine.provers.resolution.decomposer import Decomposer
from logic_engine.runtime.budget import UNLIMITED, Budget

# A formula with more clauses is the engine's to decompose, like one for which it must define a predicate.
_MAX_ASKED_CLAUSES = 12
_DECOMPOSING_SECONDS = 60.0


def aristotle(trial: Trial) -> Response:
    trial.import_problem(in_english=True)
    trial.translate()
    solved = trial.solve()
    checked = check(trial.source)
    if not is_askable(checked):
        return solved
    answers = []
    trial.visited = 0
    questions = checked.theory.questions[: len(trial.problem.questions)]
    if not all(isinstance(question.asks, Claim | Which | Choice) for question in questions):
        if trial.setup.unchecked:
            return Response(failure="unsupported")
        trial.log.append("Resolution cannot search for a value, so the solver alone answers.")
        return solved
    # Questions with the same premises share their clauses, and all that was resolved.
    searches: dict[tuple[Premise, ...], _Search] = {}
    for theory, question in (posed(checked.theory, each) for each in questions):
        premises = tuple(theory.premises_for(question))
        search = searches.setdefault(premises, _Search(trial, theory, premises))
        answers.append(show_answer(answer(theory, question, search, UNLIMITED).answer))
    if "undecided" in answers:
        return replace(solved, verdict="undecided", is_checked=False, failure="round-limit")
    return trial.concluded(BETWEEN_ANSWERS.join(answers), solved)


def _steps(premises: Sequence[Premise], goal: Expr, taken: Sequence[str]) -> list[RefutationStep]:
    """Runs on a worker."""
    return list(Decomposer(premises, goal, taken).steps())


@dataclass
class _Path:
    """The search for a contradiction in one direction: from the negation of `goal`, depth first."""

    goal: Expr
    # The premises' clauses, the supposition's, and those derived so far.
    clauses: list[Clause]
    # The pairs that wait for backtracking, the next one last.
    pending: list[tuple[Clause, Clause]]
    is_closed: bool
    rounds: int = 0
    # Whether a clause was dropped for its size, so that the search is not exhaustive.
    has_dropped: bool = False
    log: list[str] = field(default_factory=list)

    def next_pair(self) -> tuple[Clause, Clause] | None:
        """Passes over the pairs that could only give a tautology, or a clause that says nothing new."""
        while self.pending and all(is_redundant(each, self.clauses) for each in resolvents(*self.pending[-1])):
            self.pending.pop()
        return self.pending[-1] if self.pending and not self.is_closed else None


class _Search:
    """Decides what follows from some premises by resolution, with the model taking the steps."""

    def __init__(self, trial: Trial, theory: Theory, premises: Sequence[Premise]) -> None:
        self._trial = trial
        self._premises = premises
        self._names = list(theory.signature.symbols)
        self._notation = Notation(theory.signature.symbols)
        self._clauses_of: dict[Expr, list[Clause]] = {}
        self._attempts: dict[Expr, Attempt] = {}
        # What the model made of each pair that it was asked about.
        self._resolved: dict[frozenset[str], Clause | None] = {}

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        # A search must start from a claim, so this method cannot ask whether the premises alone conflict.
        if goals == [FALSE]:
            return [Attempt(FALSE, "unprovable")]
        for goal in goals:
            if goal not in self._attempts:
                self._search_both_ways([goal, negation(goal)])
        return [self._attempts[goal] for goal in goals]

    def _search_both_ways(self, goals: Sequence[Expr]) -> None:
        """Takes the two directions in turn, so that a runaway chain in one does not hold up the other."""
        trial = self._trial
        steps = [trial.workers.call(_DECOMPOSING_SECONDS, _steps, self._premises, g, self._names) for g in goals]
        parts = {p.formula: [step for step in steps[0] if step.premise == p] for p in self._premises}
        for goal, own in zip(goals, steps, strict=True):
            parts.setdefault(negation(goal), [step for step in own if not step.premise and step.rule != "sort"])
        self._decompose({formula: own for formula, own in parts.items() if formula not in self._clauses_of})
        paths = [self._path(goal, own) for goal, own in zip(goals, steps, strict=True)]
        while open_paths := [path for path in paths if path.rounds < trial.setup.round_limit and path.next_pair()]:
            # Once one direction has closed, the other can only show that the premises conflict. The engine looks.
            by_model = trial.setup.unchecked or not any(path.is_closed for path in paths)
            self._take_round(min(open_paths, key=lambda path: path.rounds), by_model=by_model)
        for path in paths:
            ending = [] if path.is_closed else ["  Out of rounds." if path.pending else "  No complement is left."]
            trial.log += [f"Supposing `{show(negation(path.goal))}`:", *path.log, *ending]
            # The paper reads running out of rounds as "no contradiction".
            is_settled = trial.setup.unchecked or any(each.is_closed for each in paths)
            if path.is_closed or is_settled or not (path.pending or path.has_dropped):
                self._attempts[path.goal] = Attempt(path.goal, "proved" if path.is_closed else "unprovable")
            else:
                self._attempts[path.goal] = Attempt(path.goal, "undecided", reason="the rounds ran out")

    def _decompose(self, parts: dict[Expr, list[RefutationStep]]) -> None:
        notation = self._notation
        asked: dict[str, Expr] = {}
        for formula, steps in parts.items():
            self._clauses_of[formula] = [notation.clause(step.clause) for step in steps]
            is_plain = 0 < len(steps) <= _MAX_ASKED_CLAUSES and all(step.rule != "definition" for step in steps)
            # A formula that is a clause as it stands leaves nothing to ask.
            if is_plain and not notation.read(show(formula)):
                asked[f"F{len(asked) + 1}"] = formula
        if not asked:
            return
        said = tagged(self._trial.ask("decompose", formulas="\n".join(f"{n}: {show(f)}" for n, f in asked.items())))
        for name, formula in asked.items():
            lines, ours = said.get(name, []), self._clauses_of[formula]
            theirs = [clause for line in lines if (clause := notation.read(line))]
            is_right = len(theirs) == len(lines) and notation.say_the_same(ours, theirs)
            what = f"`{show(formula)}` decomposed as `{'; '.join(lines)[:300] or 'nothing'}`."
            # Right clauses are the engine's but for their new names, which must not clash with another formula's.
            if self._trial.judge(is_right, what) and not is_right:
                self._clauses_of[formula] = theirs

    def _path(self, goal: Expr, steps: Iterable[RefutationStep]) -> _Path:
        supposed = self._clauses_of[negation(goal)]
        clauses = [clause for premise in self._premises for clause in self._clauses_of[premise.formula]]
        clauses += [*(self._notation.clause(step.clause) for step in steps if step.rule == "sort"), *supposed]
        pending = [pair for start in reversed(supposed) for pair in _routed(start, clauses)]
        return _Path(goal, clauses, pending, is_closed=any(not clause.literals for clause in supposed))

    def _take_round(self, path: _Path, *, by_model: bool) -> None:
        pair, notation = path.pending.pop(), self._notation
        path.rounds += 1
        self._trial.visited = (self._trial.visited or 0) + 1
        shown = [notation.show(clause) for clause in pair]
        fresh = [each for each in resolvents(*pair) if not is_redundant(each, path.clauses)]
        if (key := frozenset(shown)) not in self._resolved and by_model:
            self._resolved[key] = self._asked(*pair)
        new = self._resolved.get(key, min(fresh, key=lambda clause: len(clause.literals)))
        path.log.append(f"  {'  +  '.join(shown)}  =>  {notation.show(new) if new else 'nothing'}")
        if new and not new.literals:
            path.is_closed = True
        # Terms can double with each round, and the prompts with them.
        elif new and len(notation.show(new)) > MAX_CHARACTERS:
            path.has_dropped = True
        elif new and not is_redundant(new, path.clauses):
            path.clauses.append(new)
            path.pending += _routed(new, path.clauses)

    def _asked(self, current: Clause, other: Clause) -> Clause | None:
        """The model's resolvent of two clauses, or in a checked run the engine's where the model's is wrong."""
        trial, notation = self._trial, self._notation
        first, second = notation.show(current), notation.show(other)
        reply = trial.ask("resolve", current=first, other=second)
        said = next(iter(tagged(reply).get("RESULT") or plain_lines(reply)), "")
        theirs, ours = notation.read(said), resolvents(current, other)
        is_right = any(theirs and subsumes(theirs, each) and subsumes(each, theirs) for each in ours)
        stands = trial.judge(is_right, f"`{first}` and `{second}` resolved to `{said[:300] or 'nothing'}`.")
        return theirs if stands else min(ours, key=lambda clause: len(clause.literals))


def _routed(current: Clause, clauses: Iterable[Clause]) -> list[tuple[Clause, Clause]]:
    """The router: pairs `current` with each clause that has a complementary literal. The shortest comes last."""
    complements = sorted((each for each in clauses if resolvents(current, each)), key=lambda each: len(each.literals))
    return [(current, other) for other in reversed(complements)]
