"""Puts weapons on a sheet: by the library's name if its numbers agree, or else written out."""

import re
from dataclasses import replace

from rules.character_files.adventurer import Adventurer, CarriedWeapon
from rules.character_files.naming import book, letters, library_name, tidy
from rules.character_files.writing import WEAPONS_LEFT, SheetWriter
from rules.rulebooks.d20_terms import THROWN_MARK
from rules.rulebooks.library import entry_of
from rules.rulebooks.sheet import ARMS_LENGTH, Action, damage_parts

_MOST_WEAPONS = 40
_KI = re.compile(r"(?:Ki|Monks_Focus|Focus)(?:_Points)?_uses")
# An entry's damage is its dice, perhaps with those for Great Weapon Fighting, and then the rest.
_DAMAGE = re.compile(r"(pick\(1 \+ great_weapon, (\w+), .*?\)\)|\w+) \+ (.+)")


def add_weapons(writer: SheetWriter, weapons: list[CarriedWeapon]) -> None:
    distinct = sorted(dict.fromkeys(weapons), key=lambda weapon: weapon.magic)
    for number, weapon in enumerate(distinct):
        if number >= _MOST_WEAPONS or not _add(writer, weapon):
            writer.note(WEAPONS_LEFT, tidy(weapon.name))


def add_martial_arts(writer: SheetWriter, who: Adventurer) -> None:
    """Give a monk the unarmed strikes that take a bonus action."""
    fists = (each for each in who.weapons if library_name(each.name, "weapon") == "Unarmed Strike")
    if not (level := who.level_in("monk")) or (fist := next(fists, None)) is None:
        return
    damage = _damage(fist, fist.dice, fist.damage_bonus)
    words = ["attack", f"bonus {_to_hit(writer, fist)}", f"damage {damage}", "bonus action"]
    writer.add_action("Martial Arts", words)
    if pool := next((name for name in writer.sheet.tracks if _KI.fullmatch(name)), ""):
        blows = "3 times" if who.is_revised and level >= 10 else "twice"
        writer.add_action("Flurry of Blows", [*words, blows, f"costs 1 {pool}"])


def library_attack(base: str) -> Action | None:
    """Return the first action of one of the library's weapons."""
    entry = entry_of(book(), base) if base else None
    return entry.actions[0] if entry else None


def library_numbers(writer: SheetWriter, base: str, magic: int = 0) -> CarriedWeapon:
    """Return what one of the library's weapons comes to on this sheet."""
    attack = library_attack(base)
    assert attack
    formula, damage_type = damage_parts(attack.values["damage"])[0]
    found = _DAMAGE.fullmatch(formula)
    dice, rest = (found[2] or found[1], found[3]) if found else ("", formula)
    if "d" not in dice:
        dice, rest = "", formula
    bonus, more = (
        writer.value(text.replace("this.value", f"({magic})"))
        for text in (attack.values["bonus"], rest)
    )
    return CarriedWeapon(base, bonus, dice, more, damage_type, base, magic)


def _add(writer: SheetWriter, weapon: CarriedWeapon) -> bool:
    base = library_name(weapon.base or weapon.name, "weapon")
    if not base:
        return _add_unknown(writer, weapon)
    plus = f"+{weapon.magic}" if 0 < weapon.magic < 10 else ""
    is_only_second = "offhand" in letters(weapon.name)
    if (weapon.off_hand or is_only_second) and library_name(f"Off-hand {base}", "weapon"):
        is_taken = writer.take(f"Off-hand {base}", plus)
        if is_only_second:
            return is_taken
    usual = library_numbers(writer, base, weapon.magic if plus else 0)
    weapon = replace(weapon, damage_type=weapon.damage_type or usual.damage_type)
    is_usual = (
        _numbers(weapon) == _numbers(usual)
        and not (weapon.extra_damage or weapon.one_handed_bonus)
        and library_name(weapon.name, "weapon") == base
    )
    if is_usual and not writer.has(base):
        return writer.take(base, plus, ["magical"] * (weapon.is_magical and not plus))
    return (is_usual and not plus) or _add_variant(writer, weapon, base)


def _numbers(weapon: CarriedWeapon) -> tuple[int, str, int, str]:
    return weapon.bonus, weapon.dice, weapon.damage_bonus, weapon.damage_type


def _add_variant(writer: SheetWriter, weapon: CarriedWeapon, base: str) -> bool:
    """Write out each of the library's actions for the base weapon, with this one's numbers."""
    entry = entry_of(book(), base)
    assert entry
    name, added = writer.action_name(weapon.name), []
    for action in entry.actions:
        grip = action.name.removeprefix(base)
        usual = _DAMAGE.fullmatch(damage_parts(action.values["damage"])[0][0])
        dice, more = weapon.dice, weapon.damage_bonus
        if "two hands" in grip:
            usual_dice = (usual[2] or usual[1]) if usual else ""
            dice = weapon.two_handed_dice or max(usual_dice, dice, key=_faces)
        elif not grip:
            more += weapon.one_handed_bonus
        if usual and usual[2] == dice and writer.has("Great Weapon Fighting"):
            dice = usual[1]
        bonus = _to_hit(writer, weapon)
        if action.is_shot and "STR_mod" in action.values["bonus"]:
            bonus = f"{THROWN_MARK}{bonus}".replace("+-", "-")
        variant = replace(
            action,
            name=name.removesuffix(grip) + grip,
            values=action.values | {"bonus": bonus, "damage": _damage(weapon, dice, more)},
            tags=(*action.tags, *["magical"] * _is_magical(weapon)),
            note="",
        )
        added.append(not writer.has(variant.name) and writer.add(variant))
    return added[0]


def _add_unknown(writer: SheetWriter, weapon: CarriedWeapon) -> bool:
    words = [
        "attack",
        f"bonus {_to_hit(writer, weapon)}",
        f"damage {_damage(weapon, weapon.dice, weapon.damage_bonus + weapon.one_handed_bonus)}",
        "finesse" * weapon.finesse,
        "magical" * _is_magical(weapon),
        f"range {weapon.reach} ft" * (weapon.reach > ARMS_LENGTH),
        "bonus action" if weapon.off_hand else "(weapon_attacks) times",
    ]
    if not (is_added := writer.add_action(weapon.name, words)) or not weapon.two_handed_dice:
        return is_added
    words[2] = f"damage {_damage(weapon, weapon.two_handed_dice, weapon.damage_bonus)}"
    return writer.add_action(f"{weapon.name} (two hands)", words)


def _to_hit(writer: SheetWriter, weapon: CarriedWeapon) -> str:
    """What the bonus has over the damage's is proficiency, which follows a new level."""
    if weapon.bonus <= weapon.damage_bonus:
        return str(weapon.bonus)
    more = weapon.bonus - writer.value("proficiency")
    return f"proficiency{more:+}" if more else "proficiency"


def _is_magical(weapon: CarriedWeapon) -> bool:
    return weapon.is_magical or weapon.magic > 0


def _faces(dice: str) -> int:
    found = re.fullmatch(r"1d([0-9]{1,3})", dice)
    return int(found[1]) if found else 0


def _damage(weapon: CarriedWeapon, dice: str, more: int) -> str:
    amount = (f"{dice}{more:+}" if more else dice) if dice else str(max(more, 0))
    return " + ".join([f"{amount} {weapon.damage_type}".strip(), *weapon.extra_damage])
