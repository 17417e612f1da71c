"""Reads a whole argument as steps, each with its moves."""

from dataclasses import replace

from logic_checker.checker import Checked
from logic_checker.theory import Question
from logic_engine.grading import phrases
from logic_engine.grading.clauses import ClauseReader
from logic_engine.grading.cutting import Paragraph, passages
from logic_engine.grading.moves import Argument, Move, WrittenStep

# A line that ends in a colon and has no more words than this is a title, if it cannot be read.
_TITLE_WORDS = 8


def read_argument(checked: Checked, question: Question, text: str) -> Argument:
    reader = _Reader(ClauseReader(checked, question))
    for passage in passages(text):
        reader.read(passage)
    return Argument(tuple(reader.steps), tuple(reader.moves), tuple(reader.skipped))


class _Reader:
    def __init__(self, clauses: ClauseReader) -> None:
        self.steps: list[WrittenStep] = []
        self.moves: list[Move] = []
        self.skipped: list[str] = []
        self._clauses = clauses
        # The paragraph below a title such as "Possible orders:", which may list what is not asserted.
        self._doubtful: int | None = None

    def read(self, passage: Paragraph) -> None:
        """Adds the steps and moves of a passage. A numbered passage is one step; otherwise each sentence is.

        A sentence that only cites a premise, or makes no claim, goes with the next one on its line.
        """
        said: list[str] = []
        moves: list[Move] = []
        cites: tuple[str, ...] = ()
        for index, line in enumerate(passage.lines):
            has_title = index == 0 and (passage.is_heading or (passage.lines[1:] and line and line[-1][-1].isalnum()))
            for sentence in line:
                found, cited = self._sentence(sentence, passage, bool(has_title))
                cites += cited
                moves += [replace(move, cites=cites) for move in found]
                if not (found or cites or said or passage.number is not None):
                    self.skipped.append(sentence)
                    continue
                said.append(("\n" if sentence is line[0] else " ") + sentence)
                only_cites = not found or (cited and all(move.said and move.said.restates for move in found))
                cites = cites if only_cites else ()
                leads_on = sentence is not line[-1] and (only_cites or sentence.lower().startswith("supposing"))
                if found and passage.number is None and not leads_on:
                    self._add(passage, said, moves)
                    said, moves = [], []
        if cites and not moves:
            moves = [Move("claim", "".join(said).strip(), self._clauses.statements.cited(cites))]
        if moves or passage.number is not None:
            self._add(passage, said, moves)
        else:
            self.skipped += map(str.strip, said)

    def _sentence(self, sentence: str, passage: Paragraph, is_title: bool) -> tuple[list[Move], tuple[str, ...]]:
        """A sentence's moves and the labels that it cites. Where the context casts doubt, the moves are guesses."""
        moves, cites = self._clauses.moves(sentence)
        is_unread = all(move.is_unread or move.is_guess for move in moves)
        if (
            is_unread
            and passage.number is not None
            and (place := self._clauses.statements.read(f"{passage.number} = {sentence}"))
        ):
            # An order, written as a numbered list.
            return [Move("claim", sentence, place, is_guess=True)], cites
        is_hypothetical = bool(phrases.HYPOTHETICAL.search(sentence))
        is_doubtful = self._doubtful == passage.paragraph or sentence.endswith("?")
        if sentence.endswith(":") or is_title:
            self._doubtful = passage.paragraph if is_unread and phrases.HEDGE.search(sentence) else None
            subject, verb, _ = sentence.partition(" is ")
            is_claim = verb and self._clauses.statements.last_name(subject) == subject
            if len(sentence.split()) <= _TITLE_WORDS and not (is_hypothetical or is_claim):
                moves = [move for move in moves if not move.is_unread]
        return [
            replace(move, is_guess=move.is_guess or is_doubtful, is_hypothetical=is_hypothetical) for move in moves
        ], cites

    def _add(self, passage: Paragraph, said: list[str], moves: list[Move]) -> None:
        self.steps.append(WrittenStep(passage.line, "".join(said).strip()))
        self.moves += [replace(move, step=len(self.steps), paragraph=passage.paragraph) for move in moves]
