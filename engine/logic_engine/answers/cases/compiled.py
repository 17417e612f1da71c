"""Compiles a file's rules into one Python function, so that a row of a table costs only its arithmetic.

The symbols are put in order of dependency, and each gets a dictionary from its arguments to its value, which its rules
fill. For `rule weight > 2 -> postage = 2.25 * weight` the function has:

    if (applies := (v1 > k3)) is not False:
        conclude(t2, claims2, (), applies, bounded((k4 * v1)))

The source holds only names made here. Every number and name of the user's is a constant that it is handed.

Its answers are those of a solver, for two reasons. Each value that it computes is forced by a rule, whatever the blanks
are (see `blanks.py`). And it returns only if every rule and constraint is then sure to hold, so the premises do not
conflict. Where it cannot tell, it gives no answer, and the row goes to a solver.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, count
from typing import TYPE_CHECKING, Any, assert_never

from logic_checker import formulas
from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, Truth, Var, is_name, sort_of
from logic_checker.graphs import components
from logic_checker.program import Program, Stated
from logic_checker.rules import Rule
from logic_checker.sorts import BOOL, INT, REAL, IntegerSort, Sort
from logic_checker.theory import Question, Theory
from logic_engine.answers.cases import blanks
from logic_engine.answers.cases.blanks import STRANGER, NeedsSearchError, kept_within, lifted
from logic_engine.answers.cases.premises import PremiseChange, change_switch, switches, with_changes, with_columns
from logic_engine.evidence.case_tables import Input

if TYPE_CHECKING:
    from fractions import Fraction
else:
    from quicktions import Fraction

# From a case's `values` and `members`, and the numbers of the changes to make, to the value of all that was asked for.
CompiledRules = Callable[[Sequence[Any], Mapping[Sort, Sequence[str]], Container[int]], Sequence[Any]]

# The turns of loops for one row. It runs outside a worker, where nothing could stop it.
_MAX_STEPS = 2_000_000
# A symbol with more arguments than this is computed only for those that a row asks about, where that is safe.
_MAX_TABULATED = 200
# Python's compiler nests a chain of operators, and has room for only so many.
_MAX_CHAIN = 50
_TESTS = ("=", "!=", "in", *formulas.ORDERINGS)
_SWITCH_SOURCE = {"yes": "({} is True)", "no": "({} is False)", "filled": "({} is not None)", "cell": "{}"}


def compile_rules(
    theory: Theory,
    question: Question,
    inputs: Sequence[Input],
    asked: Sequence[Expr],
    changes: Sequence[PremiseChange] = (),
) -> CompiledRules | None:
    """A function that computes `asked` under the `given` and `without` lines of `question`, or none if no row could be.

    The function raises `NeedsSearchError` for a row that it cannot settle, and gives `BLANK` for what a row leaves
    open. For a `which`, it gives pairs of a candidate and its truth value.

    With `changes`, each call may make some of them, to find out whether an answer depends on a doubtful premise. That
    only asks which values are still forced, so the function then raises only for a conflict that is certain.
    """
    program = with_changes(theory, changes).program(with_columns(question, dict(enumerate(inputs))))
    # Two readings that are each sound may together make a predicate depend on its own negation.
    if changes and any(program.faults()):
        return None
    try:
        expressions = _Expressions(program, inputs, question.members, len(changes))
        return _Compiler(program, expressions, is_lenient=bool(changes)).function(asked)
    # The last three are how Python refuses source that is nested too deeply.
    except (NeedsSearchError, SyntaxError, RecursionError, MemoryError):
        return None


class _Expressions:
    """Writes formulas and terms as Python expressions. It raises `NeedsSearchError` for one that cannot be computed."""

    def __init__(self, program: Program, inputs: Sequence[Input], own_members: Sequence[Symbol], changes: int) -> None:
        self._program = program
        self._changes = {change_switch(number).symbol: number for number in range(changes)}
        self._own_members = own_members
        self._cells = {
            term.symbol: (number, kind)
            for number, column in enumerate(inputs)
            for kind, term in switches(number, column).items()
        }
        self._names: dict[object, str] = {}
        self._numbers = count(1)
        self._domains: dict[tuple[Sort, bool], str] = {}
        # The domains of the loops around what is being written.
        self._loops: list[str] = []
        # What the source's names stand for.
        self.constants = {**vars(blanks), "cache": cache, "prod": math.prod}
        # The symbols that are functions of the source, and not dictionaries.
        self.on_demand: set[Symbol] = set()
        # By symbol and index: the range in which an integer argument is looked up, as its ends stand for all beyond.
        self.ranges: dict[tuple[Symbol, int], range] = {}
        # The symbols with no arguments whose rules have run, and whose value is in a variable.
        self.settled: set[Symbol] = set()
        # The lines that set up the lists of a row, and the domains of each nest of loops.
        self.list_lines: list[str] = []
        self.nests: set[tuple[str, ...]] = set()
        # Whether anything written since this was last cleared reads a row's cells or lists.
        self.reads_row = False

    def name(self, letter: str, thing: object) -> str:
        """The source's own name for a symbol or a variable.

        `letter` is `t` for a symbol's table, `v` for the value of a symbol with no arguments, and `x` for a variable.
        """
        return self._names.setdefault((letter, thing), f"{letter}{len(self._names)}")

    def constant(self, value: object) -> str:
        """Adds `value` to `constants`, and returns the name by which the source refers to it."""
        self.constants[name := f"k{next(self._numbers)}"] = value
        return name

    def key(self, args: Sequence[Expr]) -> str:
        return self.source(args[0]) if len(args) == 1 else f"({', '.join(map(self.source, args))})"

    def has_strangers(self, sort: Sort) -> bool:
        """Whether the sort may have individuals with no name."""
        theory = self._program.theory
        is_listed = theory.semantics.names_everyone and sort in theory.named_sorts and theory.signature.constants(sort)
        return sort.is_open and not (sort.is_extensible or is_listed)

    def domain(self, sort: Sort, *, with_stranger: bool = False) -> str:
        """The source's name for the sequence of the sort's individuals, which is set up on first use.

        For a `closed sort`, whose members each row lists, that is `dkN`, and `odkN` maps each member to its position.
        """
        self.reads_row |= sort.is_extensible
        with_stranger &= self.has_strangers(sort)
        if (sort, with_stranger) not in self._domains:
            if not (sort.is_open or (sort.is_closed and sort.size <= _MAX_STEPS)):
                raise NeedsSearchError
            own = (symbol for symbol in self._own_members if symbol.result == sort)
            named = [symbol.name for symbol in (*self._program.theory.signature.constants(sort), *own)]
            name = self.constant([*named, *[STRANGER] * with_stranger] if sort.is_open else sort.members)
            if sort.is_extensible:
                self.list_lines.append(f"d{name} = [*{name}, *members.get({self.constant(sort)}, ())]")
                self.list_lines.append(f"od{name} = {{each: place for place, each in enumerate(d{name}, 1)}}")
            self._domains[sort, with_stranger] = f"d{name}" if sort.is_extensible else name
        return self._domains[sort, with_stranger]

    def within(
        self, variables: Sequence[Var], write: Callable[[], str], *, with_strangers: bool
    ) -> tuple[list[str], str]:
        """The `for` clauses of some variables, and what `write` gives inside those loops."""
        domains = [self.domain(variable.sort, with_stranger=with_strangers) for variable in variables]
        self._loops += domains
        self.nests.add(tuple(self._loops))
        inner = write()
        del self._loops[len(self._loops) - len(domains) :]
        names = (self.name("x", variable) for variable in variables)
        return [f"for {name} in {domain}" for name, domain in zip(names, domains, strict=True)], inner

    def if_all_exist(self, variables: Sequence[Var], truth: str, *, is_universal: bool = False) -> str:
        """`truth`, weakened where a variable is the stranger, who may not exist to witness or refute it."""
        strange = [f"{self.name('x', each)} is STRANGER" for each in variables if self.has_strangers(each.sort)]
        operation, neutral = ("|", False) if is_universal else ("&", True)
        return f"({truth} {operation} (BLANK if {' or '.join(strange)} else {neutral}))" if strange else truth

    def source(self, expr: Expr) -> str:
        match expr:
            case Var():
                return self.name("x", expr)
            case Number(value) | Truth(value):
                return self.constant(value)
            case Decimal(value):
                return self.constant(Fraction(value.numerator, value.denominator))
            case Apply():
                return self._application(expr)
            case Op():
                return self._operation(expr)
            case Bind():
                return self._binding(expr)
            case _:
                assert_never(expr)

    def _application(self, term: Apply) -> str:
        symbol = term.symbol
        if symbol in self._cells:
            self.reads_row = True
            number, kind = self._cells[symbol]
            cell = f"values[{number}].get({self.key(term.args)})" if term.args else f"values[{number}]"
            return _SWITCH_SOURCE[kind].format(cell)
        if symbol in self._changes:
            self.reads_row = True
            return f"({self._changes[symbol]} in changes)"
        if is_name(term):
            return self.constant(symbol.name)
        if symbol in self.settled:
            return self.name("v", symbol)
        table, otherwise = self.name("t", symbol), "False" if symbol in self._program.closed else "BLANK"
        if symbol in self.on_demand:
            return f"{table}({', '.join(map(self.source, term.args))})"
        args = [_clamped(arg, self.ranges.get((symbol, index))) for index, arg in enumerate(term.args)]
        if all(isinstance(arg, Var) or is_name(arg) for arg in args):
            return f"{table}.get({self.key(args)}, {otherwise})"
        return f"look_up({table}, {self.key(args)}, {otherwise})"

    def _operation(self, expr: Op) -> str:
        op, args = expr.op, expr.args
        if op in ("=", "!=", "in", "distinct"):
            return self._equality(expr)
        if op == "if":
            return f"({self._branches(expr)})"
        parts = list(map(self.source, args))
        match op:
            case BuiltIn():
                return f"{self.constant(lifted(op.definition.compute))}({', '.join(parts)})"
            case "not":
                return f"({parts[0]} ^ True)"
            case "and" | "or":
                return self._chain(op, parts)
            case "->":
                return self._chain("or", [f"({parts[0]} ^ True)", parts[1]])
            case "xor":
                return f"parity([{', '.join(parts)}])"
            case "<->":
                return f"({parts[0]} == {parts[1]})"
            case "+" | "*" if len(parts) > _MAX_CHAIN:
                return f"{'sum' if op == '+' else 'prod'}([{', '.join(parts)}])"
            case "+" | "*" | "<" | "<=" | ">" | ">=":
                return f"({f' {op} '.join(parts)})"
            case "neg":
                return f"(-{parts[0]})"
            case "abs":
                return f"abs({parts[0]})"
            case "/":
                return f"quotient({', '.join(parts)})"
            case "ord":
                sort = sort_of(args[0]).root
                places = {member: place for place, member in enumerate(sort.members or (), 1)}
                table = f"o{self.domain(sort)}" if sort.is_extensible else self.constant(places)
                return f"look_up({table}, {parts[0]}, BLANK)"
            case _:
                raise ValueError(f"`{op}` speaks of all situations, and has no value in one")

    def _chain(self, op: str, parts: Sequence[str]) -> str:
        """Source for a three-valued conjunction or disjunction, which stops at the first part that decides it."""
        so_far = f"s{next(self._numbers)}"
        steps = [parts[0], *(f"{so_far} {'&' if op == 'and' else '|'} {part}" for part in parts[1:])]
        tests = [f"({so_far} := {step}){'' if op == 'and' else ' is True'}" for step in steps[:-1]]
        return f"({f' {op} '.join([*tests, steps[-1]])})"

    def _branches(self, expr: Expr) -> str:
        """Source for an `if` term. A chain of `if … else if …` stays flat, however long it is."""
        if not (isinstance(expr, Op) and expr.op == "if"):
            return self.source(expr)
        test, (condition, then) = f"s{next(self._numbers)}", map(self.source, expr.args[:2])
        return f"BLANK if ({test} := {condition}) is BLANK else {then} if {test} else {self._branches(expr.args[2])}"

    def _equality(self, expr: Op) -> str:
        first, *others = map(self.source, expr.args)
        are_names_distinct = self._are_names_distinct(sort_of(expr.args[0]))

        def equal(left: str, right: str) -> str:
            return f"({left} == {right})" if are_names_distinct else f"same_individual({left}, {right})"

        if expr.op in ("=", "in"):
            return self._chain("or", [equal(first, other) for other in others]) if others else "False"
        if expr.op == "distinct" and not sort_of(expr.args[0]).is_open:
            return f"differ({', '.join([first, *others])})"
        return self._chain(
            "and", [f"({equal(*pair)} ^ True)" for pair in combinations([first, *others], 2)] or ["True"]
        )

    def _are_names_distinct(self, sort: Sort) -> bool:
        return not sort.is_open or sort.is_extensible or sort in self._program.named_sorts

    def _binding(self, bind: Bind) -> str:
        op, variables = bind.op, bind.variables
        is_quantifier = op in ("forall", "exists")
        is_unsure = op == "distinct" and not self._are_names_distinct(sort_of(bind.body))
        if is_unsure or (op != "which" and not is_quantifier and any(self.has_strangers(v.sort) for v in variables)):
            raise NeedsSearchError
        loops, body = self.within(variables, lambda: self.source(bind.body), with_strangers=is_quantifier)
        if is_quantifier:
            body = self.if_all_exist(variables, body, is_universal=op == "forall")
        values = f"[{f'({self.source(variables[0])}, {body})' if op == 'which' else body} {' '.join(loops)}]"
        match op:
            case "forall" | "exists":
                return f"{'every' if op == 'forall' else 'some'}({values})"
            case "count" | "sum":
                return f"sum({values})"
            case "min" | "max":
                return f"{'least' if op == 'min' else 'greatest'}(*{values})"
            case "distinct":
                return f"differ(*{values})"
            case "which":
                return values
            case _:
                assert_never(op)


class _Compiler:
    """Writes the function's statements. What no row can change, such as a table of prices, is computed only once.

    With `is_lenient`, the function raises only for a conflict that is certain, and not for one that blanks leave open.
    """

    def __init__(self, program: Program, expressions: _Expressions, *, is_lenient: bool) -> None:
        self._program = program
        self._expressions = expressions
        self._is_lenient = is_lenient
        self._defining: dict[Symbol, list[Stated]] = defaultdict(list)
        self._constraints: list[Rule] = []
        for premise, rule in program.rules:
            subject = rule.subject
            # No rule can make a closed predicate false, or give a name another meaning. It can only demand that.
            if not subject or is_name(subject) or (subject.symbol in program.closed and rule.head != subject):
                self._constraints.append(rule)
            else:
                self._defining[subject.symbol].append((premise, rule))
        self._once: list[str] = []
        self._for_each_row: list[str] = []
        # The symbols whose values can differ from row to row.
        self._varying: set[Symbol] = set()

    def function(self, asked: Sequence[Expr]) -> CompiledRules:
        """Writes and runs the source, and returns the function that it defines, which computes `asked` for a row."""
        expressions, signature = self._expressions, self._program.theory.signature
        symbols = [symbol for symbol in signature.symbols.values() if not is_name(Apply(symbol))]
        uses = {symbol: _used_by(self._defining[symbol]) for symbol in symbols}
        for group in components(uses):
            if group[0] in uses:
                used = [symbol for each in group for symbol in uses[each]]
                self._add(self._computing(group, is_recursive=group[0] in used), group, used)
        for rule in self._constraints:
            self._add(self._checking(rule), [], formulas.symbols_in([rule.condition, rule.head]))
        results = [expressions.source(each) for each in asked]
        # A function into an empty list would have no value to give.
        results_in = dict.fromkeys(symbol.result for symbol in symbols if symbol.result.is_extensible)
        refusals = [f"not {expressions.domain(sort)}" for sort in results_in]
        without_lists = [nest for nest in expressions.nests if all(domain in expressions.constants for domain in nest)]
        lines = [
            f"steps = {_steps(without_lists)}",
            f"if steps > {_MAX_STEPS}: raise NeedsSearchError",
            *self._once,
            "def answer(values, members, changes):",
            *_indented(expressions.list_lines),
            f"    steps = {_steps(expressions.nests)}",
            f"    if {' or '.join([f'steps > {_MAX_STEPS}', *refusals])}: raise NeedsSearchError",
            *_indented(self._for_each_row),
            f"    return [{', '.join(results)}]",
        ]
        exec(compile("\n".join(lines), "<rules>", "exec"), expressions.constants)
        compiled: CompiledRules = expressions.constants["answer"]
        return compiled

    def _add(self, lines: Iterable[str], group: Sequence[Symbol], used: Iterable[Symbol]) -> None:
        """Puts the lines that compute `group` from the `used` symbols where they run as seldom as they can."""
        self._expressions.reads_row = False
        # `lines` is lazy: drawing from it is what sets `reads_row`.
        written = list(lines)
        if self._expressions.reads_row or not self._varying.isdisjoint(used):
            self._varying.update(group)
            self._for_each_row += written
        else:
            self._once += written

    def _computing(self, group: Sequence[Symbol], *, is_recursive: bool) -> Iterator[str]:
        """The lines for symbols that depend on each other, or for one symbol."""
        closed = [symbol for symbol in group if symbol in self._program.closed]
        if closed and len(closed) < len(group):
            raise NeedsSearchError
        if not is_recursive and self._is_better_on_demand(group[0]):
            yield from self._on_demand(group[0])
            return
        if not (is_recursive or closed):
            self._narrow_integers(group[0])
        tables = [self._expressions.name("t", symbol) for symbol in group]
        yield from (f"{table} = {{}}" for table in tables)
        if closed:
            for layer in self._program.layers(group):
                lines = [line for _, rule in layer for line in self._supporting(rule)]
                yield from _until_unchanged(tables, lines) if is_recursive else lines
        elif self._defining[group[0]]:
            lines = [f"c{table} = {{}}" for table in tables]
            lines += [line for symbol in group for _, rule in self._defining[symbol] for line in self._concluding(rule)]
            yield from _until_unchanged(tables, lines) if is_recursive else lines
            for table in () if self._is_lenient else tables:
                yield f"if c{table}: settle({table}, c{table}, is_recursive={is_recursive})"
        for symbol in (each for each in group if not each.params):
            yield f"{self._expressions.name('v', symbol)} = {self._expressions.source(Apply(symbol))}"
            self._expressions.settled.add(symbol)

    def _narrow_integers(self, symbol: Symbol) -> None:
        """Makes the rules for a function of all integers run over a short range, where that loses nothing.

        The rows `fee(1) = 40` and `n > 3 -> fee(n) = 200` treat alike all integers up to 0, and all from 4 on.
        """
        for index in (index for index, sort in enumerate(symbol.params) if sort == INT):
            stated = self._defining[symbol]
            if any(rule.variables for _, rule in stated) and (numbers := _telling_range(stated, index)):
                sort = IntegerSort(INT.name, numbers)
                self._defining[symbol] = [(premise, _over(rule, index, sort)) for premise, rule in stated]
                self._expressions.ranges[symbol, index] = numbers

    def _supporting(self, rule: Rule) -> Iterator[str]:
        """The lines for a rule of a closed predicate, which holds just where some rule's condition does."""
        expressions, subject = self._expressions, rule.subject
        assert subject
        table = expressions.name("t", subject.symbol)

        def statement() -> str:
            applies = expressions.if_all_exist(rule.variables, expressions.source(rule.condition))
            update = f"key = {expressions.key(subject.args)}; {table}[key] = {table}.get(key, False) | applies"
            return f"if (applies := {applies}) is not False: {update}"

        return _nested(*expressions.within(rule.variables, statement, with_strangers=True))

    def _concluding(self, rule: Rule) -> Iterator[str]:
        """The lines for a rule that gives a value to a symbol that is not closed."""
        expressions, subject = self._expressions, rule.subject
        assert subject
        table = expressions.name("t", subject.symbol)

        def statement() -> str:
            call = f"conclude({table}, c{table}, {expressions.key(subject.args)}, applies, {self._value(rule)})"
            return f"if (applies := {expressions.source(rule.condition)}) is not False: {call}"

        return self._for_those_named(rule, statement)

    def _checking(self, rule: Rule) -> Iterator[str]:
        """The lines for a constraint, which raise `NeedsSearchError` if it may fail (if lenient, if it does)."""
        holds = formulas.implication(rule.condition, rule.head)
        source, fails = self._expressions.source, "is False" if self._is_lenient else "is not True"
        yield from self._for_those_named(rule, lambda: f"if {source(holds)} {fails}: raise NeedsSearchError")

    def _for_those_named(self, rule: Rule, statement: Callable[[], str]) -> Iterator[str]:
        """Puts `statement` in loops over the rule's variables, for the named individuals only.

        That is enough, since one situation with nobody else shows that the rule can hold.
        """
        expressions, signature = self._expressions, self._program.theory.signature
        if any(expressions.has_strangers(each.sort) and not signature.constants(each.sort) for each in rule.variables):
            raise NeedsSearchError
        return _nested(*expressions.within(rule.variables, statement, with_strangers=False))

    def _value(self, rule: Rule) -> str:
        """Source for the value that a rule gives its subject, with any checks of its size and its sort."""
        if not (term := _assigned(rule)):
            return str(rule.head == rule.subject)
        value = self._expressions.source(term)
        if any(isinstance(node, Op) and node.op in ("*", "/") for node in formulas.walk(term)):
            value = f"bounded({value})"
        return (
            value
            if _always_fits(rule)
            else f"{self._expressions.constant(kept_within(_sort_of_subject(rule), self._is_lenient))}({value})"
        )

    def _is_better_on_demand(self, symbol: Symbol) -> bool:
        """Whether it has very many arguments, as in `forall x: Real. tax(x) = x / 5`, and its rules cannot conflict."""
        stated = self._defining[symbol]
        sizes = (sort.size if sort.is_closed else 1 if sort.is_open else math.inf for sort in symbol.params)
        if math.prod(sizes) <= _MAX_TABULATED or not stated or not all(_is_general(rule) for _, rule in stated):
            return False
        ranked = {(premise.label, exception.label) for premise, _ in stated for exception in premise.exceptions}
        pairs = combinations((premise.label for premise, _ in stated), 2)
        is_ranked = all((first, second) in ranked or (second, first) in ranked for first, second in pairs)
        return symbol in self._program.closed or (is_ranked and all(_always_fits(rule) for _, rule in stated))

    def _on_demand(self, symbol: Symbol) -> Iterator[str]:
        """The symbol as a Python function. It counts its calls, since nothing else bounds them."""
        expressions, is_closed = self._expressions, symbol in self._program.closed
        params = [f"a{index}" for index in range(len(symbol.params))]
        name, other_nests, expressions.nests = expressions.name("t", symbol), expressions.nests, set()
        body = [f"if next(calls_{name}, None) is None: raise NeedsSearchError"]
        for param, sort in zip(params, symbol.params, strict=True):
            if sort.is_closed and sort.is_integer:
                body.append(f"{expressions.constant(kept_within(sort, False))}({param})")
            elif sort.is_open:
                body.append(f"if {param} is STRANGER: return BLANK")
        body.append(f"found = {(is_closed and 'False') or 'BLANK'}")
        for _, rule in self._defining[symbol]:
            assert rule.subject
            body.append(f"{expressions.key(rule.subject.args)} = {', '.join(params)}")
            applies = expressions.source(rule.condition)
            body.append(f"found |= {applies}" if is_closed else f"if {applies} is True: return {self._value(rule)}")
        expressions.on_demand.add(symbol)
        # Each row gets the function anew, so that what it remembers does not grow with the table.
        expressions.reads_row = True
        yield f"calls_{name} = iter(range({_MAX_STEPS} // (10 + {_steps(expressions.nests)})))"
        expressions.nests = other_nests
        yield from ["@lifted", "@cache", f"def {name}({', '.join(params)}):"]
        yield from _indented([*body, "return found"])


