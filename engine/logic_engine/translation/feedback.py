"""What the model is told of its translation. It is never told an answer, which would invite translating toward one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, islice, takewhile
from textwrap import shorten

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, listed
from logic_engine.analysis.reports import analyze
from logic_engine.evidence.reports import Report, Request
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.settings import Settings
from logic_engine.translation.proposals import Proposal
from logic_engine.translation.slots import BACKGROUND, Slot, SlotReply
from logic_engine.translation.versions import Version
from logic_grammar import syntax

_WARNINGS = ("english-mismatch", "inconsistent", "no-single-option", "similar-names", "suspicious-formula")
_OF_THE_AUDIT = ("rule-conflict", "uncovered-case")
_WHOSE_FAULT = "Mend that if the text settles such a case. If the text itself does not, leave it: the reader is told."
_CHECK_THE_CHOICE = (
    "Read this choice and its premises once more. Does each option's formula say what the question asks of it "
    "(must, could, cannot, except), and does each premise's formula hold all that its sentence says?"
)


def analyzed(checked: Checked, settings: Settings, workers: WorkerPool, *, audit: bool = False) -> Report:
    """What `logic-check` makes of a text that is in no file yet."""
    buffers = {identity(path): file.source.text for path, file in checked.files.items()}
    settings = replace(settings, solve=True, proofs=False, audit=audit)
    return analyze(Request(checked.source.path, settings, Workspace(buffers), audits_idleness=False), workers)


def is_policy(checked: Checked, proposal: Proposal) -> bool:
    """Whether a file's rules are meant for cases to come. A puzzle's clues may rightly leave gaps and overlap."""
    statements = (block.statement for block in checked.document.blocks)
    return any(isinstance(each, syntax.Question) for each in proposal.additions.values()) or any(
        isinstance(each, syntax.Table)
        or (isinstance(each, syntax.SortDecl) and each.is_closed)
        or (isinstance(each, syntax.Premise) and each.is_default)
        for each in statements
    )


def findings_of(version: Version) -> dict[Diagnostic, list[str]]:
    """For each conflict or gap, sentences that say what it is, quote its passages, and give a case that shows it."""
    theory, findings = version.checked.theory, {}
    for warning in version.warnings:
        is_conflict = warning.code == "inconsistent" and is_policy(version.checked, version.proposal)
        if is_conflict or warning.code in _OF_THE_AUDIT:
            places = {warning.place, *(each.place for each in warning.related)}
            rules = [each for each in theory.premises if each.place in places and warning.code != "uncovered-case"]
            passages = [
                f"`{each.label}` is “{shorten(each.english, 400, placeholder='…')}”" for each in rules if each.english
            ]
            findings[warning] = [warning.message, *passages, *_case_in(warning)]
    return findings


def _case_in(finding: Diagnostic) -> list[str]:
    """The inputs of the audit's smallest case, which are the indented notes below the one that announces it."""
    notes = dropwhile(lambda line: not line.endswith(":") or "case" not in line, finding.notes)
    inputs = [
        line.partition(":::")[0].strip() for line in takewhile(lambda line: line[:1] == " ", islice(notes, 1, None))
    ]
    return [f"For example: {', '.join(inputs)}."] if inputs else []


def with_warnings(version: Version, settings: Settings, workers: WorkerPool) -> Version:
    """Analyses the version, and returns it with the results and the warnings that concern what the model wrote."""
    if not version.readings:
        return version
    own = {identity(version.checked.source.path): version.checked.source.path}
    report, warnings = (
        analyzed(version.checked, settings, workers, audit=is_policy(version.checked, version.proposal)),
        [],
    )
    for diagnostic in report.diagnostics:
        related = tuple(
            each._replace(place=each.place._replace(path=own.get(each.place.path, ""))) for each in diagnostic.related
        )
        place = diagnostic.place._replace(path=own.get(diagnostic.place.path, ""))
        diagnostic = replace(diagnostic, place=place, related=related)
        parts = version.culprits(diagnostic) if diagnostic.code in (*_WARNINGS, *_OF_THE_AUDIT) else []
        # With a sentence still open, it is no news that no option holds, or that no rule applies.
        is_premature = diagnostic.code in ("no-single-option", "uncovered-case") and version.checked.theory.untranslated
        # An assumption that brings a conflict is refused later, and that is the end of it.
        is_assumed = diagnostic.code == "inconsistent" and any(isinstance(part, syntax.Premise) for part in parts)
        if parts and not is_premature and not is_assumed:
            warnings.append(diagnostic)
    stops = (each for each in report.diagnostics if each.code == "limit" or each.message.startswith("The audit could"))
    unchecked = tuple(each.message for each in stops)
    return replace(version, warnings=tuple(warnings), unchecked=unchecked, results=report.results)


