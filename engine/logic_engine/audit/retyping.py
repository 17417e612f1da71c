"""Rewrites a theory over other sorts and symbols, so that two versions of a file can be read together."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, Var
from logic_checker.premises import OtherReading, Premise
from logic_checker.sorts import ListedSort, Sort
from logic_checker.theory import Choice, Question, Signature, Theory, asked_by


def with_everyone_listed(theory: Theory, order: Iterable[str]) -> Theory:
    """Turn each open sort into a list of its constants, for a semantics under which there is nobody else.

    The meaning is the same, and Z3 is spared most of its search. `order` gives the order of the names in each list.
    """
    symbols = [theory.signature.symbols[name] for name in order if name in theory.signature.symbols]
    named = [each for each in symbols if each.kind == "const" and each.result.is_open and not each.result.is_finite]
    sorts: dict[str, Sort] = {
        sort.name: ListedSort(sort.name, tuple(each.name for each in named if each.result == sort))
        for sort in {each.result for each in named}
    }
    members = {each.name: replace(each, kind="member", result=sorts[each.result.name]) for each in named}
    lists = {sort: place for sort, place in theory.named_sorts.items() if sort.is_extensible}
    return replace(retyped(theory, sorts, members), named_sorts=lists)


def retyped(theory: Theory, sorts: Mapping[str, Sort], symbols: Mapping[str, Symbol] | None = None) -> Theory:
    """The theory with these sorts and symbols in the place of its own of the same names. Its plans are dropped."""

    def sort(old: Sort) -> Sort:
        return sorts.get(old.name, old)

    def symbol(old: Symbol) -> Symbol:
        result = sort(old.result).root if old.kind == "member" else sort(old.result)
        return (symbols or {}).get(old.name) or replace(old, params=tuple(map(sort, old.params)), result=result)

    def of(expr: Expr) -> Expr:
        match expr:
            case Var(name, own):
                return Var(name, sort(own))
            case Apply(own_symbol, args):
                return Apply(table.get(own_symbol.name) or symbol(own_symbol), tuple(map(of, args)))
            case Bind(op, variables, body):
                return Bind(op, tuple(Var(each.name, sort(each.sort)) for each in variables), of(body))
            case Op(op, args, source):
                return Op(op, tuple(map(of, args)), source)
        return expr

    table = {name: symbol(each) for name, each in theory.signature.symbols.items()}
    return replace(
        with_formulas_changed(theory, of),
        signature=Signature({name: sort(each) for name, each in theory.signature.sorts.items()}, table),
        closed={table[each.name]: place for each, place in theory.closed.items()},
    )


def with_formulas_changed(theory: Theory, change: Callable[[Expr], Expr]) -> Theory:
    """The theory with `change` applied to each whole formula of its premises and questions. Its plans are dropped."""
    premises = tuple(_premise(each, change) for each in theory.premises)
    return replace(theory, premises=premises, questions=tuple(_question(q, change) for q in theory.questions), plans=())


def formulas_of(theory: Theory) -> Iterator[Expr]:
    """Every formula that an answer can depend on: those of the premises and the questions, in all their readings."""
    for premise in theory.premises:
        yield from (premise.formula, *(each.formula for each in premise.alternatives))
    for question in theory.questions:
        yield from formulas_in(question)


def formulas_in(question: Question) -> list[Expr]:
    """The formulas of a question, with those of its options, its givens and its other readings."""
    asked = (question.formula, *(option.formula for option in question.options))
    givens = (given.formula for given in question.givens)
    return [*filter(None, asked), *givens, *(reading.formula for reading in question.alternatives)]


def _premise(premise: Premise, of: Callable[[Expr], Expr]) -> Premise:
    return replace(premise, formula=of(premise.formula), alternatives=_alternatives(premise.alternatives, of))


def _question(question: Question, of: Callable[[Expr], Expr]) -> Question:
    options = tuple(replace(each, formula=each.formula and of(each.formula)) for each in question.options)
    return replace(
        question,
        asks=Choice(options) if options else asked_by(question.formula and of(question.formula)),
        givens=tuple(_premise(each, of) for each in question.givens),
        alternatives=_alternatives(question.alternatives, of),
    )


def _alternatives(alternatives: Iterable[OtherReading], of: Callable[[Expr], Expr]) -> tuple[OtherReading, ...]:
    return tuple(replace(each, formula=of(each.formula)) for each in alternatives)
