"""Importing tables: a paste or a file is read, previewed in private, and only then saved."""

from collections.abc import Callable
from dataclasses import replace

from bot.cogs.table.pages import ENTRIES_PER_PAGE, entries_embed, summary
from bot.core import colours
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import (
    MENU_LIMIT,
    Row,
    button,
    menu,
    option,
    page_buttons,
    page_count,
    text_field,
)
from bot.core.messages import Reply, Upload
from bot.core.replies import embed_of, show_form, update, whisper
from bot.core.text import bold, counted, fit_lines, plain, some_of, width
from bot.core.transactions import changing, reading
from bot.play.editing import PieceEdit, editing, log_change
from bot.play.gm_screen import back_to_screen
from rules.names import clean_name, name_key, unused_name
from rules.refusal import Refusal
from rules.tables.readers import read_tables
from storage.documents.pieces import Piece
from storage.engine import workers
from storage.features.random_tables import PREVIEWS, TABLES, PackedTable, TablePreview, store_tables

_WARNINGS_LENGTH = 1200


async def ask_for_paste(interaction: Interaction, name: str) -> None:
    await show_form(
        interaction,
        "Import tables",
        paste.id(),
        text_field(
            "Paste one or more tables",
            "text",
            hint="d6 Weather\n1-3 Clear\n4-5 Rain for 1d4 hours\n6 [[Storms]]",
            limit=4000,
            paragraph=True,
        ),
        text_field("Name, if there is one table", "name", name, required=False),
    )


@action("table.paste")
async def paste(interaction: Interaction) -> None:
    text = filled(interaction, "text")
    await preview(interaction, text.encode(), "", filled(interaction, "name"))


async def preview(interaction: Interaction, content: bytes, filename: str, name: str) -> None:
    pending = await workers.FILES.run(_read, content, filename, name)
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("import tables")
        piece = await PREVIEWS.add(session, viewer.game.id, pending, name=None, audience="gm")
        taken = await TABLES.names(session, viewer)
    await whisper(interaction, await workers.GENERAL.run(_preview, piece, taken, 0, 0))


def _read(content: bytes, filename: str, name: str) -> TablePreview:
    try:
        found = read_tables(content, filename)
    except Refusal as refusal:
        raise Refusal(f"I could not read {filename[:100] or 'that'}: {refusal}.") from None
    tables, warnings, apart = found.tables, found.warnings, found.apart
    if name and len(tables) == 1:
        name = clean_name(name)
        if parts := apart.get(tables[0].name):
            apart = {name: [replace(parts[0], name=name), *parts[1:]]}
        tables = [replace(tables[0], name=name)]
    elif name:
        warnings = [f"There are several tables, so the name “{name}” is not used", *warnings]
    by_column = {key: tuple(map(PackedTable.of, parts)) for key, parts in apart.items()}
    return TablePreview(tuple(map(PackedTable.of, tables)), tuple(warnings), by_column)


def _preview(piece: Piece[TablePreview], taken: list[str], index: int, page: int) -> Reply:
    tables, warnings = piece.value.tables, [f"⚠️ {plain(it)}" for it in piece.value.warnings]
    taken_keys = set(map(name_key, taken))
    clashes = [table.name for table in piece.value.chosen if name_key(table.name) in taken_keys]
    lines = [f"I read {counted(len(tables), 'table')}. Nothing is saved yet."]
    if len(tables) > 1:
        listing = [f"• {bold(it.name)} · {_fate(piece.value, it)}" for it in tables]
        lines.append(fit_lines(listing, 900))
    if clashes:
        lines.append(f"This game already has {some_of([bold(it) for it in clashes], 3)}.")

    on_show = piece.value.as_chosen(tables[index])[0]
    embeds = [entries_embed(on_show.unpack(), page)]
    embeds[0].set_footer(text=_fate(piece.value, tables[index]))
    uploads = []
    if warnings:
        shown = fit_lines(warnings, _WARNINGS_LENGTH)
        embeds.append(embed_of("", shown, colours.RESULT))
        if width("\n".join(warnings)) > _WARNINGS_LENGTH:
            uploads.append(Upload("warnings.txt", "\n".join(piece.value.warnings).encode()))
    pages = page_count(on_show.card.row_count, ENTRIES_PER_PAGE)
    rows = [
        _table_menu(piece, index),
        page_buttons(page, pages, lambda number: look.id(piece.id, index, number)),
        _choices(piece, index),
        _save_buttons(piece.id, clash=bool(clashes)),
    ]
    return Reply("\n".join(lines), embeds, rows, uploads)


def _fate(preview: TablePreview, table: PackedTable) -> str:
    if table.name in preview.left_out:
        return "left out"
    return "a roll for each column" if table.name in preview.apart else summary(table.card)


