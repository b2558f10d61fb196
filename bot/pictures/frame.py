"""What the boards have in common: the heading, the cards, the name plates and the chance bar."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from bot.pictures import palette
from bot.pictures.canvas import MARGIN, WIDTH, Align, Canvas
from bot.pictures.lettering import legible, text_width
from bot.pictures.palette import Colour, mix
from bot.pictures.views import Scoreboard
from rules.names import shortened

INNER = WIDTH - 2 * MARGIN
HEADING_HEIGHT = 32
GAP = 4
EDGE = 5
"""A board's margin, which is narrower than other pictures'."""
BOARD_WIDTH = WIDTH - 2 * EDGE
COLUMN = (BOARD_WIDTH - GAP) / 2
_PLATE = 126
_LEGEND_COLUMNS = 3
_LEGEND_SIZE = 6
_ALT_NAME_LENGTH = 30


class Entrant(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def side(self) -> str: ...


class _Side(NamedTuple):
    name: str
    side: str


E = TypeVar("E", bound=Entrant)


@dataclass(frozen=True, slots=True)
class Corner:
    """One of the two sides of a one-against-one board, which mirror each other."""

    edge: float
    inwards: int
    align: Align

    def at(self, inset: float) -> float:
        return self.edge + self.inwards * inset

    def span(self, inset: float, width: float) -> float:
        """The left end of something this wide that starts `inset` from the edge."""
        return min(self.at(inset), self.at(inset + width))


CORNERS = (Corner(EDGE, 1, "left"), Corner(WIDTH - EDGE, -1, "right"))


def side_colours(sides: Iterable[str]) -> dict[str, Colour]:
    """Sides take their colours in the order in which they first appear."""
    return {side: palette.side_colour(index) for index, side in enumerate(dict.fromkeys(sides))}


def percent(chance: float) -> str:
    """Never rounds a doubt away to 0% or 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def brief(name: str) -> str:
    """A name short enough that alt text has room for the others."""
    return shortened(name, _ALT_NAME_LENGTH)


def draw_heading(canvas: Canvas, label: str, news: str) -> None:
    taken = canvas.text(MARGIN, 17, label.upper(), 11, palette.MUTED, bold=True, width=INNER * 0.6)
    room = INNER - taken - 12
    canvas.text(WIDTH - MARGIN, 17, news, 12, palette.GOLD, bold=True, align="right", width=room)


