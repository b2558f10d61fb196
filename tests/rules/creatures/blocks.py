"""Builds small fifth edition stat blocks, and reads them."""

from rules.creatures import read_creatures
from rules.rulebooks.action_text import describe_action
from tests.rules.creatures.fuzzing import FOLDER, check

HEAD = "Newt\nArmor Class 13\nHit Points 20\nSpeed 30 ft.\n10 10 10 10 10 10"


def attack(name, rider=".", reach="Melee Weapon", target="one target"):
    return f"{name}. {reach} Attack: +4 to hit, {target}. Hit: 3 (1d6) piercing damage{rider}"


def newt(*actions, above=""):
    """Return the creature, having checked that its sheet can be written and read back."""
    content = "\n".join([HEAD, above, "Actions", *actions]).encode()
    assert check(content)
    (creature,) = read_creatures(content).creatures
    return creature


def sample_sheet(name):
    (creature,) = read_creatures((FOLDER / name).read_bytes()).creatures
    return creature.sheet


def described(sheet):
    return {action.name: describe_action(action, sheet) for action in sheet.actions}
