"""Carries clauses into the search's representation, and a refutation back out of it for the kernel."""

from collections.abc import Container, Iterator
from itertools import count

from logic_checker.formulas import Apply, Expr, Number, Op, Symbol, Var, negation, sort_of
from logic_checker.sorts import INT, Sort
from logic_engine.kernel.plain import universe
from logic_engine.kernel.refutations import Literals, RefutationStep
from logic_engine.provers.resolution.clauses import Clause, Inference, Lit
from logic_engine.provers.resolution.decomposer import signed
from logic_engine.provers.resolution.terms import Term, instance

# The higher ranks are worked on first. So `c = mon` replaces `c`, never the member, and a defined predicate is
# resolved away last: to do that early would bring back the clauses that its name saved.
_RANKS = {"member": 0, "const": 1, "func": 2, "defined": 3, "pred": 4}
_RANK_WIDTH = 2**24


class Codec:
    """Converts between formulas and the search's terms, in which each symbol is an integer code.

    A number is a constant of its own. A sort stands for its equality, and has a negative code.
    """

    def __init__(self, defined: Container[Symbol] = ()) -> None:
        self._defined = defined
        self.equality_of: dict[int, int] = {}
        self._codes: dict[Symbol | Number | Sort, int] = {}
        self._meanings: dict[int, Symbol | Number | Sort] = {}
        self._names: set[str] = set()

    def clause(self, step: RefutationStep) -> Clause:
        return Clause(self._encoded(step.clause, {}), step)

    def _encoded(self, literals: Literals, numbers: dict[Var, int]) -> tuple[Lit, ...]:
        return tuple([(is_positive, self._term(atom, numbers)) for is_positive, atom in map(signed, literals)])

    def _term(self, expr: Expr, numbers: dict[Var, int]) -> Term:
        if isinstance(expr, Var):
            return numbers.setdefault(expr, len(numbers))
        if isinstance(expr, Number):
            return (self._code(expr),)
        assert isinstance(expr, Apply | Op)
        head = expr.symbol if isinstance(expr, Apply) else universe(sort_of(expr.args[0]))
        return (self._code(head), *[self._term(arg, numbers) for arg in expr.args])

    def _code(self, head: Symbol | Number | Sort) -> int:
        if (code := self._codes.get(head)) is None:
            code = len(self._codes)
            if isinstance(head, Symbol):
                code += _RANKS["defined" if head in self._defined else head.kind] * _RANK_WIDTH
                self._names.add(head.name)
            code = self._codes[head] = ~code if isinstance(head, Sort) else code
            self._meanings[code] = head
            if not isinstance(head, Sort):
                self.equality_of[code] = self._code(universe(head.result) if isinstance(head, Symbol) else INT)
        return code

    def literals(self, clause: Clause, variables: dict[int, Var]) -> Literals:
        """The clause's literals as formulas. `variables` gains a name for each variable."""
        atoms = [(is_positive, self._expr(atom, INT, variables)) for is_positive, atom in clause.literals]
        return tuple([atom if is_positive else negation(atom) for is_positive, atom in atoms])

    def _expr(self, term: Term, sort: Sort, variables: dict[int, Var]) -> Expr:
        """Decodes a term. `sort` is that of the place where it stands, which is all that tells a variable's sort."""
        if type(term) is int:
            if term not in variables:
                taken = {variable.name for variable in variables.values()}
                name = next(name for name in _variable_names() if name not in taken and name not in self._names)
                variables[term] = Var(name, universe(sort))
            return variables[term]
        head = self._meanings[term[0]]
        if isinstance(head, Number):
            return head
        params = (head, head) if isinstance(head, Sort) else head.params
        args = tuple([self._expr(arg, param, variables) for arg, param in zip(term[1:], params, strict=True)])
        return Op("=", args) if isinstance(head, Sort) else Apply(head, args)

    def steps(self, last: Clause) -> list[RefutationStep]:
        """The steps that derive `last`, for the kernel: only those that it needs, each after its parents."""
        places: dict[Clause, int] = {}
        variables_of: dict[Clause, dict[int, Var]] = {}
        steps: list[RefutationStep] = []
        for clause in _ancestry(last):
            places[clause] = len(steps)
            if isinstance(clause.origin, RefutationStep):
                numbers: dict[Var, int] = {}
                self._encoded(clause.origin.clause, numbers)
                variables_of[clause] = dict(enumerate(numbers))
                steps.append(clause.origin)
                continue
            rule, parents, bindings, renaming = clause.origin
            variables: dict[int, Var] = {}
            literals = self.literals(clause, variables)
            variables_of[clause] = dict(variables)
            substitutions = tuple(
                {
                    old: self._expr(instance(~number if is_apart else number, bindings, renaming), old.sort, variables)
                    for number, old in variables_of[parent].items()
                }
                for parent, is_apart in parents
            )
            steps.append(RefutationStep(literals, rule, tuple(places[parent] for parent, _ in parents), substitutions))
        return steps


def _variable_names() -> Iterator[str]:
    yield from "xyzuvw"
    yield from (f"x{number}" for number in count(1))


def _ancestry(last: Clause) -> list[Clause]:
    """`last` and its ancestors, each after its parents. A chain can be far longer than Python's stack."""
    done: dict[Clause, None] = {}
    pending = [last]
    while pending:
        origin = pending[-1].origin
        parents = [parent for parent, _ in origin.parents] if isinstance(origin, Inference) else []
        if missing := [parent for parent in parents if parent not in done]:
            pending += reversed(missing)
        else:
            done[pending.pop()] = None
    return list(done)
