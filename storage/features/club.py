"""A server's fight club: the results of rated bouts, and each game's tournament."""

from dataclasses import dataclass, field, replace

from sqlalchemy import Index, case, delete, func
from sqlmodel import SQLModel, col, select

from rules.knockout import MAX_ENTRANTS, STARTING_RATING, Knockout, Match
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from storage.documents.pieces import Label, PieceStore
from storage.engine import columns
from storage.engine.database import Session
from storage.features.seats import Seat, imported_seats, seats_without


class ResultRow(SQLModel, table=True):
    """One player's side of a rated bout. A rating is the sum of these, so one can be withdrawn."""

    __tablename__ = "club_result"
    __table_args__ = (Index(None, "guild_id", "system", "user_id"),)

    id: int = columns.serial_id()
    guild_id: int = columns.discord_id()
    system: str
    user_id: int = columns.user_id()
    fight_id: int | None = columns.refers_to("fight")
    score: float
    change: float


@dataclass(frozen=True, slots=True)
class Record:
    user_id: int
    rating: float = STARTING_RATING
    wins: int = 0
    draws: int = 0
    losses: int = 0


async def records(
    session: Session, guild_id: int, system: str, user_ids: list[int] | None = None
) -> list[Record]:
    """Of everyone with a rated bout, or only of these users; the highest rating first."""
    gained = func.sum(ResultRow.change)
    wins, losses = (func.sum(case((col(ResultRow.score) == it, 1), else_=0)) for it in (1, 0))
    query = (
        select(ResultRow.user_id, gained, wins, losses)
        .add_columns(func.count())
        .where(col(ResultRow.guild_id) == guild_id, col(ResultRow.system) == system)
        .group_by(col(ResultRow.user_id))
        .order_by(gained.desc(), col(ResultRow.user_id))
    )
    if user_ids is not None:
        query = query.where(col(ResultRow.user_id).in_(user_ids))
    rows = await (await session.connection()).execute(query)
    return [
        Record(user_id, STARTING_RATING + points, won, bouts - won - lost, lost)
        for user_id, points, won, lost, bouts in rows
    ]


async def ratings(
    session: Session, guild_id: int, system: str, user_ids: list[int]
) -> dict[int, float]:
    rated = await records(session, guild_id, system, user_ids)
    return dict.fromkeys(user_ids, float(STARTING_RATING)) | {it.user_id: it.rating for it in rated}


async def withdraw_results(session: Session, fight_id: int) -> None:
    await session.exec(delete(ResultRow).where(col(ResultRow.fight_id) == fight_id))


@dataclass(slots=True)
class Fixture:
    match: Match
    fight_id: int | None


@dataclass(slots=True)
class Tournament:
    title: str
    host_user_id: int | None
    entrants: list[Seat] = field(default_factory=list)
    """In order of seeding, once it has been drawn."""
    draw: Knockout | None = None
    fixtures: list[Fixture] = field(default_factory=list)
    """The latest fight that was opened for each match."""


def _is_valid(tournament: Tournament) -> bool:
    if (draw := tournament.draw) is None:
        return True
    blank = Knockout.drawn(len(tournament.entrants))
    return (
        draw.places == blank.places
        and list(map(len, draw.winners)) == list(map(len, blank.winners))
        and all(set(winners) <= {None, *draw.places} for winners in draw.winners)
    )


def _check_label(label: Label) -> None:
    if label.name not in SYSTEMS:
        raise Refusal(f"this release knows no “{label.name}”. Ask the bot's host to update")


TOURNAMENTS = PieceStore(
    "club.tournament",
    Tournament,
    noun="tournament",
    outbox_alarm="club.bracket",
    check_label=_check_label,
    limits={Tournament: {"entrants": (0, MAX_ENTRANTS)}},
    is_valid=_is_valid,
    on_import=lambda it: replace(it, entrants=imported_seats(it.entrants)),
    forget_user=lambda it, user: replace(
        it,
        host_user_id=user.unless_theirs(it.host_user_id),
        entrants=seats_without(it.entrants, user),
    ),
)
"""A game has one for each system, named after it."""
