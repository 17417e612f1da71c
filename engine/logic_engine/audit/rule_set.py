"""A file read over all the cases that it could be given: which rules there are, and what is left as input.

A *case* gives a value to each input. The inputs are the open predicates, the constants and the functions that no rule
works out, and the closed predicates that only facts state.
"""

from collections import Counter, defaultdict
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
from logic_engine.audit.scopes import Scope


@dataclass(frozen=True, eq=False)
class Obligation:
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
    """The rules of `stated`, where a case may make the closed predicates in `inputs` true. The others are `defined`.

    Rules and formulas are told apart by identity here, since hashing a large one takes longer than most searches.
    """

    def __init__(self, theory: Theory, stated: Sequence[Premise], inputs: set[Symbol]) -> None:
        self.theory, self.stated, self.inputs = theory, stated, inputs
        self.is_signed = theory.semantics.fires_forwards
        self.defined = {symbol: place for symbol, place in theory.closed.items() if symbol not in inputs}
        # No question counts here, so that the same premises always give the same completions.
        self.program = Program(replace(theory, questions=(), plans=()), stated, self.defined)
        self.rules = [rule for _, rule in self.program.rules]
        self._stated = {id(rule): (premise, rule.formula) for premise, rule in self.program.rules}

    def premise_of(self, rule: Rule) -> Premise:
        return self._stated[id(rule)][0]

    def formula_of(self, rule: Rule) -> Expr:
        """The very object that stands for the rule among `formulas`."""
        return self._stated[id(rule)][1]

    def leaving_out(self, rules: Iterable[Rule], among: Sequence[Expr] | None = None) -> list[Expr]:
        """`formulas`, or those in `among`, less the ones that stand for these rules."""
        identities = {id(self.formula_of(rule)) for rule in rules}
        return [each for each in (self.formulas if among is None else among) if id(each) not in identities]

    @staticmethod
    def of(theory: Theory, *, keep_defaults: bool = False) -> "RuleSet":
        """The rule set of a whole file. A default for an input binds no case, so it is left out unless it is kept."""
        if not keep_defaults and (presumed := _defaults_for_inputs(theory.premises)):
            theory = replace(theory, premises=tuple(each for each in theory.premises if each.label not in presumed))
        # Guards have no bearing on what is an input, and can be slow to make.
        plain = tuple(replace(each, overrides=(), is_default=False) for each in theory.premises)
        program = replace(theory, premises=plain).program()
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
        """The rule set with no inputs, so that a closed predicate holds only where the file concludes it."""
        return self.with_inputs(set())

    @cached_property
    def completions(self) -> dict[Symbol, Premise]:
        return dict(zip(self.defined, self.program.completions(self.defined), strict=True))

    @cached_property
    def formulas(self) -> list[Expr]:
        """All that holds in every case."""
        implied = (*self.completions.values(), *self.program.naming)
        return [*map(self.formula_of, self.rules), *(each.formula for each in implied)]

    @cached_property
    def agreeing_inputs(self) -> list[Expr]:
        """Where contradictions are local: that a case states nothing whose opposite holds too."""
        found = []
        for symbol in (each for each in self.theory.closed if denial(each) in self.theory.closed):
            variables = tuple(Var(f"x{index}", sort) for index, sort in enumerate(symbol.params))
            atoms = [Apply(each, variables) for each in (symbol, denial(symbol))]
            for atom in (each for each in atoms if each.symbol in self.inputs):
                own = (each for each in self.about.get(symbol, ()) if (value_of(each) == TRUE) == (atom is atoms[0]))
                stated = formulas.disjunction(each.applies_to(variables) for each in own)
                found.append(for_all(variables, Op("->", (conjunction(atoms), stated))))
        return found

    def premises_of(self, used: Iterable[Expr]) -> list[Premise]:
        """The premises, as they are written, that the formulas in `used` come from. Those must be among `formulas`."""
        identities = set(map(id, used))
        labels = {premise.label for premise, formula in self._stated.values() if id(formula) in identities}
        # That nothing else concludes a predicate means little without the rules that do.
        closed = (symbol for symbol, each in self.completions.items() if id(each.formula) in identities)
        labels |= {premise.label for symbol in closed for premise, _ in self.program.supports[symbol]}
        implied = [
            each for each in (*self.completions.values(), *self.program.naming) if id(each.formula) in identities
        ]
        return [*(premise for premise in self.theory.premises if premise.label in labels), *implied]

    @cached_property
    def about(self) -> Mapping[Symbol, Sequence[Rule]]:
        """The rules that conclude about each of the file's symbols. Those for `not P` are with those for `P`."""
        found = defaultdict(list)
        for rule in self.rules:
            if symbol := symbol_of(rule):
                found[symbol].append(rule)
        return dict(found)

    @cached_property
    def by_label(self) -> Mapping[str, Sequence[Rule]]:
        return {label: [*group] for label, group in groupby(self.rules, lambda rule: self.premise_of(rule).label)}

    @cached_property
    def edges(self) -> Mapping[Symbol, set[Symbol]]:
        """From each symbol that is worked out to those that it is worked out from."""
        found: dict[Symbol, set[Symbol]] = defaultdict(set)
        for rule in self.rules:
            # A value that is only stated is an input, like one that a case gives.
            if (head := rule.subject) and not (is_bare(rule) and _is_literal(value_of(rule))):
                # Guards repeat the conditions of other rules, which say the same unless those are about a denial.
                condition = rule.condition if self.is_signed else rule.body
                found[head.symbol].update(formulas.symbols_in([condition, value_of(rule), *head.args]))
        return dict(found)

    def upstream(self, symbol: Symbol) -> set[Symbol]:
        """The symbols that `symbol` is worked out from, directly or not."""
        return set(reachable(self.edges, symbol))

    def before(self, symbol: Symbol | None) -> set[Symbol]:
        """The symbols that `symbol` is worked out from, and that are not in turn worked out from it."""
        return {each for each in self.upstream(symbol) if symbol not in self.upstream(each)} if symbol else set()

    def unmet(self, symbol: Symbol) -> tuple[Apply, list[Expr]]:
        """The symbol at any arguments, and formulas that together say that none of its rules applies to those."""
        subject = Apply(symbol, tuple(witness(f"argument {n}", sort) for n, sort in enumerate(symbol.params)))
        return subject, [negation(each.unguarded().applies_to(subject.args)) for each in self.about[symbol]]

    def rivals(self, rules: Sequence[Rule]) -> list[tuple[Rule, Rule]]:
        """The pairs of these rules, all about one symbol, that only a solver can clear of disagreeing.

        A rule may disagree with itself, if it can apply twice to the same arguments.
        """
        premises = [self.premise_of(rule) for rule in rules]
        exceptions = [{each.label for each in premise.exceptions} for premise in premises]
        values, scopes = list(map(value_of, rules)), list(map(Scope, rules))

        def may_disagree(one: int, other: int) -> bool:
            if premises[one].label in exceptions[other] or premises[other].label in exceptions[one]:
                return False
            if one == other and set(rules[one].variables) <= set(args_of(rules[one])):
                return False
            is_same = values[one] == values[other] and not formulas.free_variables(values[one])
            return not is_same and scopes[one].may_meet(scopes[other])

        pairs = combinations_with_replacement(range(len(rules)), 2)
        return [(rules[one], rules[other]) for one, other in pairs if may_disagree(one, other)]

    def claim(self, rule: Rule) -> Obligation:
        """The obligation that a rule holds.

        Its breach is an instance whose condition is true and whose head is false.
        """
        case = instance(rule, "first")
        breach = conjunction([case.condition, negation(case.head)])
        return Obligation(self.premise_of(rule), breach, implication(case.body, case.head), case.subject)

    def claims_beyond(self, known: Iterable[Expr]) -> Iterator[Obligation]:
        """What this rule set says that is not among the formulas in `known`, a part at a time."""
        known = set(known)
        yield from (self.claim(rule) for rule in self.rules if self.formula_of(rule) not in known)
        yield from (self.closing(symbol) for symbol, each in self.completions.items() if each.formula not in known)
        for premise in (each for each in self.program.naming if each.formula not in known):
            yield Obligation(premise, negation(premise.formula), TRUE, None)

    def closing(self, symbol: Symbol) -> Obligation:
        """The obligation that a defined predicate holds only where it is concluded."""
        atom = Apply(symbol, tuple(witness(f"first {each.name}", each.sort) for each in self._variables(symbol)))
        return Obligation(self.completions[symbol], self._unfounded(atom), atom, atom)

    def _variables(self, symbol: Symbol) -> tuple[Var, ...]:
        formula = self.completions[symbol].formula
        return formula.variables if isinstance(formula, Bind) else ()

    def _unfounded(self, atom: Apply) -> Expr:
        """The formula that says that `atom` is in an unfounded set.

        That is a set of true atoms of which each is concluded, if at all, only from others of them. A hidden copy of
        each predicate in the loop marks the set's members.
        """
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


