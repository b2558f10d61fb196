"""A change to the fight: it hands the engine decisions, and works out who hears what of them."""

from collections.abc import Collection
from dataclasses import replace

from bot.cogs.initiative import asking
from bot.cogs.initiative.happenings import Standing, falls_outside, happenings_since
from bot.cogs.initiative.naming import handle_of
from bot.cogs.initiative.rendering import turn_call
from bot.core.clock import now
from bot.core.messages import Reply
from bot.core.replies import RefusalWithControls
from bot.core.settings import switch
from bot.play.called_tables import roll_called_table
from bot.play.characters import match
from bot.play.editing import PieceEdit
from bot.play.fights import load_fight
from bot.play.gm_messages import table_channel_id
from bot.play.targets import Cast
from bot.play.telling import tell
from rules.autopilot import pilot, script
from rules.autopilot.playing import Umpire
from rules.combat.decisions import Amend, Decision
from rules.combat.engine import decide
from rules.combat.events import FightEvent, Offered, TableCalled, UnseenTurn
from rules.combat.fight import Fight
from rules.combat.questions import OfferWaiting
from rules.combat.state import Combatant, Tracker
from rules.combat.view import View, view_of
from rules.names import find_named, name_key
from rules.refusal import Refusal
from rules.tables.creatures import plurals
from storage.alarms import Alarm, set_alarm
from storage.documents.log import (
    add_entry,
    announced_in,
    keep_steps,
    note_roll,
    note_telling,
    resume_entry,
)
from storage.documents.log_reading import LoggedChange, latest_changes
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.character_sheets import RULEBOOKS
from storage.features.combat import StoredFight
from storage.features.postponed import Sequel, keep_postponed
from storage.features.trackers import TRACKER_ENTRIES, TRACKERS
from storage.user_data.preferences import wants_turn_pings
from storage.viewer import Game, Viewer

_NO_TRACKER = "There is no initiative tracker here. Start one with /initiative start."
_CORRECTED = (
    "📖 This game's copy of the rulebook **{name}** was unedited, so it now has the corrected "
    "one, which referees more. `/game rulebook` gives you its file."
)
_NOTHING_MORE = Sequel()
_SECRETS_PASSED = 20
AUTOMATIC = switch(
    "initiative.autopilot",
    "Initiative",
    "NPCs play themselves",
    "The autopilot plays NPCs' turns as they come, with no press of Play NPCs",
)
AUTOPILOT_DUE = "autopilot due"
"""The key in `Interaction.extras` of the game in which the autopilot is to play next."""


