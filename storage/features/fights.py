"""Hosted fights of any system: the fight as it stands, and the log of its moves."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal, cast

from sqlalchemy import Index, bindparam, insert, update
from sqlmodel import Field, SQLModel, col, select

from rules.fights.analyst import Strength
from rules.fights.provable import Draw, Seed
from rules.fights.system import MAX_FIGHTERS, Line
from rules.saved_files import Json
from storage.documents.formats import Format, FormerUser
from storage.documents.mentions import FightMentionRow, note_mentions
from storage.documents.references import ids_of
from storage.engine import columns
from storage.engine.bulk import as_text
from storage.engine.database import Session, Stale, changed_rows
from storage.engine.shards import ALL_SHARDS, Shards
from storage.engine.statements import Prepared
from storage.features.seats import Seat, imported_seats, renamer, seats_without
from storage.games import GameRow
from storage.viewer import Viewer

Status = Literal["lobby", "live", "over", "cancelled"]
Mode = Literal["challenge", "spar", "open", "exhibition"]
Pace = Literal["live", "slow"]


CARRY_ON_ALARM = "fight.carry_on"
"""Posts what is unshown of a fight, and lets the autopilot move."""
_FIGHTS_SEARCHED = 25
SET_ASIDE = "set aside"
"""The stored status of a scored fight that an import dropped, and that another may bring back."""


class FightRow(SQLModel, table=True):
    __tablename__ = "fight"
    __table_args__ = (
        Index(None, "game_id", "active_at"),
        columns.NEVER_REUSE_IDS,
    )

    id: int = columns.serial_id()
    game_id: int = columns.belongs_to("game", index=False)
    system: str
    status: str
    revision: int
    active_at: float
    origin_channel_id: int = columns.discord_id()
    channel_id: int = columns.discord_id(index=True)
    message_id: int | None = columns.discord_id(optional=True)
    shown_revision: int
    unshown: bool = Field(index=True)
    result_message_id: int | None = columns.discord_id(optional=True)
    data: Json = columns.stored_json()


class MoveRow(SQLModel, table=True):
    __tablename__ = "move"
    __table_args__ = (Index(None, "fight_id", "id"), columns.NEVER_REUSE_IDS)

    id: int = columns.serial_id()
    fight_id: int = columns.belongs_to("fight", index=False)
    revision: int
    """That of the commit which made it. One commit may hold several NPC moves."""
    by_person: bool
    undone: bool
    data: Json = columns.stored_json()


@dataclass(slots=True)
class FightDetails:
    """Everything about a fight that is not looked up by column."""

    mode: Mode
    title: str
    opener_user_id: int | None
    seats: list[Seat]
    terms: Json
    """The system's own fields of the record, such as `house_rules`."""
    awaiting_user_id: int | None = None
    """Who has still to accept a challenge."""
    npc_autopilot: Strength | None = None
    """Who plays the NPCs that are added from now on."""
    state: Json | None = None
    seeds: list[Seed] = field(default_factory=list)
    counter: int = 0
    interaction: str = "0"
    highest_round: int = 1
    called_off: bool = False
    irregular: bool = False
    """Whether a move was undone or a GM stepped in."""
    pace: Pace = "live"
    deadline: float | None = None
    """When the lobby lapses, or when a forfeit by whoever is up begins to be rated."""
    reminders: int = 0
    """How many have been sent about that deadline."""
    previous_fight_id: int | None = None
    """The bout whose Rematch or Harder opponent opened this one."""
    moved_at: float = 0
    """When the wait for the next move began."""

    def public_seeds(self, status: Status) -> list[Seed]:
        """The seed in use stays secret until the fight is over."""
        if status == "over" or not self.seeds:
            return self.seeds
        return [*self.seeds[:-1], Seed(commitment=self.seeds[-1].commitment)]


@dataclass(slots=True)
class Fight:
    id: int
    game_id: int
    system: str
    status: Status
    revision: int
    origin_channel_id: int
    channel_id: int
    """Where it is played: its thread, or else where it was started."""
    message_id: int | None
    shown_revision: int
    card: FightDetails
    indexed_user_ids: frozenset[int] = field(default=frozenset(), compare=False)
    """Those whom the mentions are known to list, so that an ordinary move adds nothing to them."""
    result_message_id: int | None = None
    """In the channel where it began."""
    active_at: float = field(default=0, compare=False)
    """When it had last changed, as it was loaded."""


