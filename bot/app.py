"""Puts the bot together. `ringside run`, `ringside try` and the tests all start here."""

from importlib import import_module
from pkgutil import iter_modules

from bot import cogs
from bot.config import Config
from bot.core.client import Ringside, ShardedRingside
from bot.play import outbox

_FIRST_IN_HELP = (
    "character screen undo recap fight fighter clash hero momentum initiative battle npc encounter "
    "supply table cooker roll gear tactics study mystery gunfighter game privacy"
)
_COGS = dict.fromkeys([*_FIRST_IN_HELP.split(), *(it.name for it in iter_modules(cogs.__path__))])

FEATURES = (*(f"bot.cogs.{name}" for name in _COGS), "bot.fight_host")
"""Each of these packages has a `FEATURE`. A new package under `bot.cogs` is found by itself."""


def create_bot(config: Config | None = None) -> Ringside:
    """The unstarted bot, configured from the environment unless a `config` is given."""
    features = [*(import_module(package).FEATURE for package in FEATURES), outbox.FEATURE]
    config = config or Config()
    return (ShardedRingside if config.shards.count > 1 else Ringside)(config, features)
