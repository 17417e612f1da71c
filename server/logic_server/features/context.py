"""What is wanted at a point in a statement, told from its tokens alone, so that the statement need not parse."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from lark import Token

from logic_checker.built_ins import FUNCTIONS
from logic_checker.declarations import Declared, Namespace
from logic_checker.expressions import Mention
from logic_checker.formulas import Symbol
from logic_checker.sorts import BOOL, DATE, INT, REAL, Sort
from logic_grammar.builder import span_of
from logic_grammar.parser import statement_tokens, tokenize
from logic_grammar.text import Span
from logic_grammar.words import ASIDES, NAMES, QUESTION_WORDS, name_in

# What a name would be if it came next. A "new" one is being declared, a "local" is the label of an option or a step,
# and a "counted" one follows `solutions`. "operator" means that no name is due, as after a whole term.
Role = Literal[
    "statement", "semantics", "path", "sort", "member", "premise", "query", "step", "answer", "term", "operator",
    "counted", "supposition", "new sort", "new symbol", "new label", "new local", "new variable",
]  # fmt: skip

_QUANTIFIERS = ("FORALL", "FORALL_SIGN", "EXISTS", "EXISTS_SIGN", "WHICH")
_COMPARISONS = ("EQ", "NE", "LT", "LE", "GT", "GE", "IN", "IN_SIGN")
_NUMBERS = (INT, REAL)
_QUANTITIES = (INT, REAL, DATE)
_WANTED_AFTER = {"TIMES": _NUMBERS, "SLASH": _NUMBERS} | dict.fromkeys(
    ("PLUS", "MINUS", "LT", "LE", "GT", "GE"), _QUANTITIES
)
_FITTING: dict[Sort | None, tuple[Sort, ...]] = {None: _QUANTITIES, REAL: _NUMBERS, INT: (INT,), DATE: (DATE,)}
# The sorts that each built-in function takes, and its result, which is `None` if it is of the sort of its arguments.
BUILT_INS: dict[str, tuple[tuple[Sort, ...], Sort | None]] = {
    name: (
        tuple(dict.fromkeys(sort for each in function.definition.takes for sort in _FITTING[each])),
        function.definition.gives,
    )
    for name, function in FUNCTIONS.items()
} | {"abs": (_NUMBERS, None)}
_ROLE_AFTER: dict[str, Role] = {
    "SEMANTICS": "semantics", "INCLUDE": "path", "SORT": "new sort",
    "CONST": "new symbol", "PRED": "new symbol", "FUNC": "new symbol",
    "QUERY": "new label", "CHOICE": "new label", "PLAN": "new label",
    "FACT": "term", "RULE": "term", "ASSUME": "term", "DEFAULT": "term", "ALTERNATIVE": "term", "TABLE": "new label",
    "FOR": "query", "BY": "premise", "WITHOUT": "premise", "OVERRIDES": "premise",
    "AFTER": "step", "DISCHARGES": "supposition", "SUPPOSE": "new local",
    "MATRIX": "step", "EXPECT": "answer", "GIVEN": "term",
}  # fmt: skip
_NAMESPACES: dict[Role, Namespace] = {
    "sort": "sort", "new sort": "sort", "member": "symbol", "new symbol": "symbol", "term": "symbol",
    "counted": "symbol",
    "premise": "label", "query": "label", "new label": "label",
    "step": "local", "supposition": "local", "new local": "local", "answer": "local",
}  # fmt: skip


@dataclass
class Variable:
    binder: Span
    sort: Sort | None = None


@dataclass
class Bracket:
    """A bracket that is still open, or the formula around them all. `argument` counts the commas in it so far."""

    callee: Symbol | None = None
    built_in: str = ""
    # The sorts that every item may have, as in `day in {…}`.
    items: tuple[Sort, ...] = ()
    argument: int = 0
    variables: dict[str, Variable] = field(default_factory=dict)

    @property
    def wanted(self) -> tuple[Sort, ...]:
        params = self.callee.params if self.callee else ()
        return params[self.argument : self.argument + 1] or self.items


class Context:
    """A state machine that reads a statement's tokens one by one, and knows what may come next.

    `role` is that of a name which would come next. `wanted` has the sorts that would do, the likeliest first, or none
    if a formula would too.
    """

    def __init__(self, declared: Declared) -> None:
        self.role: Role = "statement"
        self.wanted: tuple[Sort, ...] = ()
        self.brackets = [Bracket()]
        self.tokens: list[Token] = []
        self.locals: dict[str, Span] = {}
        self.suppositions: list[str] = []
        self.declared = declared
        # The role of the names in the list or clause that is being read.
        self._clause: Role = "statement"
        self._is_binding = False
        # The sort of the term that has just ended.
        self._left: Sort | None = None
        # In a table: the sort of each heading, where it is known, and the line and the column that are being read.
        self._headings: list[Sort | None] = []
        self._row = self._column = 0
        # Those that a `given a, b: Bag` has added to the question.
        self._members: dict[str, Variable] = {}

    @property
    def heading(self) -> Sort | None:
        """The sort of the heading above the cell that is being read, outside any bracket in that cell."""
        is_in_cell = self._row > 1 and not self.brackets[1:] and self._column < len(self._headings)
        return self._headings[self._column] if is_in_cell else None

    @property
    def keyword(self) -> str:
        return str(self.tokens[0]) if self.tokens else ""

    @property
    def starts_question(self) -> bool:
        """Whether `which`, `value` and their like can come next."""
        kinds = [token.type for token in self.tokens[-1:]]
        return self.keyword == "query" and (kinds == ["ALTERNATIVE"] or (kinds == ["COLON"] and len(self.tokens) == 3))

    @property
    def variables(self) -> dict[str, Variable]:
        bound = {name: variable for bracket in self.brackets for name, variable in bracket.variables.items()}
        return self._members | bound

    def read(self, text: str) -> Iterator[Mention]:
        """Read a statement, or the start of one, and yield the names in it."""
        code = [token for token in statement_tokens(text) if token.type not in ASIDES]
        for index, token in enumerate(code):
            following = code[index + 1].type if code[index + 1 : index + 2] else ""
            if self._is_question_word(token):
                self._ask(name_in(token))
                yield Mention("built-in", name_in(token), span_of(token))
            elif token.type in NAMES and following == "LPAR" and self.is_built_in(name_in(token)):
                yield Mention("built-in", name_in(token), span_of(token))
            elif token.type in NAMES:
                has_colon = following in ("COLON", "OVERRIDES")
                starts_line = index > 0 and any(
                    end in text[code[index - 1].end_pos : token.start_pos] for end in "\r\n"
                )
                if mention := self._name(token, has_colon, starts_line):
                    yield mention
            else:
                self._sign(token)
            self.tokens.append(token)

    def is_built_in(self, name: str) -> bool:
        """Whether a call of this name here would be one of a built-in function. A declared name wins."""
        is_taken = name in self.declared.symbols or name in self.declared.broken or name in self.variables
        return self._clause == "term" and name in FUNCTIONS and not is_taken

    def _is_question_word(self, token: Token) -> bool:
        is_free = token.type == "NAME" and token in QUESTION_WORDS and token not in self.declared.symbols
        return token.type == "QUESTION_WORD" or (is_free and self.starts_question)

    def _ask(self, word: str) -> None:
        """Starts what follows a question word such as `value`, and sets the sorts that it takes."""
        self._start_clause("counted" if word == "solutions" else "term")
        self.wanted = tuple(self.declared.sorts.values()) if word == "value" else _QUANTITIES

    def _name(self, token: Token, has_colon: bool, starts_line: bool) -> Mention | None:
        """Advances the state over a name, and returns its mention, or `None` if it names nothing.

        `has_colon` says that `:` or `overrides` follows, as after a label.
        """
        name, span = name_in(token), span_of(token)
        role, self.role = self.role, "operator"
        if starts_line and self.keyword in ("choice", "plan"):
            is_new = role == "operator" or (has_colon and role == "term")
            role = "new local" if is_new else role
        elif role == "term" and has_colon and self.tokens[-1].type in ("FACT", "RULE", "ASSUME", "DEFAULT"):
            role = "new label"
        if role == "operator" and self._clause == "term":
            # The body of a quantifier that has no dot.
            role, self._is_binding = "term", False
        if role == "new local":
            self.locals.setdefault(name, span)
            self.suppositions += [name] if self.tokens[-1].type == "SUPPOSE" else []
            self._start_clause("step" if "matrix" in self.tokens else "term")
            self.role = "operator"
        elif role == "new variable":
            self.brackets[-1].variables[name] = Variable(span)
        elif role == "sort" and self._is_binding and self.brackets[-1].variables:
            next(reversed(self.brackets[-1].variables.values())).sort = self.declared.sorts.get(name)
        elif role == "sort":
            for member in self._members.values():
                member.sort = member.sort or self.declared.sorts.get(name)
        if role in ("term", "new variable") and (variable := self.variables.get(name)):
            self._left = variable.sort = variable.sort or next(iter(self.wanted), None)
            return Mention("variable", name, span, variable.binder, variable.sort)
        self._left = symbol.result if (symbol := self.declared.symbols.get(name)) else None
        if role == "answer" and self.keyword == "query":
            # A verdict is no name, and only `value` can answer with one.
            return Mention("symbol", name, span) if symbol and "value" in self.tokens[3:4] else None
        if role not in _NAMESPACES:
            return None
        return Mention(_NAMESPACES[role], name, span, self.locals.get(name) if _NAMESPACES[role] == "local" else None)

    def _start_clause(self, role: Role) -> None:
        self.role = self._clause = role
        self.brackets, self.wanted, self._is_binding = [Bracket()], (), False

    def _sign(self, token: Token) -> None:
        """Advances the state over a token that is no name: a keyword, a number, an operator or punctuation."""
        kind = token.type
        if kind in ("ROW", "BAR", "RULER"):
            self._bar(kind)
        elif kind == "FOR" and self.keyword == "table":
            self._start_clause("term")
            self.role, self._is_binding = "new variable", True
        elif kind in _ROLE_AFTER:
            self._start_clause(_ROLE_AFTER[kind])
        elif kind == "COLON" and (added := self._new_members()):
            self._members |= {name_in(each): Variable(span_of(each)) for each in added}
            self._start_clause("sort")
        elif self._clause == "term":
            self._sign_in_formula(token)
            if kind in ("COMMA", "DOTS", *_COMPARISONS) and self.heading:
                self.wanted = _comparable_with(self.heading)
            elif self._row == 1 and kind in ("NOT", "AND", "OR", *_COMPARISONS) and not self.brackets[1:]:
                self._headings[self._column] = BOOL
        elif kind == "COLON" and self._clause in ("new label", "premise"):
            self._start_clause("term")
        elif kind in ("COLON", "LPAR") and self._clause in ("new sort", "new symbol", "sort"):
            self._start_clause("sort")
        elif kind == "LBRACE":
            self._start_clause("member")
        else:
            self.role = self._clause if kind == "COMMA" else "operator"

    def _bar(self, kind: str) -> None:
        """Ends a cell of a table and starts the next, in which the table's own variables are still bound."""
        if self._row == 1 and self.role == "operator":
            self._headings[-1] = self._headings[-1] or self._left
        if kind == "RULER":
            return
        self._row, self._column = (self._row + 1, 0) if kind == "ROW" else (self._row, self._column + 1)
        self._headings += [None] * (self._row == 1)
        variables = self.brackets[0].variables
        self._start_clause("term")
        self.brackets[0].variables = variables
        self.wanted = _comparable_with(self.heading) if self.heading else ()

    def _new_members(self) -> list[Token]:
        """The names of the `given a, b` in which the tokens end, if they do."""
        listed = list(takewhile(lambda token: token.type in (*NAMES, "COMMA"), reversed(self.tokens)))
        is_a_list = len(listed) % 2 == 1 and set(listed[1::2]) <= {","}
        return listed[::2] if is_a_list and self.tokens[-len(listed) - 1 : -len(listed)] == ["given"] else []

    def _sign_in_formula(self, token: Token) -> None:
        """Advances the state over such a token within a formula, following its brackets and bound variables."""
        kind, before = token.type, self.tokens[-1]
        self.role, self.wanted = "term", ()
        if kind in _QUANTIFIERS or (self._is_binding and kind == "COMMA"):
            self.role, self._is_binding = "new variable", True
            return
        if kind == "COLON" and self._is_binding:
            self.role = "sort"
            return
        self._is_binding = False
        if kind == "COLON" and self.tokens[-2:-1] == ["("] and before.type in NAMES:
            # `distinct(x: …` shows only now that it binds `x`.
            self.brackets[-1].variables[name_in(before)] = Variable(span_of(before))
            self.role, self._is_binding = "sort", True
        elif kind == "LPAR":
            self.brackets.append(self._opened_by(before))
            if before.type in ("COUNT", "SUM", "MIN_OR_MAX"):
                self.role, self._is_binding = "new variable", True
        elif kind == "LSQB":
            self.brackets.append(Bracket())
        elif kind == "LBRACE":
            self.brackets.append(Bracket(items=(self._left,) if self._left else ()))
        elif kind == "COMMA":
            self.brackets[-1].argument += 1
        elif kind in ("RPAR", "RSQB", "RBRACE"):
            closed = self.brackets.pop() if self.brackets[1:] else Bracket()
            self.role, self._left = "operator", self._result_of(closed)
        elif kind in ("DIGITS", "DECIMAL", "TRUE", "FALSE", "TRUTH_SIGN"):
            self.role, self._left = "operator", REAL if kind == "DECIMAL" else INT
        elif kind in ("EQ", "NE"):
            self.wanted = self._comparable()
        else:
            self.wanted = _WANTED_AFTER.get(kind, ())
        if kind in ("LPAR", "LBRACE", "COMMA"):
            self.wanted = self.brackets[-1].wanted

    def _opened_by(self, before: Token) -> Bracket:
        """The bracket that a `(` opens after the token `before`, which may name what is called."""
        name = name_in(before)
        if before.type == "ABS" or (before.type in NAMES and self.is_built_in(name)):
            return Bracket(built_in=name, items=BUILT_INS[name][0])
        return Bracket(self.declared.symbols.get(name) if before.type in NAMES else None)

    def _result_of(self, closed: Bracket) -> Sort | None:
        if closed.built_in:
            return BUILT_INS[closed.built_in][1] or self._left
        return closed.callee.result if closed.callee else None

    def _comparable(self) -> tuple[Sort, ...]:
        """The sorts that can be compared with the term that has just ended, or none if its sort is unknown."""
        if not (left := self._left):
            return ()
        # It may be only the end of a sum, which can turn days into a date and dates into days.
        if (left.is_number or left == DATE) and any(token.type in ("PLUS", "MINUS") for token in self.tokens):
            return left, *_QUANTITIES
        return _comparable_with(left)


def _comparable_with(sort: Sort) -> tuple[Sort, ...]:
    return (sort, REAL) if sort.is_number else (sort.root,)


def context_after(text: str, declared: Declared) -> Context:
    """The context at the end of `text`, which is the start of a statement."""
    match tokenize(text)[:4]:
        case ["plan", _, "for", question]:
            declared = declared.within(name_in(question))
    context = Context(declared)
    for _ in context.read(text):
        pass
    return context
