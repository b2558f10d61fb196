"""A server's fight club: its members' standings and results, and each game's tournament."""

from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Index, UniqueConstraint, func, tuple_, update
from sqlmodel import SQLModel, col, select
from sqlmodel.sql.expression import SelectOfScalar

from rules.knockout import MAX_ENTRANTS, STARTING_RATING, Knockout, Match
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from storage.documents.pieces import Label, PieceStore
from storage.engine import columns
from storage.engine.database import Session
from storage.features.fights import Pace
from storage.features.seats import Seat, imported_seats, seats_without


class MemberRow(SQLModel, table=True):
    """One user's totals for the season, so that reading them never adds up their results.

    Other rows name a rival through this one, which erasing that user deletes.
    """

    __tablename__ = "club_member"
    __table_args__ = (
        UniqueConstraint("guild_id", "system", "user_id"),
        Index(None, "guild_id", "system", "points"),
        Index(None, "guild_id", "system", "holds_title"),
        columns.NEVER_REUSE_IDS,
    )

    id: int = columns.serial_id()
    guild_id: int = columns.discord_id()
    system: str
    user_id: int = columns.user_id()
    points: float = 0
    """Above the starting rating."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    holds_title: bool = False
    picks: int = 0
    correct_picks: int = 0
    pick_points: float = 0

    @property
    def rating(self) -> float:
        return STARTING_RATING + self.points

    @property
    def is_rated(self) -> bool:
        return bool(self.wins or self.draws or self.losses)

    def count(self, result: "ResultRow", times: int = 1) -> None:
        """Add a rated result to the totals or, with -1, take it off."""
        self.points += times * result.change
        self.wins += times * (result.score == 1)
        self.draws += times * (0 < result.score < 1)
        self.losses += times * (result.score == 0)


class ResultRow(SQLModel, table=True):
    """One player's side of a finished fight."""

    __tablename__ = "club_result"
    __table_args__ = (Index(None, "guild_id", "system", "user_id", "id"),)

    id: int = columns.serial_id()
    guild_id: int = columns.discord_id()
    system: str
    user_id: int = columns.user_id()
    fight_id: int | None = columns.refers_to("fight")
    score: float
    change: float
    opponent_id: int | None = columns.refers_to("club_member")
    """Only for one player against another."""
    ended_at: float | None = None
    season: int | None = None
    """The one whose ratings it counts in. None if it is unrated."""
    title_change: int = 0
    """1 if it won them the title, and -1 if it lost it."""


class SeasonRow(SQLModel, table=True):
    """A season that has been closed."""

    __tablename__ = "club_season"
    __table_args__ = (UniqueConstraint("guild_id", "system", "number"),)

    id: int = columns.serial_id()
    guild_id: int = columns.discord_id()
    system: str
    number: int
    closed_at: float
    winner_id: int | None = columns.refers_to("club_member")
    rating: float
    best_picker_id: int | None = columns.refers_to("club_member")


_RATED = col(MemberRow.wins) + col(MemberRow.draws) + col(MemberRow.losses) > 0


