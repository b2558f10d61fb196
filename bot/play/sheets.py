"""A game's rulebook and sheets, for any feature that reads or saves them."""

from collections.abc import Iterable

from discord import SelectOption

from bot.core.actions import Action
from bot.core.clock import now
from bot.core.controls import Row, menu, option
from bot.core.replies import RefusalWithControls
from bot.play.editing import log_change
from bot.play.fights import load_fight
from rules.combat.view import View, view_of
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.characters import made, stat_texts
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import SHIPPED, shipped
from rules.rulebooks.ready_made import ready_characters
from rules.rulebooks.sheet import Sheet
from storage.characters import Character, characters_for, ensure_character
from storage.engine.database import Session
from storage.features.character_sheets import (
    PLAYERS,
    RULEBOOKS,
    SHEETS,
    Player,
    Players,
    current_sheet,
)
from storage.features.combat import StoredFight
from storage.features.trackers import TRACKERS
from storage.outbox import show_at
from storage.viewer import Viewer


async def rulebook_of(session: Session, viewer: Viewer) -> Rulebook | None:
    return (await RULEBOOKS.value_in(session, viewer.game.id)).book


PICK_RULEBOOK: Action[[]] = Action("rulebook.pick")
NEW_CHARACTER: Action[[bool]] = Action("character.new")
"""Whether it is to be an NPC."""


def ready_options(book: Rulebook | None) -> list[SelectOption]:
    ready = ready_characters(book) if book else ()
    return [option(each.title, each.title, each.summary) for each in ready]


def rulebook_menu() -> Row:
    options = [option(it, it, shipped(it).text.partition("\n")[0].lstrip("# ")) for it in SHIPPED]
    return [menu("Choose a rulebook…", PICK_RULEBOOK.id(), options)]


def require_rulebook(book: Rulebook | None, viewer: Viewer) -> Rulebook:
    if book:
        return book
    lack = "That needs a rulebook, and this game has none."
    if viewer.may_referee:
        advice = "Pick one here, or upload your own with /game rulebook, and then try again."
        raise RefusalWithControls(f"{lack} {advice}", [rulebook_menu()])
    raise Refusal(f"{lack} Ask the GM to pick one with /game rulebook.")


async def sheet_of(session: Session, viewer: Viewer, character: Character) -> Sheet | None:
    return await current_sheet(session, viewer.game, character)


async def save_sheets(
    session: Session,
    viewer: Viewer,
    book: Rulebook,
    sheets: Iterable[Sheet],
    dice: Dice,
    *,
    npc: bool,
) -> list[Character]:
    """Makes each character, or replaces the sheet of one with that name.

    An NPC keeps any dice for its hit points, to be rolled for each copy.
    """
    written = {
        await ensure_character(session, viewer, sheet.name, npc=npc): sheet for sheet in sheets
    }
    if not (characters := list(written)):
        return []
    stored = await load_fight(session, viewer.game)
    before = view_of(stored.fight)
    await stored.read(session, (character.id for character in characters))
    for character, sheet in written.items():
        stored.put_sheet(
            character, sheet if npc else made(book, sheet, dice), dice, keeps_timed=True
        )
    what = f"saving {characters[0].name if len(written) == 1 else f'{len(written)} characters'}"
    await log_change(session, viewer, SHEETS.kind, what, public=not npc)
    await _save_with_tracker(session, viewer, stored, before, characters, what)
    await play_as(session, viewer, characters[0])
    return characters


async def _save_with_tracker(
    session: Session,
    viewer: Viewer,
    stored: StoredFight,
    before: View,
    characters: list[Character],
    what: str,
) -> None:
    """Save new sheets. If the board has changed with them, the outbox posts it."""
    tracker, ids = stored.tracker, {character.id for character in characters}
    is_up = tracker.acting is not None and tracker.acting.character_id in ids
    shows = not tracker.ended and (is_up or view_of(stored.fight) != before)
    tracker.edition += shows
    await stored.save_characters(session, viewer, what, public=not characters[0].is_npc)
    if stored.piece and stored.differs(value := stored.tracker_to_store(with_sheets=True)):
        piece = await TRACKERS.save(session, stored.piece, value)
        if shows:
            await show_at(session, viewer.game, TRACKERS, piece, now())


async def play_as(session: Session, viewer: Viewer, character: Character) -> None:
    """Remember that the viewer plays this character here, if it is theirs."""
    if character.owner_id == viewer.user_id:
        players = (await PLAYERS.value_in(session, viewer.game.id)).players
        others = (it for it in players if it.user_id != viewer.user_id)
        if (player := Player(viewer.user_id, character.id)) not in players:
            await PLAYERS.put(session, viewer.game.id, Players((*others, player)))


async def played_character(session: Session, viewer: Viewer) -> Character | None:
    """Whom the viewer last made, joined with or chose in this game."""
    players = (await PLAYERS.value_in(session, viewer.game.id)).players
    chosen_id = next((it.character_id for it in players if it.user_id == viewer.user_id), None)
    if chosen_id is None:
        return None
    own = [it for it in await characters_for(session, viewer, own=True) if not it.is_npc]
    return next((it for it in own if it.id == chosen_id), None)


async def played_stats(session: Session, viewer: Viewer) -> dict[str, str]:
    """The stats of whom the viewer plays here, by name, each as notation that `/roll` reads."""
    character = await played_character(session, viewer)
    sheet = character and await sheet_of(session, viewer, character)
    return stat_texts(await rulebook_of(session, viewer), sheet) if sheet else {}
