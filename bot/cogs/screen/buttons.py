"""The screen's controls, declared apart so that it can be drawn by the modules that handle them."""

from bot.core.actions import Action

CLAIM = Action[[]]("screen.claim")
LINK_HERE = Action[[int]]("screen.link_here")
"""The game that this channel is to join."""
WAIT = Action[[int, int, str]]("screen.wait")
"""The timers' revision, an amount and its unit."""
ASK_TIME = Action[[int]]("screen.time")
ASK_REST = Action[[int]]("screen.rest")
FIGHT = Action[[int, bool]]("screen.fight")
"""The fight's number, and whether to start it."""
BRING_IN = Action[[]]("screen.bring_in")
FORECAST = Action[[]]("screen.forecast")
CALL = Action[[]]("screen.call")
UNDO = Action[[int]]("screen.undo")
"""The log's latest entry when the screen was drawn."""
SPRING = Action[[int]]("screen.spring")
MORE = Action[[int]]("screen.more")
