"""Rolls on one of the GM's random tables, for an outcome that calls for it."""

from bot.core.text import bold, clip, plain
from rules.combat.events import TableCalled
from rules.randomness import Dice
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.random_tables import TABLES, LinkedTables
from storage.viewer import Viewer


async def roll_called_table(
    session: Session, viewer: Viewer, call: TableCalled, dice: Dice
) -> tuple[str, bool]:
    """Return the result in a line, and whether only the GM may know it."""
    heading = f"📜 {plain(call.name)}" + f" for {bold(call.who.label)}" * bool(call.who.name)
    table = await TABLES.get(session, viewer.game.id, call.name)
    if table is None:
        return f"{heading}: this game has no table of that name. See `/table import`.", True
    tables = await LinkedTables.load(session, viewer.as_gm(), [table])
    try:
        drawn = tables.draw(table.name, dice)
    except Refusal as refusal:  # As from a deck that is used up.
        return f"{heading}: {plain(str(refusal))}", True
    await tables.save(session)
    return f"{heading}: {plain(clip(drawn.text, 300))}", call.secret or tables.holds_secrets
