"""Finding heroes, and judging one against a game's budget and approvals."""

from dataclasses import dataclass

from bot.play.characters import UNSAVED, find_character, with_ready_made
from bot.play.sheet_commands import CharacterSheet, NamedSheetCommands
from rules.clash.heroes import Hero
from rules.clash.powers import Power
from rules.clash.ready_made import READY_MADE
from rules.clash.sheets import read_hero
from storage.characters import Character
from storage.engine.database import Session
from storage.features.heroes import APPROVALS, BUDGETS, HERO_SHEETS
from storage.viewer import Viewer


@dataclass(frozen=True, slots=True)
class Verdict:
    """What one game makes of a hero."""

    excesses: tuple[str, ...] = ()
    unapproved: tuple[Power, ...] = ()


def renamed(hero: Hero, name: str) -> Hero:
    return hero.model_copy(update={"name": name})


_READY_MADE = {hero.name: hero for hero in READY_MADE}
HEROES = NamedSheetCommands(
    HERO_SHEETS,
    read=read_hero,
    write=lambda hero: hero.model_dump(mode="json"),
    renamed=renamed,
)


async def judge(session: Session, viewer: Viewer, entry: CharacterSheet[Hero]) -> Verdict:
    """An NPC has no budget and needs no approval."""
    if entry.character.is_npc:
        return Verdict()
    stored = await APPROVALS.get(session, viewer.game.id, entry.character.id)
    approved = stored.value.powers if stored else ()
    return Verdict(
        tuple((await BUDGETS.value_in(session, viewer.game.id)).excesses(entry.sheet)),
        tuple(power for power in entry.sheet.powers if power not in approved),
    )


async def saved_or_ready_made(
    session: Session, viewer: Viewer, typed: str
) -> CharacterSheet[Hero] | Hero:
    among = await every_hero(session, viewer)
    found = await find_character(session, viewer, typed, among, noun="hero", hint="See /hero list.")
    return _READY_MADE[found.name] if found.id == UNSAVED else await HEROES.entry(session, found)


async def every_hero(session: Session, viewer: Viewer) -> list[Character]:
    return with_ready_made(await HEROES.characters(session, viewer), _READY_MADE)
