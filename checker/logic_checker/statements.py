"""Checks one statement against the declarations. The result holds until the text or a name that it uses changes."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from logic_checker import formulas as typed
from logic_checker.bare_dates import with_bare_dates
from logic_checker.codes import CODES
from logic_checker.declarations import UNKNOWN, Declared, Namespace
from logic_checker.diagnostics import Finding, unknown_name
from logic_checker.expectations import Written, expected_answer
from logic_checker.expressions import ExpressionChecker, Mention
from logic_checker.formulas import TRUE, Bind, Expr, sort_of
from logic_checker.overriding import default_faults
from logic_checker.plans import shape_faults, supposition_faults
from logic_checker.question_forms import offering_value, question_form, value_query
from logic_checker.rules import NotARuleError
from logic_checker.semantics import Semantics
from logic_checker.sorts import DATE, INT, REAL
from logic_checker.suspicions import (
    closed_twins,
    fractions_for_integers,
    is_tautology,
    suspicious_bindings,
    suspicious_numbers,
    thousands_commas,
    unconcluded_demands,
)
from logic_checker.tables import check_table
from logic_checker.theory import Answer, ValueOf, asked_by
from logic_grammar import syntax
from logic_grammar.syntax import Name
from logic_grammar.text import Span
from logic_grammar.words import QUESTION_WORDS


class LabelUse(NamedTuple):
    name: Name
    wanted: Literal["premise", "query"]


class CheckedStatement(NamedTuple):
    """The result of checking one statement. Its spans count from the statement's start."""

    # By the span of their syntax. A formula with an error in it is left out.
    formulas: Mapping[Span, Expr]
    findings: tuple[Finding, ...]
    mentions: tuple[Mention, ...]
    # The symbols and sorts that it names, declared or not.
    uses: frozenset[tuple[Namespace, str]]
    label: Name | None
    label_uses: tuple[LabelUse, ...]
    expected: Answer | None
    # Whether it may have a part that the engine writes out case by case, such as a `count`.
    has_cases: bool = False
    # Whether it has a `<->` that could be meant to define either of its sides. See `suspicions.closed_twins`.
    has_twins: bool = False


def check_statement(statement: syntax.Statement, declared: Declared, semantics: Semantics) -> CheckedStatement:
    return _plain_fact(statement, declared) or check_in_full(statement, declared, semantics)


def _plain_fact(statement: syntax.Statement, declared: Declared) -> CheckedStatement | None:
    """The fast path for a premise that is one ground literal. Returns `None` for any that needs `check_in_full`."""
    if not isinstance(statement, syntax.Premise) or statement.alternatives or statement.overrides:
        return None
    if statement.is_default:
        return None
    if not (statement.formula and (literal := plain_literal(statement.formula, declared))):
        return None
    formula, mentions = literal
    uses = frozenset([(mention.namespace, mention.name) for mention in mentions])
    if label := statement.label:
        mentions.append(Mention("label", label.text, label.span))
    return CheckedStatement({statement.formula.span: formula}, (), tuple(mentions), uses, label, (), None)


def check_in_full(statement: syntax.Statement, declared: Declared, semantics: Semantics) -> CheckedStatement:
    question = _question_of(statement)
    checker = _StatementChecker(declared.within(question.text) if question else declared, semantics)
    checker.check(statement)
    if question:
        checker.note_members(statement, question.text)
    return CheckedStatement(
        checker.formulas,
        tuple(checker.findings),
        tuple(checker.mentions),
        frozenset(checker.uses),
        checker.label,
        tuple(checker.label_uses),
        checker.expected,
        checker.expressions.has_cases,
        checker.has_twins,
    )


def _question_of(statement: syntax.Statement) -> Name | None:
    """The label of the question whose own members the statement can name."""
    if isinstance(statement, syntax.Question):
        return statement.label
    return statement.query if isinstance(statement, syntax.Plan) else None


