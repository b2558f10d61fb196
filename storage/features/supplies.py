"""A game's supply dice."""

from rules.encounters.supplies import GONE, LADDER, Supply
from storage.documents.pieces import PieceStore

SUPPLIES = PieceStore(
    "supply",
    Supply,
    noun="supply",
    hint="Add one with /supply add.",
    limit=50,
    is_valid=lambda it: it.full in LADDER and it.sides in (*LADDER, GONE),
)
