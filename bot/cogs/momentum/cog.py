"""The `/momentum` commands."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.momentum.gauge import gauge
from bot.core import colours
from bot.core.base import Interaction
from bot.core.replies import Reply, announce
from bot.core.slash import command, suggesting
from bot.core.text import DESCRIPTION_LIMIT, bold, fit_lines, plain, subtext
from bot.core.transactions import changing, reading
from rules.clash import momentum
from rules.clash.arithmetic import dice_count, handful_text, handful_tiles
from rules.clash.heroes import MAX_POOL
from rules.names import clean_name
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.momentum import POOLS, Pool, Pools, piece_of, pools_of, set_pool
from storage.viewer import Viewer


@suggesting
async def _pool_names(session: Session, viewer: Viewer) -> list[str]:
    pools = (await pools_of(session, viewer)).pools
    return [pool.name for pool in pools if viewer.controls(pool.owner_user_id)]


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
        owner = player or interaction.user
        async with changing(interaction) as (session, viewer):
            piece = await piece_of(session, viewer)
            pool = None if character else piece.value.only_one_of(owner.id)
            if pool is None:
                name = clean_name(character or owner.display_name)
                pool = piece.value.exactly(name) or Pool(name, owner.id)
            size = momentum.after_gain(pool.name, pool.dice, dice)
            change = f"{'gains' if dice > 0 else 'loses'} {dice_count(abs(dice))}"
            await set_pool(session, viewer, piece, pool, size, f"{pool.name} {change}")
        await announce(interaction, f"{bold(pool.name)} {change} of momentum.\n{gauge(size)}")

    @command("Show every momentum pool in this scene")
    async def show(self, interaction: Interaction) -> None:
        async with reading(interaction) as (session, viewer):
            pools = await pools_of(session, viewer)
        if not pools.pools:
            raise Refusal("Nobody has momentum in this scene. Start with /momentum gain.")
        await announce(interaction, Reply(embeds=[_card(pools)]))

    @command("Roll a whole pool as d6s, and empty it")
    @app_commands.describe(character="Whose pool; your own if left out")
    @app_commands.autocomplete(character=_pool_names)
    async def unleash(self, interaction: Interaction, character: str = "") -> None:
        async with changing(interaction) as (session, viewer):
            piece = await piece_of(session, viewer)
            pools = piece.value
            pool = pools.named(character) if character else pools.only_one_of(viewer.user_id)
            if pool is None:
                raise Refusal("You have no pool in this scene. Start one with /momentum gain.")
            rolled = momentum.unleash(pool.name, pool.dice, interaction.client.dice)
            change = f"{pool.name} unleashes {dice_count(pool.dice)} for {rolled.total}"
            await set_pool(session, viewer, piece, pool, 0, change)
        lines = (
            f"🔥 {bold(pool.name)} UNLEASHES {dice_count(pool.dice)}!",
            handful_tiles(rolled),
            f"# +{rolled.total:,}",
            subtext(plain(handful_text(rolled))),
        )
        await announce(interaction, "\n".join(filter(None, lines)))

    @command("End the scene: unspent momentum is lost")
    async def end(self, interaction: Interaction) -> None:
        async with changing(interaction) as (session, viewer):
            if viewer.game.gm_ids:
                viewer.require_gm("end the scene")
            piece = await piece_of(session, viewer)
            if not piece.value.pools:
                raise Refusal("There are no pools here. For a clash's scene, use /clash scene.")
            await POOLS.save(session, piece, Pools((), viewer.user_id), undo="the scene ends")
        lost = sum(pool.dice for pool in piece.value.pools)
        await announce(
            interaction, f"🎬 The scene ends. Unspent momentum lost: {dice_count(lost)}."
        )

    @command("Take back the last change to the pools")
    async def undo(self, interaction: Interaction) -> None:
        async with changing(interaction) as (session, viewer):
            piece = await piece_of(session, viewer)
            author = piece.value.changed_by_user_id
            piece, change = await POOLS.undo(session, piece)
            if not viewer.controls(author):
                raise Refusal("Only the GM or whoever made the last change can undo it.")
        cards = [_card(piece.value)] if piece.value.pools else []
        await announce(interaction, Reply(f"↩️ Undone: {plain(change)}.", cards))


def _card(pools: Pools) -> discord.Embed:
    lines = [f"{gauge(pool.dice)} {bold(pool.name)}" for pool in pools.pools]
    return discord.Embed(
        title="Momentum", description=fit_lines(lines, DESCRIPTION_LIMIT), colour=colours.PLAY
    )
