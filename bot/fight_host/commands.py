"""The subcommands that every system's command group has."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any, ClassVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.base import Interaction
from bot.core.slash import Choices, command, suggesting
from bot.fight_host import loading
from bot.fight_host.club import simulation, tournaments
from bot.fight_host.club.history import show_history
from bot.fight_host.club.leaderboard import show_leaderboard
from bot.fight_host.fight_type import AnyFightType
from bot.fight_host.lobby import challenges, lobbies, open_fights
from bot.fight_host.lobby.entrants import EntrantPicker
from bot.fight_host.play import rulings, turns
from bot.fight_host.play.posting import show_again
from bot.fight_host.views import exports
from bot.play.characters import suggesting_characters
from rules.fights.analyst import Strength
from rules.refusal import Refusal
from storage.features.fights import Pace

PACE = "Live if left out. Slow gives everyone days, with reminders, to play by post"
OWN = "One of yours, or a ready-made one"
SPAR_STRENGTH = "How well the autopilot plays; novice until your first win, and then veteran"
AUTOPILOT = "Let the autopilot play the NPCs, in place of the GM"
_WHICH = "Which one; this thread's newest, or your latest, if left out"
_recent = suggesting(loading.labels)


def suggest_fighters(
    fight_type: AnyFightType, *, npcs: bool = False, anyone: bool = False
) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    return suggesting_characters(
        lambda session, viewer: EntrantPicker(session, viewer, fight_type, "open").choices(
            npcs=npcs, anyone=anyone
        )
    )


class FightCommands(commands.GroupCog):
    fight_type: ClassVar[AnyFightType]

    @command("Post the board again, if it is lost or far up the channel")
    @app_commands.describe(which=_WHICH)
    @app_commands.autocomplete(which=_recent)
    async def board(self, interaction: Interaction, which: str = "") -> None:
        fight_id = await self.meant(interaction, which)
        hosted, _ = await loading.read_fight(interaction, fight_id)
        if hosted.state is None:
            lobbies.require_lobby(hosted)
            await lobbies.post_lobby(interaction, hosted)
        else:
            await show_again(interaction, fight_id)

    @command("Take back the last move: at once for a GM, otherwise if the other side agrees")
    @app_commands.describe(which=_WHICH)
    @app_commands.autocomplete(which=_recent)
    async def undo(self, interaction: Interaction, which: str = "") -> None:
        fight_id = await self.meant(interaction, which, unfinished_first=False)
        await rulings.request(interaction, fight_id, rulings.UNDO)

    @command("Get the record, which `ringside replay` can referee again")
    @app_commands.describe(which=_WHICH)
    @app_commands.autocomplete(which=_recent)
    async def export(self, interaction: Interaction, which: str = "") -> None:
        fight_id = await self.meant(interaction, which, unfinished_first=False, begun=True)
        await exports.send_record(interaction, fight_id)

    @command("Call it off with no winner: at once for a GM, otherwise if the other side agrees")
    @app_commands.describe(which=_WHICH)
    @app_commands.autocomplete(which=_recent)
    async def end(self, interaction: Interaction, which: str = "") -> None:
        await rulings.request(interaction, await self.meant(interaction, which), rulings.END)

    @command("Give up, whether or not it is your turn")
    @app_commands.describe(which=_WHICH)
    @app_commands.autocomplete(which=_recent)
    async def concede(self, interaction: Interaction, which: str = "") -> None:
        await turns.ask_to_give_up(interaction, await self.meant(interaction, which))

    @command("This server's ratings, title holder, best pickers and past seasons")
    @app_commands.describe(member="Whose record to show as well; yours if left out")
    async def leaderboard(
        self, interaction: Interaction, member: discord.Member | None = None
    ) -> None:
        await show_leaderboard(interaction, self.fight_type, (member or interaction.user).id)

    @command("Someone's past fights and their recaps, or the record between two members")
    @app_commands.describe(member="Whose; yours if left out", against="Only those with this member")
    async def history(
        self,
        interaction: Interaction,
        member: discord.Member | None = None,
        against: discord.Member | None = None,
    ) -> None:
        user_id = (member or interaction.user).id
        await show_history(interaction, self.fight_type, user_id, against.id if against else 0)

    @command("Open a knockout tournament, or show the one that is on")
    @app_commands.describe(name="What to call a new one", pace=PACE)
    async def tournament(
        self, interaction: Interaction, name: str = "", pace: Pace | None = None
    ) -> None:
        await tournaments.open_or_show(interaction, self.fight_type, name, pace)

    @command("GM: have the autopilot play a match-up many times, to see how it is balanced")
    @app_commands.describe(
        red="One side, such as: Maxim, Biff. Leave both out to try the one being set up",
        blue="The other side, such as: 4 Goon",
        times="How often to play it; 200 if left out",
    )
    async def simulate(
        self,
        interaction: Interaction,
        red: str = "",
        blue: str = "",
        times: app_commands.Range[int, 1, simulation.MAX_FIGHTS] = 200,
    ) -> None:
        await simulation.simulate(interaction, self.fight_type, red, blue, times)

    @simulate.autocomplete("red")
    @simulate.autocomplete("blue")
    async def _anyone(self, interaction: Interaction, typed: str) -> Choices:
        return await suggest_fighters(self.fight_type, anyone=True)(interaction, typed)

    @command("Watch two NPCs fight, one against one")
    @app_commands.describe(
        red="A saved or ready-made NPC; one at random if left out",
        blue="Their opponent; one at random if left out",
        strength="How well the autopilot plays; veteran if left out",
    )
    async def exhibition(
        self,
        interaction: Interaction,
        red: str = "",
        blue: str = "",
        strength: Strength = "veteran",
    ) -> None:
        await challenges.exhibition(interaction, self.fight_type, red, blue, strength)

    @exhibition.autocomplete("red")
    @exhibition.autocomplete("blue")
    async def _npcs(self, interaction: Interaction, typed: str) -> Choices:
        return await suggest_fighters(self.fight_type, npcs=True)(interaction, typed)

    async def bring_in(
        self,
        interaction: Interaction,
        npc: str,
        count: int | None,
        player: discord.Member | None,
        side: str,
        kit: Mapping[str, str] | None = None,
    ) -> None:
        """For an `add` command, which takes either NPCs or a late player."""
        if bool(npc) == bool(player):
            raise Refusal("Name either an npc or a player to add.")
        if player:
            fight_id = await self.meant(interaction)
            await open_fights.seat_late_player(interaction, fight_id, player, side)
        else:
            title = self.fight_type.open_noun.capitalize()
            await open_fights.bring_in(
                interaction, self.fight_type, [(count, npc)], title=title, side=side, kit=kit
            )

    async def meant(
        self,
        interaction: Interaction,
        which: str = "",
        *,
        unfinished_first: bool = True,
        begun: bool = False,
    ) -> int:
        return await loading.find_fight_id(
            interaction, self.fight_type, which, unfinished_first=unfinished_first, begun=begun
        )
