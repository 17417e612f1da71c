"""Reads a model's replies as declarations and a reading for each sentence. They are parsed, and never run."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.question_forms import question_form
from logic_checker.semantics import SEMANTICS
from logic_engine.llm.replies import plain_lines, unquoted
from logic_engine.translation.slots import BACKGROUND, Declaration, Slot, SlotReply
from logic_engine.translation.writing import Addition
from logic_grammar import syntax
from logic_grammar.parser import parse_formula, parse_statement
from logic_grammar.words import QUESTION_WORDS

_DECLARATION = re.compile(r"(sort|const|pred|func|closed\s+(?:pred|sort))\s")
_SKIP = re.compile(r"(?i:skip)(?:\s*[:,.–—-]\s*|\s+|$)(.*)")
# `S3:`, `S3b:`, `S3, S4:` or `S3-S6:`, perhaps with the slot's kind or an exception before the colon.
_TAGGED = re.compile(
    r"(?P<tags>[Ss]\d{1,6}[a-z]?(?:\s*(?:[,+–-]|and)\s*S\d{1,6}[a-z]?)*)"
    r"\s*(?:\([^()]*\))?\s*(?::(?!:)|(?=overrides ))\s*(.*)"
)
_CLAUSE = re.compile(r"(given|without|alternative|overrides)[:\s]\s*(.*)")
_CLAUSES_OF = {
    "premise": ("alternative", "overrides"),
    "query": ("alternative", "given", "without"),
    "question": ("given", "without"),
}
_ASSUMPTION = re.compile(r"(?i:assume)[:\s]\s*(.+)|(A\d+)\s*:(?!:)\s*(?:assume )?(.+)")
# What may stand before a formula. A model may also answer with a statement as it saw one in the file.
_HEAD = re.compile(
    r"(?:(?P<default>default)\s+(?![=!<>+*/-]|(?:and|or|in) )|(?:fact|rule|query)\s+)?"
    r"(?:(?!overrides )(?P<label>\w+)\s*(?=:(?!:)|overrides [\w, ]+:))?(?:overrides (?P<weaker>[\w, ]+))?(?::(?!:))?\s*"
)
_TABLE = re.compile(r"table(?: (?!for |overrides )\w+)?(?: overrides ([\w, ]+?))?:?( for .+?)?:?")
_RANKING = re.compile(r"(\w+) overrides ([\w, ]+)")
_NOTHING = ("nothing given", "nothing", "none")


class _Tagged(NamedTuple):
    """The lines of one statement, without their tag, and the other slots that the tag names."""

    lines: list[str]
    cites: list[str]


@dataclass(frozen=True)
class Proposal:
    """All that a model has proposed in one conversation."""

    # By namespace and name.
    declarations: Mapping[tuple[str, str], Declaration] = field(default_factory=dict)
    readings: Mapping[Slot, SlotReply] = field(default_factory=dict)
    # By the name that the model gave each, or else by its text.
    additions: Mapping[str, Addition] = field(default_factory=dict)
    # The name of the semantics that it asks for, if any.
    semantics: str = ""
    # Why the model would not translate a sentence.
    skipped: Mapping[Slot, str] = field(default_factory=dict)
    # Why a sentence's lines could not be read.
    unread: Mapping[Slot, str] = field(default_factory=dict)
    # What else is wrong with the last reply.
    broken: tuple[str, ...] = ()
    # Lines about the audit's findings, for the end of the file.
    comments: tuple[str, ...] = ()
    # The model's words by slot and letter, so that a revision can replace one of a sentence's statements.
    said: Mapping[Slot, Mapping[str, _Tagged]] = field(default_factory=dict, compare=False)


def read_proposal(reply: str, slots: Sequence[Slot], earlier: Proposal | None = None) -> Proposal:
    """The `earlier` proposal as the reply revises it. What the reply leaves out, skips or garbles keeps its reading."""
    earlier, lines = earlier or Proposal(), list(plain_lines(reply))
    declarations, additions, semantics, broken = [], dict(earlier.additions), earlier.semantics, []
    for line in lines:
        try:
            if _DECLARATION.match(line) and isinstance(statement := _statement(line), Declaration):
                declarations.append(statement)
            elif line.startswith("semantics ") and isinstance(statement := _statement(line), syntax.Semantics):
                semantics = statement.name.text
            else:
                _revise_additions(additions, line)
        except ValueError as error:
            broken.append(str(error))
    said, readings = dict(earlier.said), dict(earlier.readings)
    skipped, unread, named = dict(earlier.skipped), dict(earlier.unread), {slot.name: slot for slot in slots}
    for name, statements in _by_tag(lines, len(slots)).items():
        if not (slot := named.get(name)):
            broken.append(f"There is no sentence {name}. Put its formula under the sentence that says it.")
            continue
        if skip := _SKIP.fullmatch(next(iter(statements.values())).lines[0]):
            skipped[slot] = skip[1].strip() or "it gave no reason"
            continue
        said[slot] = _merged(said.get(slot, {}), statements)
        try:
            readings[slot] = _reading(slot, said[slot], named)
        except ValueError as error:
            unread[slot] = str(error)
            broken += [f"{name}: {error}"] * (slot in readings)
    declared = {**earlier.declarations, **by_name(declarations)}
    return Proposal(declared, readings, additions, semantics, skipped, unread, tuple(broken), said=said)


def _statement(text: str) -> syntax.Statement:
    if isinstance(statement := parse_statement(text), syntax.Broken):
        start = text.rfind("\n", 0, statement.span.start) + 1
        line = text[start:].partition("\n")[0].strip()
        raise ValueError(f"`{line[:300]}`: {statement.message} {statement.hint}".strip())
    return statement


def _revise_additions(additions: dict[str, Addition], line: str) -> None:
    """Takes in a line such as `assume A1: F` or `query total: value total`. With `none` it withdraws one."""
    if assumed := _ASSUMPTION.fullmatch(line):
        text = _code(unquoted(assumed[1] or assumed[3]))
        head = _head(text)
        name, rest = assumed[2] or head["label"] or text, text[head.end() :]
        # The model may write `assume A1: default F` too.
        inner = _head(rest)
        if rest.lower() in _NOTHING:
            additions.pop(name, None)
        elif (
            (clause := _CLAUSE.fullmatch(text))
            and isinstance(known := additions.get(name), syntax.Premise)
            and not rest
        ):
            additions[name] = replace(known, overrides=tuple(map(syntax.Name, _names(clause[2]))))
        else:
            weaker = tuple(map(syntax.Name, _names(head["weaker"] or "")))
            try:
                formula = _formula(rest[inner.end() :])
            except ValueError as error:
                raise ValueError(f"An assumption: {error}") from None
            is_default = bool(head["default"] or inner["default"])
            additions[name] = syntax.Premise("assume", None, formula, (), weaker, is_default)
    elif withdrawn := re.fullmatch(r"query (\w+): none", line):
        additions.pop(f"query {withdrawn[1]}", None)
    elif re.match(r"query \w+ ?:(?!:)", line) and isinstance(query := _statement(line), syntax.Question):
        additions[f"query {query.label.text}"] = replace(query, expect=None, withouts=())


def _head(text: str) -> re.Match[str]:
    head = _HEAD.match(text)
    assert head
    return head


def _names(text: str) -> list[str]:
    return [name for name in re.findall(r"\w+", text) if name != "and"]


def _by_tag(lines: Iterable[str], most: int) -> dict[str, dict[str, _Tagged]]:
    """Groups a reply's lines by slot and letter: those of `S3b:` are under `["S3"]["b"]`, and `S3:` has the letter "".

    A clause or a row of a table may stand below its sentence's line, with no tag. A range such as `S3-S6` ends at slot
    number `most` at the latest.
    """
    found: dict[str, dict[str, _Tagged]] = {}
    last: _Tagged | None = None
    for line in lines:
        if last and (line.startswith("|") or _CLAUSE.fullmatch(line) or _is_untagged_formula(line)):
            last.lines.append(line)
            continue
        last = None
        if (tagged := _TAGGED.fullmatch(line)) and (text := unquoted(tagged[2])):
            names = []
            for low, high in re.findall(r"(\d+)[a-z]?(?:\s*[–-]\s*S(\d+))?", tagged["tags"]):
                names += [f"S{number}" for number in range(int(low), max(int(low), min(int(high or low), most)) + 1)]
            letter = re.split(r"\W", tagged["tags"])[0].lstrip("Ss0123456789")
            is_of_each = _code(text).lower() == "background" or _SKIP.fullmatch(text)
            for name in names if is_of_each else names[:1]:
                last = found.setdefault(name, {}).setdefault(letter, _Tagged([], []))
                last.lines.append(text)
                last.cites.extend([] if is_of_each else names[1:])
    return found


def _is_untagged_formula(line: str) -> bool:
    """Whether a line is a formula or a premise with no tag. Below a sentence's line, it is more of that sentence."""
    code = _code(line)
    if re.match(r"(?:fact|rule|default) ", code):
        return isinstance(parse_statement(code), syntax.Premise)
    return bool(re.search(r"\w\(|[=<>]", code)) and not isinstance(parse_formula(code), syntax.Broken)


