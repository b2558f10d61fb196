"""The `/privacy` command and its buttons."""

from collections import Counter

from discord.ext import commands

from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.clock import now, require_fresh
from bot.core.controls import button
from bot.core.large_files import heavy_work, whisper_file
from bot.core.messages import Reply
from bot.core.replies import embed_of, update, whisper
from bot.core.slash import command
from bot.core.text import counted
from storage.engine import workers
from storage.user_data.erasing import Erasure
from storage.user_data.exporting import rows_of_user, write_user
from storage.user_data.finding import Traces, traces_of

# Every table with a user's column, as that user would think of its rows.
NOUNS = {
    "character": ("character",),
    "game_master": ("game that you run", "games that you run"),
    "piece": ("private roll, supply or draft", "private rolls, supplies and drafts"),
    "club_result": ("result of a fight", "results of fights"),
    "club_member": ("place in the standings", "places in the standings"),
    "log_entry": ("entry in a game's log", "entries in games' logs"),
    "link_reader": (
        "reader of a GM's channel that you approved",
        "readers of GMs' channels that you approved",
    ),
    "prediction": ("prediction",),
    "preferences": ("choice about pings", "choices about pings"),
}
_SEARCHES = workers.FairQueue()
"""A search takes a score of statements, so many at once would crowd out play."""
_ABOUT = (
    "I keep what you make and do in games, under your Discord id. A ready-made character goes by "
    "your display name. I cannot read the chat."
)
_WARNING = """\
**Erase your data for good?**
- Your characters, saved rolls, supplies, rating and spars are deleted.
- In fights and trackers that you share with others, you become “Former player”. The autopilot \
takes over in any fight that is still on.
- You stop being a GM. The game keeps its NPCs, tables and secrets, and **if you were its only \
GM, anyone can claim it and read them**: hand over or use `/game delete` first.
- Messages that are already in channels stay there."""


class PrivacyCommand(commands.Cog):
    @command("See, download or erase what Ringside keeps about you")
    async def privacy(self, interaction: Interaction) -> None:
        await whisper(interaction, await _overview(interaction))


async def _traces(interaction: Interaction) -> dict[int, Traces]:
    async with _SEARCHES.turn(), interaction.client.database.read() as session:
        return await traces_of(session, interaction.user.id)


async def _overview(interaction: Interaction, news: str = "") -> Reply:
    traces = await _traces(interaction)
    embed = embed_of("🔒 Your data", _ABOUT, colours.TABLE)
    if policy := interaction.client.config.ringside_privacy_policy:
        embed.description = f"{_ABOUT} [Privacy policy]({policy})"
    own = [it for guild_id, it in traces.items() if guild_id == interaction.guild_id]
    others = [it for guild_id, it in traces.items() if guild_id != interaction.guild_id]
    embed.add_field(name="In this server", value=_summary(own), inline=False)
    if others:
        embed.add_field(name=f"In {counted(len(others), 'other server')}", value=_summary(others))
    row = [button("Download", _download.id(), "primary"), button("Erase…", _ask.id(bool(others)))]
    return Reply(news, [embed], [row] if traces else [])


def _summary(servers: list[Traces]) -> str:
    rows = sum((it.rows for it in servers), Counter[str]())
    lines = [counted(rows[table], *noun) for table, noun in NOUNS.items() if rows[table]]
    if fights := sum(len(it.fight_ids) for it in servers):
        lines.append(f"A part in {counted(fights, 'fight')}")
    if any(it.piece_ids or it.named_in_log for it in servers):
        lines.append("A place in shared things, such as a tracker")
    return "\n".join(f"- {line}" for line in lines) or "Nothing."


@action("privacy.download")
async def _download(interaction: Interaction) -> None:
    user_id = interaction.user.id
    async with heavy_work(interaction):
        async with interaction.client.database.read() as session:
            rows = await rows_of_user(session, user_id, await traces_of(session, user_id))
        content = await workers.WHOLE_GAMES.run(write_user, user_id, rows)
        text = "Here is your data, from every server."
        await whisper_file(interaction, text, "ringside-my-data.json", content)


@action("privacy.ask")
async def _ask(interaction: Interaction, in_other_servers: bool) -> None:
    asked_at = int(now())
    row = [button("Erase everywhere", _erase.id(True, asked_at), "danger")]
    if in_other_servers:
        row.append(button("Only in this server", _erase.id(False, asked_at), "danger"))
    await update(interaction, Reply(_WARNING, rows=[[*row, button("Keep it", _keep.id())]]))


@action("privacy.keep")
async def _keep(interaction: Interaction) -> None:
    await update(interaction, await _overview(interaction))


@action("privacy.erase")
async def _erase(interaction: Interaction, everywhere: bool, asked_at: int) -> None:
    require_fresh(asked_at, "/privacy")
    bot = interaction.client
    async with heavy_work(interaction):
        for guild_id, traces in (await _traces(interaction)).items():
            if everywhere or guild_id == interaction.guild_id:
                # The number tells two former players apart in a tournament.
                alias = f"Former player {999 + bot.dice.roll(9000)}"
                erasure = Erasure(bot.database, guild_id, interaction.user.id, alias, now())
                await erasure.carry_out(traces)
    await update(interaction, await _overview(interaction, "✅ Erased."))
