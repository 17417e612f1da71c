"""Premises that serve every row of a table, so that the rules are compiled, or taken in by a solver, only once.

A cell means what a `given` does: it can conclude a closed predicate, and it lifts a default. So a column is not just a
condition. It becomes rules about switches, which each row then sets: `filled -> weight = cell` for a term, and
`yes -> Express` and `no -> not Express` for an atom.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from logic_checker.formulas import Apply, Expr, Op, Symbol, Var, conjunction, for_all, negation, sort_of
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL
from logic_checker.theory import Question, Theory
from logic_engine.evidence.case_tables import Input

Switch = Literal["yes", "no", "filled", "cell"]


def switches(number: int, column: Input) -> dict[Switch, Apply]:
    """The hidden terms that stand for a cell of the input with this number. Those of a list take the member."""
    sort = sort_of(column.term)
    args = column.term.args if isinstance(column.term, Apply) and column.list_sort else ()
    params = tuple(map(sort_of, args))
    kinds: tuple[Switch, ...] = ("yes", "no") if sort == BOOL else ("filled", "cell")
    symbols = {kind: Symbol("pred", f"`{kind} {number}", params, BOOL, is_hidden=True) for kind in kinds}
    if "cell" in symbols:
        symbols["cell"] = replace(symbols["cell"], kind="func" if args else "const", result=sort)
    return {kind: Apply(symbol, args) for kind, symbol in symbols.items()}


def with_columns(question: Question, inputs: Mapping[int, Input]) -> Question:
    """The question, with the rules of these numbered inputs among its `given`s."""

    def rules(number: int, column: Input) -> Iterator[Premise]:
        switch, term = switches(number, column), column.term
        said: dict[Switch, Expr] = (
            {"filled": Op("=", (term, switch["cell"]))} if "cell" in switch else {"yes": term, "no": negation(term)}
        )
        for kind, head in said.items():
            variables = [each for each in switch[kind].args if isinstance(each, Var)]
            yield Premise(f"`{kind} {number}", for_all(variables, Op("->", (switch[kind], head))), "", question.place)

    return replace(question, givens=(*question.givens, *(rule for each in inputs.items() for rule in rules(*each))))


class PremiseChange(NamedTuple):
    """One way to doubt a premise: read it as `reading`, or if that is `None`, leave it out."""

    premise: Premise
    reading: Expr | None


def change_switch(number: int) -> Apply:
    """The hidden atom that holds where the change with this number is made."""
    return Apply(Symbol("pred", f"`change {number}", (), BOOL, is_hidden=True))


def with_changes(theory: Theory, changes: Sequence[PremiseChange]) -> Theory:
    """The theory in which each change is made just where its switch is on."""

    def switched(premise: Premise) -> Premise:
        own = [(change_switch(number), each.reading) for number, each in enumerate(changes) if each.premise is premise]
        as_written = Op("->", (conjunction(negation(switch) for switch, _ in own), premise.formula))
        otherwise = (Op("->", (switch, reading)) for switch, reading in own if reading)
        return replace(premise, formula=conjunction([as_written, *otherwise])) if own else premise

    return replace(theory, premises=tuple(map(switched, theory.premises))) if changes else theory


class CasePremises:
    """For a solver: with a row's `condition`, `premises` say what the file does with its cells as `given`s.

    Only the columns of closed predicates and of symbols with a default need switches.
    """

    def __init__(self, theory: Theory, question: Question, inputs: Sequence[Input]) -> None:
        defaults = (rule for each in theory.stated_for(question) if each.is_default for rule in each.rules)
        special = {*theory.closed, *(rule.subject.symbol for rule in defaults if rule.subject)}
        switched = {
            number: each
            for number, each in enumerate(inputs)
            if isinstance(each.term, Apply) and each.term.symbol in special
        }
        self._switches = [(each, switches(number, each)) for number, each in switched.items()]
        self.premises = theory.premises_for(with_columns(question, switched))

    def condition(self, givens: Mapping[str, Expr]) -> Expr:
        """The formula that states a row: what its cells say, and how that sets the switches.

        `givens` has what each filled cell says, by the name of its input.
        """
        parts = list(givens.values())
        for (name, term), switch in self._switches:
            given = givens.get(name)
            settings: dict[Switch, bool] = {"yes": given == term, "no": given == negation(term), "filled": bool(given)}
            parts += [atom if settings[kind] else negation(atom) for kind, atom in switch.items() if kind != "cell"]
        return conjunction(parts)
