"""Looks into JSON whose shape differs between a site's versions."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from rules.names import salvaged_name
from rules.refusal import Refusal
from rules.rulebooks.sheet import MAX_NUMBER

MAX_ENTRIES = 1_500
_NUMERAL = re.compile(r" *[-+]?[0-9]{1,9}(?:\.[0-9]{1,9})? *")


class JsonNode:
    """A place in a document. One that is missing, null or of another type reads as empty."""

    __slots__ = ("raw",)

    def __init__(self, raw: Any = None) -> None:
        self.raw = raw

    def __getitem__(self, path: str) -> "JsonNode":
        """Follow keys that are joined by dots."""
        raw = self.raw
        for key in path.split("."):
            raw = raw.get(key) if isinstance(raw, dict) else None
        return JsonNode(raw)

    def __bool__(self) -> bool:
        return bool(self.raw)

    def __iter__(self) -> Iterator["JsonNode"]:
        """Yield a list's entries, or an object's values."""
        if not isinstance(self.raw, list | dict):
            return iter(())
        if len(self.raw) > MAX_ENTRIES:
            raise Refusal(f"a list in it has over {MAX_ENTRIES:,} entries, which no character has")
        return map(JsonNode, self.raw.values() if isinstance(self.raw, dict) else self.raw)

    @property
    def text(self) -> str:
        """Its text on one line and cut short, or its whole number as text."""
        if isinstance(self.raw, str):
            return salvaged_name(self.raw[:400], 200)
        is_whole = type(self.raw) in (int, float) and abs(self.raw) < 10**15 and not self.raw % 1
        return str(int(self.raw)) if is_whole else ""

    @property
    def fraction(self) -> float | None:
        is_numeral = isinstance(self.raw, str) and _NUMERAL.fullmatch(self.raw)
        if not (is_numeral or isinstance(self.raw, int | float)):
            return None
        value = float(self.raw) if is_numeral else self.raw
        return None if value != value else float(min(max(value, -MAX_NUMBER), MAX_NUMBER))

    @property
    def given(self) -> int | None:
        """Its whole number, if it has one."""
        return None if (value := self.fraction) is None else int(value)

    @property
    def number(self) -> int:
        return self.given or 0

    @property
    def words(self) -> list[str]:
        """A list's texts, or the keys of an object whose values are true."""
        if isinstance(self.raw, dict):
            return [key for key, value in zip(self.raw, self, strict=True) if value]
        return [entry.text for entry in self if entry.text]

    def mentions(self, pattern: str) -> bool:
        """Return whether a description matches, without handing out any of its text."""
        return isinstance(self.raw, str) and bool(re.search(pattern, self.raw[:10_000], re.I))


def gathered(lists: Iterable[JsonNode]) -> list[JsonNode]:
    """Return the entries of several lists, which together have the limit of one."""
    entries = islice((entry.raw for part in lists for entry in part), MAX_ENTRIES + 1)
    return list(JsonNode(list(entries)))


def require_few(lists: Iterable[JsonNode]) -> None:
    """Refuse lists that together are over the limit of one."""
    gathered(lists)
