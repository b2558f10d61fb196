"""Reading a scene's scenery, and showing the scene."""

import discord

from bot.cogs.momentum import gauge
from bot.core import colours
from bot.core.replies import embed_of
from bot.core.text import bold, listed, plain
from rules.names import clean_name, name_key
from rules.refusal import Refusal
from storage.features.momentum import Pools, Scene

MAX_SCENERY = 10
_MAX_SCENERY_LENGTH = 50


def read_scenery(typed: str) -> tuple[str, ...]:
    """From “the bell, the gate”, or “none”."""
    if name_key(typed) == "none":
        return ()
    names = (clean_name(it, limit=_MAX_SCENERY_LENGTH) for it in typed.split(",") if it.strip())
    pieces = tuple({name_key(name): name for name in names}.values())
    if len(pieces) > MAX_SCENERY:
        raise Refusal(f"A scene has at most {MAX_SCENERY} pieces of scenery, not {len(pieces)}.")
    return pieces


def scene_card(scene: Scene, pools: Pools) -> discord.Embed:
    spent = {(it.name, it.user_id): it.energy_spent for it in scene.cast if it.energy_spent}
    dice = {(it.name, it.owner_id): it.dice for it in pools.pools if it.dice}
    lines = [
        f"{gauge(dice.get(who, 0))} {bold(who[0])}"
        + (f" · {spent[who]} Energy spent" if who in spent else "")
        for who in dice | spent
    ] or ["Nobody carries any momentum."]
    if scene.scenery is not None:
        lines.insert(0, f"Scenery: {plain(listed(scene.scenery)) or 'nothing left to wreck'}")
    return embed_of("The scene", lines, colours.PLAY)
