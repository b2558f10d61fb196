"""Wording that several features share."""

from collections.abc import Sequence

from bot.core.text import listed


def some_of(items: Sequence[str], most: int) -> str:
    """As in "Ant, Bee and 3 more"."""
    if len(items) <= most:
        return listed(items)
    return listed([*items[:most], f"{len(items) - most:,} more"])
