"""The board of a clash."""

import math
from collections.abc import Sequence
from functools import partial

from bot.pictures import palette
from bot.pictures.canvas import WIDTH, Canvas
from bot.pictures.figures import Figure, Stage, faded
from bot.pictures.frame import BOARD_WIDTH, COLUMN, CORNERS, GAP, Corner, Frame, brief, in_columns
from bot.pictures.palette import mix
from bot.pictures.picture import Picture
from bot.pictures.poses import ALONE
from bot.pictures.views import HeroView, Scoreboard

_DAMAGE_LIMIT = 5
_GAUGE_DICE = 20
_ARENA_HEIGHT = 60
_ARENA_WIDTH = 124
_CARD_HEIGHT = 30
_ZOOM = 0.5


def draw_clash(score: Scoreboard, heroes: Sequence[HeroView]) -> Picture:
    """Two opponents get a close-up; any more, up to 20, get a card each."""
    if len(heroes) == 2 and heroes[0].side != heroes[1].side:
        frame = _draw_duel(score, heroes)
    else:
        frame = _draw_melee(score, heroes)
    return frame.canvas.picture(frame.describe(map(_describe, heroes)))


def _draw_duel(score: Scoreboard, heroes: Sequence[HeroView]) -> Frame:
    frame = Frame(score, heroes, _ARENA_HEIGHT)
    canvas, y, width = frame.canvas, frame.top, (BOARD_WIDTH - _ARENA_WIDTH) / 2 - 6
    canvas.box((WIDTH - _ARENA_WIDTH) / 2, y, _ARENA_WIDTH, _ARENA_HEIGHT, palette.PANEL, 6)
    for hero, corner in zip(heroes, CORNERS, strict=True):
        _draw_hero(frame, hero, corner)
        damage = f"{'Out' if hero.out else 'Damage'} · {hero.damage} of {_DAMAGE_LIMIT}"
        write = partial(canvas.text, corner.edge, align=corner.align, width=width)
        write(y + 7, damage, 11)
        _draw_damage(canvas, corner, y + 15, width, 5, hero.damage)
        write(y + 30, f"Momentum · {hero.momentum}", 11)
        _draw_gauge(canvas, corner, y + 38, width, 5, hero.momentum)
        write(y + 53, hero.note, 10, palette.AMBER)
    return frame


def _draw_hero(frame: Frame, hero: HeroView, corner: Corner) -> None:
    """The figure, in an aura that grows and brightens with momentum."""
    colour, backdrop = frame.colours[hero.side], palette.PANEL
    x, y = WIDTH / 2 - corner.inwards * 32, frame.top + _ARENA_HEIGHT / 2
    if hero.momentum and not hero.out:
        power = math.sqrt(min(1, hero.momentum / _GAUGE_DICE))
        rays = [
            (math.tau * point / 28, _ZOOM * (22 + 33 * power) * (0.78 if point % 2 else 1))
            for point in range(28)
        ]
        for size, glow in ((1, 0.22), (0.72, 0.38)):
            star = [(x + r * size * math.sin(a), y - r * size * math.cos(a)) for a, r in rays]
            frame.canvas.polygon(star, mix(backdrop, palette.VIOLET, glow), 1)
    won = hero.side == frame.score.winner
    pose = ALONE["flat" if hero.out else "winner" if won else "ready"]
    figure = Figure(
        pose if corner.inwards > 0 else pose.mirrored(), faded(colour) if hero.out else colour
    )
    mat = frame.top + _ARENA_HEIGHT - 4
    Stage(frame.canvas, x + corner.inwards * 40 * _ZOOM, mat, _ZOOM, backdrop).draw([figure])


def _draw_melee(score: Scoreboard, heroes: Sequence[HeroView]) -> Frame:
    columns = in_columns(heroes, list(dict.fromkeys(hero.side for hero in heroes)))
    step = _CARD_HEIGHT + GAP
    frame = Frame(score, heroes, max(map(len, columns)) * step - GAP)
    for column, corner in zip(columns, CORNERS, strict=True):
        for row, hero in enumerate(column):
            _draw_card(frame, hero, corner.span(0, COLUMN), frame.top + row * step)
    return frame


def _draw_card(frame: Frame, hero: HeroView, x: float, y: float) -> None:
    canvas, left, right = frame.canvas, Corner(x + 10, 1, "left"), x + COLUMN - 6
    frame.draw_card(hero, x, y, COLUMN, _CARD_HEIGHT)
    note, colour = ("✖ Out", palette.RED) if hero.out else (hero.note, palette.AMBER)
    taken = canvas.text(right, y + 8, note, 10, colour, align="right", width=55)
    ink, room = palette.MUTED if hero.out else palette.TEXT, COLUMN - 19 - taken
    canvas.text(left.edge, y + 8, frame.name(hero.name), 11, ink, bold=True, width=room)
    gauge = COLUMN - 48
    _draw_damage(canvas, left, y + 16, gauge, 4, hero.damage)
    _draw_gauge(canvas, left, y + 22.5, gauge, 4, hero.momentum)
    if hero.momentum:
        dice = f"{hero.momentum}d6" if hero.momentum < 100 else "99+"
        canvas.text(right, y + 22, dice, 10, palette.VIOLET, bold=True, align="right")


def _draw_damage(
    canvas: Canvas, corner: Corner, y: float, width: float, height: float, damage: int
) -> None:
    step = (width + 2) / _DAMAGE_LIMIT
    for pip in range(_DAMAGE_LIMIT):
        colour = palette.CRIMSON if pip < damage else palette.TRACK
        canvas.box(corner.span(pip * step, step - 2), y, step - 2, height, colour, 2)


def _draw_gauge(
    canvas: Canvas, corner: Corner, y: float, width: float, height: float, momentum: int
) -> None:
    canvas.box(corner.span(0, width), y, width, height, palette.TRACK, height / 2)
    filled = width * min(1, momentum / _GAUGE_DICE)
    canvas.box(corner.span(0, filled), y, filled, height, palette.VIOLET, height / 2)


def _describe(hero: HeroView) -> str:
    if hero.out:
        return f"{brief(hero.name)}: out."
    parts = (f"{hero.damage} damage of {_DAMAGE_LIMIT}", f"{hero.momentum} momentum", hero.note)
    return f"{brief(hero.name)}: {', '.join(filter(None, parts))}."
