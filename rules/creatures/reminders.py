"""Text that the GM applies by hand, in a form that a sheet can hold."""

from collections.abc import Iterable

from rules.names import salvaged_name, shortened
from rules.refusal import Refusal
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet_text import MAX_REMINDER, MAX_REMINDERS, read_sheets

LONGEST_REMINDER = 600
_OVERFLOW = "There is more for the GM in its notes."


def as_reminders(texts: Iterable[str], book: Rulebook) -> tuple[str, ...]:
    """Return each text once, cut short if it is long. The notes have all of it."""
    cleaned = (salvaged_name(text.replace("*", ""), MAX_REMINDER) for text in texts)
    distinct = list(dict.fromkeys(shortened(text, LONGEST_REMINDER) for text in cleaned if text))
    if len(distinct) > MAX_REMINDERS:
        distinct[MAX_REMINDERS - 1 :] = [_OVERFLOW]
    return tuple(text if _reads_back(text, book) else f"By hand, {text}" for text in distinct)


def _reads_back(text: str, book: Rulebook) -> bool:
    """Return False for one such as “Gaze: WIS save”, which a sheet would take for an action."""
    try:
        return read_sheets(f"Reminder: {text}", book, "Creature")[0].reminders == (text,)
    except Refusal:
        return False
