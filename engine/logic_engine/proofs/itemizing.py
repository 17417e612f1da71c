"""Reads off a checked forward proof how each of its values was reached, which is what an invoice shows.

Nothing is searched for here. Each line is evaluated as the kernel evaluated it, from the lines that it cites, and this
module notes the branches that were taken and the subtotals on the way.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from logic_checker import formulas
from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, conjuncts, is_name, negation, sort_of
from logic_checker.premises import Premise
from logic_checker.program import Program, Stated
from logic_checker.sorts import BOOL, REAL
from logic_checker.values import is_literal
from logic_engine.evidence.findings import Unapplied, Working
from logic_engine.kernel.conclusions import Knowledge, Link
from logic_engine.kernel.situations import Exact
from logic_engine.runtime.budget import Budget


def workings_of(links: Sequence[Link], program: Program, goal: Expr, budget: Budget) -> dict[Expr, Working]:
    """A working for each term and atom that the `links` settle, and for each subtotal. That of the `goal` is last."""
    workings: dict[Expr, Working] = {}
    places = DecimalPlaces(program)
    lines = _lines(links, program, budget)
    everything: dict[Expr, Exact] = {}
    for link, (line, facts) in zip(links, lines, strict=True):
        everything |= line
        for subject in line:
            workings[subject] = _Reader(program, facts, workings, places, budget).concluded(subject, link)
    last = _Reader(program, everything, workings, places, budget).reached(goal)
    workings.pop(last.subject, None)
    workings[last.subject] = last
    # What is added to an amount is the same kind of amount, even if each row for it has a whole number.
    for subject in reversed(list(workings)):
        whole = workings[subject]
        for term in formulas.walk(whole.arithmetic) if whole.arithmetic else ():
            parts = [workings[each] for each in _addends(term, subject, workings) if sort_of(each) == REAL]
            alike = [*parts, whole] if term is whole.arithmetic else parts
            for part in parts:
                workings[part.subject] = replace(part, places=max(each.places for each in alike))
    return workings


def _addends(term: Expr | None, subject: Expr, workings: Mapping[Expr, Working]) -> list[Expr]:
    """The terms with workings of their own that `term` adds up, or takes the least or the greatest of."""
    if term and term != subject and term in workings:
        return [term]
    parts = term.args if isinstance(term, Op) and term.op in ("+", "neg", "min", "max") else ()
    return [each for part in parts for each in _addends(part, subject, workings)]


def refusals_in(links: Sequence[Link], program: Program, budget: Budget) -> dict[Expr, Premise]:
    """The closed atoms that the `links` deny because an exception says so, each with that exception."""
    return {
        atom: refusal[0]
        for link, (line, facts) in zip(links, _lines(links, program, budget), strict=True)
        for atom in (line if link.premise.closes else ())
        if (refusal := _refusal(atom, program, Knowledge(program, facts.get, budget)))
    }


def _lines(
    links: Sequence[Link], program: Program, budget: Budget
) -> Iterator[tuple[Mapping[Expr, Exact], Mapping[Expr, Exact]]]:
    """For each link, the values that it states and those that it may use. A denial may use itself."""
    nothing = Knowledge(program, lambda _: None, budget)
    lines = [dict(nothing.stated(part, {}) for part in conjuncts(link.formula)) for link in links]
    for link, line in zip(links, lines, strict=True):
        facts = {term: value for parent in link.parents for term, value in lines[parent].items()}
        yield line, facts | line if link.premise.closes else facts


def _refusal(atom: Expr, program: Program, knowledge: Knowledge) -> tuple[Premise, Expr] | None:
    """An exception that denies a closed atom, and the condition with which it applies."""
    assert isinstance(atom, Apply)
    for premise, rule in _exceptions((each for each, _ in program.supports[atom.symbol]), atom.symbol):
        if rule.head != rule.subject and knowledge.truth(condition := rule.applies_to(atom.args), {}):
            return premise, condition
    return None


def _exceptions(premises: Iterable[Premise], symbol: Symbol) -> list[Stated]:
    """The rules about `symbol` that override any of `premises`."""
    exceptions = {each.label: each for premise in premises for each in premise.exceptions}.values()
    return [
        (each, rule) for each in exceptions for rule in each.rules if rule.subject and rule.subject.symbol == symbol
    ]


class _Reader:
    """Makes one working from the values in `facts`. Those of its subtotals are added to `workings`."""

    def __init__(
        self,
        program: Program,
        facts: Mapping[Expr, Exact],
        workings: dict[Expr, Working],
        places: "DecimalPlaces",
        budget: Budget,
    ) -> None:
        self._program, self._signature = program, program.theory.signature
        self._facts, self._workings, self._places = facts, workings, places
        self._knowledge = Knowledge(program, facts.get, budget)

    def concluded(self, subject: Expr, link: Link) -> Working:
        """The working for a term or an atom that `link` states."""
        if link.premise.closes:
            return self._denied(subject, link.premise)
        for rule in link.premise.rules:
            if not set(rule.variables) <= link.substitution.keys():
                continue
            condition, body, head = (
                formulas.substitute(each, link.substitution) for each in (rule.condition, rule.body, rule.head)
            )
            if not (self._knowledge.truth(condition, {}) and self._states(head, subject)):
                continue
            if sort_of(subject) == BOOL:
                working = Working(subject, isinstance(head, Apply))
            else:
                working = self._computed(subject, formulas.children(head)[1])
            rivals = _exceptions([link.premise], subject.symbol) if isinstance(subject, Apply) else []
            return replace(
                working,
                premise=link.premise,
                conditions=_once([*self._deciding(body), *working.conditions]),
                unapplied=self._unapplied(rivals, subject),
            )
        raise AssertionError("the kernel has checked that some rule of the premise gives this line")

    def reached(self, goal: Expr) -> Working:
        """The working for what was asked: the term whose value the goal gives, its atom, or else the whole goal."""
        match goal:
            case Op("=", (term, value)) if is_literal(value) and not is_literal(term):
                return self._workings.get(term) or self._computed(term, term)
            case Op("not", (atom,)) | atom if atom in self._facts:
                return self._workings[atom]
        return Working(goal, True, conditions=_once(self._deciding(goal)))

    def _states(self, head: Expr, subject: Expr) -> bool:
        own = head.args[0] if isinstance(head, Op) else head
        if not (isinstance(own, Apply) and isinstance(subject, Apply)):
            return own == subject
        pairs = zip(own.args, subject.args, strict=True)
        return own.symbol == subject.symbol and all(self._knowledge.truth(Op("=", pair), {}) for pair in pairs)

    def _denied(self, atom: Expr, closing: Premise) -> Working:
        assert isinstance(atom, Apply)
        if refusal := _refusal(atom, self._program, self._knowledge):
            return Working(atom, False, refusal[0], conditions=_once(self._deciding(refusal[1])))
        return Working(atom, False, closing, unapplied=self._unapplied(self._program.supports[atom.symbol], atom))

    def _unapplied(self, rules: Sequence[Stated], subject: Expr) -> tuple[Unapplied, ...]:
        """Why none of `rules` applies to `subject`. A rule that is about other arguments needs no mention."""
        statements: dict[str, dict[str, tuple[Premise, list[Expr]]]] = defaultdict(dict)
        for premise, rule in rules:
            if conditions := self._deciding(rule.applies_to(formulas.children(subject))):
                rows = statements[premise.table or premise.label]
                rows.setdefault(premise.label, (premise, []))[1].extend(conditions)
        found = []
        for rows in statements.values():
            premises, conditions = [each for each, _ in rows.values()], [c for _, own in rows.values() for c in own]
            if premises[1:]:
                # The values that the rows were tried with say in a few words what each row's own reason says in many.
                conditions = [each for condition in conditions for each in self._values_in(condition)]
            found.append(Unapplied(tuple(premises), _once(conditions)))
        return tuple(found)

    def _values_in(self, condition: Expr) -> list[Expr]:
        """A condition as the values that it tests: `weight > 5` becomes `weight = 3`. An atom stays as it is."""
        atom = condition.args[0] if isinstance(condition, Op) and condition.op == "not" else condition
        if isinstance(atom, Apply):
            return [condition]
        return [
            Op("=", (side, self._knowledge.literal(side))) for side in formulas.children(atom) if not is_literal(side)
        ]

    def _deciding(self, formula: Expr) -> list[Expr]:
        """The atoms and comparisons, each negated if it is false, that give `formula` the truth value that it has."""
        truth = self._knowledge.truth(formula, {})
        match formula:
            case Op("->", (condition, outcome)):
                return self._deciding(Op("or", (negation(condition), outcome)))
            case Bind():
                return self._deciding(formulas.unrolled(formula, self._signature.individuals))
            case Op("and" | "or" as op, parts) if truth is (op == "or"):
                return self._deciding(next(part for part in parts if self._knowledge.truth(part, {}) is truth))
            case Op(op, parts) if op in formulas.CONNECTIVES:
                return [each for part in parts for each in self._deciding(part)]
        conditions: list[Expr] = []
        if isinstance(formula, Apply):
            formula = self._with_named_arguments(formula, conditions)
        elif all(map(is_literal, formulas.children(formula))):
            return []
        else:
            formula = formulas.with_children(formula, [self._item(s, conditions) for s in formulas.children(formula)])
        return [*conditions, formula if truth else negation(formula)]

    def _with_named_arguments(self, applied: Apply, conditions: list[Expr]) -> Apply:
        """`rate(zone)` becomes `rate(local)`, and `zone = local` is added to `conditions`."""
        names = [self._knowledge.literal(arg) for arg in applied.args]
        for arg, name in zip(applied.args, names, strict=True):
            if not all(is_name(Apply(symbol)) for symbol in formulas.symbols_in([arg])):
                conditions.append(Op("=", (self._item(arg, conditions), name)))
        return Apply(applied.symbol, tuple(names))

    def _item(self, term: Expr, conditions: list[Expr], members: Sequence[Expr] = ()) -> Expr:
        """What stands for `term` in an invoice: a literal, or the subject of a working that gives its value.

        A subtotal gets a new entry in `workings`, and the values of any arguments are added to `conditions`.
        """
        if is_literal(term) or term in self._facts:
            return term
        if isinstance(term, Apply):
            return self._with_named_arguments(term, conditions)
        if term not in self._workings:
            working = self._computed(term, term)
            self._workings[term] = replace(working, members=tuple(members)) if members else working
        return term

    def _computed(self, subject: Expr, term: Expr) -> Working:
        """The working by which `subject` has the value of `term`."""
        start, conditions = len(self._knowledge.used), list[Expr]()
        working = Working(subject, self._knowledge.value(term, {}), places=self._places.of(subject))
        if isinstance(term, Bind) and term.op == "count":
            sources = _once(self._knowledge.used[start:])
            counted = (members for members, case in self._cases(term) if self._knowledge.truth(case, {}))
            return replace(working, counted=tuple(counted), sources=sources)
        if isinstance(term, Bind):
            is_alike = formulas.free_variables(term.body).isdisjoint(term.variables)
            shares = [self._item(case, conditions, () if is_alike else members) for members, case in self._cases(term)]
            whole = formulas.unrolled(term, self._signature.individuals)
            arithmetic = formulas.with_children(whole, shares) if shares[1:] else shares[0]
        else:
            arithmetic = self._arithmetic(term, conditions)
        return replace(working, arithmetic=arithmetic, conditions=_once(conditions))

    def _cases(self, bind: Bind) -> Iterator[tuple[tuple[Expr, ...], Expr]]:
        rows = product(*(self._signature.individuals(variable.sort) for variable in bind.variables))
        return zip(rows, formulas.instances(bind, self._signature.individuals), strict=True)

    def _arithmetic(self, term: Expr, conditions: list[Expr]) -> Expr:
        """`term` with each `if` replaced by the branch that it takes, whose reasons are added to `conditions`."""
        match term:
            case Op("if", (condition, then, otherwise)) if term not in self._facts:
                conditions += self._deciding(condition)
                return self._arithmetic(then if self._knowledge.truth(condition, {}) else otherwise, conditions)
            case Op("+", (Number(0), Number(0))):
                # This is how a sum over an empty list is written out.
                return Number(0)
            case Op("ord", (member,)) if is_name(member):
                return self._knowledge.literal(term)
            case Op(op, args) if not (is_literal(term) or term in self._facts):
                return Op(op, tuple(self._arithmetic(arg, conditions) for arg in args))
        return self._item(term, conditions)


def _once(exprs: Iterable[Expr]) -> tuple[Expr, ...]:
    return tuple(dict.fromkeys(exprs))


class DecimalPlaces:
    """How many decimal places the file writes an amount with: a total of `3.25` and `14` has two, as in `17.00`."""

    def __init__(self, program: Program) -> None:
        self._about = program.about
        self._known: dict[Symbol, int] = {}

    def of(self, term: Expr) -> int:
        """One place counts as none: a `12.5` in a table is no reason to write `25.0` beside `125`."""
        places = self._within(term) if sort_of(term) == REAL else 0
        return places if places > 1 else 0

    def _within(self, term: Expr) -> int:
        match term:
            case Decimal(_, places):
                return places
            case Apply(symbol):
                if symbol not in self._known:
                    self._known[symbol] = 0
                    heads = (rule.head for _, rule in self._about.get(symbol, ()) if symbol.result == REAL)
                    self._known[symbol] = max((self._within(formulas.children(each)[1]) for each in heads), default=0)
                return self._known[symbol]
            case Op("if", (_, *branches)):
                return max(map(self._within, branches))
            case Op("*" | "/", factors):
                # Neither a rate of 0.075 nor one of 1.5 changes the places of the price that it multiplies.
                return min((places for places in map(self._within, factors) if places > 1), default=0)
        return max(map(self._within, formulas.children(term)), default=0)
