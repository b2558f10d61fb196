"""The choices that a feature adds to `/game settings`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from storage.viewer import Game, SettingValue

Value = TypeVar("Value", bound=SettingValue)


@dataclass(frozen=True)
class Setting(Generic[Value]):
    """One choice in `/game settings`. The key is stored, so it never changes."""

    key: str
    group: str
    label: str
    meaning: str
    """At most 100 characters."""
    choices: Mapping[Value, str]
    default: Value

    def of(self, game: Game) -> Value:
        stored = game.settings.get(self.key, self.default)
        return next((choice for choice in self.choices if choice == stored), self.default)


def switch(
    key: str, group: str, label: str, meaning: str, *, default: bool = False
) -> Setting[bool]:
    return Setting(key, group, label, meaning, {True: "On", False: "Off"}, default)
