"""What the one-off rolls keep: saved rolls and secret rolls."""

from dataclasses import dataclass

from rules.names import name_key
from rules.refusal import Refusal
from storage.documents.log import add_entry, keep_steps
from storage.documents.pieces import Label, PieceStore
from storage.engine.database import Session
from storage.viewer import Viewer

MAX_SAVED_ROLLS = 25


@dataclass(frozen=True, slots=True)
class Notation:
    """Dice as they were typed, and the name they are saved under, if any."""

    typed: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    """A roll as it is told, so that a later Reveal shows exactly what the roller saw."""

    markdown: str
    overflow: str = ""
    """The whole working as plain text, if it is too long for a message."""


@dataclass(frozen=True, slots=True)
class KeptRoll:
    """A secret roll, or a public one whose notation is too long to go in a button."""

    notation: Notation
    report: Report | None = None
    rolled_at: int = 0


def _check_label(label: Label) -> None:
    if (label.name, label.audience) != (str(label.owner_id), "owner"):
        raise Refusal("saved rolls must be private to the user whose id is their name")


KEPT_ROLLS = PieceStore("roll", KeptRoll, noun="roll", limit=200)
# One piece for each player, so that two of them can each have an "Attack".
SAVED_ROLLS = PieceStore(
    "saved_rolls",
    list[Notation],
    noun="list of saved rolls",
    limit=10_000,
    check_label=_check_label,
)


async def saved_rolls(session: Session, viewer: Viewer) -> list[Notation]:
    piece = await SAVED_ROLLS.get(session, viewer.game.id, str(viewer.user_id))
    return piece.value if piece else []


async def save_roll(session: Session, viewer: Viewer, notation: Notation) -> None:
    """Replaces any of the viewer's rolls that has the same name."""
    others = _without(await saved_rolls(session, viewer), notation.name)
    if len(others) >= MAX_SAVED_ROLLS:
        raise Refusal(
            f"You can save {MAX_SAVED_ROLLS} rolls in a game. Forget one with /roll dice:saved."
        )
    rolls = sorted([*others, notation], key=lambda it: name_key(it.name))
    await _store(session, viewer, rolls, f"saving the roll {notation.name}")


async def forget_roll(session: Session, viewer: Viewer, name: str) -> list[Notation]:
    """Gives the rolls that are left."""
    rolls = await saved_rolls(session, viewer)
    if (left := _without(rolls, name)) != rolls:
        await _store(session, viewer, left, f"forgetting the roll {name}")
    return left


def _without(rolls: list[Notation], name: str) -> list[Notation]:
    return [roll for roll in rolls if name_key(roll.name) != name_key(name)]


async def _store(session: Session, viewer: Viewer, rolls: list[Notation], what: str) -> None:
    game_id, user_id = viewer.game.id, viewer.user_id
    if piece := await SAVED_ROLLS.get(session, game_id, str(user_id)):
        await SAVED_ROLLS.save(session, piece, rolls)
    else:
        await SAVED_ROLLS.add(
            session, game_id, rolls, name=str(user_id), audience="owner", owner_id=user_id
        )
    kind = SAVED_ROLLS.format.name
    keep_steps(session, kind)
    await add_entry(session, game_id, kind, what, public=False, naming=[user_id], personal=True)
