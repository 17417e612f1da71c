"""A plan as a graph, for documents. Labels and formulas are only ever quoted text."""

from collections.abc import Iterator

from logic_engine.evidence.traces import StepTrace, Trace, in_waves

_FILLS = {"holds": "#d4edda", "missing-prerequisite": "#f8d7da", "rule-misuse": "#f8d7da", "redundant": "#fff3cd"}
_OTHER_FILL = "#e9ecef"


def _caption(step: StepTrace) -> list[str]:
    """The lines of a step's box. Its state is given in words as well as by the colour."""
    lines = [step.heading]
    lines += [f"by {', '.join(step.cites)}"] if step.cites else []
    lines += [f"discharges {', '.join(step.discharges)}"] if step.discharges else []
    return lines if step.state in ("holds", "unchecked") else [*lines, f"[{step.state}]"]


def _nodes(trace: Trace) -> dict[str, str]:
    return {step.label: f"n{number}" for number, step in enumerate(trace.steps, 1)}


def _edges(trace: Trace) -> Iterator[tuple[str, str]]:
    nodes = _nodes(trace)
    return ((nodes[earlier], nodes[step.label]) for step in trace.steps for earlier in step.after)


def _mermaid_text(text: str) -> str:
    return "".join(each if each.isalnum() or each in " (),.:_=+-" else f"#{ord(each)};" for each in text)


def as_mermaid(trace: Trace) -> str:
    nodes = _nodes(trace)
    lines = [f'subgraph plan["{_mermaid_text(f"{trace.plan} for {trace.query}")}"]', "  direction TB"]
    for step in trace.steps:
        lines.append(f'  {nodes[step.label]}["{"<br>".join(map(_mermaid_text, _caption(step)))}"]')
    lines += [*(f"  {earlier} --> {later}" for earlier, later in _edges(trace)), "end"]
    lines += [
        f"style {nodes[step.label]} fill:{_FILLS.get(step.state, _OTHER_FILL)},color:#000" for step in trace.steps
    ]
    return "\n  ".join(["flowchart TB", *lines])


def _dot_text(*lines: str) -> str:
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def as_dot(trace: Trace) -> str:
    nodes = _nodes(trace)
    lines = [f"label={_dot_text(f'{trace.plan} for {trace.query}')}", 'node [shape=box, style="rounded,filled"]']
    for step in trace.steps:
        fill = _FILLS.get(step.state, _OTHER_FILL)
        lines.append(f'{nodes[step.label]} [label={_dot_text(*_caption(step))}, fillcolor="{fill}"]')
    lines += [f"{{rank=same; {'; '.join(nodes[step.label] for step in wave)}}}" for wave in in_waves(trace)]
    lines += [f"{earlier} -> {later}" for earlier, later in _edges(trace)]
    return "\n  ".join(["digraph plan {", *lines]) + "\n}"
