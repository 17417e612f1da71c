"""What became of each rule, in sentences."""

from typing import assert_never

from logic_checker.diagnostics import counted, listed
from logic_checker.formulas import TRUE, negation, show
from logic_engine.evidence.accounts import Point, Remark
from logic_engine.evidence.reasons import Reason, RuleOutcome


def reason_point(reason: Reason) -> Point:
    remarks = [Remark(rule.premise.label, in_a_sentence(rule), rule.state == "applies") for rule in reason.rules]
    if reason.omitted:
        remarks.append(Remark("", f"({counted(reason.omitted, 'more rule')})"))
    return Point(heading(reason), remarks=tuple(remarks))


def heading(reason: Reason) -> str:
    subject = f"`{show(reason.subject)}`"
    refusing = [
        r.premise.label for r in reason.rules if r.state == "applies" and r.conclusion == negation(reason.subject)
    ]
    if reason.holds is False and refusing:
        return f"{subject} does not hold, by {listed(refusing)}:"
    if reason.is_closed and reason.holds is False:
        if not reason.rules:
            return f"{subject} does not hold: it is closed, and no premise concludes it."
        return f"{subject} does not hold: it is closed, and no rule concludes it."
    return f"The rules for {subject}:"


def in_a_sentence(rule: RuleOutcome) -> str:
    label, because, gives = rule.premise.label, f"`{show(rule.because)}`", f"`{show(rule.conclusion)}`"
    match rule.state:
        case "applies":
            since = "" if rule.because == TRUE else f", since {because}"
            return f"{label} applies{since}, and gives {gives}."
        case "fails":
            witness = f", since `{show(rule.witness)}`" if rule.witness else ""
            return f"{label} needs {because}, which is false{witness}."
        case "overridden":
            return f"{label} would give {gives}, but is overridden by {listed(rule.exceptions)}."
        case "open" if rule.exceptions:
            given = "" if rule.because == TRUE else f" if {because},"
            return f"{label} gives {gives}{given} unless {listed(rule.exceptions, 'or')} applies, which is not settled."
        case "open":
            return f"{label} gives {gives} if {because}, which is not settled."
        case _:
            assert_never(rule.state)
