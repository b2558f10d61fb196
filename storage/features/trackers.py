"""A game's initiative tracker, its saved party, and the numbers that characters join with."""

from dataclasses import dataclass

from rules.initiative.state import Tracker
from rules.initiative.stats import Stats
from storage.documents.pieces import PieceStore
from storage.documents.sheets import SheetStore


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    stats: Stats
    owner_user_id: int | None
    hp_hidden: bool = False


@dataclass(frozen=True, slots=True)
class Party:
    members: tuple[Member, ...]


# Both can hold secrets, so they are the GM's pieces. Players see `rules.initiative.view`.
TRACKERS = PieceStore("tracker", Tracker, noun="tracker")
PARTIES = PieceStore("party", Party, noun="party")
TRACKER_ENTRIES = SheetStore("tracker", Stats)
