"""`/game rulebook`: choose a shipped rulebook, import one, or export the game's own."""

from contextlib import suppress

import discord

from bot.cogs.initiative import TrackerEdit, follow
from bot.core import colours
from bot.core.actions import chosen
from bot.core.base import Interaction
from bot.core.messages import Reply, Upload
from bot.core.replies import announce, embed_of, update, whisper
from bot.core.slash import download
from bot.core.text import bold, listed, plain
from bot.core.transactions import reading
from bot.play.editing import editing, log_change
from bot.play.gm_screen import back_to_screen
from bot.play.sheets import PICK_RULEBOOK, rulebook_menu, rulebook_of
from rules.combat.odds import example_odds
from rules.combat.roster import give_sheet
from rules.refusal import Refusal, placed
from rules.rulebooks.characters import made
from rules.rulebooks.model import Rulebook
from rules.rulebooks.odds import PATIENT, TooCostly
from rules.rulebooks.reader import MAX_BYTES, read_rulebook, shipped
from rules.saved_files import read_text
from storage.engine import workers
from storage.features.character_sheets import RULEBOOKS, SHEETS, RulebookText

_EXAMPLES_SHOWN = 10


async def choose_rulebook(
    interaction: Interaction, name: str | None, file: discord.Attachment | None
) -> None:
    async with reading(interaction) as (session, viewer):
        current = await rulebook_of(session, viewer)
    if name and file:
        raise Refusal("Give a name or a file, not both.")
    if not (name or file):
        await whisper(interaction, _offer(current, viewer.may_referee))
        return
    viewer.require_referee("choose the rulebook")
    if file:
        content = await download(file, 4 * MAX_BYTES)
        with placed(file.filename):
            book, examples = await workers.SLOW.run(_checked, content)
    else:
        book, examples = shipped(name or ""), []
    await _adopt(interaction, book, examples)


def _checked(content: bytes) -> tuple[Rulebook, list[str]]:
    book, lines = read_rulebook(read_text(content)), []
    for number, example in enumerate(book.examples[:_EXAMPLES_SHOWN], 1):
        told = "Too many dice for exact odds."
        with placed(f"examples[{number}]"), suppress(TooCostly):
            told = str(example_odds(book, example, PATIENT // 100))
        lines.append(f"{bold(example.name)}\n{plain(told)}")
    return book, lines


def _offer(current: Rulebook | None, may_choose: bool) -> Reply:
    rows = [rulebook_menu()] if may_choose else []
    if current is None:
        return Reply(
            "This game has no rulebook yet. The GM can choose one, or upload a file.", rows=rows
        )
    text = f"This game plays by {bold(current.name)}. Here is its file, to keep or to change."
    return Reply(text, rows=rows, uploads=[Upload("rulebook.toml", current.text.encode())])


@PICK_RULEBOOK.handled_by
async def _pick(interaction: Interaction) -> None:
    await _adopt(interaction, shipped(chosen(interaction)[0]), [])


async def adopt_rulebook(edit: TrackerEdit, book: Rulebook) -> None:
    session, viewer = edit.session, edit.viewer
    viewer.require_referee("choose the rulebook")
    await RULEBOOKS.put(session, viewer.game.id, RulebookText.of(book))
    await log_change(session, viewer, RULEBOOKS.format.name, edit.what, public=edit.is_public)
    for character, stored in await SHEETS.in_game(session, viewer.as_table()):
        with suppress(Refusal):
            sheet = made(book, stored.value, edit.dice)
            await SHEETS.put(session, viewer.game.id, character.id, sheet)
    await edit.reload()
    for combatant in edit.tracker.combatants.values():
        give_sheet(edit.fight, combatant, combatant.profile.build.written, edit.dice)
    edit.show = True


async def _adopt(interaction: Interaction, book: Rulebook, examples: list[str]) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        edit.what, edit.is_public = f"choosing the rulebook {book.name}", True
        await adopt_rulebook(edit, book)
    kinds = listed([plain(it.name) for it in book.kinds.values()][:20])
    text = (
        f"📖 This game now plays by {bold(book.name)}. Its kinds of action are {kinds}.\n"
        "Players can make their characters with `/character create`."
    )
    embeds = [embed_of("Its examples", examples, colours.TABLE)] if examples else []
    if edit.viewer.is_gm and interaction.message and interaction.message.flags.ephemeral:
        receipt = f"Your game plays by {bold(book.name)}."
        await update(interaction, Reply(receipt, rows=[back_to_screen()]))
    await announce(interaction, Reply(text, embeds))
    await follow(interaction, edit)
