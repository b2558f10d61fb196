"""A private "catch me up" for whoever has just opened the thread, and picking a winner."""

import discord

from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import Row, menu, option
from bot.core.messages import Reply
from bot.core.replies import embed_of, update_controls, whisper
from bot.core.text import bold, clip, fit_lines, plain
from bot.core.transactions import changing, reading
from bot.fight_host import buttons
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import open_fight, read_fight
from bot.fight_host.odds import review_job, win_chances_job
from bot.fight_host.views.board import chances_line, verdict, who_leads
from rules.fights.highlights import Highlights
from rules.refusal import Refusal
from storage.documents.log import note_unlogged
from storage.engine import workers
from storage.features.fights import moves_of
from storage.features.predictions import PredictionRow

_LATEST_STEPS = 4


@buttons.CATCH_UP.handled_by
async def _catch_up(interaction: Interaction, fight_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        hosted = await open_fight(session, viewer, fight_id)
        log = await moves_of(session, fight_id)
        picked = await session.get(PredictionRow, (fight_id, viewer.user_id))
    embed = _summary(hosted, await workers.AUTOPILOT.run(review_job(hosted, log)))
    rows: list[Row] = []
    if picked:
        embed.set_footer(text=f"You picked {picked.side}.")
    elif hosted.up and not hosted.seat_of(viewer.user_id):
        still_in = {seat.side for seat in hosted.still_in}
        sides = [option(side, n) for n, side in enumerate(_sides(hosted)) if side in still_in]
        rows.append([menu("Pick the winner, for bragging rights", _predict.id(fight_id), sides)])
    await whisper(interaction, Reply(embeds=[embed], rows=rows))


def _summary(hosted: HostedFight, highlights: Highlights) -> discord.Embed:
    up = hosted.up
    status = f"Round {hosted.standing.round}; {up.name} is up." if up else f"{verdict(hosted)}."
    lines = [plain(status), fit_lines(hosted.fight_type.presenter.board(hosted.state), 2000)]
    embed = embed_of(f"🍿 {hosted.card.title}", lines, colours.TABLE)
    if up and hosted.with_odds:
        first, latest = highlights.chances[0], highlights.chances[-1]
        trend = f"Now: {chances_line(latest)}\nAt the start: {chances_line(first)}"
        why = plain(clip(who_leads(hosted, latest), 500))
        embed.add_field(name="Chance to win", value=f"{why}\n{trend}", inline=False)
        turn = highlights.turning_point(max(latest, key=latest.__getitem__))
        if turn is not None:
            step = highlights.steps[turn]
            name = f"Biggest moment · round {step.round}"
            embed.add_field(name=name, value=clip(plain(step.headline), 500) or "…", inline=False)
    recent = [clip(plain(step.headline), 240) for step in highlights.steps[-_LATEST_STEPS:]]
    if any(recent):
        embed.add_field(name="Just now", value="\n".join(filter(None, recent)), inline=False)
    return embed


@action("fight.predict")
async def _predict(interaction: Interaction, fight_id: int) -> None:
    hosted, _ = await read_fight(interaction, fight_id)
    side = _sides(hosted)[int(chosen(interaction)[0])]
    chances = await workers.AUTOPILOT.run(win_chances_job(hosted))
    async with changing(interaction) as (session, viewer):
        current = await open_fight(session, viewer, fight_id)
        current.require_live()
        if current.seat_of(viewer.user_id):
            raise Refusal(f"You are in this {current.noun}, so you cannot pick its winner.")
        if picked := await session.get(PredictionRow, (fight_id, viewer.user_id)):
            raise Refusal(f"You have already picked {picked.side}, and a pick is final.")
        chance = chances.get(side, 0)
        session.add(
            PredictionRow(fight_id=fight_id, user_id=viewer.user_id, side=side, chance=chance)
        )
        note_unlogged(session, "picking a winner")
    await update_controls(interaction, [])
    standing = f"**Picks**, under `/{hosted.noun} leaderboard`, keeps the score."
    await whisper(interaction, f"You picked {bold(side)}. {standing}")


def _sides(hosted: HostedFight) -> list[str]:
    return list(dict.fromkeys(seat.side for seat in hosted.card.seats))
