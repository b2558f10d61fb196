"""Ending the scene, which `/momentum` and `/clash` share."""

from bot.play.editing import PieceEdit
from rules.clash.arithmetic import dice_count
from storage.features.momentum import SCENES, Pools, dice_in_clashes, free_dice


async def end_scene(edit: PieceEdit[Pools]) -> str:
    """Gives the news."""
    edit.viewer.require_referee("end the scene")
    game, pools = edit.viewer.game, edit.value
    held, _ = await dice_in_clashes(edit.session, game)
    lost = sum(free_dice(game, pools, pool, held) for pool in pools.pools)
    edit.change(Pools((), edit.viewer.user_id), "the scene ends")
    scene = await edit.include(PieceEdit(SCENES))
    scene.change(scene.value.ended(), edit.what)
    news = f"🎬 The scene ends. Unspent momentum lost: {dice_count(lost)}."
    if staying := sum(pool.dice for pool in held):
        news += f" What is in a clash stays until that ends: {dice_count(staying)}."
    return news