@dataclass(frozen=True, slots=True)
class Club:
    """One system's club in one server."""

    session: Session
    guild_id: int
    system: str

    def _members(self) -> SelectOfScalar[MemberRow]:
        return select(MemberRow).filter_by(guild_id=self.guild_id, system=self.system)

    def _results(self, user_id: int) -> SelectOfScalar[ResultRow]:
        own = select(ResultRow).filter_by(guild_id=self.guild_id, system=self.system)
        return own.filter_by(user_id=user_id)

    async def member(self, user_id: int) -> MemberRow | None:
        return (await self.session.exec(self._members().filter_by(user_id=user_id))).first()

    async def enrol(self, user_id: int) -> MemberRow:
        if (member := await self.member(user_id)) is None:
            member = MemberRow(guild_id=self.guild_id, system=self.system, user_id=user_id)
            self.session.add(member)
            await self.session.flush()
        return member

    async def user_ids(self, member_ids: list[int | None]) -> dict[int | None, int]:
        query = select(MemberRow.id, MemberRow.user_id).where(col(MemberRow.id).in_(member_ids))
        return dict(list(await self.session.exec(query)))

    async def leaders(
        self, limit: int | None, user_ids: list[int] | None = None
    ) -> list[MemberRow]:
        """Those with a rated bout this season, the highest rating first."""
        query = self._members().where(_RATED)
        if user_ids is not None:
            query = query.where(col(MemberRow.user_id).in_(user_ids))
        query = query.order_by(col(MemberRow.points).desc(), col(MemberRow.user_id))
        return list(await self.session.exec(query.limit(limit)))

    async def rank_of(self, member: MemberRow) -> int:
        above = self._members().where(_RATED, MemberRow.points > member.points).subquery()
        return 1 + (await self.session.exec(select(func.count()).select_from(above))).one()

    async def best_pickers(self, limit: int) -> list[MemberRow]:
        query = self._members().where(MemberRow.picks > 0)
        query = query.order_by(col(MemberRow.pick_points).desc(), col(MemberRow.user_id))
        return list(await self.session.exec(query.limit(limit)))

    async def title_holder(self) -> MemberRow | None:
        return (await self.session.exec(self._members().filter_by(holds_title=True))).first()

    async def history(
        self, user_id: int, limit: int, against: MemberRow | None = None, before_id: int = 0
    ) -> list[ResultRow]:
        """The latest first."""
        query = self._results(user_id)
        if against:
            query = query.filter_by(opponent_id=against.id)
        # By time, since ids need not follow the order in which the fights ended.
        ended = func.coalesce(ResultRow.ended_at, 0)
        if last := await self.session.get(ResultRow, before_id) if before_id else None:
            query = query.where(tuple_(ended, col(ResultRow.id)) < (last.ended_at or 0, last.id))
        query = query.order_by(ended.desc(), col(ResultRow.id).desc())
        return list(await self.session.exec(query.limit(limit)))

    async def scores_against(self, user_id: int, opponent: MemberRow) -> dict[float, int]:
        """How often they have had each score, in any season and rated or not."""
        query = select(ResultRow.score, func.count()).filter_by(user_id=user_id)
        query = query.where(ResultRow.opponent_id == opponent.id).group_by(col(ResultRow.score))
        return dict(list(await self.session.exec(query)))

    async def gains_since(self, member: MemberRow, opponent: MemberRow, since: float) -> int:
        query = select(func.count()).where(
            ResultRow.opponent_id == opponent.id,
            ResultRow.user_id == member.user_id,
            ResultRow.change > 0,
            col(ResultRow.ended_at) > since,
        )
        return (await self.session.exec(query)).one()

    async def rated_after(
        self, user_ids: list[int], ended_at: float, result_id: int | None = None
    ) -> ResultRow | None:
        """Return these users' latest rated result, if it is after this time or result."""
        query = select(ResultRow).filter_by(guild_id=self.guild_id, system=self.system)
        query = query.where(col(ResultRow.user_id).in_(user_ids), col(ResultRow.season) > 0)
        ended = func.coalesce(ResultRow.ended_at, 0)
        if result_id is None:
            query = query.where(ended > ended_at)
        else:
            query = query.where(tuple_(ended, col(ResultRow.id)) > (ended_at, result_id))
        query = query.order_by(ended.desc(), col(ResultRow.id).desc())
        return (await self.session.exec(query.limit(1))).first()

    async def was_rated(self, user_id: int, rival_id: int, since: float, until: float) -> bool:
        """Return whether a rated fight between these two users ended within these times."""
        if (rival := await self.member(rival_id)) is None:
            return False
        query = self._results(user_id).filter_by(opponent_id=rival.id)
        query = query.where(
            col(ResultRow.season) > 0, col(ResultRow.ended_at).between(since, until)
        )
        return (await self.session.exec(query.limit(1))).first() is not None

    async def has_won(self, user_id: int) -> bool:
        wins = self._results(user_id).filter_by(score=1).limit(1)
        return (await self.session.exec(wins)).first() is not None

    async def past_seasons(self, limit: int) -> list[SeasonRow]:
        """The latest first."""
        query = select(SeasonRow).filter_by(guild_id=self.guild_id, system=self.system)
        query = query.order_by(col(SeasonRow.number).desc()).limit(limit)
        return list(await self.session.exec(query))

    async def season(self) -> int:
        return 1 + sum(it.number for it in await self.past_seasons(1))

    async def close_season(self, now: float) -> SeasonRow:
        """Keep its winners and start afresh. A holder who never fought in it loses the title."""
        leaders, pickers = await self.leaders(1), await self.best_pickers(1)
        if not leaders:
            raise Refusal("Nobody is rated this season, so it has no winner yet.")
        season = SeasonRow(
            guild_id=self.guild_id,
            system=self.system,
            number=await self.season(),
            closed_at=now,
            winner_id=leaders[0].id,
            rating=leaders[0].rating,
            best_picker_id=pickers[0].id if pickers else None,
        )
        self.session.add(season)
        if holder := await self.title_holder():
            holder.holds_title = holder.is_rated
        totals = ("points", "wins", "draws", "losses", "picks", "correct_picks", "pick_points")
        everyone = update(MemberRow).filter_by(guild_id=self.guild_id, system=self.system)
        await self.session.exec(everyone.values(dict.fromkeys(totals, 0)))
        return season


