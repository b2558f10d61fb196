"""Finding heroes, and judging one against a game's budget and approvals."""

from dataclasses import dataclass

from bot.play.sheet_commands import CharacterSheet, NamedSheetCommands
from rules.clash.budget import Budget
from rules.clash.heroes import Hero
from rules.clash.powers import Power
from rules.clash.ready_made import READY_MADE
from rules.clash.sheets import read_hero
from rules.names import find_named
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


HEROES = NamedSheetCommands(
    HERO_SHEETS,
    read=read_hero,
    write=lambda hero: hero.model_dump(mode="json"),
    renamed=renamed,
)


async def budget_of(session: Session, viewer: Viewer) -> Budget:
    piece = await BUDGETS.get(session, viewer.game.id)
    return piece.value if piece else Budget()


async def judge(session: Session, viewer: Viewer, entry: CharacterSheet[Hero]) -> Verdict:
    """An NPC has no budget and needs no approval."""
    if entry.character.is_npc:
        return Verdict()
    stored = await APPROVALS.get(session, viewer.game.id, entry.character.id)
    approved = stored.value.powers if stored else ()
    return Verdict(
        tuple((await budget_of(session, viewer)).excesses(entry.sheet)),
        tuple(power for power in entry.sheet.powers if power not in approved),
    )


async def saved_or_ready_made(
    session: Session, viewer: Viewer, typed: str, *, own: bool = False
) -> CharacterSheet[Hero] | Hero:
    """A saved hero wins a tie with a ready-made one."""
    candidates: list[Character | Hero] = [
        *await HEROES.characters(session, viewer, own=own),
        *READY_MADE,
    ]
    found = find_named(typed, candidates, lambda it: it.name, noun="hero", hint="See /hero list.")
    return found if isinstance(found, Hero) else await HEROES.entry(session, found)


async def every_name(session: Session, viewer: Viewer, *, own: bool = False) -> list[str]:
    return [*await HEROES.names(session, viewer, own=own), *(hero.name for hero in READY_MADE)]