@dataclass(frozen=True, slots=True)
class TakenBack:
    """What an undo took back, for its redo."""

    places: tuple[int, ...]
    """Those entries' places in the fight's log. There are none if it resumed a fight called off."""
    was_irregular: bool
    ended_at: float | None = None
    """The time of the result that it withdrew, if any."""


@dataclass(slots=True)
class Move:
    """An entry in a fight's log: its opening, a decision, or only a note such as an undo."""

    lines: list[Line]
    decision: Json | None = None
    setup: Json | None = None
    """The head of the record; only the opening has it."""
    draws: list[Draw] = field(default_factory=list)
    by_user_id: int | None = None
    """Who decided, or whose ruling a note tells of by name. None for the autopilot."""
    at: float = 0
    """When a person decided. It places the move among the changes in the game's log."""
    interaction: str = "0"
    """The id of the one that made it, which settles a tie."""
    taken_back: TakenBack | None = None
    """Only the note of an undo has it."""

    @property
    def by_person(self) -> bool:
        return self.decision is not None and self.by_user_id is not None

    @property
    def faces(self) -> list[int]:
        """The dice that the rules rolled for it."""
        return [face for draw in self.draws if draw.use == "play" for face in draw.faces]


@dataclass(frozen=True, slots=True)
class StoredMove:
    id: int
    undone: bool
    move: Move


def _forget_user(card: FightDetails, user: FormerUser) -> FightDetails:
    """The state and the moves hold names too; `reruns.fight_without` does the whole fight."""
    aliases = user.aliases((seat.name, seat.user_id) for seat in card.seats)
    seats, title = seats_without(card.seats, user), renamer(card.seats, aliases)(card.title)
    if aliases and card.mode != "open":
        # The names keep their order, which is the one that the game's log knows the bout by.
        pairs = zip(card.seats, seats, strict=True)
        in_order = sorted(pairs, key=lambda pair: not card.title.startswith(pair[0].name[:48]))
        title = " vs ".join(seat.name[:48] for _, seat in in_order)
    return replace(
        card,
        title=title,
        seats=seats,
        opener_user_id=user.unless_theirs(card.opener_user_id),
        awaiting_user_id=user.unless_theirs(card.awaiting_user_id),
    )


FIGHT_DETAILS = Format(
    "fight",
    FightDetails,
    limits={FightDetails: {"seats": (0, 5 * MAX_FIGHTERS)}},
    on_import=lambda card: replace(card, seats=imported_seats(card.seats)),
    forget_user=_forget_user,
)
MOVE = Format(
    "fight.move",
    Move,
    limits={TakenBack: {"places": (0, 1_000_000)}},
    forget_user=lambda move, user: replace(move, by_user_id=user.unless_theirs(move.by_user_id)),
)

_FIGHTS = columns.table_of(FightRow)
_BY_ID = Prepared(_FIGHTS.select().where(_FIGHTS.c.id == bindparam("fight_id")))
_REVISE = Prepared(
    update(_FIGHTS).where(
        _FIGHTS.c.id == bindparam("fight_id"), _FIGHTS.c.revision == bindparam("old_revision")
    )
)
_SHOW = Prepared(
    update(_FIGHTS)
    .where(_FIGHTS.c.id == bindparam("fight_id"), _FIGHTS.c.shown_revision <= bindparam("shown"))
    .values(
        shown_revision=bindparam("shown"),
        unshown=_FIGHTS.c.unshown & (_FIGHTS.c.revision > bindparam("shown")),
    )
)
_NOTE_RESULT = Prepared(update(_FIGHTS).filter_by(id=bindparam("fight_id")))
_ADD = Prepared(insert(_FIGHTS))
_MOVES = columns.table_of(MoveRow)
_LOG = Prepared(insert(_MOVES))
_MOVES_AFTER = Prepared(
    _MOVES.select()
    .where(_MOVES.c.fight_id == bindparam("fight_id"), _MOVES.c.revision > bindparam("after"))
    .order_by(_MOVES.c.id)
)


