"""Ending the scene, which `/momentum` and `/clash` share."""

from bot.play.editing import PieceEdit
from rules.clash.arithmetic import dice_count
from storage.features.momentum import SCENES, Pools, Scene


async def end_scene(edit: PieceEdit[Pools]) -> str:
    """Gives the news."""
    edit.viewer.require_referee("end the scene")
    lost = dice_count(sum(pool.dice for pool in edit.value.pools))
    edit.change(Pools((), edit.viewer.user_id), "the scene ends")
    (await edit.include(PieceEdit(SCENES))).change(Scene(), edit.what)
    return f"🎬 The scene ends. Unspent momentum lost: {lost}."
