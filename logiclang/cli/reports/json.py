"""`--format json`. The keys are stable; `docs/reference/output.md` gives them."""

import re
from collections.abc import Iterator, Sequence

from logic_engine.evidence.reports import Report
from logic_engine.operations.reporting import compact_json, files_json
from logiclang.cli.terminal import printable_json

# No text of a user's matches, as a quote within a string has a backslash before it.
_SITUATION_INDEX = re.compile(r'("(?:countermodel|situation)": )(\d+)')


def pieces(reports: Sequence[Report]) -> Iterator[str]:
    """Hundreds of attempts may repeat one large situation, so it is encoded once, and the whole is never held."""
    opening, closing = printable_json(files_json([])).split("[]")
    yield f"{opening}["
    for number, report in enumerate(reports):
        data = compact_json(report)
        situations = [printable_json(situation) for situation in data.pop("situations")]
        start, *rest = _SITUATION_INDEX.split(printable_json(data))
        yield f", {start}" if number else start
        for key, index, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            yield from (key, situations[int(index)], text)
    yield f"]{closing}\n"
