"""Everyone whom a change may touch: the tracker's combatants, and characters outside it.

A player's combatant takes their tracks from their sheet when this is loaded, and gives them back
when it is saved. A copy of an NPC reads its creature's sheet, and keeps its own wounds.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from rules.initiative import sheets
from rules.initiative.state import Combatant, Tracker
from rules.kit.attacks import LocationTable
from rules.kit.gear import Carried, Copy, Loadout, as_carried_by, with_sheet
from rules.kit.playbook import Tactic
from rules.kit.tactics import Plan, tactic_for
from rules.names import name_key
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.characters import is_down, loses_turn, made
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Sheet
from rules.sides import ENEMIES, PARTY, side_key
from storage.characters import Character
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.character_sheets import (
    RULEBOOKS,
    SHEETS,
    RulebookText,
    Whom,
    pieces_of_kinds,
    progress_of,
)
from storage.features.gear import LOADOUTS, LOCATION_TABLES
from storage.features.momentum import POOLS, Pool, Pools
from storage.features.tactics import PLANS
from storage.features.trackers import TRACKERS
from storage.viewer import Game, Viewer


@dataclass(frozen=True, slots=True)
class Participant:
    name: str
    owner_id: int | None
    character_id: int | None
    combatant: Combatant | None = None

    @classmethod
    def of(cls, it: Combatant) -> "Participant":
        return cls(it.name, it.owner_user_id, it.character_id, it)

    @property
    def is_hidden(self) -> bool:
        return self.combatant is not None and self.combatant.hidden

    @property
    def is_secret(self) -> bool:
        """Whether their numbers are the GM's: an NPC's are, unless it is openly on the tracker."""
        if self.combatant is None:
            return self.owner_id is None
        return self.combatant.hidden or self.combatant.hp_hidden

    @property
    def side(self) -> str:
        if self.combatant:
            return side_key(self.combatant.side)
        return side_key(PARTY if self.owner_id else ENEMIES)

    @property
    def pool(self) -> Pool:
        """A copy's momentum goes by its own name."""
        is_copy = self.combatant and self.combatant.kind != self.name
        return Pool(self.name, self.owner_id, 0, None if is_copy else self.character_id)