def symbol_of(rule: Rule) -> Symbol | None:
    """The symbol that a rule concludes about, as the file names it. A constraint has none."""
    return affirmed(rule.subject.symbol) if rule.subject else None


def args_of(rule: Rule) -> tuple[Expr, ...]:
    return rule.subject.args if rule.subject else ()


def value_of(rule: Rule) -> Expr:
    """What a rule makes of its subject: a term, `true` or `false`."""
    head = unsigned(rule.head)
    return TRUE if not isinstance(head, Op) else FALSE if head.op == "not" else head.args[-1]


def is_bare(rule: Rule) -> bool:
    """Whether it has no variable and no condition."""
    return not (rule.variables or rule.guards) and rule.body == TRUE


def is_relative(rule: Rule) -> bool:
    """Whether it only relates values of one function to each other, as `start(drums) = start(brass) + 1` does."""
    return symbol_of(rule) in formulas.symbols_in([value_of(rule)])


def instance(rule: Rule, mark: str) -> Rule:
    """The rule with a witness for each variable. Instances with different marks have unrelated witnesses."""
    if not rule.variables:
        return rule
    values = {variable: witness(f"{mark} {variable.name}", variable.sort) for variable in rule.variables}
    body, head, *guards = (formulas.substitute(part, values) for part in (rule.body, rule.head, *rule.guards))
    return rule._replace(variables=(), body=body, head=head, guards=tuple(guards))


