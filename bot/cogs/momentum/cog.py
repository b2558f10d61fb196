"""The `/momentum` commands."""

from collections.abc import Sequence
from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.initiative import PoolsEdit
from bot.cogs.momentum.holders import find_pool, holders_for, may_change, showable
from bot.cogs.momentum.rendering import gauge
from bot.cogs.momentum.scene import end_scene
from bot.core import colours
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import announce, embed_of
from bot.core.slash import command
from bot.core.text import bold, plain, subtext
from bot.core.transactions import reading
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit
from bot.fight_host.play.posting import carry_on
from bot.play.characters import suggesting_characters
from bot.play.editing import PieceEdit, editing
from rules.clash import momentum
from rules.clash.arithmetic import dice_count, handful_text, handful_tiles
from rules.clash.decisions import GainMomentum
from rules.clash.heroes import MAX_POOL
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.momentum import (
    MAX_POOLS,
    POOLS,
    SCENES,
    ClashHand,
    Pool,
    Pools,
    dice_in_clashes,
    free_dice,
    hands_in_clashes,
)
from storage.viewer import Viewer


@suggesting_characters
async def _pool_names(session: Session, viewer: Viewer) -> list[Pool]:
    pools = await POOLS.value_in(session, viewer.game.id)
    own = [it for it in await holders_for(session, viewer, pools) if may_change(viewer, it)]
    return await showable(session, viewer, pools, own)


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
        async with editing(interaction, PoolsEdit()) as edit:
            pool = await find_pool(edit, character, player or interaction.user, create=True)
            if len(edit.value.pools) >= MAX_POOLS and not edit.value.stored(edit.viewer.game, pool):
                raise Refusal(
                    f"A scene holds at most {MAX_POOLS} pools. /momentum end clears them."
                )
            size = momentum.after_gain(pool.name, pool.dice, dice)
            change = f"{'gains' if dice > 0 else 'loses'} {dice_count(abs(dice))}"
            hands = await hands_in_clashes(edit.session, edit.viewer.game)
            hands = [hand for hand in hands if pool.is_for(hand.pool, edit.viewer.game.gm_ids)]
            clash = await _gain_on_the_board(edit, pool, dice, hands)
            if clash is None:
                _resize(edit, pool, size, f"{pool.name} {change}")
        lines = [f"{bold(pool.name)} {change} of momentum.", gauge(size)]
        if clash:
            lines.append(subtext("That is on the clash's board, and `/clash undo` takes it back."))
        elif hands and dice > 0:
            lines.append(subtext("That waits in the pool. Their clash does not draw on it."))
        await announce(interaction, "\n".join(lines))
        if clash:
            await carry_on(interaction.client, clash, interaction)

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
        async with editing(interaction, PoolsEdit()) as edit:
            pool = await find_pool(edit, character, interaction.user)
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
        async with editing(interaction, PoolsEdit()) as edit:
            had_pools, news = edit.value.pools, await end_scene(edit)
            scene = await SCENES.value_in(edit.session, edit.viewer.game.id)
            if not had_pools and scene == scene.ended():
                raise Refusal("There are no pools here, and no scene to end.")
        await announce(interaction, news)

    @command("Take back the last change to the pools")
    async def undo(self, interaction: Interaction) -> None:
        async with editing(interaction, PoolsEdit()) as edit:
            is_theirs = edit.viewer.controls(edit.value.changed_by_user_id)
            if not is_theirs and await POOLS.last_change(edit.session, edit.piece):
                raise Refusal("Only the GM or whoever made the last change can undo it.")
            what = await edit.undo()
        # A hidden combatant's action may have unleashed the dice.
        change = what if edit.reversals[-1].public else "a change"
        cards = [_card(edit.value)] if edit.value.pools else []
        await announce(interaction, Reply(f"↩️ Undone: {plain(change)}.", cards))


async def _gain_on_the_board(
    edit: PieceEdit[Pools], pool: Pool, dice: int, hands: Sequence[ClashHand]
) -> HostedFight | None:
    """Make the change in the clash that draws on this pool, if any. The pool follows that clash."""
    hand = next((hand for hand in hands if hand.draws_on_pool), None)
    free = pool.dice - sum(hand.pool.dice for hand in hands if hand.is_pooled)
    if hand is None or (dice < 0 and free + dice >= 0):
        return None
    hosted = (await edit.include(FightEdit(hand.fight_id))).hosted
    hosted.decide(GainMomentum(hand.pool.name, dice), edit.viewer.user_id)
    return hosted


def _resize(edit: PieceEdit[Pools], pool: Pool, dice: int, what: str) -> None:
    pools = edit.value.with_dice(edit.viewer.game, pool, dice)
    edit.change(replace(pools, changed_by_user_id=edit.viewer.user_id), what)


def _card(pools: Pools, apart: Sequence[Pool] = ()) -> discord.Embed:
    lines = [f"{gauge(pool.dice)} {bold(pool.name)}" for pool in pools.pools]
    lines += [f"{gauge(it.dice)} {bold(it.name)} · in a clash outside the scene" for it in apart]
    return embed_of("Momentum", lines, colours.PLAY)
