"""What a press came to, in the few lines that a phone can show along with the board's buttons."""

import re
from collections import Counter
from collections.abc import Iterator

import discord

from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core import colours
from bot.core.replies import embed_of
from bot.core.text import bold, counted, fit_lines, plain, width
from bot.play.telling import tell
from rules.combat.events import FightEvent, Harmed, Healed, Resolved
from rules.combat.view import CombatantView, View

_BRIEFS = "briefs"
"""The key in `Interaction.extras` of the lines for each change that the request has made."""
_MOST_LINES, _ROOM = 3, 150


def latest_lines(edit: TrackerEdit) -> list[str]:
    """Return a change in brief, after that of the press which set the autopilot going."""
    briefs: dict[TrackerEdit, list[str]] = edit.interaction.extras.setdefault(_BRIEFS, {})
    briefs[edit] = _brief(edit) if edit.after.round else []
    return [line for brief in briefs.values() for line in brief]


def latest_embed(lines: list[str], view: View) -> discord.Embed:
    """It ends with who is up, since the order may be off the screen."""
    call = []
    if acting := view.acting:
        facts = [f"{acting.hp[0]}/{acting.hp[1]} {acting.track}" if acting.hp else "", acting.place]
        call = [" · ".join([f"▶️ {bold(acting.label)} to play", *map(plain, filter(None, facts))])]
    return embed_of("", [*lines, *call], colours.PLAY, limit=3 * _ROOM)


def _brief(edit: TrackerEdit) -> list[str]:
    told = tell(edit.events, workings=False).table if edit.is_public else []
    told = told or [line for line in edit.news if not line.startswith("-# ")]
    if _fits(told):
        return told
    seen = [event for event in edit.events if edit.is_public and not event.secret]
    changes = list(_changes(edit.before, edit.after, _blows(seen)))
    return [f"⚔️ {_within_room(changes)}" if changes else fit_lines(told, _ROOM)]


def _blows(events: list[FightEvent]) -> dict[str, str]:
    """Return how attacks went, by the target's label. The harm to some targets is a secret."""
    taken, healed, blows = Counter[str](), Counter[str](), dict[str, str]()
    for event in events:
        label = event.who.label
        if isinstance(event, Resolved) and event.move.is_attack and blows.get(label) != "is hit":
            blows[label] = "is missed" if event.grade == "miss" else "is hit"
        elif isinstance(event, Harmed) and not event.who.is_secret:
            taken[label] += event.taken
        elif isinstance(event, Healed) and not event.who.is_secret:
            healed[label] += event.amount
    blows |= {label: f"takes {amount}" for label, amount in taken.items()}
    for label, amount in healed.items():
        blows[label] = ", ".join(filter(None, [blows.get(label), f"heals {amount}"]))
    return blows


def _fits(lines: list[str]) -> bool:
    return len(lines) <= _MOST_LINES and width("".join(lines).replace("**", "")) <= _ROOM


def _changes(before: View, after: View, blows: dict[str, str]) -> Iterator[str]:
    """Yield what has become of whom, with players' characters first and mere moves last."""
    earlier = {line.label: line for line in before.lines}
    groups: dict[tuple[bool, str, str], list[CombatantView]] = {}
    for line in sorted(after.lines, key=lambda line: line.owner_id is None):
        was = earlier.get(line.label)
        fate = _fate(was, line, blows.get(line.label, "")) if was else "appears"
        move = f"to {line.place}" if was and was.place != line.place else ""
        if fate or move:
            kind = line.label if line.owner_id else line.kind
            groups.setdefault((not fate, kind, fate or move), []).append(line)
    for (_, kind, change), members in sorted(groups.items(), key=lambda group: group[0][0]):
        name = f"{kind} ×{len(members)}" if len(members) > 1 else members[0].label
        told = re.sub("^is ", "are ", change) if len(members) > 1 else change
        yield f"{bold(name, 30)} {plain(told)}"


def _fate(was: CombatantView, now: CombatantView, blow: str) -> str:
    if was.is_standing != now.is_standing:
        return "up again" if now.is_standing else "down" if now.down else "gone"
    parts = [blow, now.looks * (now.looks != was.looks)]
    if was.hp and now.hp and was.hp[0] != now.hp[0]:
        parts.append(f"now {now.hp[0]}/{now.hp[1]}")
    parts += [name for name, _ in now.conditions if name not in dict(was.conditions)]
    return ", ".join(filter(None, parts))


def _within_room(changes: list[str]) -> str:
    shown = len(changes)
    while shown > 1 and not _fits([" · ".join(changes[:shown])]):
        shown -= 1
    rest = [counted(len(changes) - shown, "more change")] * (shown < len(changes))
    return " · ".join([*changes[:shown], *rest])