@dataclass
class Feedback:
    """The faults that one conversation has told the model of. What it heard and left as it was is not repeated."""

    _told: set[object] = field(default_factory=set)
    # For each conflict that the model was told of: what its sentences said then, and the finding.
    _conflicts: list[tuple[dict[Slot, SlotReply], list[str]]] = field(default_factory=list)

    def overruled(self, final: Version) -> Iterator[tuple[Slot, list[str]]]:
        """The conflicts that the model ended by ranking or dropping a passage, and not by mending a formula.

        The source may well contradict itself there, so the reader is to know.
        """
        left = [{part for part in final.culprits(each) if isinstance(part, Slot)} for each in findings_of(final)]
        for readings, finding in self._conflicts:
            now = {slot: final.readings.get(slot) for slot in readings}
            is_unmended = all(
                new and (new == BACKGROUND or new.formulas == readings[slot].formulas) for slot, new in now.items()
            )
            if is_unmended and now != readings and set(readings) not in left:
                yield next(iter(readings)), [*finding, "The model has chosen between them. Check that the source does."]

    def on(self, version: Version) -> list[str]:
        """Returns the faults of a version that the model is to hear, and records them as told.

        A warning is told once. Errors are repeated only while a sentence is left out of the file.
        """
        faults: dict[object, str] = {error: error for error in version.errors}
        for warning, finding in findings_of(version).items():
            slots = [part for part in version.culprits(warning) if isinstance(part, Slot)]
            is_known = any(set(slots) == set(readings) for readings, _ in self._conflicts)
            if warning.code != "uncovered-case" and len(set(slots)) > 1 and not is_known:
                self._conflicts.append(({slot: version.readings[slot] for slot in slots}, finding))
        for warning in version.warnings:
            names = sorted({version.told_as(part) for part in version.culprits(warning)})
            # One rule may have several gaps, of which the audit shows the next once the first is mended.
            case = [warning.message, *_case_in(warning)] if warning.code in _OF_THE_AUDIT else []
            faults[warning.code, *names, *case] = f"{', '.join(names)}: {_wording(warning, version)}"
        new = [text for key, text in faults.items() if key not in self._told or (version.left and key == text)]
        self._told |= faults.keys()
        return new


def _wording(warning: Diagnostic, version: Version) -> str:
    """The warning as the model is told it, with nothing that gives an answer away.

    The messages of `inconsistent` and `no-single-option`, and the hint of a mismatch, would do that.
    """
    if warning.code == "no-single-option":
        return _CHECK_THE_CHOICE
    if warning.code in _OF_THE_AUDIT:
        return " ".join([version.in_its_names(warning.message), *_case_in(warning), _WHOSE_FAULT])
    if warning.code == "inconsistent":
        theirs = len(warning.related) - len({part for part in version.culprits(warning) if isinstance(part, Slot)})
        others = ", with what the file states already" if theirs > 0 else ""
        return f"As translated, this cannot all be true{others}. If the English itself conflicts, that is right."
    if warning.code == "english-mismatch":
        guesses = [edit.text for fix in warning.fixes[:1] for edit in fix.edits if edit.text not in warning.message]
        guess = f" Its guess at the formula is {listed(guesses)}." if guesses else ""
        return f"A simple grammar, which often misreads, has a doubt. {warning.message}{guess}"
    return f"{warning.message} {warning.hint}".strip()
