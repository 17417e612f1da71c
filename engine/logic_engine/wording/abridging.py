"""For pages that are read from the top: what was shown once is afterwards only referred to."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from logic_checker.formulas import Expr
from logic_engine.evidence.accounts import Account, Drawing, Point, Section
from logic_engine.evidence.results import Attempt, ProofStep, Result
from logic_engine.wording.gallery import Gallery
from logic_engine.wording.telling import account_of


class Abridger:
    def __init__(self) -> None:
        self._gallery = Gallery()
        self._drawn: set[Hashable] = set()
        # For a formula: the premises that it was shown from, and where.
        self._proved: dict[Expr, tuple[frozenset[Expr], str]] = {}

    def account(self, result: Result) -> Account:
        whole = account_of(result, self._gallery)
        solution = whole.solution and self._point(whole.solution, "")
        if result.scene and result.scene.allowed and solution and not solution.drawing:
            solution = None
        told: dict[Hashable, str] = {}
        sections = (replace(each, points=tuple(self._points(result, each, told))) for each in whole.sections)
        return Account(solution, tuple(sections))

    def _points(self, result: Result, section: Section, told: dict[Hashable, str]) -> Iterator[Point]:
        """`told` has the options that points were made for, since options that count make the same ones."""
        earlier = {told[_said(point)]: None for point in section.points if _said(point) in told}
        fresh = [point for point in section.points if _said(point) not in told]
        yield from (self._point(point, result.name + (section.subject and f" ({section.subject})")) for point in fresh)
        if earlier:
            yield Point(f"See {'also ' * bool(fresh)}{', '.join(earlier)}, above.")
        told |= {_said(point): section.subject for point in fresh if section.subject}

    def _point(self, point: Point, where: str) -> Point:
        if point.attempt:
            return replace(point, attempt=self._attempt(point.attempt, where))
        if drawing := point.drawing:
            if (key := drawing.title or drawing.grids) in self._drawn:
                above = f"{drawing.title}, above."
                return Point(f"{point.text} {above}") if point.text else Point("", Drawing(above, ()))
            self._drawn.add(key)
        return point

    def _attempt(self, attempt: Attempt, where: str) -> Attempt:
        """A step that an earlier proof reached from no other premises is recalled, without what led to it."""
        if not (attempt.proof and attempt.proof.kind == "steps"):
            return attempt
        premises = frozenset(premise.formula for premise in attempt.premises)
        steps, kept, needed = attempt.proof.steps, {}, {len(attempt.proof.steps) - 1}
        rests_on: list[frozenset[Expr]] = []
        for step in steps:
            own = frozenset([step.premise.formula] if step.premise else ())
            rests_on.append(own.union(*(rests_on[parent] for parent in step.parents)))
        for index, step in reversed(list(enumerate(steps))):
            if index in needed:
                kept[index] = step = self._recalled(step, premises)
                needed.update(step.parents)
                if step.depth and step.rule != "supposition":
                    needed.add(_head_of_block(steps, index, step.depth))
                elif step.depth > 1:
                    needed.add(_head_of_block(steps, index, step.depth - 1))
        numbers = {index: number for number, index in enumerate(sorted(kept))}
        for index, number in numbers.items():
            if not kept[index].depth and kept[index].parents:
                self._proved[kept[index].formula] = rests_on[index], f"step {number + 1} of {where}"
        short = (
            replace(kept[index], parents=tuple(map(numbers.__getitem__, kept[index].parents))) for index in numbers
        )
        return replace(attempt, proof=replace(attempt.proof, steps=tuple(short)))

    def _recalled(self, step: ProofStep, premises: frozenset[Expr]) -> ProofStep:
        used, where = self._proved.get(step.formula, (premises, ""))
        if step.depth or not step.parents or not where or not used <= premises:
            return step
        return ProofStep(step.formula, f"This was {where}.", "recalled", claim=step.claim, cells=step.cells)


def _said(point: Point) -> Hashable:
    return point.text, point.invoice, point.remarks


def _head_of_block(steps: tuple[ProofStep, ...], index: int, depth: int) -> int:
    return next(n for n in range(index, -1, -1) if steps[n].rule == "supposition" and steps[n].depth == depth)
