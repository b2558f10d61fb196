"""Versioned JSON: how a value is stored, and how what an older release stored is read."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from rules.refusal import Refusal
from rules.saved_files import Json

T = TypeVar("T")

Upgrade = Callable[[Any], Any]


class Format(Generic[T]):
    """The stored form of a dataclass or pydantic model.

    A new field with a default needs nothing more. For any other change, append a function to
    `upgrades` that turns the previous version's data into the new; that raises the version.
    """

    def __init__(self, name: str, shape: type[T], upgrades: Sequence[Upgrade] = ()) -> None:
        self.name = name
        self.version = len(upgrades) + 1
        self._shape = shape
        self._upgrades = upgrades
        FORMATS[name] = self

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._shape)

    def dump(self, value: T) -> Json:
        return {"version": self.version, "data": self._adapter.dump_python(value, mode="json")}

    def load(self, stored: Mapping[str, Any]) -> T:
        if stored["version"] > self.version:
            raise Refusal("That was saved by a newer Ringside. Ask the bot's host to update it.")
        data = stored["data"]
        for upgrade in self._upgrades[stored["version"] - 1 :]:
            data = upgrade(data)
        return self._adapter.validate_python(data)


FORMATS: dict[str, Format[Any]] = {}
