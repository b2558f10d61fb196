"""An evening in words. They are Markdown, for a message or for a file."""

from datetime import UTC, datetime
from functools import partial

from bot.core.text import clip, listed, plain
from rules.encounters.game_time import GameTime
from rules.recaps import Kind, Summary, counted_name, fold
from rules.rulebooks.belongings import coin_called
from rules.rulebooks.model import Rulebook
from storage.documents.log_reading import Evening

_OPENINGS: dict[Kind, str] = {
    "time": "⏳ Time passed: ",
    "encounter": "👣 Encounter: ",
    "fight": "⚔️ ",
    "fell": "💀 Fell: ",
    "clue": "🔎 ",
    "cooked": "♨️ Cooked: ",
    "loot": "🎒 Gained: ",
    "rest": "🛏️ ",
    "note": "📝 ",
}
_LONGEST_LINE = 600


def lines_of(
    evening: Evening, time: GameTime, book: Rulebook | None, *, secrets: bool
) -> list[str]:
    return [_line(it, time, book) for it in fold(evening.happenings, secrets=secrets)]


def campaign_file(
    evenings: list[Evening], time: GameTime, book: Rulebook | None, *, secrets: bool
) -> str:
    parts = ["# The story so far"]
    if secrets:
        parts.append("🔒 marks the GM's secrets.")
    for evening in evenings:
        parts.append(f"## {datetime.fromtimestamp(evening.began_at, UTC):%Y-%m-%d}")
        lines = lines_of(evening, time, book, secrets=secrets)
        parts.append("\n".join(f"- {line}" for line in lines))
    return "\n\n".join(parts) + "\n"


def _counted_item(book: Rulebook | None, name: str, count: int) -> str:
    """Word loot as a sheet does: "rope", "1 gp" or "100 gp"."""
    is_coin = book is not None and coin_called(book, name)
    return name if count == 1 and not is_coin else f"{count:,} {name}"


def _line(summary: Summary, time: GameTime, book: Rulebook | None) -> str:
    if summary.kind == "time":
        items = [str(it) for it in time.split(summary.items.total()) if it.amount]
    else:
        counted = partial(_counted_item, book) if summary.kind == "loot" else counted_name
        items = [counted(" ".join(text.split()), count) for text, count in summary.items.items()]
    text = plain(clip(listed(items), _LONGEST_LINE))
    lock = "🔒 " if summary.gm_only else ""
    return f"{lock}{_OPENINGS[summary.kind]}{text}"
