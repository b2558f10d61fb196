"""Loads a game's fight for the engine, and saves what a change has done to it.

Tracks and conditions have one home. A player's character has them on their sheet, in a fight or
out of one. Anyone else has them in the tracker, and a saved NPC's sheet is only their pattern.
"""

import json
from collections.abc import Iterable
from dataclasses import replace

from rules.combat import roster
from rules.combat.blows import JournalEntry, Vitals
from rules.combat.conditions import end
from rules.combat.fight import Fight
from rules.combat.plugins import Plugin
from rules.combat.state import Combatant, Tracker
from rules.combat.whom import Whom
from rules.encounters.game_time import GameTime
from rules.kit.armoury import Armoury
from rules.kit.attacks import Figures, HouseLocations
from rules.kit.gear import Loadout
from rules.kit.tactics import Tactics
from rules.names import name_key
from rules.randomness import Dice
from rules.rulebooks.compiled import Build
from rules.rulebooks.model import CONCENTRATING, Rulebook
from rules.rulebooks.sheet import Condition, Sheet, StandingAnswer, Track, look_up
from storage.characters import Character
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.character_sheets import (
    RULEBOOKS,
    SHEETS,
    RulebookText,
    as_of,
    pieces_of_kinds,
    progress_of,
)
from storage.features.game_time import GAME_TIME
from storage.features.gear import LOADOUTS, LOCATION_TABLES
from storage.features.momentum import POOLS, Pool, Pools
from storage.features.results import ActionResult, add_result
from storage.features.tactics import PLANS
from storage.features.trackers import TRACKER_ENTRIES, TRACKERS
from storage.viewer import Game, Viewer

_PIECES = TRACKERS, RULEBOOKS, PLANS, POOLS, LOCATION_TABLES, GAME_TIME


