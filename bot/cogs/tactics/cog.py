"""The `/tactics` commands."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.tactics.attacking import MAX_ATTACKERS, make_attacks
from bot.cogs.tactics.panel import panel, step_back
from bot.cogs.tactics.reminders import reminded
from bot.cogs.tactics.sides import find_plan, plan_for, usual_plan
from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.slash import Choices, choices, command, suggesting
from bot.core.text import bold, listed
from bot.core.transactions import changing
from bot.play.characters import suggesting_characters
from bot.play.editing import PieceEdit, editing, log_change
from bot.play.targets import targets_in_view
from rules.combat.state import Combatant
from rules.kit.attacks import MAX_SKILL
from rules.kit.playbook import TACTICS
from rules.kit.tactics import AttackKind, Plan, choose
from rules.names import clean_name, find_named
from rules.refusal import Refusal
from rules.sides import ENEMIES, PARTY, side_name
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.tactics import PLANS, AttackOrder
from storage.features.trackers import TRACKERS
from storage.viewer import Viewer

_SIDE = "For one of several sides of NPCs, as named on the tracker"


async def _combatants(session: Session, viewer: Viewer) -> list[Combatant]:
    return (await TRACKERS.value_in(session, viewer.game.id)).seen(secrets=True)


async def _sides(session: Session, viewer: Viewer) -> list[str]:
    tracked = await _combatants(session, viewer) if viewer.is_gm else []
    return await PLANS.names(session, viewer) + [it.side for it in tracked if not it.owner_user_id]


async def _attacking_sides(session: Session, viewer: Viewer) -> list[str]:
    return [*await PLANS.names(session, viewer), PARTY]


async def _tactic_names(interaction: Interaction, typed: str) -> Choices:
    return choices(typed, (tactic.name for tactic in TACTICS))


class SidePlanEdit(PieceEdit[Plan]):
    def __init__(self, side: str) -> None:
        super().__init__(PLANS, gm_only="plan the NPCs' tactics")
        self._side = side

    async def find_piece(self) -> Piece[Plan]:
        """A side that is new gets a blank plan."""
        session, game_id = self.session, self.viewer.game.id
        plans = await PLANS.in_game(session, game_id)
        name = side_name(clean_name(self._side or ENEMIES))
        if plan := plan_for(plans, name) if self._side else usual_plan(plans):
            return plan
        npcs = [it for it in await _combatants(session, self.viewer) if not it.owner_id]
        if name == PARTY and all(it.side != PARTY for it in npcs):
            raise Refusal("The party makes its own plans. Name a side of NPCs.")
        return await PLANS.add(session, game_id, Plan(), name=name)


class TacticsCommands(commands.GroupCog, name="tactics", description="Counter-tactics for NPCs"):
    @command("GM: say what the party is doing, and get tactics that answer it")
    @app_commands.describe(side=_SIDE)
    @app_commands.autocomplete(side=suggesting(_sides))
    async def plan(self, interaction: Interaction, side: str = "") -> None:
        async with editing(interaction, SidePlanEdit(side)) as edit:
            edit.change(reminded(edit.value))
        await whisper(interaction, panel(edit.piece))

    @command("GM: adopt any tactic by name")
    @app_commands.describe(tactic="It applies until you change it", side=_SIDE)
    @app_commands.autocomplete(tactic=_tactic_names, side=suggesting(_sides))
    async def use(self, interaction: Interaction, tactic: str, side: str = "") -> None:
        async with editing(interaction, SidePlanEdit(side)) as edit:
            wanted = find_named(tactic, TACTICS, lambda it: it.name, noun="tactic")
            edit.change(choose(edit.value, wanted), wanted.name)
        await whisper(interaction, panel(edit.piece))

    @command("Roll percentile attacks with any weapon, under both sides' tactics")
    @app_commands.describe(
        skill="The attacker's skill, out of 100; from their sheet if left out",
        kind="A shot if left out",
        target="A name; for a packed group, several with commas between",
        damage="Dice, such as d6+3; from their sheet if left out",
        attackers="How many attack; 1 if left out",
        modifier="Anything else that is added to the chance",
        climbing="The target is climbing up to the attacker's high ground",
        side="Who attacks: the NPCs for a GM, and the party for a player",
    )
    @app_commands.autocomplete(
        target=suggesting_characters(targets_in_view), side=suggesting(_attacking_sides)
    )
    async def attack(
        self,
        interaction: Interaction,
        skill: Range[int, 1, MAX_SKILL] | None = None,
        kind: AttackKind = "shot",
        target: Range[str, 1, 500] = "",
        damage: Range[str, 1, 40] = "",
        attackers: Range[int, 1, MAX_ATTACKERS] = 1,
        modifier: Range[int, -100, 100] = 0,
        climbing: bool = False,
        side: Range[str, 1, 100] = "",
    ) -> None:
        order = AttackOrder(side, skill or 0, kind, target, damage, attackers, modifier, climbing)
        await make_attacks(interaction, order)

    @command("GM: go back to the tactic before")
    async def undo(self, interaction: Interaction) -> None:
        await whisper(
            interaction,
            await step_back(interaction, PieceEdit(PLANS, gm_only="take back a tactic")),
        )

    @command("GM: the fight is over, so drop its tactics")
    @app_commands.describe(side="Every side if left out")
    @app_commands.autocomplete(side=suggesting(PLANS.names))
    async def end(self, interaction: Interaction, side: str = "") -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("end the NPCs' tactics")
            if side:
                pieces = [await find_plan(session, viewer, side)]
            elif not (pieces := await PLANS.visible(session, viewer)):
                raise Refusal("No side has a plan.")
            for piece in pieces:
                await PLANS.remove(session, piece)
            await log_change(session, viewer, PLANS.format.name, "dropping tactics")
        await whisper(interaction, f"Dropped: {listed([bold(it.name, 50) for it in pieces])}.")
