"""Creatures that have been read from a file or a paste, until they are saved."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from rules.creatures import Creature
from storage.documents.pieces import PieceStore

_CREATURE = TypeAdapter(Creature)


@dataclass(frozen=True, slots=True)
class CreaturePreview:
    """Each creature is one string, so that a press on a bestiary unpacks only those it needs."""

    npc: bool
    rulebook: str
    """The name of the one that the sheets were checked against, if there are any."""
    names: tuple[str, ...]
    packed: tuple[str, ...]
    warnings: tuple[str, ...]
    note_count: int
    can_roll_hp: bool

    def creature(self, index: int) -> Creature:
        return _CREATURE.validate_json(self.packed[index])


def pack(creature: Creature) -> str:
    return _CREATURE.dump_json(creature, exclude_defaults=True).decode()


CREATURE_PREVIEWS = PieceStore(
    "creature.import", CreaturePreview, noun="preview", limit=8, exported=False
)
