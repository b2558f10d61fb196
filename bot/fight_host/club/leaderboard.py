"""The server's standings: ratings and the title, spectators' picks, and seasons."""

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.clock import now
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import announce, update, whisper
from bot.core.text import mention, subtext
from bot.core.transactions import changing, reading
from bot.fight_host.fight_type import FIGHT_TYPES, AnyFightType
from bot.fight_host.pace import timestamp
from rules.refusal import Refusal
from storage.documents.log import note_unlogged
from storage.features.club import Club, MemberRow, SeasonRow

_SHOWN = 15
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


async def show_leaderboard(
    interaction: Interaction, fight_type: AnyFightType, user_id: int
) -> None:
    """The leaders, and this user's own record wherever they stand."""
    system, command = fight_type.system.name, fight_type.command
    async with reading(interaction) as (session, viewer):
        club = Club(session, viewer.game.guild_id, system)
        season, leaders = await club.season(), await club.leaders(_SHOWN)
        if not leaders and season == 1 and not await club.best_pickers(1):
            raise Refusal(
                f"Nobody here is rated yet. A /{command} challenge counts only if both players "
                "move, nothing is undone, no GM steps in and nobody is skipped early."
            )
        lines = [_line(rank, member) for rank, member in enumerate(leaders, start=1)]
        own, holder = await club.member(user_id), await club.title_holder()
        if own is None or not own.is_rated:
            lines.append(f"{mention(user_id)} has no rated {command} this season.")
        elif own not in leaders:
            lines.append(_line(max(_SHOWN + 1, await club.rank_of(own)), own))
    title = (
        f"👑 {mention(holder.user_id)} holds the title, until someone beats them."
        if holder
        else "👑 The title is vacant. The next rated win takes it."
    )
    heading = f"### {fight_type.emoji} Leaderboard · season {season}"
    small_print = subtext(
        "A challenge is rated once both have moved, with no undo and no GM's help."
    )
    row = [button("Picks", _picks.id(system)), button("Seasons", _seasons.id(system))]
    await announce(interaction, Reply("\n".join([heading, title, *lines, small_print]), rows=[row]))


def tally(wins: int, losses: int, draws: int) -> str:
    return f"{wins} won, {losses} lost{f', {draws} drawn' if draws else ''}"


def _line(rank: int, member: MemberRow) -> str:
    record = tally(member.wins, member.losses, member.draws)
    return f"{_place(rank)} **{member.rating:.0f}** {mention(member.user_id)} · {record}"


def _place(rank: int) -> str:
    return _MEDALS.get(rank, f"`{rank:>2}`")


@action("club.picks")
async def _picks(interaction: Interaction, system: str) -> None:
    def line(member: MemberRow) -> str:
        right = f"{member.correct_picks} of {member.picks} right"
        return f"**{round(member.pick_points):+}** {mention(member.user_id)} · {right}"

    async with reading(interaction) as (session, viewer):
        club = Club(session, viewer.game.guild_id, system)
        best, own = await club.best_pickers(_SHOWN), await club.member(viewer.user_id)
    lines = [f"{_place(rank)} {line(member)}" for rank, member in enumerate(best, start=1)]
    if own and own.picks and own not in best:
        lines.append(line(own))
    how = subtext(
        "Pick a winner under Catch me up. A pick at 30% gains 70 if right, and loses 30 if wrong."
    )
    lines = lines or ["No pick has been settled this season."]
    await whisper(interaction, "\n".join(["### 🔮 Spectators' picks", *lines, how]))


@action("club.seasons")
async def _seasons(interaction: Interaction, system: str) -> None:
    async with reading(interaction) as (session, viewer):
        club = Club(session, viewer.game.guild_id, system)
        season, lines = await club.season(), await _winners(club, await club.past_seasons(_SHOWN))
    advice = (
        f"Closing season {season} keeps its winners, and starts ratings and picks afresh. "
        "It takes Manage Server."
    )
    rows = [[button(f"Close season {season}", _ask_to_close.id(system, season), "danger")]]
    text = "\n".join(["### 🏅 Seasons", *(lines or ["None has been closed yet."]), subtext(advice)])
    await whisper(interaction, Reply(text, rows=rows if _is_manager(interaction) else []))


@action("club.close_season")
async def _ask_to_close(interaction: Interaction, system: str, season: int) -> None:
    question = f"Close season {season} for good? Every rating goes back to the start."
    row = [button("Yes, close it", _close.id(system, season), "danger")]
    await update(interaction, Reply(question, rows=[row]))


@action("club.close_season_now")
async def _close(interaction: Interaction, system: str, season: int) -> None:
    if not _is_manager(interaction):
        raise Refusal("Only a member with Manage Server can close a season.")
    async with changing(interaction) as (session, viewer):
        club = Club(session, viewer.game.guild_id, system)
        if season != await club.season():
            raise Refusal(f"Season {season} has been closed already.")
        (winners,) = await _winners(club, [await club.close_season(now())])
        note_unlogged(session, "closing the season", public=True)
    await update(interaction, "Closed.")
    news = f"{mention(viewer.user_id)} closes the season, and season {season + 1} begins."
    await announce(interaction, f"{FIGHT_TYPES[system].emoji} {news}\n{winners}")


def _is_manager(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild


async def _winners(club: Club, seasons: list[SeasonRow]) -> list[str]:
    users = await club.user_ids(
        [it for each in seasons for it in (each.winner_id, each.best_picker_id)]
    )
    lines = []
    for season in seasons:
        winner = mention(users[season.winner_id]) if season.winner_id else "a former player"
        picker = f" · 🔮 {mention(users[season.best_picker_id])}" if season.best_picker_id else ""
        closed = f"**Season {season.number}**, {timestamp(season.closed_at, 'd')}"
        lines.append(f"{closed}: 🥇 {winner} ({season.rating:.0f}){picker}")
    return lines