class StoredFight:
    """A `Fight`, with the documents that it was made from."""

    def __init__(
        self, game: Game, piece: Piece[Tracker] | None, fight: Fight, armoury: Armoury
    ) -> None:
        self.game, self.piece, self.fight, self.armoury = game, piece, fight, armoury
        self.tactics = next((each for each in fight.plugins if isinstance(each, Tactics)), None)
        self.pools, self.rulebook = Pools(), RulebookText()
        self.characters: dict[int, Character] = {}
        self._sheets: dict[int, Sheet] = {}
        self._stored_sheets: dict[int, Sheet] = {}
        self._stored_loadouts: dict[int, Loadout] = {}
        self._left_in_tracker: dict[int, Vitals] = {}
        """By number: what a player's combatant was stored with, from before it had a sheet."""
        self._touched: set[Combatant] = set()
        self._saved_entries = 0

    @classmethod
    async def load(cls, session: Session, game: Game, figures: Figures) -> "StoredFight":
        pieces = await pieces_of_kinds(session, game, _PIECES)
        values = {
            store: {name: each.value for name, each in pieces[store].items()} for store in pieces
        }
        figures = replace(figures, locations=values[LOCATION_TABLES].get("", figures.locations))
        plugins: list[Plugin] = [armoury := Armoury(figures), HouseLocations(figures)]
        plugins += [Tactics(values[PLANS])] if values[PLANS] else []
        rulebook = values[RULEBOOKS].get("", RulebookText())
        fight = Fight(
            values[TRACKERS].get("") or Tracker(ended=True),
            rulebook.book,
            values[GAME_TIME].get("", GameTime()),
            plugins,
        )
        self = cls(game, pieces[TRACKERS].get(""), fight, armoury)
        self.pools, self.rulebook = values[POOLS].get("", self.pools), rulebook
        if fight.has_rulebook:
            await self._fetch(session, (each.character_id for each in fight.everyone))
        self._dress_everyone()
        roster.follow_rulebook(fight)
        return self

    @property
    def tracker(self) -> Tracker:
        return self.fight.tracker

    @property
    def book(self) -> Rulebook | None:
        return self.fight.book if self.fight.has_rulebook else None

    async def read(self, session: Session, ids: Iterable[int | None]) -> None:
        """Read characters' sheets and gear. One who joined before being saved is known by name."""
        for character in await self._fetch(session, ids):
            for each in self.tracker.combatants.values():
                is_namesake = name_key(each.kind) == name_key(character.name)
                if not each.character_id and is_namesake and each.owner_id == character.owner_id:
                    each.character_id = character.id
                    self._dress(each, {})

    def copies_of(self, character: Character) -> list[Combatant]:
        everyone = self.tracker.combatants.values()
        return [each for each in everyone if each.character_id == character.id]

    async def character(
        self, session: Session, character: Character, dice: Dice | None = None
    ) -> Combatant:
        """Return a player's character, or the copy that stands for an NPC outside the tracker.

        Without `dice`, tracks that are still to be rolled are left out.
        """
        await self.read(session, [character.id])
        fight, sheet = self.fight, self._sheets.get(character.id)
        in_tracker = [] if character.is_npc else self.copies_of(character)
        if found := next(iter(in_tracker), None) or fight.character(character.id):
            return found
        if not fight.has_rulebook:
            sheet = None
        elif character.is_npc and sheet is None:
            entry = await TRACKER_ENTRIES.get(session, character.id)
            sheet = (
                roster.with_numbers(fight.book, Sheet(), None, entry.value.hp) if entry else None
            )
        lasting = bool(sheet and not character.is_npc)
        ids = {"owner_id": character.owner_id, "character_id": character.id}
        outsider = fight.meet(character.name, sheet, **ids, lasting=lasting)
        if dice and outsider.profile.build.has_points:
            fight.complete(outsider, dice)
        if character.is_npc and self.is_wounded(character):
            self._take_wounds_off_pattern(character, outsider)
        return outsider

    def extra(self, name: str, side: str, owner_id: int | None = None) -> Combatant:
        """Return someone with no sheet and no place in the tracker."""
        extra = self.fight.meet(name, owner_id=owner_id)
        extra.stats = replace(extra.stats, side=side)
        self.fight.dress(extra, extra.profile.build)
        return extra

    def is_wounded(self, character: Character) -> bool:
        tracks = self._sheets.get(character.id, Sheet()).tracks.values()
        return any(track.current < track.maximum for track in tracks)

    async def find(
        self, session: Session, whom: Whom, dice: Dice | None = None
    ) -> Combatant | None:
        if found := self.fight.find(whom):
            await self.read(session, [found.character_id])
            return found
        await self.read(session, [whom.character_id])
        character = self.characters.get(whom.character_id or 0)
        return await self.character(session, character, dice) if character else None

    def pattern(self, character_id: int | None) -> Sheet | None:
        """Return the sheet of a character who has been read, without a player's latest wounds."""
        return self._sheets.get(character_id or 0)

    def sheet(self, character: Character) -> Sheet:
        """Return the sheet of a character who has been read, as it would be written now."""
        kept = self._kept_sheets().get(character.id, Sheet())
        return replace(as_of(kept, self.fight.clock), name=character.name)

    def put_sheet(
        self, character: Character, sheet: Sheet, dice: Dice, *, keeps_timed: bool = False
    ) -> None:
        """Replace the sheet of a character who has been read, in the fight too.

        With `keeps_timed`, conditions that will end by themselves stay though it lacks them.
        """
        fight, old = self.fight, self._kept_sheets().get(character.id, Sheet())
        conditions = sheet.conditions
        if not character.is_npc:
            conditions = _rewritten(old.conditions, conditions, fight.clock, keeps_timed)
            if all(held in conditions for held in old.conditions):
                sheet = _with_surplus(sheet, old)
        sheet = self._sheets[character.id] = replace(sheet, name="", conditions=conditions)
        for each in fight.everyone:
            if each.character_id != character.id or not fight.has_rulebook:
                continue
            if not character.is_npc:
                each.lasting, each.tracks = True, dict(sheet.tracks)
                each.conditions, each.temporary = sheet.conditions, sheet.temporary
            each.pattern = character.name if character.is_npc else ""
            roster.give_sheet(fight, each, sheet, dice)
        for held in old.conditions:
            if held.name == CONCENTRATING.name and held.bond and held not in conditions:
                self._break_bond(held.bond)

    def put_answer(
        self, character: Character, offer: str, answer: StandingAnswer, dice: Dice
    ) -> None:
        """Set the standing answer of a character who has been read."""
        sheet = self.sheet(character)
        self.put_sheet(character, replace(sheet, answers={**sheet.answers, offer: answer}), dice)

    def pool_of(self, who: Combatant) -> Pool:
        """A copy's momentum goes by its own name."""
        character_id = None if who.kind != who.name else who.character_id
        return Pool(who.name, who.owner_id, 0, character_id)

    def momentum(self, who: Combatant) -> int:
        return self.pools.dice_of(self.game, self.pool_of(who)) if self.pools.pools else 0

    def adopt_journal(self, entries: list[JournalEntry]) -> None:
        """Give the fight the journal that is stored already, so that a blow can be amended."""
        self.fight.journal[:0] = entries
        self._saved_entries += len(entries)

    def new_entries(self) -> list[JournalEntry]:
        """Return what the journal has gained, once. A bare name has nothing to keep."""
        entries = self.fight.journal[self._saved_entries :]
        self._saved_entries = len(self.fight.journal)
        return [entry for entry in entries if entry.target.number or entry.target.character_id]

    async def save_characters(
        self, session: Session, viewer: Viewer, what: str, *, public: bool
    ) -> None:
        """Store sheets, gear and the journal, as part of the logged change that `what` words."""
        if self.fight.broken_bonds:
            await self._release_the_absent(session, viewer)
        sheets = {
            self.characters[character_id]: sheet
            for character_id, sheet in self._kept_sheets().items()
            if sheet != self._stored_sheets.get(character_id)
        }
        if sheets:
            await SHEETS.record(session, viewer, what, sheets, public=public)
        loadouts = {
            self.characters[character_id]: loadout
            for character_id, loadout in self.armoury.loadouts.items()
            if loadout != self._stored_loadouts.get(character_id)
            or character_id in self.armoury.fired
        }
        if loadouts:
            await LOADOUTS.record(session, viewer, what, loadouts, public=public)
        if entries := self.new_entries():
            await add_result(session, self.game.id, ActionResult(journal=entries))

    def tracker_to_store(self, *, with_sheets: bool) -> Tracker:
        """Return the tracker as it is stored. `with_sheets` says that they are saved with it."""
        fight, tracker = self.fight, self.tracker
        shift = tracker.furthest_round - fight.clock

        def stored(each: Combatant) -> Combatant:
            if not each.lasting:
                return (
                    replace(each, conditions=_shifted(each.conditions, shift))
                    if each.conditions
                    else each
                )
            left = None if with_sheets else self._left_in_tracker.get(each.number)
            kept = left or Vitals({}, 0, ())
            return replace(
                each, tracks=kept.tracks, conditions=kept.conditions, temporary=kept.temporary
            )

        touched = self._touched | {fight.find(entry.target) for entry in fight.journal}
        newly = [each for each in fight.outsiders if each in touched and self._is_stand_in(each)]
        waiting = [each for each in (*tracker.waiting, *newly) if _is_marked(each)]
        patterns = {
            each.pattern: each.profile.build.written
            for each in tracker.combatants.values()
            if each.pattern
        }
        return replace(
            tracker,
            combatants={number: stored(each) for number, each in tracker.combatants.items()},
            waiting=list(map(stored, waiting)),
            patterns=patterns if fight.has_rulebook else tracker.patterns,
        )

    def differs(self, tracker: Tracker) -> bool:
        return self.piece is None or TRACKERS.format.dump(tracker) != json.loads(self.piece.stored)

    async def _fetch(self, session: Session, ids: Iterable[int | None]) -> list[Character]:
        wanted = {each for each in ids if each and each not in self.characters}
        found = await progress_of(session, self.game, wanted, (SHEETS, LOADOUTS)) if wanted else {}
        for character, values in found.items():
            self.characters[character.id] = character
            self.armoury.names[character.id] = character.name
            if SHEETS.kind in values:
                self._stored_sheets[character.id] = self._sheets[character.id] = values[SHEETS.kind]
            if LOADOUTS.kind in values:
                loadout = values[LOADOUTS.kind]
                self._stored_loadouts[character.id] = self.armoury.loadouts[character.id] = loadout
        return list(found)

    def _break_bond(self, bond: str) -> None:
        self.fight.broken_bonds.add(bond)
        for each in list(self.fight.afflicted):
            end(self.fight, each, [held for held in each.conditions if held.bond == bond], None)

    async def _release_the_absent(self, session: Session, viewer: Viewer) -> None:
        """End what a lost concentration kept up on characters who have no part in this change."""
        met, broken = {each.character_id for each in self.fight.everyone}, self.fight.broken_bonds
        for character, stored in await SHEETS.in_game(session, viewer.as_table()):
            if character.id not in met and any(
                held.bond in broken for held in stored.value.conditions
            ):
                await self.read(session, [character.id])
                sheet = self._sheets[character.id]
                kept = tuple(held for held in sheet.conditions if held.bond not in broken)
                self._sheets[character.id] = replace(sheet, conditions=kept)

    def _dress_everyone(self) -> None:
        """Conditions in the tracker count in its own rounds, and in play on the game's clock."""
        fight, tracker, builds = self.fight, self.tracker, dict[object, Build]()
        old, new = tracker.track or "HP", fight.book.first_track
        tracker.track = new if fight.has_rulebook else ""
        tracker.waiting = [each for each in tracker.waiting if each.character_id in self.characters]
        for each in fight.everyone:
            if each.owner_user_id and (each.tracks or each.conditions):
                self._left_in_tracker[each.number] = Vitals.of(each)
            if old != new and old in each.tracks and look_up(each.tracks, new) is None:
                each.tracks = {new: each.tracks.pop(old), **each.tracks}
            if each.conditions:
                each.conditions = _shifted(each.conditions, fight.clock - tracker.furthest_round)
            self._dress(each, builds)

    def _dress(self, each: Combatant, builds: dict[object, Build]) -> None:
        fight, character = self.fight, self.characters.get(each.character_id or 0)
        each.lasting = bool(fight.has_rulebook and character and not character.is_npc)
        sheet = self._sheets.get(each.character_id or 0)
        if sheet and each.lasting:
            has_points = sheet.track(fight.book.first_track)
            each.tracks = dict(sheet.tracks) if has_points else each.tracks | sheet.tracks
            running = (held for held in sheet.conditions if not held.has_run_out(fight.time))
            ending = (
                held for held in each.conditions if held.rounds or held.save or not has_points
            )
            each.conditions, each.temporary = (*running, *ending), sheet.temporary
        elif sheet and character:
            each.pattern = character.name
        key = each.character_id, each.pattern, each.unclaimed
        if key not in builds:
            sheet = sheet or self.tracker.patterns.get(each.pattern)
            builds[key] = fight.build(sheet, is_player=each.lasting or each.unclaimed)
        fight.dress(each, builds[key])

    def _kept_sheets(self) -> dict[int, Sheet]:
        """Return the sheets, each player's with their tracks and conditions as they now stand."""
        sheets = dict(self._sheets)
        for each in self.fight.everyone:
            if each.lasting and each.character_id:
                old = sheets.get(each.character_id) or Sheet()
                sheet = _with_tracks_of(each, old)
                running = tuple(
                    held for held in old.conditions if not held.has_run_out(self.fight.time)
                )
                is_same = (
                    each.conditions in (old.conditions, running) and each.temporary == old.temporary
                )
                if not is_same:
                    sheet = replace(sheet, conditions=each.conditions, temporary=each.temporary)
                if sheet is not old:
                    sheets[each.character_id] = sheet
        return sheets

    def _is_stand_in(self, each: Combatant) -> bool:
        character = self.characters.get(each.character_id or 0)
        is_creature = character and character.is_npc and not self.armoury.is_copy(each)
        return bool(is_creature and self.fight.has_rulebook)

    def _take_wounds_off_pattern(self, character: Character, stand_in: Combatant) -> None:
        """Wounds that are written on an NPC's sheet are its next copy's, with its conditions."""
        sheet = self._sheets[character.id]
        full = {name: Track(track.maximum, track.maximum) for name, track in sheet.tracks.items()}
        self._sheets[character.id] = replace(sheet, tracks=full, conditions=(), temporary=0)
        self._touched.add(stand_in)


