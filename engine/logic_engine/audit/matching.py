"""Matches the symbols of two versions by name, so that the premises of one can be read in the other."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from logic_checker import formulas
from logic_checker.diagnostics import nearest
from logic_checker.formulas import Decimal, Expr, Number, Op, Symbol
from logic_checker.sorts import ListedSort, Sort
from logic_checker.theory import Signature, Theory
from logic_engine.audit.retyping import formulas_of, retyped, with_everyone_listed, with_formulas_changed
from logic_engine.evidence.cases import Mismatch
from logic_grammar.words import written


class Matched(NamedTuple):
    """A name that both theories have stands for one symbol, unless it is among those that are `apart`."""

    old: Theory
    new: Theory
    apart: set[str]
    mismatches: list[Mismatch]


def matched(old: Theory, new: Theory) -> Matched:
    """Rewrites both versions over the same sorts and symbols, and lists how their declarations differ."""
    old, new = (with_formulas_changed(each, _absorbed) if each.added_members else each for each in (old, new))
    shared: dict[str, Sort] = {}
    mismatches: list[Mismatch] = []
    for name, one in old.signature.sorts.items():
        if (other := new.signature.sorts.get(name)) and one != other:
            common = _common(one, other, old, new)
            shared |= {name: common} if common else {}
            mismatches += _sort_mismatch(one, other, common)
    signatures = old.signature, new.signature
    old, new = retyped(old, shared), retyped(new, shared)
    apart = {name for name, one in old.signature.symbols.items() if not _fit(one, new.signature.symbols.get(name, one))}
    used = {each.name for each in formulas.symbols_in([*formulas_of(old), *formulas_of(new)])}
    # Where names are all different, a new one is one more individual. Both versions are given it.
    everyone = {**old.signature.symbols, **new.signature.symbols}
    added = {name: s for name, s in everyone.items() if _is_named(s, old) and _is_named(s, new) and name not in apart}
    for name in everyone:
        for mismatch in _symbol_mismatch(name, old, new, signatures):
            is_shared = bool(mismatch.old and mismatch.new)
            is_decisive = name in used or name not in apart if is_shared else name in added
            mismatches.append(replace(mismatch, is_decisive=is_decisive))
    # A gloss or a `closed` may differ, and formulas must still be equal.
    glosses = {name: each.gloss for name, each in old.signature.symbols.items()}
    same = {
        name: replace(s, gloss=s.gloss or glosses.get(name, "")) for name, s in everyone.items() if name not in apart
    }
    old, new = (
        replace(t, signature=Signature(t.signature.sorts, {**added, **t.signature.symbols})) for t in (old, new)
    )
    old, new = retyped(old, {}, same), retyped(new, {}, same | _paired_unknowns(old, new))
    if old.semantics.names_everyone and new.semantics.names_everyone and not apart:
        order = list(everyone)
        old, new = with_everyone_listed(old, order), with_everyone_listed(new, order)
    return Matched(old, new, apart, mismatches)


def _absorbed(expr: Expr) -> Expr:
    """The formula, in which a sum or a multiple of a `max` over an empty list has no value either.

    So `max(b: Bag. kg(b)) + 1` and `max(b: Bag. kg(b) + 1)` are both just unknown where there is no bag.
    """
    if not any(map(formulas.is_valueless, formulas.walk(expr))):
        return expr
    inner = formulas.with_children(expr, list(map(_absorbed, formulas.children(expr))))
    if isinstance(inner, Op) and any(map(formulas.is_valueless, inner.args)):
        factors = (each for each in inner.args if not formulas.is_valueless(each))
        is_multiple = all(isinstance(each, Number | Decimal) and each.value for each in factors)
        if inner.op == "+" or (inner.op in ("neg", "*", "/") and is_multiple):
            return formulas.valueless(inner)
    return inner


def _paired_unknowns(old: Theory, new: Theory) -> dict[str, Symbol]:
    """Pairs the terms with no value that only NEW has with those that only OLD has, in the order of the text.

    A `max` over an empty list is such a term. It is named by its wording, and another wording is no difference.
    """
    before, after = ([s for s in formulas.symbols_in(formulas_of(each)) if s.is_valueless] for each in (old, new))
    pairs = zip((s for s in before if s not in after), (s for s in after if s not in before), strict=False)
    return {other.name: one for one, other in pairs if _fit(one, other)}


def _is_named(symbol: Symbol, theory: Theory) -> bool:
    """Whether it names an individual of an open sort that has only its named individuals."""
    is_individual = symbol.kind == "const" and symbol.result.is_open
    return is_individual and (theory.semantics.names_everyone or symbol.result in theory.named_sorts)


def _fit(one: Symbol, other: Symbol) -> bool:
    return (one.kind, one.params, one.result) == (other.kind, other.params, other.result)


def _common(one: Sort, other: Sort, *theories: Theory) -> Sort | None:
    """A sort of the members that both versions list, or `None` if there can be no such sort.

    There is none if they share no member, if the members' order matters, or if other sorts are made of them.
    """
    if type(one) is not type(other) or one.members is None or other.members is None:
        return None
    subsets = (each for theory in theories for each in theory.signature.sorts.values() if each.parent)
    if not one.is_integer and any(one.name in (each.name, each.root.name) for each in subsets):
        return None
    if isinstance(one.members, range) and isinstance(other.members, range):
        both = range(max(one.members.start, other.members.start), min(one.members.stop, other.members.stop))
        return replace(one, members=both) if both else None
    nodes = (node for theory in theories for formula in formulas_of(theory) for node in formulas.walk(formula))
    if any(isinstance(n, Op) and n.op == "ord" and formulas.sort_of(n.args[0]).name == one.name for n in nodes):
        return None
    few, many = sorted((one, other), key=lambda sort: sort.size)
    members: Any = tuple(each for each in few.members or () if each in (many.members or ()))
    if not members or one.is_integer:
        return replace(one, members=members) if members else None
    # The others can still be named, as the members of a larger sort.
    everyone: Any = tuple(dict.fromkeys([*one.members, *other.members]))
    return ListedSort(one.name, members, ListedSort(f"{one.name} in either", everyone))


def _sort_mismatch(one: Sort, other: Sort, common: Sort | None) -> Iterator[Mismatch]:
    if common and common.size == one.size == other.size:
        return
    old, new = _sort_text(one), _sort_text(other)
    rest = "Only cases with the members that both have are compared." if common else ""
    if old != new:
        message = f"The sort `{one.name}` is `{old}` in OLD and `{new}` in NEW. {rest}"
        yield Mismatch(one.name, old, new, message.strip(), is_decisive=True)


def _symbol_mismatch(
    name: str, old: Theory, new: Theory, signatures: tuple[Signature, Signature]
) -> Iterator[Mismatch]:
    one, other = old.signature.symbols.get(name), new.signature.symbols.get(name)
    texts = [_symbol_text(each.symbols[name]) if name in each.symbols else "" for each in signatures]
    if one and other and not _fit(one, other):
        if texts[0] != texts[1]:
            message = f"`{name}` is declared as `{texts[0]}` in OLD and as `{texts[1]}` in NEW."
            yield Mismatch(name, texts[0], texts[1], message)
    elif one and other:
        if (one in old.closed) != (other in new.closed):
            side = "OLD" if one in old.closed else "NEW"
            message = (
                f"`{name}` is closed only in {side}: where nothing concludes it, it is false there, and not unknown."
            )
            yield Mismatch(name, texts[0], texts[1], message)
    elif (symbol := one or other) and symbol.kind != "member":
        own, others = (old, new) if one else (new, old)
        only_theirs = [s for s in others.signature.symbols.values() if s.name not in own.signature.symbols]
        meant = nearest(name, (each.name for each in only_theirs if _fit(each, symbol))) if other else ""
        message = f"Only {'OLD' if one else 'NEW'} has `{name}`.{meant and f' Is it the `{meant}` of OLD?'}"
        yield Mismatch(name, texts[0], texts[1], message)


def _sort_text(sort: Sort) -> str:
    if isinstance(sort.members, range):
        return f"{sort.members.start}..{sort.members.stop - 1}"
    if sort.members is None:
        return "open"
    members = [written(each) if isinstance(each, str) else str(each) for each in sort.members]
    return "{" + ", ".join(members) + "}"


def _symbol_text(symbol: Symbol) -> str:
    if symbol.kind == "member":
        return f"a member of {symbol.result.name}"
    params = f"({', '.join(written(sort.name) for sort in symbol.params)})" if symbol.params else ""
    result = "" if symbol.kind == "pred" else f": {written(symbol.result.name)}"
    return f"{'closed ' * symbol.is_closed}{symbol.kind} {written(symbol.name)}{params}{result}"