class Participants:
    def __init__(self, game: Game, tracker: Tracker) -> None:
        self.game, self.tracker = game, tracker
        self.book: Rulebook | None = None
        self.plans: dict[str, Plan] = {}
        self.pools = Pools()
        self.locations = LocationTable()
        self.characters: dict[int, Character] = {}
        self.ruined_suits: list[Character] = []
        """Whose this change has ruined."""
        self._sheets: dict[int, Sheet] = {}
        self._stored: dict[int, Sheet] = {}
        self._loadouts: dict[int, Loadout] = {}
        self._new_loadouts: dict[Character, Loadout] = {}

    @classmethod
    async def load(
        cls, session: Session, game: Game, tracker: Tracker | None = None
    ) -> "Participants":
        """With the game's own tracker, unless one is given."""
        _, self = await cls.open(session, game)
        self.tracker = tracker or self.tracker
        await self.read_sheets(session)
        return self

    @classmethod
    async def open(
        cls, session: Session, game: Game
    ) -> tuple[Piece[Tracker] | None, "Participants"]:
        """The tracker as it is stored, which `read_sheets` must then bring up to date."""
        stores = TRACKERS, RULEBOOKS, PLANS, POOLS, LOCATION_TABLES
        pieces = await pieces_of_kinds(session, game, stores)
        values = {it: {name: piece.value for name, piece in pieces[it].items()} for it in pieces}
        self = cls(game, values[TRACKERS].get("") or Tracker(ended=True))
        self.book = values[RULEBOOKS].get("", RulebookText()).book
        self.plans = values[PLANS]
        self.pools = values[POOLS].get("", self.pools)
        self.locations = values[LOCATION_TABLES].get("", self.locations)
        return pieces[TRACKERS].get(""), self

    async def read_sheets(self, session: Session) -> None:
        self.tracker.track = self.book.first_track if self.book else ""
        if self.book:
            await self.read(session, {it.character_id for it in self.tracker.combatants.values()})
            for combatant in self._lasting():
                self._take_from_sheet(combatant)

    async def read(self, session: Session, ids: Iterable[int | None]) -> None:
        if wanted := {it for it in ids if it and it not in self.characters}:
            found = await progress_of(session, self.game, wanted, (SHEETS, LOADOUTS))
            for character, values in found.items():
                self.characters[character.id] = character
                self._loadouts[character.id] = values.get(LOADOUTS.kind, Loadout())
                if SHEETS.kind in values:
                    self._stored[character.id] = self._sheets[character.id] = values[SHEETS.kind]

    async def with_character(self, session: Session, character: Character) -> Participant:
        """A player's character is their combatant, if they have one."""
        await self.read(session, [character.id])
        own = (it for it in self.tracker.combatants.values() if it.character_id == character.id)
        if not character.is_npc and (combatant := next(own, None)):
            return Participant.of(combatant)
        return Participant(character.name, character.owner_id, character.id)

    def whom(self, who: Participant) -> Whom:
        number = who.combatant.number if who.combatant else 0
        is_copy = number and not who.owner_id
        return Whom(self.tracker.fight, number, None if is_copy else who.character_id, who.owner_id)

    async def find(self, session: Session, whom: Whom) -> Participant | None:
        if whom.fight == self.tracker.fight and whom.number in self.tracker.combatants:
            return Participant.of(self.tracker.combatants[whom.number])
        await self.read(session, [whom.character_id])
        character = self.characters.get(whom.character_id or 0)
        return await self.with_character(session, character) if character else None

    def in_view(self) -> list[Participant]:
        return [Participant.of(it) for it in self.tracker.seen()]

    def saved_sheet(self, character_id: int | None) -> Sheet | None:
        return self._sheets.get(character_id or 0)

    def sheet(self, who: Participant) -> Sheet:
        saved = self.saved_sheet(who.character_id) or Sheet()
        if who.combatant:
            return sheets.as_played(self.tracker, who.combatant, saved)
        return replace(saved, name=who.name)

    def loadout(self, who: Participant) -> Loadout:
        """With the numbers that the sheet has."""
        loadout = self._gear_of(who)
        if self.book and self.saved_sheet(who.character_id):
            return with_sheet(loadout, self.book, self.sheet(who))
        return loadout

    def weapons(self, who: Participant) -> tuple[Carried, ...]:
        return self._gear_of(who).weapons

    def as_copy(self, who: Participant) -> Copy | None:
        """None unless they are one of a saved NPC's copies, such as “Orc 2”."""
        character = self.characters.get(who.character_id or 0)
        if not (who.combatant and character and character.is_npc):
            return None
        if name_key(character.name) == name_key(who.name):
            return None
        return Copy(self.tracker.fight, who.combatant.number)

    def suit_of(self, who: Participant) -> str:
        """A copy has none, since its creature's would stand for every copy's."""
        return "none" if self.as_copy(who) else self._gear_of(who).suit

    def put_suit(self, who: Participant, suit: Literal["ruined", "intact"]) -> None:
        if self.suit_of(who) not in ("none", suit):
            wearer = self.characters[who.character_id or 0]
            self.put_loadout(wearer, replace(self._loadouts[wearer.id], suit=suit))
            self.ruined_suits = [it for it in self.ruined_suits if it != wearer]
            if suit == "ruined":
                self.ruined_suits.append(wearer)

    def put_loadout(self, character: Character, loadout: Loadout) -> None:
        self._loadouts[character.id] = self._new_loadouts[character] = loadout

    def momentum(self, who: Participant) -> int:
        return self.pools.dice_of(self.game, who.pool) if self.pools.pools else 0

    def tactic(self, who: Participant) -> Tactic | None:
        if who.owner_id or not self.plans:
            return None
        played = {side_key(it.side) for it in self.tracker.combatants.values() if it.owner_id}
        return tactic_for(self.plans, who.side, played)

    def put_tracks(self, who: Participant, sheet: Sheet) -> None:
        if who.combatant:
            sheets.take_tracks(self.tracker, who.combatant, sheet)
        elif who.character_id:
            self._sheets[who.character_id] = replace(sheet, name="")

    def put_sheet(self, character: Character, sheet: Sheet) -> None:
        self._sheets[character.id] = replace(sheet, name="")
        for combatant in self.tracker.combatants.values():
            if combatant.character_id == character.id:
                self._take_from_sheet(combatant)
                self.judge(combatant)

    def kept_sheet(self, character: Character) -> Sheet:
        """As it would be stored now."""
        self._give_to_sheets()
        return replace(self.saved_sheet(character.id) or Sheet(), name=character.name)

    def seat(self, newcomer: Combatant, dice: Dice, *, own_points: bool = False) -> None:
        """Give a newcomer their sheet's tracks. With `own_points`, they keep what was typed."""
        if self.book is None:
            return
        saved = self.saved_sheet(newcomer.character_id)
        if saved and self._lasts(newcomer):
            if sheets.has_points(self.book, saved):
                self._sheets[newcomer.character_id or 0] = made(self.book, saved, dice)
            self._take_from_sheet(newcomer)
        elif saved or newcomer.hp is not None:
            typed = newcomer.hp, newcomer.max_hp
            keeps = newcomer.hp is not None and (
                own_points or not saved or not sheets.has_points(self.book, saved)
            )
            copy = sheets.fresh_copy(self.book, saved or Sheet(), dice)
            sheets.take_tracks(self.tracker, newcomer, copy)
            sheets.take_conditions(newcomer, copy)
            if keeps:
                newcomer.hp, newcomer.max_hp = typed
        self.judge(newcomer)

    def complete(self, combatant: Combatant, dice: Dice) -> None:
        """Give a combatant any tracks that a newly chosen rulebook has."""
        if self.book and combatant.hp is not None:
            with suppress(Refusal):  # A sheet that the new rulebook cannot read keeps its tracks.
                sheet = made(self.book, self.sheet(Participant.of(combatant)), dice)
                sheets.take_tracks(self.tracker, combatant, sheet)
        self.judge(combatant)

    def judge(self, combatant: Combatant) -> None:
        """Note whether the rulebook has them down."""
        combatant.out = self.is_down(Participant.of(combatant)) if self.book else None

    def is_down(self, who: Participant) -> bool:
        sheet = self.sheet(who)
        track = sheet.track(self.tracker.track or "HP")
        if self.book and track:
            with suppress(Refusal):  # A sheet from another rulebook must not stop the fight.
                return is_down(self.book, sheet)
        return track is not None and track.current == 0

    def loses_turn(self, combatant: Combatant) -> bool:
        if self.book is None:
            return False
        if combatant.is_down and combatant.owner_user_id is None:
            return True
        if combatant.conditions:
            with suppress(Refusal):  # As in `is_down`.
                return loses_turn(self.book, self.sheet(Participant.of(combatant)))
        return False

    async def save(self, session: Session, viewer: Viewer, what: str, *, public: bool) -> None:
        self._give_to_sheets()
        changed = {
            self.characters[it]: sheet
            for it, sheet in self._sheets.items()
            if sheet != self._stored.get(it)
        }
        if changed and what:
            await SHEETS.record(session, viewer, what, changed, public=public)
        else:
            for character, sheet in changed.items():
                await SHEETS.put(session, self.game.id, character.id, sheet)
        if self._new_loadouts:
            await LOADOUTS.record(session, viewer, what, self._new_loadouts, public=public)
        self._stored, self._new_loadouts = dict(self._sheets), {}

    def _gear_of(self, who: Participant) -> Loadout:
        loadout = self._loadouts.get(who.character_id or 0, Loadout())
        copy = self.as_copy(who) if loadout.weapons else None
        return as_carried_by(loadout, copy) if copy else loadout

    def _lasting(self) -> list[Combatant]:
        players = {number for number, it in self.characters.items() if not it.is_npc}
        theirs = (it for it in self.tracker.combatants.values() if it.character_id in players)
        return list(theirs) if self.book else []

    def _lasts(self, combatant: Combatant) -> bool:
        character = self.characters.get(combatant.character_id or 0)
        return self.book is not None and character is not None and not character.is_npc

    def _take_from_sheet(self, combatant: Combatant) -> None:
        if self._lasts(combatant) and (saved := self.saved_sheet(combatant.character_id)):
            before = combatant.hp, combatant.tracks, combatant.conditions
            sheets.take_tracks(self.tracker, combatant, saved)
            sheets.take_conditions(combatant, saved)
            if before != (combatant.hp, combatant.tracks, combatant.conditions):
                self.judge(combatant)

    def _give_to_sheets(self) -> None:
        for combatant in self._lasting():
            saved = self.saved_sheet(combatant.character_id) or Sheet()
            if (kept := sheets.as_kept(self.tracker, combatant, saved)) is not saved:
                self._sheets[combatant.character_id or 0] = kept
