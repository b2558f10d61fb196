"""`/action`: one of a character's actions, checks or ray guns, on or off turn."""

from contextlib import suppress
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cogs.gear import MAX_CHARGES, MAX_RANGE, fire_as_action
from bot.cogs.initiative import (
    Choices,
    TrackerEdit,
    act,
    actions_and_checks,
    answer_with_account,
    find_actor,
    find_targets,
    foes_of,
    known_to,
)
from bot.core.base import Interaction
from bot.core.error_handler import unattended
from bot.core.slash import Choices as Suggestions
from bot.core.slash import choices, command
from bot.core.transactions import reading
from bot.play.characters import suggesting_characters
from bot.play.editing import editing
from bot.play.participants import Participant, Participants
from rules.names import matching
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.viewer import Viewer


def _names(people: Participants, actor: Participant) -> list[str]:
    guns = [it.name for it in people.loadout(actor).weapons]
    return [it.name for it in actions_and_checks(people, actor)] + guns


@suggesting_characters
async def _actors(session: Session, viewer: Viewer) -> list[Participant]:
    known = await known_to(session, viewer, await Participants.load(session, viewer.game))
    return [it for it in known if viewer.controls(it.owner_id)]


async def _action_names(interaction: Interaction, typed: str) -> Suggestions:
    async with unattended("autocomplete"), reading(interaction) as (session, viewer):
        people = await Participants.load(session, viewer.game)
        with suppress(Refusal):
            actor = await find_actor(session, viewer, people, interaction.namespace.by or "")
            return choices(typed, _names(people, actor))
    return []


async def _target_lists(interaction: Interaction, typed: str) -> Suggestions:
    """Completes the last name of a list."""
    before = "".join(f"{it.strip()}, " for it in typed.split(",")[:-1])
    async with unattended("autocomplete"), reading(interaction) as (session, viewer):
        names = (
            it.name
            for it in await known_to(session, viewer, await Participants.load(session, viewer.game))
        )
        lists = (before + it.name for it in choices(typed.split(",")[-1], names))
        return [app_commands.Choice(name=it, value=it) for it in lists if len(it) <= 100]
    return []


class ActionCommand(commands.Cog):
    @command("Use one of a character's actions or checks, on or off turn")
    @app_commands.describe(
        name="The action or check",
        target="A name, several with commas, or a plural such as Goblins",
        by="Who acts; your own character if left out",
        modifier="A number for the circumstances, in favour of whoever rolls",
        edge="For whoever rolls",
        unleash="Add a whole momentum pool to the harm",
        distance="For a ray gun: how far away the target is; short range if left out",
        charges="For a phaser: how many it uses; 1 if left out",
    )
    @app_commands.rename(distance="range")
    @app_commands.autocomplete(name=_action_names, target=_target_lists, by=_actors)
    async def action(
        self,
        interaction: Interaction,
        name: str,
        target: app_commands.Range[str, 1, 1000] = "",
        by: str = "",
        modifier: app_commands.Range[int, -1000, 1000] = 0,
        edge: Literal["advantage", "disadvantage"] | None = None,
        unleash: bool = False,
        distance: app_commands.Range[int, 0, MAX_RANGE] | None = None,
        charges: app_commands.Range[int, 1, MAX_CHARGES] = 1,
    ) -> None:
        how = Choices(
            modifier, {"advantage": 1, "disadvantage": -1, None: 0}[edge], unleash=unleash
        )
        async with editing(interaction, TrackerEdit(optional=True)) as edit:
            people, is_hidden = edit.people, False
            actor = await find_actor(edit.session, edit.viewer, people, by)
            meant = matching(name, _names(people, actor))[:1]
            if any(it.name in meant for it in people.loadout(actor).weapons):
                targets = await find_targets(edit, target) or foes_of(people, actor)[:1]
                told = await fire_as_action(edit, actor, name, targets, how, distance, charges)
            else:
                told, is_hidden = await act(edit, actor, name, target, how)
        await answer_with_account(interaction, edit, told, private=is_hidden)
