"""Turns a character from any site into a `d20` sheet."""

import re
from collections import Counter
from dataclasses import replace

from rules.character_files.adventurer import (
    ABILITIES,
    COINS,
    LONG_REST,
    SKILLS,
    Adventurer,
    Allowance,
)
from rules.character_files.naming import book, library_name, tidy
from rules.character_files.spells import add_spells
from rules.character_files.talents import add_talents
from rules.character_files.weapons import add_martial_arts, add_weapons
from rules.character_files.writing import ALSO_CARRIED, BUILT_AS, SheetWriter
from rules.names import name_key, salvaged_name
from rules.refusal import Refusal
from rules.rulebooks.characters import value_of
from rules.rulebooks.library import entry_of
from rules.rulebooks.sheet import MAX_ITEMS, MAX_LABEL, MAX_NUMBER, Sheet, stat_key

_MOST_SCORE = 99
_MOST_LEVEL = 60
_SPARE_ITEMS = 8
"""Places that are left free for loot."""
_MOST_DEFENCES = 40
_TRAINING = {1: " + proficiency / 2", 2: " + proficiency", 4: " + 2 * proficiency"}


def sheet_for(who: Adventurer) -> Sheet:
    writer = numbers_of(who)
    classes = (
        f"{tidy(taken.name)} {taken.level}" + f" ({tidy(taken.subclass)})" * bool(taken.subclass)
        for taken in who.classes
    )
    writer.note(BUILT_AS, f"{tidy(who.species)} {' / '.join(classes)}".strip())
    add_talents(writer, who)
    add_weapons(writer, who.weapons)
    add_martial_arts(writer, who)
    add_spells(writer, who)
    _add_items(writer, who)
    return replace(
        writer.finished(),
        resists=_defences(who.resists),
        immune=_defences(who.immune),
        vulnerable=_defences(who.vulnerable),
        temporary=min(max(who.temporary, 0), MAX_NUMBER),
    )


def numbers_of(who: Adventurer) -> SheetWriter:
    """Start a sheet with its stats and slots, leaving out what the rulebook works out alike."""
    for ability, score in who.scores.items():
        if not 0 < score <= _MOST_SCORE:
            raise Refusal(f"its {ability} is {score}, and a score must be from 1 to {_MOST_SCORE}")
    if not 0 < who.level <= _MOST_LEVEL:
        raise Refusal(f"its level is {who.level}; give the character a class and a level first")
    writer = SheetWriter(Sheet(salvaged_name(who.name.lstrip("# "), MAX_LABEL) or "Adventurer"))
    writer.set_track("HP", Allowance(max(who.hit_points, 1), "", who.wounds))
    for name, value in {"Level": who.level, "AC": who.armor_class, **who.scores}.items():
        writer.set_stat(name, value)
    main_class = max(who.classes, key=lambda taken: taken.level)
    writer.set_stat("Hit_die", main_class.hit_die if main_class.hit_die in (4, 6, 10, 12) else 8)
    if len({taken.hit_die for taken in who.classes}) > 1:
        who.warnings.append(f"all its hit dice are its {tidy(main_class.name)} levels' size")
    if who.experience > 0:
        writer.set_stat("XP", who.experience)
    if more := who.proficiency - writer.value("proficiency"):
        writer.set_stat("proficiency", f"{book().stats['proficiency'].text}{_plus(more)}")
    _set_bonus(writer, who, "initiative", "DEX", who.initiative)
    for ability in filter(who.saves.__contains__, ABILITIES):
        _set_bonus(writer, who, ability, ability, who.saves[ability])
    for skill, bonus in who.skills.items():
        _set_bonus(writer, who, skill, SKILLS.get(skill, "DEX"), bonus)
    _add_casting(writer, who)
    if who.hit_dice_spent > 0:
        writer.set_track("Hit_dice", Allowance(who.level, LONG_REST, who.hit_dice_spent))
    return writer


def bonuses_of(sheet: Sheet) -> dict[str, int]:
    """Return every save, skill and spell number, with those that the sheet leaves unwritten."""
    names = ["proficiency", "initiative", *(f"{ability}_save" for ability in ABILITIES)]
    names += ["spell_attack", "spell_DC"] * ("spell_mod" in sheet.stats)
    names += [skill.replace(" ", "_") for skill in SKILLS]
    return {name: value_of(book(), sheet, name) for name in names}


def _add_casting(writer: SheetWriter, who: Adventurer) -> None:
    if who.spells or who.slots:
        writer.set_stat("spell_mod", f"{who.spell_ability}_mod")
        _set_unless_usual(writer, "spell_attack", who.spell_attack)
        _set_unless_usual(writer, "spell_DC", who.spell_dc)
    for level, slots in who.slots.items():
        refill = slots.refill * (slots.refill != LONG_REST)  # A long rest fills any track.
        writer.set_track(f"Slots{level}", replace(slots, refill=refill))


def _set_unless_usual(writer: SheetWriter, stat: str, value: int | None) -> None:
    if value is not None and (more := value - writer.value(stat)):
        writer.set_stat(stat, f"{book().stats[stat_key(stat)].text}{_plus(more)}")


def _set_bonus(writer: SheetWriter, who: Adventurer, name: str, ability: str, bonus: int) -> None:
    """Write a formula, so that the bonus follows a new level or score."""
    more = bonus - who.modifier(ability)
    guess = 2 * min(max(more // max(who.proficiency, 1), 0), 2) * (name != "initiative")
    halves = who.training.get(name, guess)
    more -= who.proficiency * halves // 2 * (halves in _TRAINING)
    stat = f"{name}_save" if name in ABILITIES else name.replace(" ", "_")
    formula = f"{ability}_mod{_TRAINING.get(halves, '')}{_plus(more)}"
    if formula != f"{ability}_mod" or stat_key(stat) not in book().stats:
        writer.set_stat(stat, formula)


def _plus(more: int) -> str:
    return f" {'-' if more < 0 else '+'} {abs(more)}" * bool(more)


def _defences(names: list[str]) -> tuple[str, ...]:
    keys = dict.fromkeys(name_key(tidy(name)) for name in names)
    return tuple(filter(None, keys))[:_MOST_DEFENCES]


def _add_items(writer: SheetWriter, who: Adventurer) -> None:
    """What the library has an action for, such as a potion, is counted by that action's uses."""
    counts = Counter({name: who.coins.get(key, 0) for key, name in COINS.items()})
    spellings: dict[str, str] = {name: name for name in counts}
    for typed, count in who.items:
        name = library_name(typed, "gear") or re.sub("^x ", "x-", tidy(typed))  # “2 x y” is 2 y.
        counts[spellings.setdefault(name_key(name), name)] += max(count, 0)
    for name, count in counts.items():
        if not name or count <= 0 or _take_gear(writer, name, count):
            continue
        if len(writer.sheet.items) < MAX_ITEMS - _SPARE_ITEMS:
            writer.sheet = writer.sheet.with_item(name, min(count, MAX_NUMBER))
        else:
            writer.note(ALSO_CARRIED, f"{count} {name}" if count > 1 else name)


def _take_gear(writer: SheetWriter, name: str, count: int) -> bool:
    entry = entry_of(book(), name) if library_name(name, "gear") == name else None
    if entry is None:
        return False
    each = writer.value(next(iter(entry.tracks.values()))[0])
    return writer.take(name, words=[f"{min(count * each, 999)} uses"] * (count > 1))