async def add_fight(
    session: Session,
    game_id: int,
    system: str,
    channel_id: int,
    card: FightDetails,
    now: float,
    *,
    origin_id: int | None = None,
) -> Fight:
    row = FightRow(
        game_id=game_id,
        system=system,
        status="lobby",
        revision=1,
        active_at=now,
        origin_channel_id=origin_id or channel_id,
        channel_id=channel_id,
        shown_revision=1,
        unshown=False,
        data=FIGHT_DETAILS.dump_checked(card),
    )
    row.id = await _ADD.add(session, **row.model_dump(exclude={"id"}))
    await note_mentions(session, FightMentionRow, row.id, _user_ids(card))
    return _fight(row)


async def get_fight(session: Session, fight_id: int, *, even_aside: bool = False) -> Fight | None:
    row = await _BY_ID.first(session, fight_id=fight_id)
    return _fight(row) if row and (even_aside or row.status != SET_ASIDE) else None


async def set_aside(session: Session, fight_ids: Collection[int], *, aside: bool = True) -> None:
    """Take finished fights out of their game, or put them back."""
    theirs = update(FightRow).where(col(FightRow.id).in_(fight_ids))
    await session.exec(
        theirs.values(status=SET_ASIDE, unshown=False) if aside else theirs.values(status="over")
    )


async def recent_fights(
    session: Session, game_id: int, *, limit: int, unfinished: bool = False
) -> list[Fight]:
    """The most recently active first."""
    statuses = ("lobby", "live") if unfinished else ("lobby", "live", "over")
    rows = await session.exec(
        select(FightRow)
        .where(FightRow.game_id == game_id, col(FightRow.status).in_(statuses))
        .order_by(col(FightRow.active_at).desc(), col(FightRow.id).desc())
        .limit(limit)
    )
    return [_fight(row) for row in rows]


async def fights_in_thread(session: Session, thread_id: int, *, limit: int) -> list[Fight]:
    """The latest played in a thread that was made for a fight, newest first. Otherwise, none."""
    if await thread_origin(session, thread_id) is None:
        return []
    here = select(FightRow).filter_by(channel_id=thread_id)
    here = here.where(col(FightRow.status).not_in(("cancelled", SET_ASIDE)))
    rows = await session.exec(here.order_by(col(FightRow.id).desc()).limit(limit))
    return [_fight(row) for row in rows]


async def thread_origin(session: Session, thread_id: int) -> int | None:
    """The channel from which a fight moved into this thread, if one did."""
    origins = select(FightRow.origin_channel_id).where(
        FightRow.channel_id == thread_id,
        FightRow.origin_channel_id != thread_id,
        FightRow.status != SET_ASIDE,
    )
    return (await session.exec(origins.order_by(col(FightRow.id)).limit(1))).first()


async def unshown_fights(
    session: Session, shards: Shards = ALL_SHARDS, game_id: int | None = None
) -> list[tuple[int, int]]:
    """The ids of each fight whose last commit has still to be shown, and of its server."""
    query = (
        select(FightRow.id, GameRow.guild_id)
        .join(GameRow, col(GameRow.id) == FightRow.game_id)
        .where(col(FightRow.unshown).is_(True), shards.where(GameRow.guild_id))
    )
    return list(await session.exec(query.where(FightRow.game_id == game_id) if game_id else query))


async def give_up_showing(session: Session, fight_id: int) -> None:
    """Its moves stay untold, so they come with the next board that someone asks for."""
    await session.exec(update(FightRow).filter_by(id=fight_id).values(unshown=False))


async def save_fight(session: Session, fight: Fight, moves: list[Move], now: float) -> None:
    """Store the next revision with its moves, and note that it has still to be shown."""
    revision = fight.revision + 1
    changes = {
        "fight_id": fight.id,
        "old_revision": fight.revision,
        "revision": revision,
        "status": fight.status,
        "active_at": now,
        "unshown": fight.card.state is not None,
        "data": FIGHT_DETAILS.dump_checked(fight.card),
    }
    if not await _REVISE.change(session, **changes):
        raise Stale
    fight.revision = revision
    await _index(session, fight, [move.by_user_id for move in moves])
    for move in moves:
        place = {"fight_id": fight.id, "revision": revision, "by_person": move.by_person}
        await _LOG.add(session, **place, undone=False, data=MOVE.dump_checked(move))


