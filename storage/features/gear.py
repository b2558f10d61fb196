"""What characters carry, the GM's own weapons, and shots that can be repeated."""

from dataclasses import dataclass

from rules.kit.attacks import LocationTable
from rules.kit.gear import Loadout, Weapon
from storage.documents.checks import Limits
from storage.documents.pieces import PieceStore
from storage.documents.sheets import ProgressStore


@dataclass(frozen=True, slots=True)
class FireOrder:
    """A shot as it was asked for, kept so that a button can repeat it."""

    weapon: str
    distance: int
    target: str = ""
    charges: int = 1
    modifier: int = 0
    toughness: int | None = None
    armour: int | None = None
    climbing: bool = False


@dataclass(frozen=True, slots=True)
class FiredShot:
    character_id: int
    order: FireOrder
    target_character_id: int | None
    eyes_untested: bool
    repeated: bool = False
    shooter: str = ""
    """Which of a creature's copies fired."""


_LIMITS: Limits = {Weapon: {"battery": (0, 1000), "most_charges": (0, 1000)}}

LOADOUTS = ProgressStore("gear", Loadout, limits=_LIMITS)


HOUSE_WEAPONS = PieceStore("gear.weapon", Weapon, noun="weapon", limit=20, limits=_LIMITS)


LOCATION_TABLES = PieceStore("gear.locations", LocationTable, noun="table", blank=LocationTable)


FIRED_SHOTS = PieceStore("gear.shot", FiredShot, noun="shot", limit=50)