def _merged(old: Mapping[str, _Tagged], new: Mapping[str, _Tagged]) -> dict[str, _Tagged]:
    """Returns a sentence's `old` statements, by letter, as the `new` lines revise them.

    `S3b` replaces that statement, `S3` all of the sentence's, and `overrides` alone only the exceptions.
    """

    def is_exception(line: str) -> bool:
        return line.startswith("overrides") and ":" not in _code(line).removeprefix("overrides:")

    merged = dict(old)
    for letter, each in sorted(new.items()):
        if old and all(map(is_exception, each.lines)):
            for key in [letter] if letter in merged else list(merged) * (not letter):
                kept = [line for line in merged[key].lines if not is_exception(line)]
                merged[key] = _Tagged([*kept, *each.lines], merged[key].cites)
            continue
        if not letter:
            merged = {}
        elif letter == "a" and "" not in new:
            merged.pop("", None)
        merged[letter] = each
    return {letter: each for letter, each in sorted(merged.items()) if not (letter and each.lines[0] in _NOTHING)}


def by_name(declarations: Iterable[Declaration]) -> dict[tuple[str, str], Declaration]:
    """Keys the declarations by ("sort" or "symbol", name). One that declares several names is split."""
    named: dict[tuple[str, str], Declaration] = {}
    for each in declarations:
        if isinstance(each, syntax.SortDecl):
            named["sort", each.name.text] = each
        else:
            named |= {("symbol", name.text): replace(each, names=(name,)) for name in each.names}
    return named


