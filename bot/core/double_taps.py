"""Tells the second tap of a double tap from a press that was meant.

A revision cannot: the first tap brings a new board, whose buttons lie under the same finger.
"""

from weakref import WeakKeyDictionary

import discord

from bot.core.base import Interaction

_LAST_PRESSES: WeakKeyDictionary[discord.Client, dict[int, float]] = WeakKeyDictionary()
"""When each user played a turn, for as long as that matters."""


def is_second_tap(interaction: Interaction) -> bool:
    """Return whether a press came too soon after its message, or its user's last, to be meant.

    The times are Discord's own, so a slow connection to the bot changes nothing.
    """
    pressed_at, user_id = interaction.created_at.timestamp(), interaction.user.id
    too_soon = interaction.client.config.ringside_double_tap_seconds
    recent = {
        presser: moment
        for presser, moment in _LAST_PRESSES.get(interaction.client, {}).items()
        if pressed_at - moment < too_soon
    }
    moments = [interaction.message.created_at.timestamp()] if interaction.message else []
    moments += [recent[user_id]] if user_id in recent else []
    # No time at all has passed when one press is handled again, after a member is looked up.
    if any(0 < pressed_at - moment < too_soon for moment in moments):
        return True
    _LAST_PRESSES[interaction.client] = recent | {user_id: pressed_at}
    return False
