"""Whom a percentile attack is aimed at."""

from dataclasses import dataclass

from rules.initiative.state import Combatant
from rules.kit.gear import Loadout
from rules.names import clean_name, name_key
from rules.randomness import Dice, pick
from rules.refusal import Refusal
from storage.characters import Character
from storage.engine.database import Session
from storage.features.gear import LOADOUTS
from storage.features.trackers import TRACKERS
from storage.viewer import Viewer


@dataclass(frozen=True, slots=True)
class Target:
    """A character, or only a name, which may be ""."""

    name: str
    character: Character | None = None
    loadout: Loadout = Loadout()  # noqa: RUF009

    @property
    def is_players(self) -> bool:
        return self.character is not None and not self.character.is_npc


async def _equipped(session: Session, viewer: Viewer) -> list[Target]:
    """Everyone with gear in the game, NPCs too, whoever is asking."""
    found = await LOADOUTS.progress.in_game(session, viewer.as_gm())
    return [Target(character.name, character, stored.value) for character, stored in found]


async def combatants(session: Session, viewer: Viewer) -> list[Combatant]:
    """Everyone on the game's tracker, hidden or not."""
    tracker = await TRACKERS.get(session, viewer.game.id)
    return tracker.value.seen(secrets=True) if tracker else []


async def target_names(session: Session, viewer: Viewer) -> list[str]:
    """A player is offered an NPC only once the table has seen it, in a shot or on the tracker.

    An attack names its target in public, so not even the GM is offered a hidden combatant.
    """
    tracked = [it.name for it in await combatants(session, viewer) if not it.hidden]
    equipped = await _equipped(session, viewer)
    return tracked + [
        it.name for it in equipped if viewer.is_gm or it.is_players or it.loadout.seen
    ]


async def aim_at(
    session: Session, viewer: Viewer, dice: Dice, typed: str, *, at_random: bool
) -> Target:
    if at_random:
        return await _one_of_group(session, viewer, dice, typed)
    return await _named(session, viewer, typed)


async def _named(session: Session, viewer: Viewer, typed: str) -> Target:
    """Only a whole name counts, so "Orc" never hits the Orc chief, nor gives him away."""
    if not typed.strip():
        return Target("")
    name = clean_name(typed)
    named = (it for it in await _equipped(session, viewer) if name_key(it.name) == name_key(name))
    return next(named, Target(name))


async def target_with_id(session: Session, viewer: Viewer, character_id: int | None) -> Target:
    equipped = await _equipped(session, viewer)
    found = (it for it in equipped if it.character and it.character.id == character_id)
    return next(found, Target(""))


async def _one_of_group(session: Session, viewer: Viewer, dice: Dice, typed: str) -> Target:
    """One of a packed group: the names typed with commas between, or else the whole party."""
    names = [clean_name(it) for it in typed.split(",") if it.strip()]
    if len(names) < 2:
        party = await _party(session, viewer)
        names = party + [it for it in names if name_key(it) not in map(name_key, party)]
    if not names:
        raise Refusal("Who is in the packed group? Give their names as the target, with commas.")
    return await _named(session, viewer, pick(dice, names))


async def _party(session: Session, viewer: Viewer) -> list[str]:
    tracked = [
        it.name
        for it in await combatants(session, viewer)
        if it.owner_user_id and not it.hidden and (it.hp is None or it.hp > 0)
    ]
    return tracked or [it.name for it in await _equipped(session, viewer) if it.is_players]