def _with_tracks_of(who: Combatant, sheet: Sheet) -> Sheet:
    """A track that the library grants is written down only while some of it is spent."""
    for name, track in who.tracks.items():
        if track != who.profile.build.granted.get(name):
            sheet = sheet if sheet.tracks.get(name) == track else sheet.with_track(name, track)
        elif name in sheet.tracks:
            others = {key: kept for key, kept in sheet.tracks.items() if key != name}
            sheet = replace(sheet, tracks=others)
    return sheet


def _with_surplus(sheet: Sheet, old: Sheet) -> Sheet:
    """A condition can hold a track above its maximum, which a written sheet shows as full."""
    for name, was in old.tracks.items():
        new, surplus = sheet.track(name), was.current - was.maximum
        if new and surplus > 0 and new.current == new.maximum:
            sheet = sheet.with_track(name, Track(new.current + surplus, new.maximum))
    return sheet


def _is_marked(stand_in: Combatant) -> bool:
    is_hurt = any(track.current < track.maximum for track in stand_in.tracks.values())
    return bool(is_hurt or stand_in.conditions or stand_in.temporary)


def _shifted(conditions: tuple[Condition, ...], rounds: int) -> tuple[Condition, ...]:
    return tuple(
        held if held.last_round is None else replace(held, last_round=held.last_round + rounds)
        for held in conditions
    )


def _rewritten(
    held: tuple[Condition, ...], written: tuple[Condition, ...], time: int, keeps_timed: bool
) -> tuple[Condition, ...]:
    """Return the conditions once a sheet has been written. Those left as they were go on."""
    lengths = {each.label: each.rounds for each in as_of(Sheet(conditions=held), time).conditions}
    unchanged = {each.label for each in written if lengths.get(each.label, 0) == each.rounds}
    kept = [
        each
        for each in held
        if each.label in unchanged or (keeps_timed and (each.rounds or each.save))
    ]
    new = [
        replace(each, last_round=time + each.rounds - 1 if each.rounds else None)
        for each in written
        if each.label not in unchanged
    ]
    return (*kept, *new)
