"""How long people are given, at the live pace and at the slow one."""

from storage.features.fights import FightDetails, Pace

_HOUR = 3600
_DAY = 24 * _HOUR

TO_BEGIN: dict[Pace, int] = {"live": _DAY, "slow": 6 * _DAY}
"""Seconds in which to accept a challenge, or to fight a tournament's match."""
SLOW_MOVE = 3 * _DAY
AFTER_A_WARNING = _HOUR
"""At the live pace, until a forfeit is rated."""

SLOW_NOTE = f"Slow pace: {SLOW_MOVE // _DAY} days for each move."


def notice(period: float) -> float:
    """How long before the end of a period its one reminder comes."""
    return period / 3


def next_reminder(card: FightDetails) -> float | None:
    """When a fight with a deadline next needs attention: for its reminder, then at the deadline."""
    if card.deadline is None or card.reminders > 1:
        return None
    if card.reminders or card.pace == "live":
        return card.deadline
    return card.deadline - notice(TO_BEGIN["slow"] if card.state is None else SLOW_MOVE)


def timestamp(when: float, style: str = "R") -> str:
    """Discord shows it in each reader's own time: `R` as "in 2 days", and `d` as a date."""
    return f"<t:{round(when)}:{style}>"
