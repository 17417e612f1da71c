"""Results as plain data, for scripts and for the editor. `docs/output.md` gives the keys."""

from collections.abc import Callable
from typing import Any

from logic_checker.formulas import show
from logic_checker.theory import Answer
from logic_engine.answers.explain import in_words
from logic_engine.answers.grids import board_of
from logic_engine.answers.invoices import no_rule_for
from logic_engine.answers.proof_lines import citations
from logic_engine.answers.reason_lines import heading, in_a_sentence
from logic_engine.answers.telling import account_of
from logic_engine.evidence.accounts import Board, Drawing, Grid, Point
from logic_engine.evidence.reasons import Reason
from logic_engine.evidence.results import (
    Attempt,
    CellState,
    Countermodel,
    Offer,
    Proof,
    Rereading,
    Result,
    answer_kind,
    plain_answer,
)
from logic_engine.evidence.scenes import Scene

Json = dict[str, Any]


def answer_json(answer: Answer | None) -> str | list[str] | None:
    plain = plain_answer(answer)
    return list(plain) if isinstance(plain, tuple) else plain


def result_json(result: Result, situation: Callable[[Countermodel], object] | None = None) -> Json:
    """`situation` gives what stands for each, if that is not its tables."""
    situation = situation or countermodel_json
    return {
        "name": result.name,
        "answer": answer_json(result.answer),
        "answer_kind": answer_kind(result.answer),
        "expected": answer_json(result.expected),
        "premises": [premise.label for premise in result.premises],
        "doubt": result.doubt or None,
        "provisional": answer_json(result.provisional),
        "defaults": [premise.label for premise in result.defaults],
        "assumptions": [premise.label for premise in result.assumptions],
        "without_assumptions": answer_json(result.without_assumptions),
        "alternatives": list(map(_rereading_json, result.alternatives)),
        "undefined": list(result.undefined),
        "missing": list(map(_offer_json, result.missing.offers)) if result.missing else None,
        "missing_cut_short": bool(result.missing and result.missing.is_cut_short),
        "missing_inputs": list(map(show, result.missing.inputs)) if result.missing else [],
        "no_rule": list(map(no_rule_for, result.missing.valueless)) if result.missing else [],
        "reasons": list(map(reason_json, result.reasons)),
        "values": [
            {"value": example.value or None, "situation": situation(example.situation)} for example in result.examples
        ],
        "every_value": result.has_every_value,
        "conflict": _attempt_json(result.conflict, situation) if result.conflict else None,
        "evidence": [
            {
                "subject": ruling.subject or None,
                "verdict": ruling.verdict,
                "attempts": [_attempt_json(attempt, situation) for attempt in ruling.attempts],
            }
            for ruling in result.rulings
        ],
        "account": account_json(result) if result.scene else None,
    }


def account_json(result: Result) -> Json:
    """A point names its attempt by number: the conflict first, then those of `evidence`."""
    account, scene = account_of(result), result.scene or Scene(None)
    numbers = {id(attempt): number for number, attempt in enumerate(result.attempts)}

    def point_json(point: Point) -> Json:
        proof = point.attempt and point.attempt.proof
        board = proof and board_of(proof, scene.cells, scene.families)
        return {
            "text": point.text,
            "drawing": _drawing_json(point.drawing) if point.drawing else None,
            "attempt": numbers.get(id(point.attempt)),
            "board": _board_json(board) if board else None,
            "warns_of": point.warns_of or None,
            "remarks": [remark._asdict() | {"premise": remark.premise or None} for remark in point.remarks],
            "invoice": [line._asdict() | {"premise": line.premise or None} for line in point.invoice],
        }

    sections = [
        {
            "subject": section.subject or None,
            "verdict": section.verdict,
            "caption": section.caption,
            "points": list(map(point_json, section.points)),
        }
        for section in account.sections
    ]
    return {"solution": point_json(account.solution) if account.solution else None, "sections": sections}


