"""Brings a sheet up to a new reading of its creature, but for what has changed since the first."""

import re
from dataclasses import dataclass, field, fields, replace
from typing import Any

from rules.creatures.first_reading import EFFECT
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.action_text import check_action
from rules.rulebooks.library import expanded
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import (
    MAX_ACTIONS,
    MAX_ROUTINE_LENGTH,
    MAX_TRAITS,
    Action,
    Sheet,
    look_up,
    stat_key,
)
from rules.rulebooks.sheet_text import MAX_REMINDERS

_FIELDS = [each.name for each in fields(Action) if each.name not in ("name", "values", "follow_up")]


@dataclass(slots=True)
class FirstReading:
    actions: dict[str, Action] = field(default_factory=dict)
    """By the names that the new reading has for them."""
    defences: dict[str, set[str]] = field(default_factory=dict)


def counterparts(sheet: Sheet, first: dict[str, Action]) -> dict[str, Action]:
    """Return the sheet's action for each of the first reading's, by name or by its numbers."""
    own = {name_key(action.name): action for action in sheet.actions}
    found = {name: own.pop(name_key(name)) for name in first if name_key(name) in own}
    for name, action in first.items():
        alike = (key for key, other in own.items() if _is_alike(other, action))
        if name not in found and (key := next(alike, None)):
            found[name] = own.pop(key)
    return found


def merged(book: Rulebook, sheet: Sheet, first: FirstReading, fresh: Sheet) -> Sheet:
    own = counterparts(sheet, first.actions)
    names = {name: action.name for name, action in own.items()}
    deleted = tuple(f"{name}. " for name in first.actions if name not in own)
    reminders = [text for text in fresh.reminders if not text.startswith(deleted)]
    taken = {_trait_name(trait) for trait in sheet.traits}
    traits = [trait for trait in fresh.traits if _trait_name(trait) not in taken]
    stats = {name: text for name, text in fresh.stats.items() if not _has_stat(sheet, name)}
    tracks = {name: track for name, track in fresh.tracks.items() if not _has_stat(sheet, name)}
    whole = replace(
        sheet,
        stats=sheet.stats | stats,
        tracks=sheet.tracks | tracks,
        refills=sheet.refills
        | {name: fresh.refills[name] for name in tracks if name in fresh.refills},
        traits=(*sheet.traits, *traits)[:MAX_TRAITS],
        reminders=tuple(dict.fromkeys((*sheet.reminders, *reminders)))[:MAX_REMINDERS],
        routines=sheet.routines or _routines(fresh, first, own),
        **_defences(sheet, first, fresh),
    )
    actions = _actions(sheet, first, fresh, own, names)
    whole = replace(whole, actions=_working(book, replace(whole, actions=actions), sheet))
    return _without_idle_tracks(whole, fresh, set(tracks))


def _is_alike(action: Action, other: Action) -> bool:
    numbers = ("bonus", "damage", "DC")
    is_same = all(action.values.get(key) == other.values.get(key) for key in numbers)
    return is_same and action.kind == other.kind and not action.trigger


def _trait_name(trait: str) -> str:
    return name_key(re.split(r" [(+\d]", trait)[0])


def _has_stat(sheet: Sheet, name: str) -> bool:
    return look_up(sheet.stats, name) is not None or sheet.track(name) is not None


def _defences(sheet: Sheet, first: FirstReading, fresh: Sheet) -> dict[str, Any]:
    """A type that the sheet has in any form stays as it is."""
    changed = {}
    for kind in ("resists", "immune", "vulnerable"):
        own = getattr(sheet, kind)
        settled = {*first.defences.get(kind, ()), *(word for text in own for word in text.split())}
        added = (text for text in getattr(fresh, kind) if text.split()[0] not in settled)
        changed[kind] = (*own, *added)
    return changed


