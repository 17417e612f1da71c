"""A question's premises as rules, after the passes that its semantics chooses. Every prover starts from this.

normalize   each premise is read as rules with one head each              `rules.rules_of`
sign        under `semantics rules`, `not P` becomes a predicate          `rules.signed_rules`
guard       an overridden rule applies only where no exception does       `overriding.guarded`
stratify    each closed predicate comes after those that it depends on    `Program.strata`
complete    a closed predicate holds only where a rule concludes it       `Program.completions`
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from logic_checker import formulas
from logic_checker.diagnostics import Diagnostic, Place, Related, Source
from logic_checker.formulas import TRUE, Apply, Bind, Expr, Number, Op, Symbol, Var, for_all, is_name, negation
from logic_checker.graphs import components, path
from logic_checker.overriding import guarded
from logic_checker.premises import Premise
from logic_checker.rules import Rule, affirmed, denial, rules_of, signed_rules
from logic_checker.semantics import Semantics
from logic_checker.sorts import INT, Sort
from logic_grammar.text import Span

if TYPE_CHECKING:
    from logic_checker.theory import Theory

# A rule, with the premise that states it.
Stated = tuple[Premise, Rule]
# The place of what `semantics rules` implies, since no one statement does.
_NOWHERE = Source("", "").place(Span(0, 0))


class Program:
    """The passes run on `stated`, which are premises of `theory` as they are written.

    `closed` narrows which predicates are closed, for a caller that leaves the others to a case.
    """

    def __init__(
        self, theory: "Theory", stated: Sequence[Premise], closed: Mapping[Symbol, Place] | None = None
    ) -> None:
        self.theory = theory
        self._closed = closed
        if theory.semantics.fires_forwards:
            stated = [_signed(premise) for premise in stated]
        # The stated premises, signed and guarded.
        self.premises: Sequence[Premise] = guarded(stated, theory.overriders)

    # These two wait until they are needed, since a plan makes a small program for each of its steps.

    @cached_property
    def closed(self) -> Mapping[Symbol, Place]:
        """The closed predicates, each with the place that makes it so."""
        if self._closed is not None:
            return self._closed
        if not self.theory.semantics.fires_forwards:
            return self.theory.closed
        symbols = self.theory.signature.symbols.values()
        return {each: _NOWHERE for own in symbols if own.kind == "pred" for each in (own, denial(own))}

    @cached_property
    def named_sorts(self) -> Mapping[Sort, Place]:
        """The open sorts whose constants all differ, each with the place that makes it so."""
        theory = self.theory
        if not theory.semantics.fires_forwards:
            return theory.named_sorts
        symbols = theory.signature.symbols.values()
        return {each.result: _NOWHERE for each in symbols if each.kind == "const" and theory.semantics.names_everyone}

    @cached_property
    def rules(self) -> list[Stated]:
        return [(premise, rule) for premise in self.premises for rule in premise.rules]

    @cached_property
    def about(self) -> Mapping[Symbol, Sequence[Stated]]:
        """The rules that conclude `P(…)`, `not P(…)` or `f(…) = t`, by that symbol."""
        found = defaultdict(list)
        for stated in self.rules:
            if subject := stated[1].subject:
                found[subject.symbol].append(stated)
        return dict(found)

    @cached_property
    def supports(self) -> Mapping[Symbol, Sequence[Stated]]:
        """For each closed predicate, the rules that can make it hold."""
        return {
            symbol: [stated for stated in self.about.get(symbol, ()) if isinstance(stated[1].head, Apply)]
            for symbol in self.closed
        }

    @cached_property
    def classical(self) -> tuple[Premise, ...]:
        """The whole program in classical logic: its premises, and then those that closed predicates imply."""
        return (*self.premises, *self.completions(self.closed), *self.naming)

    # Stratification

    def uses(self, rule: Rule) -> Iterator[tuple[Apply, bool]]:
        """The atoms of closed predicates that a rule depends on, each with whether it occurs only positively."""
        parts = [(rule.condition, True), *((arg, None) for arg in formulas.children(rule.head))]
        return (use for part, sign in parts for use in occurrences(part, sign) if use[0].symbol in self.closed)

    @cached_property
    def dependencies(self) -> dict[Symbol, dict[Symbol, None]]:
        """From each closed predicate to the closed predicates that its rules use."""
        return {
            symbol: {atom.symbol: None for _, rule in supports if not rule.is_fact for atom, _ in self.uses(rule)}
            for symbol, supports in self.supports.items()
        }

    @cached_property
    def strata(self) -> list[list[Symbol]]:
        """The closed predicates in groups that depend on each other, each group after all that it depends on."""
        return [sorted(stratum, key=lambda symbol: symbol.name) for stratum in components(self.dependencies)]

    @cached_property
    def loops(self) -> dict[Symbol, set[Symbol]]:
        """For each closed predicate, those that it depends on and that depend on it. Most have none."""
        return {
            symbol: set(stratum) if stratum[1:] or symbol in self.dependencies[symbol] else set()
            for stratum in self.strata
            for symbol in stratum
        }

    def layers(self, stratum: Sequence[Symbol]) -> list[list[Stated]]:
        """The rules of a stratum in groups, such that each atom that a rule negates is settled by earlier groups.

        That is one group, unless a predicate depends on its own negation for other arguments, as it does in `not
        Helps(owl) -> Helps(fox)`.
        """
        rules = [stated for symbol in stratum for stated in self.supports[symbol]]
        if not self._denies_itself(stratum):
            return [rules]
        return [[rules[index] for index in sorted(layer)] for layer in components(self._feeding(rules))]

    def _denies_itself(self, stratum: Sequence[Symbol]) -> bool:
        """Whether a rule of the stratum depends on the negation of one of the stratum's own predicates."""
        loop = self.loops[stratum[0]]
        rules = (rule for symbol in loop for _, rule in self.supports[symbol] if not rule.is_fact)
        return any(atom.symbol in loop and not helps for rule in rules for atom, helps in self.uses(rule))

    def _feeding(self, rules: Sequence[Stated]) -> dict[int, dict[int, bool]]:
        """The dependency graph of `rules`, by their indexes.

        `edges[a][b]` exists if rule `b` can conclude an atom that rule `a` uses, and is true if all such uses are
        positive.
        """
        edges: dict[int, dict[int, bool]] = {index: {} for index in range(len(rules))}
        for index, (_, rule) in enumerate(rules):
            for atom, helps in self.uses(rule):
                for source in (number for number, (_, each) in enumerate(rules) if _can_meet(atom, each.head)):
                    edges[index][source] = edges[index].get(source, True) and helps
        return edges

    def faults(self) -> Iterator[Diagnostic]:
        """Errors for the loops that have no meaning: those through a negation, and those over infinite sorts."""
        is_signed = self.theory.semantics.fires_forwards
        for stratum in (stratum for stratum in self.strata if self.loops[stratum[0]]):
            rules = [stated for symbol in stratum for stated in self.supports[symbol]]
            if self._denies_itself(stratum) and (cycle := _cycle_through_negation(self._feeding(rules))):
                yield _negation_cycle([rules[index] for index in cycle], is_signed)
            elif not is_signed and (fault := next(self._endless_recursions(rules), None)):
                yield fault

    def _endless_recursions(self, rules: Sequence[Stated]) -> Iterator[Diagnostic]:
        for premise, rule in rules:
            symbol = formulas.symbols_in([rule.head])[0]
            endless = _endless_sorts(symbol, self.theory.semantics)
            if endless and any(helps and atom.symbol in self.loops[symbol] for atom, helps in self.uses(rule)):
                yield _unbounded_recursion(premise, symbol, endless[0])

    # Completion

    def closing(self, symbol: Symbol) -> Premise:
        """A premise with the label and English of a predicate's completion, but with the formula `true`.

        It stands for the completion in evidence that did not need the formula, which can be as large as the file.
        """
        if self.theory.semantics.fires_forwards:
            name = _spoken(symbol)
            label, english = f"only {name}", f"`{name}` is derived only where a premise concludes it."
        else:
            label, english = f"closed {symbol.name}", f"{symbol.name} holds only where a premise concludes it."
        return _implied(label, TRUE, english, self.closed[symbol], symbol)

    def completions(self, symbols: Collection[Symbol]) -> list[Premise]:
        """For each of these closed predicates, the premise that it holds only where a rule concludes it.

        Where a predicate depends on itself, each true atom also gets a stage, and must be concluded from atoms of
        earlier stages. So a loop of rules supports nothing, and evaluating a situation checks that it is the least.
        """
        has_ranges = any(sort.is_integer for symbol in symbols for sort in symbol.params)
        everything = [*(premise.formula for premise in self.premises), *self.theory.asked()] if has_ranges else []
        overflowing = _overflowing_columns(everything)
        return [replace(self.closing(symbol), formula=self._completion(symbol, overflowing)) for symbol in symbols]

    def _completion(self, symbol: Symbol, overflowing: set[tuple[Symbol, int]]) -> Expr:
        """The formula that says that `symbol` holds only where one of its rules applies.

        A parameter that is in `overflowing` ranges over all integers, so that the predicate is false outside its range.
        """
        taken = set(self.theory.signature.symbols)
        sorts = (INT if (symbol, index) in overflowing else sort for index, sort in enumerate(symbol.params))
        variables = tuple(Var(formulas.fresh_name(_initial(sort), taken), sort) for sort in sorts)
        atom = Apply(symbol, variables)
        cases = [rule.applies_to(variables) for _, rule in self.supports[symbol]]
        if loop := self.loops[symbol]:
            cases = [_from_earlier(case, True, loop, _stage(atom)) for case in cases]
        reason = formulas.disjunction(cases)
        if loop and INT in (variable.sort for variable in variables):
            # Among endless atoms, stages could otherwise fall for ever.
            reason = Op("and", (reason, Op("<", (Number(0), _stage(atom)))))
        return for_all(variables, Op("->", (atom, reason)) if cases else negation(atom))

    @cached_property
    def naming(self) -> tuple[Premise, ...]:
        """The premises that the constants of each of `named_sorts` all differ.

        Where the semantics says so, further premises say that the sort has no other individuals.
        """
        found = []
        for sort, place in self.named_sorts.items():
            named = tuple(map(Apply, self.theory.signature.constants(sort)))
            if named[1:]:
                english = f"Each {sort.name} that is named is a different one."
                found.append(_implied(f"distinct {sort.name}", Op("distinct", named), english, place, None))
            if named and self.theory.semantics.names_everyone and not sort.is_extensible:
                x, english = Var("x", sort), f"Every {sort.name} is one of those named."
                found.append(_implied(f"every {sort.name}", for_all([x], Op("in", (x, *named))), english, place, sort))
        return tuple(found)


