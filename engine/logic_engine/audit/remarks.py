"""What an audit finds, as diagnostics. Their places may lie in included files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Fix, Place, Related, listed
from logic_checker.formulas import TRUE, Apply, Expr, Op, Symbol, fresh_name, negation, show
from logic_checker.lists import MAX_TRIED_MEMBERS
from logic_checker.overriding import override_faults
from logic_checker.premises import Premise
from logic_checker.rules import Rule, affirmed
from logic_engine.audit.checks import Breach, Conflict, Gap, Overridden, Undefined, Unmet, Unsearched
from logic_engine.audit.choices import MAX_STRANGERS
from logic_engine.audit.rule_set import value_of
from logic_engine.audit.telling import Told
from logic_engine.evidence.reports import MORE_TIME
from logic_engine.wording.case_lines import case_lines, cell_lines
from logic_engine.wording.explain import as_notes, indented
from logic_engine.words.readback import english_beside
from logic_grammar import syntax
from logic_grammar.text import Edit, Span
from logic_grammar.words import written

Statements = Mapping[str, tuple[int, syntax.Premise]]


def rule_conflict(conflict: Conflict, fixes: Sequence[Fix]) -> Diagnostic:
    (symbol, *further), (one, other), instances, told, rivals = conflict
    name = symbol.name
    how = f"disagree on `{name}`" if symbol.kind == "pred" else f"give `{name}` different values"
    message = f"`{one.label}` and `{other.label}` {how} in some cases, and neither overrides the other."
    hint = f"{'Say with `overrides` which one wins, or narrow' if fixes else 'Narrow'} a condition."
    if one.label == other.label:
        message, hint = f"`{one.label}` can apply twice in one case, with different results for `{name}`.", "Narrow it."
    rules = {each.label: each for each in (one, other)}
    lines = [*_quoted(list(rules.values())), *_case(told), *_verdicts(conflict.premises, instances, told)]
    related = tuple(Related(each.place, f"`{each.label}` is the other rule.") for each in [one] if each is not other)
    if further:
        lines.append(f"They also disagree on {listed(each.name for each in further)}.")
    if rivals:
        message = f"`{other.label}` and several other rules {how} in some cases, and neither side overrides the other."
        lines.append(f"In the same way `{other.label}` disagrees with {listed(each.label for each in rivals)}.")
        related += _related(rivals, "is a further rule that it disagrees with")
    return Diagnostic("rule-conflict", message, other.place, hint, as_notes(lines), related, tuple(fixes))


def broken_constraint(breach: Breach) -> Diagnostic:
    constraint, others, told = breach
    labels = [each.label for each in (*others, constraint)]
    return Diagnostic(
        "rule-conflict",
        f"In some cases {listed(labels)} cannot {'all ' if others[1:] else 'both ' if others else ''}be met.",
        constraint.place,
        "Narrow a condition, or state that such a case cannot arise.",
        as_notes([*_quoted([*others, constraint]), *_case(told)]),
        _related(others, "is a part of the conflict"),
    )


def unsearched(found: Unsearched) -> Diagnostic:
    constraints, bounded = found
    labels, place = listed(each.label for each in constraints), constraints[0].place
    if not bounded:
        message = f"The audit could not tell whether {labels} can be met in every case: too many values are left open."
        return unaudited(message, place, "Give the values by rules, or make the sorts smaller.")
    sorts = listed(each.name for each in bounded)
    message = f"The audit tried whether {labels} can be met only with up to {MAX_STRANGERS} unnamed members of {sorts}."
    return Diagnostic("audit-bound", message, place)


def undefined_value(undefined: Undefined, label: str, place: Place) -> Diagnostic:
    lapse, culprit, told = undefined
    hint = {
        "divisor": "Say with a condition what holds when it is 0, or state that it never is.",
        "day": "Say with a condition what holds for such a day, or state that it cannot arise.",
        "empty": "Say with a condition what holds for an empty list, or state that it never is.",
        "fraction": "Use `round` or `floor`, or declare it as `Real`.",
    }.get(lapse.kind, "Widen the sort, narrow the condition, or state that such a case cannot arise.")
    value = [f"Then `{show(lapse.culprit)}` is {show(told.value(culprit))}."] if told else []
    notes = as_notes([*_case(told), *(value if lapse.kind not in ("divisor", "day", "empty") else ())])
    return Diagnostic("undefined-value", f"In `{label}`, {lapse.said('can be')}.", place, hint, notes)


def only_short_lists(what: str, place: Place) -> Diagnostic:
    message = f"The audit could not tell {what} for lists of every length."
    note = f"Only some lists were tried, with up to {MAX_TRIED_MEMBERS} added members, and they did not settle it."
    return Diagnostic("audit-bound", message, place, notes=(note,))


def unaudited(message: str, place: Place, hint: str) -> Diagnostic:
    return Diagnostic("unaudited", message, place, hint)


def uncovered_case(gap: Gap, symbols: Sequence[Symbol]) -> Diagnostic:
    """`symbols` are all those that have this gap."""
    subject, rules, told = gap
    term = show(told.named(subject)) if told else subject.symbol.name
    tried = (
        f"None of {listed(each.label for each in rules)} applies" if rules[1:] else f"`{rules[0].label}` does not apply"
    )
    # No one row of a table is to blame for what they all leave out.
    table = rules[-1].table_place
    return Diagnostic(
        "uncovered-case",
        f"In some cases no rule gives {listed((each.name for each in symbols), 'or')} a value.",
        table or rules[-1].place,
        "Widen a condition, add a default that these rules override, or state that such a case cannot arise.",
        as_notes([*_case(told), f"{tried}, so `{term}` could be anything."]),
        _related(rules if table else rules[:-1], "does not apply"),
    )


def dead_rule(rule: Premise, death: Unmet | Overridden) -> Diagnostic:
    if isinstance(death, Unmet):
        because = ["These rule it out:", *_quoted(death.grounds)] if death.grounds else []
        message = (
            f"`{rule.label}` never applies: {'no allowed case meets' if because else 'nothing can meet'} its condition."
        )
        related = _related(death.grounds, "helps to rule it out")
        return Diagnostic("dead-rule", message, rule.place, "Correct it, or remove it.", as_notes(because), related)
    labels = listed((each.label for each in death.exceptions), "or")
    winners = ["What applies instead:", *_quoted(death.applying)] if death.applying else []
    return Diagnostic(
        "dead-rule",
        f"`{rule.label}` never applies: in every case that meets its condition, {labels} overrides it.",
        rule.place,
        "Narrow the exception, or remove this rule.",
        as_notes([*_case(death.told), *winners]),
        _related(death.exceptions, "overrides it"),
    )


def redundant_premise(premise: Premise, grounds: Sequence[Premise]) -> Diagnostic:
    written = [each.label for each in grounds if not each.is_implied]
    why = f"follows from {listed(written)}" if written else "holds by the declarations alone"
    return Diagnostic(
        "redundant-premise",
        f"`{premise.label}` {why}, so it adds nothing.",
        premise.place,
        "It can go. Audit again before you remove another, which may have followed from this one.",
        as_notes(_quoted(grounds)),
        _related(grounds, "is among those that it follows from"),
    )


def unfinished(what: str, reason: str, place: Place) -> Diagnostic:
    return Diagnostic("undecided", f"The audit could not tell {what}: {reason}.", place, MORE_TIME)


def _case(told: Told | None) -> Iterator[str]:
    yield from case_lines(told.case if told else None)
    if told and told.case.outcomes:
        yield "From that and the file:"
        yield from indented(cell_lines(told.case.outcomes))


def _verdicts(premises: Sequence[Premise], rules: Sequence[Rule], told: Told | None) -> Iterator[str]:
    """A line for what each of the conflicting rules concludes in the case."""
    for premise, rule in zip(premises, rules, strict=True):
        if told and (subject := rule.subject):
            said = _said(value_of(rule), told.named(Apply(affirmed(subject.symbol), subject.args)), told)
            yield f"By `{premise.label}`: {_beside(show(said), english_beside(said))}"


def _said(value: Expr, subject: Apply, told: Told) -> Expr:
    if subject.symbol.kind == "pred":
        return subject if value == TRUE else negation(subject)
    return Op("=", (subject, told.value(value)))


def _quoted(premises: Sequence[Premise]) -> list[str]:
    """A line that quotes each premise. An implied one is given in words only, since its formula repeats the rules."""
    formulas = ("" if each.is_implied else show(each.written or each.formula) for each in premises)
    return [f"  {each.label}: {_beside(text, each.english)}" for each, text in zip(premises, formulas, strict=True)]


def _beside(formula: str, english: str) -> str:
    return "  ::: ".join(filter(None, (formula, english)))


def _related(premises: Sequence[Premise], what: str) -> tuple[Related, ...]:
    return tuple(Related(each.place, f"`{each.label}` {what}.") for each in premises if not each.is_implied)


def ranking_fixes(checked: Checked, statements: Statements, earlier: Premise, later: Premise) -> Iterator[Fix]:
    """Fixes that make one of two conflicting rules override the other.

    The later rule is the likelier exception, so its fix is first. A fix edits only the checked file, and leaves it with
    no error.
    """
    for winner, loser in ((later, earlier), (earlier, later)):
        edited = [winner] if loser.is_labelled else [winner, loser]
        # A row of a table has no header to edit.
        is_editable = all(each.place.path == checked.source.path for each in edited) and not (
            winner.table or loser.table
        )
        if is_editable and _can_override(checked, winner, loser):
            taken = set(checked.labels)
            names = [
                written(each.label) if each.is_labelled else fresh_name(f"rule_{each.place.start.line}", taken)
                for each in (winner, loser)
            ]
            edits = [_header(*statements[winner.label], names[0], names[1])]
            edits += [] if loser.is_labelled else [_header(*statements[loser.label], names[1], "")]
            yield Fix(f"Make `{winner.label}` override `{loser.label}`", tuple(sorted(edits)))


def _can_override(checked: Checked, winner: Premise, loser: Premise) -> bool:
    theory = checked.theory
    premises = [
        replace(each, overrides=(*each.overrides, loser.label)) if each.label == winner.label else each
        for each in theory.premises
    ]
    if theory.semantics.fires_forwards or any(override_faults(premises)):
        return False
    return not any(replace(theory, premises=tuple(premises)).program().faults())


def _header(offset: int, statement: syntax.Premise, name: str, overridden: str) -> Edit:
    """The edit that labels a statement `name` if it has no label, and makes it override any rule in `overridden`."""
    clause = overridden and f"{',' if statement.overrides else ' overrides'} {overridden}"
    if statement.label:
        end = offset + (statement.label, *statement.overrides)[-1].span.end
        return Edit(Span(end, end), clause)
    end = offset + statement.span.start + len(statement.keyword)
    return Edit(Span(end, end), f" {name}{clause}:")