def _used_by(stated: Sequence[Stated]) -> list[Symbol]:
    """The symbols that some rules read."""
    parts = (
        part
        for _, rule in stated
        for part in (rule.condition, _assigned(rule), *(rule.subject.args if rule.subject else ()))
    )
    return formulas.symbols_in(filter(None, parts))


def _telling_range(stated: Sequence[Stated], index: int) -> range | None:
    """The integers that rules tell apart as their subject's argument at `index`, and one more at each end.

    There is none if it would be long, or if a rule does anything with that argument but compare it with literals.
    """
    literals: list[int] = []
    for _, rule in stated:
        assert rule.subject
        if isinstance(argument := rule.subject.args[index], Number):
            literals.append(argument.value)
            continue
        nodes = [node for part in (rule.condition, rule.head) for node in formulas.walk(part)]
        tests = [node for node in nodes if isinstance(node, Op) and node.op in _TESTS and argument in node.args]
        others = [arg for test in tests for arg in test.args if arg != argument]
        is_only_compared = nodes.count(argument) == 1 + len(tests) and all(isinstance(arg, Number) for arg in others)
        if not (isinstance(argument, Var) and argument.sort == INT and is_only_compared):
            return None
        literals += (arg.value for arg in others if isinstance(arg, Number))
    low, high = min(literals, default=0) - 1, max(literals, default=0) + 1
    return range(low, high + 1) if high - low < _MAX_TABULATED else None


