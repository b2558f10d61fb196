"""Rolls saved by name: finding, suggesting, listing and forgetting them."""

from contextlib import suppress

from discord import app_commands

from bot.cogs.roll.secrecy import secrecy_in
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu, option
from bot.core.messages import Reply
from bot.core.replies import embed_of, update
from bot.core.slash import Choices, suggesting
from bot.core.text import DESCRIPTION_LIMIT, bold, clip, fit_lines, plain, width
from bot.core.transactions import changing, reading
from bot.play.named_dice import named_dice
from rules.dice import parse_requests
from rules.names import clean_name, name_key
from rules.refusal import Refusal
from storage.engine.database import Session
from storage.features.rolls import Notation, forget_roll, saved_rolls
from storage.viewer import Viewer

MAX_NAME_LENGTH = 40
PANEL_WORDS = ("saved", "help")
CHEAT_SHEET = """\
**Add up** `2d6+3` `d%` `4dF`
**Keep** `d20+5 adv` `4d6kh3`
**Explode** `d8!` `d10!>=9`
**Reroll** `2d6ro1` `2d6rr<3`
**Count successes** `8d10>=7`
**Repeat** `6x 4d6k3` `d20; 2d6`
**Beat a number** `d20+5 vs 15`
**Label** `d20+2 # Stealth`

Add `save_as:` to keep a roll, then use its name: `Longsword adv`.
`/roll dice:saved` lists yours."""


async def look_up(interaction: Interaction, typed: str) -> Notation:
    """The typed dice, with any saved rolls and stats filled in. No name reads as dice."""
    try:
        parse_requests(typed)
    except Refusal:
        async with reading(interaction) as (session, viewer):
            return await named_dice(session, viewer, typed)
    return Notation(typed)


def read_name(typed: str) -> str:
    name = clean_name(typed, limit=MAX_NAME_LENGTH)
    if name_key(name) in PANEL_WORDS or _is_dice(name):
        raise Refusal(f"“{name}” already means something to /roll. Try a name like Longsword.")
    return name


def _is_dice(typed: str) -> bool:
    with suppress(Refusal):
        return bool(parse_requests(typed))
    return False


async def _names(session: Session, viewer: Viewer) -> list[str]:
    return [roll.name for roll in await saved_rolls(session, viewer)]


async def suggest_dice(interaction: Interaction, typed: str) -> Choices:
    """Enter picks the first suggestion, so dice that were typed out must suggest themselves."""
    text = typed.strip()
    itself = [app_commands.Choice(name=text, value=text)] if width(text) <= 100 else []
    if _is_dice(typed):
        return itself
    names = await suggesting(_names)(interaction, typed)
    # A saved roll's name alone would be rolled in public.
    return [*itself, *names][:MENU_LIMIT] if secrecy_in(typed)[1] else names


def panel(rolls: list[Notation]) -> Reply:
    embeds = [embed_of("🎲 Dice", CHEAT_SHEET, colours.TABLE)]
    if not rolls:
        return Reply(embeds=embeds)
    lines = [f"{bold(roll.name)} {plain(clip(roll.typed, 60))}" for roll in rolls]
    listing = fit_lines(lines, DESCRIPTION_LIMIT)
    embeds.append(embed_of("Your saved rolls", listing, colours.TABLE))
    options = [option(roll.name, roll.name, roll.typed) for roll in rolls]
    return Reply(embeds=embeds, rows=[[menu("Forget a roll…", _forget.id(), options)]])


@action("roll.forget")
async def _forget(interaction: Interaction) -> None:
    async with changing(interaction) as (session, viewer):
        left = await forget_roll(session, viewer, chosen(interaction)[0])
    await update(interaction, panel(left))
