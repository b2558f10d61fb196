"""Totals whose every part has a name."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    value: int


def total(parts: Iterable[Part]) -> int:
    return sum(part.value for part in parts)


def if_any(name: str, value: int) -> list[Part]:
    """Return a part for a sum, unless it would add nothing."""
    return [Part(name, value)] if value else []