def _reading(slot: Slot, said: Mapping[str, _Tagged], slots: Mapping[str, Slot]) -> SlotReply:
    """Parses all that the model said of a slot, by letter, into one `SlotReply`. Raises `ValueError`."""
    if slot.kind != "premise":
        if list(said) != [""] or said[""].cites:
            raise ValueError(f"It takes lines that start with `{slot.name}:` alone.")
        return _one_reading(slot, said[""].lines)
    statements, rankings = [], []
    for letter, (lines, cites) in said.items():
        ranks = {line: found for line in lines if (found := _RANKING.fullmatch(_code(line))) and found[1] != "table"}
        rankings += [(each[1], weaker) for each in ranks.values() for weaker in _names(each[2])]
        if strangers := [name for name in cites if name not in slots or slots[name].kind != "premise"]:
            raise ValueError(f"A premise cannot share a statement with {strangers[0]}, which is no premise.")
        if rest := [line for line in lines if line not in ranks]:
            others = tuple(name for name in dict.fromkeys(cites) if name != slot.name)
            statements.append(_one_reading(slot, rest)._replace(letter=letter, cites=others))
    if not (statements or rankings):
        raise ValueError("Expected one formula, found 0.")
    first, *more = (
        [each for each in statements if each.formula != BACKGROUND.formula] or statements[:1] or [SlotReply()]
    )
    return first._replace(more=tuple(more), rankings=tuple(rankings))


