"""Taking an erased user out of a server's logs, and leaving what the others did."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import delete, exists, update
from sqlmodel import col, select

from rules.recaps import Happening
from storage.characters import CharacterRow
from storage.documents.formats import FormerUser, whole_names
from storage.documents.log import LOG_DETAILS
from storage.documents.log_rows import (
    HAS_STEPS,
    LogEntryRow,
    PieceHistoryRow,
    RedoStepRow,
)
from storage.documents.mentions import LogMentionRow
from storage.documents.pieces import PieceRow
from storage.documents.references import ids_of, records_in
from storage.engine.bulk import as_text
from storage.engine.database import Session
from storage.games import GameRow
from storage.user_data.finding import mentioning

_UNTOLD = "a change that involved a former player"
_OF_ONE_PERSON = ("note", "cooked", "loot", "fell", "rest")


def names_in(value: Any, user_id: int) -> set[str]:
    """Return the names of the records in a value that hold this user's id."""
    theirs = (record for record in records_in(value) if ("user", user_id) in ids_of(record))
    return {record.name for record in theirs if getattr(record, "name", "")}


async def erase_from_log(
    session: Session, guild_id: int, user: FormerUser, names: Collection[str]
) -> None:
    """Delete what is theirs alone, and reword the rest. `names` are those that they went by."""
    games = select(GameRow.id).filter_by(guild_id=guild_id)
    in_server = col(LogEntryRow.game_id).in_(games)
    characters = select(CharacterRow.name).filter_by(guild_id=guild_id, owner_id=user.user_id)
    names = {*names, *await session.exec(characters)}
    # Their steps go with these, so that what is left of each entry can be seen.
    await session.exec(delete(CharacterRow).filter_by(guild_id=guild_id, owner_id=user.user_id))
    their_pieces = select(PieceRow.id).filter_by(owner_id=user.user_id)
    their_pieces = their_pieces.where(col(PieceRow.game_id).in_(games))
    for steps in (PieceHistoryRow, RedoStepRow):
        await session.exec(delete(steps).where(col(steps.piece_id).in_(their_pieces)))
    their_undone = delete(LogEntryRow).filter_by(undone=True, user_id=user.user_id)
    await session.exec(their_undone.where(in_server))

    is_a_step = col(RedoStepRow.piece_id).is_not(None) | col(RedoStepRow.character_id).is_not(None)
    has_redo = exists().where(col(RedoStepRow.entry_id) == LogEntryRow.id, is_a_step)
    naming = select(LogEntryRow, HAS_STEPS | has_redo).where(
        in_server,
        col(LogEntryRow.game_id).in_(mentioning(LogMentionRow, user.user_id)),
        as_text(LogEntryRow.data).contains(str(user.user_id)),
    )
    for entry, is_reversible in (await session.exec(naming)).all():
        await _erase_from(session, entry, user, names, is_reversible=is_reversible)
    await session.flush()
    theirs = update(LogEntryRow).where(in_server).filter_by(user_id=user.user_id)
    await session.exec(theirs.values(user_id=None))


async def _erase_from(
    session: Session,
    entry: LogEntryRow,
    user: FormerUser,
    names: Collection[str],
    *,
    is_reversible: bool,
) -> None:
    details, is_author = LOG_DETAILS.load(entry.data), entry.user_id == user.user_id
    others = tuple(each for each in details.named_user_ids if each != user.user_id)
    happenings = tuple(
        _reworded(happening, user, names)
        for happening in details.happenings
        if not _is_theirs(happening, user, names, by_default=is_author or not others)
    )
    if not (is_reversible or (happenings and not entry.undone)):
        await session.delete(entry)
        return
    # Without its steps, nothing says which names an old entry's words may hold.
    what = _aliased(details.what, names, user) if is_reversible and not is_author else _UNTOLD
    details = replace(details, what=what, named_user_ids=others, happenings=happenings)
    joint_ids = tuple(each for each in details.joint_user_ids if each != user.user_id)
    details = replace(details, joint_user_ids=joint_ids)
    entry.data, entry.notable = LOG_DETAILS.dump(details), bool(happenings)
    for step in await session.exec(select(PieceHistoryRow).filter_by(entry_id=entry.id)):
        step.change = _UNTOLD if is_author else _aliased(step.change, names, user)
    for redo in await session.exec(select(RedoStepRow).filter_by(entry_id=entry.id)):
        if redo.piece_id and (kept := redo.data["step"]):
            reworded = kept | {"change": _aliased(kept["change"], names, user)}
            redo.data = redo.data | {"step": reworded}


def _is_theirs(
    happening: Happening, user: FormerUser, names: Collection[str], *, by_default: bool
) -> bool:
    """`by_default` decides for a happening of a release that did not note whose it was."""
    if happening.kind not in _OF_ONE_PERSON:
        return False
    if happening.named:
        return any(named.user_id == user.user_id for named in happening.named)
    if happening.kind in ("fell", "rest"):
        return _aliased(happening.text, names, user) != happening.text
    return by_default


def _reworded(happening: Happening, user: FormerUser, names: Collection[str]) -> Happening:
    if happening.kind != "fight":
        return happening
    own = [named.name for named in happening.named if named.user_id == user.user_id]
    others = tuple(named for named in happening.named if named.user_id != user.user_id)
    text = _aliased(happening.text, own if happening.named else names, user)
    return replace(happening, text=text, named=others)


def _aliased(text: str, names: Collection[str], user: FormerUser) -> str:
    return whole_names(names).sub(lambda _: user.alias, text)
