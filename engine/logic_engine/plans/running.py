"""Runs a plan: checks each step against what it may use, and finds the steps at which a plan first goes wrong."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import islice

from logic_checker.formulas import FALSE, Expr, Symbol, conjuncts, negation, symbols_in
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.evidence.results import Attempt
from logic_engine.plans.claims import StepClaim, stating_steps
from logic_engine.plans.graph import Graph, bits, members
from logic_engine.plans.reasoner import Reasoner, as_premise, step_labels
from logic_engine.plans.slips import Slip, find_slip
from logic_engine.plans.suppositions import conditional, leaked, open_above

# Handing a prover all of a step's ancestors would make a long plan's cost quadratic. Past this many, those that
# are related to the step are tried first, and only those are searched for a way to do without a step.
FEW_STEPS = 24
_FEW_MENTIONS = 8


class Run:
    """One run of a plan, all of which happens in the constructor. A set of steps is a bit set, as in `graph.py`.

    `steps` are in the order of the text. `targets` are what the steps' formulas must give to settle the query.
    """

    def __init__(self, reasoner: Reasoner, plan: TypedPlan) -> None:
        self.reasoner = reasoner
        self.plan = plan = reasoner.posed(plan)
        self.graph = graph = Graph(plan.steps)
        self.steps = [self._claim(index, step) for index, step in enumerate(plan.steps)]
        # Only steps that are under no supposition can settle the query.
        self.outright = graph.within(0)
        # The steps whose formulas are known to follow from the theory, whether or not the plan shows it.
        self.true = 0
        # Each step as others may use it. Under a supposition `S` it says only `S -> F`, so no use of it is unsound.
        self._premises = {
            index: replace(as_premise(step), formula=conditional(claim.supposed, claim.goal))
            for index, (step, claim) in enumerate(zip(plan.steps, self.steps, strict=True))
            if claim.goal and not step.is_supposition and len(claim.supposed) == graph.under[index].bit_count()
        }
        self._translated = bits(self._premises)
        self._mentions: dict[Symbol | Expr, list[int]] = defaultdict(list)
        for index, premise in self._premises.items():
            for key in _keys(premise.formula):
                self._mentions[key].append(index)
        for index in graph.order:
            self.true |= self._check_step(index) << index
        used = bits(index for claim in self.steps for index in self.indexes(claim.used))
        self.aim = reasoner.aim(self.premises_of(self.true & self.outright & ~used))
        self.targets = [StepClaim(None, goal, (), self.outright) for goal in self.aim.goals]
        if self.aim.is_inconsistent:
            for claim in self.steps:
                claim.state = "inconsistent"
        else:
            self._diagnose()

    def _claim(self, index: int, step: TypedStep) -> StepClaim:
        graph, supposed = self.graph, self.suppositions(self.graph.under[index])
        pool = graph.ancestors[index] & graph.in_scope(index)
        return StepClaim(
            step, step.formula, [*self.reasoner.cited_by(step), *supposed], pool, graph.before[index], supposed
        )

    def suppositions(self, steps: int) -> list[Premise]:
        return [as_premise(step) for index in members(steps) if (step := self.plan.steps[index]).formula]

    def _diagnose(self) -> None:
        """Checks the targets, finds what each unproved claim lacks or waits for, and marks the redundant steps."""
        established = {at: self._premises[at] for at in members(self.true & self.outright)}
        stating = stating_steps(self.reasoner, self.aim, established)
        for claim, index in zip(self.targets, stating, strict=True):
            if index is not None:
                claim.state, claim.used = "holds", [self._premises[index]]
            elif self.aim.needs_no_premise:
                claim.state = "missing-prerequisite"
            else:
                self._check(claim)
        for claim in (*(self.steps[index] for index in self.graph.order), *self.targets):
            if claim.state == "missing-prerequisite" and not claim.needs and not self._excuse(claim):
                self._find_needs(claim)
            self._pass_on_fault(claim)
        if self.targets and all(claim.stands for claim in (*self.steps, *self.targets)):
            self._mark_redundant(stating)

    @property
    def unreached(self) -> list[StepClaim]:
        return [claim for claim in self.targets if claim.state == "missing-prerequisite"]

    def premises_of(self, steps: int) -> list[Premise]:
        return [self._premises[index] for index in members(steps & self._translated)]

    def indexes(self, premises: Sequence[Premise]) -> list[int]:
        return [self.graph.index[label] for label in step_labels(premises)]

    def _check_step(self, index: int) -> bool:
        """Sets the state of a step, and returns whether its formula is known to follow from the theory."""
        claim, step = self.steps[index], self.plan.steps[index]
        if step.formula and step.is_supposition:
            claim.state = "holds"
            return True
        if step.formula and index not in self._premises:
            unknown = (self.plan.steps[at] for at in members(self.graph.under[index]))
            claim.state, claim.culprit = "blocked", next(each.label for each in unknown if not each.formula)
            return False
        return self._check(claim)

    def _check(self, claim: StepClaim) -> bool:
        """Sets the claim's state, and returns whether it is known to follow from the theory.

        One that does, but not from what it may use, is diagnosed later, when all are known.
        """
        if not (goal := claim.goal):
            claim.state, claim.stand_ins = "untranslated", claim.lent
            return False
        local = self._attempt(claim, goal, claim.pool & self.true)
        if local.status == "proved":
            is_torn = (
                self.reasoner.theory.semantics.has_local_conflicts and claim.step and self._is_true(negation(goal))
            )
            claim.state, claim.used = "inconsistent" if is_torn else "holds", local.premises
            return True
        if claim.pool & self._translated & ~self.true and self._follows_from_mistakes(claim, goal):
            return False
        if claim.step and self._lacks_supposition(claim, goal, self.graph.index[claim.step.label]):
            return False
        whole = self._from_anywhere(claim, goal) if claim.step else Attempt(goal, "proved")
        if whole.status == "unprovable" and claim.step:
            slip = leaked(self.reasoner, self.plan, self.graph, claim.step, claim.supposed)
            claim.convict(slip or find_slip(self.reasoner, claim.step, self._usable(claim)), whole)
        elif claim.step and local.status == "unprovable" and (slip := self._slip_in_vain(claim, claim.step)):
            claim.convict(slip, None)
            return False
        elif "undecided" in (local.status, whole.status):
            claim.state, claim.attempt = "undecided", local if local.status == "undecided" else whole
        else:
            claim.state = "missing-prerequisite"
        return whole.status == "proved"

    def _usable(self, claim: StepClaim) -> list[Premise]:
        return [*claim.cited, *self.premises_of(self._related(claim, claim.pool & self.true))]

    def _slip_in_vain(self, claim: StepClaim, step: TypedStep) -> Slip | None:
        """The likely mistake in a step whose suppositions the premises refute, if there is one.

        Under those, every step is vacuously true, so only what it cites can show it wrong.
        """
        if not (claim.supposed and step.cites and self._is_true(conditional(claim.supposed, FALSE))):
            return None
        return find_slip(self.reasoner, step, self._usable(claim), by_its_citations=True)

    def _lacks_supposition(self, claim: StepClaim, goal: Expr, index: int) -> bool:
        """Whether it would follow under a supposition that is open above it in the text, but does not precede it.

        If so, the claim is marked as missing a prerequisite, or as blocked by an ancestor that misses the same.
        """
        graph = self.graph
        if not (lacking := open_above(graph, index) & ~graph.ancestors[index]):
            return False
        earlier = (self.steps[at] for at in members(graph.ancestors[index] & ~self.true))
        if cut_off := next((each for each in earlier if bits(self.indexes(each.needs)) & graph.inside(lacking)), None):
            claim.state, claim.culprit = "blocked", cut_off.blame
            return True
        own, supposed = [*claim.cited, *self.premises_of(claim.pool & self.true)], self.suppositions(lacking)
        inside = graph.inside(lacking) & graph.within(lacking | graph.under[index] | graph.discharges[index])
        others = self.premises_of(inside & self.true & (1 << index) - 1)
        if not self.reasoner.follows(goal, [*own, *supposed, *others]):
            return False
        # A step under the supposition brings it along.
        needs = self.reasoner.least(goal, [*own, *supposed], others[::-1]) or self.reasoner.least(goal, own, supposed)
        if needs:
            claim.state, claim.needs = "missing-prerequisite", needs
        return bool(needs)

    def _from_anywhere(self, claim: StepClaim, goal: Expr) -> Attempt:
        """An attempt at the goal from the plan's true steps, or else from the whole theory.

        Where only an edge is missing, the other steps show it with far less search than the premises would.
        """
        others = self._related(claim, self.true)
        if others & ~claim.pool:
            attempt = self.reasoner.attempt(goal, [*self.premises_of(others), *claim.cited])
            if attempt.status == "proved":
                return attempt
        return self.reasoner.from_theory(conditional(claim.supposed, goal))

    def _is_true(self, formula: Expr) -> bool:
        return self.reasoner.from_theory(formula).status == "proved"

    def _follows_from_mistakes(self, claim: StepClaim, goal: Expr) -> bool:
        """Whether the claim follows with the help of a wrong step. If so, it is marked as blocked.

        A valid inference from a wrong step is no new mistake. Nor is an ending that is wrong because of one.
        """
        for conclusion in [goal] if claim.step else [goal, negation(goal)]:
            attempt = self._attempt(claim, conclusion, claim.pool)
            if attempt.status == "proved" and bits(self.indexes(attempt.premises)) & ~self.true:
                claim.state, claim.used, claim.stand_ins = "blocked", attempt.premises, claim.lent
                return True
        return False

    def _attempt(self, claim: StepClaim, goal: Expr, pool: int) -> Attempt:
        """An attempt from the claim's citations and the steps in `pool`. The related steps are tried first."""
        related = self._related(claim, pool)
        attempt = self.reasoner.attempt(goal, [*self.premises_of(related), *claim.cited])
        if attempt.status == "proved" or related == pool:
            return attempt
        return self.reasoner.attempt(goal, [*self.premises_of(pool), *claim.cited])

    def _related(self, claim: StepClaim, pool: int) -> int:
        """The steps of `pool` that are next to the claim, that those used, or that share a rare symbol with it."""
        if pool.bit_count() <= FEW_STEPS:
            return pool
        near = [*claim.direct, *self.indexes(claim.used)]
        for index in near[:FEW_STEPS]:
            near += [*self.indexes(self.steps[index].used), *self.graph.before[index]][:FEW_STEPS]
        for formula in filter(None, [claim.goal, *(premise.formula for premise in claim.cited)]):
            for key in _keys(formula):
                near += mentions if len(mentions := self._mentions.get(key, [])) <= _FEW_MENTIONS else []
        return bits(near) & pool

    def _excuse(self, claim: StepClaim) -> bool:
        """Whether the claim would follow, or might, once the faults before it are mended.

        If so, marks it as blocked.
        """
        assert claim.goal
        earlier = [self.steps[index] for index in members(claim.pool)]
        faulty = [each for each in earlier if each.stand_ins or each.state == "untranslated"]
        if not faulty:
            return False
        culprit = next((each for each in faulty if each.state == "untranslated"), None)
        if not culprit:
            granted = {(premise.label, premise.formula): premise for each in faulty for premise in each.stand_ins}
            own = [*self.premises_of(claim.pool & self.true), *claim.cited]
            attempt = self.reasoner.attempt(claim.goal, [*own, *granted.values()])
            if attempt.status != "proved":
                return False
            used = {premise.label for premise in attempt.premises} - {premise.label for premise in own}
            culprit = next((each for each in faulty if used & {lent.label for lent in each.stand_ins}), faulty[0])
        claim.state, claim.culprit = "blocked", culprit.blame
        return True

    def _find_needs(self, claim: StepClaim) -> None:
        """Sets `claim.needs` to a minimal set of further steps and premises with which it would follow.

        Other steps are preferred to premises: they are what the author has already worked out.
        """
        assert claim.goal
        own = [*claim.cited, *self.premises_of(claim.pool & self.true)]
        if not claim.step:
            # All that is wanted for an ending is whether it takes premises that no step can cite.
            own += [*self.reasoner.question.givens, *self.reasoner.citable.values()]
            unlabelled = [premise for premise in self.reasoner.theory.premises if not premise.is_labelled]
            claim.needs = self.reasoner.least(claim.goal, own, unlabelled)
            return
        index = self.graph.index[claim.step.label]
        # The steps just above it in the text are the likeliest.
        unused = self._independent_of(index) & self.graph.in_scope(index) & self._translated & ~claim.pool
        ranked = sorted(members(unused), key=lambda at: (at > index, abs(at - index)))
        others = [self._premises[at] for at in ranked]
        if not self.reasoner.follows(claim.goal, [*own, *others]):
            others += self._premises_for(conditional(claim.supposed, claim.goal), own + others)
        claim.needs = self.reasoner.least(claim.goal, own, others)
        needed = self.indexes(claim.needs)
        claim.stand_ins = self.premises_of(bits(each for at in needed for each in members(self._with_ancestors(at))))

    def _with_ancestors(self, index: int) -> int:
        return (1 << index | self.graph.ancestors[index]) & self.true

    def _premises_for(self, goal: Expr, known: list[Premise]) -> list[Premise]:
        """The further premises that give `goal` with what is `known`: if possible, only ones that a step can cite."""
        labels = {premise.label for premise in known}
        unknown = ([each for each in usable if each.label not in labels] for usable in self.reasoner.usable())
        attempts = (self.reasoner.attempt(goal, [*known, *premises]) for premises in unknown)
        proof = next((each for each in attempts if each.status == "proved"), None) or self.reasoner.from_theory(goal)
        return [premise for premise in proof.premises if premise.label not in labels and not premise.is_implied]

    def _independent_of(self, index: int) -> int:
        """The true steps that could precede this one: they do not rest on it, nor repeat it further down."""
        users: dict[int, list[int]] = defaultdict(list)
        for user, claim in enumerate(self.steps):
            for used in self.indexes([*claim.used, *claim.needs]):
                users[used].append(user)
        goal = self.steps[index].goal
        repeats = (at for at, step in self._premises.items() if at > index and goal in conjuncts(step.formula))
        pending = [index, *repeats]
        dependent = set(pending)
        while pending:
            pending += (new := set(users[pending.pop()]) - dependent)
            dependent |= new
        return self.true & ~bits(dependent)

    def _pass_on_fault(self, claim: StepClaim) -> None:
        """Marks the claim as blocked if its proof used a step that does not stand."""
        failed = (self.steps[index] for index in self.indexes(claim.used) if not self.steps[index].stands)
        if culprit := next(failed, None):
            claim.state, claim.culprit = "blocked", culprit.blame

    def _mark_redundant(self, kept: Container[int | None]) -> None:
        """Marks the steps that the plan can do without, but for those in `kept`, and updates what their users use.

        It goes from the last step up. Of two steps that can each replace the other, only one is marked.
        """
        users: dict[int, set[StepClaim]] = defaultdict(set)
        for claim in (*self.steps, *self.targets):
            for index in self.indexes(claim.used):
                users[index].add(claim)
        spare, followed = 0, {index for claim in self.steps for index in claim.direct}
        closing = bits(index for at in range(len(self.steps)) for index in members(self.graph.closing(at)))
        for index in sorted(range(len(self.steps)), reverse=True):
            # Any step may use what is closed, but one that spells it out for a later step helps the reader.
            spells_out = index in followed and any(premise.closes for premise in self.steps[index].used)
            is_structure = closing >> index & 1 or (self.graph.suppositions >> index & 1 and users[index])
            if index in kept or spells_out or is_structure:
                continue
            if (proofs := self._without(spare | 1 << index, users[index])) is None:
                continue
            spare |= 1 << index
            self.steps[index].state = "redundant"
            for claim, used in proofs.items():
                for other in self.indexes(claim.used):
                    users[other].discard(claim)
                for other in self.indexes(used):
                    users[other].add(claim)
                claim.used = used

    def _without(self, spare: int, claims: set[StepClaim]) -> dict[StepClaim, Sequence[Premise]] | None:
        """What each of the claims follows from once the `spare` steps are gone, or `None` if one no longer does."""
        proofs: dict[StepClaim, Sequence[Premise]] = {}
        for claim in claims:
            if not claim.goal or len(claim.used) > len(claim.cited) + FEW_STEPS:
                return None
            steps = bits(islice(members(self._related(claim, claim.pool) & ~spare), 2 * FEW_STEPS))
            attempt = self.reasoner.attempt(claim.goal, [*self.premises_of(steps), *claim.cited])
            if attempt.status != "proved":
                return None
            proofs[claim] = attempt.premises
        return proofs


def _keys(formula: Expr) -> list[Symbol | Expr]:
    return [formula, *symbols_in([formula])]
