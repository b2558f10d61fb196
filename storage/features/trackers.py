"""A game's initiative tracker, its saved party, and the numbers that characters join with."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TypeVar

from sqlalchemy import bindparam

from rules.combat.order import carry_over
from rules.combat.roster import MAX_COMBATANTS
from rules.combat.state import PLACE_OF, Combatant, Round, Tracker
from rules.combat.stats import MAX_EDGES, MAX_ROLLS, Stats
from rules.combat.whom import Whom
from rules.combat.zones import MAX_FEATURES, MAX_ZONES, Ground, Zone
from rules.sides import PARTY
from storage.documents.checks import Limits
from storage.documents.formats import FormerUser
from storage.documents.pieces import Piece, PieceRow, PieceStore
from storage.documents.sheets import SheetStore
from storage.engine.columns import table_of
from storage.engine.database import Session
from storage.engine.statements import Prepared
from storage.features.character_sheets import SHEET_LIMITS
from storage.migrations import combat_documents


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    stats: Stats
    owner_user_id: int | None
    hp_hidden: bool = False
    character_id: int | None = None


@dataclass(frozen=True, slots=True)
class Party:
    members: tuple[Member, ...]


_Played = TypeVar("_Played", Combatant, Member)


def _without(played: Collection[_Played], user: FormerUser) -> Iterator[_Played]:
    aliases = user.aliases((it.name, it.owner_user_id) for it in played)
    for it in played:
        if it.owner_user_id == user.user_id:
            # With no owner and no side, it would count as one of the enemies.
            name, stats = aliases[it.name], replace(it.stats, side=it.stats.side or PARTY)
            it = replace(it, name=name, stats=stats, owner_user_id=None, character_id=None)
            if isinstance(it, Combatant):
                it.kind = name
        yield it


def _forget_user(tracker: Tracker, user: FormerUser) -> Tracker:
    """A decision that waits for an offer's answer is given up, with nothing spent."""
    combatants = _without(tracker.combatants.values(), user)
    gathering = tracker.gathering
    if gathering:
        blows = {
            number: replace(held, actor=_nameless(held.actor), target=_nameless(held.target))
            for number, held in gathering.blows.items()
        }
        gathering = replace(gathering, blows=blows)
    by_number = {each.number: each for each in combatants}
    loans = tuple(
        loan
        for loan in tracker.loans
        if user.user_id not in (loan.owner_user_id, loan.borrower_user_id)
    )
    return replace(tracker, combatants=by_number, question=None, gathering=gathering, loans=loans)


def _nameless(whom: Whom) -> Whom:
    return Whom(whom.fight, whom.number)


def _is_in_order(kept: Round, tracker: Tracker) -> bool:
    numbers, places = [turn.number for turn in kept.turns], [turn.place for turn in kept.turns]
    is_each_once = len(set(numbers)) == len(numbers) == len(set(places))
    return is_each_once and set(numbers) <= tracker.combatants.keys() and places == sorted(places)


def _is_valid(tracker: Tracker) -> bool:
    numbers = [kept.number for kept in tracker.rounds]
    return (
        numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        and tracker.now.round in numbers
        and all(number == it.number for number, it in tracker.combatants.items())
        and all(_is_in_order(kept, tracker) for kept in tracker.rounds)
        and not any(stand_in.number for stand_in in tracker.waiting)
        and _is_on_the_ground(tracker)
    )


def _is_on_the_ground(tracker: Tracker) -> bool:
    ground = tracker.ground or Ground((Zone(""),))
    places = {place for link in ground.links for place in link}
    for each in tracker.combatants.values():
        places |= {each.zone, each.came_from or 0}
    return places <= set(range(len(ground.zones)))


def _carry_over(restored: Tracker, undone: Tracker) -> None:
    carry_over(restored, undone)
    if restored.fight == undone.fight:  # A redo may bring back whoever had a later number.
        restored.joined = max(restored.joined, undone.joined)


def _tidy_merged(merged: Tracker, later: Tracker) -> None:
    merged.combatants = dict(sorted(merged.combatants.items()))
    merged.rounds.sort(key=attrgetter("number"))
    for kept in merged.rounds:
        present = (turn for turn in kept.turns if turn.number in merged.combatants)
        kept.turns = sorted(present, key=PLACE_OF)
    for pattern in {each.pattern for each in merged.combatants.values()} & later.patterns.keys():
        merged.patterns.setdefault(pattern, later.patterns[pattern])


_LIMITS: Limits = {
    **SHEET_LIMITS,
    Stats: {"edges": (0, MAX_EDGES), "rolls": (0, MAX_ROLLS)},
    Tracker: {
        "combatants": (0, 2 * MAX_COMBATANTS),
        "rounds": (1, 20),
        "furthest_round": (0, 10**9),
    },
    Ground: {"zones": (1, MAX_ZONES), "links": (0, MAX_ZONES**2), "width": (1, 3000)},
    Zone: {"features": (0, MAX_FEATURES), "narrow": (0, 50)},
}

# Both can hold secrets, so they are the GM's pieces. Players see `rules.combat.view`.
TRACKERS = PieceStore(
    "tracker",
    Tracker,
    noun="tracker",
    blank=lambda: Tracker(ended=True),
    upgrades=[combat_documents.tracker],
    audience="gm",
    outbox_alarm="initiative.show",
    limits=_LIMITS,
    sparse=True,
    is_valid=_is_valid,
    forget_user=_forget_user,
    on_undo=_carry_over,
    on_merge=_tidy_merged,
    # A postponed decision names ids that are new in a new home. It has spent nothing.
    on_import=lambda tracker: replace(tracker, question=None),
)
PARTIES = PieceStore(
    "party",
    Party,
    noun="party",
    audience="gm",
    limits=_LIMITS,
    forget_user=lambda party, user: Party(tuple(_without(party.members, user))),
)
TRACKER_ENTRIES = SheetStore("tracker", Stats, is_build=False, limits=_LIMITS)

_PIECES = table_of(PieceRow)
_MOVE_BOARD = Prepared(
    _PIECES.update()
    .filter_by(id=bindparam("piece"), revision=bindparam("shown"), message_id=bindparam("old"))
    .values(unshown=False)
)


async def note_board(
    session: Session, shown: Piece[Tracker], channel_id: int, message_id: int
) -> tuple[int | None, int | None]:
    """Gives the place of the board that is now spare: the last, or this if it is out of date."""
    new = {"channel_id": channel_id, "message_id": message_id}
    as_it_was = {"piece": shown.id, "shown": shown.revision, "old": shown.message_id}
    if not shown.value.ended and await _MOVE_BOARD.change(session, **as_it_was, **new):
        return shown.channel_id, shown.message_id
    latest = await TRACKERS.with_id(session, shown.id)
    if latest is None:
        return None, None
    if latest.value.edition != shown.value.edition:
        return channel_id, message_id
    place = (None, None) if latest.value.ended else (channel_id, message_id)
    await TRACKERS.mark_shown(session, latest, *place)
    return latest.channel_id, latest.message_id
