"""The board's row of actions: buttons for a few, a menu for more, and a spell's slots."""

from typing import NamedTuple

import discord

from bot.cogs.initiative.choices import Choices, picked_targets
from bot.cogs.initiative.naming import family_of, handle_of, name_of
from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, ROW_LENGTH, Row, Style, button, menu, option
from bot.core.text import clip
from bot.fight_host.settings import ODDS
from rules.combat import legal, reach
from rules.combat.decisions import Act
from rules.combat.odds import chance_to_land
from rules.combat.state import Aim, Combatant, Tracker
from rules.kit.armoury import Shot, yards_between
from rules.kit.attacks import percentile_kind
from rules.rulebooks.compiled import Move
from storage.features.combat import StoredFight

# Their handlers post boards, so they are in modules that import this one.
ACT: Action[[int, str]] = Action("initiative.act", plays=True)
ASK_SHOT: Action[[int, str]] = Action("initiative.ask_shot")
PICK_SPELL: Action[[int, str]] = Action("initiative.pick_spell")
TURN_PAGE: Action[[int, str]] = Action("initiative.action_page")
SHOW_SPELLS: Action[[int, str]] = Action("initiative.spells")
MOVE: Action[[int, str]] = Action("initiative.move", plays=True)
PICK_ACTION: Action[[int]] = Action("initiative.pick_action")
DEEDS = {
    "": ACT,
    "gun": ASK_SHOT,
    "spell": PICK_SPELL,
    "page": TURN_PAGE,
    "secret": SHOW_SPELLS,
    "move": MOVE,
}
"""What a pick in the menu does, by the word before its argument."""

_CHANCES_SHOWN = 2 * ROW_LENGTH


class _Entry(NamedTuple):
    label: str
    deed: str
    argument: str
    style: Style = "secondary"
    hint: str = ""


def is_gun(stored: StoredFight, actor: Combatant, move: Move) -> bool:
    carried = stored.armoury.in_hand(stored.fight, actor).weapons
    return (
        move.kind is percentile_kind()
        and any(gun.name == move.name for gun in carried)
        and "shot" in move.action.tags
    )


def casting(stored: StoredFight, acts: list[Act]) -> list[Act]:
    """Return the ways to cast the spell that has been picked, if one has."""
    wanted = (stored.tracker.aim or Aim()).spell
    return [act for act in acts if wanted and handle_of(family_of(act.moves)) == wanted]


def action_row(
    stored: StoredFight, acts: list[Act], foes: list[Combatant], *, has_secrets: bool
) -> Row:
    """What everyone can do waits behind More…, so that a character's own actions stand out."""
    revision, page = stored.tracker.revision, (stored.tracker.aim or Aim()).page
    if ways := casting(stored, acts):
        slots = [_entry(stored, act, foes, _slot_label(act.moves[0])) for act in ways]
        return _row(
            revision, [*slots, _Entry("Cancel", "page", "0")], f"{family_of(ways[0].moves)}: slot…"
        )
    families: dict[str, list[Act]] = {}
    for act in acts:
        families.setdefault(family_of(act.moves), []).append(act)
    entries = [
        _family_entry(stored, ways, foes if place < _CHANCES_SHOWN else [])
        for place, ways in enumerate(families.values())
    ]
    own = sum(act.moves[0] not in act.actor.profile.build.common for act, *_ in families.values())
    if has_secrets:
        entries.insert(own, _Entry("Spells (GM)", "secret", "", "primary"))
        own += 1
    steps, runs = _moves(stored.tracker)
    if not own:
        steps, runs = steps + runs, []
    entries[own:own] = runs
    place = min(own, _CHANCES_SHOWN)
    entries[place:place] = steps
    own += len(steps)
    if not page and own < min(ROW_LENGTH, len(entries)):
        return _row(revision, [*entries[:own], _Entry("More…", "page", "1")], "")
    return _row(revision, _page_of(entries, page), "Act…")


def _moves(tracker: Tracker) -> tuple[list[_Entry], list[_Entry]]:
    """Return where whoever is up can go for nothing, and where by giving up their action."""
    ground, actor, turn, steps, runs = tracker.ground, tracker.acting, tracker.turn, [], []
    if ground and actor and turn:
        free, _ = reach.links_left(actor, turn)
        for place, path in reach.paths(tracker, actor, turn).items():
            zone = ground.zones[place]
            handle, hint = handle_of(zone.name), ", ".join(zone.marks)
            if len(path) <= free:
                steps.append(_Entry(f"Go to {zone.name}", "move", handle, "primary", hint))
            else:
                runs.append(_Entry(f"Run to {zone.name}", "move", handle, hint="takes the action"))
    return steps, runs