def _choices(piece: Piece[TablePreview], index: int) -> Row:
    """Each button names the state that it leads to, so a double tap counts once."""
    preview, name, buttons = piece.value, piece.value.tables[index].name, []
    if len(preview.tables) > 1:
        out = name not in preview.left_out
        label = "Leave this one out" if out else "Put this one back"
        buttons.append(button(label, leave_out.id(piece.id, index, out)))
    if len(preview.tables) > 2:
        buttons.append(button("Only this one", keep_only.id(piece.id, index)))
    if name in preview.by_column:
        apart = name not in preview.apart
        label = "Roll for each column" if apart else "Roll whole rows"
        buttons.append(button(label, roll_apart.id(piece.id, index, apart)))
    return buttons


def _table_menu(piece: Piece[TablePreview], index: int) -> Row:
    """The tables around the one on show, so that picking the last in the menu brings more."""
    tables = list(enumerate(piece.value.tables))
    start = max(0, min(index - MENU_LIMIT // 2, len(tables) - MENU_LIMIT))
    options = [
        option(table.name, number, _fate(piece.value, table), chosen=number == index)
        for number, table in tables[start : start + MENU_LIMIT]
    ]
    return [menu("Look at a table", look_at.id(piece.id), options)] if len(tables) > 1 else []


def _save_buttons(pending_id: int, *, clash: bool) -> Row:
    verb = "Replace" if clash else "Save"
    buttons = [
        button(f"{verb}, hidden", save.id(pending_id, False, clash), "success"),
        button(f"{verb} and share", save.id(pending_id, True, clash)),
    ]
    if clash:
        buttons.append(button("Keep both", save.id(pending_id, False, False)))
    return [*buttons, button("Cancel", cancel.id(pending_id))]


@action("table.import.table")
async def look_at(interaction: Interaction, pending_id: int) -> None:
    await look.handler(interaction, pending_id, int(chosen(interaction)[0]), 0)


@action("table.import.page")
async def look(interaction: Interaction, pending_id: int, index: int, page: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await PREVIEWS.open(session, viewer, pending_id)
        taken = await TABLES.names(session, viewer)
    await update(interaction, await workers.GENERAL.run(_preview, piece, taken, index, page))


async def _choose(
    interaction: Interaction,
    pending_id: int,
    index: int,
    change: Callable[[TablePreview, set[str]], TablePreview],
) -> None:
    async with editing(interaction, PieceEdit(PREVIEWS, pending_id)) as edit:
        edit.change(change(edit.value, {edit.value.tables[index].name}))
    await look.handler(interaction, pending_id, index, 0)


@action("table.import.leave_out")
async def leave_out(interaction: Interaction, pending_id: int, index: int, out: bool) -> None:
    def change(it: TablePreview, name: set[str]) -> TablePreview:
        return replace(it, left_out=it.left_out | name if out else it.left_out - name)

    await _choose(interaction, pending_id, index, change)


@action("table.import.only")
async def keep_only(interaction: Interaction, pending_id: int, index: int) -> None:
    def change(it: TablePreview, name: set[str]) -> TablePreview:
        return replace(it, left_out=frozenset(table.name for table in it.tables) - name)

    await _choose(interaction, pending_id, index, change)


@action("table.import.apart")
async def roll_apart(interaction: Interaction, pending_id: int, index: int, apart: bool) -> None:
    def change(it: TablePreview, name: set[str]) -> TablePreview:
        return replace(it, apart=it.apart | name if apart else it.apart - name)

    await _choose(interaction, pending_id, index, change)


@action("table.import.save")
async def save(interaction: Interaction, pending_id: int, shared: bool, replacing: bool) -> None:
    async with changing(interaction) as (session, viewer):
        piece = await PREVIEWS.open(session, viewer, pending_id)
        if not (tables := piece.value.chosen):
            raise Refusal("Every table is left out. Put one back, or press Cancel.")
        if not replacing:
            tables = _renamed(tables, await TABLES.names(session, viewer))
        await store_tables(session, viewer, tables, shared=shared)
        what = f"the table {tables[0].name}" if len(tables) == 1 else f"{len(tables)} tables"
        await log_change(session, viewer, "table", f"importing {what}")
        await PREVIEWS.remove(session, piece)
    audience = "shared with the players" if shared else "hidden from the players"
    names = some_of([bold(table.name) for table in tables], 3)
    news = f"Saved {names}, {audience}. Roll from the screen, or with `/table roll`."
    await update(interaction, Reply(news, rows=[back_to_screen()]))


def _renamed(tables: list[PackedTable], taken: list[str]) -> list[PackedTable]:
    old_keys = set(map(name_key, taken))
    keys = old_keys | {name_key(table.name) for table in tables}
    renamed = []
    for table in tables:
        name = unused_name(table.name, keys) if name_key(table.name) in old_keys else table.name
        keys.add(name_key(name))
        renamed.append(replace(table, name=name))
    return renamed


@action("table.import.cancel")
async def cancel(interaction: Interaction, pending_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        await PREVIEWS.remove(session, await PREVIEWS.open(session, viewer, pending_id))
    await update(interaction, "Nothing was saved.")
