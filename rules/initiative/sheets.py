"""Between a sheet and a combatant, who holds their own tracks and conditions during a fight."""

from dataclasses import replace

from rules.dice.formulas import names_in
from rules.initiative.conditions import in_force
from rules.initiative.state import Combatant, Condition, Tracker
from rules.initiative.stats import Stats, fraction_of
from rules.names import name_key
from rules.randomness import Dice
from rules.rulebooks.characters import has_stat, made, value_of
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Sheet, Track, look_up, stat_key


def as_played(tracker: Tracker, combatant: Combatant, sheet: Sheet) -> Sheet:
    """The sheet as the combatant now stands, with every condition that is in force."""
    conditions = tuple(it.name for it, _ in in_force(tracker, combatant))
    return replace(
        sheet,
        name=combatant.name,
        tracks=_tracks_of(tracker, combatant),
        temporary=combatant.temporary,
        conditions=conditions,
    )


def as_kept(tracker: Tracker, combatant: Combatant, sheet: Sheet) -> Sheet:
    """The sheet with what outlasts the fight."""
    for name, track in _tracks_of(tracker, combatant).items():
        if sheet.track(name) != track:
            sheet = sheet.with_track(name, track)
    lasting = tuple(it.name for it in combatant.conditions if it.is_lasting)
    if (sheet.temporary, sheet.conditions) == (combatant.temporary, lasting):
        return sheet
    return replace(sheet, temporary=combatant.temporary, conditions=lasting)


def _tracks_of(tracker: Tracker, combatant: Combatant) -> dict[str, Track]:
    if combatant.hp is None:
        return dict(combatant.tracks)
    return {tracker.track or "HP": Track(combatant.hp, combatant.max_hp), **combatant.tracks}


def take_tracks(tracker: Tracker, combatant: Combatant, sheet: Sheet) -> None:
    first = stat_key(tracker.track or "HP")
    if track := sheet.track(first):
        combatant.hp, combatant.max_hp = track.current, track.maximum
    combatant.tracks = {name: it for name, it in sheet.tracks.items() if stat_key(name) != first}
    combatant.temporary = sheet.temporary


def take_conditions(combatant: Combatant, sheet: Sheet) -> None:
    names = set(map(name_key, sheet.conditions))
    timed = (it for it in combatant.conditions if not (it.is_lasting or name_key(it.name) in names))
    combatant.conditions = [*timed, *map(Condition, sheet.conditions)]


def fresh_copy(book: Rulebook, sheet: Sheet, dice: Dice) -> Sheet:
    full = {name: Track(it.maximum, it.maximum) for name, it in sheet.tracks.items()}
    return made(book, replace(sheet, tracks=full), dice)


def has_points(book: Rulebook, sheet: Sheet) -> bool:
    """Whether the sheet itself gives the first track."""
    name = book.first_track
    return any(look_up({**sheet.stats, **sheet.tracks}, it) for it in (name, f"{name}_max"))


def with_speed(book: Rulebook, sheet: Sheet, stats: Stats, dice: Dice) -> Stats:
    speed = value_of(book, sheet, "order", dice)
    bonus = value_of(book, sheet, "initiative", dice) if _has_bonus(book, sheet) else None
    return replace(stats, speed=speed, bonus=bonus)


def with_numbers(
    book: Rulebook, sheet: Sheet, speed: int | None, hp: str | None, *, rolled: bool = False
) -> Sheet:
    """With a speed and hit points as they are typed for the tracker. Wounds stay."""
    if speed is not None:
        stat = "initiative" if rolled and _has_bonus(book, sheet) else "order"
        sheet = sheet.with_stat(stat, str(speed))
    if not hp:
        return sheet
    name, old = book.first_track, sheet.track(book.first_track)
    if fraction := fraction_of(hp):
        return sheet.with_track(name, Track(*fraction))
    if old and hp.isdecimal():
        return sheet.with_track(name, Track(max(int(hp) - old.maximum + old.current, 0), int(hp)))
    return sheet.with_stat(name, hp)


def _has_bonus(book: Rulebook, sheet: Sheet) -> bool:
    used = (stat_key(it.typed) for it in names_in(book.stats["order"].formula))
    return has_stat(book, sheet, "initiative") and "initiative" not in used
