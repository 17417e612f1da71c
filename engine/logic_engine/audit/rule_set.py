"""A file read over all the cases that it could be given: what each premise concludes, and what is left as input."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement, groupby

from logic_checker import formulas
from logic_checker.formulas import (
    FALSE,
    TRUE,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    Var,
    conjunction,
    conjuncts,
    for_all,
    implication,
    negation,
)
from logic_checker.graphs import reachable
from logic_checker.premises import Premise
from logic_checker.program import Program
from logic_checker.rules import Rule, affirmed, denial, unsigned
from logic_checker.sorts import Sort
from logic_checker.theory import Theory


@dataclass(frozen=True, eq=False)
class Conclusion:
    """For all `variables`, `condition` gives `head`. `written` is that condition without the guards of exceptions."""

    premise: Premise
    variables: tuple[Var, ...]
    condition: Expr
    written: Expr
    head: Expr
    # The half of `HEAD <-> BODY` that says where the head does not hold.
    is_converse: bool = False

    @cached_property
    def formula(self) -> Expr:
        return for_all(self.variables, implication(self.condition, self.head))

    @cached_property
    def subject(self) -> Apply | None:
        return subject_of(unsigned(self.head))

    @cached_property
    def value(self) -> Expr:
        """What it makes of its subject: a term, `true` or `false`."""
        head = unsigned(self.head)
        return TRUE if not isinstance(head, Op) else FALSE if head.op == "not" else head.args[-1]

    @property
    def is_bare(self) -> bool:
        return not self.variables and self.condition == TRUE

    def at(self, mark: str) -> "Conclusion":
        """One instance, with a constant for each variable. Those of different marks are unrelated."""
        values = {variable: witness(f"{mark} {variable.name}", variable.sort) for variable in self.variables}
        condition, written, head = (formulas.substitute(e, values) for e in (self.condition, self.written, self.head))
        return replace(self, variables=(), condition=condition, written=written, head=head)

    @property
    def symbol(self) -> Symbol | None:
        return self.subject.symbol if self.subject else None

    @property
    def args(self) -> tuple[Expr, ...]:
        return self.subject.args if self.subject else ()

    @cached_property
    def claim(self) -> "Claim":
        case = self.at("first")
        breach = conjunction([case.condition, negation(case.head)])
        return Claim(self.premise, breach, implication(case.written, case.head), subject_of(case.head))

    def applies_to(self, args: Sequence[Expr], *, as_written: bool = False) -> Expr:
        rule = Rule(self.variables, self.written if as_written else self.condition, self.head)
        return rule.applies_to(args) if self.subject else FALSE


@dataclass(frozen=True, eq=False)
class Claim:
    """A part of what `premise` says. It is false just where `breach` can be true, which is then about `subject`."""

    premise: Premise
    breach: Expr
    # What a reader looks at to see that it is false.
    focus: Expr
    subject: Apply | None


def witness(name: str, sort: Sort) -> Apply:
    """A constant that the search may make anything."""
    return Apply(Symbol("const", f"`{name}: {sort.name}", (), sort, is_hidden=True))


class RuleSet:
    """`inputs` are the closed predicates that a case may make true, and `defined` the others."""

    def __init__(self, theory: Theory, stated: Sequence[Premise], inputs: set[Symbol]) -> None:
        self.theory, self.stated, self.inputs = theory, stated, inputs
        self.is_signed = theory.semantics.fires_forwards
        self.defined = {symbol: place for symbol, place in theory.closed.items() if symbol not in inputs}
        self.program = Program(theory, stated, self.defined)
        self.rules = self.program.premises
        self.conclusions = [
            Conclusion(premise, rule.variables, rule.condition, rule.body, rule.head, rule.is_converse)
            for premise, rule in self.program.rules
        ]

    @staticmethod
    def of(theory: Theory) -> "RuleSet":
        program = theory.program()
        inputs = {symbol for symbol, rules in program.supports.items() if not any(_starts(*each) for each in rules)}
        return RuleSet(replace(theory, closed=program.closed, named_sorts=program.named_sorts), theory.premises, inputs)

    def without(self, *premises: Premise) -> "RuleSet":
        """The rule set as a query with `without` has it. It has the same inputs."""
        labels = {each.label for each in premises}
        others = [each for each in self.theory.premises if each.label not in labels]
        return RuleSet(self.theory, others, self.inputs)

    def asked(self, label: str) -> "RuleSet":
        """The rule set as the question with this label has it, after its `given` and `without` lines."""
        question = next(each for each in self.theory.questions if each.label == label)
        if not (question.givens or question.without):
            return self
        return RuleSet(self.theory, self.theory.stated_for(question), self.inputs)

    def with_inputs(self, inputs: set[Symbol]) -> "RuleSet":
        return self if inputs == self.inputs else RuleSet(self.theory, self.stated, inputs)

    def with_tables_closed(self, shared: Container[str]) -> "RuleSet":
        """A table of facts whose name is not in `shared` is a definition: no case for two versions can add to it."""
        tables = {each for each in self.edges.keys() | self.about.keys() if affirmed(each).name not in shared}
        return self.with_inputs(self.inputs - tables)

    def as_it_stands(self) -> "RuleSet":
        """With no case given, so that every closed predicate is closed."""
        return self.with_inputs(set())

    @cached_property
    def completions(self) -> dict[Symbol, Premise]:
        program = Program(replace(self.theory, questions=(), plans=()), self.stated, self.defined)
        return dict(zip(self.defined, program.completions(self.defined), strict=True))

    @cached_property
    def formulas(self) -> list[Expr]:
        """All that holds in every case."""
        implied = (*self.completions.values(), *self.program.naming)
        return [*(each.formula for each in self.conclusions), *(each.formula for each in implied)]

    @cached_property
    def agreeing_inputs(self) -> list[Expr]:
        """Where contradictions are local: that a case states nothing whose opposite holds too."""
        found = []
        for symbol in (each for each in self.theory.closed if denial(each) in self.theory.closed):
            variables = tuple(Var(f"x{index}", sort) for index, sort in enumerate(symbol.params))
            atoms = [Apply(each, variables) for each in (symbol, denial(symbol))]
            for atom in (each for each in atoms if each.symbol in self.inputs):
                own = (each for each in self.about.get(symbol, ()) if (each.value == TRUE) == (atom is atoms[0]))
                stated = formulas.disjunction(each.applies_to(variables) for each in own)
                found.append(for_all(variables, Op("->", (conjunction(atoms), stated))))
        return found

    def premises_of(self, used: Iterable[Expr]) -> list[Premise]:
        """Those that some of `formulas` come from, as they are written."""
        identities = set(map(id, used))
        labels = {each.premise.label for each in self.conclusions if id(each.formula) in identities}
        # That nothing else concludes a predicate means little without the rules that do.
        closed = (symbol for symbol, each in self.completions.items() if id(each.formula) in identities)
        labels |= {premise.label for symbol in closed for premise, _ in self.program.supports[symbol]}
        implied = [
            each for each in (*self.completions.values(), *self.program.naming) if id(each.formula) in identities
        ]
        return [*(premise for premise in self.theory.premises if premise.label in labels), *implied]

    @cached_property
    def about(self) -> Mapping[Symbol, Sequence[Conclusion]]:
        found = defaultdict(list)
        for each in self.conclusions:
            if each.subject:
                found[each.subject.symbol].append(each)
        return dict(found)

    @cached_property
    def by_label(self) -> Mapping[str, Sequence[Conclusion]]:
        return {label: [*group] for label, group in groupby(self.conclusions, lambda each: each.premise.label)}

    @cached_property
    def edges(self) -> Mapping[Symbol, set[Symbol]]:
        """From each symbol that is worked out to those that it is worked out from."""
        found: dict[Symbol, set[Symbol]] = defaultdict(set)
        for each in self.conclusions:
            # A value that is only stated is an input, like one that a case gives.
            if (head := subject_of(each.head)) and not (each.is_bare and _is_literal(each.value)):
                found[head.symbol].update(formulas.symbols_in([each.condition, each.value, *head.args]))
        return dict(found)

    def upstream(self, symbol: Symbol) -> set[Symbol]:
        return set(reachable(self.edges, symbol))

    def before(self, symbol: Symbol | None) -> set[Symbol]:
        """Those that it is worked out from, and that are not worked out from it."""
        return {each for each in self.upstream(symbol) if symbol not in self.upstream(each)} if symbol else set()

    def unmet(self, symbol: Symbol) -> tuple[Apply, list[Expr]]:
        """The symbol at any arguments, and formulas that together say that none of its rules applies to those."""
        subject = Apply(symbol, tuple(witness(f"argument {n}", sort) for n, sort in enumerate(symbol.params)))
        return subject, [negation(each.applies_to(subject.args, as_written=True)) for each in self.about[symbol]]

    def rivals(self, conclusions: Sequence[Conclusion]) -> Iterator[tuple[Conclusion, Conclusion]]:
        """The pairs among those about one symbol that could disagree. A rule may do so with itself."""
        overriders = self.theory.overriders
        for first, second in combinations_with_replacement(conclusions, 2):
            one, other = first.premise.label, second.premise.label
            is_ranked = one in overriders.get(other, ()) or other in overriders.get(one, ())
            is_same = first.value == second.value and not formulas.free_variables(first.value)
            is_single = first is second and set(first.variables) <= set(first.args)
            if not (is_ranked or is_same or is_single):
                yield first, second

    def claims_beyond(self, known: Iterable[Expr]) -> Iterator[Claim]:
        """Together with `known`, they say what `formulas` do."""
        known = set(known)
        yield from (each.claim for each in self.conclusions if each.formula not in known)
        yield from (self.closing(symbol) for symbol, each in self.completions.items() if each.formula not in known)
        for premise in (each for each in self.program.naming if each.formula not in known):
            yield Claim(premise, negation(premise.formula), TRUE, None)

    def closing(self, symbol: Symbol) -> Claim:
        """That a defined predicate holds only where it is concluded."""
        atom = Apply(symbol, tuple(witness(f"first {each.name}", each.sort) for each in self._variables(symbol)))
        return Claim(self.completions[symbol], self._unfounded(atom), atom, atom)

    def _variables(self, symbol: Symbol) -> tuple[Var, ...]:
        formula = self.completions[symbol].formula
        return formula.variables if isinstance(formula, Bind) else ()

    def _unfounded(self, atom: Apply) -> Expr:
        """That `atom` is one of some true atoms of which each is concluded, if at all, only from others of them."""
        loop = self.program.loops[atom.symbol]

        def marked(each: Apply) -> Apply:
            return Apply(replace(each.symbol, name=f"`unfounded {each.symbol.name}", is_hidden=True), each.args)

        def unmarked(expr: Expr) -> Expr:
            if isinstance(expr, Apply) and expr.symbol in loop:
                return Op("and", (expr, negation(marked(expr))))
            return formulas.with_children(expr, [unmarked(child) for child in formulas.children(expr)])

        def baseless(each: Apply) -> Expr:
            grounds = (rule.applies_to(each.args) for _, rule in self.program.supports[each.symbol])
            return Op("and", (each, negation(unmarked(formulas.disjunction(grounds)))))

        if not loop:
            return baseless(atom)
        members = [Apply(symbol, self._variables(symbol)) for symbol in self.defined if symbol in loop]
        each_is = (for_all(self._variables(each.symbol), Op("->", (marked(each), baseless(each)))) for each in members)
        return conjunction([marked(atom), *each_is])


def clash(one: Conclusion, other: Conclusion) -> Expr:
    """That their `first` and `second` instances both apply to one subject, and disagree."""
    first, second = one.at("first"), other.at("second")
    same = [Op("=", pair) for pair in zip(first.args, second.args, strict=True)]
    differ = [] if first.value in (TRUE, FALSE) else [Op("!=", (first.value, second.value))]
    return conjunction([first.condition, second.condition, *same, *differ])


def _starts(premise: Premise, rule: Rule) -> bool:
    """Whether it is a rule that can conclude its predicate afresh, and does not only pass it on."""
    if premise.written and is_definition(premise.written):
        # Fired forwards, each side of `<->` only passes on the other.
        return False
    needed = (part.symbol for part in conjuncts(rule.condition) if isinstance(part, Apply))
    return bool(rule.variables or rule.condition != TRUE) and formulas.symbols_in([rule.head])[0] not in needed


def _is_literal(term: Expr) -> bool:
    return all(each.kind == "member" or each.result.is_open for each in formulas.symbols_in([term]))


def subject_of(head: Expr) -> Apply | None:
    return Rule((), TRUE, head).subject


def is_definition(formula: Expr) -> bool:
    """Whether it is `HEAD <-> BODY`."""
    while isinstance(formula, Bind) and formula.op == "forall":
        formula = formula.body
    return isinstance(formula, Op) and formula.op == "<->"
