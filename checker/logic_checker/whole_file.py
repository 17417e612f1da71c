"""The faults that no one statement shows, such as a cycle of rules through a negation.

They are defined on a theory, and assembling that of a long file would take far longer than a keystroke may. So each
search first picks the few statements that could be at fault, and assembles only those.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import compress
from operator import not_
from typing import TYPE_CHECKING

from logic_checker.assembly import counts_too_large, lists_too_long
from logic_checker.diagnostics import Diagnostic
from logic_checker.formulas import TRUE, Apply, Expr, Symbol, symbols_in
from logic_checker.graphs import components
from logic_checker.ledger import Entry
from logic_checker.overriding import override_faults
from logic_checker.program import Dependency, Program, dependencies_in
from logic_checker.question_forms import counting_faults
from logic_checker.rules import Rule
from logic_checker.statements import CheckedStatement
from logic_checker.suspicions import closed_twins
from logic_checker.tables import table_and_row
from logic_grammar import syntax

if TYPE_CHECKING:
    from logic_checker.checker import Checked


class WholeFileFaults:
    """Puts the whole-file faults of `checked` in `found`. With `previous`, from before an edit, it redoes little."""

    def __init__(self, checked: "Checked", previous: "WholeFileFaults | None" = None) -> None:
        ledger, semantics = checked.ledger, checked.semantics
        # What follows is kept by the `id` of a statement's result, and holding the results keeps those from reuse.
        self._results = ledger.results
        self._dependencies: dict[int, frozenset[Dependency]] = {}
        self._graph: frozenset[Dependency] = frozenset()
        self._doubtful: set[str] = set()
        notable = list(ledger.notable())
        exceptions = [entry for entry in notable if _is_exception(entry[1].statement)]
        self.found = [*_too_large(checked, notable)]
        self.found += (fault for entry in notable if entry[2].has_twins for fault in _turned_round(checked, entry))
        ranking = list(_ranking_faults(checked, exceptions, previous))
        self.found += ranking
        self._is_ranking_sound = not (ranking or ledger.repeats_a_label())
        if semantics.fires_forwards:
            can_loop = bool(exceptions) or any(_is_default(block.statement) for _, block, _ in notable)
        else:
            can_loop = semantics.closes_everything or any(each.is_closed for each in checked.declared.symbols.values())
        if can_loop and all(fault.code != "limit" for fault in ranking):
            self._update_graph(checked, previous)
            self.found += _loop_faults(checked, self._doubtful)

    def changed_labels(self, checked: "Checked") -> set[str] | None:
        """The labels of the statements that are new in `checked`, or `None` if all its exceptions must be looked at."""
        if not self._is_ranking_sound or checked.ledger.repeats_a_label():
            return None
        results = checked.ledger.results
        new = compress(results, map(not_, map(set(map(id, self._results)).__contains__, map(id, results))))
        return {result.label.text for result in new if result.label}

    def _update_graph(self, checked: "Checked", previous: "WholeFileFaults | None") -> None:
        """Sets the dependency graph of the closed predicates, and in `_doubtful` those whose loops may be at fault.

        Only the statements that `previous` did not have are read again.
        """
        identities, known = list(map(id, self._results)), previous._dependencies if previous else {}
        # Like the ledger, this leaves the loops over all statements to Python's own C code.
        each_ones = list(map(known.get, identities))
        for index in [index for index, found in enumerate(each_ones) if found is None]:
            each_ones[index] = _dependencies_of(checked.ledger.entry(index), checked)
        self._dependencies = dict(zip(identities, each_ones, strict=True))  # type: ignore[arg-type]
        self._graph = frozenset().union(*filter(None, each_ones))
        is_same = previous and previous._graph == self._graph
        self._doubtful = previous._doubtful if previous and is_same else _in_doubtful_loops(self._graph)


def _is_exception(statement: syntax.Statement) -> bool:
    return isinstance(statement, (syntax.Premise, syntax.Table)) and bool(statement.overrides)


def _is_default(statement: syntax.Statement) -> bool:
    return isinstance(statement, syntax.Premise) and statement.is_default


def _too_large(checked: "Checked", notable: Sequence[Entry]) -> Iterator[Diagnostic]:
    """What has too many cases to write out or to count, once the individuals of the whole file are known."""
    with_cases = [entry for entry in notable if entry[2].has_cases]
    for entry in with_cases if checked.semantics.closes_everything else ():
        if all(finding.code != "limit" for finding in entry[2].findings):
            yield from counts_too_large(entry, checked.signature)
    if checked.declared.members:
        yield from lists_too_long(with_cases, checked.declared)
    if counting := [e for e in notable if isinstance(e[1].statement, syntax.Question) and "solutions" in e[1].text]:
        yield from counting_faults(checked.theory_of(counting))


def _turned_round(checked: "Checked", entry: Entry) -> Iterator[Diagnostic]:
    """Warns of a `P <-> Q` which the rest of the file takes to conclude the closed predicate `Q`, and not `P`.

    Either another rule concludes `P`, or `Q` is used and never concluded, and `P` is not used. Beside `age < 16 ->
    Young`, the premise `Young <-> Free` does not make a child free. It proves that nobody is a child.
    """
    others = [each for each in checked.entries if each[1] is not entry[1]]
    for premise in checked.theory_of([entry]).premises:
        for left, right in closed_twins(premise.formula, checked.semantics):
            names = {("symbol", left.name), ("symbol", right.name)}
            rest = checked.theory_of([e for e in others if not names.isdisjoint(e[2].uses)])
            givens = (given for question in rest.questions for given in question.givens)
            rules = [rule for each in (*rest.premises, *givens) if not each.is_default for rule in each.rules]
            used = symbols_in([*rest.asked(), *(rule.body for rule in rules)])
            is_unfed = right in used and left not in used and not _concludes(rules, right)
            if is_unfed or _concludes((rule for rule in rules if rule.body != TRUE), left):
                yield Diagnostic(
                    "suspicious-formula",
                    f"This `<->` defines `{left.name}`, on its left, and does not conclude `{right.name}`, which is "
                    f"closed. So `{right.name}` is false unless another premise concludes it, and that settles "
                    f"`{left.name}`.",
                    premise.place,
                    f"To define `{right.name}`, swap the two sides. To give `{left.name}` one more ground, use `->`.",
                )


def _concludes(rules: Iterable[Rule], predicate: Symbol) -> bool:
    return any(isinstance(rule.head, Apply) and rule.head.symbol == predicate for rule in rules)


def _ranking_faults(
    checked: "Checked", exceptions: Sequence[Entry], previous: WholeFileFaults | None
) -> Iterable[Diagnostic]:
    """The faults in `overrides`, among the statements in `exceptions` and all that they override.

    Where `previous` had none, a new one involves a statement that has changed, so the search starts from those alone.
    """
    if not exceptions:
        return ()
    changed = previous.changed_labels(checked) if previous else None
    cited = {id(result): _cited(result) for _, _, result in exceptions}
    below = {result.label.text: cited[id(result)] for _, _, result in exceptions if result.label}
    suspects = {
        id(result)
        for _, _, result in exceptions
        if changed is None or not result.label or not changed.isdisjoint([result.label.text, *cited[id(result)]])
    }
    wanted: set[str] = set()
    pending = [label for suspect in suspects for label in cited[suspect]]
    while pending:
        if (label := pending.pop()) not in wanted:
            wanted.add(label)
            pending += below.get(label, ())
    if not suspects:
        return ()
    entries = [e for e in checked.entries if id(e[2]) in suspects or (e[2].label and e[2].label.text in wanted)]
    return override_faults(checked.theory_of(entries).premises)


def _cited(result: CheckedStatement) -> list[str]:
    """The labels that a statement names, and the tables of those that are rows."""
    labels = [use.name.text for use in result.label_uses]
    return [*labels, *(row[0] for label in labels if " row " in label and (row := table_and_row(label)))]


def _dependencies_of(entry: Entry, checked: "Checked") -> frozenset[Dependency]:
    _, block, result = entry
    statement = block.statement
    stated: Iterable[Expr | None] = ()
    if isinstance(statement, (syntax.Premise, syntax.Table)):
        stated = result.formulas.values()
    elif isinstance(statement, syntax.Question):
        stated = (result.formulas.get(given.formula.span) for given in statement.givens)
    is_exception, is_default = _is_exception(statement), _is_default(statement)
    return frozenset(
        dependency
        for formula in filter(None, () if _is_no_rule(result) else stated)
        for dependency in dependencies_in(formula, checked.semantics, is_exception=is_exception, is_default=is_default)
    )


def _is_no_rule(result: CheckedStatement) -> bool:
    return any(finding.code == "not-a-rule" for finding in result.findings)


def _in_doubtful_loops(graph: Collection[Dependency]) -> set[str]:
    """The predicates of each loop that has a dependency which is not harmless."""
    doubts = [(head, used) for head, used, is_harmless in graph if not is_harmless]
    edges = defaultdict(list)
    for head, used, _ in graph if doubts else ():
        edges[head].append(used)
    loops = components(dict(edges))
    loop_of = {name: number for number, loop in enumerate(loops) for name in loop}
    doubtful = {loop_of[head] for head, used in doubts if loop_of[head] == loop_of[used]}
    return {name for number in doubtful for name in loops[number]}


def _loop_faults(checked: "Checked", doubtful: Collection[str]) -> Iterable[Diagnostic]:
    """The `Program.faults` of just the statements that name a `doubtful` predicate or override another."""
    if not doubtful:
        return ()
    names = {("symbol", name) for name in doubtful}
    # An exception about another predicate can still pass on what it overrides.
    entries = [e for e in checked.entries if not names.isdisjoint(e[2].uses) or _is_exception(e[1].statement)]
    theory = checked.theory_of([entry for entry in entries if not _is_no_rule(entry[2])])
    readings = [premise.read_as(other) for premise in theory.premises for other in premise.alternatives]
    givens = [given for question in theory.questions for given in question.givens]
    return Program(theory, [*theory.premises, *readings, *givens]).faults()
