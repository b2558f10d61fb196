"""Plays the fighters who have been handed to the autopilot."""

from bot.core.base import Bot
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import commit
from rules.randomness import RandomDice
from storage.engine import workers

LAST_UNATTENDED_ROUND = 100
_LONGEST_RUN = 60


def is_unattended(hosted: HostedFight) -> bool:
    """Whether the autopilot plays everyone who is left, as in an exhibition."""
    return hosted.fight.status == "live" and all(seat.autopilot for seat in hosted.still_in)


async def play_npcs(bot: Bot, hosted: HostedFight) -> None:
    """Play and commit until a person must decide; with nobody left, play one step for the crowd."""
    if not _is_up(hosted):
        return
    # Its own dice to think with, which tell it nothing about the fight's.
    imagination = RandomDice.seeded(bot.dice.roll(2**32))
    for _ in range(_LONGEST_RUN):
        # A decision at a time, so that one big brawl cannot keep other fights waiting.
        if not await _play_one(hosted, imagination):
            break
    async with bot.database.write(hosted.game.guild_id) as session:
        await commit(bot, session, hosted)


def _is_up(hosted: HostedFight) -> bool:
    return hosted.up is not None and hosted.up.autopilot is not None


async def _play_one(hosted: HostedFight, imagination: RandomDice) -> bool:
    """Whether another decision follows at once."""
    seat = hosted.up
    assert seat is not None
    assert seat.autopilot is not None
    if is_unattended(hosted) and hosted.standing.round > LAST_UNATTENDED_ROUND:
        hosted.call_off(f"Nobody has won in {LAST_UNATTENDED_ROUND} rounds, so it is called off.")
        return False
    choose, dice = hosted.fight_type.autopilot.choose, RandomDice.seeded(imagination.roll(2**32))
    hosted.decide(await workers.AUTOPILOT.run(choose, hosted.state, seat.autopilot, dice), None)
    pauses = is_unattended(hosted) and hosted.system.between_steps(hosted.state)
    return _is_up(hosted) and not pauses
