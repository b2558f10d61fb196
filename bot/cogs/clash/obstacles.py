"""A hero's roll against an opposing force, outside any clash."""

from bot.cogs.hero import saved_or_ready_made
from bot.core.base import Interaction
from bot.core.slash import Choices, choices
from bot.core.text import bold, plain, subtext
from bot.core.transactions import reading
from bot.play.last_rolls import note_unlogged_roll
from rules.clash.arithmetic import roll_off_text
from rules.clash.contest import roll_off
from rules.clash.decisions import Answer
from rules.clash.heroes import Hero
from rules.clash.legality import check_sheet_allows
from rules.names import clean_name, find_named
from rules.refusal import Refusal
from storage.characters import require_control


async def face_obstacle(
    interaction: Interaction, typed_hero: str, typed: Answer, obstacle: str, die: int
) -> str:
    """The account of the roll. The names in `typed` may be partial."""
    hero = await _hero(interaction, typed_hero)
    effort = Answer(
        find_named(typed.trait, hero.traits, noun="trait") if typed.trait else None,
        typed.knacks,
        find_named(typed.external, hero.external, noun="external trait")
        if typed.external
        else None,
    )
    check_sheet_allows(hero, effort)
    obstacle = clean_name(obstacle)
    note_unlogged_roll(interaction)
    roll = roll_off(hero, effort, die, interaction.client.dice)
    result = (
        f"💥 {bold(hero.name)} overcomes" if roll.won else f"💨 {bold(hero.name)} is stopped by"
    )
    score = f"{roll.effort.total} against {roll.resistance.total}"
    return f"{result} {bold(obstacle)}: {score}.\n{subtext(plain(roll_off_text(roll, obstacle)))}"


async def suggest_traits(interaction: Interaction, typed: str) -> Choices:
    hero = await _hero_so_far(interaction)
    return choices(typed, hero.traits if hero else ())


async def suggest_external(interaction: Interaction, typed: str) -> Choices:
    hero = await _hero_so_far(interaction)
    return choices(typed, hero.external if hero else ())


async def _hero_so_far(interaction: Interaction) -> Hero | None:
    try:
        return await _hero(interaction, interaction.namespace.hero or "")
    except Refusal:
        return None


async def _hero(interaction: Interaction, typed: str) -> Hero:
    async with reading(interaction) as (session, viewer):
        found = await saved_or_ready_made(session, viewer, typed)
    if isinstance(found, Hero):
        return found
    require_control(viewer, found.character)
    return found.sheet
