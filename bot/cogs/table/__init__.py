"""`/table`: a GM's random tables. Other features draw on them through `storage.features`."""

from bot.cogs.table.cog import TableCommands
from bot.cogs.table.importing import ask_for_paste
from bot.cogs.table.rolling import roll
from bot.core.base import Feature, Interaction, Topic

__all__ = ["FEATURE", "ask_for_paste", "roll_on_table"]


async def roll_on_table(interaction: Interaction, table_id: int) -> None:
    """Once, in private."""
    await roll.handler(interaction, table_id, 1, True)


FEATURE = Feature(
    cogs=[TableCommands],
    topic=Topic(
        "Random tables",
        "📜",
        "Bring your own tables, and roll on them",
        "The GM brings tables in with `/table import`: attach a file (Markdown, CSV, text, or an "
        "export from Foundry or Roll20), or attach nothing and paste. Dice in an entry, as in "
        "“2d4 wolves”, are rolled, and `[[Weather]]` rolls on the table of that name. "
        "Players see only the tables that the GM shares.",
    ),
)
