"""The game's vocabulary and its lookup tables."""

from typing import Literal, get_args

Stat = Literal["body", "ref", "cool"]
Technique = Literal[
    "strike", "kick", "clinch", "takedown", "escape", "improve", "lock", "choke", "dodge", "counter"
]
Hand = Literal["right", "left", "both"]
Eye = Literal["left", "right"]
Limb = Literal["right_arm", "left_arm", "right_leg", "left_leg"]
Joint = Literal["neck"] | Limb
Location = Literal["face", "head", "body", "right_arm", "left_arm", "right_leg", "left_leg"]
Position = Literal["standing", "clinch", "ground", "top", "bottom"]
Condition = Literal[
    "active",
    "lightly_stunned",
    "stunned",
    "unconscious",
    "paralysed",
    "dead",
    "tapped",
    "fled",
    "removed",
]
WeaponKind = Literal["club", "knife", "sword", "pistol", "rifle"]
Range = Literal["point_blank", "close", "medium", "long", "extreme"]
Move = Literal[
    "strike",
    "dirty",
    "kick",
    "weapon",
    "shoot",
    "clinch",
    "takedown",
    "improve",
    "escape",
    "lock",
    "choke",
    "force",
    "pin",
    "keep",
    "release",
    "draw",
    "pick_up",
    "defend",
    "flee",
    "tap",
    "skip",
]
Finish = Literal[
    "knockout",
    "stoppage",
    "choke",
    "submission",
    "surrender",
    "concession",
    "paralysis",
    "death",
    "flight",
    "points",
    "ruling",
]

STATS: tuple[Stat, ...] = get_args(Stat)
TECHNIQUES: tuple[Technique, ...] = get_args(Technique)
EYES: tuple[Eye, ...] = get_args(Eye)
LOCATIONS: tuple[Location, ...] = get_args(Location)
POSITIONS: tuple[Position, ...] = get_args(Position)
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
MOVES: tuple[Move, ...] = get_args(Move)

MAX_SCORE = 10
STAT_NAMES: dict[Stat, str] = {"body": "Body", "ref": "REF", "cool": "Cool"}
TECHNIQUE_NAMES: dict[Technique, str] = {
    "strike": "Strike",
    "kick": "Kick",
    "clinch": "Enter Clinch",
    "takedown": "Takedown",
    "escape": "Escape to Standing",
    "improve": "Improve Ground Position",
    "lock": "Joint Lock",
    "choke": "Choke",
    "dodge": "Dodge Blow",
    "counter": "Grappling Counter",
}

BTM_BY_BODY = dict(enumerate((0, 0, 1, 1, 2, 2, 2, 3, 3, 4), start=1))
STRENGTH_BY_BODY = dict(enumerate((-2, -2, -1, -1, 0, 0, 0, 1, 1, 2), start=1))
MORTAL_WOUNDS = 13
MOST_LETHAL_SURVIVED = 40
THROW_MARGIN = 5

IN_THE_FIGHT: frozenset[Condition] = frozenset({"active", "lightly_stunned"})
DOWN: frozenset[Condition] = frozenset(
    {"lightly_stunned", "stunned", "unconscious", "paralysed", "dead"}
)
GONE: frozenset[Condition] = frozenset({"dead", "fled", "removed"})
PARTNERS_POSITION: dict[Position, Position] = {
    "clinch": "clinch",
    "ground": "ground",
    "top": "bottom",
    "bottom": "top",
}
WITH_PARTNER: dict[Position, str] = {
    "clinch": "in a clinch with",
    "ground": "on the ground with",
    "top": "on top of",
    "bottom": "underneath",
}

SMALL_WEAPONS: frozenset[WeaponKind] = frozenset({"knife", "pistol"})
FIREARMS: frozenset[WeaponKind] = frozenset({"pistol", "rifle"})
RANGE_NUMBERS: dict[Range, int] = {
    "point_blank": 10,
    "close": 15,
    "medium": 20,
    "long": 25,
    "extreme": 30,
}

# Where a move can be made from, and what that position adds to its roll.
_ANYWHERE: dict[Position, int] = dict.fromkeys(POSITIONS, 0)
_ARMS_LENGTH: dict[Position, int] = {"standing": 0, "ground": 0, "top": 5}
MOVE_POSITIONS: dict[Move, dict[Position, int]] = {
    **dict.fromkeys(MOVES, _ANYWHERE),
    "strike": _ARMS_LENGTH,
    "dirty": _ARMS_LENGTH,
    "kick": {"standing": 0, "top": 0, "ground": -5},
    "clinch": {"standing": 0},
    "takedown": {"clinch": 0, "standing": 0},
    "improve": {"bottom": 0, "ground": 0},
    "escape": {"clinch": 0, "ground": 0, "top": 0, "bottom": 0},
    "lock": {"clinch": -5, "bottom": -5, "ground": 0, "top": 5},
    "choke": {"clinch": -5, "ground": 0, "top": 5},
    "pin": {"clinch": 0},
    "pick_up": {"standing": 0},
    "flee": {"standing": 0},
}
WEAPON_POSITIONS: dict[WeaponKind, dict[Position, int]] = {
    "club": _ARMS_LENGTH,
    "sword": _ARMS_LENGTH,
    "knife": _ANYWHERE,
    "pistol": _ANYWHERE,
    "rifle": {"standing": 0},
}

# One entry for each face of a d10.
# fmt: off
STRIKE_LOCATIONS: tuple[Location, ...] = (
    "face", "face", "face", "face", "head", "head", "head", "head", "body", "body",
)
KICK_LOCATIONS: tuple[Location, ...] = (
    "face", "head", "body", "body", "body", "body",
    "right_leg", "right_leg", "left_leg", "left_leg",
)
GENERAL_LOCATIONS: tuple[Location, ...] = (
    "head", "body", "body", "body", "right_arm", "left_arm",
    "right_leg", "right_leg", "left_leg", "left_leg",
)
LOCK_JOINTS: tuple[Joint, ...] = (
    "neck", "neck", "right_arm", "right_arm", "right_arm", "left_arm", "left_arm", "left_arm",
    "right_leg", "left_leg",
)
# fmt: on


def half(number: int) -> int:
    """Half, which in this game always rounds up."""
    return (number + 1) // 2


def spoken(term: str) -> str:
    """A term as people write it: `right_arm` is "right arm"."""
    return term.replace("_", " ")
