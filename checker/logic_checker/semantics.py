"""The ways to read a file. Other code asks a semantics what it allows and how it answers, never which one it is."""

from dataclasses import dataclass

from logic_checker.formulas import Expr, Symbol
from logic_checker.rules import forward_rules, require_plain


@dataclass(frozen=True)
class Semantics:
    name: str
    # Premises are rules that fire only as they are written. Otherwise all that is true in every situation follows.
    fires_forwards: bool = False
    # A contradiction touches only the facts that it reaches. Otherwise it proves everything.
    has_local_conflicts: bool = False
    # The declared constants are all different, and there is nobody else.
    names_everyone: bool = False
    # Every predicate holds only where a premise concludes it.
    closes_everything: bool = False

    def closes(self, symbol: Symbol) -> bool:
        """Whether the symbol is a closed predicate, by its declaration or by this semantics."""
        return symbol.kind == "pred" and (symbol.is_closed or self.closes_everything)

    def require_allowed(self, formula: Expr, *, is_premise: bool) -> None:
        """Raises `NotARuleError` if this semantics has no meaning for the formula."""
        if self.fires_forwards:
            (forward_rules if is_premise else require_plain)(formula)


CLASSICAL = Semantics("classical")
RULES = Semantics("rules", fires_forwards=True, has_local_conflicts=True, names_everyone=True)
CLOSED = Semantics("closed", names_everyone=True, closes_everything=True)
# No file can choose this. It fires rules as `rules` does, but presumes nothing about names, so it is sound classically.
CHAINING = Semantics("chaining", fires_forwards=True)
SEMANTICS = {each.name: each for each in (CLASSICAL, RULES, CLOSED)}
