"""What a recap tells of, and how a run of small happenings folds into a few lines."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["time", "encounter", "fight", "fell", "clue", "cooked", "loot", "rest", "note"]

_COUNTED: tuple[Kind, ...] = ("fell", "cooked", "loot", "rest")
"""These are gathered into one line, where the others have a line each."""


@dataclass(frozen=True, slots=True)
class PlayersName:
    """A player whom a happening is about, and what its text calls them, if anything."""

    user_id: int | None
    name: str = ""


@dataclass(frozen=True, slots=True)
class Happening:
    kind: Kind
    text: str = ""
    """Plain text."""
    amount: int = 1
    """How many of it; for time, how many rounds."""
    gm_only: bool = False
    named: tuple[PlayersName, ...] = ()
    instead: str | None = None
    """If it is set, this is not told. It rewords the latest happening like it, or with "", takes
    that back."""


THE_PARTY = (PlayersName(None),)
"""The `named` of a happening that is no one player's, and so outlasts anyone's erasure."""


def about(user_id: int | None, name: str = "") -> tuple[PlayersName, ...]:
    """Return the `named` of a happening about someone, who may be an NPC."""
    return (PlayersName(user_id, name),) if user_id else ()


class Corrections:
    """Applies corrections to what they correct. It must be given the latest happenings first."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[Kind, str, bool], list[str]] = {}

    def applied_to(self, happenings: Sequence[Happening]) -> list[Happening]:
        """Return what still stands of one change's happenings, in their own order."""
        standing = []
        for happening in reversed(happenings):
            kind, text, secret = happening.kind, happening.text, happening.gm_only
            worded = text if happening.instead is None else happening.instead
            waiting = self._waiting.get((kind, worded, secret))
            final = waiting.pop() if waiting else worded
            if happening.instead is not None:
                self._waiting.setdefault((kind, text, secret), []).append(final)
            elif final or not text:
                standing.append(replace(happening, text=final))
        return standing[::-1]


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
