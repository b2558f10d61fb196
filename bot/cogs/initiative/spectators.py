"""Catch me up: how the sides stand, in words and as a picture."""

from functools import partial

from bot.cogs.initiative import board
from bot.cogs.initiative.rendering import toll
from bot.cogs.initiative.tracker_edit import current_tracker
from bot.core import colours
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.replies import Reply, Upload, embed_of, whisper
from bot.core.text import bold
from bot.core.transactions import reading
from bot.pictures.sides import draw_sides
from rules.initiative.view import Line, line_of, view_of


@action(board.CATCH_UP)
async def _catch_up(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        tracker = (await current_tracker(session, viewer)).value
    view = view_of(tracker)
    sides: dict[str, list[Line]] = {}
    for combatant in sorted(tracker.seen(), key=lambda it: it.owner_id is None):
        sides.setdefault(combatant.side, []).append(line_of(tracker, combatant))
    lines = [
        f"{bold(side)}: {sum(not it.down for it in members)} of {len(members)} standing"
        for side, members in sides.items()
    ]
    lines += toll(view) + ([f"▶️ {bold(view.acting.label)} is up."] if view.acting else [])
    drawing = partial(draw_sides, sides)
    picture = await interaction.client.optional_work.make(drawing) if sides else None
    uploads = [Upload("sides.png", picture.png, picture.alt)] if picture else []
    embed = embed_of(f"The fight in round {view.round}", lines, colours.TABLE, pictures=uploads)
    await whisper(interaction, Reply(embeds=[embed], uploads=uploads))
