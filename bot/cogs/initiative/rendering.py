"""A view of the tracker, in words."""

import discord

from bot.core import colours
from bot.core.replies import embed_of
from bot.core.text import DESCRIPTION_LIMIT, bold, clip, counted, mention, paginate, plain
from rules.initiative.view import Line, View

BOARD_LINES = 20
_LINE_LIMIT = 900
_MARKS = {"acted": "▪️", "acting": "▶️", "waiting": "▫️", "delayed": "⏸️", "next round": "⏳"}
_RULES = {
    "speed": "Fastest first",
    "rolled": "Rolled once: {dice} + speed",
    "rolled each round": "Rolled each round: {dice} + speed",
    "sides": "By sides, rolled once",
    "sides each round": "By sides, rolled each round",
}


def board_embed(view: View) -> discord.Embed:
    """A long order is shown from whoever is acting, round to those who have acted."""
    lines = [line_text(line) for line in view.lines]
    room = DESCRIPTION_LIMIT - 100
    if len(lines) > BOARD_LINES or len(paginate(lines, room)) > 1:
        start = view.lines.index(view.acting) if view.acting else 0
        lines = paginate((lines[start:] + lines[:start])[:BOARD_LINES], room)[0]
        lines.append(f"… and {len(view.lines) - len(lines)} more under **Details**")
    return order_embed(view, lines, colours.TABLE)


def order_embed(view: View, lines: list[str], colour: int) -> discord.Embed:
    embed = embed_of(
        f"Initiative · Round {view.round}" if view.round else "Initiative · Getting ready",
        "\n".join(lines) or "Nobody yet. Press **Join**, or use `/initiative add`.",
        colour,
    )
    rule = _RULES[view.mode].format(dice=view.dice)
    return embed.set_footer(text=f"{rule} · {counted(len(view.lines), 'combatant')}")


def line_text(line: Line) -> str:
    name = bold(line.label) if line.standing == "acting" else plain(line.label)
    name = f"~~{name}~~" if line.down else name
    head = f"{_MARKS[line.standing]} `{line.score:>2}` {name}"
    return clip(" · ".join([head, *map(plain, details(line))]), _LINE_LIMIT)


def details(line: Line) -> list[str]:
    parts = [line.side] if line.side else []
    if line.hp:
        parts.append(f"{line.hp[0]}/{line.hp[1]} HP" + " 🔒" * line.hp_hidden)
    parts += ["down"] * line.down
    parts += [name if left is None else f"{name} ({left})" for name, left in line.conditions]
    parts += [f"{name} {bonus:+}" for name, bonus in line.edges]
    parts += ["always last"] * line.last
    return parts + [line.standing] * (line.standing in ("delayed", "next round"))


def turn_call(view: View, gm_ids: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    """The line that says who is up, and the users who play them."""
    if view.acting is None:
        return "", ()
    players = gm_ids if view.acting.owner_id is None else (view.acting.owner_id,)
    call = f"▶️ Round {view.round}: {bold(view.acting.label)} is up."
    return " ".join([call, *map(mention, players[:10])]), players[:10]
