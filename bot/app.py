"""Puts the bot together. `ringside run`, `ringside try` and the tests all start here."""

from importlib import import_module

from bot.config import Config
from bot.core.client import Ringside, ShardedRingside

# Each package has a `FEATURE`. `/help` lists them in this order.
FEATURES = (
    "bot.cogs.fight",
    "bot.cogs.fighter",
    "bot.cogs.clash",
    "bot.cogs.hero",
    "bot.cogs.momentum",
    "bot.cogs.initiative",
    "bot.cogs.encounter",
    "bot.cogs.table",
    "bot.cogs.cooker",
    "bot.cogs.roll",
    "bot.cogs.gear",
    "bot.cogs.tactics",
    "bot.cogs.study",
    "bot.cogs.mystery",
    "bot.cogs.gunfighter",
    "bot.cogs.game",
    "bot.cogs.privacy",
    "bot.fight_host",
    "bot.cogs.help",
)


def create_bot(config: Config | None = None) -> Ringside:
    """The unstarted bot, configured from the environment unless a `config` is given."""
    features = [import_module(package).FEATURE for package in FEATURES]
    config = config or Config()
    return (ShardedRingside if config.shards.count > 1 else Ringside)(config, features)
