"""A game's encounter timers, and the encounters that they have brought."""

from dataclasses import dataclass, field

from rules.encounters.timers import Timers
from storage.documents.pieces import PieceStore


@dataclass(slots=True)
class Encounter:
    timer: str
    text: str
    """What the table is told when it is revealed."""
    note: str = ""
    """For the GM alone."""
    creatures: dict[str, int] = field(default_factory=dict)
    """The saved NPCs that the text names, until they have been brought into play."""
    caused_by: int | None = None
    """The timers' revision after the GM's change that brought it; undoing that removes it."""
    revealed: bool = False
    owed_to_gm: bool = False
    owed_to_table: bool = False
    """Each is true from the commit until the message has gone out."""


TIMERS = PieceStore("encounter.timers", Timers, noun="timer")
"""One piece for a game, whose `channel_id` is where encounters are revealed."""
ENCOUNTERS = PieceStore("encounter", Encounter, noun="encounter", limit=50)
