"""What combatants and actions are called on a control, and in its id."""

from collections import Counter
from hashlib import blake2s

from rules.combat.budget import Moves


def handle_of(label: str) -> str:
    """Stand for a name in a control. A combatant's number would tell of earlier hidden ones."""
    return blake2s(label.encode(), digest_size=8).hexdigest()


def name_of(moves: Moves) -> str:
    """Name an action, or a routine: “2 × Longsword”, or “Routine: Bite, 2 Claw”."""
    counts = Counter(move.label for move in moves)
    if len(counts) == 1:
        return moves[0].label if len(moves) == 1 else f"{len(moves)} × {moves[0].label}"
    names = (name if count == 1 else f"{count} {name}" for name, count in counts.items())
    return f"Routine: {', '.join(names)}"


def family_of(moves: Moves) -> str:
    """Return the name that a spell has with any slot, or else as `name_of` does."""
    return moves[0].name if len(moves) == 1 else name_of(moves)
