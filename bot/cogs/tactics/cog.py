"""The `/tactics` commands."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.cogs.tactics.attacking import MAX_ATTACKERS, PARTY, make_attacks
from bot.cogs.tactics.panel import adopt, panel, step_back
from bot.cogs.tactics.reminders import note_reminded
from bot.cogs.tactics.sides import DEFAULT_SIDE, usual_plan
from bot.core.base import Interaction
from bot.core.replies import whisper
from bot.core.slash import Choices, choices, command, suggesting
from bot.core.text import bold, listed
from bot.core.transactions import changing
from bot.play.targets import combatants, target_names
from rules.kit.attacks import MAX_SKILL
from rules.kit.playbook import TACTICS
from rules.kit.tactics import AttackKind, Plan
from rules.names import clean_name, find_named, name_key
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.tactics import PLANS, AttackOrder
from storage.viewer import Viewer

_SIDE = "For one of several sides of NPCs, as named on the tracker"


async def _sides(session: Session, viewer: Viewer) -> list[str]:
    tracked = await combatants(session, viewer) if viewer.is_gm else []
    return await PLANS.names(session, viewer) + [it.side for it in tracked if not it.owner_user_id]


async def _attacking_sides(session: Session, viewer: Viewer) -> list[str]:
    return [*await PLANS.names(session, viewer), PARTY]


async def _tactic_names(interaction: Interaction, typed: str) -> Choices:
    return choices(typed, (tactic.name for tactic in TACTICS))


async def _plan_of(session: Session, viewer: Viewer, side: str) -> Piece[Plan]:
    """A side that is new gets a blank plan."""
    viewer.require_gm("plan the NPCs' tactics")
    if not side and (usual := await usual_plan(session, viewer)):
        return usual
    name = clean_name(side or DEFAULT_SIDE)
    if name_key(name) == name_key(PARTY):
        raise Refusal("The party makes its own plans. Name a side of NPCs.")
    existing = await PLANS.get(session, viewer.game.id, name)
    return existing or await PLANS.add(session, viewer.game.id, Plan(), name=name, audience="gm")


class TacticsCommands(commands.GroupCog, name="tactics", description="Counter-tactics for NPCs"):
    @command("GM: say what the party is doing, and get tactics that answer it")
    @app_commands.describe(side=_SIDE)
    @app_commands.autocomplete(side=suggesting(_sides))
    async def plan(self, interaction: Interaction, side: str = "") -> None:
        async with changing(interaction) as (session, viewer):
            piece = await note_reminded(session, await _plan_of(session, viewer, side))
        await whisper(interaction, panel(piece))

    @command("GM: adopt any tactic by name")
    @app_commands.describe(tactic="It applies until you change it", side=_SIDE)
    @app_commands.autocomplete(tactic=_tactic_names, side=suggesting(_sides))
    async def use(self, interaction: Interaction, tactic: str, side: str = "") -> None:
        async with changing(interaction) as (session, viewer):
            piece = await _plan_of(session, viewer, side)
            wanted = find_named(tactic, TACTICS, lambda it: it.name, noun="tactic")
            piece = await adopt(session, piece, wanted)
        await whisper(interaction, panel(piece))

    @command("Roll percentile attacks with any weapon, under both sides' tactics")
    @app_commands.describe(
        skill="The attacker's skill, out of 100",
        kind="A shot if left out",
        target="A name; for a packed group, several with commas between",
        damage="Dice, such as d6+3",
        attackers="How many attack; 1 if left out",
        modifier="Anything else that is added to the chance",
        climbing="The target is climbing up to the attacker's high ground",
        side="Who attacks: the NPCs for a GM, and the party for a player",
    )
    @app_commands.autocomplete(target=suggesting(target_names), side=suggesting(_attacking_sides))
    async def attack(
        self,
        interaction: Interaction,
        skill: Range[int, 1, MAX_SKILL],
        kind: AttackKind = "shot",
        target: Range[str, 1, 500] = "",
        damage: Range[str, 1, 40] = "",
        attackers: Range[int, 1, MAX_ATTACKERS] = 1,
        modifier: Range[int, -100, 100] = 0,
        climbing: bool = False,
        side: Range[str, 1, 100] = "",
    ) -> None:
        order = AttackOrder(side, skill, kind, target, damage, attackers, modifier, climbing)
        await make_attacks(interaction, order)

    @command("GM: go back to the tactic before")
    async def undo(self, interaction: Interaction) -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("take back a tactic")
            earlier = await step_back(session, await PLANS.last_changed(session, viewer.game.id))
        await whisper(interaction, earlier)

    @command("GM: the fight is over, so drop its tactics")
    @app_commands.describe(side="Every side if left out")
    @app_commands.autocomplete(side=suggesting(PLANS.names))
    async def end(self, interaction: Interaction, side: str = "") -> None:
        async with changing(interaction) as (session, viewer):
            viewer.require_gm("end the NPCs' tactics")
            if side:
                pieces = [await PLANS.find(session, viewer, side)]
            elif not (pieces := await PLANS.visible(session, viewer)):
                raise Refusal("No side has a plan.")
            for piece in pieces:
                await PLANS.remove(session, piece)
        await whisper(interaction, f"Dropped: {listed([bold(it.name, 50) for it in pieces])}.")
