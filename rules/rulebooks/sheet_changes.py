"""Small changes to a sheet, for someone who does not want to edit all of its text."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rules.dice.formulas import names_in
from rules.names import matching
from rules.refusal import Faults, Refusal
from rules.rulebooks.action_text import split_commas, uses_track
from rules.rulebooks.belongings import coin_called, gain, part_with, with_coins
from rules.rulebooks.characters import has_stat, value_of
from rules.rulebooks.d20_terms import THROWN_MARK
from rules.rulebooks.library import expanded
from rules.rulebooks.model import A_SLIP, PLAYER, Rulebook, nearest
from rules.rulebooks.rewards import EXPERIENCE, MAX_EXPERIENCE, experience_of, with_experience
from rules.rulebooks.sheet import (
    MAX_LABEL,
    MAX_NUMBER,
    MAX_SLOT,
    Item,
    Sheet,
    Track,
    look_up,
    stat_key,
)
from rules.rulebooks.sheet_habits import entry_called, stacking_condition
from rules.rulebooks.sheet_text import read_sheets, with_stat, write_sheet
from rules.rulebooks.slot_habits import reworded_slots
from rules.rulebooks.stat_habits import StatHabits
from rules.rulebooks.stat_meanings import track_end
from rules.typed_numbers import whole_number

_MOST_SUGGESTED = 12
_SIGNED = re.compile(r"([-+−–]) ?([0-9]{1,7})")
_WHOLE = re.compile(r"[-+]?[0-9]+")
_AMOUNTS = ("level", "ac", "armor", "armour", "attacks", "weapon_attacks")
"""These are no bonuses, though they can start as low as one."""
_MOST_USUAL_BONUS = 2
_SLOTS = re.compile(r"(?:spell slots|slots(?=.*/.*/)):? (.+)", re.I)
_COUNTED = re.compile(r"([^:=]+?):? ([-+]?[0-9]+(?: ?/ ?[0-9]+)?)")
_COINS_FIRST = re.compile(r"([-+]?[0-9]+) ?([^\W\d][^0-9]*)")


def removable(sheet: Sheet) -> list[str]:
    return list(dict.fromkeys([*(action.name for action in sheet.actions), *sheet.traits]))


def changed(
    book: Rulebook, sheet: Sheet, numbers: str, added: str, removed: Iterable[str]
) -> Sheet:
    """Return the sheet with numbers such as “AC 17”, and with entries of the library added."""
    faults, new = Faults(), _without(book, sheet, set(removed))
    habits = StatHabits(book, "")
    for typed in split_commas(numbers):
        with faults.noting():
            if (coins := _COINS_FIRST.fullmatch(typed)) and coin_called(book, coins[2]):
                new = _with_number(book, new, f"{coins[2]} {coins[1]}")
                continue
            if held := stacking_condition(book, typed):
                others = tuple(each for each in new.conditions if each.name != held.name)
                new = replace(new, conditions=others + (held,) * bool(held.value))
                continue
            slots = _SLOTS.fullmatch(typed)
            parts = split_commas(reworded_slots(slots[1])) if slots else habits.reworded(typed)[0]
            for part in parts:
                new = _with_number(book, new, _as_uses(book, new, part))
    for typed in split_commas(added):
        with faults.noting():
            new = replace(new, traits=tuple(dict.fromkeys((*new.traits, _entry(book, typed)))))
    faults.refuse_if_any()
    try:
        read_sheets(write_sheet(new, heading=False), book, "Sheet")
    except Refusal as refusal:  # Its lines are those of a text that the player has not seen.
        raise Refusal(re.sub(r"(?m)^Line [0-9]+: ", "", str(refusal))) from None
    return new


def spells_without_slots(book: Rulebook, sheet: Sheet) -> dict[str, int]:
    """Return the level of each spell that no slot on the sheet could pay for."""
    highest = max((slot for slot in range(MAX_SLOT + 1) if sheet.track(f"Slots{slot}")), default=0)
    return {
        action.name: action.level
        for action in expanded(book, sheet).actions
        if action.level and action.level > highest and not action.at_will
    }


def left_behind(book: Rulebook, old: Sheet, new: Sheet) -> list[str]:
    """Return what is a plain number, and so has not followed a new proficiency or modifier."""
    if "proficiency" not in book.stats:
        return []
    followed = (key for key in book.stats if key == "proficiency" or key.endswith("_mod"))
    moved = {key for key in followed if value_of(book, old, key) != value_of(book, new, key)}
    names = []
    for name, text in new.stats.items():
        usual = book.stats.get(stat_key(name))
        if usual and _WHOLE.fullmatch(text) and text == old.stats.get(name):
            read = {stat_key(each.typed) for each in names_in(usual.formula)}
            if read & moved or ("proficiency" in moved and "_mod" in usual.text):
                names.append(name.replace("_", " "))
    for action in new.actions:
        bonus = action.values.get("bonus", "").removeprefix(THROWN_MARK)
        is_fixed = bonus and not re.search("_mod|spell_attack", bonus)
        if (is_fixed and moved & {"str_mod", "dex_mod"}) or (
            "proficiency" in moved and _WHOLE.fullmatch(bonus)
        ):
            names.append(action.name)
    return names


def _without(book: Rulebook, sheet: Sheet, names: set[str]) -> Sheet:
    """Routines, standing answers and uses go with the actions that they belong to."""
    if not names:
        return sheet
    left = replace(
        sheet,
        actions=tuple(action for action in sheet.actions if action.name not in names),
        traits=tuple(trait for trait in sheet.traits if trait not in names),
    )
    before, after = (expanded(book, each).actions for each in (sheet, left))
    gone = {action.name for action in before} - {action.name for action in after}
    spent = {cost for action in after for cost in action.costs}
    idle = {cost for action in before for cost in action.costs if cost.endswith("_uses")} - spent
    return replace(
        left,
        routines=tuple(routine for routine in sheet.routines if gone.isdisjoint(routine)),
        answers={name: answer for name, answer in sheet.answers.items() if name not in gone},
        tracks={name: track for name, track in sheet.tracks.items() if name not in idle},
        refills={name: when for name, when in sheet.refills.items() if name not in idle},
    )


def _as_uses(book: Rulebook, sheet: Sheet, part: str) -> str:
    """Read “Second Wind 0” as that feature's uses."""
    found, whole = _COUNTED.fullmatch(part), expanded(book, sheet)
    if not found or whole.track(found[1]) or has_stat(book, sheet, found[1]):
        return part
    return f"{uses_track(found[1])} {found[2]}" if whole.track(uses_track(found[1])) else part


