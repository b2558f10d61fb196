"""A kind of document: its versioned JSON, its checks, and how it forgets a user."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypedDict, TypeVar, Unpack

from pydantic import TypeAdapter, ValidationError

from rules.names import name_key, unused_name
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json
from storage.documents.checks import Limits, fault_in
from storage.documents.merging import merged

T = TypeVar("T")

Upgrade = Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class FormerUser:
    """Someone who is erasing their data. What they played goes by the alias from now on."""

    user_id: int
    alias: str

    def unless_theirs(self, user_id: int | None) -> int | None:
        return None if user_id == self.user_id else user_id

    def aliases(self, named: Iterable[tuple[str, int | None]]) -> dict[str, str]:
        """Given names with their owners: a new, unused name for each that is theirs."""
        named = list(named)
        taken, aliases = {name_key(name) for name, _ in named}, {}
        for name in dict.fromkeys(name for name, owner_id in named if owner_id == self.user_id):
            aliases[name] = unused_name(self.alias, taken)
            taken.add(name_key(aliases[name]))
        return aliases


def whole_names(names: Iterable[str]) -> re.Pattern[str]:
    """Match whole names, the longest first, so that a listed “Ann 2” is not taken for “Ann”."""
    longest_first = sorted(set(filter(None, names)), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")


class Hooks(TypedDict, Generic[T], total=False):
    """What a kind of document declares about itself, beyond its shape."""

    limits: Limits
    sparse: bool
    """Whether to leave out what equals its default. Changing a default then needs an upgrade."""
    is_valid: Callable[[T], bool]
    """Whether a value's parts agree with each other."""
    on_import: Callable[[T], T]
    forget_user: Callable[[T, FormerUser], T]
    """Required of any kind that holds a user's id."""
    on_undo: Callable[[T, T], T | None]
    """Given the restored value and the undone one, keeps what an undo must not take back.
    It gives a new value, or changes the restored one in place."""
    on_redo: Callable[[T, T], T | None]
    """The same for a redo, which otherwise uses `on_undo`."""
    on_merge: Callable[[T, T], None]
    """Lets an undo pass over unseen changes. It tidies the merged value, given the later one."""


class Format(Generic[T]):
    """The stored form of a dataclass or pydantic model.

    A new field with a default needs nothing more. For any other change, append a function to
    `upgrades` that turns the previous version's data into the new; that raises the version.
    A `retired` shape only checks what an old game file holds, and is left out of `FORMATS`.
    """

    def __init__(
        self,
        name: str,
        shape: type[T],
        upgrades: Sequence[Upgrade] = (),
        *,
        retired: bool = False,
        **hooks: Unpack[Hooks[T]],
    ) -> None:
        self.name = name
        self.version = len(upgrades) + 1
        self.shape = shape
        self.hooks = hooks
        self._upgrades = upgrades
        if not retired:
            FORMATS[name] = self

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self.shape)

    def dump(self, value: T) -> Json:
        sparse = self.hooks.get("sparse", False)
        data = self._adapter.dump_python(value, mode="json", exclude_defaults=sparse)
        return {"version": self.version, "data": data}

    def dump_checked(self, value: T, replacing: Callable[[], T | None] = lambda: None) -> Json:
        """Dump a value to be saved, refusing one that an import of its game would refuse.

        One that is `replacing` a value which was already at fault is let in, so it can be mended.
        """
        if fault := self._fault_in(value):
            old = replacing()
            if old is None or not self._fault_in(old):
                raise Refusal(f"That is more than a game can keep ({fault}), so nothing changed.")
        return self.dump(value)

    def merge(self, base: Json, ours: Json, theirs: Json) -> Json | None:
        """Return the stored form of both changes to `base`, unless they do not fit together."""
        values = [self.load(stored) for stored in (base, ours, theirs)]
        whole = (self._adapter.dump_python(value, mode="json") for value in values)
        try:
            value = self._adapter.validate_python(merged(*whole))
        except ValidationError:
            return None
        self.hooks["on_merge"](value, values[-1])
        return None if self._fault_in(value) else self.dump(value)

    def _fault_in(self, value: T) -> str:
        if fault := fault_in(self.hooks.get("limits", {}), value):
            return fault
        if "is_valid" in self.hooks and not self.hooks["is_valid"](value):
            return f"its {type(value).__name__.lower()} does not hold together"
        return ""

    def load(self, stored: Mapping[str, Any]) -> T:
        if stored["version"] > self.version:
            raise Refusal("That was saved by a newer Ringside. Ask the bot's host to update it.")
        data = stored["data"]
        for upgrade in self._upgrades[stored["version"] - 1 :]:
            data = upgrade(data)
        return self._adapter.validate_python(data)

    def load_untrusted(self, stored: Mapping[str, Any]) -> T:
        """From a game's file, which anyone can edit."""
        with refusing_invalid():
            value = self.load(stored)
        if fault := self._fault_in(value):
            raise Refusal(fault)
        return self.hooks["on_import"](value) if "on_import" in self.hooks else value


FORMATS: dict[str, Format[Any]] = {}