class TrackerEdit(PieceEdit[Tracker]):
    """The board is posted if `show` is set, or if what the table can see has changed."""

    stored: StoredFight
    is_public = False
    """Whether the table may read the log's words for the change."""
    pings: Collection[int] = ()
    """Whom the new board calls to their turn."""
    offer: Reply | None = None
    """The question that this change has come to, which is posted last."""
    offer_alarm: Alarm | None = None
    was_undone = False
    is_receipt_given = False
    is_autopilots = False
    """Whether the autopilot makes the change, or waited for it."""
    account = ""
    """The public message that tells of an action, apart from the board."""
    asks_if_unlogged = False  # Aiming and posting the board are no changes to the game.
    _is_amended = False
    calls_autopilot: bool | None = None
    """Whether it plays next, if it has a turn. With None, the setting decides as a turn passes."""
    is_step: bool
    """Whether the tracker's undo takes the change back even if the tracker stays as it was."""

    def __init__(self, *, opening: bool = False, optional: bool = False) -> None:
        """With `opening`, there need be no fight in progress.

        `optional` is for a change to characters, which is a step of the tracker's undo only if
        it changes the tracker.
        """
        super().__init__(TRACKERS)
        self._opening, self.is_step = opening or optional, not optional
        self.news: list[str] = []
        self.receipt: list[str] = []
        """For whoever made the change."""
        self.for_gm: list[str] = []
        self.events: list[FightEvent] = []
        self._sequel, self._tables_rolled = _NOTHING_MORE, 0

    @property
    def fight(self) -> Fight:
        return self.stored.fight

    @property
    def tracker(self) -> Tracker:
        return self.stored.fight.tracker

    @property
    def has_moved_on(self) -> bool:
        """Whether the turn has passed."""
        return self.tracker.now != self._now and not self.was_undone

    @property
    def has_new_openings(self) -> bool:
        """Whether the end of an unseen turn has let an NPC act between turns."""
        return len(self.tracker.openings) > self._openings and not self.was_undone

    @property
    def cast(self) -> Cast:
        return Cast(self.session, self.viewer, self.stored, self.dice)

    async def find_piece(self) -> Piece[Tracker]:
        await self.reload()
        if self.stored.piece is None:
            self.stored.piece = await super().find_piece()
        return self.stored.piece

    async def load(self) -> None:
        await super().load()
        if not self._opening and _is_over(self.tracker, self.viewer):
            raise Refusal(_NO_TRACKER)
        self.table_channel_id = await table_channel_id(
            self.session, self.interaction, self.viewer.game
        )
        self.before, self._standing = view_of(self.fight), Standing.of(self.tracker)
        self._now, self._openings = self.tracker.now, len(self.tracker.openings)

    async def reload(self) -> None:
        """Read the fight again, after something that it rests on has been stored."""
        self.stored = await load_fight(self.session, self.viewer.game)

    async def before_undo(self) -> None:
        self.was_undone = True

    async def after_redo(self, *, returned: bool) -> None:
        self.was_undone = True

    def play(self, decision: Decision, sequel: Sequel = _NOTHING_MORE) -> list[FightEvent]:
        """Hand the engine a decision. The caller tells its events.

        One that comes to an offer has none yet, and its `sequel` is kept for the answer.
        """
        try:
            events = decide(self.fight, decision, self.dice)
        except OfferWaiting as refusal:
            raise self._with_answers(refusal) from None
        if events and isinstance(events[-1], Offered):
            self.offer, self._sequel = asking.offer_message(self.stored, events[:-1]), sequel
            self.receipt.append(asking.WAITING)
            return []
        self.events += events
        self._is_amended |= isinstance(decision, Amend)
        return events

    def _with_answers(self, refusal: OfferWaiting) -> Refusal:
        """The offer's own message may be far up the channel, or lost."""
        question = self.tracker.question
        if question is None or not asking.may_answer(self.viewer, self.tracker, question):
            return refusal
        asked = f"{question.owner.name} has yet to answer an offer. Answer it here, and try again."
        return RefusalWithControls(asked, asking.answer_rows(self.viewer.game.id, question))

    def rule(self, decision: Decision) -> list[FightEvent]:
        """Hand the engine a decision, and tell its events with the board and in the receipt."""
        return self.report(self.play(decision))

    def report(self, events: list[FightEvent]) -> list[FightEvent]:
        telling = tell([each for each in events if not self.is_left_to_autopilot(each)])
        self.news += telling.table
        self.receipt += telling.whole if self.viewer.is_gm else telling.table
        self.for_gm += telling.for_gm
        return events

    def tell(self, news: str, *, secret: bool = False) -> None:
        self.receipt.append(news)
        if not secret:
            self.news.append(news)

    async def log(self) -> int:
        """Return the id of the change's entry, for a button that undoes it."""
        session, game_id = self.session, self.viewer.game.id
        self._name_players()
        return await add_entry(
            session,
            game_id,
            TRACKERS.format.name,
            self.what,
            public=self.is_public,
            naming=self.named_user_ids,
        )

    async def log_with(self, entry_ids: Collection[int]) -> int:
        """Log the change as part of one of these if nothing has come between, for one undo.

        For a player, a GM's secret does not come between, or their `/undo` would give it away.
        """
        latest = await latest_changes(self.session, self.viewer.as_gm(), _SECRETS_PASSED)
        if not self.viewer.is_gm:
            latest = [each for each in latest if each.id in entry_ids or not _is_untold(each)]
        if latest and latest[0].id in entry_ids:
            await resume_entry(self.session, latest[0].id)
        if pressed := self.interaction.message:
            announced_in(self.session, pressed.id)
        note_roll(self.session)  # It settles dice that were rolled for the action.
        return await self.log()

    async def roll_tables(self) -> list[str]:
        """Roll on each table that an outcome has called for, once. Return the table's lines."""
        calls = [event for event in self.events if isinstance(event, TableCalled)]
        lines: list[str] = []
        for call in calls[self._tables_rolled :]:
            told, is_secret = await roll_called_table(self.session, self.viewer, call, self.dice)
            (self.for_gm if is_secret else lines).append(told)
        self._tables_rolled = len(calls)
        return lines

    async def save(self) -> None:
        if self.was_undone:
            await self.reload()
        if self.offer:
            keep_postponed(self.fight, replace(self._sequel, log_entry=await self.log()))
            due_at, guild_id = now() + asking.SECONDS_TO_PUT, self.viewer.game.guild_id
            self.offer_alarm = Alarm(asking.UNPUT, self.piece.id, guild_id, due_at)
            await set_alarm(self.session, self.offer_alarm)
        if self.events:
            self.news += await self.roll_tables()
        if (rulebook := self.stored.rulebook).is_news and self.viewer.is_gm:
            self.for_gm.append(_CORRECTED.format(name=rulebook.shipped))
            await RULEBOOKS.put(self.session, self.viewer.game.id, replace(rulebook, is_news=False))
        tracker, game, what = self.tracker, self.viewer.game, self.what
        # A tracker that holds only hidden combatants stays out of sight.
        tracker.ended = tracker.ended and not tracker.seen()
        if tracker.fight == self._standing.fight and not self.was_undone:
            for _ in range(tracker.furthest_round - self._standing.furthest_round):
                await self.interaction.client.round_began(self.session, game)
        self.after = view_of(self.fight)
        in_sight = not (tracker.ended and self.before.ended)
        self.show = in_sight and (self.show or self.after != self.before)
        tracker.edition += self.show
        self._call_autopilot()
        is_waiting = not (self.calls_autopilot and script.is_up(self.fight))
        if self.show and self.after.revision != self.before.revision and is_waiting:
            self.pings = await to_ping(self.session, game, self.after, self.viewer.user_id)
        happenings = happenings_since(self._standing, tracker, amended=self._is_amended)
        happenings += falls_outside(self.events, amended=self._is_amended)
        if what and happenings:
            self.happenings = (*self.happenings, *happenings)
            self._name_players()
        is_open = self._is_made_openly()
        if is_open and self.show:  # An act has its entry already, and that keeps its readers.
            await add_entry(self.session, game.id, TRACKERS.format.name, what, public=True)
        self.value = self.stored.tracker_to_store(with_sheets=bool(what))
        if self.show or self.is_step or (what and self.stored.differs(self.value)):
            await super().save()
        if what:
            keep_steps(self.session, TRACKER_ENTRIES.format.name)
            await self.stored.save_characters(
                self.session, self.viewer, what, public=self.is_public or is_open
            )

    def _is_made_openly(self) -> bool:
        """Return whether the table is told of this change by a player who has nobody in hiding."""
        everyone, viewer = self.tracker.combatants.values(), self.viewer
        is_hiding = any(each.hidden and each.owner_id == viewer.user_id for each in everyone)
        return bool(self.what and self.news) and not (viewer.is_gm or is_hiding)

    def note_telling(self) -> None:
        if self.what:
            is_told = self.show or any(each.felt for each in self.events)
            lines = [*self.news * is_told, self.account]
            is_seen = self.show or self.is_public or not self.viewer.is_gm
            note_telling(self.session, lines, unseen=not is_seen)

    def is_left_to_autopilot(self, event: FightEvent) -> bool:
        """Return whether this is a hidden turn that the autopilot has played, or is about to."""
        if not isinstance(event, UnseenTurn):
            return False
        is_playing = self.is_autopilots or AUTOMATIC.of(self.viewer.game)
        return is_playing and pilot.may_play(self.fight, event.who)

    def _call_autopilot(self) -> None:
        if self.calls_autopilot is None:
            is_forward = self.has_moved_on and self.tracker.now > self._now
            is_wanted = is_forward and AUTOMATIC.of(self.viewer.game)
            self.calls_autopilot = is_wanted and not Umpire(self.tracker).is_over()
        self.calls_autopilot = self.calls_autopilot and script.is_due(self.fight)
        if self.calls_autopilot:
            self.interaction.extras[AUTOPILOT_DUE] = self.viewer.game.id

    def _name_players(self) -> None:
        self.named_user_ids += tuple(each.owner_id for each in self.tracker.combatants.values())

    def find(self, typed: str) -> Combatant:
        """Return the combatant of this name or member, who must be the viewer's to play."""
        seen = self.tracker.seen(secrets=self.viewer.may_see("gm"))
        found = match(self.viewer, typed, seen, likelier=lambda each: not each.hidden)
        return self.own(found or named(typed, seen))

    def find_all(self, typed: str) -> list[Combatant]:
        """As `find`, but a creature's name or plural is all its copies who are standing."""
        seen = self.tracker.seen(secrets=self.viewer.may_see("gm"))
        copies = [each for each in copies_called(typed, seen) if each.is_standing]
        return list(map(self.own, copies)) or [self.find(typed)]

    def open(self, handle: str) -> Combatant:
        return self.own(with_handle(self.tracker, self.viewer, handle))

    def own(self, combatant: Combatant) -> Combatant:
        if not may_play(self.viewer, self.tracker, combatant):
            player = "" if combatant.owner_user_id is None else f"{combatant.name}'s player or "
            raise Refusal(f"Only {player}the GM can do that for {combatant.name}.")
        return combatant