class _StatementChecker:
    """Checks one statement, and collects in its attributes the fields of a `CheckedStatement`."""

    def __init__(self, declared: Declared, semantics: Semantics) -> None:
        self.declared = declared
        self.semantics = semantics
        self.expressions = ExpressionChecker(declared, semantics.closes_everything)
        self.findings = self.expressions.findings
        self.mentions = self.expressions.mentions
        self.formulas: dict[Span, Expr] = {}
        self.uses: set[tuple[Namespace, str]] = set()
        self.label: Name | None = None
        self.label_uses: list[LabelUse] = []
        self.expected: Answer | None = None
        self.has_twins = False

    def check(self, statement: syntax.Statement) -> None:
        match statement:
            case syntax.Broken(code, message, hint):
                self.findings.append(Finding(code, message, statement.span, hint))
            case syntax.SortDecl(name, parent, members):
                self._mention("sort", name, parent)
                items = members.items if isinstance(members, syntax.Members) else ()
                self._mention("symbol", *(item for item in items if isinstance(item, Name)))
                self.findings += thousands_commas(items)
            case syntax.SymbolDecl(_, names, params, result):
                self._mention("symbol", *names)
                self._mention("sort", *params, result)
                if statement.is_closed and self.semantics.fires_forwards:
                    message = "Under `rules`, `not P` holds only where it is derived, so no predicate is closed."
                    self.findings.append(Finding("not-a-rule", message, statement.span, "Use `semantics closed`."))
            case syntax.Premise():
                self._overrides(statement)
                for reading in syntax.holders(statement):
                    self._formula(reading, "premise")
                if statement.is_default:
                    self.findings += default_faults(self.formulas)
            case syntax.Table():
                self._table(statement)
            case syntax.Question():
                self._question(statement)
            case syntax.Plan():
                self._plan(statement)
        if isinstance(statement, syntax.Premise | syntax.Table | syntax.Question | syntax.Plan):
            self.label = statement.label
            self.uses = {(m.namespace, m.name) for m in self.mentions if m.namespace in ("sort", "symbol")}
            # A declaration of that name would take the place of a built-in one.
            self.uses |= {("symbol", m.name) for m in self.mentions if m.namespace == "built-in"}
            self._mention("label", self.label, *(use.name for use in self.label_uses))

    def note_members(self, statement: syntax.Statement, question: str) -> None:
        """Turns each mention of a question's own member into that of a variable, as no other question can name it.

        It also records that the statement depends on that question's members.
        """
        self.uses.add(("label", question))
        if members := self.declared.members.get(question):
            givens = statement.members if isinstance(statement, syntax.Question) else ()
            binders = {name.text: name.span for given in givens for name in given.names}
            self.mentions[:] = [
                Mention("variable", each.name, each.span, binders.get(each.name), members[each.name].result)
                if each.namespace == "symbol" and each.name in members
                else each
                for each in self.mentions
            ]

    def _mention(self, namespace: Namespace, *names: Name | None) -> None:
        self.mentions += [Mention(namespace, name.text, name.span) for name in names if name]

    def _formula(
        self,
        holder: syntax.Holder,
        role: Literal["premise", "query", "step", "option"],
    ) -> None:
        """Checks the formula of `holder`. One with no error is put in `formulas`, and is then searched for warnings."""
        expr = holder.formula
        if expr is None:
            hint = "Write one, or run `logic translate`."
            self.findings.append(
                Finding("untranslated", "This English has no formula yet.", (holder.english or holder).span, hint)
            )
            return
        first_finding, first_mention = len(self.findings), len(self.mentions)
        if role == "query":
            expr = question_form(expr, self.declared.symbols)
            if isinstance(expr, syntax.Op) and expr.op in QUESTION_WORDS:
                self.mentions.append(
                    Mention("built-in", expr.op, Span(expr.span.start, expr.span.start + len(expr.op)))
                )
        formula = self.expressions.formula(expr, modals_allowed=role == "option")
        mentions = self.mentions[first_mention:]
        found = self.findings[first_finding:]
        has_numbers = self.expressions.has_integers
        if found or has_numbers:
            found = with_bare_dates(found, expr, "date" in self.declared.symbols)
        self.findings[first_finding:] = offering_value(found, expr, self.declared.symbols) if role == "query" else found
        if not self._is_sound(self.findings[first_finding:], mentions):
            return
        self.formulas[expr.span] = formula
        if not self._is_allowed(formula, expr.span, is_premise=role == "premise"):
            return
        if any(mention.namespace == "variable" for mention in mentions):
            self.findings += suspicious_bindings(expr, mentions)
        if has_numbers:
            self.findings += suspicious_numbers(expr)
        if role == "premise":
            self.findings += fractions_for_integers(formula, expr.span)
        if isinstance(formula, Bind) and formula.op == "which" and formula.variables[0].sort in (INT, REAL, DATE):
            message = "`which` tries only named individuals, so it finds no number or date."
            hint = "Ask for the `value` of a term, or over a range such as `sort Age = 0..120`."
            meant = value_query(expr, self.declared.symbols)
            self.findings.append(Finding("suspicious-formula", message, expr.span, hint, meant))
        if role == "premise" and (self.semantics.closes_everything or self._names_a_closed_predicate(mentions)):
            self.findings += unconcluded_demands(formula, expr.span, self.semantics)
            self.has_twins |= any(closed_twins(formula, self.semantics))
        # `fact true  ::: …` is how a sentence that only sets the scene is written down.
        if role == "premise" and is_tautology(formula) and not (formula == TRUE and holder.english):
            message = "This premise is true whatever the facts are, so it says nothing."
            self.findings.append(Finding("suspicious-formula", message, expr.span, "Check its negations and names."))

    def _names_a_closed_predicate(self, mentions: Iterable[Mention]) -> bool:
        return any(each.namespace == "symbol" and self.declared.symbols[each.name].is_closed for each in mentions)

    def _overrides(self, statement: syntax.Premise | syntax.Table) -> None:
        self.label_uses += [LabelUse(label, "premise") for label in statement.overrides]

    def _table(self, table: syntax.Table) -> None:
        self._overrides(table)
        rules = check_table(table, self.expressions)
        if self._is_sound(self.findings, self.mentions):
            self.formulas |= rules
            for span, rule in rules.items():
                if not self._is_allowed(rule, span, is_premise=True):
                    return
                self.findings += fractions_for_integers(rule, span)

    def _is_sound(self, findings: Iterable[Finding], mentions: Iterable[Mention]) -> bool:
        """Whether there is no static error among `findings`, and no name in `mentions` whose fault is elsewhere."""
        has_error = any(CODES[finding.code].is_static_error for finding in findings)
        return not has_error and all(map(self._is_resolved, mentions))

    def _is_allowed(self, formula: Expr, span: Span, *, is_premise: bool) -> bool:
        """Whether the file's semantics has a meaning for the formula. If not, this reports it."""
        try:
            self.semantics.require_allowed(formula, is_premise=is_premise)
        except NotARuleError as error:
            self.findings.append(Finding("not-a-rule", str(error), span, "Rewrite it, or use `semantics classical`."))
            return False
        return True

    def _is_resolved(self, mention: Mention) -> bool:
        """False for a name whose fault was reported elsewhere: earlier in the statement, or at its declaration."""
        if mention.namespace == "sort":
            return self.declared.sorts.get(mention.name, UNKNOWN) is not UNKNOWN
        if mention.namespace == "symbol":
            symbol = self.declared.symbols.get(mention.name)
            return bool(symbol and all(sort is not UNKNOWN for sort in (*symbol.params, symbol.result)))
        return True

    def _local_labels(self, labels: Iterable[Name]) -> dict[str, Span]:
        """Records the labels of options or steps, reports duplicates, and returns the span of each one's first use."""
        first: dict[str, Span] = {}
        for label in labels:
            self.mentions.append(Mention("local", label.text, label.span, first.setdefault(label.text, label.span)))
            if first[label.text] != label.span:
                message = f"The label `{label.text}` is already taken."
                self.findings.append(
                    Finding("duplicate-name", message, label.span, "Rename one.", first=first[label.text])
                )
        return first

    def _mention_local(self, name: Name, labels: Mapping[str, Span]) -> None:
        self.mentions.append(Mention("local", name.text, name.span, labels.get(name.text)))

    def _question(self, question: syntax.Question) -> None:
        for members in question.members:
            self._mention("symbol", *members.names)
            self._mention("sort", members.result)
        if question.keyword == "query" or not question.options:
            self._formula(question, "query")
        for alternative in question.alternatives:
            self._formula(alternative, "query")
        for given in question.givens:
            self._formula(given, "premise")
        for option in question.options:
            self._formula(option, "option")
        options = self._local_labels(option.label for option in question.options)
        self.label_uses += [LabelUse(label, "premise") for without in question.withouts for label in without.labels]
        if question.expect:
            self._expect(question, question.expect.answer, options)

    def _expect(self, question: syntax.Question, answer: Written, options: Mapping[str, Span]) -> None:
        formula = self.formulas.get(question.formula.span) if question.formula else None
        self.expected, findings = expected_answer(question, formula, answer, self.declared)
        self.findings += findings
        if isinstance(answer, syntax.Members):
            self._mention("symbol", *(item for item in answer.items if isinstance(item, Name)))
        elif isinstance(answer, Name) and answer.text in options:
            self._mention_local(answer, options)
        elif isinstance(answer, Name) and self._can_be_the_value(answer.text, formula):
            self._mention("symbol", answer)

    def _can_be_the_value(self, name: str, formula: Expr | None) -> bool:
        """Whether `name` is an individual that could answer the query `formula`, which must ask for a `value`."""
        asks, symbol = asked_by(formula), self.declared.symbols.get(name)
        if not (isinstance(asks, ValueOf) and symbol and symbol.kind in ("const", "member")):
            return False
        return symbol.result == sort_of(asks.term).root and (symbol.kind == "member" or symbol.result.is_open)

    def _plan(self, plan: syntax.Plan) -> None:
        self.label_uses.append(LabelUse(plan.query, "query"))
        steps = self._local_labels(step.label for step in plan.steps)
        for step in plan.steps:
            self._formula(step, "step")
            self.label_uses += [LabelUse(label, "premise") for label in step.cites]
            for earlier in (*step.after, *step.discharges):
                self._mention_local(earlier, steps)
                if earlier.text not in steps:
                    hint = f"`{'after' if earlier in step.after else 'discharges'}` names steps of this plan; "
                    hint += "premises go after `by`."
                    self.findings.append(unknown_name("step", earlier.text, earlier.span, (), hint))
        for row in plan.matrix.rows if plan.matrix else ():
            if row.label:
                self._mention_local(row.label, steps)
        if len(steps) == len(plan.steps):
            self.findings += [*shape_faults(plan), *supposition_faults(plan, self.semantics)]


