"""The sides of a tracker's fight, with a bar for each combatant."""

from collections.abc import Mapping, Sequence

from bot.pictures import palette
from bot.pictures.canvas import MARGIN, WIDTH, Canvas
from bot.pictures.picture import Picture
from rules.initiative.view import Line

_ROW, _HEAD = 27, 34
_MOST_ROWS, _MOST_SIDES = 10, 4


def draw_sides(sides: Mapping[str, Sequence[Line]]) -> Picture:
    shown = list(sides.items())[:_MOST_SIDES]
    band = _HEAD + _ROW * min(max(len(members) for _, members in shown), _MOST_ROWS + 1)
    canvas, width = Canvas(band * ((len(shown) + 1) // 2) + MARGIN), (WIDTH - 3 * MARGIN) / 2
    counts = []
    for index, (side, members) in enumerate(shown):
        x, y = MARGIN + index % 2 * (width + MARGIN), band * (index // 2)
        colour = palette.side_colour(index ^ 1)
        counts.append(f"{side}: {sum(not it.down for it in members)} of {len(members)}")
        canvas.text(x, y + 18, counts[-1], 13, colour, bold=True, width=width)
        for row, line in enumerate(sorted(members, key=lambda it: it.down)[:_MOST_ROWS]):
            _draw_line(canvas, line, x, y + _HEAD + row * _ROW, width, colour)
        if len(members) > _MOST_ROWS:
            more = f"and {len(members) - _MOST_ROWS} more"
            canvas.text(x, y + _HEAD + _MOST_ROWS * _ROW + 7, more, 11, palette.MUTED)
    return canvas.picture(f"Standing. {'; '.join(counts)}.")


def _draw_line(
    canvas: Canvas, line: Line, x: float, y: float, width: float, colour: palette.Colour
) -> None:
    points = "down" if line.down else "{}/{}".format(*line.hp) if line.hp else ""
    taken = canvas.text(x + width, y + 7, points, 10, palette.MUTED, align="right")
    ink = (
        palette.MUTED if line.down else palette.GOLD if line.standing == "acting" else palette.TEXT
    )
    canvas.text(x, y + 7, line.label, 11, ink, width=width - taken - 6)
    canvas.box(x, y + 16, width, 5, palette.TRACK, 2)
    if line.hp and not line.down:
        canvas.box(x, y + 16, width * min(line.hp[0] / max(line.hp[1], 1), 1), 5, colour, 2)