async def ratings(
    session: Session, guild_id: int, system: str, user_ids: list[int]
) -> dict[int, float]:
    rated = await Club(session, guild_id, system).leaders(None, user_ids)
    return dict.fromkeys(user_ids, float(STARTING_RATING)) | {it.user_id: it.rating for it in rated}


async def last_result_of(session: Session, fight_id: int) -> ResultRow | None:
    query = select(ResultRow).filter_by(fight_id=fight_id).order_by(col(ResultRow.id).desc())
    return (await session.exec(query.limit(1))).first()


async def withdraw_results(session: Session, fight_id: int) -> list[MemberRow]:
    """Gives those whose ratings it put back."""
    rated: list[tuple[MemberRow, ResultRow]] = []
    for result in (await session.exec(select(ResultRow).filter_by(fight_id=fight_id))).all():
        await session.delete(result)
        if result.season is not None:
            club = Club(session, result.guild_id, result.system)
            rated.append((await club.enrol(result.user_id), result))
    # The title goes back only if nobody has taken it since.
    returns = any(member.holds_title and it.title_change > 0 for member, it in rated)
    for member, result in rated:
        member.count(result, -1)
        if returns:
            member.holds_title = result.title_change < 0
    return [member for member, _ in rated]


@dataclass(slots=True)
class Deadline:
    match: Match
    due_at: float
    reminded: bool = False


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
    pace: Pace = "live"
    deadlines: list[Deadline] = field(default_factory=list)
    """One for each match that is ready to be fought."""
    defaulted: list[int] = field(default_factory=list)
    """The entrants who went out by missing a deadline."""

    def walk_over(self, match: Match, winner: int) -> None:
        """A fight that was opened for the match no longer counts, so undoing it changes nothing."""
        assert self.draw
        self.draw.decide(match, winner)
        self.fixtures = [it for it in self.fixtures if it.match != match]


def _is_valid(tournament: Tournament) -> bool:
    if (draw := tournament.draw) is None:
        return not tournament.deadlines and not tournament.defaulted
    blank = Knockout.drawn(len(tournament.entrants))
    return (
        draw.places == blank.places
        and list(map(len, draw.winners)) == list(map(len, blank.winners))
        and all(set(winners) <= {None, *draw.places} for winners in draw.winners)
        and all(it.match in draw.ready for it in tournament.deadlines)
        and set(tournament.defaulted) <= set(draw.places)
    )


def _check_label(label: Label) -> None:
    if label.name not in SYSTEMS:
        raise Refusal(f"this release knows no “{label.name}”. Ask the bot's host to update")


def _with_pace(data: Any) -> Any:
    """Make a tournament slow if it was stored with no pace, and so had no time limit."""
    return {"pace": "slow"} | data if isinstance(data, dict) else data


DEADLINE_ALARM = "club.deadline"
TOURNAMENTS = PieceStore(
    "club.tournament",
    Tournament,
    noun="tournament",
    upgrades=[_with_pace],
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
