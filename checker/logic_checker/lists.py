"""Lists: a `closed sort` has the constants that the file declares, and those that one question or case adds.

In a checked file's theory such a sort is an `ExtensibleSort`, whose members are not yet known, so no prover can take
that theory. `posed` and `with_members` fix the members, and give an ordinary theory in which it is a `ListedSort`.

What is said of a whole file, by the audit for example, is about lists of every length. It is first tried on
`short_lists`, where cases are small and easy to find. Then Z3 is asked to prove it of `with_any_members`. If that
fails, one of `longer_lists` may show why. If none does, the matter is open, and the user is told so.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product

from logic_checker import formulas
from logic_checker.formulas import AGGREGATES, FALSE, Apply, Bind, Expr, Number, Op, Symbol, Truth, Var, fresh_name
from logic_checker.premises import OtherReading, Premise
from logic_checker.sorts import ListedSort, Sort
from logic_checker.theory import Choice, Question, Signature, Theory, TypedPlan, asked_by

# The names of further members, by their sort in the checked file's theory.
Members = Mapping[Sort, Sequence[str]]
# The most members that `short_lists` and `longer_lists` add to a sort.
_SHORT = 3
MAX_TRIED_MEMBERS = 12


def posed(theory: Theory, question: Question, added: Members | None = None) -> tuple[Theory, Question]:
    """A question and the ordinary theory that answers it, in which it is the only question.

    Each closed sort lists the file's constants, then the question's own members, then those in `added`. A `given` may
    speak of an added member as `Symbol("const", name, (), sort)`. Without a closed sort, both come back as they are.
    """
    if not theory.signature.extensible_sorts:
        return theory, question
    members = {
        sort: [*(each.name for each in question.members if each.result == sort), *(added or {}).get(sort, ())]
        for sort in theory.signature.extensible_sorts
    }
    listed = with_members(replace(theory, questions=(replace(question, members=()),)), members)
    return listed, listed.questions[0]


def with_members(theory: Theory, added: Members | None = None) -> Theory:
    """The ordinary theory in which each closed sort lists the file's constants and then those in `added`.

    The questions that have members of their own are left out, with their plans: `posed` gives the theory of each.
    """
    return _Listing(theory, added or {}).theory() if theory.signature.extensible_sorts else theory


def with_any_members(*theories: Theory) -> Iterator[list[Theory]]:
    """The theories with some closed sorts left unlisted, for each choice of those. The last choice is all of them.

    Z3 takes an unlisted sort to have any members, but at least one, so the choices together cover every list. It knows
    little of counts and sums over such a sort. So what it proves holds, but its situations may not be real.
    """
    sorts = dict.fromkeys(sort for theory in theories for sort in theory.signature.extensible_sorts)
    for number in range(1, len(sorts) + 1):
        for unlisted in combinations(sorts, number):
            yield [_Listing(theory, {}, unlisted).theory() for theory in theories]


def short_lists(*signatures: Signature) -> Iterator[Members]:
    """Each way to add a few members to each closed sort, the fewest first.

    The members are named `bag1`, `bag2` and so on. Where there is no closed sort, the one way is to add nothing.
    """
    names = _spare_names(signatures)
    return _first_names(names, sorted(product(range(_SHORT + 1), repeat=len(names)), key=sum))


def longer_lists(*signatures: Signature) -> Iterator[Members]:
    """Ever more members for one closed sort, up to `MAX_TRIED_MEMBERS`. The others get none, one, or as many."""
    names = _spare_names(signatures)
    rows = (
        tuple(length if sort == long else others for sort in names)
        for length in range(_SHORT + 1, MAX_TRIED_MEMBERS + 1)
        for others in (0, 1, length)
        for long in names
    )
    return _first_names(names, dict.fromkeys(rows))


def _spare_names(signatures: Sequence[Signature]) -> Members:
    sorts = dict.fromkeys(sort for signature in signatures for sort in signature.extensible_sorts)
    taken = {name for signature in signatures for name in signature.symbols}
    numbers = range(1, MAX_TRIED_MEMBERS + 1)
    return {sort: [fresh_name(f"{sort.name.lower()}{number}", taken) for number in numbers] for sort in sorts}


def _first_names(names: Members, lengths: Iterable[Sequence[int]]) -> Iterator[Members]:
    """For each row of `lengths`, that many of the names of each sort."""
    return ({sort: names[sort][:length] for sort, length in zip(names, each, strict=True)} for each in lengths)


class _Listing:
    """Rewrites a theory over the listed sorts. Those in `unlisted` stay as they are.

    No prover takes an empty sort. So what ranges over one is replaced by its value (a `forall` by `true`, a `sum` by
    0), and the sort is dropped, with the symbols that take it as an argument.
    """

    def __init__(self, theory: Theory, added: Members, unlisted: Collection[Sort] = ()) -> None:
        self._theory, self._added = theory, added
        signature = theory.signature
        names = {
            sort: (*(each.name for each in signature.constants(sort)), *added.get(sort, ()))
            for sort in signature.extensible_sorts
            if sort not in unlisted
        }
        empty = {sort for sort, members in names.items() if not members}
        # A function that has arguments to take but no value to give makes the theory contradictory.
        self._valueless = [s for s in signature.symbols.values() if s.result in empty and empty.isdisjoint(s.params)]
        if self._valueless:
            names |= {sort: (f"no {sort.name}",) for sort in empty}
        self._sorts: dict[Sort, Sort] = {sort: ListedSort(sort.name, each) for sort, each in names.items()}
        self._empty = {sort for sort, members in names.items() if not members}
        self._symbol = cache(self._listed_symbol)

    def theory(self) -> Theory:
        old = self._theory
        sorts = {name: self._sort(sort) for name, sort in old.signature.sorts.items() if sort not in self._empty}
        symbols = {name: self._symbol(each) for name, each in old.signature.symbols.items() if self._is_kept(each)}
        for sort in self._sorts.values():
            symbols |= {each.name: each for each in _member_symbols(sort) if each.name not in symbols}
        questions = tuple(self._question(question) for question in old.questions if not question.members)
        labels = {question.label for question in questions}
        return replace(
            old,
            signature=Signature(sorts, symbols),
            premises=(*map(self._premise, old.premises), *map(self._impossibility, self._valueless)),
            questions=questions,
            plans=tuple(self._plan(plan) for plan in old.plans if plan.query in labels),
            closed={self._symbol(symbol): place for symbol, place in old.closed.items() if self._is_kept(symbol)},
            named_sorts={sort: place for sort, place in old.named_sorts.items() if sort not in self._sorts},
            added_members={sort.name: tuple(names) for sort, names in self._added.items()},
        )

    def _impossibility(self, function: Symbol) -> Premise:
        """The premise `false`, which says that a function or constant has no value to take since its sort is empty."""
        sort = function.result
        english = f"There is no {sort.name} for {function.name} to be."
        place = self._theory.named_sorts[sort]
        return Premise(f"value of {function.name}", FALSE, english, place, is_labelled=False)

    def _is_kept(self, symbol: Symbol) -> bool:
        return self._empty.isdisjoint(symbol.params)

    def _sort(self, sort: Sort) -> Sort:
        return self._sorts.get(sort, sort)

    def _listed_symbol(self, symbol: Symbol) -> Symbol:
        kind = "member" if symbol.kind == "const" and symbol.result in self._sorts else symbol.kind
        return replace(
            symbol, kind=kind, params=tuple(map(self._sort, symbol.params)), result=self._sort(symbol.result)
        )

    def _expr(self, expr: Expr) -> Expr:
        match expr:
            case Var(name, sort):
                return Var(name, self._sort(sort))
            case Apply(symbol, args):
                return Apply(self._symbol(symbol), tuple(map(self._expr, args)))
            case Bind():
                return self._binding(expr)
            case Op("solutions", names):
                # A symbol over an empty sort has one interpretation, so it becomes a member, which is not counted.
                kept = (
                    each if self._is_kept(each) else replace(each, kind="member") for each in formulas.symbols_in(names)
                )
                return Op("solutions", tuple(Apply(self._symbol(symbol)) for symbol in kept))
            case Op(op, args, source):
                return Op(op, tuple(map(self._expr, args)), source)
        return expr

    def _binding(self, old: Bind) -> Expr:
        """Rewrites a binding, and unrolls it if one of its sorts is empty or it is an aggregate over an open sort."""
        bind = Bind(
            old.op, tuple(Var(each.name, self._sort(each.sort)) for each in old.variables), self._expr(old.body)
        )
        sorts = [variable.sort for variable in old.variables]
        if old.op == "which":
            return replace(bind, body=FALSE) if sorts[0] in self._empty else bind
        # Under `semantics closed` a count may also range over an open sort, and is then always written out.
        unlisted = [variable.sort for variable in bind.variables if variable.sort.is_open]
        is_mixed = old.op in AGGREGATES and unlisted and not any(sort.is_extensible for sort in unlisted)
        if not (is_mixed or self._empty.intersection(sorts)):
            return bind
        whole = formulas.unrolled(bind, self._theory.signature.individuals)
        if isinstance(whole, Number | Truth):
            # Only an operation can carry the `source` that a reader is shown in its place.
            whole = Op("+" if isinstance(whole, Number) else "and", (whole, whole))
        return replace(whole, source=bind) if isinstance(whole, Op) else whole

    def _alternatives(self, readings: Sequence[OtherReading]) -> tuple[OtherReading, ...]:
        return tuple(replace(each, formula=self._expr(each.formula)) for each in readings)

    def _premise(self, premise: Premise) -> Premise:
        formula, alternatives = self._expr(premise.formula), self._alternatives(premise.alternatives)
        return replace(premise, formula=formula, alternatives=alternatives)

    def _question(self, question: Question) -> Question:
        options = (replace(each, formula=each.formula and self._expr(each.formula)) for each in question.options)
        formula = question.formula and self._expr(question.formula)
        return replace(
            question,
            asks=Choice(tuple(options)) if isinstance(question.asks, Choice) else asked_by(formula),
            givens=tuple(map(self._premise, question.givens)),
            alternatives=self._alternatives(question.alternatives),
        )

    def _plan(self, plan: TypedPlan) -> TypedPlan:
        steps = (replace(step, formula=step.formula and self._expr(step.formula)) for step in plan.steps)
        return replace(plan, steps=tuple(steps))


def _member_symbols(sort: Sort) -> list[Symbol]:
    return formulas.symbols_in(formulas.members_of(sort))
