"""What a feature tells the bot about itself, and what it can use of the bot."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import SystemRandom
from typing import Any

import discord
from discord.ext import commands

from bot.config import Config
from bot.core.clock import now
from bot.core.optional_work import OptionalWork
from bot.core.settings import Setting
from bot.core.traffic import Traffic
from rules.randomness import Dice, RandomDice
from storage.alarms import Alarm
from storage.engine import workers
from storage.engine.database import Database, Session
from storage.user_data.storage_limit import StorageLimit
from storage.viewer import Game

_SHOW_AGAIN_SECONDS = 1
AlarmHandler = Callable[["Bot", Alarm], Awaitable[None]]


@dataclass(frozen=True)
class Topic:
    """A feature's page in `/help`, above the list of its commands.

    Its how-tos are the sections of a `help.md` in the feature's package.
    """

    title: str
    emoji: str
    summary: str
    """At most 100 characters."""
    guide: str
    """A few lines of Markdown on how to start."""


@dataclass(frozen=True)
class Feature:
    cogs: Sequence[type[commands.Cog]]
    topic: Topic | None = None
    settings: Sequence[Setting[Any]] = ()
    alarms: Mapping[str, AlarmHandler] = field(default_factory=dict)
    """By kind. After a crash a handler may run again, so it checks what is still due."""
    resume: Callable[[Bot], Awaitable[None]] | None = None
    """Runs at start, to show what was committed but never shown, in `bot.own_shards` only."""
    show_later: Callable[[Session, Game, float], Awaitable[None]] | None = None
    """When a request fails after its commit, sets alarms at that time for whatever is unshown."""
    on_round: Callable[[Bot, Session, Game], Awaitable[None]] | None = None
    """Runs in the transaction that begins a new round, so it sets an alarm to post anything."""
    on_membership: Callable[[Bot, int], Awaitable[None]] | None = None
    """Runs with a server's id when the running bot may have been added to it or removed."""
    after_answer: Callable[[Interaction], Awaitable[None]] | None = None
    """Runs once a request has been answered, for work that the user's next need not wait for."""
    menus: Sequence[discord.app_commands.ContextMenu] = ()
    on_channel_deleted: Callable[[Bot, int, int], Awaitable[None]] | None = None
    """Runs with the ids of the server and of a channel or thread that has been deleted."""
    without_bot_user: Callable[[Interaction, int], Awaitable[None]] | None = None
    """Runs with the server's id after any request from one that has only the commands."""


class Bot(commands.Bot):
    """The part of the client that features use. `client.Ringside` adds the event handlers."""

    def __init__(self, config: Config, features: Sequence[Feature], **options: Any) -> None:
        super().__init__(**options)
        self.config = config
        self.features = features
        self.database = Database(config.database_url)
        self.storage_limit = StorageLimit(self.database, config.ringside_server_limit_mb)
        self.dice: Dice = RandomDice(SystemRandom())
        self.own_shards = config.shards
        """Work that no interaction brings, such as resuming, keeps to the servers they serve."""
        timed = bool(config.ringside_defer_after)  # A simulated server has no deadlines.
        self.optional_pictures = OptionalWork(self.database, workers.PICTURES, timed=timed)
        self.optional_odds = OptionalWork(
            self.database, workers.AUTOPILOT, costly=True, timed=timed
        )
        self.traffic = Traffic()

    async def round_began(self, session: Session, game: Game) -> None:
        """Tell every feature that a round has passed in one of the game's fights or its tracker.

        Call it for each round after the first, and not for one that is played again after an undo.
        """
        for feature in self.features:
            if feature.on_round:
                await feature.on_round(self, session, game)

    async def show_later(self, game: Game) -> None:
        async with self.database.write(game.guild_id) as session:
            for feature in self.features:
                if feature.show_later:
                    await feature.show_later(session, game, now() + _SHOW_AGAIN_SECONDS)


Interaction = discord.Interaction[Bot]
