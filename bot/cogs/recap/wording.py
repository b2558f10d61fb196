"""An evening in words. They are Markdown, for a message or for a file."""

from datetime import UTC, datetime

from bot.core.text import clip, listed, plain
from rules.encounters.game_time import GameTime
from rules.recaps import Kind, Summary, counted_name, fold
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


def lines_of(evening: Evening, time: GameTime, *, secrets: bool) -> list[str]:
    return [_line(it, time) for it in fold(evening.happenings, secrets=secrets)]


def campaign_file(evenings: list[Evening], time: GameTime, *, secrets: bool) -> str:
    parts = ["# The story so far"]
    if secrets:
        parts.append("🔒 marks the GM's secrets.")
    for evening in evenings:
        parts.append(f"## {datetime.fromtimestamp(evening.began_at, UTC):%Y-%m-%d}")
        parts.append("\n".join(f"- {line}" for line in lines_of(evening, time, secrets=secrets)))
    return "\n\n".join(parts) + "\n"


def _counted_item(name: str, count: int) -> str:
    """Word loot as a sheet does: "100 gp"."""
    return name if count == 1 else f"{count:,} {name}"


def _line(summary: Summary, time: GameTime) -> str:
    if summary.kind == "time":
        items = [str(it) for it in time.split(summary.items.total()) if it.amount]
    else:
        counted = _counted_item if summary.kind == "loot" else counted_name
        items = [counted(" ".join(text.split()), count) for text, count in summary.items.items()]
    text = plain(clip(listed(items), _LONGEST_LINE))
    lock = "🔒 " if summary.gm_only else ""
    return f"{lock}{_OPENINGS[summary.kind]}{text}"
