"""When each user last made a roll that no log keeps, so that `/undo` knows when it would skip one.

A plain roll writes nothing to the database, so a restart forgets these.
"""

from collections import OrderedDict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from bot.core.base import Bot, Interaction
from bot.core.clock import now
from bot.core.transactions import home_channel_id
from storage.documents.log_reading import LoggedChange
from storage.engine.database import Session
from storage.games import find_game
from storage.viewer import Viewer

_MOST_REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class _LastRoll:
    channel_id: int
    at: tuple[float, int]
    """The time, and for a tie the interaction's id."""


_BY_MEMBER: WeakKeyDictionary[Bot, OrderedDict[tuple[int, int], _LastRoll]] = WeakKeyDictionary()


def note_unlogged_roll(interaction: Interaction) -> None:
    if interaction.guild_id and interaction.channel_id:
        rolls = _BY_MEMBER.setdefault(interaction.client, OrderedDict())
        member = interaction.guild_id, interaction.user.id
        rolls[member] = _LastRoll(home_channel_id(interaction), (now(), interaction.id))
        rolls.move_to_end(member)
        if len(rolls) > _MOST_REMEMBERED:
            rolls.popitem(last=False)


async def has_rolled_since(
    bot: Bot, session: Session, viewer: Viewer, change: LoggedChange
) -> bool:
    at = change.at, change.origin.source_id or 0
    roll = _BY_MEMBER.get(bot, OrderedDict()).get((viewer.game.guild_id, viewer.user_id))
    game = await find_game(session, roll.channel_id) if roll and roll.at > at else None
    return game is not None and game.id == viewer.game.id


def forget_last_roll(bot: Bot, viewer: Viewer) -> None:
    _BY_MEMBER.get(bot, OrderedDict()).pop((viewer.game.guild_id, viewer.user_id), None)