class Dependency(NamedTuple):
    """A rule concludes about the closed predicate `head` from the closed predicate `used`. Both are names.

    A loop in which each dependency `is_harmless` has none of `Program.faults`.
    """

    head: str
    used: str
    is_harmless: bool


def dependencies_in(
    premise: Expr, semantics: Semantics, *, is_exception: bool, is_default: bool
) -> Iterator[Dependency]:
    """All that a premise can add to `Program.dependencies`, whatever the other premises are, and perhaps more."""

    def is_closed(symbol: Symbol) -> bool:
        return semantics.closes(symbol) or (symbol.kind == "pred" and semantics.fires_forwards)

    if isinstance(premise, Apply) and not is_default and all(map(is_name, premise.args)):
        return
    for rule in signed_rules(premise) if semantics.fires_forwards else rules_of(premise):
        if not ((subject := rule.subject) and is_closed(subject.symbol)):
            continue
        head = affirmed(subject.symbol).name
        # The condition of an exception is denied in the guards of other rules.
        can_be_harmless = not (is_exception or _endless_sorts(subject.symbol, semantics))
        for part, sign in [(rule.condition, True), *((arg, None) for arg in subject.args)]:
            for atom, helps in occurrences(part, sign):
                if is_closed(atom.symbol):
                    yield Dependency(head, affirmed(atom.symbol).name, helps and can_be_harmless)
        if is_default:
            # Every other rule for the predicate is an exception to it.
            yield Dependency(head, head, is_harmless=False)


