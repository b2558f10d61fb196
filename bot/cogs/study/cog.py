"""The `/study` commands."""

from dataclasses import replace

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.encounter import spend_time
from bot.cogs.study import card
from bot.cogs.study.card import PANEL
from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.slash import command, suggesting
from bot.core.text import bold, counted, plain, subtext
from bot.core.transactions import changing
from bot.play.character_panel import NEW_OR_KNOWN, WHOSE, CharacterEdit, take_back
from bot.play.editing import delete_piece, editing, log_change
from rules.encounters.game_time import Span
from rules.kit import study as rules
from rules.kit.study import GRIMOIRE, MAX_HOURS, Project
from rules.names import clean_name, find_named, name_key
from storage.engine.database import Session
from storage.features.study import HOUSE_PROJECTS, STUDENTS
from storage.viewer import Viewer

_Score = Range[int, 1, 200]


async def _projects(session: Session, viewer: Viewer) -> list[Project]:
    """A GM's own project may take the place of the standard one, by taking its name."""
    own = [piece.value for piece in await HOUSE_PROJECTS.visible(session, viewer)]
    return list({name_key(it.name): it for it in (GRIMOIRE, *own)}.values())


async def _project_names(session: Session, viewer: Viewer) -> list[str]:
    return [project.name for project in await _projects(session, viewer)]


async def _components(session: Session, viewer: Viewer) -> list[str]:
    return [
        component
        for character, stored in await STUDENTS.in_game(session, viewer)
        if viewer.controls(character.owner_id) and (study := stored.value.study)
        for component in (*study.missing, *study.gathered)
    ]


class StudyCommands(commands.GroupCog, name="study", description="Learning without a teacher"):
    @command("Begin a study project")
    @app_commands.describe(
        score="Their Intelligence out of 100, or whatever else the project tests",
        character=NEW_OR_KNOWN,
        project="The grimoire if left out",
    )
    @app_commands.autocomplete(character=PANEL.suggest, project=suggesting(_project_names))
    async def start(
        self,
        interaction: Interaction,
        score: _Score,
        character: str | None = None,
        project: str = GRIMOIRE.name,
    ) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character, create=True)) as edit:
            projects = await _projects(edit.session, edit.viewer)
            wanted = find_named(project, projects, lambda it: it.name, noun="project")
            news = f"📖 {edit.name} begins {bold(wanted.name)}."
            edit.change(rules.start(edit.value, wanted, score), "starting a project", news)

    @command("Log hours of reading, and roll the tests that they earn")
    @app_commands.describe(
        hours="Leftover hours carry over", character=WHOSE, score="Only if it has changed"
    )
    @app_commands.autocomplete(character=PANEL.suggest)
    async def log(
        self,
        interaction: Interaction,
        hours: Range[int, 1, MAX_HOURS],
        character: str | None = None,
        score: _Score | None = None,
    ) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            if score:
                edit.value = replace(edit.value, study=replace(edit.value.current, score=score))
            card.log_hours(edit, interaction.client.dice, hours)
            await spend_time(edit, Span(hours, "hour"))

    @command("See a character's project, with buttons to read and to tick off components")
    @app_commands.describe(character=WHOSE)
    @app_commands.autocomplete(character=PANEL.suggest)
    async def show(self, interaction: Interaction, character: str | None = None) -> None:
        await PANEL.show(interaction, character)

    @command("Tick off a component")
    @app_commands.describe(component="Which", character=WHOSE, have="False if it has been lost")
    @app_commands.autocomplete(component=suggesting(_components), character=PANEL.suggest)
    async def gather(
        self,
        interaction: Interaction,
        component: str,
        character: str | None = None,
        have: bool = True,
    ) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            wanted = find_named(component, edit.value.current.project.components, noun="component")
            card.gather(edit, wanted, have=have)

    @command("GM: confirm the ritual, or a project's other final deed")
    @app_commands.describe(character="Whose")
    @app_commands.autocomplete(character=PANEL.suggest)
    async def confirm(self, interaction: Interaction, character: str) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            card.confirm(edit)

    @command("Give up a character's project")
    @app_commands.describe(character=WHOSE)
    @app_commands.autocomplete(character=PANEL.suggest)
    async def drop(self, interaction: Interaction, character: str | None = None) -> None:
        async with editing(interaction, CharacterEdit(PANEL, character)) as edit:
            news = f"📕 {edit.name} gives up {bold(edit.value.current.project.name)}."
            edit.change(replace(edit.value, study=None), "giving up a project", news)

    @command("Take back the last change to a project")
    async def undo(self, interaction: Interaction) -> None:
        await take_back(interaction, STUDENTS)

    @command("GM: add a project of your own, or correct one")
    @app_commands.describe(
        name="Players can see it and start it",
        hours="The hours that earn one test",
        deed="The final deed, which you confirm",
        components="With commas between; at most 10",
        test="What the d100 is rolled under; Intelligence if left out",
        modifier="Added to that score",
        reward="What finishing it gives",
    )
    @app_commands.autocomplete(name=suggesting(HOUSE_PROJECTS.names))
    async def define(
        self,
        interaction: Interaction,
        name: str,
        hours: Range[int, 1, MAX_HOURS],
        deed: str,
        components: str = "",
        test: str = GRIMOIRE.characteristic,
        modifier: Range[int, -100, 100] = 0,
        reward: str = "May spend the experience",
    ) -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("define projects")
            project = Project(
                clean_name(name),
                hours,
                clean_name(test, limit=40),
                modifier,
                rules.read_components(components),
                rules.read_sentence(deed, "deed"),
                rules.read_sentence(reward, "reward"),
            )
            await HOUSE_PROJECTS.put(session, viewer.game.id, project, name=project.name)
            await log_change(session, viewer, "study.project", f"defining {project.name}")
            for character, stored in await STUDENTS.in_game(session, viewer):
                if (revised := rules.revise(stored.value, project)) != stored.value:
                    await STUDENTS.put(session, viewer.game.id, character.id, revised)
        parts = counted(len(project.components), "component")
        summary = subtext(f"{card.described_test(project)} · {parts} · {plain(project.deed)}")
        await whisper(interaction, f"{bold(project.name)} is ready for `/study start`.\n{summary}")

    @command("GM: delete a project of your own; those who began it carry on")
    @app_commands.describe(project="Which")
    @app_commands.autocomplete(project=suggesting(HOUSE_PROJECTS.names))
    async def delete(self, interaction: Interaction, project: str) -> None:
        await delete_piece(interaction, HOUSE_PROJECTS, project)
