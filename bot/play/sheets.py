"""A game's rulebook and sheets, for any feature that reads or saves them."""

from collections.abc import Iterable
from dataclasses import replace

from bot.core.actions import Action
from bot.core.controls import Row, menu, option
from bot.core.replies import RefusalWithControls
from bot.play.editing import log_change
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.characters import made, stat_texts
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import SHIPPED, shipped
from rules.rulebooks.sheet import Sheet
from storage.characters import Character, characters_for, ensure_character
from storage.engine.database import Session
from storage.features.character_sheets import PLAYERS, RULEBOOKS, SHEETS, Player, Players
from storage.viewer import Viewer


async def rulebook_of(session: Session, viewer: Viewer) -> Rulebook | None:
    return (await RULEBOOKS.value_in(session, viewer.game.id)).book


PICK_RULEBOOK: Action[[]] = Action("rulebook.pick")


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
    stored = await SHEETS.get(session, viewer.game.id, character.id)
    return replace(stored.value, name=character.name) if stored else None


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
    characters = []
    for sheet in sheets:
        character = await ensure_character(session, viewer, sheet.name, npc=npc)
        sheet = sheet if npc else made(book, sheet, dice)
        await SHEETS.put(session, viewer.game.id, character.id, replace(sheet, name=""))
        characters.append(character)
    if characters:
        what = characters[0].name if len(characters) == 1 else f"{len(characters)} characters"
        await log_change(session, viewer, SHEETS.kind, f"saving {what}", public=not npc)
        await play_as(session, viewer, characters[0])
    return characters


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
