"""Claiming a game, and adding, replacing and removing its GMs."""

from typing import Literal

import discord

from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.text import listed, mention
from bot.core.transactions import here
from bot.play.editing import log_change
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.games import set_gms
from storage.viewer import Game, Viewer

MAX_GMS = 10


def moderates(interaction: Interaction, game: Game) -> bool:
    """Only in the game's own channel, where the table sees the notice."""
    return here(interaction) == game.id and interaction.permissions.manage_channels


async def change_gms(
    session: Session,
    viewer: Viewer,
    subject: discord.User | discord.Member,
    change: Literal["add", "hand over", "remove"],
    *,
    moderator: bool,
) -> Reply:
    """Make the change and word its announcement."""
    before = viewer.game.gm_ids
    if subject.bot:
        raise Refusal("A bot cannot be the GM.")
    if not viewer.is_gm and not moderator:
        if before:
            raise Refusal(
                "This game already has a GM; /game settings shows who. They can add you or hand "
                "over with /game gm, and a member with Manage Channels can replace them from the "
                "game's own channel."
            )
        if subject.id != viewer.user_id:
            raise Refusal("Claim the game yourself with /game gm first, or let them do it.")

    who = mention(subject.id)
    if change == "remove":
        if subject.id not in before:
            raise Refusal(f"{subject.display_name} is not a GM of this game.")
        after = [gm_id for gm_id in before if gm_id != subject.id]
        news = f"{who} is no longer a GM here."
    elif change == "hand over" or not before:
        after = [subject.id]
        replaced = listed([mention(gm_id) for gm_id in before if gm_id != subject.id])
        news = f"{who} is now the GM here" + (f", in place of {replaced}." if replaced else ".")
    elif subject.id in before:
        raise Refusal(f"{subject.display_name} is already a GM of this game.")
    elif len(before) >= MAX_GMS:
        raise Refusal(f"A game can have at most {MAX_GMS} GMs. Remove one first.")
    else:
        after = [*before, subject.id]
        news = f"{who} is now a GM here, with {listed([mention(gm_id) for gm_id in before])}."

    await set_gms(session, viewer.game, after)
    await log_change(session, viewer, "game", "a change of GM", public=True, undoable=False)
    if viewer.is_gm or not before:
        return Reply(f"🎲 {news}")
    # The GMs' secrets are at stake, so they are told of a change that they did not make.
    return Reply(
        f"🎲 {news} {mention(viewer.user_id)} made this change with Manage Channels.", pings=before
    )
