"""How a stored document refers to someone in a fight."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Whom:
    """Names a combatant in one of the tracker's fights, or else a character, or only a name."""

    fight: int = 0
    number: int = 0
    character_id: int | None = None
    user_id: int | None = None
    name: str = ""
