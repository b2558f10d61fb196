"""A fighter's place in a hosted fight or a tournament."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from rules.fights.analyst import Strength
from rules.saved_files import Json
from storage.documents.formats import FormerUser, whole_names


@dataclass(slots=True)
class Seat:
    """One fighter's place in a fight, and who plays them."""

    name: str
    side: str
    sheet: Json
    """As in a record, less the name and side."""
    user_id: int | None = None
    """None for an NPC."""
    character_id: int | None = None
    autopilot: Strength | None = None
    style: str = ""
    """The ready-made fighter that this is a copy of, if any."""
    irregular: str = ""
    """Why the other side must agree to this build, if it must."""
    last_target: str | None = None
    active_at: float = 0
    imported: bool = False
    """The sheet came from a game's file, which anyone can edit, so it earns no rating."""
    template_character_id: int | None = None
    """The saved NPC of whom this is one copy."""
    kit: dict[str, str] = field(default_factory=dict)
    """What was chosen in the lobby, on top of the character's own gear."""
    settled: Json | None = None
    """What the fight's end changed outside the fight, so that an undo can reverse just that."""
    hurried: bool = False
    """Their opponent was skipped or forfeited before the deadline, so a win earns no rating."""


def imported_seats(seats: list[Seat]) -> list[Seat]:
    return [replace(seat, imported=True) for seat in seats]


def seats_without(seats: list[Seat], user: FormerUser) -> list[Seat]:
    """Theirs gets the alias, and goes to the autopilot."""
    aliases = user.aliases((seat.name, seat.user_id) for seat in seats)
    rename = renamer(seats, aliases)
    anonymous = [
        replace(
            seat,
            name=aliases.get(seat.name, seat.name),
            side=aliases.get(seat.side, seat.side),
            last_target=aliases.get(seat.last_target or "", seat.last_target),
            style=rename(seat.style),
        )
        for seat in seats
    ]
    for seat in anonymous:
        if seat.user_id == user.user_id:
            seat.user_id, seat.character_id, seat.autopilot = None, None, "veteran"
    return anonymous


def renamer(seats: list[Seat], aliases: Mapping[str, str]) -> Callable[[str], str]:
    """Return a function that gives the seats' names in a text their aliases."""
    pattern = whole_names(seat.name for seat in seats)
    return lambda text: pattern.sub(lambda found: aliases.get(found[0], found[0]), text)
