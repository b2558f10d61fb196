"""Work that is due at a later time and must survive a restart. Times are Unix seconds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import bindparam, delete, insert, update
from sqlmodel import Field, SQLModel, col, select

from storage.engine import columns
from storage.engine.bulk import insert_rows
from storage.engine.database import EARLIEST_ALARM, Session, changed_rows
from storage.engine.shards import ALL_SHARDS, Shards
from storage.engine.statements import Prepared

Subject = Literal["fight", "game", "piece", "server"]

SUBJECTS: dict[str, Subject] = {
    "club.bracket": "piece",
    "club.deadline": "piece",
    "encounter.due": "piece",
    "encounter.notice": "piece",
    "fight.carry_on": "fight",
    "fight.idle": "fight",
    "game.purge": "game",
    "initiative.offer": "piece",
    "initiative.show": "piece",
    "mystery.post": "piece",
    "roll_call.show": "piece",
    "server.purge": "server",
    "supply.burnt": "piece",
}
"""What each kind of alarm is about, so that it can be moved and deleted with that."""


class AlarmRow(SQLModel, table=True):
    __tablename__ = "alarm"

    kind: str = columns.key_text()
    subject_id: int = columns.discord_id(primary_key=True)
    guild_id: int = columns.discord_id(index=True)
    due_at: float = Field(index=True)
    attempts: int = 0


@dataclass(frozen=True, slots=True)
class Alarm:
    kind: str
    subject_id: int
    """The piece, fight or other thing that it is about. The subject may be gone by then."""
    guild_id: int
    due_at: float
    attempts: int = 0


_ALARMS = columns.table_of(AlarmRow)
_ADD = Prepared(insert(_ALARMS))
_RESET = Prepared(
    update(_ALARMS).filter_by(kind=bindparam("same_kind"), subject_id=bindparam("same_subject_id"))
)


async def set_alarm(session: Session, alarm: Alarm) -> None:
    """Replaces any alarm of the same kind on the same subject."""
    values = {"guild_id": alarm.guild_id, "due_at": alarm.due_at, "attempts": alarm.attempts}
    same = {"same_kind": alarm.kind, "same_subject_id": alarm.subject_id}
    if not await _RESET.change(session, **values, **same):
        await _ADD.change(session, **asdict(alarm))
    note_due(session, alarm.due_at)


async def add_alarms(session: Session, alarms: Sequence[Alarm]) -> None:
    """Many at once, on subjects that have none."""
    await insert_rows(session, AlarmRow, [asdict(alarm) for alarm in alarms])
    for alarm in alarms:
        note_due(session, alarm.due_at)


async def alarmed_subjects(session: Session, kind: str, subject_id: int | None = None) -> set[int]:
    """Those that have an alarm of this kind; of them all, or of just this one."""
    query = select(AlarmRow.subject_id).filter_by(kind=kind)
    return set(await session.exec(query.filter_by(subject_id=subject_id) if subject_id else query))


async def cancel_alarm(session: Session, kind: str, subject_id: int) -> None:
    await session.exec(delete(AlarmRow).filter_by(kind=kind, subject_id=subject_id))


async def next_due_at(session: Session, shards: Shards = ALL_SHARDS) -> float | None:
    times = select(AlarmRow.due_at).where(shards.where(AlarmRow.guild_id))
    return (await session.exec(times.order_by(col(AlarmRow.due_at)).limit(1))).first()


async def due_alarms(
    session: Session, now: float, limit: int, shards: Shards = ALL_SHARDS
) -> list[Alarm]:
    rows = await session.exec(
        select(AlarmRow)
        .where(AlarmRow.due_at <= now, shards.where(AlarmRow.guild_id))
        .order_by(col(AlarmRow.due_at))
        .limit(limit)
    )
    return [_alarm(row) for row in rows]


async def claimed_alarms(session: Session, shards: Shards = ALL_SHARDS) -> list[Alarm]:
    """Those that are ringing, or that failed or were cut off."""
    claimed = select(AlarmRow).where(AlarmRow.attempts > 0, shards.where(AlarmRow.guild_id))
    return [_alarm(row) for row in await session.exec(claimed)]


async def claim_alarm(session: Session, alarm: Alarm, retry_at: float) -> Alarm | None:
    """Take a due alarm by moving it to `retry_at`, when it rings again unless it is cleared.

    None if someone else has taken or changed it.
    """
    claimed = Alarm(alarm.kind, alarm.subject_id, alarm.guild_id, retry_at, alarm.attempts + 1)
    statement = (
        update(AlarmRow)
        .filter_by(kind=alarm.kind, subject_id=alarm.subject_id, due_at=alarm.due_at)
        .values(due_at=retry_at, attempts=claimed.attempts)
    )
    return claimed if await changed_rows(session, statement) else None


async def clear_alarm(session: Session, claimed: Alarm) -> None:
    """Finish a claimed alarm, unless its handler has set it again."""
    await session.exec(
        delete(AlarmRow).filter_by(
            kind=claimed.kind,
            subject_id=claimed.subject_id,
            due_at=claimed.due_at,
            attempts=claimed.attempts,
        )
    )


def note_due(session: Session, due_at: float) -> None:
    """Have the commit wake the alarm clock by this time."""
    session.info[EARLIEST_ALARM] = min(due_at, session.info.get(EARLIEST_ALARM, due_at))


def _alarm(row: AlarmRow) -> Alarm:
    return Alarm(row.kind, row.subject_id, row.guild_id, row.due_at, row.attempts)
