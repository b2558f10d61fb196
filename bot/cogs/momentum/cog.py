"""The `/momentum` commands."""

from collections.abc import Sequence
from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.momentum.rendering import gauge
from bot.cogs.momentum.scene import end_scene
from bot.core import colours
from bot.core.base import Interaction
from bot.core.members import display_name, members_called
from bot.core.messages import Reply
from bot.core.replies import announce, embed_of
from bot.core.slash import command
from bot.core.text import bold, plain, subtext
from bot.core.transactions import reading
from bot.play.characters import match, read_query, resolve, suggesting_characters
from bot.play.editing import PieceEdit, editing
from rules.clash import momentum
from rules.clash.arithmetic import dice_count, handful_text, handful_tiles
from rules.clash.heroes import MAX_POOL
from rules.names import clean_name, name_key
from rules.refusal import Refusal
from storage.characters import characters_for
from storage.documents.sheets import character_ids_in
from storage.engine.database import Session
from storage.features.momentum import (
    MAX_POOLS,
    POOLS,
    SCENES,
    Pool,
    Pools,
    Scene,
    dice_in_clashes,
    free_dice,
)
from storage.viewer import Viewer


@suggesting_characters
async def _pool_names(session: Session, viewer: Viewer) -> list[Pool]:
    pools = await POOLS.value_in(session, viewer.game.id)
    return [it for it in await _holders(session, viewer, pools) if _controls(viewer, it)]


class MomentumCommands(commands.GroupCog, name="momentum", description="Pools of d6s for any game"):
    @command("Add dice to a momentum pool")
    @app_commands.describe(
        dice="How many; a negative number takes some away",
        character="Whose pool; your own if left out",
        player="For the GM: the player whose pool it is",
    )
    @app_commands.autocomplete(character=_pool_names)
    async def gain(
        self,
        interaction: Interaction,
        dice: app_commands.Range[int, -MAX_POOL, MAX_POOL],
        character: str = "",
        player: discord.Member | None = None,
    ) -> None:
        if not dice:
            raise Refusal("Gaining 0 dice would change nothing.")
        async with editing(interaction, PieceEdit(POOLS)) as edit:
            pool = await _find(edit, character, player or interaction.user, create=True)
            if len(edit.value.pools) >= MAX_POOLS and not edit.value.stored(edit.viewer.game, pool):
                raise Refusal(
                    f"A scene holds at most {MAX_POOLS} pools. /momentum end clears them."
                )
            size = momentum.after_gain(pool.name, pool.dice, dice)
            change = f"{'gains' if dice > 0 else 'loses'} {dice_count(abs(dice))}"
            _resize(edit, pool, size, f"{pool.name} {change}")
        await announce(interaction, f"{bold(pool.name)} {change} of momentum.\n{gauge(size)}")

    @command("Show every momentum pool in this scene")
    async def show(self, interaction: Interaction) -> None:
        async with reading(interaction) as (session, viewer):
            pools = await POOLS.value_in(session, viewer.game.id)
            _, apart = await dice_in_clashes(session, viewer.game)
        if not pools.pools and not apart:
            raise Refusal("Nobody has momentum in this scene. Start with /momentum gain.")
        await announce(interaction, Reply(embeds=[_card(pools, apart)]))

    @command("Roll a whole pool as d6s, and empty it")
    @app_commands.describe(character="Whose pool; your own if left out")
    @app_commands.autocomplete(character=_pool_names)
    async def unleash(self, interaction: Interaction, character: str = "") -> None:
        async with editing(interaction, PieceEdit(POOLS)) as edit:
            pool = await _find(edit, character, interaction.user)
            held, _ = await dice_in_clashes(edit.session, edit.viewer.game)
            free = free_dice(edit.viewer.game, edit.value, pool, held)
            if pool.dice and not free:
                raise Refusal(f"{pool.name}'s dice are in a clash. Unleash them on its board.")
            rolled = momentum.unleash(pool.name, free, edit.dice)
            change = f"{pool.name} unleashes {dice_count(free)} for {rolled.total}"
            _resize(edit, pool, pool.dice - free, change)
        lines = (
            f"🔥 {bold(pool.name)} UNLEASHES {dice_count(free)}!",
            handful_tiles(rolled),
            f"# +{rolled.total:,}",
            subtext(plain(handful_text(rolled))),
        )
        await announce(interaction, "\n".join(filter(None, lines)))

    @command("End the scene: unspent momentum is lost")
    async def end(self, interaction: Interaction) -> None:
        async with editing(interaction, PieceEdit(POOLS)) as edit:
            had_pools, news = edit.value.pools, await end_scene(edit)
            if (
                not had_pools
                and await SCENES.value_in(edit.session, edit.viewer.game.id) == Scene()
            ):
                raise Refusal("There are no pools here, and no scene to end.")
        await announce(interaction, news)

    @command("Take back the last change to the pools")
    async def undo(self, interaction: Interaction) -> None:
        async with editing(interaction, PieceEdit(POOLS)) as edit:
            author, change = edit.value.changed_by_user_id, await edit.undo()
            if not edit.viewer.controls(author):
                raise Refusal("Only the GM or whoever made the last change can undo it.")
        cards = [_card(edit.value)] if edit.value.pools else []
        await announce(interaction, Reply(f"↩️ Undone: {plain(change)}.", cards))


