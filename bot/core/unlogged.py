"""The latest things done that no log keeps, so that `/undo` knows when it would skip one.

A plain roll writes nothing to the database, so these are kept in memory and a restart forgets them.
"""

from collections import OrderedDict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from bot.core.base import Bot, Interaction
from bot.core.clock import now
from storage.documents.log import Unlogged
from storage.documents.log_reading import LoggedChange
from storage.engine.database import Session
from storage.games import find_game
from storage.viewer import Viewer

_MOST_REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class _Deed:
    at: float
    interaction_id: int
    channel_id: int
    what: str


_LATEST: WeakKeyDictionary[Bot, OrderedDict[tuple[int, int], _Deed]] = WeakKeyDictionary()
"""By the ids of a server and a member; and what was public, by those of a server and a game."""


def remember_unlogged(
    interaction: Interaction, guild_id: int, channel_id: int, unlogged: Unlogged
) -> None:
    deeds = _LATEST.setdefault(interaction.client, OrderedDict())
    for whose in [interaction.user.id, *[channel_id] * unlogged.public]:
        deeds[guild_id, whose] = _Deed(now(), interaction.id, channel_id, unlogged.what)
        deeds.move_to_end((guild_id, whose))
        if len(deeds) > _MOST_REMEMBERED:
            deeds.popitem(last=False)


async def unlogged_since(bot: Bot, session: Session, viewer: Viewer, change: LoggedChange) -> str:
    """Return the words for the latest that the viewer could mean to undo, if it is the later."""
    deeds, source_id = _LATEST.get(bot, OrderedDict()), change.origin.source_id or 0
    found = (deeds[key] for key in _keys(viewer) if key in deeds)
    for deed in sorted(found, key=lambda it: (it.at, it.interaction_id), reverse=True):
        is_later = (deed.at, deed.interaction_id) > (change.at, source_id)
        if is_later and deed.interaction_id != source_id:
            game = await find_game(session, deed.channel_id)
            if game and game.id == viewer.game.id:
                return deed.what
    return ""


def forget_unlogged(bot: Bot, viewer: Viewer) -> None:
    for key in _keys(viewer):
        _LATEST.get(bot, OrderedDict()).pop(key, None)


def _keys(viewer: Viewer) -> list[tuple[int, int]]:
    game = viewer.game
    return [(game.guild_id, whose) for whose in [viewer.user_id, *[game.id] * viewer.is_gm]]
