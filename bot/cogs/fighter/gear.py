"""The weapons and armour that a fighter brings to a game's brawls."""

from typing import Literal

from bot.cogs.fighter.card import gear_lines
from bot.cogs.fighter.fighter_edit import FighterEdit
from rules.mma.ready_made import ARMOR, WEAPONS
from rules.mma.sheet import MAX_LABEL_LENGTH, MAX_STOWED, Weapon
from rules.mma.tables import LOCATIONS, SMALL_WEAPONS, WeaponKind, spoken
from rules.mma.typed_sheets import USUAL_SKILLS
from rules.names import clean_name, find_named, name_key
from rules.refusal import Refusal, refusing_invalid
from storage.features.fighters import Career

Carry = Literal["in hand", "stowed", "dropped"]
Place = Literal["face", "head", "body", "right arm", "left arm", "right leg", "left leg", "all"]

NO_ARMOR = "none"


def carried(career: Career) -> list[Weapon]:
    return [*filter(None, [career.weapon]), *career.stowed]


def described_weapon(
    career: Career, typed: str, kind: WeaponKind | None, damage: str | None, skill: str | None
) -> Weapon:
    """A new weapon, or else a carried or ready-made one with any of its fields changed."""
    name = clean_name(typed, limit=MAX_LABEL_LENGTH)
    if kind and damage:
        fields = {"name": name, "skill": USUAL_SKILLS[kind]}
    else:
        known = {name_key(weapon.name): weapon for weapon in (*WEAPONS, *carried(career))}
        hint = "For one of your own, give its kind and damage too."
        fields = dict(
            find_named(name, known.values(), lambda it: it.name, noun="weapon", hint=hint)
        )
    given = {"kind": kind, "damage": damage, "skill": skill}
    with refusing_invalid():
        return Weapon.model_validate(fields | {key: it for key, it in given.items() if it})


def carry_weapon(edit: FighterEdit, weapon: Weapon, carry: Carry) -> None:
    career, key = edit.value, name_key(weapon.name)
    in_hand = None if career.weapon and name_key(career.weapon.name) == key else career.weapon
    stowed = [other for other in career.stowed if name_key(other.name) != key]
    if carry == "in hand":
        if in_hand and in_hand.kind in SMALL_WEAPONS and len(stowed) < MAX_STOWED:
            stowed.append(in_hand)
        in_hand = weapon
    elif carry == "stowed":
        if weapon.kind not in SMALL_WEAPONS or len(stowed) == MAX_STOWED:
            raise Refusal(f"Only knives and pistols can be stowed, and at most {MAX_STOWED}.")
        stowed.append(weapon)
    elif all(name_key(other.name) != key for other in carried(career)):
        raise Refusal(f"{edit.character.name} carries no {weapon.name}.")
    _equip(edit, weapon=in_hand, stowed=stowed)


def wear_armor(
    edit: FighterEdit, piece: str | None, place: Place | None, points: int | None
) -> None:
    """Layers do not add up: each location keeps the best that covers it."""
    if (place is None) != (points is None) or (piece is None and place is None):
        raise Refusal("Choose a piece of armour, or give both a location and its points.")
    armor = {} if piece == NO_ARMOR else dict(edit.value.armor)
    for location, cover in ARMOR.get(piece or NO_ARMOR, {}).items():
        armor[location] = max(cover, armor.get(location, 0))
    if points is not None:
        armor |= {it: points for it in LOCATIONS if place in (spoken(it), "all")}
    _equip(edit, armor={k: v for k, v in armor.items() if v})


def _equip(edit: FighterEdit, **fields: object) -> None:
    edit.update("a change of gear", **fields)
    lines = gear_lines(edit.value) or ["No weapons or armour."]
    edit.news = "\n".join([f"{edit.name} changes gear.", *lines])
