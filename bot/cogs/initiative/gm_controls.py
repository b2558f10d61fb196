"""What only the GM can press: acts between turns, hidden turns, and overruling morale."""

from collections import Counter
from collections.abc import Sequence

from bot.cogs.initiative.naming import family_of, handle_of, name_of
from bot.core.actions import Action
from bot.core.controls import MOST_ROWS, ROW_LENGTH, Row, button, in_rows, menu, menu_pages, option
from bot.core.text import bold, clip, plain
from bot.play.telling import track_name
from rules.autopilot import script
from rules.combat import budget, legal
from rules.combat.budget import Moves
from rules.combat.events import ConditionGiven, FightEvent, UnseenTurn
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.rulebooks.model import FLED, REACTION

# Their handlers are in modules that import this one.
ACT_FOR: Action[[int, str, str]] = Action("initiative.act_for", plays=True)
"""The game, and the handles of a combatant and of an action."""
PICK_FOR: Action[[int, str, int]] = Action("initiative.pick_for")
"""The game, a combatant's handle, and the menu's place in its message."""
PLAY_NPCS: Action[[int, int]] = Action("initiative.play_npcs", plays=True)
"""The game, and the tracker's revision."""
RALLY: Action[[int, str]] = Action("initiative.rally")
"""The game, and the handle of a kind of creature."""


def gm_controls(
    fight: Fight, game_id: int, events: Sequence[FightEvent], *, between_turns: bool
) -> tuple[list[str], list[Row]]:
    """Return any lines for the GM, and the rows of controls, that follow from these events."""
    lines, choices = [], list[tuple[Combatant, list[Moves]]]()
    for number, times in Counter(fight.tracker.openings if between_turns else ()).items():
        actor = fight.tracker.combatants.get(number)
        if actor and (moves := legal.between_turns(fight, actor)):
            costs = dict.fromkeys(name for move in moves for name in move.action.costs)
            left = ", ".join(f"{actor.tracks.get(name, 0)} {track_name(name)}" for name in costs)
            cheapest = min(sum(move.action.costs.values()) for move in moves)
            uses = sum(actor.tracks[name].current for name in costs if name in actor.tracks)
            most = min(times, uses // cheapest) if cheapest else times
            told = f"👑 {bold(actor.label)} can act between turns" + f" {most} times" * (most > 1)
            lines.append(f"{told} ({plain(left)})." if left else f"{told}.")
            choices.append((actor, [(move,) for move in moves]))
    unseen = dict.fromkeys(event.who for event in events if isinstance(event, UnseenTurn))
    choices += [(actor, _own_choices(fight, actor)) for actor in unseen if fight.has_rulebook]
    rows: list[Row] = []
    for actor, offered in choices:
        rows += _rows(game_id, actor, offered, len(rows), named=len(dict(choices)) > 1)
    fled = (event.who for event in events if _is_flight(event))
    rallies = [
        button(f"Overrule: {clip(kind, 50)} stays", RALLY.id(game_id, handle_of(kind)))
        for kind in dict.fromkeys(who.kind for who in fled)
    ]
    if rallies:
        lines.append("🏃 Morale has broken.")
    if choices and script.is_due(fight) and not script.is_up(fight):
        rallies.insert(
            0, button("Play NPCs", PLAY_NPCS.id(game_id, fight.tracker.revision), "success")
        )
    return lines, [*rows[: MOST_ROWS - bool(rallies)], *filter(None, [rallies[:ROW_LENGTH]])]


def _is_flight(event: FightEvent) -> bool:
    """Return whether a rule, and not the GM, has sent someone out of the fight."""
    if not isinstance(event, ConditionGiven):
        return False
    return event.condition.name == FLED.name and bool(event.condition.source)


def _own_choices(fight: Fight, actor: Combatant) -> list[Moves]:
    build = actor.profile.build
    singles = ((move,) for move in legal.moves_of(fight, actor) if move not in build.common)
    return [
        moves
        for moves in (*build.routines, *singles)
        if REACTION not in moves[0].budget and budget.can_afford(actor, moves[0])
    ]


def _rows(
    game_id: int, actor: Combatant, choices: list[Moves], place: int, *, named: bool
) -> list[Row]:
    """A spell comes once, as its slot is asked for afterwards."""
    who, handles = handle_of(actor.label), dict[str, str]()
    for moves in choices:
        handles.setdefault(family_of(moves), handle_of(name_of(moves)))
    if len(handles) <= ROW_LENGTH:
        prefix = f"{clip(actor.name, 30)}: " * named
        return in_rows(
            button(prefix + name, ACT_FOR.id(game_id, who, handle), "danger")
            for name, handle in handles.items()
        )
    pages = menu_pages([option(name, handle) for name, handle in handles.items()])
    return [
        [menu(f"{actor.name} acts…", PICK_FOR.id(game_id, who, number), options)]
        for number, options in enumerate(pages, place)
    ]
