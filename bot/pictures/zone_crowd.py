"""The people in one zone of a map, folded and packed until they fit in it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.pictures import palette
from bot.pictures.canvas import Canvas
from bot.pictures.lettering import fit, text_width
from bot.pictures.sides import draw_health, drawn_name, kind_of, team_colour
from bot.pictures.zone_layout import Plot
from rules.combat.state import HIDDEN_MARK
from rules.combat.view import CombatantView

Fate = Literal["", "hidden", "down", "gone"]
FATE_SIGNS: dict[Fate, str] = {"hidden": "◌", "gone": "↗"}

_SOLID, _HOLLOW = "●◆■▲★▼", "○◇□△☆▽"
_EMPTY_BAR = palette.mix(palette.TRACK, palette.FAINT, 0.5)
_MOST_NAMED = 48
_SHORTEST_NAME = 30


@dataclass(frozen=True, slots=True)
class Team:
    """A side, with the shape and colour that mark its members."""

    name: str
    index: int

    @property
    def colour(self) -> palette.Colour:
        return team_colour(self.index)

    def emblem(self, *, standing: bool = True) -> str:
        """Return the side's shape, or its number once the shapes have run out."""
        shapes = _SOLID if standing else _HOLLOW
        return shapes[self.index] if self.index < len(shapes) else str(self.index + 1)


@dataclass(frozen=True, slots=True)
class Huddle:
    """One combatant, or several that are shown as one."""

    team: Team | None
    """None for a mix of sides."""
    fate: Fate
    name: str
    """Empty for those who are only counted."""
    members: tuple[CombatantView, ...]

    @property
    def is_acting(self) -> bool:
        return any(line.standing == "acting" for line in self.members)

    @property
    def is_standing(self) -> bool:
        return self.fate not in ("down", "gone")


class _Type(NamedTuple):
    size: float
    pitch: float
    """From one line to the next."""
    bar: float
    gap: float
    """Between two labels on a line."""


_LARGE, _MEDIUM, _SMALL = _Type(12, 23, 3.5, 11), _Type(11, 19, 3, 8), _Type(10, 16, 2.5, 6)


class Label(NamedTuple):
    huddle: Huddle
    emblem: str
    text: str
    indent: float
    """From the emblem to the text."""
    width: float
    type: _Type
    x: float = 0
    y: float = 0

    @property
    def bottom(self) -> float:
        return self.y + self.type.size + self.type.bar + 1


def fate_of(line: CombatantView) -> Fate:
    return "down" if line.down else "gone" if line.gone else "hidden" if line.hidden else ""


def fold(
    lines: Iterable[CombatantView], teams: Mapping[str, Team], fewest: int = 2
) -> list[Huddle]:
    """Fold copies that share a side and a fate, where there are at least `fewest` of them.

    Whoever is up stands apart from their copies.
    """
    groups: dict[tuple[Team, Fate, str, bool, bool], list[CombatantView]] = {}
    # Not in the order of play, which can change with every round.
    for line in sorted(lines, key=lambda line: (kind_of(line), len(line.label), line.label)):
        apart = line.standing == "acting", line.owner_id is not None
        groups.setdefault((teams[line.side], fate_of(line), kind_of(line), *apart), []).append(line)
    huddles = []
    for (team, fate, kind, _, _), copies in groups.items():
        if len(copies) >= fewest:
            huddles.append(Huddle(team, fate, kind, tuple(copies)))
        else:
            huddles += [Huddle(team, fate, _name_of(line), (line,)) for line in copies]
    return sorted(huddles, key=_reading_order)


def thin_out(huddles: Sequence[Huddle], named: int) -> list[Huddle]:
    """Keep the names of those who matter most, and count the rest by side and fate."""
    ranked = sorted(huddles, key=_importance)
    rest: dict[tuple[Team | None, Fate], list[Huddle]] = {}
    for huddle in ranked[named:]:
        rest.setdefault((huddle.team, huddle.fate), []).append(huddle)
    counted = [Huddle(team, fate, "", _members(group)) for (team, fate), group in rest.items()]
    return sorted([*ranked[:named], *counted], key=_reading_order)


def arrange(lines: Sequence[CombatantView], teams: Mapping[str, Team], room: Plot) -> list[Label]:
    """Place labels for everyone, with as much detail as there is room for."""
    for huddles, type_, widest, by_side in _attempts(lines, teams, room):
        labels = (_label(huddle, type_, widest) for huddle in huddles)
        if (placed := _flow(labels, room, by_side)) is not None:
            return placed
    everyone = _label(Huddle(None, "", "", tuple(lines)), _SMALL, room.width)
    return [everyone._replace(x=room.x, y=room.y)]


