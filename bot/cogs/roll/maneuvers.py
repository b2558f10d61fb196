"""`/maneuver`: the attacker rolls, and the defender chooses by button."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.initiative import CRITICALS, TrackerEdit, answer_with_account, is_gun, keep, perform
from bot.cogs.initiative import Choices as ActionChoices
from bot.core.base import Interaction
from bot.core.members import display_name
from bot.core.settings import switch
from bot.core.slash import Choices, choices, command
from bot.core.text import mention
from bot.play.editing import editing
from bot.play.named_dice import named_damage, named_formula
from rules.combat import legal
from rules.combat.state import Combatant
from rules.kit.maneuvering import TypedAttack
from rules.kit.maneuvers import STANDARD_MANEUVERS, read_maneuver
from rules.names import clean_name, name_key
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move
from rules.sides import ENEMIES, PARTY
from storage.viewer import Viewer

__all__ = ["CRITICALS", "LIST_ONLY", "ManeuverCommand"]

LIST_ONLY = switch(
    "maneuver.list_only", "Maneuvers", "Standard list only", "Players cannot make up maneuvers"
)

_NAME_LENGTH = 50


async def _suggest(interaction: Interaction, typed: str) -> Choices:
    return choices(typed, STANDARD_MANEUVERS)


class ManeuverCommand(commands.Cog):
    @command("Try to disarm, trip or shove: on a hit, the defender accepts it or takes damage")
    @app_commands.describe(
        maneuver="One from the list, or your own",
        attack="Your ordinary attack roll, such as 1d20+5; from your sheet if left out",
        to_hit="The number that the attack must reach; from the sheets if left out",
        damage="Your ordinary damage roll, such as 1d8+3; from your sheet if left out",
        defender="The player who chooses; if left out, the GM answers for an NPC",
        npc="The name of the NPC who defends",
        critical="Where criticals start on the dice, such as 19; the best roll if left out",
        roll_under="Whether attacks in this game roll low to hit",
        attacker="The name of the character or NPC who attacks",
    )
    @app_commands.autocomplete(maneuver=_suggest)
    async def maneuver(
        self,
        interaction: Interaction,
        maneuver: str,
        attack: str | None = None,
        to_hit: int | None = None,
        damage: str | None = None,
        defender: discord.Member | None = None,
        npc: str | None = None,
        critical: int | None = None,
        roll_under: bool = False,
        attacker: str | None = None,
    ) -> None:
        async with editing(interaction, TrackerEdit(optional=True)) as edit:
            session, viewer = edit.session, edit.viewer
            attack = attack and await named_formula(session, viewer, attack)
            damage = damage and await named_damage(session, viewer, damage)
            typed = TypedAttack(attack or "", to_hit, damage or "", critical, roll_under)
            name = read_maneuver(maneuver, list_only=LIST_ONLY.of(viewer.game))
            target = mention(defender.id) if defender else npc or ""
            if typed.is_whole:
                _check_defender(viewer, defender, npc)
                actor, weapon = await _typed_attacker(edit, attacker or ""), None
                target = target if defender else clean_name(npc or "an NPC", limit=_NAME_LENGTH)
                targets = [await edit.cast.anyone(target, foe_of=actor)]
            elif edit.stored.book:
                actor = await edit.cast.actor(attacker or "")
                weapon, targets = _weapon(edit, actor), await edit.cast.targets(target)
            else:
                raise Refusal(
                    "Give attack, to_hit and damage. With a /game rulebook, they come from the "
                    "sheets."
                )
            moves, how = (
                (typed.move(edit.fight, weapon),),
                ActionChoices(maneuver=name, typed=typed),
            )
            told = await keep(edit, await perform(edit, actor, moves, targets, how))
        await answer_with_account(interaction, edit, told)


async def _typed_attacker(edit: TrackerEdit, typed: str) -> Combatant:
    """Return the character who attacks. With every number typed, there need be none."""
    viewer, cast = edit.viewer, edit.cast
    if not typed:
        name = display_name(edit.interaction.user)
        return await cast.usual_actor() or edit.stored.extra(name, PARTY, viewer.user_id)
    name = clean_name(typed, limit=_NAME_LENGTH)
    own = (each for each in await cast.known() if viewer.controls(each.owner_id))
    if any(name_key(each.name) == name_key(name) for each in own):
        return await cast.actor(name)
    return edit.stored.extra(name, ENEMIES if viewer.is_gm else PARTY)


def _weapon(edit: TrackerEdit, actor: Combatant) -> Move:
    for move in legal.moves_of(edit.fight, actor):
        if move.kind.harms and not (move.action.area or is_gun(edit.stored, actor, move)):
            return move
    raise Refusal(f"{actor.name} has no attack on their sheet. See /character show.")


def _check_defender(viewer: Viewer, defender: discord.Member | None, npc: str | None) -> None:
    if defender is None:
        if not viewer.game.gm_ids:
            raise Refusal("Name a defender, or have someone answer for NPCs with /game gm.")
    elif npc:
        raise Refusal("Give either a defender or an npc, not both.")
    elif defender.bot or defender.id == viewer.user_id:
        raise Refusal("The defender must be another player. For an NPC, use the npc option.")