def clash(one: Rule, other: Rule) -> Expr:
    """The formula that says that the `first` instance of `one` and the `second` of `other` both apply, and disagree."""
    first, second = instance(one, "first"), instance(other, "second")
    same = [Op("=", pair) for pair in zip(args_of(first), args_of(second), strict=True)]
    values = value_of(first), value_of(second)
    differ = [] if values[0] in (TRUE, FALSE) else [Op("!=", values)]
    return conjunction([first.condition, second.condition, *same, *differ])


def _defaults_for_inputs(premises: Sequence[Premise]) -> set[str]:
    """The labels of defaults such as `default age = 30`, where no rule works out `age` and it has no other default."""
    if not any(each.is_default for each in premises):
        return set()
    stated = [(premise, rule) for premise in premises for rule in premise.rules]
    defaults = Counter(symbol_of(rule) for premise, rule in stated if premise.is_default)
    worked_out = {symbol_of(rule) for _, rule in stated if rule.body != TRUE or not _is_literal(value_of(rule))}
    inputs = {symbol for symbol, number in defaults.items() if number == 1} - worked_out
    return {each.label for each in premises if each.is_default and inputs.issuperset(map(symbol_of, each.rules))}


def _starts(premise: Premise, rule: Rule) -> bool:
    """Whether it is a rule that can conclude its predicate afresh, and does not only pass it on."""
    if premise.written and _is_equivalence(formulas.under_forall(premise.written)[1]):
        # Fired forwards, each side of `<->` only passes on the other.
        return False
    needed = (part.symbol for part in conjuncts(rule.condition) if isinstance(part, Apply))
    return bool(rule.variables or rule.condition != TRUE) and formulas.symbols_in([rule.head])[0] not in needed


def _is_literal(term: Expr) -> bool:
    """Whether the term is a fixed value, made only of numbers, members and individuals."""
    return all(each.kind == "member" or each.result.is_open for each in formulas.symbols_in([term]))


def _is_equivalence(formula: Expr) -> bool:
    return isinstance(formula, Op) and formula.op == "<->"