def _routines(
    fresh: Sheet, first: FirstReading, own: dict[str, Action]
) -> tuple[tuple[str, ...], ...]:
    """An attack that the GM has made more or less often is made that often in a routine too."""
    routines = []
    for routine in fresh.routines:
        names = [name for name in routine if name in own or name not in first.actions]
        for name in own.keys() & set(names):
            times = own[name].times
            if times != first.actions[name].times == names.count(name):
                at, others = names.index(name), [other for other in names if other != name]
                names = [*others[:at], *[name] * times, *others[at:]]
        routines.append(tuple(own[name].name if name in own else name for name in names))
    return tuple(dict.fromkeys(each[:MAX_ROUTINE_LENGTH] for each in routines if len(each) > 1))


def _actions(
    sheet: Sheet, first: FirstReading, fresh: Sheet, own: dict[str, Action], names: dict[str, str]
) -> tuple[Action, ...]:
    """Return the sheet's actions in their order, and then the new ones."""
    actions: dict[str, Action | None] = {name_key(each.name): each for each in sheet.actions}
    for name, action in own.items():
        if action == replace(first.actions[name], name=action.name) and action.name == name:
            actions[name_key(name)] = None  # Unless it is read again, it was misread.
    for action in fresh.actions:
        action, name = _naming(action, names), action.name
        if name not in first.actions:
            actions.setdefault(name_key(name), action)
        elif name in own:
            follow_up = own[name].follow_up or action.follow_up
            if name + EFFECT in first.actions and not own[name].follow_up and follow_up:
                if effect := own.get(name + EFFECT):
                    follow_up = _updated(first.actions[name + EFFECT], effect, follow_up)
                    follow_up = replace(follow_up, area=False)
                if effect and not effect.costs:
                    actions[name_key(effect.name)] = None
                elif follow_up.kind:
                    follow_up = None
            updated = _updated(first.actions[name], own[name], action)
            if not (sheet.routines or fresh.routines):
                updated = replace(updated, times=own[name].times)
            follow_up = follow_up and replace(follow_up, name=updated.name)
            actions[name_key(updated.name)] = replace(updated, follow_up=follow_up)
    return tuple(filter(None, actions.values()))[:MAX_ACTIONS]


def _updated(first: Action, own: Action, fresh: Action) -> Action:
    """Return the sheet's action, with the new reading of each part that is as it was first read."""
    changes = {
        name: getattr(fresh, name) for name in _FIELDS if getattr(own, name) == getattr(first, name)
    }
    values = {
        name: (fresh if own.values.get(name) == first.values.get(name) else own).values.get(name)
        for name in own.values | fresh.values
    }
    updated = replace(own, values={name: text for name, text in values.items() if text}, **changes)
    if updated.trigger:
        updated = replace(updated, times=1)
    return updated if updated.area else replace(updated, most_targets=0)


def _naming(action: Action, names: dict[str, str]) -> Action:
    """Return a trigger whose test calls an attack what the sheet does."""
    if not (trigger := action.trigger):
        return action
    keys = {stat_key(name): stat_key(own) for name, own in names.items()}
    test = re.sub(r"(?<=this\.)\w+", lambda word: keys.get(word[0], word[0]), trigger.test)
    return replace(action, trigger=replace(trigger, test=test))


def _working(book: Rulebook, sheet: Sheet, before: Sheet) -> tuple[Action, ...]:
    """Return the actions, each as it was before if the sheet lacks what it now needs."""
    earlier, whole = {action.name: action for action in before.actions}, expanded(book, sheet)
    actions: list[Action | None] = []
    for action in sheet.actions:
        try:
            if action != earlier.get(action.name):
                check_action(book, whole, action)
            actions.append(action)
        except Refusal:
            actions.append(earlier.get(action.name))
    return tuple(filter(None, actions))


def _without_idle_tracks(sheet: Sheet, fresh: Sheet, added: set[str]) -> Sheet:
    """Take out the new tracks that count the uses of an action which the sheet does not have."""
    costs = [{name for action in each.actions for name in action.costs} for each in (fresh, sheet)]
    idle = {name for name in added & (costs[0] - costs[1]) if name.endswith("_uses")}
    tracks = {name: track for name, track in sheet.tracks.items() if name not in idle}
    refills = {name: when for name, when in sheet.refills.items() if name not in idle}
    return replace(sheet, tracks=tracks, refills=refills)
