"""`/study`: advancing from a grimoire, or by any project that the GM defines."""

from bot.cogs.study.cog import StudyCommands
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[StudyCommands],
    topic=Topic(
        "Study",
        "📖",
        "Learning from a grimoire, with no teacher",
        "`/study start` begins a project. Its card logs hours, rolls the tests and ticks off "
        "components, and the GM confirms the ritual there.",
    ),
)