async def amend_details(session: Session, fight: Fight) -> None:
    """Store a change that play takes no notice of, and so leave the fight's buttons working."""
    statement = update(FightRow).filter_by(id=fight.id, revision=fight.revision)
    if not await changed_rows(session, statement.values(data=FIGHT_DETAILS.dump(fight.card))):
        raise Stale
    await _index(session, fight, [])


async def mark_shown(session: Session, fight: Fight) -> bool:
    """Note where this revision was posted. False if a later one has been posted already."""
    place = {"channel_id": fight.channel_id, "message_id": fight.message_id}
    shown = await _SHOW.change(session, fight_id=fight.id, shown=fight.revision, **place)
    fight.shown_revision = fight.revision
    return bool(shown)


async def note_result_message(session: Session, fight: Fight, message_id: int | None) -> None:
    fight.result_message_id = message_id
    await _NOTE_RESULT.change(session, fight_id=fight.id, result_message_id=message_id)


async def moves_of(session: Session, fight_id: int, *, after_revision: int = 0) -> list[StoredMove]:
    rows = await _MOVES_AFTER.rows(session, fight_id=fight_id, after=after_revision)
    return [StoredMove(row.id, row.undone, MOVE.load(row.data)) for row in rows]


async def last_personal_move(session: Session, fight_id: int) -> StoredMove | None:
    """The latest decision that a person made and that still stands."""
    rows = await session.exec(
        select(MoveRow)
        .where(MoveRow.fight_id == fight_id, col(MoveRow.by_person), ~col(MoveRow.undone))
        .order_by(col(MoveRow.id).desc())
        .limit(1)
    )
    return next((StoredMove(row.id, row.undone, MOVE.load(row.data)) for row in rows), None)


async def fight_moved_since(
    session: Session, viewer: Viewer, channel_id: int, at: float, source_id: int
) -> Fight | None:
    """Return the fight of the latest move that a person has made since then, if it still stands.

    For a player, only their own moves count, and those in the fight's thread where they are.
    """
    recent = select(FightRow.id).filter_by(game_id=viewer.game.id).where(FightRow.active_at >= at)
    recent = recent.where(FightRow.status != SET_ASIDE)
    recent = recent.order_by(col(FightRow.active_at).desc()).limit(_FIGHTS_SEARCHED)
    moves = select(MoveRow).filter_by(by_person=True, undone=False).join(FightRow)
    moves = moves.where(col(MoveRow.fight_id).in_(recent.correlate(None)))
    if not viewer.is_gm:
        is_here = col(FightRow.channel_id) == channel_id
        in_thread = is_here & (col(FightRow.origin_channel_id) != channel_id)
        moves = moves.where(in_thread | as_text(MoveRow.data).contains(str(viewer.user_id)))
    row = (await session.exec(moves.order_by(col(MoveRow.id).desc()).limit(1))).first()
    if row is None:
        return None
    move = MOVE.load(row.data)
    is_later = (move.at, move.interaction.zfill(20)) > (at, str(source_id).zfill(20))
    return await get_fight(session, row.fight_id) if is_later else None


async def mark_undone(session: Session, fight_id: int, first_move_id: int) -> None:
    await session.exec(
        update(MoveRow)
        .where(col(MoveRow.fight_id) == fight_id, col(MoveRow.id) >= first_move_id)
        .values(undone=True)
    )


async def mark_standing(session: Session, move_ids: list[int]) -> None:
    await session.exec(update(MoveRow).where(col(MoveRow.id).in_(move_ids)).values(undone=False))


async def _index(session: Session, fight: Fight, movers: list[int | None]) -> None:
    new = {*_user_ids(fight.card), *filter(None, movers)} - fight.indexed_user_ids
    await note_mentions(session, FightMentionRow, fight.id, new)


def _user_ids(card: FightDetails) -> frozenset[int]:
    """Quicker than `ids_in`, which would look through the state and every sheet."""
    return frozenset(id for it in (card, *card.seats) for sort, id in ids_of(it) if sort == "user")


def _fight(row: FightRow) -> Fight:
    card = FIGHT_DETAILS.load(row.data)
    return Fight(
        row.id,
        row.game_id,
        row.system,
        "over" if row.status == SET_ASIDE else cast(Status, row.status),
        row.revision,
        row.origin_channel_id,
        row.channel_id,
        row.message_id,
        row.shown_revision,
        card,
        _user_ids(card),
        row.result_message_id,
        row.active_at,
    )