def _over(rule: Rule, index: int, sort: Sort) -> Rule:
    """The rule, with the variable that is its subject's argument at `index` running over `sort`."""
    if not (rule.subject and isinstance(old := rule.subject.args[index], Var)):
        return rule
    new = Var(old.name, sort)
    variables = tuple(new if each == old else each for each in rule.variables)
    return Rule(variables, formulas.substitute(rule.condition, {old: new}), formulas.substitute(rule.head, {old: new}))


def _clamped(term: Expr, numbers: range | None) -> Expr:
    if not numbers:
        return term
    return Op(BuiltIn.MIN, (Op(BuiltIn.MAX, (term, Number(numbers[0]))), Number(numbers[-1])))


def _assigned(rule: Rule) -> Expr | None:
    """The `t` of a rule that concludes `f(…) = t`."""
    return rule.head.args[1] if isinstance(rule.head, Op) and rule.head.op == "=" else None


def _sort_of_subject(rule: Rule) -> Sort:
    return rule.subject.symbol.result if rule.subject else BOOL


def _always_fits(rule: Rule) -> bool:
    """Whether its subject can have every value that the rule can give."""
    term, sort = _assigned(rule), _sort_of_subject(rule)
    if not term or sort == REAL or (sort == INT and sort_of(term).is_integer):
        return True
    return sort_of(term).is_within(sort) or (is_name(term) and formulas.fits(term, sort))


