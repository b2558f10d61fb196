"""The one error boundary around commands, buttons, forms and timers."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.core import faults, members
from bot.core.base import Interaction
from bot.core.channels import Unreachable, post_direct
from bot.core.messages import Reply
from bot.core.replies import Question, RefusalWithControls, acknowledge, announce, whisper
from rules.refusal import Refusal
from storage.engine import workers
from storage.viewer import Game

_log = logging.getLogger(__name__)

CHANGED_GAME = "changed game"
"""The key in `Interaction.extras` of the game to which the request has committed a change."""
SAVED_UNPOSTED = "Your change is saved, so do not repeat it."


async def handle(interaction: Interaction, handler: Callable[[], Awaitable[None]]) -> None:
    """Run the handler of a command, button, menu or form."""
    workers.SERVER.set(interaction.guild_id)
    async with answering(interaction), interaction.client.traffic.turn_of(interaction):
        await members.run_with_lookups(interaction, handler)


@asynccontextmanager
async def answering(interaction: Interaction) -> AsyncIterator[None]:
    """Sees that the user gets an answer in time, and a private one if the work fails."""
    deferrals: list[asyncio.Task[None]] = []
    patience = interaction.client.config.ringside_defer_after
    timer = None
    if patience:
        timer = asyncio.get_running_loop().call_later(
            patience, lambda: deferrals.append(asyncio.create_task(_defer(interaction)))
        )
    with interaction.client.traffic.handling(interaction) as handling:
        try:
            yield
        except Exception as fault:
            handling.fault = fault
            await _make_amends(interaction, fault)
        else:
            await _after_answer(interaction)
        finally:
            if timer:
                timer.cancel()
            for deferral in deferrals:
                await deferral
        await _note_missing_bot_user(interaction)


@dataclass
class Outcome:
    worth_retrying: bool = False


@asynccontextmanager
async def unattended(task: str) -> AsyncIterator[Outcome]:
    """For work that nobody is waiting on: a fault is logged and goes no further."""
    outcome = Outcome()
    try:
        yield outcome
    except Refusal as fault:
        # A refusal's text may hold a secret, so only its kind is logged.
        _log.info("Gave up on %s: %s", task, type(fault).__name__)
    except Exception as fault:
        outcome.worth_retrying = not faults.is_final(fault)
        if not outcome.worth_retrying:
            _log.info("Gave up on %s: %s", task, fault)
        elif faults.is_discord_trouble(fault) or faults.is_storage_trouble(fault):
            _log.warning("Trouble with %s: %s", task, getattr(fault, "orig", fault))
        else:
            _log.exception("A bug in %s", task)


async def _make_amends(interaction: Interaction, fault: Exception) -> None:
    bot = interaction.client
    if isinstance(fault, Question):
        async with unattended("asking before a change"):
            await (announce if fault.public else whisper)(interaction, fault.reply)
        return
    game: Game | None = interaction.extras.get(CHANGED_GAME)
    explanation = faults.explain(fault, saved=game is not None)
    if game and isinstance(fault, Unreachable):
        explanation += f" {SAVED_UNPOSTED}"
    if game and not isinstance(fault, Refusal):
        async with unattended("arranging to show a change"):
            await bot.show_later(game)
    async with unattended("explaining a fault"):
        try:
            rows = fault.rows if isinstance(fault, RefusalWithControls) else ()
            await whisper(interaction, Reply(explanation, rows=rows))
        except faults.DISCORD_FAULTS:
            # Discord tells them that it failed, and they would make the change a second time.
            if game and bot.traffic.may_write_directly():
                place = f"About what you just did in <#{interaction.channel_id}>:"
                await post_direct(bot, interaction.user.id, f"{place}\n{explanation}")
            raise


async def _after_answer(interaction: Interaction) -> None:
    for feature in interaction.client.features:
        if feature.after_answer:
            async with unattended("following up an answer"):
                await _follow_up(interaction, feature.after_answer)


async def _follow_up(
    interaction: Interaction, work: Callable[[Interaction], Awaitable[None]]
) -> None:
    """It may commit a change of its own, as the autopilot does, which must not go unseen."""
    try:
        await work(interaction)
    except Unreachable as obstacle:
        await _make_amends(interaction, obstacle)
    except faults.DISCORD_FAULTS:
        if game := interaction.extras.get(CHANGED_GAME):
            await interaction.client.show_later(game)
        raise


async def _note_missing_bot_user(interaction: Interaction) -> None:
    bot, guild_id = interaction.client, interaction.guild_id
    if guild_id is None or bot.get_guild(guild_id):
        return
    for feature in bot.features:
        if feature.without_bot_user:
            async with unattended("noting a server without the bot user"):
                await feature.without_bot_user(interaction, guild_id)


async def _defer(interaction: Interaction) -> None:
    async with unattended("acknowledging slow work"):
        await acknowledge(interaction)
