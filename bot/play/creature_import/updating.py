"""What is saved for a previewed creature, which depends on whether it has been played."""

from bot.play.sheets import sheet_of
from rules.character_files import updated
from rules.creatures import Creature
from rules.names import name_key
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Sheet
from storage.characters import characters_for
from storage.engine.database import Session
from storage.viewer import Viewer


async def sheet_to_save(
    session: Session, viewer: Viewer, book: Rulebook, creature: Creature, npc: bool, roll_hp: bool
) -> Sheet:
    """A player's character from another site keeps what this game has done to it."""
    sheet = creature.with_rolled_hp() if roll_hp else creature.sheet
    if npc or not creature.is_build:
        return sheet
    for character in await characters_for(session, viewer, own=True):
        is_same = not character.is_npc and name_key(character.name) == name_key(sheet.name)
        if is_same and (played := await sheet_of(session, viewer, character)):
            return updated(book, played, sheet)
    return sheet
