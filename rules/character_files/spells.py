"""Puts spells on a sheet, from the library where it has them."""

import re
from dataclasses import replace

from rules.character_files.adventurer import ABILITIES, Adventurer, KnownSpell, MainRoll
from rules.character_files.naming import book, letters, library_name, tidy
from rules.character_files.writing import (
    FIRST_ROLL_ONLY,
    FREE_CASTINGS,
    ITEM_SPELLS,
    SPELLS_LEFT,
    UNPREPARED,
    SheetWriter,
)
from rules.names import name_key
from rules.rulebooks.action_text import uses_track
from rules.rulebooks.sheet import ARMS_LENGTH

_DICE = re.compile(r"([0-9]{1,2})(d[0-9]{1,3})(.*)")


def add_spells(writer: SheetWriter, who: Adventurer) -> None:
    """Of a spell that the file has twice, the one that is cast with slots is taken."""
    ready = [spell for spell in who.spells if spell.prepared and not spell.from_item]
    seen: set[str] = set()
    for spell in sorted(ready, key=lambda spell: (spell.level, not _uses_slots(who, spell))):
        name = library_name(spell.name, "spell") or tidy(spell.name)
        if letters(name) not in seen and not _add(writer, who, spell):
            writer.note(SPELLS_LEFT, name)
        elif spell.free and (letters(name) in seen or _uses_slots(who, spell)):
            writer.note(FREE_CASTINGS, f"{name} ({spell.free.most} per {spell.free.refill})")
        seen.add(letters(name))
    for spell in who.spells:
        name = library_name(spell.name, "spell") or tidy(spell.name)
        if letters(name) not in seen:
            writer.note(ITEM_SPELLS if spell.from_item else UNPREPARED, name)


def roll_words(roll: MainRoll, bonus: str = "spell_attack", dc: str = "spell_DC") -> list[str]:
    """Return the words of an action that makes the roll."""
    damage = f"damage {roll.amount} {roll.damage_type}".strip()
    if roll.kind == "heal":
        words = ["heal", f"amount {roll.amount}"]
    elif roll.kind in ABILITIES:
        saved = "half" if roll.half else "no half"
        words = [f"{roll.kind} save", f"DC {roll.dc or dc}", damage, saved]
    else:
        words = ["attack", f"bonus {bonus}", damage]
    reach = f"range {roll.reach} ft" * (roll.reach > ARMS_LENGTH)
    return [*words, "area" * roll.area, reach, roll.takes]


def _uses_slots(who: Adventurer, spell: KnownSpell) -> bool:
    has_slot = any(level >= spell.level for level in who.slots)
    return spell.takes_slots and (has_slot or not spell.free)


def _add(writer: SheetWriter, who: Adventurer, spell: KnownSpell) -> bool:
    """Return whether the spell is on the sheet."""
    bonus, dc = _own_numbers(who, spell)
    is_free = spell.level > 0 and not _uses_slots(who, spell)
    if name := library_name(spell.name, "spell"):
        text = book().library[name_key(name)][1]
        words = [f"bonus {bonus}"] * bool(bonus and "spell_attack" in text)
        words += [f"DC {dc}"] * bool(dc and "spell_DC" in text)
        if name == "Eldritch Blast" and _is_agonizing(who):
            words.append("damage 1d10 + CHA_mod force")
        if is_free:
            words.append(f"{spell.free.most} per {spell.free.refill}" if spell.free else "at will")
        return writer.take(name, words=words)
    if spell.roll is None:
        return False
    roll = replace(spell.roll, amount=_scaled(spell.roll, spell.level))
    words = roll_words(roll, bonus or "spell_attack", dc or "spell_DC")
    words += [f"spell {spell.level}" if spell.level else "cantrip", "at will" * is_free]
    if is_free and spell.free:
        track = uses_track(tidy(spell.name))
        if not writer.set_track(track, spell.free):
            return False
        words.append(f"costs 1 {track}")
    if is_added := writer.add_action(spell.name, words):
        writer.note(FIRST_ROLL_ONLY, tidy(spell.name))
    return is_added


def _is_agonizing(who: Adventurer) -> bool:
    return any("agonizingblast" in letters(talent.name) for talent in who.talents)


def _own_numbers(who: Adventurer, spell: KnownSpell) -> tuple[str, str]:
    """Return the spell's attack bonus and DC, each "" if it is the caster's usual one."""
    more = who.modifier(spell.ability or who.spell_ability) - who.modifier(who.spell_ability)
    bonus, dc = (f"{stat}{more:+}" * bool(more) for stat in ("spell_attack", "spell_DC"))
    return bonus, str(spell.dc or dc)


def _scaled(roll: MainRoll, level: int) -> str:
    """Return the amount, with the dice that a cantrip's caster or a higher slot adds."""
    dice, more = _DICE.fullmatch(roll.amount), _DICE.fullmatch(roll.per_slot)
    if not (dice and more and dice[2] == more[2]):
        return roll.amount
    steps = f"this.slot - {level}" if level else "cantrip_dice - 1"
    count = f"{dice[1]} + {steps}" if more[1] == "1" else f"{dice[1]} + {more[1]} * ({steps})"
    return f"({count.replace('1 + cantrip_dice - 1', 'cantrip_dice')}){dice[2]}{dice[3]}"
