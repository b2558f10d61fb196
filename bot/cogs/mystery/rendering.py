"""What the players' cards and the GM's have in common."""

from collections.abc import Callable, Iterable, Sequence

import discord

from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Row, menu, page_buttons
from bot.core.replies import Reply, Upload, update, whisper
from bot.core.text import DESCRIPTION_LIMIT, bold, clip, fit_lines, listed, paginate, plain, width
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


def embed(
    title: str,
    lines: Iterable[str],
    colour: int,
    *,
    above: str = "",
    pictures: Sequence[Upload] = (),
    limit: int = DESCRIPTION_LIMIT,
) -> discord.Embed:
    """`title` and `above` are plain text, and `lines` are Markdown."""
    text = fit_lines("\n".join(lines).strip().splitlines(), limit)
    card = discord.Embed(title=clip(plain(title), 256), description=text or None, colour=colour)
    if above:
        card.set_author(name=above)
    for picture in pictures:
        card.set_image(url=picture.url)
    return card


def room_beside(others: Iterable[discord.Embed]) -> int:
    taken = sum(width(other.description or "") for other in others)
    return min(DESCRIPTION_LIMIT, _ALL_DESCRIPTIONS - taken)


def one_page(
    lines: Iterable[str], page: int, custom_id: Callable[[int], str]
) -> tuple[list[str], Row]:
    """The lines of a page, or of the last if the list has shrunk, and the buttons to turn it."""
    pages = paginate(lines, _PAGE_LENGTH) or [[]]
    page = max(0, min(page, len(pages) - 1))
    return pages[page], page_buttons(page, len(pages), custom_id)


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
