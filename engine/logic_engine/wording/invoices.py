"""Words an amount as an invoice would: the result first, and below it each part with the rule or row that gave it.

the total is 61.00 = 19.00 + 42.00                                     bill
  the sum over every passenger is 19.00 = 5.00 + 14.00
    the fare of Ines is 5.00, since the age of Ines (39) is over 15    fares row 3
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from logic_checker import formulas
from logic_checker.arithmetic import negative
from logic_checker.diagnostics import listed
from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Var, is_name, negation, show, sort_of
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL, DATE
from logic_checker.tables import table_and_row
from logic_checker.values import amount_text, day_of, is_literal, value_text, with_decimals
from logic_engine.evidence.accounts import InvoiceLine, Point, RuleRemark
from logic_engine.evidence.findings import Unapplied, Valueless, Working
from logic_engine.words.readback import clause, comparing_verb, noun, operand, series

_MAX_CONDITIONS = 12

# What has a line: the subject of a working, or rules that do not apply.
_Entry = Expr | Unapplied


def invoice_points(workings: Mapping[Expr, Working]) -> Iterator[Point]:
    """The invoice for the last of `workings`, and then the rules that its lines do not spell out."""
    lines = tuple(_Invoice(workings).lines())
    yield Point("", invoice=lines)
    wanted = {each.premise.label: each.premise for each in workings.values() if each.premise and _needs_quoting(each)}
    if quoted := [wanted[label] for label in dict.fromkeys(line.premise for line in lines) if label in wanted]:
        yield Point("The rules say:", remarks=tuple(map(_quoted, quoted)))


def _needs_quoting(working: Working) -> bool:
    """A line says all that a fact or a row with a plain result says. Defaults have a list of their own."""
    premise = working.premise
    if not premise or premise.is_implied or premise.is_default or _is_given(premise):
        return False
    return _is_computed(working) or bool(premise.overrides or (premise.english and working.conditions))


def _is_computed(working: Working) -> bool:
    return working.counted is not None or bool(working.arithmetic and not is_literal(working.arithmetic))


def _is_stated(working: Working) -> bool:
    """Whether its premise gives the value outright, so that it has no parts."""
    return not (_is_computed(working) or working.conditions or working.unapplied)


def _quoted(premise: Premise) -> RuleRemark:
    english = f"{premise.english} " if premise.english else ""
    weaker = dict.fromkeys((table_and_row(label) or (label,))[0] for label in premise.overrides)
    rank = f", which overrides {listed(weaker)}" if weaker else ""
    return RuleRemark(premise.label, f"{premise.label}{rank}: {english}`{show(premise.written or premise.formula)}`")


def _is_given(premise: Premise | None) -> bool:
    """Whether it is a `given` line or the cell of a case."""
    return bool(premise and not premise.is_labelled and premise.label.split()[0] in ("given", "cell"))


def _ground(premise: Premise | None) -> str:
    if not premise or _is_given(premise):
        return "given" if premise else ""
    kinds = ["assumed"] * premise.is_assumption + ["default"] * (premise.is_default and premise.is_labelled)
    return premise.label + (f" ({' '.join(kinds)})" if kinds else "")


def no_rule_for(valueless: Valueless) -> str:
    """A clause such as "no rule gives `rate` a value when `year` is 2010"."""

    def said(condition: Expr) -> str:
        match condition:
            case Op("=", (term, value)):
                return f"`{show(term)}` is {_literal_text(value)}"
            case Op("not", (atom,)):
                return f"`{show(atom)}` is false"
        return f"`{show(condition)}` is true"

    when = series(list(map(said, valueless.conditions)), "and")
    return f"no rule gives `{show(valueless.subject)}` a value{when and f' when {when}'}"


def _literal_text(literal: Expr) -> str:
    if (day := day_of(literal)) is not None:
        return value_text(DATE, day)
    return amount_text(literal.value, literal.places) if isinstance(literal, Decimal) else show(literal)


class _Invoice:
    """What several lines rest on is worked out once, as near to the top as it is used, and referred to elsewhere."""

    def __init__(self, workings: Mapping[Expr, Working]) -> None:
        self._workings = workings
        self._result = list(workings)[-1]
        self._homes = self._find_homes()
        self._worked_out: set[_Entry] = set()

    def lines(self) -> Iterator[InvoiceLine]:
        return self._lines(self._result, 0)

    def _find_homes(self) -> dict[_Entry, _Entry | None]:
        """The line below which each is worked out. Of lines as near to the top, one about the same thing is best."""
        homes: dict[_Entry, _Entry | None] = {self._result: None}
        level: list[_Entry] = [self._result]
        while level:
            users: dict[_Entry, list[_Entry]] = {}
            for entry in level:
                for part in (part for part in self._parts(entry) if part not in homes):
                    users.setdefault(part, []).append(entry)
            for part, entries in users.items():
                homes[part] = next((each for each in entries if self._about(each) & self._about(part)), entries[0])
            level = list(users)
        return homes

    def _about(self, entry: _Entry) -> set[Expr]:
        if isinstance(entry, Unapplied):
            return set()
        return set(entry.args if isinstance(entry, Apply) else self._workings[entry].members)

    def _parts(self, entry: _Entry) -> list[_Entry]:
        own = entry if isinstance(entry, Unapplied) else self._workings[entry]
        tested = (term for condition in own.conditions for term in self._terms(condition, entry))
        # The position of a member, for one, is told by the condition that tests it, and has no origin to show.
        parts: list[_Entry] = [
            term for term in tested if (each := self._workings[term]).premise or not _is_stated(each)
        ]
        if isinstance(own, Working):
            parts = [*self._operands(own), *parts, *own.sources, *own.unapplied]
        return list(dict.fromkeys(parts))

    def _operands(self, working: Working) -> list[Expr]:
        return list(self._terms(working.arithmetic, working.subject)) if working.arithmetic else []

    def _terms(self, expr: Expr, besides: _Entry) -> Iterator[Expr]:
        """The outermost parts of `expr` that have workings."""
        if expr != besides and expr in self._workings:
            yield expr
        else:
            yield from (term for child in formulas.children(expr) for term in self._terms(child, besides))

    def _lines(self, entry: _Entry, depth: int) -> Iterator[InvoiceLine]:
        self._worked_out.add(entry)
        if isinstance(entry, Unapplied):
            first, *others = entry.premises
            text = f"no row of {first.table} applies" if others else f"{first.label} does not apply"
            yield InvoiceLine(depth, text + self._since(entry.conditions), first.label, first.table or first.label)
            operands = []
        else:
            working = self._workings[entry]
            label = working.premise.label if working.premise else ""
            yield InvoiceLine(depth, self._sentence(working), label or None, _ground(working.premise))
            operands = self._operands(working)
        for part in self._parts(entry):
            if isinstance(part, Unapplied) or (self._homes[part] == entry and part not in self._worked_out):
                yield from self._lines(part, depth + 1)
            elif part in operands:
                yield self._reference(self._workings[part], depth + 1)

    def _reference(self, working: Working, depth: int) -> InvoiceLine:
        """The arithmetic above has only the number, so this says what that number is."""
        if working.premise and _is_stated(working):
            return InvoiceLine(depth, self._statement(working), working.premise.label, _ground(working.premise))
        where = "above" if working.subject in self._worked_out else "below"
        return InvoiceLine(depth, self._statement(working), None, f"see {where}")

    def _sentence(self, working: Working) -> str:
        subject, arithmetic, text = working.subject, working.arithmetic, self._statement(working)
        if sort_of(subject) == BOOL and not isinstance(subject, Apply) and working.conditions == (subject,):
            return self._condition(subject)
        if working.counted is not None:
            names = [" with ".join(map(operand, members)) for members in working.counted]
            text += f", counting {series(names, 'and') or 'none'}"
        elif arithmetic and arithmetic != subject and arithmetic in self._workings:
            text += f", the same as {self._name(arithmetic)}"
        elif arithmetic and not is_literal(arithmetic):
            text += f" = {self._with_numbers(arithmetic, subject)}"
        elif working.premise and working.premise.closes and not working.unapplied:
            text += ", as nothing says the contrary"
        return text + self._since(working.conditions)

    def _statement(self, working: Working) -> str:
        if sort_of(working.subject) == BOOL:
            return clause(working.subject if working.value else negation(working.subject))
        return f"{self._name(working.subject)} is {with_decimals(self._value(working.subject))}"

    def _name(self, term: Expr) -> str:
        if members := self._workings[term].members:
            return f"the part for {series(list(map(operand, members)), 'and')}"
        if isinstance(term, Bind) and term != self._result:
            whole = {"min": "least", "max": "greatest"}.get(term.op, term.op)
            return f"the {whole} over every {series([noun(each.sort) for each in term.variables], 'and')}"
        if isinstance(term, Op) and term.op == "ord" and is_name(term.args[0]):
            return f"the position of {operand(term.args[0])}"
        return clause(term) if isinstance(term, Apply) else f"`{show(term)}`"

    def _value(self, term: Expr) -> str:
        if not (working := self._workings.get(term)):
            return _literal_text(term)
        if isinstance(value := working.value, str) or sort_of(term) == DATE:
            return value_text(sort_of(term), value)
        return amount_text(Fraction(value), working.places)

    def _with_numbers(self, arithmetic: Expr, subject: Expr) -> str:
        """The language's printer sets the parentheses, around variables that hold the places of the numbers."""
        texts: list[str] = []

        def with_variables(term: Expr) -> Expr:
            if isinstance(term, Number | Decimal) and term.value < 0:
                return Op("neg", (with_variables(negative(term)),))
            if not (is_literal(term) or (term != subject and term in self._workings)):
                return formulas.with_children(term, list(map(with_variables, formulas.children(term))))
            text = self._value(term)
            texts.append(f"({text})" if text.startswith("-") or "/" in text else text)
            return Var(f"v{len(texts) - 1}", sort_of(term))

        return re.sub(r"\bv(\d+)\b", lambda found: texts[int(found[1])], show(with_variables(arithmetic)))

    def _since(self, conditions: Sequence[Expr]) -> str:
        said = list(dict.fromkeys(self._clauses(conditions)))
        if said[_MAX_CONDITIONS + 1 :]:
            said[_MAX_CONDITIONS:] = [f"{len(said) - _MAX_CONDITIONS} more such conditions hold"]
        return f", since {series(said, 'and')}" if said else ""

    def _clauses(self, conditions: Sequence[Expr]) -> Iterator[str]:
        """Tests of one term against literals share a clause, as in "the age (7) is at least 5 and at most 15"."""
        for term, run in groupby(conditions, _tested):
            alike = list(run)
            if term is None:
                yield from map(self._condition, alike)
            elif any(isinstance(each, Op) and each.op in ("=", "in") for each in alike):
                yield f"{self._name(term)} is {self._value(term)}"
            else:
                tests = [self._test(each) for each in alike]
                yield f"{self._side(term)} is {series([each.removeprefix('is ') for each in tests], 'and')}"

    def _condition(self, condition: Expr) -> str:
        atom, holds = _atom(condition)
        if not isinstance(atom, Op):
            return clause(condition)
        if atom.op == "distinct":
            return f"{series(list(map(self._side, atom.args)), 'and')} are {'not ' * (not holds)}all different"
        return f"{self._side(atom.args[0])} {self._test(condition)}"

    def _test(self, condition: Expr) -> str:
        """What a comparison says of its left side, such as "is at most 15"."""
        atom, holds = _atom(condition)
        assert isinstance(atom, Op)
        verb = comparing_verb("=" if atom.op == "in" else atom.op, atom.args[0], holds)
        return f"{verb} {series(list(map(self._side, atom.args[1:])), 'or')}"

    def _side(self, term: Expr) -> str:
        return f"{self._name(term)} ({self._value(term)})" if term in self._workings else self._value(term)


def _atom(condition: Expr) -> tuple[Expr, bool]:
    is_negated = isinstance(condition, Op) and condition.op == "not"
    return (negation(condition), False) if is_negated else (condition, True)


def _tested(condition: Expr) -> Expr | None:
    """The term that a condition compares with literals, if it is of that form."""
    match _atom(condition)[0]:
        case Op(op, (term, *others)) if op != "distinct" and all(map(is_literal, others)):
            return term
    return None
