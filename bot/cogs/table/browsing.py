"""Listing, reading, sharing and deleting a game's tables."""

from bot.cogs.table.pages import ENTRIES_PER_PAGE, entries_embed, summary
from bot.cogs.table.rolling import roll
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import button, menu, option, page_buttons, page_count, page_of
from bot.core.messages import Reply
from bot.core.replies import embed_of, update
from bot.core.text import bold, counted, some_of
from bot.core.transactions import changing, reading
from bot.play.editing import log_change
from rules.names import name_key
from rules.tables.links import VEIL, link_key
from storage.documents.pieces import Piece
from storage.engine import workers
from storage.engine.database import Session
from storage.features.random_tables import TABLES, LinkedTables, TableInfo, delete_table
from storage.viewer import Viewer

_TABLES_PER_PAGE = 12


async def table_list(interaction: Interaction, page: int) -> Reply:
    async with reading(interaction) as (session, viewer):
        tables = sorted(await TABLES.visible(session, viewer), key=lambda it: name_key(it.name))
    if not tables and viewer.is_gm:
        return Reply("This game has no tables yet. Bring some in with `/table import`.")
    if not tables:
        return Reply("No tables are shared with you here. The GM can use `/table share`.")
    shown, turning = page_of(tables, _TABLES_PER_PAGE, page, turn_list.id)
    lines = [
        f"{bold(table.name)} · {summary(table.value)}{_visibility(viewer, table)}"
        for table in shown
    ]
    embed = embed_of(counted(len(tables), "table"), lines, colours.TABLE)
    opener = menu("Open a table", open_table.id(), [option(it.name, it.id) for it in shown])
    return Reply(embeds=[embed], rows=[[opener], turning])


async def table_page(interaction: Interaction, table_id: int, page: int) -> Reply:
    async with reading(interaction) as (session, viewer):
        table = await TABLES.open(session, viewer, table_id)
        reach = await LinkedTables.load(session, viewer, [table], follow_links=False)
    pages = page_count(table.value.row_count, ENTRIES_PER_PAGE)
    page = min(page, pages - 1)
    # What has left a deck would tell a player what the GM drew in private.
    drawn = set(table.value.drawn if viewer.is_gm else ())
    embed = await workers.GENERAL.run(lambda: entries_embed(reach.table(table.name), page, drawn))
    embed.set_footer(text=summary(table.value) + _visibility(viewer, table))
    controls = [
        button("Roll", roll.id(table.id, 1, False), "primary", emoji="🎲"),
        *page_buttons(page, pages, lambda number: turn_page.id(table.id, number)),
        button("All tables", turn_list.id(0)),
    ]
    return Reply(embeds=[embed], rows=[controls])


def _visibility(viewer: Viewer, table: Piece[TableInfo]) -> str:
    if not viewer.is_gm:
        return ""
    return " · shared" if table.audience == "table" else " · hidden"


@action("table.list")
async def turn_list(interaction: Interaction, page: int) -> None:
    await update(interaction, await table_list(interaction, page))


@action("table.open")
async def open_table(interaction: Interaction) -> None:
    await update(interaction, await table_page(interaction, int(chosen(interaction)[0]), 0))


@action("table.page")
async def turn_page(interaction: Interaction, table_id: int, page: int) -> None:
    await update(interaction, await table_page(interaction, table_id, page))


async def sharing_news(session: Session, viewer: Viewer, table: Piece[TableInfo]) -> str:
    if table.audience != "table":
        return f"{bold(table.name)} is hidden from the players."
    news = f"The players can now see {bold(table.name)} and roll on it."
    hidden = [
        bold(label.name)
        for label in await TABLES.labels(session, viewer)
        if label.audience != "table" and link_key(label.name) in table.value.links
    ]
    if not hidden:
        return news
    names = some_of(hidden, 5)
    return f"{news} It sends on to {names}, still hidden: there they will read “{VEIL}”."


def delete_question(table: Piece[TableInfo]) -> Reply:
    return Reply(
        f"Delete {bold(table.name)} ({summary(table.value)})?",
        rows=[[button("Delete", delete.id(table.id), "danger"), button("Keep it", keep.id())]],
    )


@action("table.delete")
async def delete(interaction: Interaction, table_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("delete tables")
        table = await TABLES.open(session, viewer, table_id)
        await delete_table(session, table)
        await log_change(session, viewer, "table", f"deleting the table {table.name}")
    await update(interaction, f"{bold(table.name)} is deleted. `/undo` brings it back.")


@action("table.keep")
async def keep(interaction: Interaction) -> None:
    await update(interaction, "Nothing was deleted.")
