"""`/table`: a GM's random tables. Other features draw on them through `storage.random_tables`."""

from bot.cogs.table.cog import TableCommands
from bot.core.base import Feature, Topic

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
