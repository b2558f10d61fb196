"""Carries a brawl's wounds to the fighters' careers, and back again if its end is undone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rules.mma.sheet import Sheet
from rules.mma.state import Fight
from rules.mma.tables import TECHNIQUES
from rules.names import name_key
from rules.refusal import Refusal
from storage.characters import characters_for, ensure_character
from storage.engine.database import Session
from storage.features.fighters import FIGHTERS, FighterSheet, Health, load_fighter, shift_health
from storage.features.seats import Seat
from storage.viewer import Game, Viewer


async def keep_wounds(
    session: Session, game: Game, seats: Sequence[Seat], fight: Fight
) -> list[str]:
    news = []
    for seat, began, ended in _hurt(seats, fight):
        if seat.user_id and seat.style and not seat.character_id:
            seat.character_id = await _save_fighter(session, Viewer(seat.user_id, game), seat)
            news.append(
                f"{seat.name} is now a saved fighter, and keeps these wounds. See /fighter show."
                if seat.character_id
                else f"{seat.name} was a ready-made fighter, so these wounds are not kept."
            )
        if seat.character_id:
            before, after = await shift_health(session, game.id, seat.character_id, began, ended)
            seat.settled = {
                "before": before.model_dump(mode="json"),
                "after": after.model_dump(mode="json"),
            }
    return news


async def take_back_wounds(
    session: Session, game: Game, seats: Sequence[Seat], fight: Fight
) -> None:
    """Refuse if the same ending would not then bring back the health that a fighter has now."""
    for seat, began, ended in _hurt(seats, fight):
        before, after = began, ended
        # A seat may have no note, or one from a game's file, which may hold anything.
        with suppress(KeyError, ValueError):
            noted = seat.settled or {}
            before, after = (Health.model_validate(noted[key]) for key in ("before", "after"))
        if seat.character_id and await FIGHTERS.get(session, seat.character_id):
            had, left = await shift_health(session, game.id, seat.character_id, after, before)
            if left.shifted(began, ended) != had:
                raise Refusal(
                    f"The end of that brawl stands, because {seat.name}'s wounds from it have "
                    "healed since. Take back that rest or treatment first, with /undo."
                )
        seat.settled = None


def _hurt(seats: Sequence[Seat], fight: Fight) -> Iterator[tuple[Seat, Health, Health]]:
    """Those whose health the brawl changed, with how they entered it and how they left."""
    by_name = {seat.name: seat for seat in seats}
    for fighter in fight.fighters:
        seat = by_name[fighter.name]
        began = Health(wounds=seat.sheet.get("wounds") or {})
        if (ended := Health.of(fighter.wounds, fighter.state)) != began:
            yield seat, began, ended


async def _save_fighter(session: Session, player: Viewer, seat: Seat) -> int | None:
    """Not for a player who passed over a living fighter, has one of this name, or has no room."""
    if seat.imported:  # A game's file may seat anyone.
        return None
    saved = await characters_for(session, player, sheet=FIGHTERS.kind, own=True)
    own = [await load_fighter(session, player.game.id, it) for it in saved if not it.is_npc]
    for fighter in own:
        if not fighter.career.dead or name_key(fighter.character.name) == name_key(seat.name):
            return None
    try:
        character = await ensure_character(session, player, seat.name)
    except Refusal:
        return None
    armed = Sheet.model_validate(seat.sheet)
    techniques = {name: score for name, score in armed.skills.items() if name in TECHNIQUES}
    sheet = armed.changed(skills=techniques, weapon=None, stowed=(), armor={})
    await FIGHTERS.put(session, character.id, FighterSheet(sheet=sheet))
    return character.id
