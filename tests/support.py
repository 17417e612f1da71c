"""Shortcuts that many tests share."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.analysis.job import solver_tasks
from logic_engine.audit.tasks import audit_tasks
from logic_engine.evidence.reports import Report
from logic_engine.evidence.results import plain_answer
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.files import Workspace
from logic_engine.runtime.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs the signals, file names or file modes of POSIX")


def checked(text, path="test.logic"):
    return check(Source(str(path), dedent(text).lstrip("\n")), Workspace().include)


def solved(text, **settings):
    """The report on a text, made in this process so that an engine failure shows its traceback."""
    result = checked(text)
    report = Report("test.logic", result.diagnostics, sources={"test.logic": result.source})
    chosen = Settings(**settings)
    for task in (*solver_tasks(result, chosen), *(audit_tasks(result, chosen) if chosen.audit else ())):
        report = report.extended(task.run(Budget.of(task.seconds)))
    return report


def answers(text, **settings):
    report = solved(text, **settings)
    assert report.results, [diagnostic.full_message for diagnostic in report.diagnostics]
    return {result.name: plain_answer(result.answer) for result in report.results}


def codes(report):
    """The codes of the errors and warnings in a `Report` or a `Checked`."""
    return [diagnostic.code for diagnostic in report.diagnostics if diagnostic.severity != "hint"]


def run(command, *args, **options):
    """Run an installed command as a user would. Whatever the input, it shows no traceback."""
    done = subprocess.run(
        [BIN / command, *map(str, args)], capture_output=True, encoding="utf-8", timeout=300, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def check_json(*args, **options):
    return json.loads(run("logic-check", *args, "--format", "json", **options).stdout)["files"]


def require_program(program):
    if not shutil.which(program):
        assert not os.environ.get("CI"), f"{program} is not installed"
        pytest.skip(f"{program} is not installed")
