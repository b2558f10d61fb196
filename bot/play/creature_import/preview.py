"""The private preview of what was understood, and its controls."""

from dataclasses import replace

import discord

from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Row, button, menu, option, page_of
from bot.core.messages import Reply, Upload
from bot.core.replies import embed_of, update
from bot.core.text import bold, clip, counted, fit_lines, plain, some_of, width
from bot.core.transactions import changing, reading
from bot.play.creature_import.saving import save_creatures, taken_keys
from bot.play.gm_screen import back_to_screen
from bot.play.sheets import rulebook_of
from rules.creatures import Creature
from rules.names import name_key
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.creature_previews import CREATURE_PREVIEWS, CreaturePreview
from storage.viewer import Viewer

_WARNINGS_LENGTH = 1000
_NOTE_LENGTH = 700
_NOTES_LENGTH = 1700


async def preview_reply(
    session: Session,
    viewer: Viewer,
    piece: Piece[CreaturePreview],
    index: int = 0,
    roll_hp: bool = False,
    news: str = "",
) -> Reply:
    preview, taken = piece.value, await taken_keys(session, viewer, npc=piece.value.npc)
    read = counted(len(preview.names), "creature" if preview.npc else "character")
    lines = [news or f"I read {read}. Nothing is saved yet."]
    if preview.rulebook and await rulebook_of(session, viewer) is None:
        how = "Saving picks it" if viewer.may_referee else "First ask the GM to pick it"
        lines.append(f"The {bold(preview.rulebook)} rulebook fits. {how} for this game.")
    creature = preview.creature(index)
    if preview.note_count and not creature.is_build:
        lines.append(f"Kept as notes, for you to apply: {counted(preview.note_count, 'line')}.")
    if clashes := [name for name in preview.names if name_key(name) in taken]:
        names = some_of([bold(name) for name in clashes], 3)
        if creature.is_build and not preview.npc:
            lines.append(f"Saving updates {names}, and keeps wounds and things carried.")
        else:
            lines.append(f"Saving replaces {names}.")
    embeds, uploads = [_embed(creature, roll_hp)], []
    if creature.is_build:
        notes = [plain(line) for line in creature.sheet.notes.splitlines()]
        shown = [clip(line, _NOTE_LENGTH) for line in notes]
        embeds.append(embed_of("Kept as notes", shown, colours.SECRET, limit=_NOTES_LENGTH))
        if embeds[-1].description != "\n".join(notes):
            uploads.append(Upload("notes.txt", creature.sheet.notes.encode()))
    if warnings := [f"⚠️ {plain(it)}" for it in preview.warnings[:100]]:
        embeds.append(embed_of("", fit_lines(warnings, _WARNINGS_LENGTH), colours.RESULT))
        if width("\n".join(warnings)) > _WARNINGS_LENGTH:
            uploads.append(Upload("warnings.txt", "\n".join(preview.warnings).encode()))
    return Reply("\n".join(lines), embeds, _controls(piece, index, roll_hp), uploads)


def _embed(creature: Creature, roll_hp: bool) -> discord.Embed:
    sheet = creature.with_rolled_hp() if roll_hp else creature.sheet
    understood = replace(creature, sheet=replace(sheet, notes="")).as_text().splitlines()
    embed = embed_of(sheet.name, map(plain, understood), colours.SECRET, limit=3000)
    if sheet.notes and not creature.is_build:
        embed.add_field(name="Notes", value=clip(plain(" · ".join(sheet.notes.splitlines())), 400))
    return embed.set_footer(text=f"Written for {clip(creature.rulebook, 60)}")


def _controls(piece: Piece[CreaturePreview], index: int, roll_hp: bool) -> list[Row]:
    names, several = list(enumerate(piece.value.names)), len(piece.value.names) > 1
    shown, turning = page_of(
        names, MENU_LIMIT, index // MENU_LIMIT, lambda page: _turn.id(piece.id, page, roll_hp)
    )
    options = [option(name, number, chosen=number == index) for number, name in shown]
    label = f"Save all {len(names):,}" if several else "Save"
    buttons = [button(label, _save.id(piece.id, -1, roll_hp), "success")]
    if several:
        buttons.append(button("Keep this one", _save.id(piece.id, index, roll_hp)))
    if piece.value.can_roll_hp:
        label = "Fixed hit points" if roll_hp else "Roll hit points"
        buttons.append(button(label, _look.id(piece.id, index, not roll_hp)))
    return [
        [menu("Look at another", _pick.id(piece.id, roll_hp), options)] if several else [],
        turning,
        [*buttons, button("Close" if several else "Cancel", _cancel.id(piece.id))],
    ]


async def _show(
    interaction: Interaction, preview_id: int, index: int, roll_hp: bool, news: str = ""
) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await CREATURE_PREVIEWS.open(session, viewer, preview_id)
        reply = await preview_reply(session, viewer, piece, index, roll_hp, news)
    await update(interaction, reply)


@action("creatures.look")
async def _look(interaction: Interaction, preview_id: int, index: int, roll_hp: bool) -> None:
    await _show(interaction, preview_id, index, roll_hp)


@action("creatures.pick")
async def _pick(interaction: Interaction, preview_id: int, roll_hp: bool) -> None:
    await _show(interaction, preview_id, int(chosen(interaction)[0]), roll_hp)


@action("creatures.page")
async def _turn(interaction: Interaction, preview_id: int, page: int, roll_hp: bool) -> None:
    await _show(interaction, preview_id, page * MENU_LIMIT, roll_hp)


@action("creatures.save")
async def _save(interaction: Interaction, preview_id: int, index: int, roll_hp: bool) -> None:
    """An `index` of -1 saves them all, and closes the preview."""
    async with reading(interaction) as (session, viewer):
        piece = await CREATURE_PREVIEWS.open(session, viewer, preview_id)
    preview = piece.value
    indexes = range(len(preview.names)) if index < 0 else [index]
    await save_creatures(interaction, preview, indexes, roll_hp=roll_hp)
    news = f"Saved {some_of([bold(preview.names[it]) for it in indexes], 3)}."
    if index >= 0:
        await _show(interaction, preview_id, index, roll_hp, news)
        return
    async with changing(interaction) as (session, _):
        await CREATURE_PREVIEWS.remove(session, piece)
    first = preview.creature(0)
    if first.fighter:
        command = "fighter show"
    elif first.hero:
        command = "hero show"
    elif preview.npc:
        news += " **Bring in…** on the screen adds creatures to a fight, as does `/npc add`."
        await update(interaction, Reply(news, rows=[back_to_screen()]))
        return
    else:
        command = "character show"
    await update(interaction, f"{news} Try `/{command}`.")


@action("creatures.cancel")
async def _cancel(interaction: Interaction, preview_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        piece = await CREATURE_PREVIEWS.open(session, viewer, preview_id)
        await CREATURE_PREVIEWS.remove(session, piece)
    await update(interaction, "Closed the preview.")
