"""The boards of martial-arts fights: a bout's two figures, and a brawl's cards."""

from collections.abc import Sequence

from bot.pictures import palette
from bot.pictures.canvas import WIDTH, Canvas
from bot.pictures.figures import Figure, Stage, alone, draw_body, faded, grappling
from bot.pictures.frame import (
    BOARD_WIDTH,
    COLUMN,
    CORNERS,
    EDGE,
    GAP,
    Corner,
    Frame,
    brief,
    in_columns,
)
from bot.pictures.lettering import wrap
from bot.pictures.palette import Colour, mix
from bot.pictures.picture import Picture
from bot.pictures.views import FighterView, Scoreboard

_TRACK_BOXES = 10
_POINTS_A_BOX = 4
_TRACK_POINTS = _TRACK_BOXES * _POINTS_A_BOX
_ARENA_HEIGHT = 62
_ARENA_WIDTH = 106
_CARD_HEIGHT = 30
_SCENE_WIDTH = 50
_STATE_WORDS = {"active": "", "tapped": "tapped out"}
_POSITION_WORDS = {
    "clinch": "in the clinch",
    "ground": "on the ground",
    "top": "on top",
    "bottom": "underneath",
}

_Pair = tuple[FighterView, FighterView]


def draw_fight(score: Scoreboard, fighters: Sequence[FighterView]) -> Picture:
    """Two opponents get the close-up of a bout; any more, up to 20, get a card each."""
    if len(fighters) == 2 and fighters[0].side != fighters[1].side:
        frame = _draw_bout(score, *fighters)
    else:
        frame = _draw_brawl(score, fighters)
    return frame.canvas.picture(frame.describe(_describe(f, len(fighters) <= 4) for f in fighters))


def _draw_bout(score: Scoreboard, left: FighterView, right: FighterView) -> Frame:
    frame = Frame(score, (left, right), _ARENA_HEIGHT)
    _draw_arena(frame, left, right)
    for fighter, corner in zip((left, right), CORNERS, strict=True):
        draw_body(frame.canvas, corner.at(14), frame.top + 2, _ARENA_HEIGHT - 5, fighter)
        _draw_condition(frame.canvas, fighter, corner, frame.top)
    return frame


def _draw_arena(frame: Frame, left: FighterView, right: FighterView) -> None:
    canvas, x = frame.canvas, (WIDTH - _ARENA_WIDTH) / 2
    canvas.box(x, frame.top, _ARENA_WIDTH, _ARENA_HEIGHT, palette.PANEL, 6)
    colours = [frame.colours[left.side], frame.colours[right.side]]
    if left.partner:
        figures = grappling(left, right, colours)
    else:
        figures = []
        for fighter, colour in zip((left, right), colours, strict=True):
            pose = alone(fighter, won=fighter.side == frame.score.winner)
            pose = pose if fighter is left else pose.mirrored()
            figures.append(Figure(pose, colour if fighter.in_fight else faded(colour)))
    Stage(canvas, WIDTH / 2, frame.top + _ARENA_HEIGHT - 3, 0.54, palette.PANEL).draw(figures)


def _draw_condition(canvas: Canvas, fighter: FighterView, corner: Corner, top: float) -> None:
    column, width = Corner(corner.at(31), corner.inwards, corner.align), 73
    _draw_track(canvas, column, top + 2, width, 5, fighter)
    total = fighter.lethal + fighter.nonlethal
    damage = f"{total} damage" if total else "Unhurt" if fighter.in_fight else ""
    canvas.text(column.edge, top + 16, damage, 11, align=column.align, width=width)
    status, colour = _status(fighter)
    lines = [(f"{fighter.lethal} lethal", palette.RED)] if fighter.lethal else []
    lines += [(line, colour) for line in wrap(status, width, 10, lines=3 - len(lines))]
    for row, (line, ink) in enumerate(lines):
        canvas.text(column.edge, top + 30 + 12 * row, line, 10, ink, align=column.align)


def _draw_track(
    canvas: Canvas, corner: Corner, y: float, width: float, height: float, fighter: FighterView
) -> None:
    """The wound track: ten boxes of four points, filled by lethal damage and then the rest."""
    step = (width + 1.5) / _TRACK_BOXES
    for points, colour in _layers(fighter):
        for box in range(_TRACK_BOXES):
            share = min(1, points / _POINTS_A_BOX - box)
            if share > 0:
                filled = (step - 1.5) * share
                canvas.box(corner.span(box * step, filled), y, filled, height, colour, 1.5)


def _layers(fighter: FighterView) -> list[tuple[int, Colour]]:
    return [
        (_TRACK_POINTS, palette.TRACK),
        (fighter.lethal + fighter.nonlethal, palette.AMBER),
        (fighter.lethal, palette.CRIMSON),
    ]


