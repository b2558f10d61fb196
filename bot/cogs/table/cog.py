"""The `/table` commands."""

from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.table import browsing, importing, rolling
from bot.core.base import Interaction
from bot.core.messages import Reply, Upload
from bot.core.replies import whisper
from bot.core.slash import command, download, suggesting
from bot.core.text import bold, counted
from bot.core.transactions import changing, reading
from bot.play.editing import PieceEdit, editing, log_change
from rules.refusal import Refusal
from rules.tables.readers import MAX_FILE_BYTES
from rules.tables.writers import as_foundry, as_markdown
from storage.engine import workers
from storage.features.random_tables import TABLES, LinkedTables

Name = app_commands.Range[str, 1, 100]

table_names = suggesting(TABLES.names)


class TableCommands(commands.GroupCog, name="table", description="Random tables"):
    @command("Bring in tables from a file, or paste them; you see a preview first", name="import")
    @app_commands.describe(
        file="Markdown, CSV, Excel, text, HTML, Foundry or Roll20; leave it out to paste",
        name="What to call the table, if there is only one",
    )
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        name: Name | None = None,
    ) -> None:
        async with reading(interaction) as (_, viewer):
            viewer.require_gm("import tables")
        if file is None:
            await importing.ask_for_paste(interaction, name or "")
        else:
            content = await download(file, MAX_FILE_BYTES)
            await importing.preview(interaction, content, file.filename, name or "")

    @command("Roll on a table; a hidden one is rolled in private")
    @app_commands.describe(
        name="The table",
        times="How many results",
        private="Show the result only to you",
        modifier="Added to the table's die",
    )
    @app_commands.autocomplete(name=table_names)
    async def roll(
        self,
        interaction: Interaction,
        name: Name,
        times: app_commands.Range[int, 1, 20] = 1,
        private: bool = False,
        modifier: app_commands.Range[int, -9999, 9999] = 0,
    ) -> None:
        async with reading(interaction) as (session, viewer):
            table = await TABLES.find(session, viewer, name)
        await rolling.roll.handler(interaction, table.id, times, private, modifier)

    @command("List the tables that you can roll on", name="list")
    async def list_(self, interaction: Interaction) -> None:
        await whisper(interaction, await browsing.table_list(interaction, 0))

    @command("Read a table's entries and their chances")
    @app_commands.describe(name="The table", page="Where to open a long one")
    @app_commands.autocomplete(name=table_names)
    async def show(
        self, interaction: Interaction, name: Name, page: app_commands.Range[int, 1, 50_000] = 1
    ) -> None:
        async with reading(interaction) as (session, viewer):
            table = await TABLES.find(session, viewer, name)
        await whisper(interaction, await browsing.table_page(interaction, table.id, page - 1))

    @command("Download one table or all of them, as a file that can be imported again")
    @app_commands.describe(name="The table; all of them if left out", format="Markdown if left out")
    @app_commands.autocomplete(name=table_names)
    async def export(
        self,
        interaction: Interaction,
        name: Name | None = None,
        format: Literal["Markdown", "Foundry"] = "Markdown",
    ) -> None:
        async with reading(interaction) as (session, viewer):
            if name:
                pieces = [await TABLES.find(session, viewer, name)]
            else:
                pieces = await TABLES.visible(session, viewer)
            reach = await LinkedTables.load(session, viewer, pieces, follow_links=False)
        if not pieces:
            raise Refusal("There are no tables to export.")
        write, extension = (as_markdown, "md") if format == "Markdown" else (as_foundry, "json")
        tables = (reach.table(piece.name) for piece in pieces)
        content = await workers.GENERAL.run(lambda: write(tables).encode())
        if len(content) > min(interaction.filesize_limit, MAX_FILE_BYTES):
            raise Refusal("That is too much for one file. Export one table at a time, as Markdown.")
        what = bold(pieces[0].name) if name else counted(len(pieces), "table")
        upload = Upload(f"{'table' if name else 'tables'}.{extension}", content)
        await whisper(interaction, Reply(f"{what}, ready for `/table import`.", uploads=[upload]))

    @command("Let the players see and roll on a table, or hide it again")
    @app_commands.describe(name="The table", shared="False to hide it again")
    @app_commands.autocomplete(name=table_names)
    async def share(self, interaction: Interaction, name: Name, shared: bool = True) -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("share or hide tables")
            table = await TABLES.find(session, viewer, name)
            table = await TABLES.set_audience(session, table, "table" if shared else "gm")
            what = f"{'sharing' if shared else 'hiding'} the table {table.name}"
            await log_change(session, viewer, "table", what)
            news = await browsing.sharing_news(session, viewer, table)
        await whisper(interaction, news)

    @command("Put a table's drawn entries back, or choose whether entries can repeat")
    @app_commands.describe(
        name="The table", repeats="False for a deck, whose entries come up once each"
    )
    @app_commands.autocomplete(name=table_names)
    async def shuffle(
        self, interaction: Interaction, name: Name, repeats: bool | None = None
    ) -> None:
        async with editing(interaction, PieceEdit(TABLES, name, gm_only="shuffle tables")) as edit:
            repeats = edit.value.repeats if repeats is None else repeats
            edit.change(
                replace(edit.value, drawn=(), repeats=repeats), f"shuffling {edit.piece.name}"
            )
        rule = "can come up any number of times" if repeats else "comes up once, until all have"
        await whisper(
            interaction, f"Every entry is back in {bold(edit.piece.name)}. Each entry {rule}."
        )

    @command("Delete a table")
    @app_commands.describe(name="The table")
    @app_commands.autocomplete(name=table_names)
    async def delete(self, interaction: Interaction, name: Name) -> None:
        async with reading(interaction) as (session, viewer):
            viewer.require_gm("delete tables")
            table = await TABLES.find(session, viewer, name)
        await whisper(interaction, browsing.delete_question(table))
