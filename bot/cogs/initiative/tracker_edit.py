"""A change to the tracker, which also works out what the table may hear of it."""

from collections.abc import Collection
from hashlib import blake2s

from bot.cogs.initiative.happenings import Standing, happenings_since
from bot.cogs.initiative.rendering import turn_call
from bot.core.text import bold, listed, plain
from bot.play.characters import match
from bot.play.editing import PieceEdit
from bot.play.gm_messages import table_channel_id
from bot.play.participants import Participants
from rules.initiative import conditions, order, roster
from rules.initiative.state import Combatant, Moment, Tracker
from rules.initiative.view import View, view_of
from rules.refusal import Refusal
from storage.documents.log import add_entry
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.trackers import TRACKERS
from storage.user_data.preferences import wants_turn_pings
from storage.viewer import Game, Viewer

_NO_TRACKER = "There is no initiative tracker here. Start one with /initiative start."


class TrackerEdit(PieceEdit[Tracker]):
    """The board is posted if `show` is set, or if what the table can see has changed."""

    people: Participants
    is_public = False
    """Whether the table may read the log's words for the change."""

    pings: Collection[int] = ()
    """Whom the new board calls to their turn."""

    keeps_tracker = False
    """Set when the change leaves the tracker as it is, so that it is no step of its undo."""

    def __init__(self, *, opening: bool = False, optional: bool = False) -> None:
        """With `opening`, there need be no fight in progress.

        `optional` is for a change to characters, which touches the tracker only if one is in use.
        """
        super().__init__(TRACKERS)
        self._opening, self._optional = opening or optional, optional
        self.news: list[str] = []
        self.receipt: list[str] = []
        """For whoever made the change."""
        self.for_gm: list[str] = []

    @property
    def tracker(self) -> Tracker:
        return self.value

    async def find_piece(self) -> Piece[Tracker]:
        piece, self.people = await Participants.open(self.session, self.viewer.game)
        piece = piece or await super().find_piece()
        self.people.tracker = piece.value
        return piece

    async def load(self) -> None:
        await super().load()
        if not self._opening and _is_over(self.tracker, self.viewer):
            raise Refusal(_NO_TRACKER)
        self.table_channel_id = await table_channel_id(
            self.session, self.interaction, self.viewer.game
        )
        self.before, self._since = view_of(self.tracker), self.tracker.now
        self._standing = Standing.of(self.tracker)
        await self.people.read_sheets(self.session)

    async def read_people(self) -> None:
        self.people = await Participants.load(self.session, self.viewer.game, self.tracker)

    async def log(self) -> int:
        """Gives the id of the change's entry, for a button that undoes it."""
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
        tracker = self.tracker
        if self.people.tracker is not tracker:  # After an undo, the sheets may have changed too.
            await self.read_people()
        # A tracker that holds only hidden combatants stays out of sight.
        tracker.ended = tracker.ended and not tracker.seen()
        if self.what and tracker.now > self._since:
            _tell_of_passing_time(self, self._since)
        for _ in range(order.count_new_rounds(tracker)):
            await self.interaction.client.round_began(self.session, self.viewer.game)
        self.after = view_of(tracker)
        in_sight = not (tracker.ended and self.before.ended)
        self.show = in_sight and (self.show or self.after != self.before)
        if self.show and self.after.revision != self.before.revision:
            active_id = self.viewer.user_id
            self.pings = await to_ping(self.session, self.viewer.game, self.after, active_id)
        if self.what and (happenings := happenings_since(self._standing, tracker)):
            self.happenings = (*self.happenings, *happenings)
            self._name_players()
        if self.show or not (self._optional and (self.keeps_tracker or not tracker.combatants)):
            await super().save()
        await self.people.save(self.session, self.viewer, self.what, public=self.is_public)

    def _name_players(self) -> None:
        self.named_user_ids += tuple(it.owner_id for it in self.tracker.combatants.values())

    def find(self, typed: str) -> Combatant:
        """The combatant of this name or member, who must be the viewer's to play."""
        secrets = self.viewer.may_see("gm")
        found = match(
            self.viewer,
            typed,
            self.tracker.seen(secrets=secrets),
            likelier=lambda it: not it.hidden,
        )
        return self.own(found or roster.find(self.tracker, typed, secrets=secrets))

    def tell(self, news: str, *, secret: bool = False) -> None:
        self.receipt.append(news)
        if not secret:
            self.news.append(news)

    def open(self, handle: str) -> Combatant:
        return self.own(with_handle(self.tracker, self.viewer, handle))

    def own(self, combatant: Combatant) -> Combatant:
        if not may_play(self.viewer, combatant):
            player = "" if combatant.owner_user_id is None else f"{combatant.name}'s player or "
            raise Refusal(f"Only {player}the GM can do that for {combatant.name}.")
        return combatant


async def to_ping(session: Session, game: Game, view: View, active_id: int = 0) -> list[int]:
    """Those who play whoever is up, unless one of them has just acted or has opted out."""
    _, players = turn_call(view, game.gm_ids)
    if active_id in players:
        return []
    return [it for it in players if await wants_turn_pings(session, game.guild_id, it)]


def may_play(viewer: Viewer, combatant: Combatant) -> bool:
    return viewer.may_referee or viewer.controls(combatant.owner_user_id)


def handle_of(label: str) -> str:
    """Names a combatant in a control. Their number would tell how many hidden ones came first."""
    return blake2s(label.encode(), digest_size=8).hexdigest()


def with_handle(tracker: Tracker, viewer: Viewer, handle: str) -> Combatant:
    for combatant in tracker.seen(secrets=viewer.may_see("gm")):
        if handle_of(combatant.label) == handle:
            return combatant
    raise Refusal("That combatant has left the tracker, or goes by another name now.")


async def current_tracker(session: Session, viewer: Viewer) -> Piece[Tracker]:
    piece = await TRACKERS.get(session, viewer.game.id)
    if piece is None or _is_over(piece.value, viewer):
        raise Refusal(_NO_TRACKER)
    return piece


def _is_over(tracker: Tracker, viewer: Viewer) -> bool:
    return tracker.ended and not tracker.seen(secrets=viewer.may_see("gm"))


def _tell_of_passing_time(edit: TrackerEdit, since: Moment) -> None:
    for bearer, condition in conditions.ran_out(edit.tracker, since):
        edit.people.judge(bearer)
        told = edit.for_gm if bearer.hidden else edit.news
        told.append(f"⌛ {plain(condition.name)} ends on {bold(bearer.label)}.")
    if unseen := order.unseen_turns(edit.tracker, since):
        names = listed([bold(it.name) for it in unseen])
        edit.for_gm.insert(0, f"👁️ Hidden, and due to act before this turn: {names}.")
