"""A table's entries, a page at a time, for previews and `/table show` alike."""

from collections.abc import Container

import discord

from bot.core import colours
from bot.core.replies import embed_of
from bot.core.text import clip, counted, plain
from rules.dice.odds import percent
from rules.tables.model import Table
from storage.features.random_tables import TableInfo

ENTRIES_PER_PAGE = 20
_PAGE_LENGTH = 3000


def summary(card: TableInfo) -> str:
    deck = "" if card.repeats else f" · no repeats, {card.row_count - len(card.drawn):,} left"
    return f"{clip(card.die, 30)} · {counted(card.row_count, 'entry', 'entries')}{deck}"


def entries_embed(table: Table, page: int, drawn: Container[int] = ()) -> discord.Embed:
    """Slow for a big table: call it in a thread."""
    chances, start = table.chances(), page * ENTRIES_PER_PAGE
    entries = dict(enumerate(table.entries[start : start + ENTRIES_PER_PAGE], start))
    uneven = len(set(chances)) > 1
    texts = {index: plain(" / ".join(entry.text.splitlines())) for index, entry in entries.items()}
    fits = sum(len(text.encode()) for text in texts.values()) <= _PAGE_LENGTH
    lines = []
    for index, entry in entries.items():
        text = texts[index] if fits else clip(texts[index], _PAGE_LENGTH // len(entries))
        chance = f" · {percent(float(chances[index]))}" if uneven else ""
        lines.append(f"`{entry.rolls}` {f'~~{text}~~' if index in drawn else text}{chance}")
    return embed_of(table.name, "\n".join(lines), colours.TABLE)