def _drawing_json(drawing: Drawing) -> Json:
    return {
        "title": drawing.title,
        "grids": list(map(_grid_json, drawing.grids)),
        "notes": list(drawing.notes),
        "compared_with": drawing.compared_with or None,
    }


def _grid_json(grid: Grid) -> Json:
    return {"title": grid.title, "rows": [[box._asdict() for box in row] for row in grid.rows]}


def _board_json(board: Board) -> Json:
    fills = [[fill._asdict() | {"box": fill.box._asdict()} for fill in step] for step in board.fills]
    return {"grids": list(map(_grid_json, board.grids)), "fills": fills}


def _rereading_json(rereading: Rereading) -> Json:
    return {
        "label": rereading.label,
        "formula": show(rereading.alternative.formula),
        "english": in_words(rereading.alternative),
        "answer": answer_json(rereading.answer),
    }


def _offer_json(offer: Offer) -> Json:
    return {"answer": offer.answer, "given": list(map(show, offer.given)), "english": offer.english}


def reason_json(reason: Reason) -> Json:
    rules = [
        {
            "premise": rule.premise.label,
            "state": rule.state,
            "conclusion": show(rule.conclusion),
            "because": show(rule.because),
            "witness": show(rule.witness) if rule.witness else None,
            "exceptions": list(rule.exceptions),
            "text": in_a_sentence(rule),
        }
        for rule in reason.rules
    ]
    head = {"subject": show(reason.subject), "holds": reason.holds, "closed": reason.is_closed, "text": heading(reason)}
    return {**head, "rules": rules, "omitted": reason.omitted}


def _attempt_json(attempt: Attempt, situation: Callable[[Countermodel], object]) -> Json:
    data: Json = {"goal": show(attempt.goal), "status": attempt.status}
    if attempt.status == "proved":
        data |= {"premises": [premise.label for premise in attempt.premises], "minimal": attempt.is_minimal}
    if attempt.derivation:
        data["derivation"] = [
            {"formula": show(line.formula), "premise": line.premise.label, "parents": list(line.parents)}
            for line in attempt.derivation
        ]
    if attempt.opposed:
        data["opposed"] = [{"formula": show(line.formula), "premise": line.premise.label} for line in attempt.opposed]
    if attempt.proof:
        data["proof"] = proof_json(attempt.proof)
    if attempt.countermodel:
        data["countermodel"] = situation(attempt.countermodel)
    if attempt.reason:
        data["reason"] = attempt.reason
    return data


def proof_json(proof: Proof) -> Json:
    steps = [
        {
            "formula": show(step.formula),
            "english": step.english,
            "rule": step.rule,
            "premise": step.premise.label if step.premise else None,
            "premise_english": (step.premise and step.premise.english) or None,
            "parents": list(step.parents),
            "substitution": {variable: show(term) for variable, term in step.substitution.items()},
            "premises": [step.premise.label] if step.premise else [],
            "claim": show(step.claim or step.formula),
            "depth": step.depth,
            "cites": citations(step, proof.steps),
            "cells": list(map(_cell_json, step.cells)),
        }
        for step in proof.steps
    ]
    return {"kind": proof.kind, "steps": steps, "notes": list(proof.notes)}


def _cell_json(cell: CellState) -> Json:
    return {
        "name": cell.symbol.name,
        "args": list(cell.args),
        "left": list(cell.left),
        "ruled_out": list(cell.ruled_out),
    }


def countermodel_json(model: Countermodel) -> Json:
    return {
        "individuals": {sort: list(names) for sort, names in model.individuals.items()},
        "tables": [
            {
                "name": symbol.name,
                "kind": symbol.kind,
                "params": [sort.name for sort in symbol.params],
                "rows": [{"args": list(row), "value": value} for row, value in table.items()],
            }
            for symbol, table in model.tables.items()
        ],
        "evaluated": model.is_evaluated,
    }
