"""The adapters of `storage.compat` that need Discord."""

from typing import Any

from bot.fight_host import commands
from bot.fight_host.hosted import HostedFight
from bot.fight_host.odds import review_job
from rules.fights.highlights import Highlights
from storage.features.fights import StoredMove


class FightCommands(commands.FightCommands):
    """A subclass used to name its `FightType` as `discipline`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "discipline" in vars(cls):
            cls.fight_type = vars(cls)["discipline"]


def review(hosted: HostedFight, log: list[StoredMove]) -> Highlights:
    return review_job(hosted, log)()
