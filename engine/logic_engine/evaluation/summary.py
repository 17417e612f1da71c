"""The figures of a run on a data set."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

from logic_engine.evaluation.methods.trial import Setup
from logic_engine.evaluation.rows import FORMAT_VERSION, EvaluationRow

_Z = NormalDist().inv_cdf(0.975)


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, at 95%, which stays sound for few problems and at 0 or 100%."""
        if (share := self.value) is None:
            return None
        weight = _Z**2 / self.whole
        reach = _Z * sqrt((share * (1 - share) + weight / 4) / self.whole)
        low, high = ((share + weight / 2 + side * reach) / (1 + weight) for side in (-1, 1))
        return max(0.0, low), min(1.0, high)

    def __str__(self) -> str:
        return "–" if self.value is None else f"{self.value:.1%} ({self.part:,}/{self.whole:,})"


@dataclass(frozen=True)
class Summary:
    # Tells the run from the others in its report.
    name: str
    dataset: str
    rows: Sequence[EvaluationRow]

    @property
    def accuracy(self) -> Share:
        return _accuracy(self.rows)

    @property
    def ran(self) -> Share:
        return Share(sum(row.ran for row in self.rows), len(self.rows))

    @property
    def accuracy_when_ran(self) -> Share:
        return _accuracy([row for row in self.rows if row.ran])

    @property
    def silently_wrong(self) -> Share:
        return Share(sum(row.is_silently_wrong for row in self.rows), self.accuracy.whole)

    @property
    def disputing(self) -> list[EvaluationRow]:
        """The problems whose labels are worth a look, since a checked answer with no warning differs."""
        return [row for row in self.rows if row.disputes_label]

    @property
    def unchecked(self) -> Share:
        answered = [row for row in self.rows if row.ran or row.answer is not None]
        return Share(sum(not row.checked for row in answered), len(answered))

    @property
    def wrong_steps(self) -> Share:
        return Share(self.total("wrong_steps"), self.total("model_steps"))

    @property
    def arguments(self) -> dict[str, int]:
        """How the arguments for the right answers were graded."""
        counts = Counter(row.argument for row in self.rows if row.outcome == "right")
        return {verdict: counts[verdict] for verdict in ("sound", "faulty", "incomplete", "ungraded")}

    @property
    def right_by_wrong_argument(self) -> Share:
        counts = self.arguments
        return Share(counts["faulty"], sum(counts.values()) - counts["ungraded"])

    @property
    def failures(self) -> dict[str, int]:
        counts = Counter(row.failure for row in self.rows if row.failure)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    @property
    def by_depth(self) -> dict[int | None, Share]:
        """`None` is for the problems with no forward proof. It is left out if that is all there is."""
        depths = sorted({row.depth for row in self.rows if row.depth is not None})
        shares = {depth: _accuracy([row for row in self.rows if row.depth == depth]) for depth in (*depths, None)}
        return {depth: share for depth, share in shares.items() if share.whole and depths}

    @property
    def mean_visited(self) -> float | None:
        visited = [row.visited for row in self.rows if row.visited is not None]
        return fmean(visited) if visited else None

    def total(self, key: str) -> int:
        return sum(getattr(row, key) for row in self.rows)

    def figures(self) -> dict[str, str]:
        """As people read them."""
        interval = self.accuracy.interval
        return {
            "accuracy": str(self.accuracy),
            "95% interval": f"{interval[0]:.1%} to {interval[1]:.1%}" if interval else "–",
            "not scored, for no label": f"{len(self.rows) - self.accuracy.whole:,}",
            "ran": str(self.ran),
            "accuracy among those": str(self.accuracy_when_ran),
            "silently wrong": str(self.silently_wrong),
            "answers no solver backs": str(self.unchecked),
            "steps visited, mean": "–" if self.mean_visited is None else f"{self.mean_visited:.1f}",
            "wrong model steps": str(self.wrong_steps),
            "right, wrongly argued": str(self.right_by_wrong_argument),
            "right, argument unsure": str(
                Share(self.arguments["incomplete"] + self.arguments["ungraded"], sum(self.arguments.values()))
            ),
            "calls": f"{self.total('calls'):,}",
            "tokens in / out": f"{self.total('prompt_tokens'):,} / {self.total('completion_tokens'):,}",
        }


def _accuracy(rows: Sequence[EvaluationRow]) -> Share:
    return Share(sum(row.outcome == "right" for row in rows), sum(row.outcome != "unlabelled" for row in rows))


def summarize(rows: Iterable[EvaluationRow]) -> list[Summary]:
    """One for each run and data set. A problem that is there twice for one run counts once.

    `a/dev.json` and `b/dev.json` have one name and may have the same ids, so the digest tells their problems apart.
    """
    runs: dict[str, dict[str, dict[tuple[str, str], EvaluationRow]]] = {}
    for row in rows:
        runs.setdefault(json.dumps(row.run, sort_keys=True), {}).setdefault(row.dataset, {})[row.id, row.digest] = row
    summaries, names = [], Counter[str]()
    for run, datasets in runs.items():
        names[name := _name(json.loads(run))] += 1
        name += f" #{names[name]}" if names[name] > 1 else ""
        summaries += [Summary(name, dataset, list(by_id.values())) for dataset, by_id in datasets.items()]
    order = list(dict.fromkeys(summary.dataset for summary in summaries))
    return sorted(summaries, key=lambda summary: order.index(summary.dataset))


def _name(run: dict[str, Any]) -> str:
    settings = run["settings"] if isinstance(run.get("settings"), dict) else {}
    changed = [
        name if value is True else f"no {name}" if value is False else f"{name.replace('_', ' ')} {value}"
        for name, default in vars(Setup()).items()
        if (value := settings.get(name, default)) != default and value != "llm"
    ]
    return ", ".join([str(run.get("method")), str(run.get("model") or "no model"), *changed])


def report_json(summaries: Iterable[Summary]) -> dict[str, Any]:
    return {"version": FORMAT_VERSION, "runs": list(map(_summary_json, summaries))}


def _summary_json(summary: Summary) -> dict[str, Any]:
    outcomes = Counter(row.outcome for row in summary.rows)
    return {
        "name": summary.name,
        "dataset": summary.dataset,
        "problems": len(summary.rows),
        **{name.replace(" ", "_"): outcomes[name] for name in ("right", "wrong", "no answer", "unlabelled")},
        "accuracy": summary.accuracy.value,
        "interval": summary.accuracy.interval,
        "ran": summary.ran.value,
        "accuracy_when_ran": summary.accuracy_when_ran.value,
        "silently_wrong": summary.silently_wrong.part,
        "unchecked": summary.unchecked.part,
        "right_by_wrong_argument": summary.right_by_wrong_argument.value,
        "arguments": summary.arguments,
        "failures": summary.failures,
        "labels_to_look_at": [
            {key: getattr(row, key) for key in ("id", "label", "answer", "verdict", "file", "evidence")}
            for row in summary.disputing
        ],
        "by_depth": [
            {"depth": d, "right": share.part, "problems": share.whole} for d, share in summary.by_depth.items()
        ],
        "mean_visited": summary.mean_visited,
        **{
            key: summary.total(key)
            for key in ("model_steps", "wrong_steps", "calls", "prompt_tokens", "completion_tokens")
        },
        "run": summary.rows[0].run,
    }
