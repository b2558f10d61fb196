"""What the players' cards and the GM's have in common."""

from collections.abc import Callable, Iterable
from typing import Any

import discord

from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Row, menu, page_of
from bot.core.messages import Reply
from bot.core.replies import embed_of, update, whisper
from bot.core.text import DESCRIPTION_LIMIT, bold, clip, listed, paginate, width
from rules.mystery.board import KnownLead
from rules.mystery.model import Kind, Lead

EMOJI: dict[Kind, str] = {"person": "👤", "place": "📍", "thing": "📦"}

_PAGE_LENGTH = 2000
# Discord allows a message's embeds 6,000 characters, with their titles and footers.
_ALL_DESCRIPTIONS = 5400


def named(lead: Lead | KnownLead) -> str:
    return f"{EMOJI[lead.kind]} {bold(lead.name)}"


def arrow_to(leads: Iterable[Lead | KnownLead]) -> str:
    names = listed([bold(lead.name) for lead in leads])
    return f" → {names}" if names else ""


def embed(title: str, lines: Iterable[str], colour: int, **options: Any) -> discord.Embed:
    """Like `embed_of`, but a long item may be cut at any of its own line breaks."""
    return embed_of(title, "\n".join(lines).strip().splitlines(), colour, **options)


def room_beside(others: Iterable[discord.Embed]) -> int:
    taken = sum(width(other.description or "") for other in others)
    return min(DESCRIPTION_LIMIT, _ALL_DESCRIPTIONS - taken)


def one_page(
    lines: Iterable[str], page: int, custom_id: Callable[[int], str]
) -> tuple[list[str], Row]:
    """Like `page_of`, for lines of uneven length."""
    [shown], turning = page_of(paginate(lines, _PAGE_LENGTH) or [[]], 1, page, custom_id)
    return shown, turning


def lead_menus(
    options: Iterable[discord.SelectOption], custom_id: Callable[[int], str]
) -> list[Row]:
    """In order of name. Three menus hold every lead that a mystery can have."""
    options = sorted(options, key=lambda it: it.label.casefold())
    rows: list[Row] = []
    for start in range(0, len(options), MENU_LIMIT):
        some = options[start : start + MENU_LIMIT]
        span = f"{clip(some[0].label, 20)} to {clip(some[-1].label, 20)}"
        prompt = "Look at a lead" if len(options) <= MENU_LIMIT else f"Leads: {span}"
        rows.append([menu(prompt, custom_id(start), some)])
    return rows


async def privately(interaction: Interaction, reply: Reply) -> None:
    """In place of the pressed message if that is private, and otherwise as a new one."""
    in_private = interaction.message is not None and interaction.message.flags.ephemeral
    await (update if in_private else whisper)(interaction, reply)
