"""`semantics rules`: each premise fires as it is written, and `not P` is a fact like any other."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from logic_checker.formulas import TRUE, Apply, Bind, Expr, Op, Var, sort_of
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.program import Program, Stated
from logic_checker.rules import NotARuleError, affirmed_name, denial_name, is_forward_rule, require_plain, signed
from logic_checker.semantics import CHAINING
from logic_checker.theory import Theory
from logic_engine.evidence.results import Attempt, Derivation, Derived, DerivedRow, Value
from logic_engine.provers.forward.joins import Row, clauses, constant_value
from logic_engine.provers.forward.saturation import Fact, Saturation, Support, all_of
from logic_engine.runtime.budget import Budget, GaveUpError


class ForwardProver(Saturation):
    """Derives all that `premises` give, and looks each goal up in that.

    `whole` is the prover for a question of which these are only some premises, as the citations of a step are.
    Whether an exception applies is then decided there, since leaving its grounds out must not revive a rule.
    """

    def __init__(self, theory: Theory, premises: Sequence[Premise], whole: "ForwardProver | None" = None) -> None:
        super().__init__(theory.signature)
        self.program = Program(theory, premises)
        self._whole_question = whole if whole and theory.has_exceptions else self
        self._written = {premise.label: premise for premise in premises}
        self._order = {label: index for index, label in enumerate(self._written)}
        self._layers = deque(self._in_layers())

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        # What is derived when a limit stops the search still counts, so some time is kept for looking at it.
        unfinished = ""
        try:
            self.derive(budget.share(0.9))
        except GaveUpError as error:
            unfinished = str(error)
        self.budget = budget
        return [self._attempt(goal, unfinished) for goal in goals]

    def derive(self, budget: Budget) -> None:
        """Fires the rules until nothing new follows. Raises `GaveUpError`, and can then be called again to go on."""
        if self._whole_question is not self:
            self._whole_question.derive(budget)
        self.budget = budget
        self._saturate()
        while self._layers:
            for premise, rule in self._layers.popleft():
                if rule.is_fact and isinstance(atom := rule.head, Apply):
                    self._state(_fact(atom, {}), premise)
                else:
                    for clause in clauses(premise, rule, lambda formula: isinstance(formula, Apply)):
                        self._add_clause(clause)
            self._saturate()

    def _in_layers(self) -> list[list[Stated]]:
        """The rules, in groups that fire one after another.

        An overridden rule waits until all that could make one of its exceptions apply is derived.
        """
        program = self.program
        if self._whole_question is not self:
            guarded = {each.label: each for each in self._whole_question.program.premises if each.exceptions}
            premises = (guarded.get(premise.label, premise) for premise in program.premises)
            return [[(premise, rule) for premise in premises for rule in premise.rules]]
        if not any(premise.exceptions for premise in program.premises):
            return [program.rules]
        return [layer for stratum in program.strata for layer in program.layers(stratum)]

    def _attempt(self, goal: Expr, unfinished: str) -> Attempt:
        """Looks a goal up among the derived facts. `unfinished` is why deriving stopped early, if it did."""
        try:
            support = self._support(signed(goal), {})
        except GaveUpError as error:
            support, unfinished = None, str(error)
        if support is None:
            return Attempt(goal, "undecided" if unfinished else "unprovable", reason=unfinished)
        derivation = self._derivation(support)
        opposites = ((name, not sign, row) for (name, sign), row, _, _ in derivation.lines)
        found = (((name, sign), row, self.reasons.get(_signed_fact(name, sign, row))) for name, sign, row in opposites)
        denials = [(literal, row, self._as_written(reason[0]), ()) for literal, row, reason in found if reason]
        used = {premise.label: premise for _, _, premise, _ in derivation.lines}
        premises = tuple(used[label] for label in sorted(used, key=self._order.__getitem__))
        opposed = tuple(Derivation(derivation.symbols, denials))
        return Attempt(goal, "proved", premises, derivation=derivation, opposed=opposed)

    def _support(self, formula: Expr, bound: Mapping[str, Value]) -> Support | None:
        """Derived facts that make a signed formula hold, or `None` if there are none.

        The `Reducer` does not serve here: it leaves a residue for a solver where a sort is empty or very large, and
        under `rules` there is no solver.
        """
        self.tick()
        names_everyone = self.program.theory.semantics.names_everyone
        match formula := outermost(formula):
            case Apply():
                return (fact,) if (fact := _fact(formula, bound)) in self.reasons else None
            case Op("not", (Apply() as atom,)):
                # Signing leaves no `not` but in the guard of an overridden rule.
                return None if _fact(atom, bound) in self._whole_question.reasons else ()
            case Op("and" | "or" as op, parts):
                return (all_of if op == "and" else _any)(self._support(part, bound) for part in parts)
            case Bind("forall", variables) if not names_everyone and any(each.sort.is_open for each in variables):
                return None
            case Bind(quantifier, variables, body):
                names = [variable.name for variable in variables]
                choices = self._choices([self.domain(variable.sort) for variable in variables])
                cases = (self._support(body, {**bound, **dict(zip(names, row, strict=True))}) for row in choices)
                return all_of(cases) if quantifier == "forall" else _any(cases)
            case Op("=", terms):
                return () if len(set(_row(terms, bound))) == 1 else None
            case Op("not", (Op("=", terms),)) if names_everyone or not sort_of(terms[0]).is_open:
                return () if len(set(_row(terms, bound))) == 2 else None
        return () if formula == TRUE else None

    def _derivation(self, support: Support) -> Derivation:
        """The derivation of these facts, each after those that it came from.

        It does not recurse, since a chain can be far longer than Python's stack.
        """
        index_of: dict[Fact, int] = {}
        lines: list[DerivedRow] = []
        pending = [(fact, False) for fact in reversed(support)]
        while pending:
            fact, has_parents = pending.pop()
            premise, parents = self.reasons[fact]
            if has_parents:
                index_of[fact] = len(lines)
                (name, _), row = fact
                literal = (own := affirmed_name(name)), own == name
                lines.append((literal, row, self._as_written(premise), tuple([index_of[each] for each in parents])))
            elif fact not in index_of:
                pending.append((fact, True))
                pending += [(parent, False) for parent in reversed(parents)]
        names = {name for (predicate, _), row, _, _ in lines for name in (predicate, *row) if isinstance(name, str)}
        return Derivation({name: self.program.theory.signature.symbols[name] for name in names}, lines)

    def _as_written(self, premise: Premise) -> Premise:
        """The premise as it was given, which also names its exceptions."""
        if not premise.written:
            return premise
        written = self._written[premise.label]
        if premise.exceptions and not written.exceptions:
            written = self._written[premise.label] = replace(written, exceptions=premise.exceptions)
        return written


def chaining_prover(theory: Theory, premises: Sequence[Premise]) -> ForwardProver:
    """A prover that fires those of `premises` that are rules. In any semantics, what it derives does follow."""
    if theory.semantics.fires_forwards:
        return ForwardProver(theory, premises)
    rules = (replace(each, written=None, rewritten=(), exceptions=(), is_default=False) for each in premises)
    usable = [each for each in rules if is_forward_rule(each.formula)]
    return ForwardProver(Theory(CHAINING, theory.signature, (), (), ()), usable)


def forward_derivation(theory: Theory, premises: Sequence[Premise], goal: Expr, budget: Budget) -> Sequence[Derived]:
    """A chain of rules from `premises` to `goal`. It is empty if there is none."""
    return chaining_prover(theory, premises).prove([goal], budget)[0].derivation if is_plain(goal) else ()


def is_plain(goal: Expr) -> bool:
    """Whether rules that fire forwards can give a goal of this form."""
    try:
        require_plain(goal)
    except NotARuleError:
        return False
    return True


def _fact(atom: Apply, bound: Mapping[str, Value]) -> Fact:
    return (atom.symbol.name, True), _row(atom.args, bound)


def _signed_fact(name: str, is_positive: bool, row: Row) -> Fact:
    return (name if is_positive else denial_name(name), True), row


def _row(terms: Sequence[Expr], bound: Mapping[str, Value]) -> Row:
    return tuple([bound[term.name] if isinstance(term, Var) else constant_value(term) for term in terms])


def _any(supports: Iterable[Support | None]) -> Support | None:
    return next((support for support in supports if support is not None), None)