def _one_reading(slot: Slot, lines: Sequence[str]) -> SlotReply:
    """Parses the lines of one statement: its formula or table, and clauses such as `given`. Raises `ValueError`."""
    formulas: list[syntax.Expr | syntax.Table] = []
    givens, alternatives, is_default, is_query = [], [], False, slot.kind == "query"
    named: dict[str, list[str]] = {"without": [], "overrides": []}
    for line in (_code(line) for line in lines if not line.startswith("|")):
        head, clause = _head(line), _CLAUSE.fullmatch(line)
        if clause and clause[1] in _CLAUSES_OF.get(slot.kind, ()) and not (head["weaker"] and line[head.end() :]):
            if clause[1] == "given":
                givens.append(_formula(clause[2]))
            elif clause[1] in named:
                named[clause[1]] += [name for name in _names(clause[2]) if name not in _NOTHING]
            else:
                alternatives.append(_formula(clause[2], is_query))
        elif line.lower() in _NOTHING and slot.kind in ("query", "question"):
            continue
        elif line.lower() == "background" and slot.kind == "premise":
            formulas.append(syntax.Truth(True))
        elif (table := _TABLE.fullmatch(line)) and slot.kind == "premise":
            named["overrides"] += _names(table[1] or "")
            formulas.append(_table(f"table t{table[2] or ''}", [row for row in lines if row.startswith("|")]))
        elif line.startswith("alternative "):
            raise ValueError("Only a premise or a query takes an `alternative`.")
        elif slot.kind == "question":
            raise ValueError("A question takes `given` and a formula, `without` and a premise, or `nothing given`.")
        else:
            named["overrides"] += _names(head["weaker"] or "")
            is_default |= bool(head["default"])
            formulas.append(_formula(line[head.end() :], is_query))
    if slot.kind != "question" and len(set(formulas)) != 1:
        letters = f" Several statements are `{slot.name}a:`, `{slot.name}b:` and so on." * bool(formulas)
        raise ValueError(f"Expected one formula, found {len(set(formulas))}.{letters * (slot.kind == 'premise')}")
    withouts, overrides = (tuple(dict.fromkeys(each)) for each in named.values())
    formula = next(iter(formulas), None)
    if isinstance(formula, syntax.Table):
        if alternatives:
            raise ValueError("A table takes no `alternative`.")
        return SlotReply(table=formula, overrides=overrides)
    others = tuple(each for each in dict.fromkeys(alternatives) if each != formula)
    if not all(ask_alike(each, formula) for each in others):
        raise ValueError("Either all the readings of a query ask `which`, or all ask for a value, or none does.")
    return SlotReply(formula, tuple(givens), withouts, others, overrides, is_default)


def _table(head: str, rows: Sequence[str]) -> syntax.Table:
    if not isinstance(table := _statement("\n  ".join([head, *rows])), syntax.Table):
        raise ValueError("A table needs a line of headings, and a line for each row.")
    return table


