"""What the fifth edition's books take for granted, for those who read their words."""

from typing import NamedTuple

DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing"),
    *("poison", "psychic", "radiant", "slashing", "thunder"),
)


class ClassRules(NamedTuple):
    hit_die: int
    casting_ability: str
    slot_divisor: int
    """What its levels are divided by for spell slots, or 0 if they give none."""


CLASSES = {
    "artificer": ClassRules(8, "INT", 2),
    "barbarian": ClassRules(12, "", 0),
    "bard": ClassRules(8, "CHA", 1),
    "cleric": ClassRules(8, "WIS", 1),
    "druid": ClassRules(8, "WIS", 1),
    "fighter": ClassRules(10, "", 0),
    "monk": ClassRules(8, "", 0),
    "paladin": ClassRules(10, "CHA", 2),
    "ranger": ClassRules(10, "WIS", 2),
    "rogue": ClassRules(8, "", 0),
    "sorcerer": ClassRules(6, "CHA", 1),
    "warlock": ClassRules(8, "CHA", 0),
    "wizard": ClassRules(6, "INT", 1),
}

THROWN_MARK = "0*STR_mod+"
"""Starts a thrown weapon's own bonus. Features tell it from a shot by the STR_mod in it."""