async def _holders(session: Session, viewer: Viewer, pools: Pools) -> list[Pool]:
    """Every pool, and an empty one for each other character whom the viewer could mean."""
    game, in_game = viewer.game, await character_ids_in(session, viewer.game.id)
    characters = [
        Pool(it.name, it.owner_id, 0, it.id)
        for it in await characters_for(session, viewer)
        if it.id in in_game
        or it.owner_id == viewer.user_id
        or pools.stored(game, Pool(it.name, it.owner_id, 0, it.id))
    ]
    claimed = [pools.stored(game, it) for it in characters]
    others = [it for it in pools.pools if it not in claimed]
    return [replace(it, dice=pools.dice_of(game, it)) for it in characters] + others


async def _find(
    edit: PieceEdit[Pools], typed: str, owner: discord.abc.User, *, create: bool = False
) -> Pool:
    """With no name, the owner's only pool or only character, or else a pool in their own name."""
    viewer, holders = edit.viewer, await _holders(edit.session, edit.viewer, edit.value)
    if owner.id != viewer.user_id:
        holders = [it for it in holders if it.owner_id == owner.id]
    if not typed:
        own = [it for it in holders if it.owner_id == owner.id]
        begun = [it for it in own if it.dice] or [
            it for it in own if edit.value.stored(viewer.game, it)
        ]
        if len(begun) > 1:
            raise Refusal("There are several pools that you could mean. Name one with character:.")
        named = [it for it in own if name_key(it.name) == name_key(display_name(owner))]
        likeliest = begun or named or (own if len(own) == 1 else [])
        pool = likeliest[0] if likeliest else Pool(display_name(owner), owner.id)
    elif not create:
        pool = resolve(viewer, typed, holders, noun="pool", hint="Start one with /momentum gain.")
    else:
        pool = match(viewer, typed, holders) or _new_pool(viewer, typed, owner.id)
    if not _controls(viewer, pool):
        raise Refusal(f"Only {pool.name}'s player or the GM can change that pool.")
    return pool


def _new_pool(viewer: Viewer, typed: str, owner_id: int) -> Pool:
    query = read_query(typed, members=viewer.is_gm and owner_id == viewer.user_id)
    members = members_called(str(query.owner_id)) if query.owner_id else []
    name = query.name or next(map(display_name, members), typed)
    return Pool(clean_name(name), None if query.npc else query.owner_id or owner_id)


def _controls(viewer: Viewer, pool: Pool) -> bool:
    return viewer.controls(pool.owner_id) or (pool.owner_id is None and viewer.may_referee)


def _resize(edit: PieceEdit[Pools], pool: Pool, dice: int, what: str) -> None:
    pools = edit.value.with_dice(edit.viewer.game, pool, dice)
    edit.change(replace(pools, changed_by_user_id=edit.viewer.user_id), what)


def _card(pools: Pools, apart: Sequence[Pool] = ()) -> discord.Embed:
    lines = [f"{gauge(pool.dice)} {bold(pool.name)}" for pool in pools.pools]
    lines += [f"{gauge(it.dice)} {bold(it.name)} · in a clash outside the scene" for it in apart]
    return embed_of("Momentum", lines, colours.PLAY)