def within_its_rights(proposal: Proposal, before: Checked) -> Proposal:
    """Returns the proposal without the closings and the change of semantics that a model may not make.

    It may close only what it introduces, and choose the semantics only of a file that has no meaning yet. Where that is
    refused, so is each `background`, since one of them stood for it.
    """
    semantics = "" if before.semantics is SEMANTICS.get(proposal.semantics) else proposal.semantics
    is_fixed = any(done.formulas or isinstance(block.statement, syntax.Semantics) for _, block, done in before.entries)
    refused = [
        key
        for key, declaration in proposal.declarations.items()
        if isinstance(declaration, syntax.SymbolDecl) and declaration.is_closed
        if (known := before.declared.symbols.get(key[1]))
        and not (known.is_closed or before.semantics.closes_everything)
    ]
    refusals = [f"`{name}` exists already, and cannot be closed." for _, name in refused]
    refusals += ["The semantics of this file cannot be changed."] if semantics and is_fixed else []
    if not refusals:
        return replace(proposal, semantics=semantics)
    background = [slot for slot, reading in proposal.readings.items() if reading == BACKGROUND]
    reason = "It is not `background` if it says that there is no more. Say that with a formula, or skip it."
    return replace(
        proposal,
        declarations={key: each for key, each in proposal.declarations.items() if key not in refused},
        readings={slot: reading for slot, reading in proposal.readings.items() if slot not in background},
        unread={**proposal.unread, **dict.fromkeys(background, reason)},
        broken=(*proposal.broken, *refusals),
        semantics="" if is_fixed else semantics,
    )


def ask_alike(one: syntax.Expr | None, other: syntax.Expr | None) -> bool:
    """Whether both ask for a verdict, or for individuals, or for a value."""
    forms = (question_form(each, ()) if each else None for each in (one, other))
    kinds = {(syntax.is_which(form), isinstance(form, syntax.Op) and form.op in QUESTION_WORDS) for form in forms}
    return len(kinds) == 1


def _code(line: str) -> str:
    """The line without its English and its full stop."""
    return line.partition(":::")[0].strip().removesuffix(".")


def _formula(text: str, is_query: bool = False) -> syntax.Expr:
    parsed: syntax.Node | None = parse_formula(text)
    if is_query and isinstance(query := parse_statement(f"query q: {text}"), syntax.Question):
        parsed = parsed if query.givens or query.withouts or query.expect else query.formula
    if isinstance(parsed, syntax.Broken):
        raise ValueError(f"`{text[:200]}` is not a formula. {parsed.message} {parsed.hint}".strip())
    if isinstance(parsed, syntax.Truth) or not isinstance(parsed, syntax.Expr):
        raise ValueError(f"`{text}` is a verdict. Write what the sentence says, not whether it holds.")
    return parsed


def needed_declarations(
    declarations: Mapping[tuple[str, str], Declaration], formulas: Iterable[syntax.Expr]
) -> list[Declaration]:
    """The declarations that the formulas use, directly or not: sorts first, then constants, then the rest."""
    owners = {
        ("symbol", member.text): key
        for key, declaration in declarations.items()
        if isinstance(declaration, syntax.SortDecl) and isinstance(declaration.members, syntax.Members)
        for member in declaration.members.items
        if isinstance(member, syntax.Name)
    }
    pending = [key for formula in formulas for key in _free_names(formula, frozenset())]
    needed = set()
    while pending:
        key = pending.pop()
        # A member that is declared as a constant too is that member.
        if (key := owners.get(key, key)) in declarations and key not in needed:
            needed.add(key)
            each = declarations[key]
            sorts = (each.parent,) if isinstance(each, syntax.SortDecl) else (*each.params, each.result)
            pending += [("sort", sort.text) for sort in sorts if sort]
    kept = [declaration for key, declaration in declarations.items() if key in needed]
    return sorted(kept, key=lambda each: 0 if isinstance(each, syntax.SortDecl) else 1 + (each.keyword != "const"))


def _free_names(expr: syntax.Expr, bound: frozenset[str]) -> Iterator[tuple[str, str]]:
    if isinstance(expr, syntax.Apply) and expr.name.text not in bound:
        yield "symbol", expr.name.text
    if isinstance(expr, syntax.Bind):
        yield from (("sort", binder.sort.text) for binder in expr.binders if binder.sort)
        bound = bound.union(binder.name.text for binder in expr.binders)
    for child in syntax.children(expr):
        yield from _free_names(child, bound)
