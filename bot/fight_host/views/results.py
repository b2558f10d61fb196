"""The result and recap that go back to the channel where a fight began."""

from contextlib import suppress
from functools import partial
from itertools import takewhile

import discord

from bot.core import colours
from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, link_to, post, rewrite
from bot.core.messages import Reply, Upload
from bot.core.replies import announce, embed_of
from bot.core.text import FIELD_LIMIT, bold, clip, fit_lines, mention, plain, subtext
from bot.fight_host import settings
from bot.fight_host.hosted import HostedFight
from bot.fight_host.odds import review_job
from bot.fight_host.play import threads
from bot.fight_host.views.board import verdict
from bot.pictures.frame import percent
from bot.pictures.recap import Recap, draw_recap
from rules.fights.highlights import Highlights, Step
from storage.features.fights import Move, StoredMove, moves_of, note_result_message
from storage.features.predictions import PredictionRow, predictions_of

_REVIEW_SECONDS = 15
"""A review takes a win chance for every move, and no player is waiting for their turn."""


async def post_result(bot: Bot, hosted: HostedFight, interaction: Interaction | None) -> None:
    fight = hosted.fight
    if hosted.card.called_off and fight.channel_id == fight.origin_channel_id:
        return
    result = await result_of(bot, hosted, threads.may_attach(bot, hosted, interaction))
    try:
        nonce = f"end{fight.id}.{fight.revision}"
        message_id = await post(bot, fight.origin_channel_id, result, nonce=nonce)
    except Unreachable as obstacle:
        if interaction is None:
            raise
        note = subtext(plain(str(obstacle)))
        await announce(
            interaction, Reply(f"{result.text}\n{note}", result.embeds, uploads=result.uploads)
        )
    else:
        async with bot.database.write(hosted.game.guild_id) as session:
            await note_result_message(session, fight, message_id)


async def withdraw_result(bot: Bot, hosted: HostedFight) -> None:
    """Correct the result that was posted, now that the fight's end has been undone."""
    fight = hosted.fight
    link = link_to(hosted.game.guild_id, fight.channel_id, fight.message_id)
    news = f"↩️ The result of {bold(hosted.card.title)} is withdrawn, and [it goes on]({link})."
    if not await rewrite(bot, fight.origin_channel_id, fight.result_message_id or 0, news):
        with suppress(Unreachable):
            await post(bot, fight.origin_channel_id, news, nonce=f"undone{fight.result_message_id}")
    async with bot.database.write(hosted.game.guild_id) as session:
        await note_result_message(session, fight, None)


async def result_of(bot: Bot, hosted: HostedFight, may_attach: bool) -> Reply:
    """With the recap, unless odds are off or the bot is busy."""
    async with bot.database.read() as session:
        log = await moves_of(session, hosted.fight.id)
        predictions = await predictions_of(session, hosted.fight.id)
    result = _result(hosted, log, predictions)
    if not hosted.with_odds or hosted.card.called_off:
        return result
    highlights = await bot.optional_odds.make(review_job(hosted, log), _REVIEW_SECONDS)
    if highlights is None:
        return result
    (embed,) = result.embeds
    turn = highlights.turning_point(hosted.winner) if hosted.winner else None
    _add_highlights(embed, highlights, turn)
    if may_attach and settings.PICTURES.of(hosted.game) and highlights.steps:
        sides = tuple(dict.fromkeys(each.side for each in hosted.standing.fighters))
        recap = Recap(sides, highlights.chances, hosted.winner, None if turn is None else turn + 1)
        if picture := await bot.optional_pictures.make(partial(draw_recap, recap)):
            upload = Upload("recap.png", picture.png, picture.alt)
            return Reply(result.text, [embed.set_image(url=upload.url)], uploads=[upload])
    return result


def _result(hosted: HostedFight, log: list[StoredMove], predictions: list[PredictionRow]) -> Reply:
    fight = hosted.fight
    link = link_to(hosted.game.guild_id, fight.channel_id, fight.message_id)
    closing = takewhile(_is_note, (entry.move for entry in reversed(log) if not entry.undone))
    notes = [
        plain(line.text) for move in reversed(list(closing)) for line in move.lines if line.text
    ]
    embed = embed_of(
        f"{'🏆' if hosted.winner else '🏁'} {verdict(hosted)}",
        [f"{plain(hosted.card.title)} · [see the finish]({link})", *notes],
        colours.RESULT,
    )
    bragging = _bragging(hosted, predictions) if predictions and hosted.winner else ""
    return Reply(bragging, [embed])


def _is_note(move: Move) -> bool:
    """Such as the ratings, or who called it off."""
    return move.decision is None and move.setup is None


def _add_highlights(embed: discord.Embed, highlights: Highlights, turn: int | None) -> None:
    def add(name: str, step: Step) -> None:
        value = clip(plain(step.headline), FIELD_LIMIT) or "…"
        embed.add_field(name=f"{name} · round {step.round}", value=value, inline=False)

    turning_point, luckiest = None if turn is None else highlights.steps[turn], highlights.luckiest
    if turning_point and turning_point is not luckiest:
        add("Turning point", turning_point)
    if luckiest:
        name = "Turning point and luckiest roll" if luckiest is turning_point else "Luckiest roll"
        add(f"{name} (only {percent(luckiest.likelihood)} likely)", luckiest)


def _bragging(hosted: HostedFight, predictions: list[PredictionRow]) -> str:
    with_odds = hosted.with_odds
    right = [
        mention(pick.user_id) + (f" at {percent(pick.chance)}" if with_odds else "")
        for pick in predictions
        if pick.side == hosted.winner
    ]
    return f"🔮 Called it: {fit_lines(right, 1500)}" if right else "🔮 Nobody saw that coming."