def _is_untold(change: LoggedChange) -> bool:
    return change.details.as_gm and not (change.public or change.details.told)


def named(typed: str, among: list[Combatant], noun: str = "combatant") -> Combatant:
    exact = [each for each in among if name_key(each.name) == name_key(typed)]
    return find_named(typed, exact or among, lambda each: each.label, noun=noun)


def copies_called(typed: str, among: list[Combatant]) -> list[Combatant]:
    """Return the NPCs of the kind that is typed, unless one of them has that very name."""
    key = name_key(typed)
    if any(key in (name_key(each.name), name_key(each.label)) for each in among):
        return []
    npcs = (each for each in among if not each.owner_user_id)
    return [each for each in npcs if key in (kind := name_key(each.kind), *plurals(kind))]


async def to_ping(session: Session, game: Game, view: View, active_id: int = 0) -> list[int]:
    """Return those who play whoever is up, unless one of them has just acted or has opted out."""
    _, players = turn_call(view, game.gm_ids)
    if active_id in players:
        return []
    return [each for each in players if await wants_turn_pings(session, game.guild_id, each)]


def may_play(viewer: Viewer, tracker: Tracker, combatant: Combatant) -> bool:
    return viewer.may_referee or tracker.is_played_by(viewer.user_id, combatant.owner_user_id)


def with_handle(tracker: Tracker, viewer: Viewer, handle: str) -> Combatant:
    for combatant in tracker.seen(secrets=viewer.may_see("gm")):
        if handle_of(combatant.label) == handle:
            return combatant
    raise Refusal("That combatant has left the tracker, or goes by another name now.")


async def current_fight(session: Session, viewer: Viewer) -> StoredFight:
    stored = await load_fight(session, viewer.game)
    if stored.piece is None or _is_over(stored.tracker, viewer):
        raise Refusal(_NO_TRACKER)
    return stored


def _is_over(tracker: Tracker, viewer: Viewer) -> bool:
    return tracker.ended and not tracker.seen(secrets=viewer.may_see("gm"))
