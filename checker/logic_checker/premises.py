"""What answers are drawn from."""

from collections.abc import Sequence
from dataclasses import field, replace

from logic_checker.diagnostics import Place, listed
from logic_checker.formulas import Expr, Symbol, conjunction, show
from logic_checker.rules import Rule, rules_of
from logic_checker.sorts import Sort
from logic_grammar.syntax import immutable


@immutable
class OtherReading:
    """Another reading of a premise or a query; `place` is that of its formula."""

    formula: Expr
    english: str
    place: Place


@immutable
class Premise:
    """A fact, a rule, an assumption or a `given`; `place` is that of its formula.

    One that the author gave no label has one made from where it stands, such as `line 7` or `given`.
    """

    label: str
    formula: Expr
    english: str
    place: Place
    is_labelled: bool = True
    is_assumption: bool = False
    alternatives: tuple[OtherReading, ...] = ()
    # The labels after `overrides`.
    overrides: tuple[str, ...] = ()
    # Every premise that is not a default overrides it, wherever that concludes about the same thing.
    is_default: bool = False
    # For a row of a table, the label of that table, and where that label stands.
    table: str = ""
    table_place: Place | None = None
    # The rest are set only by the passes of a `Program`. These rules override it, and its formula has their guards.
    exceptions: tuple["Premise", ...] = ()
    # Where a pass has changed it: the rules that it now stands for, and the formula that its author wrote.
    rewritten: tuple[Rule, ...] = field(default=(), hash=False)
    written: Expr | None = None
    # Nobody wrote it: it spells out what a declaration means, and `place` is that declaration's.
    is_implied: bool = False
    # The predicate or the sort of which it says that there is no more.
    closes: Symbol | Sort | None = None

    def read_as(self, alternative: OtherReading) -> "Premise":
        return replace(self, formula=alternative.formula, place=alternative.place)

    @property
    def text(self) -> str:
        """Its formula as the author wrote it, and never the one that was made for a prover."""
        if self.is_default:
            return f"{show(self.written or self.formula)}, by default"
        labels = dict.fromkeys(each.table or each.label for each in self.exceptions)
        unless = labels and f", unless {listed(labels, 'or')} applies"
        return "" if self.is_implied else f"{show(self.written or self.formula)}{unless or ''}"

    @property
    def is_defeasible(self) -> bool:
        """Whether it closes something or is among rules with exceptions, which a further premise could change."""
        return bool(self.closes or self.exceptions or self.overrides or self.is_default)

    @property
    def rules(self) -> Sequence[Rule]:
        """Its rules, one for each thing that it concludes. Together they say just what its formula does."""
        return self.rewritten if self.written else rules_of(self.formula)

    def with_rules(self, rules: Sequence[Rule]) -> "Premise":
        """A copy whose formula, for a prover, is that of `rules`. A reader is still shown the one in `written`."""
        formula = conjunction(rule.formula for rule in rules)
        return replace(self, formula=formula, rewritten=tuple(rules), written=self.written or self.formula)
