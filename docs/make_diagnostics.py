"""Writes reference/diagnostics.md. A test fails when that page is stale."""

from pathlib import Path

from logic_checker.manual import diagnostics_page

(Path(__file__).parent / "reference/diagnostics.md").write_text(diagnostics_page(), encoding="utf-8")