def plain_literal(expr: syntax.Expr, declared: Declared) -> tuple[typed.Expr, list[Mention]] | None:
    """The typed form and the mentions of a ground literal with no fault, such as `not Likes(ann, bob)`, or `None`.

    Any semantics allows such a formula, with no warning.
    """
    if isinstance(expr, syntax.Op) and expr.op == "not":
        inner = plain_literal(expr.args[0], declared) if isinstance(expr.args[0], syntax.Apply) else None
        return inner and (typed.Op("not", (inner[0],)), inner[1])
    if not isinstance(expr, syntax.Apply):
        return None
    symbol = declared.symbols.get(expr.name.text)
    if not symbol or symbol.kind != "pred" or len(symbol.params) != len(expr.args):
        return None
    terms, mentions = [], [_mention(symbol.name, expr.name.span)]
    for arg, sort in zip(expr.args, symbol.params, strict=True):
        if isinstance(arg, syntax.Number):
            term: typed.Expr | None = typed.Number(arg.value)
        elif isinstance(arg, syntax.Apply) and not arg.args:
            term = declared.individuals.get(arg.name.text)
            mentions.append(_mention(arg.name.text, arg.name.span))
        else:
            return None
        if not term or sort is UNKNOWN or not typed.fits(term, sort):
            return None
        terms.append(term)
    return typed.Apply(symbol, tuple(terms)), mentions


@lru_cache(maxsize=4096)
def _mention(name: str, span: Span) -> Mention:
    """Many facts have the same name at the same offset, and can share one."""
    return Mention("symbol", name, span)
