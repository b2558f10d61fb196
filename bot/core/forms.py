"""Reading what people type into forms."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.core.actions import filled
from bot.core.base import Interaction
from bot.core.controls import Field, text_field
from bot.core.replies import Reply, Upload, whisper
from bot.core.text import clip, plain
from rules.refusal import Refusal
from rules.typed_numbers import whole_number


def number_field(
    label: str, key: str, value: int | None = None, *, hint: str = "", required: bool = True
) -> Field:
    shown = "" if value is None else str(value)
    return text_field(label, key, shown, hint=hint, limit=7, required=required)


def optional_number(interaction: Interaction, key: str, lowest: int, highest: int) -> int | None:
    """The number in the field with this key, which also names it in a refusal."""
    typed = filled(interaction, key).removesuffix("%")
    return whole_number(typed, f"the {key}", (lowest, highest)) if typed else None


def number(interaction: Interaction, key: str, lowest: int, highest: int) -> int:
    found = optional_number(interaction, key, lowest, highest)
    if found is None:
        raise Refusal(f"Give the {key}, as a whole number from {lowest} to {highest}.")
    return found


@asynccontextmanager
async def handing_back(interaction: Interaction, *keys: str) -> AsyncIterator[None]:
    """A form has closed by the time that it is refused, so what was typed comes back as a file."""
    try:
        yield
    except Refusal as refusal:
        typed = "\n\n".join(filter(None, (filled(interaction, key) for key in keys)))
        uploads = [Upload("typed.txt", typed.encode())] if typed else []
        await whisper(interaction, Reply(clip(plain(str(refusal)), 1900), uploads=uploads))