class Frame:
    """A board's canvas with its heading drawn, and `height` left free from `top` down.

    The heading is low, so that a move, the board and its buttons fit on a phone together.
    """

    def __init__(self, score: Scoreboard, entrants: Sequence[Entrant], height: float) -> None:
        self.score = score
        self.colours = side_colours(entrant.side for entrant in entrants)
        self._names = {
            entrant.name: legible(entrant.name, f"Fighter {number}")
            for number, entrant in enumerate(entrants, 1)
        }
        two_sides = len(self.colours) == 2
        rows = 0 if two_sides else math.ceil(len(self._top()) / _LEGEND_COLUMNS)
        self.top = 26 + 16 * rows + (7 if score.chances else 0)
        self.canvas = Canvas(self.top + height + EDGE)
        label = f"ROUND {score.round}"
        self.canvas.text(WIDTH / 2, 13, label, 10, palette.MUTED, bold=True, align="centre")
        if two_sides:
            billed: Sequence[Entrant] = (
                entrants if len(entrants) == 2 else [_Side(it, it) for it in self.colours]
            )
            for entrant, corner in zip(billed, CORNERS, strict=True):
                self.draw_name_plate(entrant, corner)
        else:
            entries = [
                (self._billed(it, it), self._share(it), self.colours[it]) for it in self._top()
            ]
            draw_legend(self.canvas, 30, entries)
        if score.chances:
            self._draw_bar(self.top - 7, score.chances)

    def name(self, name: str) -> str:
        """A fighter's or side's name as it is drawn."""
        return self._names.get(name) or legible(name, "Side")

    def draw_card(self, entrant: Entrant, x: float, y: float, width: float, height: float) -> None:
        """A panel striped with the side's colour, and ringed with gold on the entrant's turn."""
        if entrant.name == self.score.turn:
            self.canvas.box(x - 1.5, y - 1.5, width + 3, height + 3, palette.GOLD, 7.5)
        self.canvas.box(x, y, width, height, palette.PANEL, 6)
        self.canvas.box(x + 3, y + 4, 3, height - 8, self.colours[entrant.side], 1.5)

    def draw_name_plate(self, entrant: Entrant, corner: Corner) -> None:
        """A name, and the side's chance of winning."""
        name, side = entrant.name, entrant.side
        canvas, colour, x = self.canvas, self.colours[side], corner.span(0, _PLATE)
        if name == self.score.turn:
            canvas.box(x - 1.5, 2.5, _PLATE + 3, 21, palette.GOLD, 6.5)
        canvas.box(x, 4, _PLATE, 18, mix(palette.CARD, colour, 0.2), 5)
        inner: Align = "right" if corner.inwards > 0 else "left"
        taken = canvas.text(corner.at(_PLATE - 5), 13, self._share(side), 12, align=inner)
        name, room = self._billed(name, side), _PLATE - 14 - taken
        canvas.text(corner.at(5), 13, name, 12, colour, bold=True, align=corner.align, width=room)

    def _billed(self, name: str, side: str) -> str:
        return f"★ {self.name(name)}" if side == self.score.winner else self.name(name)

    def _share(self, side: str) -> str:
        return percent(self.score.chances.get(side, 0)) if self.score.chances else ""

    def describe(self, details: Iterable[str]) -> str:
        """Alt text, with what matters most first, since the end may be cut off."""
        score = self.score
        if score.turn:
            parts = [f"Round {score.round}, {brief(score.turn)} to move."]
        else:
            ending = f"Winner: {brief(score.winner)}." if score.winner else "No winner."
            parts = [f"Ended in round {score.round}. {ending}"]
        if score.chances:
            listed = (
                f"{brief(side)} {percent(score.chances.get(side, 0))}" for side in self._top()
            )
            parts.append(f"Win chance: {', '.join(listed)}.")
        return " ".join([*parts, *details])

    def _top(self) -> list[str]:
        """The sides that the legend has room for: the likeliest, in their usual order."""
        chances = self.score.chances or {}
        likeliest = sorted(self.colours, key=lambda side: -chances.get(side, 0))[:_LEGEND_SIZE]
        return [side for side in self.colours if side in likeliest]

    def _draw_bar(self, y: float, chances: Mapping[str, float]) -> None:
        shown = [side for side in self.colours if chances.get(side, 0) >= 0.005]
        room = (BOARD_WIDTH - 2 * (len(shown) - 1)) / (sum(chances[side] for side in shown) or 1)
        x: float = EDGE
        for side in shown:
            self.canvas.box(x, y, room * chances[side], 4, self.colours[side], 2)
            x += room * chances[side] + 2


def draw_legend(canvas: Canvas, y: float, entries: Sequence[tuple[str, str, Colour]]) -> None:
    """Rows of a coloured dot, a name and a figure."""
    columns = min(len(entries), _LEGEND_COLUMNS)
    for index, (name, figure, colour) in enumerate(entries):
        row, column = divmod(index, columns)
        width = (INNER + GAP) / columns
        x, middle = MARGIN + column * width, y + row * 16
        canvas.circle(x + 4, middle, 4, colour)
        room = width - 24 - text_width(figure, 11, True)
        taken = canvas.text(x + 12, middle, name, 11, width=room)
        canvas.text(x + 16 + taken, middle, figure, 11, colour, bold=True)


def in_columns(entrants: Sequence[E], sides: Sequence[str]) -> tuple[list[E], list[E]]:
    """Even columns, with each side's members together."""
    ordered = sorted(entrants, key=lambda entrant: sides.index(entrant.side))
    split = math.ceil(len(ordered) / 2)
    return ordered[:split], ordered[split:]
