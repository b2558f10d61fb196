"""`/screen`: the GM's one private panel, which leads to every other tool."""

from bot.cogs import undo
from bot.cogs.screen import calling, playing, rewarding, setting_up  # noqa: F401  Its handlers.
from bot.cogs.screen.cog import ScreenCommand, keep_fresh
from bot.core.base import Feature
from bot.play.outbox import delivery
from bot.play.roll_calls import show_call
from storage.features.roll_calls import ROLL_CALLS

FEATURE = Feature(
    cogs=[ScreenCommand],
    topic=undo.FEATURE.topic,
    alarms=delivery(ROLL_CALLS, show_call, "`/screen` shows how the party stands."),
    after_answer=keep_fresh,
)
