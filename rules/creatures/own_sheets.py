"""Sheets in Ringside's own form, each given the rulebook that fits it best."""

import re
from collections.abc import Iterable

from rules.creatures.draft import Creature, check_count
from rules.refusal import Refusal
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import stat_key
from rules.rulebooks.sheet_text import read_sheets
from rules.rulebooks.stat_habits import is_from_paper

# Where several fit equally well, the first is meant.
_RULEBOOKS = ("d20", "old-school", "cairn", "percentile", "2d6")
_SIGNS = re.compile(
    r"(?im)^[^:\n]{1,60}: *(?:(?:attack|heal|\w+ save) *(?:,|$)|gives \w)|\bHP \d+/\d+ *(?:,|$)"
)


def recognises(text: str) -> bool:
    """Whether it has something that no published layout has, and little that one does."""
    unquoted = re.sub(r"(?im)^Notes:.*", "", text[:20_000])
    is_published = re.search(r"(?i)Armou?r Class|\bHit:|THAC0|\d ?HP,|# ?AT\b", unquoted)
    is_export = text.lstrip().startswith("#") and len(unquoted) < len(text[:20_000])
    is_own = bool(_SIGNS.search(unquoted) or is_export) and not is_published
    return is_own or is_from_paper(unquoted)


def read(text: str, name: str, book: Rulebook | None) -> list[Creature]:
    starts = [found.start() for found in re.finditer(r"(?m)^[ \t]*#", text)]
    check_count(len(starts))
    creatures, lines_above = [], 0
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
        part = text[start:end]
        if re.sub(r"```\w*", "", part).strip():
            creatures.append(_read_one(part, name, book, lines_above))
        lines_above += part.count("\n")
    return creatures


def best_rulebooks(words: Iterable[str], preferred: Rulebook | None) -> list[Rulebook]:
    """Every rulebook, by how many of the words name its stats."""
    keys = set(map(stat_key, words))
    books = [*filter(None, [preferred]), *map(shipped, _RULEBOOKS)]
    return sorted(books, key=lambda book: -len(keys & {*book.stats, *book.tracks}))


def _read_one(text: str, name: str, preferred: Rulebook | None, lines_above: int) -> Creature:
    stats = re.findall(r"(?m)(?:^|,) *([^\W\d]\w*+)[ :=]+(?=[-+\d(]|d\d)", text[:5000])
    books = best_rulebooks(stats, preferred)
    # Any sheet can have stats of its own, so the game's rulebook fits if it has the sheet's track.
    if preferred and stat_key(preferred.first_track) in map(stat_key, stats):
        fits_better = preferred.name in _RULEBOOKS and books[0] is not preferred
        books = books if fits_better and not is_from_paper(text) else [preferred, *books]
    for book in books:
        try:
            return Creature(read_sheets(text, book, name)[0], book.name)
        except Refusal:
            continue
    return Creature(read_sheets("\n" * lines_above + text, books[0], name)[0], books[0].name)
