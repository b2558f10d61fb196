"""The `/clash` commands that are its own. The rest come from `FightCommands`."""

from typing import Literal

import discord
from discord import app_commands

from bot.cogs.clash import obstacles
from bot.cogs.clash.fight_type import CLASHES
from bot.cogs.clash.scenes import read_scenery, scene_card
from bot.cogs.hero import every_hero
from bot.cogs.initiative import PoolsEdit
from bot.cogs.momentum import end_scene
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import announce
from bot.core.slash import command
from bot.core.transactions import reading
from bot.fight_host.commands import (
    AUTOPILOT,
    OWN,
    PACE,
    SPAR_STRENGTH,
    FightCommands,
    suggest_fighters,
)
from bot.fight_host.lobby import challenges, open_fights
from bot.play.characters import suggesting_characters
from bot.play.editing import PieceEdit, editing
from rules.clash.decisions import Answer
from rules.clash.sheets import MAX_KNACKS
from rules.fights.analyst import Strength
from rules.fights.system import MAX_FIGHTERS
from storage.features.fights import Pace
from storage.features.momentum import POOLS, SCENES

_own = suggest_fighters(CLASHES)
_npcs = suggest_fighters(CLASHES, npcs=True)


class ClashCog(FightCommands, name="clash", description="Kung-fu clashes"):
    fight_type = CLASHES

    @command("Challenge someone to a clash")
    @app_commands.describe(opponent="Whom to take on", hero=OWN, pace=PACE)
    @app_commands.autocomplete(hero=_own)
    async def challenge(
        self,
        interaction: Interaction,
        opponent: discord.Member,
        hero: str = "",
        pace: Pace = "live",
    ) -> None:
        await challenges.challenge(interaction, CLASHES, opponent, hero, pace=pace)

    @command("Clash with me, with no set-up")
    @app_commands.describe(
        against="The hero or villain whom I play; if left out, an easy one until your first win",
        hero=OWN,
        strength=SPAR_STRENGTH,
    )
    @app_commands.autocomplete(hero=_own, against=_npcs)
    async def spar(
        self,
        interaction: Interaction,
        against: str = "",
        hero: str = "",
        strength: Strength | None = None,
    ) -> None:
        await challenges.spar(interaction, CLASHES, hero, against, strength)

    @command("Open a clash for up to 20 heroes and NPCs, on any sides")
    @app_commands.describe(
        name="What to call it",
        npcs="Saved or ready-made NPCs to begin with, such as: 3 Temple Thug, Storm Empress",
        autopilot=AUTOPILOT,
    )
    @app_commands.autocomplete(npcs=_npcs)
    async def start(
        self,
        interaction: Interaction,
        name: str = "Clash",
        npcs: str = "",
        autopilot: Strength | None = None,
    ) -> None:
        await open_fights.open_fight_lobby(interaction, CLASHES, name, [(None, npcs)], autopilot)

    @command("Add NPCs to the clash, before or after it begins, or a player who arrives late")
    @app_commands.describe(
        npc="A saved NPC, or a ready-made hero or villain",
        count="How many of them",
        player="Someone who missed the start",
        side="Whose side they take; Enemies for NPCs and Party for a player, if left out",
    )
    @app_commands.autocomplete(npc=_npcs)
    async def add(
        self,
        interaction: Interaction,
        npc: str = "",
        count: app_commands.Range[int, 1, MAX_FIGHTERS] | None = None,
        player: discord.Member | None = None,
        side: str = "",
    ) -> None:
        await self.bring_in(interaction, npc, count, player, side)

    @command("Roll a hero's trait against an opposing force, outside a clash")
    @app_commands.describe(
        die="The die that the GM gives the obstacle",
        hero="Who faces it",
        trait="With what; d4s if left out",
        name="What the obstacle is",
        knacks="How many of the trait's knacks apply",
        external="An external trait that helps",
    )
    @app_commands.autocomplete(
        hero=suggesting_characters(every_hero),
        trait=obstacles.suggest_traits,
        external=obstacles.suggest_external,
    )
    async def obstacle(
        self,
        interaction: Interaction,
        die: Literal["d4", "d6", "d8", "d10", "d12"],
        hero: str,
        trait: str = "",
        name: str = "the obstacle",
        knacks: app_commands.Range[int, 0, MAX_KNACKS] = 0,
        external: str = "",
    ) -> None:
        effort = Answer(trait, knacks, external)
        account = await obstacles.face_obstacle(interaction, hero, effort, name, int(die[1:]))
        await announce(interaction, account)

    @command("Show the scene's momentum and scenery; the GM can set the scenery or end the scene")
    @app_commands.describe(
        end="End the scene: unspent momentum is lost and Energy comes back",
        scenery="What can be wrecked in the clashes to come, such as: the bell, the gate",
    )
    async def scene(self, interaction: Interaction, end: bool = False, scenery: str = "") -> None:
        news, pieces = "", read_scenery(scenery) if scenery else None
        if end:
            async with editing(interaction, PoolsEdit()) as pools:
                news = await end_scene(pools)
        if scenery:
            async with editing(interaction, PieceEdit(SCENES)) as edit:
                edit.viewer.require_referee("change the scene")
                edit.change(edit.value.with_scenery(pieces), "setting the scenery")
        async with reading(interaction) as (session, viewer):
            scene = await SCENES.value_in(session, viewer.game.id)
            card = scene_card(scene, await POOLS.value_in(session, viewer.game.id))
        await announce(interaction, Reply(news, [] if end and not scenery else [card]))
