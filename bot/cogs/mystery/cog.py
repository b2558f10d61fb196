"""The `/mystery` commands. The GM's all answer in private, and act on the current mystery."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.mystery import board, files, forms, gm_cards, improvising, names, playing
from bot.cogs.mystery.handouts import take_picture
from bot.cogs.mystery.mystery_edit import MysteryEdit
from bot.core.base import Interaction
from bot.core.replies import announce, whisper
from bot.core.slash import command, download, suggesting
from bot.core.transactions import changing, reading
from bot.play.editing import editing
from rules.mystery import model
from rules.mystery.editing import with_story
from rules.mystery.model import Clue, Kind, Lead, Mystery
from rules.mystery.text_format import MAX_FILE_BYTES, read_mystery
from rules.names import clean_name, find_named, name_key
from rules.refusal import Refusal
from storage.features.mysteries import ClueDraft, find_case, make_current, open_case
from storage.features.random_tables import TABLES

Name = Range[str, 1, 100]
Description = Range[str, 1, model.DESCRIPTION_LENGTH]

_WHICH = "Which mystery; the latest if left out"
_PICTURE = "A picture for the party to keep: PNG, JPEG, GIF or WebP, up to 8 MB"


class MysteryCommands(commands.GroupCog, name="mystery", description="Leads, clues and handouts"):
    @command("See what the party has found, as a list and a picture")
    @app_commands.describe(
        lead="Look at just this lead", mystery=_WHICH, public="Show it to the whole channel"
    )
    @app_commands.autocomplete(lead=names.board_leads, mystery=names.board_titles)
    async def board(
        self,
        interaction: Interaction,
        lead: Name | None = None,
        mystery: Name | None = None,
        public: bool = False,
    ) -> None:
        async with reading(interaction) as (session, viewer):
            case_id, found = await names.find_board(session, viewer, mystery)
        if lead:
            card = await board.lead_card(case_id, found, found.lead_called(lead))
        else:
            card = await board.board_card(case_id, found)
        await (announce if public else whisper)(interaction, card)

    @command("Look again at a handout that the party has found")
    @app_commands.describe(name="The handout; a list if left out", mystery="Which mystery")
    @app_commands.autocomplete(name=names.handouts, mystery=names.board_titles)
    async def handout(
        self, interaction: Interaction, name: Name | None = None, mystery: Name | None = None
    ) -> None:
        async with reading(interaction) as (session, viewer):
            latest = await names.find_board(session, viewer, mystery)
            handouts = await names.handouts_by_name(session, viewer, mystery)
        if name:
            label = find_named(name, handouts, noun="handout")
            await board.show_handout(interaction, *handouts[label])
        else:
            await whisper(interaction, board.handouts_card(*latest))

    @command("GM: see the whole mystery and run it, or switch to another")
    @app_commands.describe(lead="Go straight to this lead", mystery=_WHICH)
    @app_commands.autocomplete(lead=names.leads, mystery=names.titles)
    async def open(
        self, interaction: Interaction, lead: Name | None = None, mystery: Name | None = None
    ) -> None:
        async with changing(interaction) as (session, viewer):
            case = await find_case(session, viewer, mystery)
            lead_id = case.value.lead_called(lead).id if lead else 0
            await make_current(session, viewer, case)
        await gm_cards.show(interaction, case, "lead" if lead else "desk", lead_id)

    @command("GM: add a short ready-made mystery, to play or to learn from")
    async def example(self, interaction: Interaction) -> None:
        example = read_mystery(files.EXAMPLE.read_bytes())
        await files.add(interaction, *example, "See it with /mystery open.")

    @command("GM: start writing a mystery")
    @app_commands.describe(
        title="The players see this once it begins",
        truth="What is really going on",
        premise="What the players are told",
    )
    async def new(
        self,
        interaction: Interaction,
        title: Name,
        truth: Range[str, 1, model.TRUTH_LENGTH] | None = None,
        premise: Description | None = None,
    ) -> None:
        mystery = with_story(Mystery(), premise or "", truth or "")
        title = clean_name(title, limit=model.NAME_LENGTH)
        await files.add(interaction, title, mystery, "Choose another title.")

    @command("GM: bring in a mystery from a text file, or paste one", name="import")
    @app_commands.describe(
        file="Text as /mystery export writes it; leave it out to paste",
        replace="Update the mystery that has the same title, keeping what the party has found",
    )
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        replace: bool = False,
    ) -> None:
        async with reading(interaction) as (_, viewer):
            viewer.require_gm("import a mystery")
        if file is None:
            await files.ask_for_paste(interaction, replace)
        else:
            content = await download(file, MAX_FILE_BYTES)
            await files.bring_in(interaction, content, file.filename[:100], replace)

    @command("GM: download a mystery as text that can be edited and imported again")
    @app_commands.describe(mystery=_WHICH)
    @app_commands.autocomplete(mystery=names.titles)
    async def export(self, interaction: Interaction, mystery: Name | None = None) -> None:
        async with reading(interaction) as (session, viewer):
            case = await find_case(session, viewer, mystery)
        await files.export(interaction, case)

    @command("GM: add a person, place or thing, or change the one that has this name")
    @app_commands.describe(
        name="What the players will know it as",
        kind="A place if left out",
        description="What the players are told once they know of it",
        notes="For you alone",
        start="The party knows of it from the start",
    )
    @app_commands.autocomplete(name=names.leads)
    async def lead(
        self,
        interaction: Interaction,
        name: Name,
        kind: Kind | None = None,
        description: Description | None = None,
        notes: Range[str, 1, model.NOTES_LENGTH] | None = None,
        start: bool | None = None,
    ) -> None:
        async with editing(interaction, MysteryEdit()) as edit:
            same = (it for it in edit.mystery.leads if name_key(it.name) == name_key(name))
            old = next(same, Lead(edit.mystery.next_id, name))
            lead = replace(
                old,
                kind=kind or old.kind,
                description=description or old.description,
                notes=notes or old.notes,
                start=old.start if start is None else start,
            )
            forms.save_lead(edit, lead)

    @command("GM: add a clue, which stays hidden until you reveal it")
    @app_commands.describe(
        lead="The lead where it is found",
        text="What the party finds",
        points_to="The leads that it points to, with ; between them",
        handout="Text for the party to keep",
        picture=_PICTURE,
    )
    @app_commands.autocomplete(lead=names.leads, points_to=names.several_leads)
    async def clue(
        self,
        interaction: Interaction,
        lead: Name,
        text: Range[str, 1, model.CLUE_LENGTH],
        points_to: Range[str, 1, model.TARGETS_LENGTH] | None = None,
        handout: Range[str, 1, model.HANDOUT_LENGTH] | None = None,
        picture: discord.Attachment | None = None,
    ) -> None:
        key, content = await _picture(interaction, picture) if picture else ("", b"")
        async with editing(interaction, MysteryEdit()) as edit:
            mystery = edit.mystery
            place, targets = mystery.lead_called(lead), mystery.ids_called(points_to or "")
            clue = Clue(mystery.next_id, place.id, text, targets, handout or "", key)
            forms.save_clue(edit, clue)
            edit.picture = (key, content) if picture else None

    @command("GM: give a clue a picture as its handout")
    @app_commands.describe(clue="The clue", picture=_PICTURE)
    @app_commands.autocomplete(clue=names.clues)
    async def attach(
        self, interaction: Interaction, clue: Name, picture: discord.Attachment
    ) -> None:
        key, content = await _picture(interaction, picture)
        async with editing(interaction, MysteryEdit()) as edit:
            pictured = replace(names.find_clue(edit.mystery, clue), picture=key)
            forms.save_clue(edit, pictured)
            edit.picture = key, content

    @command("GM: draw a fresh clue towards something that is not yet found")
    @app_commands.describe(
        lead="The lead where the party is looking",
        towards="The lead to point to; one with the fewest clues if left out",
        table="A random table of yours to draw from, in place of my patterns",
    )
    @app_commands.autocomplete(
        lead=names.leads, towards=names.unknown_leads, table=suggesting(TABLES.names)
    )
    async def draw(
        self,
        interaction: Interaction,
        lead: Name,
        towards: Name | None = None,
        table: Name | None = None,
    ) -> None:
        async with reading(interaction) as (session, viewer):
            case = await open_case(session, viewer)
            wanted = ClueDraft(
                case.id,
                case.value.lead_called(lead).id,
                target=case.value.lead_called(towards).id if towards else 0,
                aimed=towards is not None,
                table_piece_id=(await TABLES.find(session, viewer, table)).id if table else None,
            )
        await improvising.offer(interaction, wanted)

    @command("GM: show the table a clue, or tell it of a lead")
    @app_commands.describe(clue="A clue that the party finds", lead="Or a lead, with no clue")
    @app_commands.autocomplete(clue=names.unfound_clues, lead=names.unknown_leads)
    async def reveal(
        self, interaction: Interaction, clue: Name | None = None, lead: Name | None = None
    ) -> None:
        await _set_shown(interaction, clue, lead, shown=True)

    @command("GM: take a clue or a lead back off the board")
    @app_commands.describe(clue="A clue that was revealed", lead="Or a lead")
    @app_commands.autocomplete(clue=names.found_clues, lead=names.known_leads)
    async def hide(
        self, interaction: Interaction, clue: Name | None = None, lead: Name | None = None
    ) -> None:
        await _set_shown(interaction, clue, lead, shown=False)

    @command("GM: list the leads that nothing points to, or that hang on one clue")
    async def warnings(self, interaction: Interaction) -> None:
        await gm_cards.look(interaction, 0, "warnings", 0)

    @command("GM: list the unfound clues that are within the party's reach")
    async def stuck(self, interaction: Interaction) -> None:
        await gm_cards.look(interaction, 0, "stuck", 0)

    @command("GM: take back the last change to the mystery")
    async def undo(self, interaction: Interaction) -> None:
        async with editing(interaction, MysteryEdit()) as edit:
            await edit.undo()

    @command("GM: delete a whole mystery")
    @app_commands.describe(mystery="Which mystery")
    @app_commands.autocomplete(mystery=names.titles)
    async def delete(self, interaction: Interaction, mystery: Name) -> None:
        async with reading(interaction) as (session, viewer):
            case = await find_case(session, viewer, mystery)
        await whisper(interaction, files.delete_question(case))


async def _picture(interaction: Interaction, attachment: discord.Attachment) -> tuple[str, bytes]:
    async with reading(interaction) as (_, viewer):
        viewer.require_gm("add handouts")
    return await take_picture(attachment)


async def _set_shown(
    interaction: Interaction, clue: str | None, lead: str | None, *, shown: bool
) -> None:
    if clue and not lead and (question := await playing.which_clue(interaction, clue, shown)):
        await whisper(interaction, question)
        return
    async with editing(interaction, MysteryEdit()) as edit:
        if clue and not lead:
            found = names.find_clue(edit.mystery, clue)
            playing.set_found(edit, found.id, shown, "lead", found.at)
        elif lead and not clue:
            playing.set_known(edit, edit.mystery.lead_called(lead).id, shown)
        else:
            raise Refusal("Name either a clue or a lead.")
