"""The chart of a finished fight: each side's chance of winning, move by move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.pictures import palette
from bot.pictures.canvas import MARGIN, WIDTH, Canvas, Point
from bot.pictures.frame import INNER, brief, draw_heading, draw_legend, percent, side_colours
from bot.pictures.lettering import legible
from bot.pictures.palette import mix
from bot.pictures.picture import Picture

_LEFT, _RIGHT, _TOP, _BOTTOM = MARGIN + 31, WIDTH - MARGIN - 4, 40, 164
_MOST_LINES = 6
_MOST_POINTS = 140


@dataclass(frozen=True, slots=True)
class Recap:
    sides: tuple[str, ...]
    """In joining order, so that they keep the board's colours."""
    chances: Sequence[Mapping[str, float]]
    """Before the first move, then after each move."""
    winner: str | None = None
    turning_point: int | None = None
    """The move to mark, as an index into `chances`."""

    @property
    def moves(self) -> int:
        return len(self.chances) - 1


def draw_recap(recap: Recap) -> Picture:
    colours, sides = side_colours(recap.sides), _charted_sides(recap)
    names = {side: legible(side, f"Side {number}") for number, side in enumerate(recap.sides, 1)}
    legend_end = _BOTTOM + 26 + 16 * math.ceil(len(sides) / 3)
    note_height = 0 if recap.turning_point is None else 28
    canvas = Canvas(legend_end + note_height + MARGIN - 4)
    news = f"★ Winner: {names[recap.winner]}" if recap.winner else "No winner"
    draw_heading(canvas, "Win chance", news)
    hero = recap.winner or sides[0]
    area = [(_LEFT, _BOTTOM), *_curve(recap, hero), (_RIGHT, _BOTTOM)]
    canvas.polygon(area, mix(palette.CARD, colours[hero], 0.16))
    _draw_axes(canvas, recap)
    for side in reversed(sides):
        if side != hero:
            canvas.line(_curve(recap, side), mix(colours[side], palette.CARD, 0.2), 1.5)
    canvas.line(_curve(recap, hero), colours[hero], 2.5)
    draw_legend(canvas, _BOTTOM + 32, [(names[side], "", colours[side]) for side in sides])
    if recap.turning_point is not None:
        _mark(canvas, _point(recap, hero, recap.turning_point))
        canvas.box(MARGIN, legend_end + 1, INNER, note_height - 5, palette.PANEL, 6)
        title = f"● TURNING POINT · MOVE {recap.turning_point}"
        canvas.text(MARGIN + 10, legend_end + 13, title, 10, palette.GOLD, bold=True)
    return canvas.picture(_describe(recap, sides))


def _charted_sides(recap: Recap) -> list[str]:
    """The winner and whoever else came closest."""

    def peak(side: str) -> tuple[bool, float]:
        return side == recap.winner, max(chances.get(side, 0) for chances in recap.chances)

    best = sorted(recap.sides, key=peak, reverse=True)[:_MOST_LINES]
    return [side for side in recap.sides if side in best]


def _point(recap: Recap, side: str, move: int) -> Point:
    x = _LEFT + (_RIGHT - _LEFT) * move / max(1, recap.moves)
    return x, _BOTTOM - (_BOTTOM - _TOP) * recap.chances[move].get(side, 0)


def _curve(recap: Recap, side: str) -> list[Point]:
    """A long fight is thinned out, but never at its ends or its turning point."""
    moves = {*range(0, recap.moves, recap.moves // _MOST_POINTS + 1), recap.moves}
    if recap.turning_point:
        moves |= {recap.turning_point - 1, recap.turning_point}
    points = [_point(recap, side, move) for move in sorted(moves)]
    return points if recap.moves else [*points, (_RIGHT, points[0][1])]


def _draw_axes(canvas: Canvas, recap: Recap) -> None:
    for chance in (0, 0.5, 1):
        y = _BOTTOM - (_BOTTOM - _TOP) * chance
        canvas.box(_LEFT, y - 0.5, _RIGHT - _LEFT, 1, palette.TRACK)
        canvas.text(_LEFT - 5, y, percent(chance), 10, palette.MUTED, align="right")
    canvas.text(_LEFT, _BOTTOM + 12, "Start", 10, palette.MUTED)
    canvas.text(_RIGHT, _BOTTOM + 12, f"Move {recap.moves}", 10, palette.MUTED, align="right")


def _mark(canvas: Canvas, point: Point) -> None:
    x, y = point
    for dash in range(_TOP, _BOTTOM, 6):
        canvas.box(x - 0.5, dash, 1, 3, palette.GOLD)
    canvas.circle(x, y, 6.5, palette.CARD)
    canvas.circle(x, y, 4.5, palette.GOLD)


def _describe(recap: Recap, sides: list[str]) -> str:
    parts = [f"Chart of the chance of winning, from the start to move {recap.moves}."]
    parts.append(f"Winner: {brief(recap.winner)}." if recap.winner else "No winner.")
    for side in sides:
        start, end = (percent(recap.chances[move].get(side, 0)) for move in (0, -1))
        parts.append(f"{brief(side)} went from {start} to {end}.")
    if recap.turning_point is not None:
        parts.append(f"The turning point was move {recap.turning_point}.")
    return " ".join(parts)
