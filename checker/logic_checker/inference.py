"""Decides the sorts of variables that were bound without one."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from logic_checker.built_ins import FUNCTIONS
from logic_checker.declarations import UNKNOWN, Declared
from logic_checker.formulas import ARITHMETIC, ORDERINGS
from logic_checker.sorts import DATE, INT, REAL, THING, Sort, widest
from logic_grammar import syntax
from logic_grammar.text import Span


@dataclass(eq=False)
class _Variable:
    """A bound variable, with its sort if that is known, and what its uses show of its sort."""

    sort: Sort | None = None
    is_used: bool = False
    # The evidence, strongest first.
    passed_as: list[Sort] = field(default_factory=list)
    equal_to: list["Sort | _Variable"] = field(default_factory=list)
    is_arithmetic: bool = False
    passed_to_undeclared: bool = False


def infer_sorts(expr: syntax.Expr, declared: Declared) -> dict[Span, Sort]:
    """The sort of each unsorted binder in `expr`, by the binder's span. One that no use decides is left out."""
    known: dict[Span, Sort] = {}
    # A variable that turns out to be a `Real` or a date may make others so, which would else pass for integers.
    while True:
        inference = _Inference(declared, known)
        inference.visit(expr, {})
        sorts = inference.solve()
        if not (found := {span: sort for span, sort in sorts.items() if sort in (REAL, DATE)}):
            return {**sorts, **known}
        known |= found


class _Inference:
    """One round of inference: `visit` gathers the evidence, and `solve` weighs it.

    `known` has the sorts that earlier rounds decided, by the binder's span.
    """

    def __init__(self, declared: Declared, known: Mapping[Span, Sort]) -> None:
        self.declared = declared
        self.known = known
        self.unsorted: dict[Span, _Variable] = {}

    def visit(self, expr: syntax.Expr, scope: Mapping[str, _Variable]) -> Sort | _Variable | None:
        """Records evidence on the variables in `expr`, and returns what is known of its sort.

        That is a sort, or a variable whose sort it shares, or `None` if it shows nothing.
        """
        match expr:
            case syntax.Number():
                return INT
            case syntax.Decimal():
                return REAL
            case syntax.Apply(name) if name.text in scope:
                used = scope[name.text]
                used.is_used = True
                return used.sort if used.sort in (REAL, DATE) else used
            case syntax.Apply(name, args) if args and name.text in FUNCTIONS and name.text not in self.declared.symbols:
                return self._built_in(name.text, [self.visit(arg, scope) for arg in args])
            case syntax.Apply(name, args):
                symbol = self.declared.symbols.get(name.text)
                params = symbol.params if symbol and len(symbol.params) == len(args) else None
                for position, arg in enumerate(args):
                    if isinstance(variable := self.visit(arg, scope), _Variable):
                        variable.passed_as += [params[position]] if params else []
                        variable.passed_to_undeclared |= not params
                return symbol.result if symbol else UNKNOWN
            case syntax.Op(op, args):
                return self._operation(op, [self.visit(arg, scope) for arg in args])
            case syntax.Bind(op, binders, body):
                inner = self.visit(body, {**scope, **{binder.name.text: self._bind(binder) for binder in binders}})
                if op == "sum" and isinstance(inner, _Variable):
                    inner.is_arithmetic = True
                if op in ("min", "max"):
                    return self._built_in(op, [inner])
                return REAL if op == "sum" and inner == REAL else INT if op in ("count", "sum") else None
        return None

    def _bind(self, binder: syntax.Binder) -> _Variable:
        if binder.sort:
            return _Variable(self.declared.sorts.get(binder.sort.text, UNKNOWN))
        if binder.span in self.known:
            return _Variable(self.known[binder.span])
        return self.unsorted.setdefault(binder.span, _Variable())

    def _built_in(self, name: str, operands: list[Sort | _Variable | None]) -> Sort:
        """Records what a call of a built-in function shows of its operands, and returns the sort of its result."""
        definition = FUNCTIONS[name].definition
        if not definition.gives:
            self._operation("<", operands)
            return next((sort for sort in (DATE, REAL) if sort in operands), INT)
        for operand, sort in zip(operands, definition.takes, strict=False):
            self._operation("<", [operand, sort])
        return definition.gives

    def _operation(self, op: str, operands: list[Sort | _Variable | None]) -> Sort | _Variable | None:
        """Records what `op` shows of those operands that are variables, and returns its result as `visit` does."""
        if op in ARITHMETIC or op in ORDERINGS:
            telling = [sort for sort in ((REAL, DATE) if op in ORDERINGS else (REAL,)) if sort in operands]
            for operand in operands:
                if isinstance(operand, _Variable):
                    operand.is_arithmetic = True
                    operand.equal_to += telling
        elif op in ("=", "!=", "in", "distinct", "if"):
            alike = [operand for operand in operands[op == "if" :] if operand]
            for operand in alike:
                if isinstance(operand, _Variable):
                    operand.equal_to += alike
            if op == "if":
                return REAL if REAL in alike else next(iter(alike), None)
        if op == "/" or (op in ARITHMETIC and REAL in operands):
            return REAL
        if op in ARITHMETIC and DATE in operands:
            return None
        return INT if op in ARITHMETIC or op == "ord" else None

    def solve(self) -> dict[Span, Sort]:
        """Gives each unsorted variable the sort that its strongest evidence shows, and returns the sorts by span."""
        variables = self.unsorted.values()
        undecidable = set()
        for variable in variables:
            if variable.passed_as:
                variable.sort = _narrowest(variable.passed_as)
                if not variable.sort:
                    undecidable.add(variable)
            elif variable.is_arithmetic:
                variable.sort = next((sort for sort in (DATE, REAL) if sort in variable.equal_to), INT)
            elif not variable.is_used:
                variable.sort = THING
        # Equalities carry sorts from variable to variable, one link a round.
        while decided := {v: s for v in variables if not v.sort and v not in undecidable and (s := _by_equality(v))}:
            for variable, sort in decided.items():
                variable.sort = sort
        return {
            span: variable.sort or UNKNOWN
            for span, variable in self.unsorted.items()
            if variable.sort or _is_excused(variable)
        }


def _narrowest(sorts: list[Sort]) -> Sort | None:
    """The narrowest of the sorts that a variable is passed as.

    Unrelated sorts give the first, so that the use which disagrees is reported. Unrelated ranges give `None`.
    """
    best = sorts[0]
    for sort in sorts:
        if sort.is_within(best) or best == UNKNOWN or (best in (INT, REAL) and sort.is_integer):
            best = sort
    if best.is_integer and any(sort.is_integer and sort != INT and not best.is_within(sort) for sort in sorts):
        return None
    return best


def _by_equality(variable: _Variable) -> Sort | None:
    """The sort that a variable gets from the terms that it is compared with, or `None` while none has a sort."""
    known = [sort for other in variable.equal_to if (sort := other.sort if isinstance(other, _Variable) else other)]
    roots = list(dict.fromkeys(sort.root for sort in known))
    return widest(roots) if len(roots) > 1 else next(iter(roots), None)


def _is_excused(variable: _Variable) -> bool:
    """Whether another mistake, which has its own message, hides the evidence."""
    linked = (other for other in variable.equal_to if isinstance(other, _Variable))
    return any(other.passed_to_undeclared for other in (variable, *linked))