def _with_number(book: Rulebook, sheet: Sheet, part: str) -> Sheet:
    """A sign adds to an amount, as in “AC +1”. A bonus, as in “Stealth +7”, is written with one."""
    typed = with_stat(Sheet(), part, book)
    for name, track in typed.tracks.items():
        sheet = replace(sheet.with_track(name, track), refills=sheet.refills | typed.refills)
    for name, text in typed.stats.items():
        signed = None if "=" in part else _SIGNED.fullmatch(text)
        more = None if signed is None else int(signed[2]) * (1 if signed[1] == "+" else -1)
        is_own = look_up(sheet.stats, name) is not None or sheet.track(name)
        counted, end = (None if is_own else track_end(book, name)) or (name, "")
        if stat_key(name) == stat_key(EXPERIENCE) and (signed or sheet.track(name)):
            total = text if more is None else experience_of(book, sheet) + more
            total = whole_number(total, "the experience", (0, MAX_EXPERIENCE))
            sheet = with_experience(book, sheet, total)
        elif end == "temporary":
            points = text if more is None else sheet.temporary + more
            points = whole_number(points, "temporary points", (0, MAX_NUMBER))
            sheet = replace(sheet, temporary=points)
        elif full := _granted(book, sheet, name):
            left = Track((sheet.track(name) or full[1]).current, full[1].maximum)
            sheet = sheet.with_track(full[0], _track(name, left, "current", text, more))
        elif old := sheet.track(counted):
            end = "current" if stat_key(counted).endswith("_uses") else end
            sheet = sheet.with_track(counted, _track(counted, old, end, text, more))
        elif not (is_own or has_stat(book, sheet, name)) and coin_called(book, name):
            sheet = _with_money(book, sheet, name.replace("_", " "), text, more)
        else:
            if not (is_own or has_stat(book, sheet, counted) or "=" in part):
                _refuse_a_slip(book, sheet, counted, text)
            known = (each for each in book.stat_names if stat_key(each) == stat_key(counted))
            is_added = more is not None and _is_an_amount(book, sheet, counted)
            total = _plus(book, sheet, counted, more or 0) if is_added else text
            sheet = sheet.with_stat(next(known, counted), total)
    return sheet