def draw_label(canvas: Canvas, label: Label) -> None:
    huddle, x, size = label.huddle, label.x, label.type.size
    colour = huddle.team.colour if huddle.team else palette.MUTED
    middle, bar = label.y + size / 2, label.y + size + 1
    ink = palette.TEXT if huddle.is_standing else palette.MUTED
    if huddle.is_acting:
        ink, height = palette.GOLD, size + label.type.bar + 5
        canvas.box(x - 3, label.y - 2, label.width + 6, height, palette.GOLD, 4)
        canvas.box(x - 2, label.y - 1, label.width + 4, height - 2, palette.CARD, 3)
    canvas.text(x, middle, label.emblem, size, colour)
    if huddle.fate == "down":
        strike(canvas, x + label.indent, middle, label.width - label.indent)
    canvas.text(x + label.indent, middle, label.text, size, ink)
    if huddle.is_standing and any(line.hp or line.looks for line in huddle.members):
        draw_health(canvas, huddle.members, x, bar, label.width, label.type.bar, colour, _EMPTY_BAR)


def strike(canvas: Canvas, x: float, y: float, width: float) -> None:
    """Draw a line to write over, thin enough that the text can still be read."""
    canvas.box(x - 1, y + 1, width + 2, 0.5, palette.MUTED)


def _name_of(line: CombatantView) -> str:
    """Return a label without the word for being hidden, which the map has a sign for."""
    return line.label.removesuffix(f" {HIDDEN_MARK}") if line.hidden else line.label


def _attempts(
    lines: Sequence[CombatantView], teams: Mapping[str, Team], room: Plot
) -> Iterator[tuple[list[Huddle], _Type, float, bool]]:
    """Yield, best first: whom to show, in what type, how wide, and whether sides start lines."""
    loose, huddles = fold(lines, teams, 4), fold(lines, teams)
    # Smaller type is better than a name cut short.
    yield loose, _LARGE, math.inf, True
    yield huddles, _LARGE, math.inf, True
    yield huddles, _MEDIUM, math.inf, True
    yield huddles, _SMALL, room.width, True
    yield huddles, _SMALL, room.width, False
    columns = max(2, int(room.width // 70))
    clipped = (room.width + _SMALL.gap) // columns - _SMALL.gap
    for named in range(min(len(huddles), _MOST_NAMED), -1, -1):
        yield thin_out(huddles, named), _SMALL, max(clipped, 64), False
    counted = sorted(thin_out(huddles, 0), key=_importance)
    for kept in range(min(len(counted) - 1, _MOST_NAMED), 0, -1):
        others = Huddle(None, "", "", _members(counted[kept:]))
        yield [*counted[:kept], others], _SMALL, room.width, False


def _label(huddle: Huddle, type_: _Type, widest: float) -> Label:
    size, count = type_.size, len(huddle.members)
    emblem = huddle.team.emblem(standing=huddle.is_standing) if huddle.team else ""
    indent = text_width(emblem, size) + 2 if emblem else 0
    ending = f" {FATE_SIGNS[huddle.fate]}" if huddle.fate in FATE_SIGNS else ""
    if huddle.name:
        ending = f" ×{count}" * (count > 1) + ending
        room = max(widest - indent - text_width(ending, size), _SHORTEST_NAME)
        text = fit(drawn_name(huddle.name), room, size) + ending
    else:
        text = f"+{count}{ending}"
    return Label(huddle, emblem, text, indent, indent + text_width(text, size), type_)


def _flow(labels: Iterable[Label], room: Plot, by_side: bool) -> list[Label] | None:
    """Set labels in lines like words, or return None if they overflow."""
    placed: list[Label] = []
    x, y = room.x, room.y
    for label in labels:
        is_new_side = by_side and placed and placed[-1].huddle.team != label.huddle.team
        if placed and (is_new_side or x + label.width > room.right):
            x, y = room.x, y + label.type.pitch
        placed.append(label._replace(x=x, y=y))
        if placed[-1].bottom > room.bottom or label.width > room.width:
            return None
        x += label.width + label.type.gap
    return placed


def _members(huddles: Iterable[Huddle]) -> tuple[CombatantView, ...]:
    return tuple(line for huddle in huddles for line in huddle.members)


def _reading_order(huddle: Huddle) -> tuple[int, bool, bool, str]:
    side = huddle.team.index if huddle.team else 0
    return side, not huddle.is_standing, not huddle.name, kind_of(huddle.members[0])


def _importance(huddle: Huddle) -> tuple[bool, bool, bool, int]:
    is_npc = huddle.members[0].owner_id is None
    return not huddle.is_acting, is_npc, not huddle.is_standing, -len(huddle.members)
