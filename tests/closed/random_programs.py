"""Random stratified programs, each in our language and in clingo's.

`python -m tests.closed.random_programs COUNT [open]` compares that many. For clingo, each way to fill in the open
atoms is a world of its own, so one call evaluates a whole batch.
"""

import random
import re
import subprocess
import sys
from itertools import count, product
from unittest.mock import patch

from logic_engine.answers.answering import Answerer
from logic_engine.provers.closed import prover
from logic_engine.runtime.budget import Budget
from tests.answers.shortcuts import shortcuts
from tests.support import checked, codes

_DOMAINS = {
    "listed": ("sort T = {a, b, c}", "abc"),
    "range": ("sort T = 1..3", "123"),
    "everyone": ("semantics closed\nsort T\nconst a, b, c: T", "abc"),
    "open": ("sort T\nconst a, b, c: T", "abc"),
}


class Program:
    """Formulas are made as pairs: our text, and clingo's."""

    def __init__(self, seed, has_inputs):
        self.seed, self.random = seed, random.Random(f"{seed} {has_inputs}")
        self.kind = self.random.choice([kind for kind in _DOMAINS if not (has_inputs and kind == "everyone")])
        head, self.names = _DOMAINS[self.kind]
        self.arities = [self.random.choice([0, 1, 1, 2]) for _ in range(4)]
        self.levels = sorted(self.random.choices(range(3), k=4))
        self.inputs = ["O", *(f"I({name})" for name in self.names)] if has_inputs else []
        self.worlds = range(2 ** len(self.inputs))
        self._numbers = count()
        self.ours = [head, *(f"closed pred {self._atom(p, 'T' * n)[0]}" for p, n in enumerate(self.arities))]
        # Constants of an open sort differ only if a closed predicate takes it.
        self.ours += ["closed pred Unused(T)"] * (not any(self.arities))
        self.ours += ["pred O", "pred I(T)"] * has_inputs
        self.theirs = [f"w(0..{self.worlds[-1]}).", *(f"dom({name})." for name in self.names)]
        for (place, each), world in product(enumerate(self.inputs), self.worlds):
            if world >> place & 1:
                self.theirs.append(f"i({world},{each[2]})." if place else f"o({world}).")
        for _ in range(self.random.randint(2, 5)):
            ours, theirs = self._closed_atom(self.random.randrange(4), "")
            self.ours.append(f"fact {ours}")
            self._rule(theirs, [], "")
        for _ in range(self.random.randint(2, 5)):
            self._add_rule()
        if self.random.random() < 0.15:
            ours, theirs = zip(*(self._literal("", 9, 9) for _ in range(2)), strict=True)
            self.ours.append(f"fact not ({' and '.join(ours)})")
            self._rule("bad(W)", theirs, "")
        for number in range(3):
            ours, theirs = self._closed_atom(3 - number, "") if number < 2 else self._part("", 9, 9)
            self.ours.append(f"query q{number}: {ours}")
            self._rule(f"query(W,{number})", [theirs], "")

    @property
    def text(self):
        return "\n".join(self.ours) + "\n"

    def _rule(self, head, body, variables):
        self.theirs.append(f"{head} :- {', '.join(['w(W)', *(f'dom({v.upper()})' for v in variables), *body])}.")

    def _named(self, body, variables, inner=""):
        """A new atom of clingo's, true where `body` is for some `inner`."""
        atom = f"aux{next(self._numbers)}({','.join(['W', *variables.upper()])})"
        self._rule(atom, body, variables + inner)
        return atom

    def _atom(self, predicate, args):
        theirs = ["W", *(re.sub("[xyz]", lambda name: name[0].upper(), arg) for arg in args)]
        return f"P{predicate}" + f"({', '.join(args)})" * bool(args), f"p{predicate}({','.join(theirs)})"

    def _term(self, variables):
        if not variables or self.random.random() < 0.2:
            return self.random.choice(self.names)
        return self.random.choice(variables) + " + 1" * (self.kind == "range" and self.random.random() < 0.15)

    def _closed_atom(self, predicate, variables):
        return self._atom(predicate, [self._term(variables) for _ in range(self.arities[predicate])])

    def _literal(self, variables, most, most_denied):
        """Of a predicate of at most that level."""
        is_denied = self.random.random() < 0.35
        usable = [p for p, level in enumerate(self.levels) if level <= (most_denied if is_denied else most)]
        if self.inputs and self.random.random() < 0.3:
            term = self.random.choice(variables or self.names)
            ours, theirs = self.random.choice([("O", "o(W)"), (f"I({term})", f"i(W,{_theirs(term)})")])
        elif usable and self.random.random() < 0.9:
            ours, theirs = self._closed_atom(self.random.choice(usable), variables)
        else:
            left, right = self.random.choice(variables or self.names), self.random.choice(self.names)
            return f"{left} != {right}", f"{_theirs(left)} != {right}"
        return "not " * is_denied + ours, "not " * is_denied + theirs

    def _part(self, variables, most, most_denied):
        kind = self.random.choice(["literal"] * 4 + ["or", "exists", "none", "all"])
        if kind == "literal":
            return self._literal(variables, most, most_denied)
        if kind == "or":
            (one, first), (other, second) = (self._literal(variables, most, most_denied) for _ in range(2))
            self._rule(atom := self._named([first], variables), [second], variables)
            return f"({one} or {other})", atom
        inner, named = variables + "z", self._is_named("z")
        one, first = self._literal(inner, most if kind == "exists" else most_denied, most_denied)
        other, second = self._literal(inner, most_denied if kind == "none" else most, most_denied)
        if kind == "all":
            condition, outcome = self._named([first], inner), self._named([second], inner)
            return f"(forall z: T. {named}{one} -> {other})", self._named([f"{outcome} : {condition}"], variables)
        denial = "not " * (kind == "none")
        return f"{denial}(exists z: T. {named}{one} and {other})", denial + self._named([first, second], variables, "z")

    def _is_named(self, variables):
        """clingo knows only the named individuals, so over an open sort, rules keep to those."""
        return "".join(f"{each} in {{a, b, c}} and " for each in variables if self.kind == "open")

    def _add_rule(self):
        predicate, variables = self.random.randrange(4), self.random.choice(["", "x", "x", "xy"])
        level, label = self.levels[predicate], f"r{next(self._numbers)}"
        head, their_head = self._closed_atom(predicate, variables)
        binder = f"forall {', '.join(f'{each}: T' for each in variables)}. " * bool(variables) + self._is_named(
            variables
        )
        # An open sort allows no recursion.
        most = level - (self.kind == "open")
        ours, theirs = zip(
            *(self._part(variables, most, level - 1) for _ in range(self.random.randint(1, 2))), strict=True
        )
        self.ours.append(f"rule {label}: {binder}{' and '.join(ours)} -> {head}")
        if self.random.random() < 0.15:
            (condition, theirs_too), (own, their_own) = (
                self._literal(variables, level - 1, level - 1),
                self._closed_atom(predicate, variables),
            )
            self.ours.append(f"rule not_{label} overrides {label}: {binder}{condition} -> not {own}")
            self._rule(label + their_own, [theirs_too], variables)
            self._rule("bad(W)", [theirs_too, their_own], variables)
            theirs = [*theirs, f"not {label}{their_head}"]
        self._rule(their_head, theirs, variables)


