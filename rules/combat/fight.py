"""A fight in play: the tracker, the rulebook, and everyone whom a decision may touch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from rules.combat.blows import Blow, JournalEntry, RememberedDice, Vitals
from rules.combat.events import FightEvent
from rules.combat.plugins import Plugin
from rules.combat.state import Bookmark, Combatant, Tracker
from rules.combat.whom import Whom
from rules.combat.zones import Zone
from rules.encounters.game_time import GameTime
from rules.randomness import Dice, ScriptedDice
from rules.rulebooks.characters import NO_RULEBOOK
from rules.rulebooks.compiled import Build, Move, build_of, profile_of
from rules.rulebooks.model import IN_A_ZONE, Rulebook
from rules.rulebooks.reader import read_rulebook
from rules.rulebooks.sheet import Sheet, Track, TriggerMoment, look_up
from rules.sides import side_key

if TYPE_CHECKING:
    from rules.combat.decisions import Decision

_NO_DICE, _START = ScriptedDice(()), GameTime()
_MOST_NOTICED = 200


@lru_cache(maxsize=512)
def _of_zone(book: Rulebook, zone: Zone) -> tuple[tuple[str, int], ...]:
    """Return the conditions that everyone in a zone has, with their values."""
    held = map(book.read_condition, (IN_A_ZONE, *zone.features))
    return tuple((each.name, each.value) for each in held if book.condition_rule(each.name))


class Fight:
    """Without `recording`, there is no arithmetic or journal, and few events: it is for speed."""

    def __init__(
        self,
        tracker: Tracker,
        book: Rulebook | None = None,
        game_time: GameTime = _START,
        plugins: Sequence[Plugin] = (),
        *,
        recording: bool = True,
    ) -> None:
        self.tracker, self.book = tracker, book or NO_RULEBOOK
        self.has_rulebook = book is not None
        self.game_time, self.clock = game_time, game_time.elapsed
        self.plugins, self.recording = tuple(plugins), recording
        self.outsiders: list[Combatant] = []
        """Those outside the tracker whom this change has met."""
        self.dice: Dice = _NO_DICE
        self.events: list[FightEvent] = []
        self.journal: list[JournalEntry] = []
        self.veiled = False
        """Whether what is happening is all the GM's secret, as a hidden combatant's act is."""
        self.afflicted: dict[Combatant, None] = {}
        """Those who have conditions, so that a turn need not look at everyone."""
        self.timed: dict[Combatant, None] = {}
        """Those among them who have one with a length."""
        self.watchers: dict[Combatant, None] = {}
        """Those who have a trigger for the end of another's turn, or uses that it brings back."""
        self.mourners: dict[Combatant, None] = {}
        """Those who have a trigger for an ally's going down, or for morale."""
        self.moments: set[TriggerMoment] = set()
        """Every moment for which anyone has had a trigger."""
        self.stirred: dict[Combatant, None] = {}
        """Those whose points, conditions or place have changed since the autopilot last looked."""
        self.chain: list[tuple[Combatant, Move]] = []
        """The triggers that are under way, each set off by the one before."""
        self.chain_length = 0
        self.open_entries: dict[Combatant, JournalEntry] = {}
        self.common_faces: dict[tuple[str, Move], list[tuple[int, int]]] | None = None
        """During a moment that comes to many: what each kind of creature has rolled together."""
        self.losses: list[tuple[Combatant, list[JournalEntry]]] | None = None
        """While several blows land at once: who has fallen, with the entries that were open."""
        self.postponed: Decision | None = None
        """The decision that the tracker's question holds up."""
        self.may_ask = False
        self.answers: list[str] = []
        self.answers_to_repeat: list[str] = []
        self.broken_bonds: set[str] = set()
        """Concentration that has ended, for the sake of characters who have not been met."""
        self._entry_dice: dict[tuple[int, str], Dice] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Another process reads the rulebook for itself."""
        return vars(self) | {"book": self.book.text}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, book=read_rulebook(state["book"]))

    @property
    def time(self) -> int:
        """The round on the game's clock, which is earlier after going back a round."""
        return self.clock - self.tracker.furthest_round + self.tracker.now.round

    @property
    def everyone(self) -> list[Combatant]:
        return [*self.tracker.combatants.values(), *self.tracker.waiting, *self.outsiders]

    @cached_property
    def nobody(self) -> Combatant:
        """Who acts in a ruling, or in place of someone who has left."""
        return Combatant(0, "", "", profile=profile_of(self.build(None), (), ()))

    def copy(self) -> "Fight":
        """Return the fight as it stands, to be played on with nobody reading."""
        book = self.book if self.has_rulebook else None
        new = Fight(self.tracker.copy(), book, self.game_time, self.plugins, recording=False)
        new.clock, new.moments, copies = self.clock, set(self.moments), new.tracker.combatants
        new.afflicted, new.timed, new.watchers, new.mourners = (
            {copies[each.number]: None for each in index if each.number in copies}
            for index in (self.afflicted, self.timed, self.watchers, self.mourners)
        )
        return new

    def notice(self, who: Combatant, defence: str) -> None:
        """Let it be known that someone has withstood a type of harm, or a condition."""
        if who.number and (seen := f"{who.kind}: {defence}") not in self.tracker.noticed:
            self.tracker.noticed = (*self.tracker.noticed[-_MOST_NOTICED:], seen)

    def emit(self, event: FightEvent) -> None:
        event.secret = event.secret or self.veiled or event.who.hidden
        self.events.append(event)

    def build(self, sheet: Sheet | None, *, is_player: bool = False) -> Build:
        own = sheet if sheet and self.has_rulebook else Sheet()
        return build_of(self.book, own, is_player=is_player)

    def dress(self, combatant: Combatant, build: Build) -> None:
        """Give a combatant a sheet's numbers. A copy gains any fixed track that it lacks."""
        for name, track in () if combatant.lasting else build.sheet.tracks.items():
            if look_up(combatant.tracks, name) is None:
                combatant.tracks[name] = track
        for name, full in build.granted.items():
            if (track := combatant.tracks.get(name, full)).maximum != full.maximum:
                track = Track(max(full.maximum - track.maximum + track.current, 0), full.maximum)
            combatant.tracks[name] = track
        combatant.team = side_key(combatant.side)
        self.refresh(combatant, build)

    def refresh(self, combatant: Combatant, build: Build | None = None) -> None:
        """Work out again all that follows from a combatant's sheet, tracks and conditions."""
        held: tuple[tuple[str, int], ...] = ()
        is_timed, self.stirred[combatant] = False, None
        if conditions := combatant.conditions:
            held = tuple({(each.name, each.value): None for each in conditions})
            is_timed = any(each.last_round is not None for each in conditions)
        ground = self.tracker.ground
        at_work = (
            held + _of_zone(self.book, ground.zones[combatant.zone])
            if ground and combatant.number
            else held
        )
        profile = profile_of(build or combatant.profile.build, tuple(combatant.tracks), at_work)
        combatant.profile, combatant.is_down = profile, profile.is_down(combatant.tracks)
        is_gone = profile.is_gone or combatant.orders.from_round > self.tracker.now.round
        combatant.is_standing = not (combatant.is_down or is_gone)
        self.moments.update(profile.triggers)
        for index, belongs in (
            (self.afflicted, held),
            (self.timed, is_timed),
            (self.watchers, "other turn ends" in profile.triggers or profile.once_a_turn),
            (self.mourners, profile.mourns or combatant.orders.flees_at_half),
        ):
            if belongs:
                index[combatant] = None
            elif index:
                index.pop(combatant, None)

    def restore(self, combatant: Combatant, vitals: Vitals) -> None:
        combatant.tracks, combatant.temporary = dict(vitals.tracks), vitals.temporary
        combatant.conditions = vitals.conditions
        self.refresh(combatant)

    def meet(
        self,
        name: str,
        sheet: Sheet | None = None,
        *,
        owner_id: int | None = None,
        character_id: int | None = None,
        lasting: bool = False,
    ) -> Combatant:
        """Bring in someone who is outside the tracker, as their sheet has them."""
        written = sheet or Sheet()
        outsider = Combatant(0, name, name, owner_user_id=owner_id, character_id=character_id)
        outsider.secrecy = "hidden" if character_id and not owner_id else "shown"
        outsider.pattern = name if sheet and character_id and not lasting else ""
        outsider.lasting, outsider.tracks = lasting, dict(written.tracks)
        outsider.temporary = written.temporary
        outsider.conditions = tuple(
            replace(held, last_round=self.time + held.rounds - 1)
            if held.rounds and held.last_round is None
            else held
            for held in written.conditions
            if not held.has_run_out(self.time)
        )
        self.dress(outsider, self.build(sheet, is_player=lasting))
        self.outsiders.append(outsider)
        return outsider

    def complete(self, combatant: Combatant, dice: Dice) -> None:
        """Work out any of the rulebook's tracks that a combatant lacks."""
        fresh: dict[str, Track] = combatant.profile.build.fresh_tracks(dice)
        lacking = (name for name in fresh if look_up(combatant.tracks, name) is None)
        combatant.tracks |= {name: fresh[name] for name in lacking}
        self.refresh(combatant)

    def whom(self, combatant: Combatant) -> Whom:
        is_copy = combatant.number and not combatant.lasting
        character_id = None if is_copy else combatant.character_id
        number, name = combatant.number, combatant.name
        return Whom(self.tracker.fight, number, character_id, combatant.owner_user_id, name)

    def bond_of(self, keeper: Combatant) -> str:
        """Return what ties conditions to this combatant's concentration."""
        if keeper.lasting and keeper.character_id:
            return f"{keeper.character_id}"
        return f"{keeper.character_id or 0}.{self.tracker.fight}.{keeper.number}"

    def find(self, whom: Whom | None) -> Combatant | None:
        if whom is None:
            return None
        if whom.fight == self.tracker.fight and whom.number in self.tracker.combatants:
            return self.tracker.combatants[whom.number]
        return self.character(whom.character_id) if whom.character_id else None

    def character(self, character_id: int) -> Combatant | None:
        """Return a player's character, or the copy that stands for an NPC outside the tracker."""
        for each in self.everyone:
            if each.character_id == character_id and (each.lasting or not each.number):
                return each
        return None

    def dice_for(self, rule: str) -> Dice:
        """Return dice that will show the same again if the landing under way is amended."""
        if not self.open_entries:
            return self.dice
        entry = next(reversed(self.open_entries.values()))
        if (key := (id(entry), rule)) not in self._entry_dice:
            self._entry_dice[key] = RememberedDice(entry.dice.setdefault(rule, []), self.dice)
        return self._entry_dice[key]

    @contextmanager
    def journalled(
        self, target: Combatant, blow: Blow | None = None, actor: Combatant | None = None
    ) -> Iterator[JournalEntry]:
        """Note what the block does to a character, unless it is part of what is being noted."""
        if target in self.open_entries:
            yield self.open_entries[target]
            return
        before = Vitals.of(target)
        by = self.whom(actor) if actor else None
        entry = JournalEntry(self.whom(target), before, before, blow, by)
        entry.is_secret = self.veiled or target.hidden or bool(actor and actor.hidden)
        for outer in self.open_entries.values():
            outer.spread = True
        if self.recording:
            self.journal.append(entry)
        with self.reopened(target, entry):
            yield entry

    @contextmanager
    def reopened(self, target: Combatant, entry: JournalEntry) -> Iterator[None]:
        self.open_entries[target] = entry
        try:
            yield
        finally:
            entry.after = Vitals.of(target)
            del self.open_entries[target]
            if not self.open_entries:
                self._entry_dice.clear()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Put everything back if the block is given up part of the way, but for its events."""
        entries, bookmark = len(self.journal), Bookmark(self.tracker)
        clock, broken_bonds = self.clock, set(self.broken_bonds)
        plugins = [plugin.bookmark() for plugin in self.plugins]
        try:
            yield
        except Exception:
            bookmark.go_back()
            for entry in reversed(self.journal[entries:]):
                if combatant := self.find(entry.target):
                    self.restore(combatant, entry.before)
            del self.journal[entries:]
            for combatant in self.tracker.combatants.values():
                self.refresh(combatant)
            self.clock, self.broken_bonds = clock, broken_bonds
            for go_back in plugins:
                go_back()
            raise