def _granted(book: Rulebook, sheet: Sheet, name: str) -> tuple[str, Track] | None:
    """Return a track whose maximum is the library's to say, so that one number is what is left."""
    whole = expanded(book, sheet.with_stat(PLAYER, "1"))
    if look_up(sheet.refills, name) or not look_up(whole.refills, name):
        return None
    return next(pair for pair in whole.tracks.items() if stat_key(pair[0]) == stat_key(name))


def _refuse_a_slip(book: Rulebook, sheet: Sheet, name: str, text: str) -> None:
    known = (each for each in (*book.stat_names, *sheet.stats) if abs(len(each) - len(name)) < 2)
    if hint := nearest(name, known, A_SLIP):
        raise Refusal(f"There is no “{name}”.{hint} To add it, write “{name} = {text}”.")


def _track(name: str, old: Track, end: str, text: str, more: int | None) -> Track:
    """One number for a track is its new maximum, and what has been lost of it stays lost."""
    if end == "current":
        now = text if more is None else old.current + more
        return Track(whole_number(now, name, (0, old.maximum)), old.maximum)
    if more is not None and not end:
        raise Refusal(f"Give the new maximum of {name}, or both numbers, as in “{name} {old}”.")
    total = text if more is None else old.maximum + more
    most = whole_number(total, f"the most {name}", (0, MAX_NUMBER))
    left = max(most - old.maximum + old.current, 0) if old.current or not old.maximum else 0
    return Track(left, most)


def _with_money(book: Rulebook, sheet: Sheet, coin: str, text: str, more: int | None) -> Sheet:
    if more is None:
        return with_coins(book, sheet, coin, whole_number(text, "a count", (0, MAX_NUMBER)))
    if more < 0:
        return part_with(book, sheet, Item(coin, -more))[0]
    return gain(book, sheet, Item(coin, more))


def _is_an_amount(book: Rulebook, sheet: Sheet, name: str) -> bool:
    key = stat_key(name)
    if key in book.stats:
        is_high = value_of(book, Sheet(), name) > _MOST_USUAL_BONUS
        return is_high or key in _AMOUNTS or key in book.tracks
    is_tool = key.endswith(("_tools", "_kit", "_supplies"))
    return (look_up(sheet.stats, name) or "").isdecimal() and not is_tool


def _plus(book: Rulebook, sheet: Sheet, name: str, more: int) -> str:
    old = look_up(sheet.stats, name) or book.stats[stat_key(name)].text
    if _WHOLE.fullmatch(old):
        total = int(old) + more
        if total < 0 and f"{stat_key(name)}_mod" in book.stats:
            raise Refusal(f"{name} is {old}, and cannot go below 0.")
        return str(total)
    is_a_sum = not re.search(r"[<>=]|\b(?:and|or|not)\b", old)
    return f"{old if is_a_sum else f'({old})'} {'-' if more < 0 else '+'} {abs(more)}"


def _entry(book: Rulebook, typed: str) -> str:
    """Part of a name is enough, if only one entry has it."""
    if found := entry_called(book, typed):
        return found
    brought = {name for rule in book.conditions.values() for name in rule.actions}
    names = [name for key, (name, _) in book.library.items() if key not in brought]
    if len(fitting := matching(typed, names)) == 1:
        return fitting[0]
    if fitting:
        raise Refusal(f"“{typed}” could be {', '.join(fitting[:_MOST_SUGGESTED])}. Which one?")
    hint = nearest(typed, names) or " Press Edit to write it yourself."
    raise Refusal(f"The library has nothing called “{typed[:MAX_LABEL]}”.{hint}")
