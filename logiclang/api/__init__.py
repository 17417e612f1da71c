"""The public API, one module a job. Whatever `__all__` lists here is a name of `logiclang`.

Each function dresses one operation, and returns plain data of its own, so that the engine's types stay free to change.
It imports the engine when it is called, so that a program loads only the parts that it uses.
"""

from logic_engine.evidence.public import Alternative, Cell, Offer, Reason, RuleOutcome, Step
from logic_engine.runtime.errors import LogicError
from logiclang.api.auditing import (
    ChangedQuestion,
    Comparison,
    Difference,
    Fact,
    Marked,
    audit_file,
    audit_text,
    diff_files,
    diff_texts,
    mark_files,
)
from logiclang.api.cases import CaseAnswer, CaseReport, CellError, run_file, run_text
from logiclang.api.checking import check_file, check_files, check_text, check_texts, format_text
from logiclang.api.converting import Exported, Imported, export_text, import_file, import_records, import_text
from logiclang.api.evaluating import Evaluation, Row, evaluate
from logiclang.api.evidence import Proof, Situation
from logiclang.api.grading import Grade, GradedClaim, GradedStep, grade_text
from logiclang.api.models import Endpoint
from logiclang.api.planning import Change, Planning, plan_text, replan_text
from logiclang.api.problem_sets import Published, Variant, Varied, export_records, vary
from logiclang.api.reports import Diagnostic, Report, Result
from logiclang.api.traces import Plan, PlanStep
from logiclang.api.translating import Remark, Translation, translate_text

__all__ = [
    "Alternative",
    "CaseAnswer",
    "CaseReport",
    "Cell",
    "CellError",
    "Change",
    "ChangedQuestion",
    "Comparison",
    "Diagnostic",
    "Difference",
    "Endpoint",
    "Evaluation",
    "Exported",
    "Fact",
    "Grade",
    "GradedClaim",
    "GradedStep",
    "Imported",
    "LogicError",
    "Marked",
    "Offer",
    "Plan",
    "PlanStep",
    "Planning",
    "Proof",
    "Published",
    "Reason",
    "Remark",
    "Report",
    "Result",
    "Row",
    "RuleOutcome",
    "Situation",
    "Step",
    "Translation",
    "Variant",
    "Varied",
    "audit_file",
    "audit_text",
    "check_file",
    "check_files",
    "check_text",
    "check_texts",
    "diff_files",
    "diff_texts",
    "evaluate",
    "export_records",
    "export_text",
    "format_text",
    "grade_text",
    "import_file",
    "import_records",
    "import_text",
    "mark_files",
    "plan_text",
    "replan_text",
    "run_file",
    "run_text",
    "translate_text",
    "vary",
]
