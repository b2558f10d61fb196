"""What a recap tells of, and how a run of small happenings folds into a few lines."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["time", "encounter", "fight", "fell", "clue", "cooked", "loot", "rest", "note"]

_COUNTED: tuple[Kind, ...] = ("fell", "cooked", "loot", "rest")
"""These are gathered into one line, where the others have a line each."""


@dataclass(frozen=True, slots=True)
class Happening:
    kind: Kind
    text: str = ""
    """Plain text."""
    amount: int = 1
    """How many of it; for time, how many rounds."""
    gm_only: bool = False


@dataclass(frozen=True, slots=True)
class Summary:
    kind: Kind
    items: Counter[str]
    gm_only: bool = False


def fold(happenings: Iterable[Happening], *, secrets: bool) -> list[Summary]:
    """In order of first mention. A secret that came out later is told once, as the table knows it.

    Time is one sum. Losses, loot and rests are gathered up to the next fight or encounter.
    """
    happenings = list(happenings)
    known = {(it.kind, it.text) for it in happenings if not it.gm_only}
    summaries: list[Summary] = []
    gathering: dict[tuple[Kind, bool], Summary] = {}
    for it in happenings:
        if it.gm_only and (not secrets or (it.kind, it.text) in known):
            continue
        if it.kind in ("encounter", "fight"):
            gathering = {key: old for key, old in gathering.items() if old.kind == "time"}
        summary = gathering.get((it.kind, it.gm_only))
        if summary is None:
            summaries.append(summary := Summary(it.kind, Counter(), it.gm_only))
        if it.kind == "time" or it.kind in _COUNTED:
            gathering[it.kind, it.gm_only] = summary
        summary.items[it.text] += it.amount
    return sorted(summaries, key=lambda it: it.kind == "time")


def counted_name(name: str, count: int) -> str:
    return name if count == 1 else f"{count:,} × {name}"
