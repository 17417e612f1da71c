"""Takes a sentence of an argument apart into its moves: the reasons, what is drawn from them, what is supposed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from logic_checker.checker import Checked
from logic_checker.formulas import Apply, walk
from logic_checker.theory import Question
from logic_engine.grading import phrases
from logic_engine.grading.answers import answer_in
from logic_engine.grading.literal import plain
from logic_engine.grading.moves import Kind, Move, Said
from logic_engine.grading.statements import Statements, combined, cuts, denied, masked
from logic_engine.plans.suppositions import implication
from logic_engine.words.templates import template_of

_MAX_WORDS = 120
_QUOTATION = re.compile(r'“([^”]+)”|"([^"]+)"')
_ASIDE = re.compile(r" [(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
# What stands before "and" in these may govern what comes after it.
_GOVERNING = re.compile(
    r"\b(?:if|unless|when|either|neither|both|between|case that|false that|be that)\b", re.IGNORECASE
)
# After a denial, "anything is red" asks for one thing and not for all.
_ANYTHING = re.compile(r"\bany(?=(?:thing|one|body)\b(?! (?:who|that|which)\b))")
_NOTED = re.compile(r"\b(?:note|notice|observe|recall|remember|use the fact) that (.+[^?])$", re.IGNORECASE)
# Where a statement may start within a remark, and the words of a remark that only says what is to be found out.
_EMBEDDED = re.compile(r"\b(?:that|why) | (?=[A-Z])")
_ONLY_MENTIONS = re.compile(
    r"\?$|\b(?:whether|if|statement|claim|question|goal|task|query|hypothesis|conclusion|proposition|assertion|option"
    r"|show|prove|check|verify|confirm|test|judge|determine|decide|evaluate|establish|derive|find|see)s?\b",
    re.IGNORECASE,
)
_RECENT = 3
_COST_OF_A_CUT = 10


def _unread(moves: Sequence[Move]) -> int:
    """A cost for what was not read: its length, and a penalty for each unread piece that is no conclusion.

    So a cut that makes nothing readable is not made, unless it sets a conclusion apart from its reason.
    """
    return sum(len(move.text) + _COST_OF_A_CUT * (not move.is_derived) for move in moves if move.is_unread)


def _guessed(moves: Sequence[Move]) -> list[Move]:
    return [replace(move, is_guess=True) for move in moves]


def _derived(moves: Sequence[Move]) -> list[Move]:
    """The moves, with the last one marked as a conclusion."""
    return [*moves[:-1], replace(moves[-1], is_derived=True)] if moves else []


def _concluded(reasons: Sequence[Move], drawn: Sequence[Move]) -> list[Move]:
    """The moves of "A, so B and C". A is the reason for B, whereas C may be a further remark."""
    first = next((at for at, move in enumerate(drawn) if not move.is_reason), 0)
    return [*reasons, *_derived([*drawn[:first], *_given(reasons, drawn[first : first + 1]), *drawn[first + 1 :]])]


def _explained(drawn: Sequence[Move], reasons: Sequence[Move]) -> list[Move]:
    """The moves of "B and C because A", in the order in which to check them. A is the reason for C."""
    return [*_as_reasons(reasons), *_derived([*drawn[:-1], *_given(reasons, drawn[-1:])])]


def _as_reasons(moves: Sequence[Move]) -> list[Move]:
    return [replace(move, is_reason=True) for move in moves]


def _given(reasons: Sequence[Move], drawn: Sequence[Move]) -> list[Move]:
    """Returns the `drawn` moves with the texts of `reasons` added to their own.

    What holds "in each case" rests on the cases, and not on the words before it.
    """
    texts = [each.text for each in reasons]
    return [move if move.leaves_case else replace(move, reasons=(*move.reasons, *texts)) for move in drawn]


def _spelt_out(contraction: re.Match[str]) -> str:
    return f"{contraction[1]} {'is' if contraction[2].lower() == 's' else 'are'}"


class ClauseReader:
    """Reads the sentences of one argument as moves, in order.

    It remembers who was spoken of, for the pronouns of later sentences.
    """

    def __init__(self, checked: Checked, question: Question) -> None:
        premises = checked.theory.premises_for(question)
        self._question = question
        self.statements = Statements(checked, premises)
        labels = [re.escape(each.label) for each in premises if each.is_labelled]
        label = rf"`?(?:{'|'.join(sorted(labels, key=len, reverse=True)) or '(?!)'})`?"
        self._labels = {each.label for each in premises}
        # A label may be an ordinary word, so one with no digit counts only where a sentence opens or ends by it.
        self._citation = re.compile(
            rf"(?:(?<=\b[Bb]y )|(?<=\b[Ff]rom )|(?<=\()){label}(?:(?:,| and) {label})*(?=[,:)]|\.?$)"
            rf"|(?<![\w`(])(?=`?[a-z]+\d){label}(?![\w(])"
        )
        # The names last spoken of, the latest first, and the moves of each part of the current sentence.
        self._subjects: list[str] = []
        self._known: dict[str, list[Move]] = {}

    def moves(self, sentence: str) -> tuple[list[Move], tuple[str, ...]]:
        """The sentence's moves, of which it has none if it asserts nothing, and the labels that it cites."""
        if len(sentence.split()) > _MAX_WORDS:
            return [Move("claim", sentence, is_guess=True, is_hypothetical=True)], ()
        cites: list[str] = []

        def quoted(found: re.Match[str]) -> str:
            """Replaces a quoted premise by the placeholder `§`, and adds its label to `cites`."""
            said = self.statements.restated(found[1] or found[2])
            is_judged = re.match(r" (?:is|holds)\b", sentence[found.end() :])
            cites.extend(said.restates if said and not is_judged else ())
            return "§" + "," * found[0].endswith(",", 0, -1) if said and not is_judged else found[0]

        def cited(found: re.Match[str]) -> str:
            """Replaces the labels of premises by the placeholder `§`, and adds them to `cites`."""
            cites.extend(label for label in re.split(r",? and |, ", found[0].replace("`", "")) if label in self._labels)
            return "§"

        text = re.sub(r"(?i)\b(he|she|it|someone|something|they)'(s|re)\b", _spelt_out, sentence.replace("’", "'"))
        if not self.statements.restated(text):
            text = self._citation.sub(cited, _QUOTATION.sub(quoted, text))
        self._known = {}
        moves = self._moves(text)
        self._remember(moves)
        shown = [
            replace(move, text=move.text.replace("§", "…"), reasons=tuple(x.replace("§", "…") for x in move.reasons))
            for move in moves
        ]
        return shown, tuple(dict.fromkeys(cites))

    def _remember(self, moves: Sequence[Move]) -> None:
        """Puts the individuals that these moves name first among those that a pronoun may refer to."""
        for formula in (move.said.readings[0] for move in moves if move.said and not move.is_guess):
            nodes = (node for node in walk(formula) if isinstance(node, Apply))
            names = [template_of(node.symbol) for node in nodes if node.symbol.kind in ("const", "member")]
            self._subjects = list(dict.fromkeys([*names, *self._subjects]))[:_RECENT]

    def _moves(self, text: str) -> list[Move]:
        text = text.strip(" .!,;:")
        if text.startswith("(") and text.endswith(")") and set(masked(text)) == {"_"}:
            return self._moves(text[1:-1])
        if text not in self._known:
            self._known[text] = self._opened(text) if text else []
        return self._known[text]

    def _opened(self, text: str) -> list[Move]:
        """The moves of a text, read without the words that only tie it to what came before."""
        if said := self.statements.restated(text):
            return [Move("claim", text, said)]
        if (supposed := self._supposed(text)) is not None:
            return supposed
        if answer := answer_in(text, self._question, self.statements):
            return answer
        if contradiction := phrases.CONTRADICTION.fullmatch(text):
            return self._contradiction(text, contradiction["what"] or "")
        if not self._question.options and phrases.ONLY_A_LETTER.fullmatch(text):
            return [Move("answer", text)]
        if any(plain(text) == plain(f"{each.label}) {each.english}") for each in self._question.options):
            return []
        if vacuous := phrases.ANYTHING_FOLLOWS.fullmatch(text):
            return [replace(move, is_vacuous=True) for move in self._moves(vacuous[1])]
        if phrases.CHATTER.fullmatch(text) and not self.statements.read(text) and not self._goes_on(text):
            return self._within_remark(text)
        if opener := phrases.OPENER.match(text):
            moves = self._moves(text[opener.end() :])
            if moves and opener["summing"]:
                return [replace(moves[0], leaves_case=True), *moves[1:]]
            if moves and opener["inferring"]:
                # "Then" may only say what comes next.
                follows_on = not moves[0].is_reason and opener["inferring"].lower() != "then"
                return [replace(moves[0], is_derived=True, follows_on=follows_on), *moves[1:]]
            return moves
        if closer := phrases.CLOSER.search(text):
            return self._moves(text[: closer.start()])
        return self._best(text)

    def _within_remark(self, text: str) -> list[Move]:
        """The moves of a remark. "Let us note that Ann is late" asserts something, and "Use that Ann is late" may."""
        if noted := _NOTED.search(text):
            return self._moves(noted[1])
        for seam in () if _ONLY_MENTIONS.search(text) else _EMBEDDED.finditer(masked(text)):
            if said := self.statements.read(rest := text[seam.end() :]):
                return [Move("claim", rest, said, is_guess=True)]
        return []

    @staticmethod
    def _goes_on(text: str) -> bool:
        """Whether a remark leads on to a claim, as in "Apply rule 2: Ann is kind"."""
        is_about_the_goal = re.match(r"(?i)[\w' ]*\b(?:statement|claim|question|goal|query|to \w+|whether)\b", text)
        seams = (phrases.THEREFORE, phrases.BREAK, phrases.RELATIVE)
        return not (is_about_the_goal or text.endswith("?")) and any(seam.search(masked(text)) for seam in seams)

    def _best(self, text: str) -> list[Move]:
        """The first result of `_ways` that leaves nothing unread, or else the one that leaves least."""
        best = [Move("claim", text)]
        for moves in self._ways(text):
            if not _unread(moves):
                return moves
            best = min(best, moves, key=_unread)
        return _guessed(best) if phrases.HEDGE.search(text) else best

    def _ways(self, text: str) -> Iterator[list[Move]]:
        """Yields the moves for each way to take the text, whole or cut at "so", "because", "and" and the like.

        The order is that of preference, and most cuts are tried only at their first place in the text.
        """
        is_conditional = text.lower().startswith("if ")
        if is_conditional:
            yield from self._hypothetical(text)
        for reason, drawn in cuts(text, phrases.THEREFORE):
            moves = _concluded(*self._in_turn(reason, drawn))
            yield _guessed(moves) if is_conditional else moves
            break
        if since := phrases.SINCE.fullmatch(text):
            for halves in cuts(since[1], re.compile(r",? then |, ")):
                # "With Ida 2nd" may only suppose it.
                reasons, conclusions = self._in_turn(*halves)
                moves = _concluded(_as_reasons(reasons), conclusions)
                yield _guessed(moves) if text.lower().startswith("with ") else moves
        if being := phrases.BEING.fullmatch(text):
            self._remember(moves := self._moves(being[2]))
            yield _concluded(_as_reasons(self._moves(being[1])), moves)
        for drawn, reason in cuts(text, phrases.BECAUSE):
            self._remember(self._moves(drawn))
            yield _explained(self._moves(drawn), self._moves(reason))
            break
        for first, rest in cuts(text, phrases.RELATIVE):
            if (name := self.statements.last_name(first)) and not _unread(moves := self._moves(f"{name} {rest}")):
                yield [*self._moves(first), *_guessed(moves)]
            break
        if text.startswith("that ") and not _unread(moves := self._moves(text.removeprefix("that "))):
            yield _guessed(moves)
        yield from self._joined(text, phrases.AND, only_whole=True)
        yield from self._single(text)
        for first, rest in cuts(text, phrases.BREAK):
            # What comes after words that were not understood may be only mentioned.
            is_doubtful = _unread(self._moves(first)) or (not self._moves(first) and phrases.HEDGE.search(first))
            moves = self._then(first, rest, _guessed if is_doubtful or len(first) < 3 else list)
            # Neither "Ann is late: false" nor "Ann is late: then …" says that she is.
            is_tried = phrases.BARE_VERDICT.fullmatch(rest) or f"{first}: then " in text
            yield _guessed(moves) if is_tried and not self._is_answer(first) else moves
            break
        for aside in _ASIDE.finditer(text):
            moves = self._moves(text[: aside.start()] + text[aside.end() :])
            self._remember(self._moves(text[: aside.start()]))
            remarks = (
                []
                if phrases.ONLY_REFERENCE.fullmatch(aside[1])
                else self._moves(re.sub(r"^(?:since|because|as) ", "", aside[1]))
            )
            is_reason = re.match(r"(?:since|because) ", aside[1]) and aside.end() == len(text)
            yield _explained(moves, _guessed(remarks)) if is_reason else [*_guessed(remarks), *moves]
            break
        for first, rest in cuts(text, phrases.ARROW):
            yield _guessed(self._then(first, rest, list))
            break
        yield from self._joined(text, phrases.AND, only_whole=False)

    def _is_answer(self, text: str) -> bool:
        return any(move.kind == "answer" for move in self._moves(text))

    def _then(self, first: str, second: str, marked: Callable[[Sequence[Move]], list[Move]]) -> list[Move]:
        """The moves of two clauses, with `marked` applied to those of the second."""
        before, after = self._in_turn(first, second)
        return [*before, *marked(after)]

    def _in_turn(self, first: str, second: str) -> tuple[list[Move], list[Move]]:
        """The moves of two clauses, of which the second may have a pronoun for someone in the first."""
        self._remember(before := self._moves(first))
        return before, self._moves(second)

    def _joined(self, text: str, seam: re.Pattern[str], only_whole: bool) -> Iterator[list[Move]]:
        """Yields the moves for each cut of the text at `seam` into two parts that are both asserted.

        With `only_whole`, it yields only cuts in which every part is read with no guess.
        """
        for first, rest in cuts(text, seam):
            if _GOVERNING.search(masked(first)) and not re.match(r"(?i).*\beither .* or ", first):
                continue
            if not only_whole:
                moves = self._then(first, rest, list)
                # Beside words that were not read, a fragment that happens to read is no evidence of anything.
                if not (_unread(moves) and any(move.is_guess for move in moves)):
                    yield _guessed(moves) if _unread(moves) or " or " in masked(text) else moves
            elif self.statements.read(first) and not re.search(r"(?<!either) or ", masked(text)):
                moves = self._then(first, rest, list)
                if not any(move.is_guess or move.is_unread for move in moves):
                    yield moves

    def _single(self, text: str) -> Iterator[list[Move]]:
        """Yields each reading as one move: a claim, or that something cannot be shown, or is true or false."""
        said, is_guess = self._statement(text)
        if said:
            is_unsure = re.search(r"\b(?:would|were|could)\b", text) or self.statements.places.may_only_list(text)
            yield [Move("claim", text, said, is_guess=is_guess or bool(is_unsure))]
        for patterns, is_weak in ((phrases.NOT_SHOWN, False), (phrases.NOT_SEEN, True)):
            for found in filter(None, (pattern.fullmatch(text) for pattern in patterns)):
                kind: Kind = "unknown" if found["whether"] else "open"
                said, is_guess = self._statement(_ANYTHING.sub("some", found["what"].removesuffix(" or not")))
                yield [Move(kind, text, said, is_guess=is_guess or is_weak)]
        if unknown := phrases.NOT_KNOWN_TO.fullmatch(text):
            said = self._statement(f"{unknown[1]} {'is' if unknown[2] else 'does'} {unknown[3]}")[0]
            yield [Move("open", text, said, is_guess=True)]
        if (judged := phrases.JUDGED.fullmatch(text)) and (said := self._statement(judged["what"])[0]):
            verdict = (judged["verdict"] or "true").lower()
            if (verdict := phrases.VERDICTS.get(verdict, verdict)) in ("true", "false"):
                yield [Move("claim", text, said if verdict == "true" else denied(said))]

    def _statement(self, text: str) -> tuple[Said | None, bool]:
        """What one statement says, and whether it took a guess at who is meant."""
        read = self.statements.read
        if (said := read(text)) or not self._subjects:
            return said, False
        if pronoun := phrases.PRONOUN.search(masked(text)):
            start, end = pronoun.span()
            found = [said for name in self._subjects if (said := read(f"{text[:start]}{name}{text[end:]}"))]
            return next(iter(found), None), len(found) > 1
        # What is left of a sentence in "making Ann a vet", "so a mammal", "and sees the dog" or "which is position 2".
        subject, rest = self._subjects[0], re.sub(r"^(?:which|who) ", "", text)
        if text.lower().startswith(f"{subject.lower()} "):
            return read(f"{subject} is{text[len(subject) :]}"), True
        if rest[0].isdigit() or self.statements.glosses.terms.get(plain(rest)):
            return None, False
        return read(f"{subject} is {rest}") or read(f"{subject} {rest}") or read(f"{subject} is a {rest}"), True

    def _supposed(self, text: str) -> list[Move] | None:
        """The moves of a text such as "Suppose A" or "Case 1: A", or `None` if it is no such text."""
        if not (found := phrases.CASE.fullmatch(text) or phrases.SUPPOSING.fullmatch(text)):
            return None
        what = phrases.FOR_CONTRADICTION.sub("", found["what"])
        if (failed := phrases.LED_NOWHERE.fullmatch(what)) and (said := self._statement(failed[1])[0]):
            return [Move("claim", text, denied(said)), *self._moves(failed[2] or "")]
        if (led := phrases.LED_TO.fullmatch(what)) and (said := self.statements.read(f"if {led[1]}, then {led[2]}")):
            return [Move("claim", text, said, is_derived=True)]
        if failed or led:
            return [Move("claim", text)]
        groups = found.groupdict()
        is_other = found.re is phrases.CASE or any(groups.get(name) for name in ("other", "now", "instead"))
        for supposed, rest in [(what, ""), *cuts(what, re.compile(r"[,;:] (?=then\b)|[;:] |, "))]:
            if said := self._supposition(supposed):
                self._remember(moves := [Move("supposition", supposed, said, leaves_case=is_other)])
                return [*moves, *self._moves(rest)]
        return [Move("supposition", what, leaves_case=is_other)]

    def _supposition(self, text: str) -> Said | None:
        """What is supposed, or `None` if that would be a guess. "Suppose not" denies the query's claim."""
        claim = self._question.claim
        if claim and re.fullmatch(
            r"(?i)not|otherwise|the (?:opposite|contrary)|the (?:statement|claim) is false", text
        ):
            return denied(Said((claim,)))
        if claim and re.fullmatch(r"(?i)the (?:statement|claim) (?:is true|holds)", text):
            return Said((claim,))
        said, is_guess = self._statement(text)
        return None if is_guess else said

    def _contradiction(self, text: str, what: str) -> list[Move]:
        """The moves of "this contradicts …", after those of what is contradicted if `what` spells that out.

        To contradict the query's claim is no contradiction, and makes no move.
        """
        if phrases.ABOUT_THE_CLAIM.match(what):
            return []
        what, drawn = next(cuts(what, phrases.THEREFORE), (what, ""))
        moves = self._moves(re.sub(r"(?i)^(?:the|our) (?:\w+ )?\w+ that ", "", what))
        return [*_guessed([move for move in moves if move.said]), Move("contradiction", text), *self._moves(drawn)]

    def _hypothetical(self, text: str) -> Iterator[list[Move]]:
        """Yields the readings of a sentence that opens with "if".

        In "if A, then B, so C, which is impossible", each claim in it holds only if A does.
        """
        if said := self.statements.read(text):
            yield [Move("claim", text, said)]
        for condition, rest in cuts(text[len("if ") :], re.compile(r",? then |, ")):
            if supposed := self._supposition(condition):
                self._remember([Move("claim", condition, supposed)])
                moves = self._moves(rest)
                yield [
                    # "If A, then B, so B" claims that B holds.
                    move if _repeats(move, moves[0]) else _conditional(supposed, move)
                    for move in moves
                ]


def _repeats(move: Move, first: Move) -> bool:
    return move is not first and move.is_derived and bool(move.said) and move.said == first.said


def _conditional(condition: Said, move: Move) -> Move:
    """The move as it holds under `condition`: a claim becomes an implication, and a contradiction its negation."""
    if move.kind == "contradiction":
        return Move("claim", move.text, denied(condition))
    if move.kind != "claim" or not move.said or move.said.restates:
        return replace(move, is_guess=True)
    said = combined([condition, move.said], lambda parts: implication(parts[:1], parts[1]))
    return replace(move, said=said, is_derived=False, reasons=(), follows_on=False)
