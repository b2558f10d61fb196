"""Puts the actions that were read on a sheet, with their final names, uses and routines."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules.dice.formulas import names_in, parse_formula
from rules.names import name_key, salvaged_name, unused_name
from rules.refusal import Refusal
from rules.rulebooks.action_text import check_action, uses_track
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import (
    MAX_ACTIONS,
    MAX_LABEL,
    MAX_ROUTINE_LENGTH,
    MAX_ROUTINES,
    MAX_STATS,
    MAX_TRAITS,
    Action,
    Sheet,
    Track,
    stat_key,
)

TWO_HANDS = " (two hands)"
# In a sheet's text, a line that starts with one of these is no action.
_STARTS_ANOTHER_LINE = re.compile(
    r"(?i)(?:resists|immune|vulnerable|items|notes|conditions|temporary)\b"
)
_STARTS_AN_ACTION = re.compile(r"(?i)\w+ (?:save|saving throw)|gives .+")


class UseLimit(NamedTuple):
    uses: int
    refill: str
    """As `Sheet.refills` has it."""
    shared_as: str = ""
    """The name of a group of actions that draw on the same uses."""


@dataclass(slots=True)
class Repertoire:
    """What a creature can do. An action is known by its index until it has its final name."""

    actions: list[Action] = field(default_factory=list)
    limits: dict[int, UseLimit] = field(default_factory=dict)
    routines: list[tuple[int, ...]] = field(default_factory=list)
    traits: list[str] = field(default_factory=list)
    """What it takes from the library, as `Has:` lists it."""
    tracks: dict[str, UseLimit] = field(default_factory=dict)
    """Those that several actions or spells draw on."""

    def add(self, action: Action, limit: UseLimit | None = None) -> int:
        """Add an action, and return its index."""
        if limit:
            self.limits[len(self.actions)] = limit
        self.actions.append(action)
        return len(self.actions) - 1

    def add_routine(self, attacks: list[Action]) -> None:
        """Add attacks that are made together, each as often as its `times` says."""
        routine: list[int] = []
        for attack in attacks:
            once = replace(attack, times=1)
            known = self.actions[:MAX_ACTIONS]
            index = known.index(once) if once in known else self.add(once)
            routine += [index] * max(1, attack.times)
        self.routines.append(tuple(routine))


def equipped(book: Rulebook, sheet: Sheet, repertoire: Repertoire, warnings: list[str]) -> Sheet:
    """Return the sheet with those of the actions that work, and add a warning for any other."""
    for track, shared in repertoire.tracks.items():
        sheet = _with_track(sheet, track, shared)
    actions: dict[str, Action] = {}
    names: dict[int, str] = {}
    leading = {routine[0] for routine in repertoire.routines if len(routine) > 1}
    for index, action in enumerate(repertoire.actions[:MAX_ACTIONS]):
        name = plain_name(action.name)
        if index in leading and _cannot_lead_a_routine(name, book, sheet):
            name = f"Its {name}"
        name = unused_name(name, actions)
        follow_up = action.follow_up and replace(action.follow_up, name=name)
        action = replace(action, name=name, follow_up=follow_up)
        try:
            check_action(book, replace(sheet, actions=tuple(actions.values())), action)
            if limit := repertoire.limits.get(index):
                sheet, action = _limited(sheet, action, limit)
        except Refusal as refusal:
            warnings.append(f"{name} is left out: {str(refusal).rstrip('.')}")
        else:
            actions[name_key(name)], names[index] = action, name
    if len(repertoire.actions) > MAX_ACTIONS:
        warnings.append(f"only its first {MAX_ACTIONS} actions are kept")
    routines = _named_routines(repertoire.routines, names, warnings)
    traits = tuple(dict.fromkeys(repertoire.traits))[:MAX_TRAITS]
    return replace(sheet, actions=tuple(actions.values()), routines=routines, traits=traits)


def plain_name(typed: str) -> str:
    if typed.endswith(TWO_HANDS):
        return plain_name(typed.removesuffix(TWO_HANDS)) + TWO_HANDS
    name = salvaged_name(re.sub(r"(?!^\+\d )[^\w' -]|(?<!\w)-|-(?!\w)", " ", typed), MAX_LABEL - 15)
    name = f"Its {name}" if _STARTS_ANOTHER_LINE.match(name) else name
    return "Strike" if name.lower() in ("", "attack") else name[0].upper() + name[1:]


def _cannot_lead_a_routine(name: str, book: Rulebook, sheet: Sheet) -> bool:
    """Return whether a sheet would take “Routine: name” for an action or a stat."""
    if stat_key(name) in book.kinds or _STARTS_AN_ACTION.fullmatch(name):
        return True
    try:
        used = names_in(parse_formula(name))
    except Refusal:
        return False
    stats = set(map(stat_key, (*book.stat_names, *sheet.stats)))
    return all(stat_key(word.typed).removesuffix("_max") in stats for word in used)


def _limited(sheet: Sheet, action: Action, limit: UseLimit) -> tuple[Sheet, Action]:
    """Return the sheet with a track for the action's uses, and the action with its cost."""
    track = uses_track(plain_name(limit.shared_as) if limit.shared_as else action.name)
    track = next((name for name in sheet.tracks if stat_key(name) == stat_key(track)), track)
    if track not in sheet.tracks:
        if len(sheet.stats) + len(sheet.tracks) >= MAX_STATS:
            raise Refusal("the sheet has no room to count its uses")
        sheet = _with_track(sheet, track, limit)
    return sheet, replace(action, costs={**action.costs, track: 1})


def _with_track(sheet: Sheet, name: str, limit: UseLimit) -> Sheet:
    sheet = sheet.with_track(name, Track(limit.uses, limit.uses))
    return replace(sheet, refills={**sheet.refills, name: limit.refill}) if limit.refill else sheet


def _named_routines(
    routines: list[tuple[int, ...]], names: dict[int, str], warnings: list[str]
) -> tuple[tuple[str, ...], ...]:
    distinct: dict[tuple[str, ...], tuple[str, ...]] = {}
    for routine in routines:
        named = tuple(names[index] for index in routine if index in names)[:MAX_ROUTINE_LENGTH]
        if len(named) > 1:
            distinct.setdefault(tuple(sorted(named)), named)
    if any(len(routine) > MAX_ROUTINE_LENGTH for routine in routines):
        warnings.append(f"a routine is cut short at {MAX_ROUTINE_LENGTH} attacks")
    if len(distinct) > MAX_ROUTINES:
        warnings.append(f"only its first {MAX_ROUTINES} routines are kept")
    return tuple(distinct.values())[:MAX_ROUTINES]