def _slot_label(move: Move) -> str:
    is_slotted = move.action.level and not move.action.at_will
    return f"{clip(move.name, 50)}, slot {move.action.value}" if is_slotted else f"Cast {move.name}"


def _family_entry(stored: StoredFight, ways: list[Act], foes: list[Combatant]) -> _Entry:
    """A spell takes another press if it has a slot to pick, or targets that nobody could guess."""
    move = ways[0].moves[0]
    is_aimed = move.action.aim == "self" or (move.is_hostile and not move.action.area)
    is_free_and_picked = not move.action.costs and picked_targets(stored.tracker)
    if move.action.level is None or (len(ways) == 1 and (is_aimed or is_free_and_picked)):
        return _entry(stored, ways[0], foes, name_of(ways[0].moves))
    label = f"{clip(move.name, 60)}…"
    return _Entry(label, "spell", handle_of(family_of(ways[0].moves)), _style(move), _hint(move))


def _entry(stored: StoredFight, act: Act, foes: list[Combatant], name: str) -> _Entry:
    move, label, picked = act.moves[0], clip(name, 60), picked_targets(stored.tracker)
    if not (move.is_hostile or move.action.area or move.action.aim == "self"):
        helped = (picked or legal.usual_targets(stored.fight, act.actor, move))[0]
        if helped is not act.actor:
            label += f" → {clip(helped.name, 16)}"
        elif not move.action.aim:
            label += " (self)"
    elif foes and len(set(act.moves)) == 1 and (picked or move.is_hostile):
        near = reach.in_reach(stored.tracker, act.actor, move, picked or foes)
        label += _chance(stored, act, near[0]) if near else ""
    deed = "gun" if is_gun(stored, act.actor, move) else ""
    handle = handle_of(name_of(act.moves))
    return _Entry(label + "…" * bool(deed), deed, handle, _style(move), _hint(move))


def _style(move: Move) -> Style:
    return "danger" if move.is_hostile else "success"


def _hint(move: Move) -> str:
    action, words = move.action, []
    if action.level is not None:
        words.append(f"level {action.value}" if action.level else "cantrip")
    words += action.budget or ()
    words += ["concentration"] * action.concentration
    words += [f"{action.most_targets} targets"] * (action.most_targets > 1)
    return ", ".join(words)


def _chance(stored: StoredFight, act: Act, target: Combatant) -> str:
    """Return a button's chance, which all can read. With no zones, a gun is at short range."""
    if not (ODDS.of(stored.game) and act.actor.is_open) or target.is_secret:
        return ""
    choices = Choices.on_board(stored.tracker)
    act.modifier, act.edge, act.moved = choices.modifier, choices.edge, choices.moved
    if is_gun(stored, act.actor, act.moves[0]):
        yards = yards_between(stored.tracker, act.actor, target)
        act.plugins = (Shot(stored.armoury, act.moves[0].name, yards),)
    if (chance := chance_to_land(stored.fight, act, target)) is None:
        return ""
    if 1e-9 < chance < 1 - 1e-9:  # Only a certainty is shown as 0% or 100%.
        chance = min(max(chance, 0.01), 0.99)
    return f" {chance:.0%}"


def _page_of(entries: list[_Entry], page: int) -> list[_Entry]:
    """The first page leads to each of the others, which are in the order of the alphabet."""
    size = MENU_LIMIT - 1
    links = min(max(-((MENU_LIMIT - len(entries)) // (size - 1)), 0), size)
    first = MENU_LIMIT - links
    later = sorted(entries[first:], key=lambda entry: entry.label.casefold())
    others = [later[size * index :][:size] for index in range(links)]
    if 2 <= page < links + 2:
        return [*others[page - 2], _Entry("Back to the first page", "page", "1")]
    return entries[:first] + [
        _Entry("More…", "page", str(number), hint=_span_of(listed))
        for number, listed in enumerate(others, 2)
    ]


def _span_of(entries: list[_Entry]) -> str:
    return " – ".join(
        clip(entry.label.removesuffix("…"), 45) for entry in (entries[0], entries[-1])
    )


def _row(revision: int, entries: list[_Entry], prompt: str) -> Row:
    if len(entries) > ROW_LENGTH:
        return [menu(prompt, PICK_ACTION.id(revision), list(map(_option, entries)))]
    return [
        button(entry.label, DEEDS[entry.deed].id(revision, entry.argument), entry.style)
        for entry in entries
    ]


def _option(entry: _Entry) -> discord.SelectOption:
    return option(entry.label, f"{entry.deed} {entry.argument}".lstrip(), entry.hint)
