"""The `/fight` commands that are MMA's own. The rest come from `FightCommands`."""

import discord
from discord import app_commands

from bot.cogs.fight.fight_type import FIGHTS
from bot.cogs.fight.matchmaker import ARMOUR, WEAPON
from bot.core.base import Interaction
from bot.core.slash import Choices, choices, command
from bot.fight_host.commands import (
    AUTOPILOT,
    OWN,
    PACE,
    SPAR_STRENGTH,
    FightCommands,
    suggest_fighters,
)
from bot.fight_host.lobby import challenges, open_fights
from rules.fights.analyst import Strength
from rules.fights.system import MAX_FIGHTERS
from rules.mma.setup import MAX_ROUND_LIMIT, Surface
from rules.saved_files import Json
from storage.features.fights import Pace

_own = suggest_fighters(FIGHTS)
_npcs = suggest_fighters(FIGHTS, npcs=True)

_SPORT = "No dirty shots, and a forced lock or choke does no harm"
_SURFACE = "A throw hurts only on a hard floor, which is the default"


async def _weapons(_interaction: Interaction, typed: str) -> Choices:
    return choices(typed, FIGHTS.matchmaker.kit[WEAPON])


async def _armours(_interaction: Interaction, typed: str) -> Choices:
    return choices(typed, FIGHTS.matchmaker.kit[ARMOUR])


def _terms(surface: Surface, **house_rules: int | None) -> Json:
    given = {key: value for key, value in house_rules.items() if value is not None}
    return {"surface": surface, "house_rules": given}


class FightCog(FightCommands, name="fight", description="Martial-arts bouts and brawls"):
    fight_type = FIGHTS

    @command("Challenge someone to a bout")
    @app_commands.describe(
        opponent="Whom to fight",
        fighter=OWN,
        sport=_SPORT,
        surface=_SURFACE,
        rounds="After this many, whoever took less damage wins",
        pace=PACE,
    )
    @app_commands.autocomplete(fighter=_own)
    async def challenge(
        self,
        interaction: Interaction,
        opponent: discord.Member,
        fighter: str = "",
        sport: bool | None = None,
        surface: Surface = "hard",
        rounds: app_commands.Range[int, 1, MAX_ROUND_LIMIT] | None = None,
        pace: Pace = "live",
    ) -> None:
        terms = _terms(surface, sport=sport, round_limit=rounds)
        await challenges.challenge(interaction, FIGHTS, opponent, fighter, terms, pace)

    @command("Fight a bout against me, with no set-up")
    @app_commands.describe(
        against="Which ready-made fighter I play; if left out, an easy one until your first win",
        fighter=OWN,
        strength=SPAR_STRENGTH,
        sport=_SPORT,
        surface=_SURFACE,
    )
    @app_commands.autocomplete(fighter=_own, against=_npcs)
    async def spar(
        self,
        interaction: Interaction,
        against: str = "",
        fighter: str = "",
        strength: Strength | None = None,
        sport: bool | None = None,
        surface: Surface = "hard",
    ) -> None:
        terms = _terms(surface, sport=sport)
        await challenges.spar(interaction, FIGHTS, fighter, against, strength, terms)

    @command("Open a brawl for up to 20 fighters on any sides, with weapons and armour")
    @app_commands.describe(
        name="What to call it",
        npcs="Saved or ready-made NPCs to begin with, such as: 3 Brawler, Kicker",
        autopilot=AUTOPILOT,
        surface=_SURFACE,
    )
    @app_commands.autocomplete(npcs=_npcs)
    async def brawl(
        self,
        interaction: Interaction,
        name: str = "Brawl",
        npcs: str = "",
        autopilot: Strength | None = None,
        surface: Surface = "hard",
    ) -> None:
        await open_fights.open_fight_lobby(
            interaction, FIGHTS, name, [(None, npcs)], autopilot, _terms(surface)
        )

    @command("Add NPCs to the brawl, before or after it begins, or a player who arrives late")
    @app_commands.describe(
        npc="A saved or ready-made NPC",
        count="How many of them",
        player="A latecomer, in place of an NPC",
        side="Enemies for NPCs and Party for a player, if left out",
        weapon="In place of any that the NPC has",
        armour="In place of any that the NPC has",
    )
    @app_commands.autocomplete(npc=_npcs, weapon=_weapons, armour=_armours)
    async def add(
        self,
        interaction: Interaction,
        npc: str = "",
        count: app_commands.Range[int, 1, MAX_FIGHTERS] | None = None,
        player: discord.Member | None = None,
        side: str = "",
        weapon: str = "",
        armour: str = "",
    ) -> None:
        kit = {kind: name for kind, name in ((WEAPON, weapon), (ARMOUR, armour)) if name}
        await self.bring_in(interaction, npc, count, player, side, kit)
