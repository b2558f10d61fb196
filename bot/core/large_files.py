"""Files that may be too large for one upload, sent and taken in numbered parts as 7-Zip does."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import discord

from bot.core.base import Interaction
from bot.core.messages import Reply, Upload
from bot.core.replies import acknowledge, whisper
from bot.core.slash import download
from rules.refusal import Refusal
from storage.engine.workers import FairQueue

PART_BYTES = 10_000_000
"""Within what Discord lets any member upload."""
MAX_PARTS = 8

_ONE_AT_A_TIME = FairQueue()


@asynccontextmanager
async def heavy_work(interaction: Interaction) -> AsyncIterator[None]:
    """Takes turns at work on a whole game or a whole user, which may need much memory."""
    if _ONE_AT_A_TIME.busy:
        await acknowledge(interaction)
    async with _ONE_AT_A_TIME.turn():
        yield


async def whisper_file(interaction: Interaction, text: str, name: str, content: bytes) -> None:
    starts = range(0, len(content), PART_BYTES)
    if len(starts) > MAX_PARTS:
        raise Refusal(f"That would be a file of over {MAX_PARTS * PART_BYTES // 10**6} MB.")
    if len(starts) == 1:
        await whisper(interaction, Reply(text, uploads=[Upload(name, content)]))
        return
    await whisper(interaction, f"{text}\nIt comes in {len(starts)} parts. Keep them all.")
    for number, start in enumerate(starts, 1):
        part = Upload(f"{name}.{number:03}", content[start : start + PART_BYTES])
        await whisper(interaction, Reply(uploads=[part]))


async def download_parts(parts: Sequence[discord.Attachment]) -> bytes:
    """They may be attached in any order."""
    if sum(part.size for part in parts) > MAX_PARTS * PART_BYTES:
        raise Refusal(f"That is larger than the limit of {MAX_PARTS * PART_BYTES // 10**6} MB.")
    in_order = sorted(parts, key=lambda part: part.filename.rpartition(".")[2])
    return b"".join([await download(part, part.size) for part in in_order])
