"""Resolves the names in a formula and checks its sorts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

from logic_checker import formulas as typed
from logic_checker.arithmetic import Arithmetic, faults, is_quantity, negative, operand_sorts
from logic_checker.built_ins import FUNCTIONS, BuiltIn
from logic_checker.declarations import UNKNOWN, Declared, Namespace
from logic_checker.describing import declared_as, described, expected_but_found, undeclared_symbol
from logic_checker.diagnostics import Finding, counted, unknown_name
from logic_checker.expansion import expansion, too_many_cases
from logic_checker.formulas import Expr, Symbol, Var, sort_of
from logic_checker.inference import infer_sorts
from logic_checker.sorts import BOOL, DATE, INT, REAL, Sort, widest
from logic_grammar import syntax
from logic_grammar.text import Span

# What a faulty expression becomes. It fits everywhere, so that one mistake gives one message.
FAULTY = Var("?", UNKNOWN)

_CLOSED_SORT = "A closed sort lists its members, as in `sort Day = {mon, tue}` or `sort Seat = 1..4`."


class Mention(NamedTuple):
    """A name where it stands in a statement. A variable or a local label also has the span that introduces it."""

    namespace: Namespace
    name: str
    span: Span
    binder: Span | None = None
    sort: Sort | None = None


# The variables in scope by name, each with the span of the name where it is bound.
Scope = Mapping[str, tuple[Var, Span]]


class ExpressionChecker:
    """Checks the formulas of one statement, collecting what it finds and the names that it meets."""

    def __init__(self, declared: Declared, are_open_sorts_finite: bool = False) -> None:
        self._are_open_sorts_finite = are_open_sorts_finite
        self.declared = declared
        self.findings: list[Finding] = []
        self.mentions: list[Mention] = []
        # For each undeclared name, the index of its finding, and how little its most telling use says of its sorts.
        self._undeclared: dict[str, tuple[int, tuple[int, int]]] = {}
        self._inferred: dict[Span, Sort] = {}
        self._modals_allowed = False
        # Whether some formula has a part that the engine writes out case by case, such as a `count`.
        self.has_cases = False
        self.has_integers = False

    def formula(self, expr: syntax.Expr, *, modals_allowed: bool = False, scope: Scope | None = None) -> Expr:
        """Checks a formula and returns it typed, with `FAULTY` for each part whose error is added to `findings`."""
        self._modals_allowed = modals_allowed
        result = self._expect(BOOL, expr, scope or {})
        self.has_cases |= modals_allowed
        if self.has_cases:
            self.findings += too_many_cases(expansion(result), expr.span)
        return result

    def term_or_formula(self, expr: syntax.Expr, scope: Scope | None = None) -> Expr:
        return self._check(expr, scope or {}, UNKNOWN)

    def _mismatch(self, node: syntax.Node, message: str, hint: str = "") -> Expr:
        """Reports a `sort-mismatch` at `node`, and returns `FAULTY` to stand in for it."""
        self.findings.append(Finding("sort-mismatch", message, node.span, hint))
        return FAULTY

    def _misfit(self, node: syntax.Node, wanted: Sort, found: Expr, hint: str = "") -> Expr:
        """Like `_mismatch`, for `found` standing where the sort `wanted` is due."""
        message = expected_but_found(wanted, found)
        self.findings.append(Finding("sort-mismatch", message, node.span, hint, wanted=wanted))
        return FAULTY

    def _expect(self, wanted: Sort, expr: syntax.Expr, scope: Scope, likely: Sort | None = None) -> Expr:
        """Checks `expr`, and reports it unless it fits `wanted`. `likely` is a better guess for an undeclared name."""
        result = self._check(expr, scope, likely or wanted)
        if _fits(result, wanted):
            return result
        return self._misfit(expr, wanted, result)

    def _term(self, expr: syntax.Expr, scope: Scope, likely: Sort = UNKNOWN, hint: str = "") -> Expr:
        result = self._check(expr, scope, likely)
        return self._mismatch(expr, "Expected a term, found a formula.", hint) if sort_of(result) == BOOL else result

    def _check(self, expr: syntax.Expr, scope: Scope, wanted: Sort) -> Expr:
        """Types any term or formula. `wanted` is not enforced: it is the sort to guess for an undeclared name.

        It also says whether a formula is due, in which case no built-in function or `if` can be meant.
        """
        match expr:
            case syntax.Number(value):
                self.has_integers = True
                return typed.Number(value)
            case syntax.Decimal(value, places):
                return typed.Decimal(value, places)
            case syntax.Truth(value):
                return typed.Truth(value)
            case syntax.Apply():
                return self._application(expr, scope, wanted)
            case syntax.Bind():
                return self._binding(expr, scope)
            case syntax.Op():
                return self._operation(expr, scope, wanted)
            case _:
                assert_never(expr)

    def _application(self, expr: syntax.Apply, scope: Scope, wanted: Sort) -> Expr:
        name = expr.name
        if name.text in scope:
            variable, binder = scope[name.text]
            self.mentions.append(Mention("variable", name.text, name.span, binder, variable.sort))
            if not expr.args:
                return variable
            self.findings.append(
                Finding("arity", f"`{name.text}` is a variable here, so it takes no arguments.", expr.span)
            )
            return FAULTY
        symbol = self.declared.symbols.get(name.text)
        if not symbol and expr.args and wanted != BOOL and name.text in FUNCTIONS.keys() - self.declared.broken:
            return self._built_in(FUNCTIONS[name.text], expr, scope, wanted)
        self.mentions.append(Mention("symbol", name.text, name.span))
        if symbol and len(symbol.params) == len(expr.args):
            return self._call(symbol, expr, scope) if expr.args else typed.Apply(symbol)
        args = [self._check(arg, scope, UNKNOWN) for arg in expr.args]
        if symbol:
            message = f"Expected {counted(len(symbol.params), 'argument')} for `{name.text}`, found {len(args)}."
            self.findings.append(Finding("arity", message, expr.span, declared_as(symbol)))
        elif name.text not in self.declared.broken:
            self._report_undeclared(name, args, scope, wanted)
        return FAULTY

    def _report_undeclared(self, name: syntax.Name, args: Sequence[Expr], scope: Scope, wanted: Sort) -> None:
        """Reports an undeclared name once for each statement, at its first use.

        A later use that says more about its sorts replaces the advice in that finding.
        """
        sorts = [wanted, *map(sort_of, args)]
        # `Int` is only a guess, for a number with no fraction near it.
        vagueness = sorts.count(UNKNOWN), sorts.count(INT)
        index, least = self._undeclared.get(name.text, (len(self.findings), None))
        if least is None or vagueness < least:
            finding = undeclared_symbol(name, args, wanted, self.declared, scope)
            span = self.findings[index].span if name.text in self._undeclared else name.span
            self.findings[index : index + 1] = [replace(finding, span=span)]
            self._undeclared[name.text] = index, vagueness

    def _call(self, symbol: Symbol, expr: syntax.Apply, scope: Scope) -> Expr:
        args = tuple([self._check(arg, scope, sort) for arg, sort in zip(expr.args, symbol.params, strict=True)])
        misfits = [index for index, sort in enumerate(symbol.params) if not _fits(args[index], sort)]
        if len(misfits) == 2 and all(_fits(args[i], symbol.params[j]) for i, j in (misfits, misfits[::-1])):
            return self._mismatch(expr, f"Two arguments of `{symbol.name}` seem to be swapped.", declared_as(symbol))
        for index in misfits:
            self._misfit(expr.args[index], symbol.params[index], args[index], declared_as(symbol))
        return typed.Apply(symbol, args)

    def _operation(self, expr: syntax.Op, scope: Scope, wanted: Sort) -> Expr:
        match op := expr.op:
            case "not" | "and" | "or" | "xor" | "->" | "<->":
                return typed.Op(op, self._all(BOOL, expr.args, scope))
            case "possible" | "necessary":
                return self._modal(expr, typed.Op(op, self._all(BOOL, expr.args, scope)))
            case "+" | "*" | "/" | "neg" | "abs" | "<" | "<=" | ">" | ">=":
                return self._arithmetic(op, expr, scope, wanted)
            case "value" | "minimum" | "maximum":
                return typed.Op(op, (self._asked_term(expr, scope),))
            case "solutions":
                return typed.Op(op, tuple(map(self._counted_symbol, expr.args)))
            case "ord":
                return self._place_in_sort(expr, self._term(expr.args[0], scope))
            case "if":
                return self._conditional(expr, scope, wanted)
            case "=" | "!=" | "in" | "distinct":
                if len(expr.args) < 2:
                    message = f"Expected at least 2 arguments for `{op}`, found 1."
                    self.findings.append(Finding("arity", message, expr.span))
                return typed.Op(op, self._alike(expr.args, scope))
            case _:
                assert_never(op)

    def _all(self, wanted: Sort, exprs: Sequence[syntax.Expr], scope: Scope) -> tuple[Expr, ...]:
        return tuple([self._expect(wanted, expr, scope) for expr in exprs])

    def _built_in(self, function: BuiltIn, expr: syntax.Apply, scope: Scope, wanted: Sort) -> Expr:
        self.mentions.append(Mention("built-in", function.value, expr.name.span))
        definition, extra = function.definition, len(expr.args) - len(function.definition.takes)
        if extra == 0 or (extra > 0 and definition.takes_more):
            return self._arithmetic(function, expr, scope, wanted)
        needed = f"{'at least ' if definition.takes_more else ''}{counted(len(definition.takes), 'argument')}"
        message = f"Expected {needed} for `{function}`, found {len(expr.args)}."
        hint = f"Declare your own, or use `{definition.form}`. {definition.meaning}"
        self.findings.append(Finding("arity", message, expr.span, hint))
        return FAULTY

    def _arithmetic(self, op: Arithmetic, expr: syntax.Op | syntax.Apply, scope: Scope, wanted: Sort) -> Expr:
        """Checks an arithmetic operation, an ordering such as `<`, or a call of a built-in function."""
        likely = _likely_operands(op, [self._apparent_sort(arg, scope) for arg in expr.args], wanted)
        check = self._addend if op == "+" else self._check
        operands = [check(arg, scope, sort) for arg, sort in zip(expr.args, likely, strict=True)]
        sorts = operand_sorts(op, operands)
        misfits = [index for index, sort in enumerate(sorts) if not _fits(operands[index], sort)]
        for index in misfits[:1] if op in typed.ORDERINGS else misfits:
            is_ordering_names = op in typed.ORDERINGS and sorts[index] == REAL
            hint = (
                "To order the members of a sort such as `{mon, tue}`, compare their places: `ord(a) < ord(b)`."
                if is_ordering_names
                else ""
            )
            if DATE in map(sort_of, operands):
                hint = "A date is written `date(2027, 3, 20)`, and a date less a date is a number of days."
            self._misfit(expr.args[index], sorts[index], operands[index], hint)
        if misfits or FAULTY in operands:
            return typed.TRUE if op in typed.ORDERINGS else FAULTY
        if op == "neg":
            return negative(operands[0])
        term = typed.Op(op, tuple(operands))
        return next((self._mismatch(expr, *fault) for fault in faults(term)), term)

    def _addend(self, expr: syntax.Expr, scope: Scope, likely: Sort) -> Expr:
        """Checks one operand of a sum, which is the only place where a date can stand after a minus."""
        if not (isinstance(expr, syntax.Op) and expr.op == "neg"):
            return self._check(expr, scope, likely)
        term = self._check(expr.args[0], scope, likely)
        return negative(term) if is_quantity(term) else term

    def _asked_term(self, expr: syntax.Op, scope: Scope) -> Expr:
        """Checks the term after `value`, `minimum` or `maximum`."""
        if len(expr.args) != 1:
            self.findings.append(Finding("arity", f"Expected one term after `{expr.op}`.", expr.span))
            return FAULTY
        term = self._term(expr.args[0], scope, INT, f"To ask whether a formula is true, leave `{expr.op}` out.")
        if expr.op == "value" or is_quantity(term) or sort_of(term) is UNKNOWN:
            return term
        hint = "For the earliest or latest member of a sort such as `{mon, tue}`, ask about its place: `ord(t)`."
        return self._mismatch(expr.args[0], f"Expected a number or a date, found {described(term)}.", hint)

    def _counted_symbol(self, expr: syntax.Expr) -> Expr:
        """Checks one of the names after `solutions`, and returns its symbol with no arguments."""
        if not isinstance(expr, syntax.Apply) or expr.args:
            return self._mismatch(expr, "Expected the name of a function, a predicate or a constant.")
        self.mentions.append(Mention("symbol", expr.name.text, expr.name.span))
        if (symbol := self.declared.symbols.get(expr.name.text)) and symbol.kind == "member":
            return self._mismatch(expr, f"`{symbol.name}` is the same in every solution.", declared_as(symbol))
        if symbol:
            return typed.Apply(symbol)
        if expr.name.text not in self.declared.broken:
            self.findings.append(unknown_name("symbol", expr.name.text, expr.name.span, self.declared.symbols))
        return FAULTY

    def _alike(self, exprs: Sequence[syntax.Expr], scope: Scope, likely: Sort = UNKNOWN) -> tuple[Expr, ...]:
        """Checks terms that must share a sort, such as the sides of `=` or the branches of `if`."""
        known = [sort for expr in exprs if (sort := self._apparent_sort(expr, scope)) not in (UNKNOWN, BOOL)]
        likely = REAL if REAL in (*known, likely) else next(iter(known), likely)
        terms = [self._check(expr, scope, likely) for expr in exprs]
        for expr, term in zip(exprs, terms, strict=True):
            if sort_of(term) == BOOL:
                hint = "To say that two formulas agree, join them with `<->`."
                return (self._mismatch(expr, "Expected a term, found a formula.", hint),) * len(terms)
        common = widest([sort for sort in map(sort_of, terms) if sort != UNKNOWN] or [UNKNOWN])
        for index, term in enumerate(terms):
            if not _fits(term, common):
                terms[index] = self._misfit(exprs[index], common, term)
        return tuple(terms)

    def _apparent_sort(self, expr: syntax.Expr, scope: Scope) -> Sort:
        """The sort that a term seems to have before it is checked, from which an undeclared name's sort is guessed."""
        match expr:
            case syntax.Apply(name) if name.text in scope:
                return scope[name.text][0].sort
            case syntax.Apply(name) if symbol := self.declared.symbols.get(name.text):
                return symbol.result
            case syntax.Decimal() | syntax.Op("/"):
                return REAL
            case syntax.Number() | syntax.Op("ord") | syntax.Bind("count"):
                return INT
            case syntax.Apply(syntax.Name(name), [_, *_]) if name in FUNCTIONS and FUNCTIONS[name].definition.gives:
                return FUNCTIONS[name].definition.gives or UNKNOWN
            case syntax.Op("if", [_, *terms]):
                sorts = [self._apparent_sort(term, scope) for term in terms]
                return REAL if REAL in sorts else next((sort for sort in sorts if sort != UNKNOWN), UNKNOWN)
            case syntax.Bind("sum" | "min" | "max", _, term):
                return sort if (sort := self._apparent_sort(term, scope)) in (REAL, DATE) else INT
            case syntax.Op("+" | "*" | "neg" | "abs", terms) | syntax.Apply(syntax.Name("min" | "max"), terms):
                sorts = [self._apparent_sort(term, scope) for term in terms]
                # A date less a date is a number of days.
                is_date = sorts.count(DATE) % 2 if isinstance(expr, syntax.Op) else DATE in sorts
                return DATE if is_date else REAL if REAL in sorts else INT if terms else UNKNOWN
        return UNKNOWN

    def _conditional(self, expr: syntax.Op, scope: Scope, wanted: Sort) -> Expr:
        condition = self._expect(BOOL, expr.args[0], scope)
        if wanted != BOOL:
            branches = self._alike(expr.args[1:], scope, wanted)
            return FAULTY if FAULTY in branches else typed.Op("if", (condition, *branches))
        for branch in expr.args[1:]:
            self._check(branch, scope, UNKNOWN)
        hint = "`if … then … else …` chooses between terms. For formulas, write `F -> G`."
        return self._mismatch(expr, "Expected a formula, found a term.", hint)

    def _place_in_sort(self, expr: syntax.Op, term: Expr) -> Expr:
        """The typed form of `ord(term)`: the position of the term's value among its sort's members, from 1."""
        sort = sort_of(term).root
        if sort == UNKNOWN:
            return FAULTY
        if not sort.is_finite:
            message = f"Expected a term of a closed sort, found {described(term)}."
            return self._mismatch(expr.args[0], message, _CLOSED_SORT)
        if not sort.is_integer:
            return typed.Op("ord", (term,))
        # An integer has no sort of its own once it replaces a variable, so its place is spelled out here.
        if isinstance(sort.members, range):
            return typed.Op("+", (term, typed.Number(1 - sort.members.start)))
        places = (
            typed.Op("if", (typed.Op("=", (term, member)), typed.Number(place), typed.Number(0)))
            for place, member in enumerate(typed.members_of(sort), 1)
        )
        return typed.Op("+", (typed.Number(0), *places))

    def _modal(self, expr: syntax.Op, result: Expr) -> Expr:
        """Returns `result`, the typed `possible` or `necessary`, or reports why it cannot stand here."""
        if not self._modals_allowed:
            hint = "A query already tells what must, cannot and may be true."
            return self._mismatch(expr, f"`{expr.op}` can only stand in an option of a choice.", hint)
        for variable in typed.free_variables(result):
            if not variable.sort.is_finite and variable.sort != UNKNOWN:
                message = (
                    f"`{expr.op}` needs `{variable.name}` to range over a closed sort, not `{variable.sort.name}`."
                )
                return self._mismatch(expr, message, _CLOSED_SORT)
        return result

    def bound_by(self, expr: syntax.Bind, scope: Scope) -> Scope:
        """The variables that `expr` binds, each with the sort that it is given or that its uses show."""
        if not scope:
            self._inferred = infer_sorts(expr, self.declared)
        bound: dict[str, tuple[Var, Span]] = {}
        for binder in expr.binders:
            name = binder.name
            if name.text in bound:
                message = f"`{name.text}` is bound twice."
                self.findings.append(Finding("duplicate-name", message, name.span, first=bound[name.text][1]))
                continue
            variable = Var(name.text, self._binder_sort(binder, expr.op))
            bound[name.text] = variable, name.span
            self.mentions.append(Mention("variable", name.text, name.span, name.span, variable.sort))
        return bound

    def _as_one_name(self, expr: syntax.Bind) -> syntax.Bind:
        """Undoes the parser's cut of `∀xR(x)` after the `x` if `x` is a declared predicate, giving `forall xR. x`."""
        match expr:
            case syntax.Bind(op, (syntax.Binder(name, None),), syntax.Apply(rest, (body,))):
                symbol = self.declared.symbols.get(name.text) if name.span.end == rest.span.start else None
                if symbol and symbol.kind == "pred":
                    span = Span(name.span.start, rest.span.end)
                    binder = syntax.Binder(syntax.Name(name.text + rest.text, span=span), None, span=span)
                    return syntax.Bind(op, (binder,), body, span=expr.span)
        return expr

    def _binding(self, expr: syntax.Bind, scope: Scope) -> Expr:
        expr = self._as_one_name(expr)
        bound = self.bound_by(expr, scope)
        inner = {**scope, **bound}
        self.has_cases |= expr.op not in ("forall", "exists")
        if expr.op == "distinct":
            body = self._term(expr.body, inner)
        elif expr.op == "sum":
            body = self._expect(REAL, expr.body, inner, likely=INT)
        elif expr.op in ("min", "max"):
            body = self._check(expr.body, inner, INT)
            if sort_of(body) is UNKNOWN:
                return FAULTY
            if not is_quantity(body):
                return self._mismatch(expr.body, f"Expected a number or a date, found {described(body)}.")
        else:
            body = self._expect(BOOL, expr.body, inner)
        return typed.Bind(expr.op, tuple(variable for variable, _ in bound.values()), body)

    def _binder_sort(self, binder: syntax.Binder, op: str) -> Sort:
        """The stated or inferred sort of a variable that `op` binds, or `UNKNOWN` once a fault is reported."""
        name = binder.name.text
        if binder.sort:
            self.mentions.append(Mention("sort", binder.sort.text, binder.sort.span))
        sort = self.declared.sort(binder.sort) if binder.sort else self._inferred.get(binder.span)
        if isinstance(sort, Finding):
            self.findings.append(sort)
        elif sort is None:
            self._mismatch(binder, f"The uses of `{name}` do not decide its sort.", f"Give it one: `{name}: Thing`.")
        elif op in typed.AGGREGATES and not self._is_finite(sort):
            message = f"Expected a closed sort for `{op}`, found `{sort.name}`."
            hint = f"{_CLOSED_SORT} A list, as in `closed sort Bag`, will do too."
            self._mismatch(binder, message, hint)
        else:
            return sort
        return UNKNOWN

    def _is_finite(self, sort: Sort) -> bool:
        return sort.is_finite or sort == UNKNOWN or (sort.is_open and self._are_open_sorts_finite)


def _likely_operands(op: Arithmetic, known: Sequence[Sort], wanted: Sort) -> list[Sort]:
    """The sort to guess for each operand if it is undeclared, from the others' sorts and the sort of the whole."""
    if isinstance(op, BuiltIn) and op.definition.gives:
        return [sort or UNKNOWN for sort in op.definition.takes]
    if op == "+" and DATE in known:
        return [INT] * len(known)
    if op == "+" and wanted == DATE:
        day = known.index(UNKNOWN) if UNKNOWN in known else None
        return [DATE if index == day else INT for index in range(len(known))]
    if DATE in (*known, wanted) and op in (*typed.ORDERINGS, "min", "max"):
        return [DATE] * len(known)
    return [REAL if REAL in (*known, wanted) else INT] * len(known)


def _fits(expr: Expr, wanted: Sort) -> bool:
    return typed.fits(expr, wanted) or wanted is UNKNOWN or sort_of(expr) is UNKNOWN
