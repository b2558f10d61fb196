"""The settings that apply to every kind of fight."""

from typing import Any

from bot.core.settings import Setting, switch

_GROUP = "Fights and clashes"

THREADS = switch(
    "threads", _GROUP, "Threads", "Each fight gets its own thread. Off: it plays in place.",
    default=True,
)  # fmt: skip
ODDS = switch(
    "odds", _GROUP, "Odds", "Chances on the buttons, the win-chance bar and the Coach.",
    default=True,
)  # fmt: skip
PICTURES = switch("pictures", _GROUP, "Pictures", "A picture on every board.", default=True)
IDLE_MINUTES = Setting(
    "idle_minutes",
    _GROUP,
    "Wait for a player",
    "How long before the others may skip or forfeit someone who has walked away.",
    {
        2: "2 minutes",
        5: "5 minutes",
        10: "10 minutes",
        30: "30 minutes",
        60: "1 hour",
        1440: "1 day",
        10080: "1 week",
    },
    10,
)

ALL: tuple[Setting[Any], ...] = (THREADS, IDLE_MINUTES, ODDS, PICTURES)
