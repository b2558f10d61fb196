"""The sides of a tracker's fight, with a bar for each combatant."""

from collections.abc import Mapping, Sequence

from anyascii import anyascii

from bot.pictures import palette
from bot.pictures.canvas import MARGIN, WIDTH, Canvas
from bot.pictures.lettering import legible
from bot.pictures.picture import Picture
from rules.combat.view import CombatantView

_ROW, _HEAD = 27, 34
_MOST_ROWS, _MOST_SIDES = 8, 4
_ROOMY_PART = 7
_SHARES = {"unhurt": 1, "hurt": 0.75, "badly hurt": 0.4, "barely standing": 0.15}


def draw_sides(sides: Mapping[str, Sequence[CombatantView]]) -> Picture:
    shown = {side: _rows(members) for side, members in list(sides.items())[:_MOST_SIDES]}
    band = _HEAD + _ROW * min(max(map(len, shown.values())), _MOST_ROWS + 1)
    canvas, width = Canvas(band * ((len(shown) + 1) // 2) + MARGIN), (WIDTH - 3 * MARGIN) / 2
    counts = []
    for index, (side, rows) in enumerate(shown.items()):
        x, y = MARGIN + index % 2 * (width + MARGIN), band * (index // 2)
        colour = team_colour(index)
        counts.append(f"{side}: {_standing(sides[side])}")
        canvas.text(x, y + 18, counts[-1], 13, colour, bold=True, width=width)
        for row, copies in enumerate(rows[:_MOST_ROWS]):
            _draw_row(canvas, copies, x, y + _HEAD + row * _ROW, width, colour)
        if left_out := sum(map(len, rows[_MOST_ROWS:])):
            more = f"and {left_out} more"
            canvas.text(x, y + _HEAD + _MOST_ROWS * _ROW + 7, more, 11, palette.MUTED)
    return canvas.picture(f"Standing. {'; '.join(counts)}.")


def team_colour(index: int) -> palette.Colour:
    """Return blue for the first side, which is the players', and red for the second."""
    return palette.side_colour(index ^ 1)


def kind_of(line: CombatantView) -> str:
    """Return the name that copies share. A player's character is nobody's copy."""
    return line.label if line.owner_id else line.kind or line.label


def drawn_name(name: str) -> str:
    """Return a name in letters that can be drawn. One that is all emoji is spelled out."""
    return legible(name, "") or legible(anyascii(name).replace(":", " ").replace("_", " "))


def _rows(members: Sequence[CombatantView]) -> list[list[CombatantView]]:
    """Copies of one creature share a row. The fallen come last."""
    rows: dict[str, list[CombatantView]] = {}
    for line in sorted(members, key=lambda line: not line.is_standing):
        rows.setdefault(kind_of(line), []).append(line)
    return list(rows.values())


def _standing(members: Sequence[CombatantView]) -> str:
    return f"{sum(line.is_standing for line in members)} of {len(members)}"


def _draw_row(
    canvas: Canvas,
    copies: list[CombatantView],
    x: float,
    y: float,
    width: float,
    colour: palette.Colour,
) -> None:
    first = copies[0]
    name, points = first.kind, _standing(copies)
    if len(copies) == 1:
        name = first.label
        fallen = "dead" if first.dead else "down"
        points = fallen if first.down else "gone" if first.gone else health_of(first)
    taken = canvas.text(x + width, y + 7, points, 10, palette.MUTED, align="right")
    is_up = any(line.standing == "acting" for line in copies)
    ink = palette.MUTED if first.down else palette.GOLD if is_up else palette.TEXT
    canvas.text(x, y + 7, name, 11, ink, width=width - taken - 6)
    draw_health(canvas, copies, x, y + 16, width, 5, colour)


def health_of(line: CombatantView) -> str:
    """Say how hurt someone is, as exactly as the view allows."""
    return "{}/{}".format(*line.hp) if line.hp else line.looks


def draw_health(
    canvas: Canvas,
    copies: Sequence[CombatantView],
    x: float,
    y: float,
    width: float,
    height: float,
    colour: palette.Colour,
    track: palette.Colour = palette.TRACK,
) -> None:
    """Draw a bar with a part for each combatant, as full as the view says that they are."""
    gap = 2 if width / len(copies) >= _ROOMY_PART else 1 if width / len(copies) >= 3 else 0
    step, radius = (width + gap) / len(copies), min(gap, height / 2)
    for place, line in enumerate(copies):
        left = x + place * step
        canvas.box(left, y, step - gap, height, track, radius)
        if (line.hp or line.looks) and line.is_standing:
            share = min(line.hp[0] / max(line.hp[1], 1), 1) if line.hp else _SHARES[line.looks]
            canvas.box(
                left, y, max((step - gap) * share, min(step - gap, 1)), height, colour, radius
            )
        elif line.is_standing:  # A hairline, since a full bar would say that they are unhurt.
            thickness = 1 if height > 3 else 0.5
            canvas.box(left, y + (height - thickness) / 2, step - gap, thickness, colour)
