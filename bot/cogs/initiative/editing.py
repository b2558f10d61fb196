"""The one path for a change to the tracker, which also works out what the table may hear of it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from hashlib import blake2s

from bot.core.base import Interaction
from bot.core.text import bold, listed, plain
from bot.core.transactions import changing
from bot.play.gm_messages import table_channel_id
from rules.initiative import conditions, order, roster
from rules.initiative.state import Combatant, Moment, Tracker
from rules.initiative.view import View, view_of
from rules.randomness import Dice
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.trackers import TRACKERS
from storage.viewer import Viewer

_NO_TRACKER = "There is no initiative tracker here. Start one with /initiative start."


@dataclass
class TrackerEdit:
    session: Session
    viewer: Viewer
    dice: Dice
    piece: Piece[Tracker]
    table_channel_id: int
    before: View
    """What the table could see."""
    name: str = ""
    """What undo calls the change. One with no name cannot be undone."""
    show: bool = False
    """Whether the board is to be posted. It always is if what the table can see has changed."""
    news: list[str] = field(default_factory=list)
    receipt: list[str] = field(default_factory=list)
    """For whoever made the change."""
    for_gm: list[str] = field(default_factory=list)

    @property
    def tracker(self) -> Tracker:
        return self.piece.value

    def tell(self, news: str, *, secret: bool = False) -> None:
        self.receipt.append(news)
        if not secret:
            self.news.append(news)

    def find(self, typed: str) -> Combatant:
        """The combatant of this name, who must be the viewer's to play."""
        return self.own(roster.find(self.tracker, typed, secrets=self.viewer.may_see("gm")))

    def open(self, handle: str) -> Combatant:
        return self.own(with_handle(self.tracker, self.viewer, handle))

    def own(self, combatant: Combatant) -> Combatant:
        if not may_play(self.viewer, combatant):
            player = "" if combatant.owner_user_id is None else f"{combatant.name}'s player or "
            raise Refusal(f"Only {player}the GM can do that for {combatant.name}.")
        return combatant

    def require_referee(self, doing: str) -> None:
        if not may_referee(self.viewer):
            self.viewer.require_gm(doing)


def may_referee(viewer: Viewer) -> bool:
    """In a game with no GM, everyone shares the tracker."""
    return viewer.is_gm or not viewer.game.gm_ids


def may_play(viewer: Viewer, combatant: Combatant) -> bool:
    return may_referee(viewer) or viewer.controls(combatant.owner_user_id)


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


@asynccontextmanager
async def changing_tracker(
    interaction: Interaction, *, opening: bool = False, game_id: int | None = None
) -> AsyncIterator[TrackerEdit]:
    """With `opening`, there need be no fight in progress. Show the change after the block."""
    bot = interaction.client
    async with changing(interaction, game_id) as (session, viewer):
        piece = await TRACKERS.get(session, viewer.game.id) or await TRACKERS.add(
            session, viewer.game.id, Tracker(ended=True), audience="gm"
        )
        if not opening and _is_over(piece.value, viewer):
            raise Refusal(_NO_TRACKER)
        channel_id = await table_channel_id(session, interaction, viewer.game)
        change = TrackerEdit(session, viewer, bot.dice, piece, channel_id, view_of(piece.value))
        since = piece.value.now
        yield change

        tracker = change.tracker
        # A tracker that holds only hidden combatants stays out of sight.
        tracker.ended = tracker.ended and not tracker.seen()
        if change.name and tracker.now > since:
            _tell_of_passing_time(change, since)
        for _ in range(order.count_new_rounds(tracker)):
            await bot.round_began(session, viewer.game)
        in_sight = not (tracker.ended and change.before.ended)
        change.show = in_sight and (change.show or view_of(tracker) != change.before)
        change.piece = await TRACKERS.save(
            session, change.piece, tracker, undo=change.name, show=change.show
        )


def _is_over(tracker: Tracker, viewer: Viewer) -> bool:
    return tracker.ended and not tracker.seen(secrets=viewer.may_see("gm"))


def _tell_of_passing_time(change: TrackerEdit, since: Moment) -> None:
    for bearer, condition in conditions.ran_out(change.tracker, since):
        told = change.for_gm if bearer.hidden else change.news
        told.append(f"⌛ {plain(condition.name)} ends on {bold(bearer.label)}.")
    if unseen := order.unseen_turns(change.tracker, since):
        names = listed([bold(it.name) for it in unseen])
        change.for_gm.insert(0, f"👁️ Hidden, and due to act before this turn: {names}.")
