"""The way back to the GM's screen, for the tools that it opens."""

from bot.core.actions import Action
from bot.core.controls import Row, button

DRAW_SCREEN = Action[[]]("screen.refresh")
"""Turns the pressed message into the screen, so it goes only on a private one."""


def back_to_screen() -> Row:
    return [button("Back to the screen", DRAW_SCREEN.id(), "primary", emoji="🎬")]
