"""What characters carry, the GM's own weapons, and shots that can be repeated."""

from dataclasses import dataclass

from rules.kit.attacks import LocationTable
from rules.kit.gear import Loadout, Weapon
from storage.documents.journal import Journal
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


LOADOUTS = Journal(ProgressStore("gear", Loadout), Loadout())


HOUSE_WEAPONS = PieceStore("gear.weapon", Weapon, noun="weapon", limit=20)


LOCATION_TABLES = PieceStore("gear.locations", LocationTable, noun="hit location table")


FIRED_SHOTS = PieceStore("gear.shot", FiredShot, noun="shot", limit=50)
