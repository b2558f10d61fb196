"""How the sides stand: the board's picture, and Catch me up."""

from functools import partial

import discord

from bot.cogs.initiative.rendering import toll
from bot.cogs.initiative.tracker_edit import current_fight
from bot.core import colours
from bot.core.actions import action
from bot.core.base import Bot, Interaction
from bot.core.messages import Reply, Upload
from bot.core.replies import embed_of, whisper
from bot.core.text import bold
from bot.core.transactions import reading
from bot.fight_host.settings import PICTURES
from bot.pictures.sides import draw_sides
from bot.pictures.zone_map import draw_map
from rules.combat.view import CombatantView, View, view_of
from storage.viewer import Game

CATCH_UP = "initiative.catch_up"


async def board_picture(bot: Bot, game: Game, view: View) -> list[Upload]:
    """For a fight with zones, or under a rulebook once it has begun. A busy bot leaves it out."""
    if not ((view.ground or (view.refereed and view.round)) and PICTURES.of(game)):
        return []
    channel = bot.get_channel(game.id)
    channel = channel.parent if isinstance(channel, discord.Thread) else channel
    if not isinstance(channel, discord.abc.GuildChannel):
        return []
    may_attach = channel.permissions_for(channel.guild.me).attach_files
    return await _picture(bot, view) if may_attach else []


def _sides(view: View) -> dict[str, list[CombatantView]]:
    sides: dict[str, list[CombatantView]] = {}
    for line in sorted(view.lines, key=lambda line: line.owner_id is None):
        sides.setdefault(line.side, []).append(line)
    return sides


async def _picture(bot: Bot, view: View) -> list[Upload]:
    name = "map.png" if view.ground else "sides.png"
    job = partial(draw_map, view) if view.ground else partial(draw_sides, _sides(view))
    picture = await bot.optional_pictures.make(job) if view.ground or view.lines else None
    return [Upload(name, picture.png, picture.alt)] if picture else []


@action(CATCH_UP)
async def _catch_up(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        view = view_of((await current_fight(session, viewer)).fight)
    sides = _sides(view)
    lines = [
        f"{bold(side)}: {sum(line.is_standing for line in members)} of {len(members)} standing"
        for side, members in sides.items()
    ]
    lines += toll(view) + ([f"▶️ {bold(view.acting.label)} is up."] if view.acting else [])
    may_attach = interaction.app_permissions.attach_files
    uploads = await _picture(interaction.client, view) if may_attach else []
    embed = embed_of(f"The fight in round {view.round}", lines, colours.TABLE, pictures=uploads)
    await whisper(interaction, Reply(embeds=[embed], uploads=uploads))