def _draw_brawl(score: Scoreboard, fighters: Sequence[FighterView]) -> Frame:
    sides = list(dict.fromkeys(fighter.side for fighter in fighters))
    pairs = _pairs(sorted(fighters, key=lambda fighter: sides.index(fighter.side)))
    columns = in_columns([fighter for fighter in fighters if not fighter.partner], sides)
    step = _CARD_HEIGHT + GAP
    frame = Frame(score, fighters, (len(pairs) + max(map(len, columns))) * step - GAP)
    for row, pair in enumerate(pairs):
        _draw_pair(frame, pair, frame.top + row * step)
    for column, corner in zip(columns, CORNERS, strict=True):
        for row, fighter in enumerate(column, len(pairs)):
            _draw_card(frame, fighter, corner.span(0, COLUMN), frame.top + row * step, COLUMN)
    return frame


def _pairs(fighters: Sequence[FighterView]) -> list[_Pair]:
    return [
        (first, second)
        for index, first in enumerate(fighters)
        for second in fighters[index + 1 :]
        if first.partner == second.name
    ]


def _draw_pair(frame: Frame, pair: _Pair, y: float) -> None:
    """Grapplers share a row, with their position drawn between them."""
    width, backdrop = (BOARD_WIDTH - _SCENE_WIDTH) / 2, mix(palette.PANEL, palette.TRACK, 0.5)
    frame.canvas.box(EDGE, y, BOARD_WIDTH, _CARD_HEIGHT, backdrop, 6)
    figures = grappling(*pair, [frame.colours[fighter.side] for fighter in pair])
    Stage(frame.canvas, WIDTH / 2, y + _CARD_HEIGHT - 2, 0.27, backdrop).draw(figures)
    for fighter, corner in zip(pair, CORNERS, strict=True):
        _draw_card(frame, fighter, corner.span(0, width), y, width)


def _draw_card(frame: Frame, fighter: FighterView, x: float, y: float, width: float) -> None:
    canvas, left, room = frame.canvas, x + 10, width - 32
    frame.draw_card(fighter, x, y, width, _CARD_HEIGHT)
    ink = palette.TEXT if fighter.in_fight else palette.MUTED
    total = fighter.lethal + fighter.nonlethal
    taken = canvas.text(left + room, y + 8, str(total or ""), 10, palette.AMBER, align="right")
    canvas.text(left, y + 8, frame.name(fighter.name), 11, ink, bold=True, width=room - taken - 3)
    status, colour = _status(fighter)
    canvas.text(left, y + 19, status, 10, colour, width=room)
    for points, colour in _layers(fighter):
        canvas.box(left, y + 25.5, room * min(1, points / _TRACK_POINTS), 2.5, colour)
    if fighter.wounds or fighter.broken:
        draw_body(canvas, x + width - 11, y + 2.5, 25, fighter)


def _status(fighter: FighterView) -> tuple[str, Colour]:
    state = _STATE_WORDS.get(fighter.state, _words(fighter.state))
    if not fighter.in_fight:
        return f"✖ {state.capitalize()}", palette.RED
    hold = f"holds the {fighter.holding.rpartition('_')[2]}" if fighter.holding else ""
    place = _POSITION_WORDS.get(fighter.position, "")
    parts = (state, hold or place, "guarding" if fighter.guard else "", fighter.note)
    status = " · ".join(filter(None, parts))
    colour = palette.AMBER if state else palette.GOLD if hold else palette.MUTED
    return status[:1].upper() + status[1:], colour


def _damage(fighter: FighterView) -> str:
    total = fighter.lethal + fighter.nonlethal
    if not total:
        return "Unhurt"
    return f"{total} damage, {fighter.lethal} lethal" if fighter.lethal else f"{total} damage"


def _describe(fighter: FighterView, in_full: bool) -> str:
    parts = [_STATE_WORDS.get(fighter.state, _words(fighter.state))]
    if fighter.partner:
        parts.append(f"{_POSITION_WORDS[fighter.position]} with {brief(fighter.partner)}")
    if fighter.holding:
        parts.append(f"holding the {_words(fighter.holding)}")
    parts.append(_damage(fighter).lower())
    if in_full:
        parts += [f"{_words(place)} {hurt}" for place, hurt in fighter.wounds.items() if hurt]
        parts += [f"{_words(limb)} broken" for limb in sorted(fighter.broken)]
        parts += ["guarding" if fighter.guard else "", fighter.note]
    return f"{brief(fighter.name)}: {', '.join(filter(None, parts))}."


def _words(key: str) -> str:
    return key.replace("_", " ")
