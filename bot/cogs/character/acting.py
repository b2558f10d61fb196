"""`/action`: one of a character's actions, routines, checks or ray guns, on or off turn."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cogs.gear import MAX_CHARGES, MAX_RANGE, fire
from bot.cogs.initiative import (
    Choices,
    TrackerEdit,
    answer_with_account,
    handle_of,
    is_gun,
    keep,
    name_of,
    perform,
)
from bot.core.base import Interaction
from bot.core.controls import button, in_rows
from bot.core.error_handler import unattended
from bot.core.messages import Reply
from bot.core.slash import Choices as Suggestions
from bot.core.slash import choices, command
from bot.core.text import plain
from bot.core.transactions import reading
from bot.play.characters import suggesting_characters
from bot.play.editing import editing
from bot.play.sheets import require_rulebook
from bot.play.targets import Cast, Known, cast_of
from rules.combat import legal
from rules.combat.budget import Moves, can_afford
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.names import find_named, matching, name_key
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move
from rules.rulebooks.consumables import usable_items, with_one_in_hand
from rules.rulebooks.sheet import Item
from rules.rulebooks.stat_habits import usual_name
from storage.characters import open_character
from storage.engine.database import Session
from storage.features.gear import FireOrder
from storage.viewer import Viewer


def repertoire(fight: Fight, actor: Combatant) -> dict[str, Moves]:
    """Return all that someone can be asked to do, by name: actions, routines and then checks."""
    build = actor.profile.build
    own = [(move,) for move in legal.moves_of(fight, actor) if move not in build.common]
    others = (*legal.between_turns(fight, actor), *build.common, *legal.checks_for(fight, actor))
    every = (*own, *build.routines, *((move,) for move in others))
    named: dict[str, Moves] = {}
    for moves in every:
        named.setdefault(name_of(moves), moves)
    return named


def offered(fight: Fight, actor: Combatant, handle: str) -> tuple[str, Moves]:
    """Return the action that a control names, with its name."""
    for name, moves in repertoire(fight, actor).items():
        if handle_of(name) == handle:
            return name, moves
    raise Refusal(f"{actor.name} no longer has that action, or its moment has passed.")


def slot_question(actor: Combatant, move: Move, id_of: Callable[[str], str]) -> Reply | None:
    """Ask with which slot a spell is cast, if there is a choice. `id_of` is given each handle."""
    spells = actor.profile.build.moves if move.action.level else ()
    ways = [each for each in spells if each.name == move.name and can_afford(actor, each)]
    if ways in ([], [move]):
        return None
    slots = (button(f"Slot {way.action.value}", id_of(handle_of(way.label))) for way in ways)
    return Reply(f"{plain(move.name)}: which slot?", rows=in_rows(slots))


async def act_by_name(
    edit: TrackerEdit,
    actor: Combatant,
    moves: Moves,
    targets: list[Combatant],
    how: Choices,
    distance: int | None = None,
    charges: int = 1,
) -> Reply:
    """Make an act away from the board. An NPC's check is private unless it is in view."""
    if is_gun(edit.stored, actor, moves[0]):
        weapon = edit.stored.armoury.in_hand(edit.fight, actor).carried(moves[0].name).weapon
        order = FireOrder(
            moves[0].name, weapon.short if distance is None else distance, "", charges
        )
        return await fire(edit, actor, order, targets, how)
    private = (
        actor.is_secret
        and not actor.number
        and targets in ([], [actor])
        and not moves[0].is_hostile
    )
    return await keep(edit, await perform(edit, actor, moves, targets, how, private=private))


def _as_meant(fight: Fight, typed: str, known: Collection[str]) -> str:
    """“DEX” alone is the check, and “Dexterity saving throw” is the DEX save."""
    names = {name_key(name): name for name in known}
    roll = re.fullmatch(r"(.+?)(?: (check)| (sav)(?:e|ing throw))?", name_key(typed))
    if roll is None or name_key(typed) in names:
        return typed
    meant = f"{usual_name(fight.book, roll[1])} {'save' if roll[3] else 'check'}"
    others = (name for name in matching(typed, known) if not name.endswith((" check", " save")))
    return typed if any(others) else names.get(name_key(meant), typed)


async def _usable(cast: Cast, actor: Combatant) -> dict[str, Item]:
    """Return what a player's character carries and can use up. An NPC's copies share one sheet."""
    if actor.character_id is None or actor.owner_id is None:
        return {}
    character = await open_character(cast.session, cast.viewer, actor.character_id)
    await cast.stored.read(cast.session, [character.id])
    return usable_items(cast.stored.fight.book, cast.stored.sheet(character))


async def _take_in_hand(edit: TrackerEdit, actor: Combatant, typed: str) -> None:
    """Make an action of a carried thing such as a potion, if that is what is asked for."""
    usable = await _usable(edit.cast, actor)
    fitting = matching(typed, list({**repertoire(edit.fight, actor), **usable}))
    meant = [name for name in fitting if name_key(name) == name_key(typed)] or fitting
    if actor.character_id and len(meant) == 1 and meant[0] in usable:
        character = await open_character(edit.session, edit.viewer, actor.character_id)
        sheet = with_one_in_hand(edit.fight.book, edit.stored.sheet(character), meant[0])
        edit.stored.put_sheet(character, sheet, edit.dice)


@suggesting_characters
async def _actors(session: Session, viewer: Viewer) -> list[Known]:
    known = await (await cast_of(session, viewer)).known()
    return [each for each in known if viewer.controls(each.owner_id)]


async def _action_names(interaction: Interaction, typed: str) -> Suggestions:
    async with unattended("autocomplete"), reading(interaction) as (session, viewer):
        cast = await cast_of(session, viewer)
        with suppress(Refusal):
            actor = await cast.actor(interaction.namespace.by or "")
            return choices(
                typed, {**await _usable(cast, actor), **repertoire(cast.stored.fight, actor)}
            )
    return []


async def _target_lists(interaction: Interaction, typed: str) -> Suggestions:
    """Complete the last name of a list."""
    before = "".join(f"{name.strip()}, " for name in typed.split(",")[:-1])
    async with unattended("autocomplete"), reading(interaction) as (session, viewer):
        names = (each.name for each in await (await cast_of(session, viewer)).known())
        lists = (before + choice.name for choice in choices(typed.split(",")[-1], names))
        return [app_commands.Choice(name=text, value=text) for text in lists if len(text) <= 100]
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
        moved="They have just moved up to the target, as for a charge",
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
        moved: bool = False,
    ) -> None:
        tilt = {"advantage": 1, "disadvantage": -1, None: 0}[edge]
        how = Choices(modifier, tilt, unleash=unleash, moved=moved)
        async with editing(interaction, TrackerEdit(optional=True)) as edit:
            actor = await edit.cast.actor(by)
            await _take_in_hand(edit, actor, name)
            if not (known := repertoire(edit.fight, actor)):
                require_rulebook(edit.stored.book, edit.viewer)
            name = _as_meant(edit.fight, name, known)
            singles = [each for each in known if len(known[each]) == 1]
            among = singles if matching(name, singles) else known
            noun, hint = f"action of {actor.name}'s", "See /character show."
            moves = known[find_named(name, among, noun=noun, hint=hint)]
            targets = await edit.cast.targets(target)
            told = await act_by_name(edit, actor, moves, targets, how, distance, charges)
        await answer_with_account(interaction, edit, told)
