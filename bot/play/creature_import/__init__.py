"""`/npc import` and `/character import`: read a file or a paste, preview it, and then save."""

import discord

from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import text_field
from bot.core.replies import show_form, whisper
from bot.core.slash import download
from bot.core.transactions import changing, reading
from bot.play.creature_import.fitting import read_for_game
from bot.play.creature_import.preview import preview_reply
from bot.play.sheets import rulebook_of
from rules.creatures import MAX_FILE_BYTES, starters
from rules.refusal import Refusal
from rules.rulebooks.reader import SHIPPED
from storage.engine import workers
from storage.features.creature_previews import CREATURE_PREVIEWS

FILE_OPTION = (
    "Stat blocks or sheets as text, Markdown, CSV, Excel, JSON or YAML; leave it out to paste"
)
CHARACTER_FILE_OPTION = (
    "D&D Beyond's or Foundry's JSON, a fillable PDF, or text; leave it out to paste"
)


async def begin_import(
    interaction: Interaction,
    file: discord.Attachment | None,
    *,
    npc: bool,
    only: str = "",
    ready_made: bool = False,
) -> None:
    async with reading(interaction) as (session, viewer):
        if npc:
            viewer.require_gm("import creatures")
        book = await rulebook_of(session, viewer)
    if file:
        await _preview(interaction, await download(file, MAX_FILE_BYTES), file.filename, npc, only)
    elif ready_made:
        if book is None or book.name not in SHIPPED:
            raise Refusal("Ready-made creatures need a shipped rulebook. See /game rulebook.")
        await _preview(interaction, starters(book.name), "", npc, only)
    else:
        hint = "Bog Hound: AC 6 [13], HD 2+1, Att 1 × bite (1d6), THAC0 17 [+2]"
        await show_form(
            interaction,
            "Import creatures" if npc else "Import a character",
            _paste.id(npc),
            text_field(
                "Paste stat blocks or sheets", "text", hint=hint, limit=4000, paragraph=True
            ),
            text_field("Name, if the text has none", "name", limit=60, required=False),
        )


@action("creatures.paste")
async def _paste(interaction: Interaction, npc: bool) -> None:
    content = filled(interaction, "text").encode(errors="replace")
    await _preview(interaction, content, "", npc, name=filled(interaction, "name"))


async def _preview(
    interaction: Interaction,
    content: bytes,
    filename: str,
    npc: bool,
    only: str = "",
    name: str = "",
) -> None:
    async with reading(interaction) as (session, viewer):
        book = await rulebook_of(session, viewer)
    name = name or filename.rpartition(".")[0].replace("_", " ")
    try:
        preview = await workers.FILES.run(
            read_for_game, content, name, book.text if book else "", only, npc
        )
    except Refusal as refusal:
        reason = str(refusal).rstrip(".")
        raise Refusal(f"I could not read {filename[:100] or 'that'}: {reason}.") from None
    async with changing(interaction) as (session, viewer):
        if npc:
            viewer.require_gm("import creatures")
        piece = await CREATURE_PREVIEWS.add(
            session, viewer.game.id, preview, name=None, audience="owner", owner_id=viewer.user_id
        )
        reply = await preview_reply(session, viewer, piece)
    await whisper(interaction, reply)
