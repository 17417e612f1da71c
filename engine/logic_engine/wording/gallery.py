"""Draws situations, and gives each one title however often it comes up."""

from collections.abc import Hashable
from dataclasses import replace

from logic_engine.evidence.accounts import Drawing
from logic_engine.evidence.findings import Known, Scene, Unknown
from logic_engine.evidence.results import Countermodel
from logic_engine.wording.grids import Layout
from logic_grammar.words import written

UNEVALUATED = "Z3 vouches for the formulas that range over all integers; the others were evaluated."
_ARRANGED = ("seat", "rank", "group", "colour", "color")


def noun_for(scene: Scene | None) -> str:
    """What to call one way for the premises to be true: where every unknown is a `Seat`, a seating."""
    if not (scene and scene.cells):
        return "situation"
    sort, *others = {cell.symbol.result.name.lower() for cell in scene.cells}
    return f"{sort}ing" if sort in _ARRANGED and not others else "solution"


def known_in(model: Countermodel) -> Known:
    """The value of each cell in the situation, except for constants whose value is only their own name."""
    return {
        Unknown(symbol, args): (value,)
        for symbol, table in model.tables.items()
        for args, value in table.items()
        if args or value != symbol.name
    }


class Gallery:
    def __init__(self) -> None:
        self._titles: dict[Hashable, str] = {}

    def of_solution(self, known: Known, scene: Scene | None, beside: Known | None = None) -> Drawing:
        return self._drawn(known, (), scene, beside)

    def of_situation(self, model: Countermodel, scene: Scene | None, beside: Countermodel | None = None) -> Drawing:
        known = known_in(model)
        # Boxes can be compared only among the same individuals.
        other = known_in(beside) if beside and _individuals(beside) == _individuals(model) else None
        drawing = self._drawn(known, _individuals(model), scene, other)
        tabled = {cell.symbol.params[0].name for cell in known if len(cell.args) == 1}
        sorts = {sort: names for sort, names in model.individuals.items() if sort not in tabled}
        notes = [f"`{written(sort)} = {{{', '.join(names)}}}`" for sort, names in sorts.items()]
        if any(box.kind == "open" for grid in drawing.grids for row in grid.rows for box in row):
            notes.append("Any value would do in a blank box.")
        return replace(drawing, notes=(*notes, *[UNEVALUATED] * (not model.is_evaluated)), situation=model)

    def _drawn(self, known: Known, individuals: Hashable, scene: Scene | None, beside: Known | None) -> Drawing:
        noun = noun_for(scene).capitalize()

        def title(values: Known) -> str:
            return self._titles.setdefault((frozenset(values.items()), individuals), f"{noun} {len(self._titles) + 1}")

        # A puzzle's cells come in the order of their declarations.
        cells = [*(cell for cell in (scene.cells if scene else ()) if cell in known), *known]
        grids = Layout(cells, scene.families if scene else ()).grids(known, beside)
        is_marked = any(box.differs for grid in grids for row in grid.rows for box in row)
        compared_with = title(beside) if beside and is_marked else ""
        return Drawing(title(known), grids, compared_with=compared_with)


class UndrawnGallery(Gallery):
    """For where situations are given in brief. Drawing hundreds of large ones would take longer than finding them."""

    def of_situation(self, model: Countermodel, scene: Scene | None, beside: Countermodel | None = None) -> Drawing:
        return Drawing("", (), situation=model)


def _individuals(model: Countermodel) -> Hashable:
    return tuple(sorted((sort, tuple(sorted(names))) for sort, names in model.individuals.items()))