def _is_general(rule: Rule) -> bool:
    """Whether its variables are just the arguments of its subject, each over all that can stand there."""
    if not (subject := rule.subject):
        return False
    are_variables = len(subject.args) == len(rule.variables) and set(subject.args) == set(rule.variables)
    return are_variables and tuple(map(sort_of, subject.args)) == subject.symbol.params


def _steps(nests: Iterable[tuple[str, ...]]) -> str:
    """Source for the number of turns that some nests of loops take, given the names of their domains."""
    return " + ".join(["1", *(" * ".join(f"len({domain})" for domain in nest) for nest in sorted(nests) if nest)])


def _until_unchanged(tables: Sequence[str], lines: Sequence[str]) -> Iterator[str]:
    """Repeats the rules of symbols that depend on themselves. Entries are only ever added, or go from blank to true."""
    state = f"[(len(table), sum(each is True for each in table.values())) for table in [{', '.join(tables)}]]"
    yield f"for _ in range(max(2, {_MAX_STEPS} // steps)):"
    yield from _indented([f"before = {state}", *lines, f"if before == {state}: break"])
    yield "else: raise NeedsSearchError"


def _nested(loops: Sequence[str], statement: str) -> Iterator[str]:
    for depth, line in enumerate([*(f"{loop}:" for loop in loops), statement]):
        yield "    " * depth + line


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"    {line}" for line in lines)
