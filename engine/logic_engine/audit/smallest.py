"""The smallest situation in which a goal is true: fewest individuals, then fewest true inputs, then plain numbers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product

from logic_checker import formulas
from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Apply, Bind, Expr, Number, Op, Symbol, Var, conjunction, sort_of, walk
from logic_checker.sorts import BOOL, DATE, REAL, ListedSort, Sort
from logic_checker.values import day_of, value_term
from logic_engine.audit.rule_set import RuleSet, is_bare
from logic_engine.provers.cores import backbone
from logic_engine.provers.smt.model import Model
from logic_engine.provers.smt.solver import FEW_INDIVIDUALS, Solver
from logic_engine.runtime.budget import UNLIMITED, Budget, GaveUpError
from logic_engine.words.names import spoken_words

# Of a larger table, only the rows that the formulas name are looked at.
_MAX_ROWS = 2_000
_MAX_STRANGERS = 40
# A number that need not be whole is tried with these as denominators.
_DENOMINATORS = (1, 2, 10, 100, 1000)


class Smallest:
    """Searches for the smallest situation in which `premises` and `goal` hold. Raises `GaveUpError`.

    The premises are those of the first of `rule_sets`, and must allow the goal. `focus` has the formulas and terms that
    a reader will look at. A *cell* is a symbol at some arguments, such as `age(ann)`.

    A *wish* is a soft constraint. If it can hold together with the formulas in `_kept`, it joins them, and `model`
    becomes a situation that meets it. So earlier wishes outrank later ones. The search has a solver of its own, since
    its many wishes about numbers would slow every later search of a shared one.
    """

    def __init__(
        self, rule_sets: Sequence[RuleSet], premises: Sequence[Expr], goal: Expr, focus: Sequence[Expr], budget: Budget
    ) -> None:
        """Runs the whole search: fixes the individuals, finds a first `model`, shrinks it, and checks the result."""
        self.rule_set, self._budget = rule_sets[0], budget
        self._mentioned = [*premises, goal, *focus]
        self._symbols = [each for each in formulas.symbols_in(self._mentioned) if each.kind != "member"]
        self.closed_inputs = {symbol for each in rule_sets for symbol in each.inputs} - self.rule_set.defined.keys()
        self.derived = {symbol for each in rule_sets for symbol in (*each.edges, *each.defined)} - self.closed_inputs
        self.relevant = set(formulas.symbols_in([goal, *focus]))
        self.relevant |= {other for each in rule_sets for symbol in self.relevant for other in each.upstream(symbol)}
        closed = {*self.closed_inputs, *(symbol for each in rule_sets for symbol in each.defined)}
        self.open_predicates = {each for each in self.relevant - closed if each.kind == "pred" and not each.is_hidden}
        # What the file itself makes true, which a case need not repeat.
        self.stated = {rule.head for rule in self.rule_set.rules if is_bare(rule)}
        # Whether a limit ended some search, so that a smaller situation may exist.
        self.is_cut_short = False

        self._kept = [*premises, goal]
        self.solver: Solver = Solver()
        self.individuals = self._fewest_individuals({name for s in rule_sets for name in s.theory.signature.symbols})
        # The formulas that say that there are just those individuals. The line above added them to `_kept`.
        self.frame = self._kept[len(premises) + 1 :]
        size = max(map(len, self.individuals.values()), default=0)
        self.solver = Solver(size=size if 0 < size <= FEW_INDIVIDUALS else None)
        if not isinstance(model := self.solver.search(self._kept, budget), Model):
            raise GaveUpError
        self.model = model
        self.cells = [cell for each in self._symbols for cell in self._cells(each)]
        self.stated |= self._always_true([*premises, *self.frame])
        self._shrink(set(formulas.symbols_in([goal, *focus])))
        if self.model.satisfies([*premises, goal, *self.frame], UNLIMITED) is False:
            raise GaveUpError

    def _always_true(self, premises: Sequence[Expr]) -> set[Expr]:
        """The atoms of closed inputs that rules derive from the file's own facts, so that they hold in every case.

        They are the backbone of the premises that mention no derived symbol, among the atoms that are true in `model`.
        """
        extended = self.closed_inputs & self.rule_set.edges.keys()
        atoms = [cell for cell in self.cells if cell.symbol in extended and self.model.value(cell)]
        own = (each for each in premises if self.derived.isdisjoint(formulas.symbols_in([each])))
        known, solver = list(own) if atoms else [], Solver()

        def without_one(true: Mapping[Apply, object]) -> dict[Apply, bool] | None:
            """The atoms' values in a situation where one of them is false, or `None` if there is no such situation."""
            other = solver.search([*known, Op("not", (conjunction(true),))], self._budget)
            return {atom: bool(other.value(atom)) for atom in true} if isinstance(other, Model) else None

        always: dict[Apply, tuple[bool, ...]] = backbone(dict.fromkeys(atoms, True), without_one)
        return {*always}

    def _shrink(self, asked: set[Symbol]) -> None:
        """Makes `model` smaller: first its inputs, and then the derived cells that the rules leave free.

        Of the derived numbers, only those whose symbols are `asked` about are made plain.
        """
        inputs = [cell for cell in self.cells if cell.symbol not in self.derived]
        numbers = [cell for cell in inputs if cell.symbol in self.relevant and is_quantity(sort_of(cell))]
        # Few amounts in a policy can really be negative, so a case with none is the more convincing.
        amounts = [cell for cell in self.cells if cell.symbol in self.relevant and sort_of(cell).is_number]
        amounts.sort(key=lambda cell: cell.symbol in self.derived)
        self._wish_all([Op(">=", (cell, Number(0))) for cell in amounts])
        self._wish_all(self.rule_set.agreeing_inputs)
        self._fewest_true(inputs)
        for cell in numbers:
            self._plainest(cell)
        # A sort's first member is mostly its usual one.
        choices = (cell for cell in inputs if cell.symbol in self.relevant and isinstance(sort_of(cell), ListedSort))
        self._wish_all([Op("=", (cell, formulas.members_of(sort_of(cell))[0])) for cell in choices])
        # What rules conclude about may still be free, where none of them applies.
        others = [cell for cell in self.cells if cell.symbol in self.derived - self.rule_set.defined.keys()]
        self._fewest_true(others)
        for cell in (each for each in others if each.symbol in asked and is_quantity(sort_of(each))):
            if self._wish(Op("!=", (cell, value_term(sort_of(cell), self.model.value(cell)))), keep=False):
                self._plainest(cell)

    def _fewest_true(self, cells: Sequence[Apply]) -> None:
        """Makes as few as possible of the atoms among `cells` true in `model`, and adds that limit to `_kept`."""
        atoms = [cell for cell in cells if sort_of(cell) == BOOL and not (cell.symbol.is_hidden or cell in self.stated)]
        kept = len(self._kept)
        # Counting among many is slow. So assume that every atom is false, free those in each unsat core until the rest
        # can be false, and count only the freed. The cores are disjoint, so their number is a lower bound. Only if that
        # bound is missed are all the atoms counted.
        denials = {id(each): each for each in [Op("not", (atom,)) for atom in atoms]}
        freed: list[Expr] = []
        at_least = 0
        try:
            while not isinstance(found := self._search(*denials.values()), Model):
                freed += [denials.pop(id(each)).args[0] for each in found if id(each) in denials]
                at_least += 1
        except GaveUpError:
            self.is_cut_short = True
            return
        self.model = found
        self._kept += denials.values()
        if self._least(_count(freed), at_least) > at_least:
            del self._kept[kept:]
            self._least(_count(atoms), at_least)

    def _search(self, *wishes: Expr) -> Model | list[Expr]:
        """A situation that meets `_kept` and `wishes`, or else an unsat core. It gets only a share of the time."""
        return self.solver.search([*self._kept, *wishes], self._budget.share(0.2))

    def _wish(self, wish: Expr, *, keep: bool = True) -> bool:
        """Tries a soft constraint, and returns whether a situation was found that meets both it and `_kept`.

        That situation becomes `model`. With `keep`, the constraint joins `_kept`, and so binds every later search.
        """
        try:
            found = self._search(wish)
        except GaveUpError:
            self.is_cut_short = True
            return False
        if isinstance(found, Model):
            self.model = found
            self._kept += [wish] if keep else []
        return isinstance(found, Model)

    def _wish_all(self, wishes: Sequence[Expr]) -> None:
        """Keeps each of these soft constraints that can still be met. They are tried together, and then by halves."""
        if wishes and not self._wish(conjunction(wishes)) and wishes[1:]:
            self._wish_all(wishes[: len(wishes) // 2])
            self._wish_all(wishes[len(wishes) // 2 :])

    def _fewest_individuals(self, taken: set[str]) -> dict[Sort, list[Expr]]:
        """The individuals of each open sort: its names, and as few unnamed ones as will do.

        Adds to `_kept` that there are no others, and to `taken` the names that it makes up.
        """
        binds = (node for each in self._mentioned for node in walk(each) if isinstance(node, Bind))
        sorts = [sort for symbol in self._symbols for sort in (*symbol.params, symbol.result)]
        sorts += [variable.sort for bind in binds for variable in bind.variables]
        found = {}
        for sort in dict.fromkeys(each for each in sorts if each.is_open):
            names, x = self._different_names(sort), Var("x", sort)
            for number in range(0 if names else 1, _MAX_STRANGERS):
                everyone = [*names, *_strangers(sort, number, bool(names), set(taken))]
                apart = [Op("distinct", tuple(everyone))] if everyone[1:] else []
                if self._wish(conjunction([Bind("forall", (x,), Op("in", (x, *everyone))), *apart])):
                    break
            else:
                raise GaveUpError
            found[sort] = everyone
            taken.update(map(formulas.show, everyone))
        return found

    def _different_names(self, sort: Sort) -> list[Expr]:
        """Names of the sort that can all stand for different individuals, as a reader takes them to.

        Adds to `_kept` that they differ.
        """
        used = [each for each in self._symbols if each.kind == "const" and each.result == sort and not each.is_hidden]
        declared = self.rule_set.theory.signature.constants(sort)
        names: list[Expr] = [Apply(each) for each in used or (declared if len(declared) == 1 else ())]
        if not names[1:] or self._wish(Op("distinct", tuple(names))):
            return names
        different = names[:1]
        for name in names[1:]:
            different += [name] if self._wish(Op("distinct", (*different, name))) else []
        return different

    def _cells(self, symbol: Symbol) -> list[Apply]:
        """The symbol at each tuple of arguments. A constant that is itself one of the `individuals` has no cell."""
        if symbol.is_hidden and symbol not in self.relevant:
            return []
        sizes = [len(self.individuals[sort]) if sort.is_open else sort.size or math.inf for sort in symbol.params]
        if math.prod(sizes) > _MAX_ROWS:
            return list(dict.fromkeys(cell for cell in ground_cells(self._mentioned) if cell.symbol == symbol))
        domains = [self.individuals.get(sort) or formulas.members_of(sort) for sort in symbol.params]
        cells = (Apply(symbol, args) for args in product(*domains))
        return [cell for cell in cells if cell not in self.individuals.get(symbol.result, ())]

    def _least(self, term: Expr, low: int) -> int:
        """Minimizes `term`, a whole number that is not below `low`. Fixes that value in `_kept`, and returns it."""
        # The least is more often near the bottom, or near the value that Z3 found, than in the middle.
        steps = (8**power * direction for power in count() for direction in (1, -1))
        while low < (high := int(self.model.value(term))):
            step, middle = next(steps), (low + high) // 2
            bound = min(low + step - 1, middle) if step > 0 else max(high + step, middle)
            if not self._wish(Op("<=", (term, Number(bound))), keep=False):
                low = bound + 1
        self._kept.append(Op("=", (term, Number(high))))
        return high

    def _plainest(self, cell: Apply) -> None:
        """Gives a number or a date its plainest value, in `model` and in `_kept`.

        That is 0, or for a date the earliest one that the formulas name. Failing that, it prefers a value above that
        one, then few decimals, and then the nearest.
        """
        distance: Expr = cell
        if sort_of(cell) == DATE:
            nodes = (node for each in self._mentioned for node in walk(each) if isinstance(node, Op))
            start = value_term(DATE, min((day for node in nodes if (day := day_of(node)) is not None), default=0))
            distance = Op("+", (cell, Op("neg", (start,))))
        if self._wish(Op("=", (distance, Number(0)))):
            return
        self._wish(Op(">", (distance, Number(0))))
        for denominator in _DENOMINATORS:
            scaled = Op("*", (Number(denominator), distance))
            whole = Op(BuiltIn.FLOOR, (scaled,)) if sort_of(cell) == REAL else scaled
            if sort_of(cell) != REAL or self._wish(Op("=", (whole, scaled))):
                self._least(Op("abs", (whole,)), 1)
                return


def _count(atoms: Sequence[Expr]) -> Expr:
    return Op("+", (Number(0), *(Op("if", (atom, Number(1), Number(0))) for atom in atoms)))


def is_quantity(sort: Sort) -> bool:
    return sort.is_number or sort == DATE


def ground_cells(exprs: Sequence[Expr]) -> Iterator[Apply]:
    cells = (node for expr in exprs for node in walk(expr) if isinstance(node, Apply) and node.symbol.kind != "member")
    return (cell for cell in cells if not formulas.free_variables(cell))


def _strangers(sort: Sort, number: int, are_others: bool, taken: set[str]) -> Iterator[Expr]:
    """Individuals that the file has no name for."""
    words = spoken_words(sort.name)
    noun = " ".join(words)
    for index in range(1, number + 1):
        gloss = f"{noun} {index}" if number > 1 else f"the other {noun}" if are_others else f"the {noun}"
        yield Apply(Symbol("const", formulas.fresh_name(f"{'_'.join(words)}{index}", taken), (), sort, gloss))