def _theirs(term):
    return term.upper() if term in "xyz" else term


def clingo_answers(programs):
    """For each program, those of its three queries."""
    text = ["#show."]
    for number, program in enumerate(programs):
        text += [re.sub(r"\b([a-z]\w*)\(", rf"n{number}_\1(", line) for line in program.theirs]
        text += [f"#show n{number}_query/2. #show n{number}_bad/1."]
    done = subprocess.run(["clingo", "-V0", "-Wnone", "0"], input="\n".join(text), capture_output=True, text=True)
    model, outcome = done.stdout.splitlines()
    assert outcome == "SATISFIABLE", done.stderr
    true = set(model.split())
    verdicts = {(): "contradictory", (False,): "false", (True,): "true", (False, True): "unknown"}
    for number, program in enumerate(programs):
        worlds = [world for world in program.worlds if f"n{number}_bad({world})" not in true]
        yield [verdicts[tuple(sorted({f"n{number}_query({w},{query})" in true for w in worlds}))] for query in range(3)]


def theory_of(program):
    result = checked(program.text)
    assert set(codes(result)) <= {"suspicious-formula"}, (program.text, result.diagnostics)
    return result.theory


def our_results(theory, engine):
    """With `auto`, Z3 gets only what the tables leave, however small they are."""
    answerer = Answerer(theory, engine, minimize=False)
    with patch.object(prover, "FEW_ATOMS", -1):
        return [answerer.answer(question, Budget.of(60)) for question in theory.questions]


def compared(seeds, has_inputs):
    """Each program with clingo's answers, and ours by engine."""
    programs = [Program(seed, has_inputs) for seed in seeds]
    for program, expected in zip(programs, clingo_answers(programs), strict=True):
        theory = theory_of(program)
        with shortcuts(taken=program.seed % 3 == 0):
            found = {engine: [result.answer for result in our_results(theory, engine)] for engine in ("auto", "z3")}
        yield program, expected, found


if __name__ == "__main__":
    from collections import Counter

    tally = Counter()
    for start in range(0, total := int(sys.argv[1]), 100):
        for program, expected, found in compared(range(start, min(start + 100, total)), "open" in sys.argv):
            tally.update([*expected, "programs"])
            if any(each != expected for each in found.values()):
                tally["disagreements"] += 1
                print(f"seed {program.seed}: clingo {expected}, ours {found}\n{program.text}", flush=True)
        print(dict(tally), flush=True)
