"""A game's encounter timers, and the encounters that they have brought."""

from dataclasses import dataclass, field, replace
from typing import Literal

from rules.encounters.game_time import MAX_AMOUNT, Span
from rules.encounters.timers import MAX_TIMERS, Timers, carry_over
from rules.encounters.waits import MAX_EVERY, MAX_SIDES, Wait
from rules.tables.creatures import Doubt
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
    """Who has still to be told, while it is in the outbox."""
    doubts: list[Doubt] = field(default_factory=list)
    """What the GM has still to be asked about the creatures."""
    brought: Literal["", "seen", "hidden"] = ""
    """How its creatures came into play, if they have."""
    battle: str = ""
    """The prepared battle that the text names, in place of creatures."""

    @property
    def is_cast(self) -> bool:
        return bool(self.creatures or self.doubts or self.battle or self.brought)


def _still_owed(restored: Encounter, undone: Encounter) -> Encounter:
    """An undo does not send a message again, nor reveal what could not be posted."""
    revealed = restored.revealed and undone.revealed
    return replace(
        restored,
        revealed=revealed,
        owed_to_gm=undone.owed_to_gm,
        owed_to_table=undone.owed_to_table and revealed,
    )


TIMERS = PieceStore(
    "encounter.timers",
    Timers,
    noun="timer",
    blank=Timers,
    audience="gm",
    limits={
        Timers: {"all": (0, MAX_TIMERS)},
        Span: {"amount": (1, MAX_AMOUNT)},
        Wait: {"sides": (1, MAX_SIDES), "chance": (1, MAX_SIDES), "every": (1, MAX_EVERY)},
    },
    is_valid=lambda timers: all(it.wait.chance or it.wait.sides > 1 for it in timers.all),
    on_undo=carry_over,
)
"""One piece for a game, whose `channel_id` is where encounters are revealed."""
ENCOUNTERS = PieceStore(
    "encounter",
    Encounter,
    noun="encounter",
    limit=50,
    audience="gm",
    outbox_alarm="encounter.notice",
    on_undo=_still_owed,
    on_redo=lambda redone, undone: replace(redone, owed_to_gm=undone.owed_to_gm),
)
