"""Whom a percentile attack is aimed at."""

import re
from dataclasses import dataclass, replace
from functools import partial

from bot.core.members import display_name, members_called
from bot.play.characters import match, read_query
from bot.play.participants import Participant, Participants
from rules.groups import split_list
from rules.initiative.state import Combatant
from rules.kit.attacks import Defence
from rules.kit.gear import Loadout, with_sheet
from rules.names import clean_name, name_key
from rules.randomness import Dice, pick
from rules.refusal import Refusal
from storage.characters import Character
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.gear import LOADOUTS
from storage.features.trackers import TRACKERS
from storage.viewer import Viewer

_COPY = re.compile(r"(.+) [0-9]{1,4}")


@dataclass(frozen=True, slots=True)
class Target:
    """A character, a copy of one, or only a name, which may be ""."""

    name: str
    character: Character | None = None
    """None for a copy, whose wounds are its own."""
    loadout: Loadout = Loadout()  # noqa: RUF009
    is_copy: bool = False
    who: Participant | None = None
    """Whom harm lands on."""
    is_secret: bool = False
    """Whether the table may not know their numbers."""
    defence: Defence | None = None
    """From their sheet."""

    @property
    def soak(self) -> Defence:
        return self.defence or Defence(self.loadout.toughness, self.loadout.armour)

    @property
    def owner_id(self) -> int | None:
        return self.character.owner_id if self.character else None


async def combatants(session: Session, viewer: Viewer) -> list[Combatant]:
    """Everyone on the game's tracker, hidden or not."""
    return (await TRACKERS.value_in(session, viewer.game.id)).seen(secrets=True)


async def targets_in_view(session: Session, viewer: Viewer) -> list[Combatant | Target]:
    """A player is offered an NPC only once the table has seen it, in a shot or on the tracker.

    An attack names its target in public, so not even the GM is offered a hidden combatant.
    """
    tracked = [it for it in await combatants(session, viewer) if not it.hidden]
    return [*tracked, *(it for it in await _equipped(session, viewer) if _is_known(viewer, it))]


async def aim_at(
    session: Session, viewer: Viewer, dice: Dice, typed: str, *, at_random: bool
) -> Target:
    """`at_random` picks one of a packed group: a list of names, or else of the whole party."""
    equipped = await _equipped(session, viewer)
    tracked = [it for it in await combatants(session, viewer) if viewer.is_gm or not it.hidden]
    if not at_random:
        return _named(viewer, typed, equipped, tracked) if typed.strip() else Target("")
    group = [_named(viewer, it, equipped, tracked) for it in split_list(typed, ())]
    if len(group) < 2:
        standing = [_of_combatant(it, equipped) for it in tracked if it.owner_id and not it.is_down]
        party = standing or [it for it in equipped if it.owner_id]
        names = {name_key(it.name) for it in party}
        group = party + [it for it in group if name_key(it.name) not in names]
    if not group:
        raise Refusal("Who is in the packed group? Give their names as the target, with commas.")
    return pick(dice, group)


async def with_participant(
    session: Session, viewer: Viewer, people: Participants, target: Target
) -> Target:
    """With their place in the tracker or their sheet, and the numbers on that."""
    seen = sorted(people.tracker.seen(secrets=viewer.is_gm), key=lambda it: it.hidden)
    fitting = (it for it in seen if not target.character or it.owner_id == target.owner_id)
    who, character = None, target.character
    if combatant := next(
        (it for it in fitting if name_key(it.name) == name_key(target.name)), None
    ):
        who = Participant.of(combatant)
        if character and not who.character_id:
            who = replace(who, character_id=character.id)
        await people.read(session, [who.character_id])
    elif people.book and not (character or target.is_copy):
        sheeted = [it for it, _ in await SHEETS.in_game(session, viewer)]
        character = next((it for it in sheeted if name_key(it.name) == name_key(target.name)), None)
    if who is None and character:
        who = await people.with_character(session, character)
    if who is None:
        return replace(target, is_secret=target.is_copy)
    loadout = target.loadout
    if people.book and people.saved_sheet(who.character_id):
        loadout = with_sheet(loadout, people.book, people.sheet(who))
    return replace(
        target, who=who, is_secret=who.is_secret, defence=Defence(loadout.toughness, loadout.armour)
    )


async def target_with_id(session: Session, viewer: Viewer, character_id: int | None) -> Target:
    return _with_id(await _equipped(session, viewer), character_id) or Target("")


async def _equipped(session: Session, viewer: Viewer) -> list[Target]:
    """Everyone with gear in the game, NPCs too, whoever is asking."""
    found = await LOADOUTS.in_game(session, viewer.as_gm())
    return [Target(character.name, character, stored.value) for character, stored in found]


def _is_known(viewer: Viewer, target: Target) -> bool:
    return bool(viewer.is_gm or target.owner_id or target.loadout.seen)


def _named(viewer: Viewer, typed: str, equipped: list[Target], tracked: list[Combatant]) -> Target:
    """Only a whole name counts, so "Orc" never hits the Orc chief, nor gives him away."""
    typed = clean_name(typed)
    among = equipped + [
        it for it in (_of_combatant(one, equipped) for one in tracked) if it.loadout != Loadout()
    ]
    if found := match(viewer, typed, among, likelier=partial(_is_known, viewer)):
        return found
    if combatant := match(viewer, typed, tracked, likelier=lambda it: not it.hidden):
        return Target(combatant.name)
    query = read_query(typed, members=False)
    members = members_called(str(query.owner_id)) if query.owner_id else []
    name = query.name or next(map(display_name, members), typed)
    numbered = _COPY.fullmatch(name)
    return _copy(name, _npc_called(equipped, numbered[1]) if numbered else None)


def _of_combatant(combatant: Combatant, equipped: list[Target]) -> Target:
    """One who joined before their creature was saved is known by their kind."""
    name, kind = combatant.name, name_key(combatant.kind)
    same = (it for it in equipped if (it.owner_id, name_key(it.name)) == (combatant.owner_id, kind))
    original = _with_id(equipped, combatant.character_id) or next(same, None)
    if original and (original.owner_id or name_key(original.name) == name_key(name)):
        return replace(original, name=name)
    return _copy(name, original)


def _copy(name: str, original: Target | None) -> Target:
    return Target(name, None, original.loadout, is_copy=True) if original else Target(name)


def _npc_called(equipped: list[Target], name: str) -> Target | None:
    return next(
        (it for it in equipped if not it.owner_id and name_key(it.name) == name_key(name)), None
    )


def _with_id(equipped: list[Target], character_id: int | None) -> Target | None:
    return next((it for it in equipped if it.character and it.character.id == character_id), None)