def _endless_sorts(symbol: Symbol, semantics: Semantics) -> list[Sort]:
    """The sorts of a symbol's parameters that may have infinitely many individuals."""
    return [sort for sort in symbol.params if not (sort.is_finite or (sort.is_open and semantics.names_everyone))]


def _signed(premise: Premise) -> Premise:
    return premise if isinstance(premise.formula, Apply) else premise.with_rules(signed_rules(premise.formula))


def _spoken(symbol: Symbol) -> str:
    """The name of a predicate for a message: `not P` for the one that `rules.denial` makes of `P`."""
    return symbol.name if affirmed(symbol) == symbol else f"not {affirmed(symbol).name}"


def _signs(expr: Expr, is_positive: bool | None) -> Iterator[tuple[Expr, bool | None]]:
    """Each child with its polarity, given that of `expr`: true for positive, and false for negative.

    `None` is both at once, as within `<->` or a count.
    """
    opposite = None if is_positive is None else not is_positive
    match expr:
        case Op("and" | "or") | Bind("forall" | "exists"):
            return ((child, is_positive) for child in formulas.children(expr))
        case Op("not" | "->", args):
            return zip(args, (opposite, is_positive), strict=False)
    return ((child, None) for child in formulas.children(expr))


def occurrences(expr: Expr, is_positive: bool | None) -> Iterator[tuple[Apply, bool]]:
    """Each atom and term in a formula, and whether it occurs only positively, so that its truth can only help.

    `is_positive` is the polarity of `expr` itself, or `None` for both.
    """
    if isinstance(expr, Apply):
        yield expr, bool(is_positive)
    for child, sign in _signs(expr, is_positive):
        yield from occurrences(child, sign)


