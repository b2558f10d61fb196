"""Who acts, and at whom, from what someone typed. Every route to an action finds them here."""

import re
from dataclasses import dataclass

from bot.core.members import display_name, members_called
from bot.play.characters import match, read_query, resolve
from bot.play.fights import load_fight
from bot.play.sheets import played_character
from rules.combat.state import Combatant
from rules.groups import split_list
from rules.names import clean_name, name_key
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.action_text import MAX_TARGETS
from rules.sides import ENEMIES, PARTY, side_key
from rules.tables.creatures import plurals
from storage.characters import Character
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.combat import StoredFight
from storage.features.gear import LOADOUTS
from storage.viewer import Viewer

_COPY = re.compile(r"(.+) [0-9]{1,4}")

Known = Combatant | Character


@dataclass(slots=True)
class Cast:
    """Everyone in a game, as one viewer may name them. Without `dice`, nothing is rolled."""

    session: Session
    viewer: Viewer
    stored: StoredFight
    dice: Dice | None = None

    async def known(self, *, unseen_too: bool = False) -> list[Known]:
        """A player knows of an NPC outside the tracker only once it has been in a shot."""
        session, viewer, stored = self.session, self.viewer, self.stored
        geared = await LOADOUTS.in_game(session, viewer.as_gm())
        await stored.read(session, (character.id for character, _ in geared))
        others = {
            character
            for character, loadout in geared
            if viewer.is_gm or unseen_too or character.owner_id or loadout.value.seen
        }
        others.update(await SHEETS.characters(session, viewer))
        tracked = stored.tracker.seen(secrets=viewer.is_gm)
        present = {each.character_id for each in tracked}
        absent = (each for each in others if each.id not in present)
        return [*tracked, *sorted(absent, key=lambda character: character.id)]

    async def actor(self, typed: str = "") -> Combatant:
        """With no name, it is whoever is up if they are the viewer's, or else whom they play."""
        viewer = self.viewer
        actor = await (self._named(typed, "character") if typed else self.usual_actor())
        if actor is None:
            raise Refusal("Who acts? Name them, or make a character with /character create.")
        is_lent = self.stored.tracker.is_played_by(viewer.user_id, actor.owner_id)
        if not (
            viewer.controls(actor.owner_id) or (actor.number and (viewer.may_referee or is_lent))
        ):
            allowed = "their player or the GM" if actor.owner_id else "the GM"
            raise Refusal(f"Only {allowed} can act for {actor.name}.")
        return actor

    async def usual_actor(self) -> Combatant | None:
        viewer, acting = self.viewer, self.stored.tracker.acting
        is_theirs = acting and self.stored.tracker.is_played_by(viewer.user_id, acting.owner_id)
        if acting and (is_theirs or (viewer.is_gm and not acting.owner_id)):
            return await self._ready(acting)
        return await self.played_by(viewer.user_id)

    async def played_by(self, user_id: int) -> Combatant | None:
        played = await played_character(self.session, Viewer(user_id, self.viewer.game))
        return await self._ready(played) if played else None

    async def bodies_of(self, character: Character) -> list[Combatant]:
        """Return a character's combatants, or else the one who stands for them outside."""
        await self.stored.read(self.session, [character.id])
        return self.stored.copies_of(character) or [await self._ready(character)]

    async def targets(self, typed: str) -> list[Combatant]:
        """Read a list of names. A creature's plural, such as “Goblins”, is every copy standing."""
        known, found = await self.known(), list[Combatant]()
        for part in split_list(typed, (each.name for each in known))[: MAX_TARGETS + 1]:
            found += self._copies_called(part) or [await self._named(part, "target", known)]
        if len(found) > MAX_TARGETS:
            raise Refusal(f"An action can have at most {MAX_TARGETS} targets.")
        return list(dict.fromkeys(found))

    async def anyone(self, typed: str, *, foe_of: Combatant | None = None) -> Combatant:
        """Find a whole name, so that “Orc” never hits the Orc chief. Any other is only a label."""
        if not typed.strip():
            return self.label("", foe_of)
        typed, known = clean_name(typed), await self.known(unseen_too=True)
        if found := match(self.viewer, typed, known, likelier=self._is_likelier):
            return await self._ready(found)
        query = read_query(typed, members=False)
        if query.owner_id and not query.name and (played := await self.played_by(query.owner_id)):
            return played
        members = members_called(str(query.owner_id)) if query.owner_id else []
        name = query.name or next(map(display_name, members), typed)
        if copy := await self._untracked_copy(name, known):
            return copy
        if any(name_key(each.kind) == name_key(name) for each in self.stored.tracker.seen()):
            return await self._named(name, "target", list(self.stored.tracker.seen()))
        return self.label(name, foe_of, query.owner_id)

    async def packed_group(self, typed: str, actor: Combatant) -> list[Combatant]:
        """Return those among whom a volley falls: a list of names, or else the whole party."""
        named = [await self.anyone(part, foe_of=actor) for part in split_list(typed, ())]
        if len(named) > 1:
            return named
        party = [each for each in self.stored.tracker.seen() if each.owner_id and each.is_standing]
        party = party or [await self._ready(each) for each in await self.known() if each.owner_id]
        if not (group := list(dict.fromkeys([*party, *named]))):
            raise Refusal(
                "Who is in the packed group? Give their names as the target, with commas."
            )
        return group

    def label(self, name: str, foe_of: Combatant | None, owner_id: int | None = None) -> Combatant:
        """Return someone who is only a name, and is taken for that attacker's enemy."""
        is_enemy = foe_of is not None and foe_of.team == side_key(PARTY)
        return self.stored.extra(name, ENEMIES if is_enemy else PARTY, owner_id)

    async def _named(self, typed: str, noun: str, known: list[Known] | None = None) -> Combatant:
        known = await self.known() if known is None else known
        return await self._ready(
            resolve(self.viewer, typed, known, noun=noun, likelier=self._is_likelier)
        )

    async def _ready(self, known: Known) -> Combatant:
        if isinstance(known, Character):
            return await self.stored.character(self.session, known, self.dice)
        await self.stored.read(self.session, [known.character_id])
        return known

    def _is_likelier(self, known: Known) -> bool:
        if isinstance(known, Combatant):
            return not known.hidden
        loadout = self.stored.armoury.loadouts.get(known.id)
        return bool(self.viewer.is_gm or known.owner_id or (loadout and loadout.seen))

    def _copies_called(self, plural: str) -> list[Combatant]:
        key = name_key(plural)
        standing = [each for each in self.stored.tracker.seen() if each.is_standing]
        kinds = {each.kind for each in standing}
        meant = {kind for kind in kinds if key != name_key(kind) and key in plurals(name_key(kind))}
        return [each for each in standing if each.kind in meant]

    async def _untracked_copy(self, name: str, known: list[Known]) -> Combatant | None:
        """“Wolf 2” has the numbers of the saved Wolf, even if it is not on the tracker."""
        if not (numbered := _COPY.fullmatch(name)):
            return None
        for creature in (each for each in known if isinstance(each, Character) and each.is_npc):
            if name_key(creature.name) == name_key(numbered[1]):
                await self.stored.read(self.session, [creature.id])
                sheet = self.stored.pattern(creature.id)
                return self.stored.fight.meet(name, sheet, character_id=creature.id)
        return None


async def cast_of(session: Session, viewer: Viewer) -> Cast:
    return Cast(session, viewer, await load_fight(session, viewer.game))


async def targets_in_view(session: Session, viewer: Viewer) -> list[Known]:
    """An attack names its target in public, so not even the GM is offered a hidden combatant."""
    known = await (await cast_of(session, viewer)).known()
    return [each for each in known if not (isinstance(each, Combatant) and each.hidden)]
