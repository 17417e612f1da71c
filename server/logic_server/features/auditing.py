"""What to tell someone who asked for an audit."""

from logic_checker.codes import AUDIT_CODES
from logic_checker.diagnostics import counted
from logic_engine.operations.solution import Solution


def audit_summary(solution: Solution) -> tuple[str, bool]:
    """The message that sums up an audit, and whether to show it as a warning."""
    codes = [each.code for each in solution.found]
    if solution.state != "done" or "limit" in codes:
        return "The file has errors, so it was not audited.", True
    if "inconsistent" in codes:
        return "The premises conflict as they stand, so there is no case to audit. Mend that first.", True
    unread, unfinished = codes.count("unaudited"), codes.count("undecided")
    findings = sum(code in AUDIT_CODES for code in codes) - unread
    sentences = [f"The audit has {counted(findings, 'finding')}, listed with the file's problems."] if findings else []
    if unread:
        sentences.append(f"The audit is incomplete: it has {counted(unread, 'warning')} of a premise that it left out.")
    if unfinished:
        sentences.append(f"The audit is incomplete: see {counted(unfinished, 'warning')} that a search was undecided.")
    if bounded := codes.count("audit-bound"):
        sentences.append(f"The audit is incomplete: {counted(bounded, 'check')} could be made only for short lists.")
    return " ".join(sentences or ["The audit found nothing."]), bool(sentences)
