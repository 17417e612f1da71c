"""Clauses as a model reads and writes them, and as the resolver holds them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, permutations

from logic_checker.describing import looks_like_variable
from logic_checker.formulas import Expr, free_variables, to_syntax
from logic_engine.kernel.refutations import RefutationStep
from logic_engine.provers.resolution.clauses import Clause, Lit, is_tautology
from logic_engine.provers.resolution.resolver import resolvent
from logic_engine.provers.resolution.simplifier import reduced
from logic_engine.provers.resolution.terms import Term, subterms
from logic_grammar import syntax
from logic_grammar.parser import parse_formula
from logic_grammar.printer import print_expr

_EMPTY = ("false", "contradiction", "empty", "empty clause", "⊥", "□", "[]", "{}")
_MAX_RENAMINGS = 120
MAX_CHARACTERS = 2_000


class Notation:
    """Numbers symbols as it meets them. `=` is a predicate like any other, since the model only resolves."""

    def __init__(self, declared: Collection[str]) -> None:
        self._declared = declared
        self._numbers: dict[tuple[str | int, int], int] = {}

    def clause(self, literals: Sequence[Expr]) -> Clause:
        variables = {variable.name for literal in literals for variable in free_variables(literal)}
        return self._clause([to_syntax(literal) for literal in literals], variables)

    def read(self, text: str) -> Clause | None:
        """`None` if it is no clause. A name such as `x` that the file does not declare is a variable."""
        text = text.strip().strip('"').removesuffix(".")
        if text.lower() in _EMPTY:
            return _made([])
        if len(text) > MAX_CHARACTERS or isinstance(formula := parse_formula(text), syntax.Broken):
            return None
        names = (node.name.text for node in syntax.walk(formula) if isinstance(node, syntax.Apply) and not node.args)
        variables = {name for name in names if looks_like_variable(name) and name not in self._declared}
        while isinstance(formula, syntax.Bind) and formula.op == "forall":
            variables.update(binder.name.text for binder in formula.binders)
            formula = formula.body
        try:
            return self._clause(list(_disjuncts(formula)), variables)
        except ValueError:
            return None

    def _clause(self, literals: Sequence[syntax.Expr], variables: Collection[str]) -> Clause:
        numbering: dict[str, int] = {}

        def term(expr: syntax.Expr) -> Term:
            match expr:
                case syntax.Apply(name, ()) if name.text in variables:
                    return numbering.setdefault(name.text, len(numbering))
                case syntax.Apply(name, args):
                    return (self._number(name.text, len(args)), *map(term, args))
                case syntax.Number(value):
                    return (self._number(value, 0),)
                case syntax.Op("neg", (syntax.Number(value),)):
                    return (self._number(-value, 0),)
            raise ValueError("not a term")

        def literal(expr: syntax.Expr, sign: bool = True) -> Lit:
            match expr:
                case syntax.Op("not", (inner,)):
                    return literal(inner, not sign)
                case syntax.Op("=" | "!=" as op, sides):
                    return sign == (op == "="), (self._number("=", 2), *map(term, sides))
                case syntax.Apply(name, args):
                    return sign, (self._number(name.text, len(args)), *map(term, args))
            raise ValueError("not a literal")

        return _made([literal(each) for each in literals])

    def _number(self, name: str | int, arity: int) -> int:
        return self._numbers.setdefault((name, arity), len(self._numbers))

    def show(self, clause: Clause) -> str:
        names = [name for name, _ in self._numbers]
        free = [name for name in ("x", "y", "z", *(f"x{n}" for n in range(1, 100))) if name not in self._declared]

        def expr(term: Term) -> syntax.Expr:
            if isinstance(term, int):
                return syntax.Apply(syntax.Name(free[term] if term < len(free) else f"v{term}"))
            name, args = names[term[0]], tuple(map(expr, term[1:]))
            if isinstance(name, int):
                return syntax.Number(name)
            return syntax.Op("=", args) if name == "=" else syntax.Apply(syntax.Name(name), args)

        literals = (expr(atom) if sign else syntax.Op("not", (expr(atom),)) for sign, atom in clause.literals)
        return " or ".join(map(print_expr, literals)) or "false"

    def say_the_same(self, ours: Sequence[Clause], theirs: Sequence[Clause]) -> bool:
        """Whether two sets of clauses differ only in order, in redundancy, and in the names of their new symbols."""
        new = {number for (name, _), number in self._numbers.items() if isinstance(name, str) and name != "="}
        new -= {number for (name, _), number in self._numbers.items() if name in self._declared}
        wanted, found = (sorted({s for each in side for s in each.symbols} & new) for side in (ours, theirs))
        if len(wanted) != len(found):
            return False
        for order in islice(permutations(wanted), _MAX_RENAMINGS):
            names = dict(zip(found, order, strict=True))
            renamed = [_made([(sign, _renamed(atom, names)) for sign, atom in each.literals]) for each in theirs]
            if _covers(ours, renamed) and _covers(renamed, ours):
                return True
        return False


def _disjuncts(formula: syntax.Expr) -> Iterator[syntax.Expr]:
    if isinstance(formula, syntax.Op) and formula.op == "or":
        for part in formula.args:
            yield from _disjuncts(part)
    else:
        yield formula


def _made(literals: Sequence[Lit]) -> Clause:
    # No proof is replayed from these, so they need no history.
    return Clause(tuple(dict.fromkeys(literals)), RefutationStep((), "premise"))


def _renamed(term: Term, names: Mapping[int, int]) -> Term:
    return term if isinstance(term, int) else (names.get(term[0], term[0]), *(_renamed(t, names) for t in term[1:]))


def _covers(general: Sequence[Clause], clauses: Sequence[Clause]) -> bool:
    return all(is_redundant(clause, general) for clause in clauses)


def subsumes(general: Clause, clause: Clause) -> bool:
    return _arities(general) <= _arities(clause) and reduced(clause, general) is None


def _arities(clause: Clause) -> set[tuple[int, int]]:
    """A renaming may put a symbol where it has the wrong number of arguments, which matching does not expect."""
    return {(term[0], len(term)) for _, atom in clause.literals for term in subterms(atom)}


def is_redundant(clause: Clause, known: Sequence[Clause]) -> bool:
    return is_tautology(clause.literals) or any(subsumes(each, clause) for each in known)


def resolvents(current: Clause, other: Clause) -> list[Clause]:
    """One for each complementary pair."""
    pairs = (
        (place, other_place)
        for place, (sign, atom) in enumerate(current.literals)
        for other_place, (other_sign, other_atom) in enumerate(other.literals)
        if sign != other_sign and atom[0] == other_atom[0]
    )
    return [found for place, other_place in pairs if (found := resolvent(current, place, other, other_place))]
