"""Stores previewed creatures as characters."""

from collections.abc import Sequence

from bot.core.base import Interaction
from bot.core.transactions import changing
from bot.play.creature_import.updating import sheet_to_save
from bot.play.editing import log_change
from bot.play.sheets import require_rulebook, rulebook_of, save_sheets
from rules.creatures import Creature
from rules.mma.builds import FIGHT_CLUB, least_skill_points
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import SHIPPED, shipped
from storage.characters import MAX_NPCS_PER_GAME, MAX_PER_PLAYER, characters_for, ensure_character
from storage.documents.log import keep_whole, resume_entry
from storage.engine.database import Session
from storage.features.character_sheets import RULEBOOKS, RulebookText
from storage.features.creature_previews import CreaturePreview
from storage.features.fighters import FIGHTERS, FighterSheet, change_career
from storage.features.heroes import BUDGETS, HERO_SHEETS
from storage.viewer import Viewer

# Other writers wait for a transaction, so a bestiary is saved a few creatures at a time.
_BATCH = 10


async def taken_keys(session: Session, viewer: Viewer, *, npc: bool) -> set[str]:
    own = await characters_for(session, viewer, own=True)
    return {name_key(it.name) for it in own if it.is_npc == npc}


async def save_creatures(
    interaction: Interaction, preview: CreaturePreview, indexes: Sequence[int], *, roll_hp: bool
) -> None:
    """Each replaces any of the same name, so saving again finishes a save that was cut short."""
    what = preview.names[indexes[0]] if len(indexes) == 1 else f"{len(indexes)} creatures"
    entry_id = 0
    for start in range(0, len(indexes), _BATCH):
        batch = [preview.creature(index) for index in indexes[start : start + _BATCH]]
        async with changing(interaction) as (session, viewer):
            if preview.npc:
                viewer.require_gm("import creatures")
            if not start:
                await _require_room(session, viewer, preview, indexes)
            await resume_entry(session, entry_id)
            topic = "sheet" if preview.npc or batch[0].has_sheet else "sheet.build"
            entry_id = await log_change(
                session, viewer, topic, f"importing {what}", public=not preview.npc
            )
            if written := [creature for creature in batch if creature.has_sheet]:
                book, dice = await _rulebook(session, viewer, preview), interaction.client.dice
                sheets = [
                    await sheet_to_save(session, viewer, book, each, preview.npc, roll_hp)
                    for each in written
                ]
                await save_sheets(session, viewer, book, sheets, dice, npc=preview.npc)
            for creature in batch:
                if not creature.has_sheet:
                    await _save_for_fights(session, viewer, creature, npc=preview.npc)


async def _require_room(
    session: Session, viewer: Viewer, preview: CreaturePreview, indexes: Sequence[int]
) -> None:
    taken = await taken_keys(session, viewer, npc=preview.npc)
    room = (MAX_NPCS_PER_GAME if preview.npc else MAX_PER_PLAYER) - len(taken)
    if len({name_key(preview.names[index]) for index in indexes} - taken) > room:
        advice = ", or import again with the only option" if preview.npc else ""
        raise Refusal(f"There is room for only {room} more. Save them one at a time{advice}.")


async def _rulebook(session: Session, viewer: Viewer, preview: CreaturePreview) -> Rulebook:
    book = await rulebook_of(session, viewer)
    if book is None and viewer.may_referee and preview.rulebook in SHIPPED:
        book = shipped(preview.rulebook)
        await RULEBOOKS.put(session, viewer.game.id, RulebookText.of(book))
    book = require_rulebook(book, viewer)
    if book.name != preview.rulebook:
        raise Refusal("This game's rulebook has changed since the preview. Import them again.")
    return book


async def _save_for_fights(
    session: Session, viewer: Viewer, creature: Creature, *, npc: bool
) -> None:
    character = await ensure_character(session, viewer, creature.sheet.name, npc=npc)
    if hero := creature.hero:
        energy = (await BUDGETS.value_in(session, viewer.game.id)).energy
        await HERO_SHEETS.put(session, character.id, hero.model_copy(update={"energy": energy}))
    if fighter := creature.fighter:
        scores = fighter.changed(weapon=None)
        built = FighterSheet(sheet=scores, build="free" if npc else "fight_club")
        if not npc and FIGHT_CLUB.faults(fighter):
            points = least_skill_points(scores)
            built = FighterSheet(sheet=scores, build="campaign", skill_points=points)
        built.budget.check(scores)
        await FIGHTERS.put(session, character.id, built)
        if fighter.weapon:
            await change_career(session, viewer.game.id, character.id, weapon=fighter.weapon)
    keep_whole(session, undoable=npc)
