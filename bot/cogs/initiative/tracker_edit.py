"""A change to the fight: it hands the engine decisions, and works out who hears what of them."""

from collections.abc import Collection
from hashlib import blake2s

from bot.cogs.initiative.happenings import Standing, happenings_since
from bot.cogs.initiative.rendering import turn_call
from bot.play.characters import match
from bot.play.editing import PieceEdit
from bot.play.fights import load_fight
from bot.play.gm_messages import table_channel_id
from bot.play.targets import Cast
from bot.play.telling import tell
from rules.combat.decisions import Decision
from rules.combat.engine import decide
from rules.combat.events import FightEvent
from rules.combat.fight import Fight
from rules.combat.state import Combatant, Tracker
from rules.combat.view import View, view_of
from rules.names import find_named, name_key
from rules.refusal import Refusal
from storage.documents.log import add_entry
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.combat import StoredFight
from storage.features.trackers import TRACKERS
from storage.user_data.preferences import wants_turn_pings
from storage.viewer import Game, Viewer

_NO_TRACKER = "There is no initiative tracker here. Start one with /initiative start."


class TrackerEdit(PieceEdit[Tracker]):
    """The board is posted if `show` is set, or if what the table can see has changed."""

    stored: StoredFight
    is_public = False
    """Whether the table may read the log's words for the change."""
    pings: Collection[int] = ()
    """Whom the new board calls to their turn."""
    was_undone = False
    is_receipt_given = False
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

    @property
    def fight(self) -> Fight:
        return self.stored.fight

    @property
    def tracker(self) -> Tracker:
        return self.stored.fight.tracker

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

    async def reload(self) -> None:
        """Read the fight again, after something that it rests on has been stored."""
        self.stored = await load_fight(self.session, self.viewer.game)

    async def before_undo(self) -> None:
        self.was_undone = True

    def play(self, decision: Decision) -> list[FightEvent]:
        """Hand the engine a decision. The caller tells its events."""
        return decide(self.fight, decision, self.dice)

    def rule(self, decision: Decision) -> list[FightEvent]:
        """Hand the engine a decision, and tell its events with the board and in the receipt."""
        events = self.play(decision)
        telling = tell(events)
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

    async def save(self) -> None:
        if self.was_undone:
            await self.reload()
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
        if self.show and self.after.revision != self.before.revision:
            self.pings = await to_ping(self.session, game, self.after, self.viewer.user_id)
        if what and (happenings := happenings_since(self._standing, tracker)):
            self.happenings = (*self.happenings, *happenings)
            self._name_players()
        self.value = self.stored.tracker_to_store(with_sheets=bool(what))
        if self.show or self.is_step or (what and self.stored.differs(self.value)):
            await super().save()
        if what:
            await self.stored.save_characters(
                self.session, self.viewer, what, public=self.is_public
            )

    def _name_players(self) -> None:
        self.named_user_ids += tuple(each.owner_id for each in self.tracker.combatants.values())

    def find(self, typed: str) -> Combatant:
        """Return the combatant of this name or member, who must be the viewer's to play."""
        seen = self.tracker.seen(secrets=self.viewer.may_see("gm"))
        found = match(self.viewer, typed, seen, likelier=lambda each: not each.hidden)
        return self.own(found or named(typed, seen))

    def open(self, handle: str) -> Combatant:
        return self.own(with_handle(self.tracker, self.viewer, handle))

    def own(self, combatant: Combatant) -> Combatant:
        if not may_play(self.viewer, combatant):
            player = "" if combatant.owner_user_id is None else f"{combatant.name}'s player or "
            raise Refusal(f"Only {player}the GM can do that for {combatant.name}.")
        return combatant


def named(typed: str, among: list[Combatant], noun: str = "combatant") -> Combatant:
    exact = [each for each in among if name_key(each.name) == name_key(typed)]
    return find_named(typed, exact or among, lambda each: each.label, noun=noun)


async def to_ping(session: Session, game: Game, view: View, active_id: int = 0) -> list[int]:
    """Return those who play whoever is up, unless one of them has just acted or has opted out."""
    _, players = turn_call(view, game.gm_ids)
    if active_id in players:
        return []
    return [each for each in players if await wants_turn_pings(session, game.guild_id, each)]


def may_play(viewer: Viewer, combatant: Combatant) -> bool:
    return viewer.may_referee or viewer.controls(combatant.owner_user_id)


def handle_of(label: str) -> str:
    """Name a combatant in a control. Their number would tell how many hidden ones came first."""
    return blake2s(label.encode(), digest_size=8).hexdigest()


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
