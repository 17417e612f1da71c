"""`--format junit`: a suite for each file, with a case for each question and one for the rest of the file."""

from collections.abc import Container, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from logic_checker.diagnostics import Diagnostic
from logic_engine.evidence.reports import Report
from logic_engine.evidence.results import show_answer
from logic_engine.wording.explain import doubt_in_brief, explain
from logiclang.cli.terminal import printable


def render(reports: Sequence[Report], strict: Container[str], unsolved: Container[str] = ()) -> str:
    """`strict` has the paths whose warnings fail, and `unsolved` those that got only static checks."""
    root = Element("testsuites", name="logic-check")
    root.extend(_suite(report, report.path in strict, report.path in unsolved) for report in reports)
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}'


def _count(element: Element) -> None:
    element.set("tests", str(len(element.findall(".//testcase"))))
    element.set("failures", str(len(element.findall(".//failure"))))
    element.set("errors", "0")
    if skipped := element.findall(".//skipped"):
        element.set("skipped", str(len(skipped)))


def _suite(report: Report, strict: bool, is_unsolved: bool) -> Element:
    path = printable(report.path)
    suite = Element("testsuite", name=path)
    others = [diagnostic for diagnostic in report.diagnostics if diagnostic.code != "expectation"]
    case = SubElement(suite, "testcase", name="(diagnostics)", classname=path)
    if failing := [diagnostic for diagnostic in others if diagnostic.fails(strict)]:
        _fail(case, failing[0].code, failing[0].message, _lines(path, others))
    elif others:
        SubElement(case, "system-out").text = printable("\n".join(_lines(path, others)))
    for result in report.results:
        case = SubElement(suite, "testcase", name=printable(result.name), classname=path)
        if result.passed is False:
            message = f"Expected {show_answer(result.expected or ())}, found {show_answer(result.answer)}."
            _fail(case, "expectation", message, explain(result))
        elif result.answer == "undecided" and result.expected != "undecided":
            SubElement(case, "skipped", message=printable(f"It is undecided: {result.doubt}."))
        elif result.is_doubtful:
            SubElement(case, "system-out").text = printable(f"The answer is in doubt: {doubt_in_brief(result)}.")
    if is_unsolved:
        SubElement(suite, "system-out").text = "Solving is off, so no question was answered."
    _count(suite)
    return suite


def _fail(case: Element, code: str, message: str, lines: Sequence[str]) -> None:
    SubElement(case, "failure", type=code, message=printable(message)).text = printable("\n".join(lines))


def _lines(path: str, diagnostics: Sequence[Diagnostic]) -> list[str]:
    return [
        f"{path}:{each.place.start.line}:{each.place.start.column}: {each.severity}[{each.code}]: {each.full_message}"
        for each in diagnostics
    ]
