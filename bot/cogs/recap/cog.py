"""The `/recap` command and its buttons."""

from discord.ext import commands

from bot.cogs.recap.wording import campaign_file, lines_of
from bot.core import colours
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import Row, button, menu_field, option, page_of, text_field
from bot.core.large_files import heavy_work, whisper_file
from bot.core.messages import Reply
from bot.core.replies import announce, embed_of, show_form, update, whisper
from bot.core.slash import command
from bot.core.text import FIELD_LIMIT, fit_lines, mention, paginate
from bot.core.transactions import changing, reading
from bot.play.party import party_lines
from bot.play.sheets import rulebook_of
from rules.recaps import Happening, about
from rules.refusal import Refusal
from storage.documents.log import note_happenings
from storage.documents.log_reading import Evening, evening_before, evenings
from storage.engine import workers
from storage.features.game_time import GAME_TIME

_PAGE_LENGTH = 3000
_MAX_NOTE = 500
_NOTHING = "Nothing to tell yet. Fights, encounters, clues and notes will gather here."


class RecapCommand(commands.Cog):
    @command("What happened last time, and where the party stands")
    async def recap(self, interaction: Interaction) -> None:
        await whisper(interaction, await recap(interaction))


async def recap(
    interaction: Interaction, before_id: int = 0, page: int = 0, *, public: bool = False
) -> Reply:
    """Of the evening that ends before this entry of the log, or else of the latest."""
    async with reading(interaction) as (session, viewer):
        viewer = viewer.as_table() if public else viewer
        evening = await evening_before(session, viewer, before_id)
        if public and evening is None:
            raise Refusal("There is nothing to share yet, since the players' recap is empty.")
        time = await GAME_TIME.value_in(session, viewer.game.id)
        book = await rulebook_of(session, viewer)
        party = [] if before_id else await party_lines(session, viewer.as_table())
    lines = lines_of(evening, time, book, secrets=viewer.is_gm) if evening else [_NOTHING]
    pages = paginate(lines, _PAGE_LENGTH)
    [shown], turners = page_of(pages, 1, page, lambda number: _show.id(before_id, number))
    date = [f"<t:{int(evening.began_at)}:D>"] if evening else []
    secret = any(line.startswith("🔒") for line in shown)
    embed = embed_of("📜 Recap", [*date, *shown], colours.SECRET if secret else colours.TABLE)
    if not before_id:
        embed.add_field(name="Now", value=fit_lines([time.reading, *party], FIELD_LIMIT))
    if public:
        if len(pages) > 1:
            embed.set_footer(text="/recap has the rest.")
        return Reply(f"{mention(interaction.user.id)} shares the recap.", [embed])
    if secret:
        embed.set_footer(text="🔒 marks what only GMs see. Share leaves it out.")
    return Reply(embeds=[embed], rows=[turners, *_controls(evening, before_id)])


def _controls(evening: Evening | None, before_id: int) -> list[Row]:
    browsing = [button("Latest", _latest.id())] if before_id else []
    if evening and not evening.is_first:
        browsing.insert(0, button("Earlier evening", _show.id(evening.first_id, 0)))
    acting = [button("Add a note", _ask_note.id(), "primary")]
    if evening:
        acting += [button("Share", _share.id(before_id)), button("Download", _download.id())]
    return [browsing, acting]


@action("recap.show")
async def _show(interaction: Interaction, before_id: int, page: int) -> None:
    await update(interaction, await recap(interaction, before_id, page))


@action("recap.latest")
async def _latest(interaction: Interaction) -> None:
    await update(interaction, await recap(interaction))


@action("recap.share")
async def _share(interaction: Interaction, before_id: int) -> None:
    await announce(interaction, await recap(interaction, before_id, public=True))


@action("recap.note")
async def _ask_note(interaction: Interaction) -> None:
    async with reading(interaction) as (_, viewer):
        fields = [text_field("What should be remembered", "note", limit=_MAX_NOTE, paragraph=True)]
    if viewer.is_gm:
        readers = [option("Everyone", "table", chosen=True), option("GMs only", "gm")]
        fields.append(menu_field("Who may read it", "readers", readers, required=False))
    await show_form(interaction, "Add a note", _add_note.id(), *fields)


@action("recap.note_given")
async def _add_note(interaction: Interaction) -> None:
    if not (text := filled(interaction, "note").strip()):
        raise Refusal("That note is empty.")
    async with changing(interaction) as (session, viewer):
        if secret := filled(interaction, "readers") == "gm":
            viewer.require_gm("keep a secret note")
        text = f"{interaction.user.display_name}: {text}"
        note = Happening("note", text, gm_only=secret, named=about(viewer.user_id))
        await note_happenings(session, viewer.game.id, note)
    await update(interaction, await recap(interaction))


@action("recap.download")
async def _download(interaction: Interaction) -> None:
    async with heavy_work(interaction):
        async with reading(interaction) as (session, viewer):
            time = await GAME_TIME.value_in(session, viewer.game.id)
            book = await rulebook_of(session, viewer)
            latest_first = [evening async for evening in evenings(session, viewer)]
        text = await workers.WHOLE_GAMES.run(
            lambda: campaign_file(latest_first[::-1], time, book, secrets=viewer.is_gm)
        )
        warning = " It holds the GM's secrets." if viewer.is_gm else ""
        content = text.encode(errors="replace")
        await whisper_file(
            interaction, f"Here is the whole campaign.{warning}", "campaign.md", content
        )
