"""Urging the GM to change a plan that has been kept for three rounds."""

from dataclasses import replace

from bot.cogs.tactics.panel import panel
from bot.core.base import Bot, Interaction
from bot.core.replies import has_whispered, whisper
from bot.core.text import bold
from bot.core.transactions import changing, reading
from bot.play.fights import load_fight
from bot.play.forecasts import work_on
from rules.autopilot.forecast import Forecast, Ranked
from rules.kit.tactics import Plan, after_round
from rules.refusal import Refusal
from rules.sides import side_key
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.tactics import PLANS
from storage.viewer import Game, Viewer


async def count_round(bot: Bot, session: Session, game: Game) -> None:
    for piece in await PLANS.in_game(session, game.id):
        if piece.value.tactic:
            await PLANS.save(session, piece, after_round(piece.value))


def reminded(plan: Plan) -> Plan:
    return replace(plan, reminded_at=plan.rounds) if plan.reminder_due else plan


async def remind(interaction: Interaction) -> None:
    if not has_whispered(interaction):
        return
    # This follows every private answer, so it takes the write lock only when something is due.
    async with reading(interaction) as (session, viewer):
        if not await _due(session, viewer):
            return
    async with changing(interaction) as (session, viewer):
        pieces = [
            await PLANS.save(session, it, reminded(it.value)) for it in await _due(session, viewer)
        ]
    for piece in pieces:
        advice = f"♟️ {bold(piece.name)}: the same plan again? Answer the party's last move."
        ranking = await _ranking(interaction, piece.name)
        await whisper(interaction, panel(piece, advice, ranking))


async def _ranking(interaction: Interaction, side: str) -> list[Ranked]:
    """Return the tactics that fit a side, best first, if its fight can be forecast."""
    async with reading(interaction) as (session, viewer):
        fight = (await load_fight(session, viewer.game)).fight
    kinds = (each.kind for each in fight.tracker.combatants.values() if each.team == side_key(side))
    try:
        forecast = Forecast(fight, (), fight.tracker.revision, next(kinds, ""))
        return (await work_on(forecast, "tactics")).ranking
    except Refusal:
        return []


async def _due(session: Session, viewer: Viewer) -> list[Piece[Plan]]:
    plans = await PLANS.visible(session, viewer) if viewer.is_gm else []
    return [piece for piece in plans if piece.value.reminder_due]
