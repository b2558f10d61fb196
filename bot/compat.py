"""The adapters of `storage.compat` that need Discord."""

from typing import Any

from bot.fight_host import commands


class FightCommands(commands.FightCommands):
    """A subclass used to name its `FightType` as `discipline`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "discipline" in vars(cls):
            cls.fight_type = vars(cls)["discipline"]
