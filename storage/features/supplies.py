"""A game's supply dice."""

from rules.encounters.supplies import Supply
from storage.documents.pieces import PieceStore

SUPPLIES = PieceStore("supply", Supply, noun="supply", hint="Add one with /supply add.", limit=50)
