"""The one form of a rule, and the passes that read a formula as rules.

`rules_of` reads any premise. `forward_rules` reads one under `semantics rules`, and `signed` then says the same with
ordinary predicates.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import (
    TRUE,
    Apply,
    Bind,
    Decimal,
    Expr,
    Number,
    Op,
    Symbol,
    Truth,
    Var,
    conjunction,
    conjuncts,
    for_all,
    implication,
    is_name,
    member_term,
    negation,
    rewrite,
    show,
    walk,
)
from logic_checker.normal import outermost
from logic_checker.sorts import DATE, INT, REAL

# A rule with this many guards is written out for each member, unless that makes too many instances.
MANY_GUARDS, _MAX_INSTANCES = 32, 20_000


class Rule(NamedTuple):
    """For all `variables`, `head` holds wherever `body` and all the `guards` do.

    The body is the condition as its author wrote it, and that of a fact is `true`. Each guard says that one exception
    to the rule does not apply.
    """

    variables: tuple[Var, ...]
    body: Expr
    head: Expr
    guards: tuple[Expr, ...] = ()
    # Whether it is the half of `HEAD <-> BODY` that says where the head does not hold.
    is_converse: bool = False

    @property
    def condition(self) -> Expr:
        """The body together with the guards."""
        return _both(self.body, *self.guards) if self.guards else self.body

    @property
    def formula(self) -> Expr:
        if len(self.guards) >= MANY_GUARDS and (instances := self._instances()) is not None:
            return conjunction(instances)
        return for_all(self.variables, implication(self.condition, self.head))

    def _instances(self) -> list[Expr] | None:
        """The rule for each choice of members, or `None` unless its variables have few and most guards name theirs.

        A default with an exception for each of 500 members would otherwise repeat all 500 guards for every member.
        Here each instance gets only the guards that can be about it, and one that is overridden outright is left out.
        """
        if not (self.variables and 0 < math.prod(each.sort.size for each in self.variables) <= _MAX_INSTANCES):
            return None
        general: list[Expr] = []
        exceptions: dict[tuple[str | int, ...], list[Expr]] = defaultdict(list)
        for guard in self.guards:
            members, rest = _members_named(negation(guard), self.variables)
            if len(members) == len(self.variables):
                exceptions[tuple(members[each] for each in self.variables)].append(rest)
            else:
                general.append(guard)
        if 2 * len(general) > len(self.guards):
            return None
        instances = []
        domains: list[Sequence[str | int]] = [each.sort.members or () for each in self.variables]
        for row in product(*domains):
            if TRUE not in (own := exceptions.get(row, [])):
                terms = {each: member_term(each.sort, member) for each, member in zip(self.variables, row, strict=True)}
                condition = _both(self.body, *general, *map(negation, own))
                instances.append(formulas.substitute(implication(condition, self.head), terms))
        return instances

    @property
    def subject(self) -> Apply | None:
        """What it concludes about: the `P(…)` of `P(…)` or `not P(…)`, or the `f(…)` of `f(…) = t`.

        A rule with any other head is a constraint, and has no subject.
        """
        match self.head:
            case Apply() as subject:
                return subject
            case Op("not", (Apply() as subject,)) | Op("=", (Apply(Symbol("const" | "func")) as subject, _)):
                return subject
        return None

    @property
    def is_fact(self) -> bool:
        """Whether it states an atom outright, with only names and integers as arguments."""
        head = self.head
        return (
            isinstance(head, Apply) and not self.variables and self.condition == TRUE and all(map(is_name, head.args))
        )

    def unguarded(self) -> "Rule":
        return self._replace(guards=())

    def applies_to(self, args: Sequence[Expr]) -> Expr:
        """The formula that says that this rule concludes something about its subject at `args`.

        For `forall x, y. Owns(x, y) -> Rich(x)` and the argument `ann`, that is `exists y. Owns(ann, y)`.
        """
        rule = self._apart({variable.name for arg in args for variable in formulas.free_variables(arg)})
        assert rule.subject, "a constraint is about no arguments"
        known: dict[Var, Expr] = {}
        equations: list[Expr] = []
        for own, wanted in zip(rule.subject.args, args, strict=True):
            if isinstance(own, Var) and own not in known and _is_always_within(wanted, own):
                known[own] = wanted
            elif own != wanted:
                equations.append(Op("=", (wanted, own)))
        condition = formulas.substitute(_both(*equations, rule.condition), known)
        others = tuple(variable for variable in rule.variables if variable not in known)
        return Bind("exists", others, condition) if others else condition

    def _apart(self, taken: set[str]) -> "Rule":
        """The same rule, with none of its variables named as one of `taken`."""
        if not taken:
            return self
        whole = _renamed(Bind("forall", self.variables, Op("->", (self.condition, self.head))), taken)
        condition, head = formulas.children(whole.body)
        return Rule(whole.variables, condition, head)


def rules_of(premise: Expr) -> list[Rule]:
    """The rules that together say just what `premise` does, one for each thing that it concludes.

    Conditions and `forall` may be nested in any way: `Open -> forall p. Staff(p) -> Allowed(p)` is the one rule
    `forall p. Open and Staff(p) -> Allowed(p)`.
    """
    if isinstance(premise, Apply):
        return [Rule((), TRUE, premise)]
    return list(_normalized(premise, (), TRUE))


def _normalized(formula: Expr, variables: tuple[Var, ...], body: Expr) -> Iterator[Rule]:
    """The rules of `formula`, which stands under the universal `variables` and the condition `body`."""
    match formula:
        case Bind("forall"):
            inner = _renamed(formula, {variable.name for variable in variables})
            yield from _normalized(inner.body, variables + inner.variables, body)
        case Op("and", parts):
            for part in parts:
                yield from _normalized(part, variables, body)
        case Op("->", (condition, conclusion)):
            yield from _normalized(conclusion, variables, _both(body, condition))
        case Op("<->", (left, right)):
            defined, definition = (right, left) if _defines_its_right(left, right) else (left, right)
            yield from (Rule(variables, _both(body, definition), head) for head in conjuncts(defined))
            yield Rule(variables, _both(body, negation(definition)), negation(defined), is_converse=True)
        case _:
            yield Rule(variables, body, formula)


def _defines_its_right(left: Expr, right: Expr) -> bool:
    """Whether `left <-> right` is read as a definition of its right side, and not as usual of its left.

    It is where only the right side can be a head, as in `age < 16 <-> Free`, or where both are conjunctions of atoms,
    the left has several, and only the right is all closed predicates.
    """
    lefts, rights = _predicates(left), _predicates(right)
    if not rights or isinstance(left, Apply) or isinstance(negation(left), Apply):
        return False
    return not lefts or (all(each.is_closed for each in rights) and not all(each.is_closed for each in lefts))


def _predicates(side: Expr) -> list[Symbol]:
    """The predicates of a conjunction of atoms. Any other formula gives none."""
    parts = conjuncts(side)
    symbols = [part.symbol for part in parts if isinstance(part, Apply)]
    return symbols if len(symbols) == len(parts) else []


def _members_named(condition: Expr, variables: Sequence[Var]) -> tuple[dict[Var, str | int], Expr]:
    """The members that a condition requires variables to be, and the rest of it: `x = ann and P` gives ann and `P`."""
    members: dict[Var, str | int] = {}
    rest = []
    for part in conjuncts(condition):
        match part:
            case Op("=", (Var() as variable, Apply(Symbol("member", member)) | Number(member))) if (
                variable in variables and variable not in members
            ):
                members[variable] = member
            case _:
                rest.append(part)
    return members, conjunction(rest)


def _both(*conditions: Expr) -> Expr:
    """The conjunction of the conditions, leaving out any that is `true`."""
    stated = [each for each in conditions if each != TRUE]
    return conjunction([part for each in stated for part in conjuncts(each)] if stated[1:] else stated)


def _is_always_within(term: Expr, variable: Var) -> bool:
    sort = formulas.sort_of(term)
    return sort.is_within(variable.sort) or (sort.is_integer and variable.sort in (INT, REAL))


def _renamed(bind: Bind, taken: set[str]) -> Bind:
    """The same formula, in which no quantifier binds a name that is `taken`."""
    if not taken:
        return bind
    names = {variable.name for node in walk(bind) if isinstance(node, Bind) for variable in node.variables}
    in_use = names | taken
    new_names = {name: formulas.fresh_name(name, in_use) for name in sorted(names & taken)}

    def apart(node: Expr) -> Expr:
        if not isinstance(node, Bind):
            return node
        variables = {old: Var(new_names.get(old.name, old.name), old.sort) for old in node.variables}
        return Bind(node.op, tuple(variables.values()), formulas.substitute(node.body, variables))

    renamed = rewrite(bind, apart) if new_names else bind
    assert isinstance(renamed, Bind)
    return renamed


class NotARuleError(Exception):
    """A formula is not allowed under `semantics rules`. The argument says why."""


def forward_rules(premise: Expr) -> list[Rule]:
    """The rules that a premise fires under `semantics rules`. Each head is a literal, and `<->` fires both ways.

    Raises `NotARuleError`.
    """
    require_plain(premise)
    variables, premise = formulas.under_forall(premise)
    match premise:
        case Op("->", (body, heads)):
            directions = [(body, heads)]
        case Op("<->", (left, right)):
            directions = [(left, right), (right, left)]
        case _:
            directions = [(TRUE, premise)]
    return [Rule(variables, body, head) for body, heads in directions for head in _literals(heads)]


def is_forward_rule(premise: Expr) -> bool:
    """Whether the premise can stand under `semantics rules`, and concludes something there."""
    try:
        return bool(forward_rules(premise))
    except NotARuleError:
        return False


def _literals(head: Expr) -> tuple[Expr, ...]:
    """The literals of a conclusion that is a conjunction of them. Raises `NotARuleError` for any other."""
    match outermost(head):
        case Apply() | Op("not", (Apply(),)) as literal:
            return (literal,)
        case Truth(True):
            return ()
        case Op("and", parts):
            return tuple(literal for part in parts for literal in _literals(part))
    raise NotARuleError(f"Expected a conclusion such as `P(x)` or `P(x) and not Q(x)`, found `{show(head)}`.")


_PLAIN = ("not", "and", "or", "xor", "->", "<->", "=", "!=", "in", "possible", "necessary")


def require_plain(formula: Expr) -> None:
    """Raises `NotARuleError` unless `formula` has only predicates and `=`, over declared individuals."""
    for node in walk(formula):
        match node:
            case Apply(symbol) if symbol.kind == "func":
                raise NotARuleError(f"Rules have no functions, and `{symbol.name}` is one.")
            case Apply(symbol) if symbol.kind == "const" and not symbol.result.is_open:
                raise NotARuleError(
                    f"Rules have no unknown values, and `{symbol.name}` is one of `{symbol.result.name}`."
                )
            case Bind("forall" | "exists" | "which", variables):
                if endless := next((v.sort for v in variables if v.sort in (INT, REAL, DATE)), None):
                    raise NotARuleError(f"Rules range over declared individuals, not over all of `{endless.name}`.")
            case Decimal():
                raise NotARuleError(f"Rules have no decimals, and `{show(node)}` is one.")
            case Op(op) | Bind(op) if op not in _PLAIN:
                raise NotARuleError(f"Rules have no arithmetic or counting, but this has `{show(node)}`.")


# The prefix that names a predicate's denial. No name in a file has a backquote.
_DENIED = "`not "


def denial_name(name: str) -> str:
    return _DENIED + name


def affirmed_name(name: str) -> str:
    return name.removeprefix(_DENIED)


def denial(predicate: Symbol) -> Symbol:
    """The *denial* of `P`: the predicate that holds where `not P` is derived, which is its strong negation."""
    return replace(predicate, name=denial_name(predicate.name))


def affirmed(symbol: Symbol) -> Symbol:
    """The file's own symbol, whether this is that symbol or its denial."""
    return replace(symbol, name=affirmed_name(symbol.name)) if symbol.name.startswith(_DENIED) else symbol


def signed(formula: Expr) -> Expr:
    """The formula with negation pushed inward, and each `not P` replaced by the predicate `denial(P)`.

    So it says that `formula` is derived, where `not P` is a fact of its own.
    """
    match formula := outermost(formula):
        case Op("not", (Apply(symbol, args),)):
            return Apply(denial(symbol), args)
        case Op("and" | "or") | Bind():
            return formulas.with_children(formula, [signed(child) for child in formulas.children(formula)])
    return formula


def signed_rules(premise: Expr) -> list[Rule]:
    """The rules that a premise fires under `semantics rules`, with a denial in place of each `not P`."""
    return [Rule(rule.variables, signed(rule.body), signed(rule.head)) for rule in forward_rules(premise)]


def unsigned(literal: Expr) -> Expr:
    """A literal as the file would write it: `not P` for the denial of `P`."""
    if isinstance(literal, Apply) and literal.symbol.name.startswith(_DENIED):
        return negation(Apply(affirmed(literal.symbol), literal.args))
    return literal
