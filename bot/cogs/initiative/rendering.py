"""A view of the tracker, in words."""

from collections import Counter
from collections.abc import Mapping

import discord

from bot.core import colours
from bot.core.replies import embed_of
from bot.core.text import (
    DESCRIPTION_LIMIT,
    bold,
    clip,
    counted,
    fit_lines,
    mention,
    paginate,
    plain,
)
from bot.play.telling import with_length
from rules.combat.view import CombatantView, View

BOARD_LINES = 20
_UNFOLDED_LINES = 12
_LINE_LIMIT = 900
_MARKS = {"acted": "▪️", "acting": "▶️", "waiting": "▫️", "delayed": "⏸️", "next round": "⏳"}
_RULES = {
    "speed": "Fastest first",
    "rolled": "Rolled once: {dice} + speed",
    "rolled each round": "Rolled each round: {dice} + speed",
    "sides": "By sides, rolled once",
    "sides each round": "By sides, rolled each round",
    "party first": "The party first",
    "cards each round": "By cards, dealt each round",
}


def board_embed(view: View, momentum: Mapping[str, int]) -> discord.Embed:
    """A long order is shown from whoever is acting, round to those who have acted."""
    groups = _folded(view)
    lines = [_group_text(group, momentum) for group in groups]
    room = DESCRIPTION_LIMIT - 100
    if len(lines) > BOARD_LINES or len(paginate(lines, room)) > 1:
        acting = view.acting
        start = next((index for index, it in enumerate(groups) if acting in it), 0)
        lines = paginate((lines[start:] + lines[:start])[:BOARD_LINES], room)[0]
        lines.append(f"… and {len(groups) - len(lines)} more under **Details**")
    embed = order_embed(view, lines, colours.TABLE)
    if view.ground:
        embed.add_field(name="Zones", value=fit_lines(plain(str(view.ground)).splitlines(), 1000))
    return embed


def _folded(view: View) -> list[list[CombatantView]]:
    """Copies in one side and zone share a line, where the next of them is to act."""
    if not view.refereed and len(view.lines) <= _UNFOLDED_LINES:
        return [[line] for line in view.lines]
    copies: dict[object, list[CombatantView]] = {}
    for line in view.lines:
        key = line.label if line.owner_id else (line.kind, line.side, line.zone)
        copies.setdefault(key, []).append(line)
    led = {id(_leader(group)): group for group in copies.values()}
    return [
        [line, *(each for each in led[id(line)] if each is not line)]
        for line in view.lines
        if id(line) in led
    ]


def _leader(group: list[CombatantView]) -> CombatantView:
    return min(
        group,
        key=lambda line: (
            line.standing != "acting",
            not line.is_standing,
            line.standing == "acted",
        ),
    )


def _group_text(group: list[CombatantView], momentum: Mapping[str, int]) -> str:
    if len(group) > 1:
        return _horde_text(group)
    dice = momentum.get(group[0].label)
    return f"{line_text(group[0])} · 🔥 {dice}" if dice else line_text(group[0])


def _horde_text(group: list[CombatantView]) -> str:
    first, standing = group[0], [line for line in group if line.is_standing]
    count = f"{len(standing)} of {len(group)} standing"
    if first.standing == "acting":
        return f"{line_text(first)} · {count}"
    parts = [first.place] * bool(first.place) + [count] * (len(standing) < len(group))
    if len(scores := sorted({line.score for line in standing}, reverse=True)) > 1:
        parts.append(f"acting at {', '.join(map(str, scores[:8]))}{'…' * (len(scores) > 8)}")
    if points := [it.hp for it in standing if it.hp]:
        if len(points) <= 6:
            left = ", ".join(str(current) for current, _ in points)
        else:
            left = f"{sum(current for current, _ in points)}/{sum(most for _, most in points)}"
        parts.append(f"{left} {first.track}")
    looks = Counter(line.looks for line in standing if line.looks not in ("", "unhurt"))
    parts += [f"{count} {word}" for word, count in looks.items()]
    held = Counter(name for line in group if not line.down for name, _ in line.conditions)
    parts += [f"{name} ×{times}" for name, times in held.most_common(5)]
    name = f"{plain(first.kind)} ×{len(group)}"
    head = f"{_MARKS[first.standing]} `{first.score:>2}` {name if standing else f'~~{name}~~'}"
    return clip(" · ".join([head, *map(plain, parts)]), _LINE_LIMIT)


def toll(view: View) -> list[str]:
    """Who has fallen, and who is hurt."""
    fallen = Counter(_fallen_name(line) for line in view.lines if line.down)
    parts = {
        "💀 Fallen": [
            f"{plain(name)} ×{count}" if count > 1 else plain(name)
            for name, count in fallen.items()
        ],
        "🩸 Hurt": [
            f"{plain(it.label)} {it.hp[0]}/{it.hp[1]}"
            for it in sorted(view.lines, key=lambda it: it.owner_id is None)
            if it.hp and it.hp[0] < it.hp[1] and not it.down
        ]
        + [plain(line.label) for line in view.lines if line.looks not in ("", "unhurt")],
    }
    return [clip(f"{title}: {', '.join(names)}", 600) for title, names in parts.items() if names]


def _fallen_name(line: CombatantView) -> str:
    """A player's character who has fallen may still be dying."""
    if line.owner_id is None:
        return line.kind
    states = ["dead"] if line.dead else [name for name, _ in line.conditions]
    return f"{line.label} ({', '.join(states)})" if states else line.label


def order_embed(view: View, lines: list[str], colour: int) -> discord.Embed:
    embed = embed_of(
        f"Initiative · Round {view.round}" if view.round else "Initiative · Getting ready",
        "\n".join(lines) or "Nobody yet. Press **Join**, or use `/initiative add`.",
        colour,
    )
    rule = _RULES[view.mode].format(dice=view.dice)
    return embed.set_footer(text=f"{rule} · {counted(len(view.lines), 'combatant')}")


def line_text(line: CombatantView) -> str:
    name = bold(line.label) if line.standing == "acting" else plain(line.label)
    name = f"~~{name}~~" if line.down else name
    head = f"{_MARKS[line.standing]} `{line.score:>2}` {name}"
    return clip(" · ".join([head, *map(plain, details(line))]), _LINE_LIMIT)


def details(line: CombatantView) -> list[str]:
    parts = [line.side] * line.shows_side + list(filter(None, (line.card, line.place)))
    if line.looks:
        parts.append(line.looks)
    if line.hp:
        lock = "" if line.secrecy == "shown" else " 🔒"
        parts.append(f"{line.hp[0]}/{line.hp[1]} {line.track}{lock}")
    if line.temporary:
        parts.append(f"+{line.temporary} temporary")
    if line.down:
        parts.append("dead" if line.dead else "down")
    held = () if line.dead else line.conditions
    parts += [with_length(name, left) for name, left in held]
    parts += [f"{name} recharging" for name in line.recharging]
    parts += [f"{name} {bonus:+}" for name, bonus in line.edges]
    if line.last:
        parts.append("always last")
    if line.standing in ("delayed", "next round"):
        parts.append(line.standing)
    if line.player_id != line.owner_id:
        parts.append("lent" if line.player_id else "on autopilot")
    return parts + [line.orders] * bool(line.orders)


def turn_call(view: View, gm_ids: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    """The line that says who is up, and the users who play them."""
    if view.acting is None:
        return "", ()
    players = gm_ids if view.acting.player_id is None else (view.acting.player_id,)
    call = f"▶️ Round {view.round}: {bold(view.acting.label)} is up."
    return " ".join([call, *map(mention, players[:10])]), players[:10]
