"""A member's past fights, the record between two members, and any one fight's recap."""

from functools import partial

import discord

from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Row, button, menu, option
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import bold, mention
from bot.core.transactions import reading
from bot.fight_host import loading
from bot.fight_host.club.leaderboard import tally
from bot.fight_host.fight_type import FIGHT_TYPES, AnyFightType
from bot.fight_host.pace import timestamp
from bot.fight_host.views.results import result_of
from rules.refusal import Refusal
from storage.features.club import Club, ResultRow
from storage.features.fights import Fight, get_fight
from storage.viewer import Viewer

_PAGE = 10
_OUTCOMES = {1.0: "Won", 0.0: "Lost"}
_TITLE = {1: "👑 took the title", -1: "lost the title"}


async def show_history(
    interaction: Interaction, fight_type: AnyFightType, user_id: int, against_id: int
) -> None:
    """In private, since it names only the fights of channels that the asker can see."""
    await whisper(interaction, await _page(interaction, fight_type, user_id, against_id, 0))


@action("club.history")
async def _turn_page(
    interaction: Interaction, system: str, user_id: int, against_id: int, before_id: int
) -> None:
    page = await _page(interaction, FIGHT_TYPES[system], user_id, against_id, before_id)
    await update(interaction, page)


@action("club.recap")
async def _recap(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        hosted = await loading.load(session, int(chosen(interaction)[0]))
    if hosted is None or not _may_see(interaction, viewer, hosted.fight):
        raise Refusal("That has been deleted, or is in a channel that you cannot see.")
    if hosted.fight.status != "over":
        raise Refusal(f"The end of that {hosted.noun} has been undone, so it is still on.")
    may_attach = interaction.app_permissions.attach_files
    await whisper(interaction, await result_of(interaction.client, hosted, may_attach))


async def _page(
    interaction: Interaction, fight_type: AnyFightType, user_id: int, against_id: int, before: int
) -> Reply:
    if user_id == against_id:
        raise Refusal("Name two different members.")
    system, who = fight_type.system.name, mention(user_id)
    async with reading(interaction) as (session, viewer):
        club = Club(session, viewer.game.guild_id, system)
        rival = await club.member(against_id) if against_id else None
        unmet = against_id and not rival
        results = [] if unmet else await club.history(user_id, _PAGE + 1, rival, before)
        if against_id:
            who += f" against {mention(against_id)}"
        if not results:
            return Reply(f"There is no finished {fight_type.command} for {who} yet.")
        if rival:
            scores = await club.scores_against(user_id, rival)
            who += f": {tally(*(scores.get(it, 0) for it in (1, 0, 0.5)))}"
        shown = results[:_PAGE]
        users = await club.user_ids([it.opponent_id for it in shown])
        fights = [await get_fight(session, it.fight_id or 0) for it in shown]

    fights = [it if it and _may_see(interaction, viewer, it) else None for it in fights]
    lines = [
        _line(result, fight, users.get(result.opponent_id))
        for result, fight in zip(shown, fights, strict=True)
    ]
    recaps = [option(loading.label(it), it.id) for it in fights if it]
    rows: list[Row] = [[menu("Open a recap…", _recap.id(), recaps)]] if recaps else []
    turns = {"Newest": 0} if before else {}
    turns |= {"Older": shown[-1].id} if len(results) > _PAGE else {}
    page_at = partial(_turn_page.id, system, user_id, against_id)
    rows.append([button(label, page_at(at)) for label, at in turns.items()])
    return Reply("\n".join([f"{fight_type.emoji} **History** of {who}", *lines]), rows=rows)


def _line(result: ResultRow, fight: Fight | None, opponent_id: int | None) -> str:
    outcome = f"**{_OUTCOMES.get(result.score, 'Drew')}**"
    if opponent_id:
        outcome += f" vs {mention(opponent_id)}"
    elif fight and fight.card.mode == "open":
        outcome += f" in {bold(fight.card.title, 32)}"
    elif fight:
        other = next(it for it in fight.card.seats if it.user_id != result.user_id)
        outcome += f" vs {bold(other.name, 32)}"
    date = timestamp(result.ended_at, "d") if result.ended_at else ""
    parts = [
        " ".join(filter(None, [f"`#{fight.id}`" if fight else "", date, outcome])),
        "unrated" if result.season is None else f"{round(result.change):+}",
        _TITLE.get(result.title_change),
    ]
    return " · ".join(filter(None, parts))


def _may_see(interaction: Interaction, viewer: Viewer, fight: Fight) -> bool:
    if any(seat.user_id == viewer.user_id for seat in fight.card.seats):
        return True
    guild, user = interaction.guild, interaction.user
    for channel_id in (fight.origin_channel_id, fight.game_id):
        channel = guild and guild.get_channel_or_thread(channel_id)
        if channel and isinstance(user, discord.Member):
            private = isinstance(channel, discord.Thread) and channel.is_private()
            return not private and channel.permissions_for(user).view_channel
    return fight.game_id == viewer.game.id
