"""Deleting a game, once its GM has said so twice."""

from bot.cogs.game import transfer
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.clock import now, require_fresh
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import announce, update, whisper
from bot.core.text import mention, subtext
from bot.core.transactions import changing, reading
from rules.refusal import Refusal
from storage.user_data.deleting import delete_game
from storage.user_data.game_files.contents import contents_of

_DOING = "delete this game"


async def ask(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        viewer.require_gm(_DOING)
        held = transfer.described(await contents_of(session, viewer)) or "nothing yet"
    text = f"**Delete the game in <#{viewer.game.id}> for good?** It holds {held}.\n" + subtext(
        "Its NPCs, wounds, gear, tables, timers, mysteries, fights, saved rolls, GMs and links "
        "all go, and `/undo` cannot bring them back. Players keep their builds and ratings, "
        "and messages stay in the channel."
    )
    row = [
        button("Export first", _export.id(), "primary"),
        button("Delete for good", _delete.id(viewer.game.id, int(now())), "danger"),
        button("Keep it", _keep.id()),
    ]
    await whisper(interaction, Reply(text, rows=[row]))


_export = action("game.export")(transfer.send_export)


@action("game.keep")
async def _keep(interaction: Interaction) -> None:
    await update(interaction, "The game stays as it is.")


@action("game.delete")
async def _delete(interaction: Interaction, game_id: int, asked_at: int) -> None:
    require_fresh(asked_at, "/game delete")
    async with changing(interaction, game_id) as (session, viewer):
        if viewer.game.id != game_id:
            raise Refusal("That channel has been linked to another game since, so nothing changed.")
        viewer.require_gm(_DOING)
        await delete_game(session, viewer.game)
    await interaction.client.database.empty_write_ahead_log()
    await update(interaction, "Deleted.")
    await announce(interaction, f"🗑️ {mention(viewer.user_id)} deleted the game in <#{game_id}>.")