def _can_meet(atom: Apply, head: Expr) -> bool:
    """Whether some instance of `head` may be `atom`. Names that differ denote different individuals here."""
    if not (isinstance(head, Apply) and head.symbol == atom.symbol):
        return False
    return not any(is_name(a) and is_name(b) and a != b for a, b in zip(atom.args, head.args, strict=True))


def _cycle_through_negation(edges: Mapping[int, Mapping[int, bool]]) -> list[int]:
    """A cycle in the graph of `Program._feeding` whose first edge is negative, with its first rule again at the end.

    It is empty if there is no such cycle.
    """
    for index, sources in edges.items():
        for denied in (source for source, helps in sources.items() if not helps):
            if way := [index] if denied == index else path(edges, denied, index):
                return [index, *way]
    return []


def _negation_cycle(cycle: Sequence[Stated], is_signed: bool) -> Diagnostic:
    (premise, name), *rest = [(each, _spoken(formulas.symbols_in([rule.head])[0])) for each, rule in cycle]
    links = "".join(f"; `{head}` on `{used}`, by `{each.label}`" for (each, head), (_, used) in pairwise(rest))
    remedy = (
        "take out one `overrides`"
        if is_signed
        else "declare one of these without `closed`, under `semantics classical`"
    )
    return Diagnostic(
        "negation-cycle",
        f"`{name}` depends on `{rest[0][1]}` not holding, by `{premise.label}`{links}. "
        "So no order of applying the rules is the right one.",
        premise.place,
        f"Break the cycle, or {remedy}.",
        related=tuple(Related(each.place, f"`{each.label}` is in the cycle.") for each, _ in rest[:-1]),
    )


def _unbounded_recursion(premise: Premise, symbol: Symbol, sort: Sort) -> Diagnostic:
    hint = f"List its members, as in `sort {sort.name} = {{a, b}}`, or use `semantics closed`."
    return Diagnostic(
        "unbounded-recursion",
        f"`{symbol.name}` depends on itself, so its sorts must list their members, and `{sort.name}` does not.",
        premise.place,
        hint if sort.is_open else "Use a range, such as `sort Step = 0..100`.",
    )


def _overflowing_columns(exprs: Iterable[Expr]) -> set[tuple[Symbol, int]]:
    """Each symbol and parameter index to which `exprs` pass an integer that may be outside the parameter's range."""
    atoms = (node for expr in exprs for node in formulas.walk(expr) if isinstance(node, Apply))
    return {
        (atom.symbol, index)
        for atom in atoms
        for index, (arg, sort) in enumerate(zip(atom.args, atom.symbol.params, strict=False))
        if sort.is_integer and not isinstance(arg, Number) and not formulas.sort_of(arg).is_within(sort)
    }


def _implied(label: str, formula: Expr, english: str, place: Place, closes: Symbol | Sort | None) -> Premise:
    return Premise(label, formula, english, place, is_labelled=False, is_implied=True, closes=closes)


def _initial(sort: Sort) -> str:
    return sort.name[0].lower() if sort.name[0].isalpha() and sort.name != "Thing" else "x"


def _stage(atom: Apply) -> Expr:
    """The hidden integer term that ranks an atom by when it is derived. See `Program.completions`."""
    return Apply(Symbol("func", f"stage of {atom.symbol.name}", atom.symbol.params, INT, is_hidden=True), atom.args)


def _from_earlier(condition: Expr, is_positive: bool | None, loop: set[Symbol], stage: Expr) -> Expr:
    """The condition, in which each positive atom of `loop` must also have a stage below `stage`."""
    if isinstance(condition, Apply) and condition.symbol in loop and is_positive:
        return Op("and", (condition, Op("<", (_stage(condition), stage))))
    inner = [_from_earlier(child, sign, loop, stage) for child, sign in _signs(condition, is_positive)]
    return formulas.with_children(condition, inner)
