"""The things on a game's table, such as a tracker, a timer or a random table.

Each is one JSON document with a name, an audience and a revision.
A feature declares a `PieceStore` for its kind and needs no table of its own.
"""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Generic, TypeVar, Unpack, cast

from sqlalchemy import (
    ColumnElement,
    Row,
    UniqueConstraint,
    bindparam,
    delete,
    false,
    insert,
    literal_column,
    update,
)
from sqlmodel import Field, SQLModel, col, select

from rules.names import find_named, name_key
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.documents import log, log_trimming
from storage.documents.formats import Format, Hooks, Upgrade
from storage.documents.log_rows import Event, PieceHistoryRow, RedoStepRow
from storage.documents.mentions import PieceMentionRow, note_mentions
from storage.documents.references import ids_in_text
from storage.engine import columns
from storage.engine.bulk import as_text, serialised
from storage.engine.database import Session, Stale
from storage.engine.statements import Prepared
from storage.viewer import Audience, Viewer

T = TypeVar("T")


class PieceRow(SQLModel, table=True):
    __tablename__ = "piece"
    __table_args__ = (UniqueConstraint("game_id", "kind", "key"), columns.NEVER_REUSE_IDS)

    id: int = columns.serial_id()
    game_id: int = columns.belongs_to("game", index=False)
    kind: str
    key: str | None = columns.sort_key(optional=True)
    name: str
    audience: str
    owner_id: int | None = columns.user_id(optional=True)
    revision: int = 1
    channel_id: int | None = columns.discord_id(optional=True)
    message_id: int | None = columns.discord_id(optional=True)
    unshown: bool = Field(default=False, index=True)
    data: Json = columns.stored_json()
    removed: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """It is kept only so that its removal can be undone."""


@dataclass(frozen=True, slots=True)
class Label:
    """What a list shows of a piece, read without loading its value."""

    id: int
    name: str
    audience: Audience
    owner_id: int | None


@dataclass(frozen=True, slots=True)
class Piece(Generic[T]):
    id: int
    game_id: int
    name: str
    audience: Audience
    owner_id: int | None
    revision: int
    channel_id: int | None
    message_id: int | None
    """With `channel_id`, where the piece's live message was last posted."""
    value: T
    stored: str = field(default="", compare=False, repr=False)
    """This revision's JSON, which is what an undo goes back to even if `value` is changed."""
    removed: bool = False

    def require_revision(self, revision: int, message: str = "") -> None:
        if revision != self.revision:
            raise Stale(message)


class PieceStore(Generic[T]):
    """All the pieces of one kind. Names are unique in a game; a lone piece has the name ""."""

    def __init__(
        self,
        kind: str,
        shape: type[T],
        *,
        noun: str,
        hint: str = "",
        limit: int = 100,
        upgrades: Sequence[Upgrade] = (),
        blank: Callable[[], T] | None = None,
        audience: Audience = "table",
        outbox_alarm: str = "",
        exported: bool = True,
        undoable: bool = True,
        check_label: Callable[[Label], None] = lambda _: None,
        check_undo: Callable[[Session, int], Awaitable[None]] | None = None,
        retired: bool = False,
        **hooks: Unpack[Hooks[T]],
    ) -> None:
        """`noun` and `hint` word the refusals; `limit` is how many named ones a game may have.

        `blank` makes a lone piece's first value, and `audience` is a new piece's unless it is
        given one. The outbox sets `outbox_alarm` to post a piece that is unshown. `check_label`
        refuses an imported piece whose name or audience cannot be right. A kind that is
        not `undoable`, or not `exported`, is bookkeeping that an undo leaves alone.
        `check_undo` is given a game's id, and refuses an undo that has left its pieces unfit.
        A `retired` store only checks an old game file's pieces, and is left out of `PIECE_STORES`.
        """
        self.format = Format(kind, shape, upgrades, retired=retired, **hooks)
        self.noun, self._hint, self._audience = noun, hint, audience
        self.limit, self.blank, self.outbox_alarm = limit, blank, outbox_alarm
        self.exported, self.check_label = exported, check_label
        self._undoable, self.check_undo = undoable and exported, check_undo
        if not retired:
            PIECE_STORES[kind] = self

    async def value_in(self, session: Session, game_id: int) -> T:
        """The lone piece's value, which is blank until one is stored."""
        assert self.blank
        piece = await self.get(session, game_id)
        return piece.value if piece else self.blank()

    async def get(self, session: Session, game_id: int, name: str = "") -> Piece[T] | None:
        """The piece with exactly this name, whoever may see it."""
        return await self._first(session, _NAMED, game=game_id, key=name_key(name))

    async def with_id(self, session: Session, piece_id: int) -> Piece[T] | None:
        """For timers, which have no viewer. Anything that a person asks for uses `open`."""
        return await self._first(session, _WITH_ID, piece=piece_id)

    async def even_if_removed(self, session: Session, piece_id: int) -> Piece[T] | None:
        return await self._first(session, _EVEN_IF_REMOVED, piece=piece_id)

    async def open(self, session: Session, viewer: Viewer, piece_id: int) -> Piece[T]:
        """The piece that a button names. One that is hidden reads the same as one that is gone."""
        piece = await self._first(session, _OPEN, piece=piece_id, game=viewer.game.id)
        if piece is None or not viewer.may_see(piece.audience, piece.owner_id):
            raise Refusal(f"That {self.noun} is gone, or is not yours to see.")
        return piece

    async def find(self, session: Session, viewer: Viewer, typed: str) -> Piece[T]:
        """The piece that a viewer means by a whole or partial name."""
        labels = await self.labels(session, viewer)
        label = find_named(typed, labels, lambda it: it.name, noun=self.noun, hint=self._hint)
        return await self.open(session, viewer, label.id)

    async def labels(self, session: Session, viewer: Viewer) -> list[Label]:
        """The named pieces that this viewer may see, in order of name."""
        rows = await session.exec(
            select(PieceRow.id, PieceRow.name, PieceRow.audience, PieceRow.owner_id)
            .where(*self._named_in(viewer.game.id))
            .order_by(col(PieceRow.key))
        )
        labels = (Label(id, name, cast(Audience, seen), owner) for id, name, seen, owner in rows)
        return [label for label in labels if viewer.may_see(label.audience, label.owner_id)]

    async def names(self, session: Session, viewer: Viewer) -> list[str]:
        return [label.name for label in await self.labels(session, viewer)]

    async def visible(self, session: Session, viewer: Viewer) -> list[Piece[T]]:
        """Every piece that this viewer may see, oldest first."""
        pieces = await self.in_game(session, viewer.game.id)
        return [piece for piece in pieces if viewer.may_see(piece.audience, piece.owner_id)]

    async def in_game(self, session: Session, game_id: int) -> list[Piece[T]]:
        """Every piece, whoever may see it, oldest first."""
        return await self._all(session, _IN_GAME, game=game_id)

    async def unshown(self, session: Session, **matching: int) -> list[Piece[T]]:
        """The pieces whose last change was committed but never posted, by `id` or `game_id`."""
        return await self._all(session, _unshown(*matching), **matching)

    async def add(
        self,
        session: Session,
        game_id: int,
        value: T,
        *,
        name: str | None = "",
        audience: Audience | None = None,
        owner_id: int | None = None,
    ) -> Piece[T]:
        """With `name=None` the piece is reached only by its id, as a pending choice is.

        Past the limit, the oldest of those make way for the new one.
        """
        if name is None:
            await self._drop_oldest_unnamed(session, game_id)
        else:
            await self._require_room(session, game_id, name)
        stored, audience = json.dumps(self._to_store(value)), audience or self._audience
        row = {
            "game_id": game_id,
            "kind": self.format.name,
            "key": None if name is None else name_key(name),
            "name": name or "",
            "audience": audience,
            "owner_id": owner_id,
            "data": stored,
        }
        id = await _ADD.add(session, **row, revision=1, unshown=False, removed=False)
        await note_mentions(session, PieceMentionRow, id, self.user_ids_in(stored))
        piece = Piece(id, game_id, name or "", audience, owner_id, 1, None, None, value, stored)
        if self.blank and name == "":  # It stays, so that its revision only rises.
            self._note(session, replace(piece, stored=json.dumps(self.format.dump(self.blank()))))
        else:
            self._note(session, piece, "created")
        return piece

    async def put(
        self,
        session: Session,
        game_id: int,
        value: T,
        *,
        name: str = "",
        audience: Audience | None = None,
    ) -> Piece[T]:
        """Add the piece with this name, or replace its value if the game has one."""
        if piece := await self.get(session, game_id, name):
            return await self.save(session, piece, value)
        return await self.add(session, game_id, value, name=name, audience=audience)

    async def put_all(
        self, session: Session, game_id: int, values: Mapping[str, T], audience: Audience
    ) -> None:
        """`put` and `set_audience` for many names in a few statements, as other writers wait."""
        assert "forget_user" not in self.format.hooks  # Their mentions would go unindexed.
        named = select(PieceRow.key, PieceRow.id).where(*self._named_in(game_id))
        known = dict((await session.exec(named)).all())
        by_key = {name_key(name): name for name in values}
        if len(known.keys() | by_key.keys()) > self.limit:
            raise Refusal(f"A game can keep at most {self.limit} of those. Delete some first.")
        rows = {
            key: {"audience": audience, "data": self._to_store(values[name])}
            for key, name in by_key.items()
        }
        changed = []
        for key in by_key.keys() & known.keys():
            [old] = await self._all(session, _NAMED, game=game_id, key=key)
            self._note(session, old)
            changed.append(
                rows.pop(name_key(old.name)) | {"id": old.id, "revision": old.revision + 1}
            )
        place = {"game_id": game_id, "kind": self.format.name}
        new = [row | place | {"key": key, "name": by_key[key]} for key, row in rows.items()]
        for statement, params in ((insert(PieceRow), new), (update(PieceRow), changed)):
            if params:
                await session.exec(statement, params=params)
        for added, id in await session.exec(named.where(col(PieceRow.key).in_(rows))):
            name = by_key[str(added)]
            piece = Piece(id, game_id, name, audience, None, 1, None, None, values[name])
            self._note(session, piece, "created")

    async def save(
        self, session: Session, piece: Piece[T], value: T, *, undo: str = "", show: bool = False
    ) -> Piece[T]:
        """Store a new value. `undo` words the change for the log, from which it can be undone.

        `show` puts the piece in the outbox until `mark_shown`.
        """
        document = self._to_store(value, piece)
        saved = await self._write(
            session, piece, value, document, {"unshown": True} if show else {}
        )
        if undo or saved.stored != piece.stored:
            step = self._note(session, piece)
            if step.row["data_before"] == "null":
                step.row["data_before"] = piece.stored
            await self._log(session, saved, step, undo)
        return saved

    async def rename(self, session: Session, piece: Piece[T], name: str) -> Piece[T]:
        self._note(session, piece)
        changes = await self._naming(session, piece, name)
        return replace(await _revise(session, piece, changes), name=name)

    async def set_audience(self, session: Session, piece: Piece[T], audience: Audience) -> Piece[T]:
        self._note(session, piece)
        return replace(await _revise(session, piece, {"audience": audience}), audience=audience)

    async def remove(self, session: Session, piece: Piece[T], *, undo: str = "") -> None:
        """It is deleted with the commit, unless the change's entry can bring it back."""
        step = self._note(session, piece, "removed")
        if step.row["event"] != "created":
            step.row["event"] = "removed"
        step.otherwise = _PIECES.delete().filter_by(id=piece.id)
        await _REMOVE.change(session, piece=piece.id, freed=log.removed_key())
        await self._log(session, piece, step, undo)

    async def hide(self, session: Session, piece: Piece[T]) -> Piece[T]:
        """Mark it as removed, for an undo or a redo that keeps the way back."""
        if not piece.removed:
            await _REMOVE.change(session, piece=piece.id, freed=log.removed_key())
        return replace(piece, removed=True)

    async def restore(
        self,
        session: Session,
        piece: Piece[T],
        document: Json | None,
        name: str | None,
        audience: str | None,
        carry_over: Callable[[T, T], T | None] | None,
    ) -> Piece[T]:
        """Put it on the table as it once was. What is not given stays as it is."""
        name, audience = name or piece.name, cast(Audience, audience or piece.audience)
        changes: Json = {"audience": audience, "removed": False}
        if piece.removed and (await _KEY.first(session, piece=piece.id)).key:
            await self._require_room(session, piece.game_id, name)
            changes |= {"name": name, "key": name_key(name)}
        elif name != piece.name:
            changes |= await self._naming(session, piece, name)
        restored = self.format.load(document) if document else piece.value
        if carry_over:
            restored = carry_over(restored, piece.value) or restored
        piece = await self._write(session, piece, restored, self.format.dump(restored), changes)
        return replace(piece, name=name, audience=audience, removed=False)

    async def last_change(self, session: Session, piece: Piece[T]) -> str:
        """The words for the piece's latest change that can be undone, if it has one."""
        with suppress(Refusal):
            return (await last_step_of(session, piece)).change
        return ""

    async def last_changed(self, session: Session, game_id: int) -> Piece[T]:
        """The game's piece of this kind with the most recent change that can be undone."""
        piece_ids = await session.exec(
            select(PieceHistoryRow.piece_id)
            .join(PieceRow, col(PieceRow.id) == PieceHistoryRow.piece_id)
            .where(PieceRow.game_id == game_id, PieceRow.kind == self.format.name)
            .where(PieceHistoryRow.event != "created")
            .order_by(col(PieceHistoryRow.id).desc())
            .limit(1)
        )
        piece = await self.even_if_removed(session, piece_ids.first() or 0)
        if piece is None:
            raise Refusal("There is nothing to undo.")
        return piece

    async def mark_shown(
        self, session: Session, piece: Piece[T], channel_id: int | None, message_id: int | None
    ) -> None:
        """Note where this revision was posted, unless a later one has overtaken it."""
        place = {"channel_id": channel_id, "message_id": message_id, "unshown": False}
        await _REVISE.change(session, **place, piece=piece.id, old=piece.revision)

    def user_ids_in(self, stored: str) -> set[int]:
        """Read the text, since a part that is kept as plain JSON may name a user too."""
        return ids_in_text(stored, "user") if "forget_user" in self.format.hooks else set()

    async def _write(
        self, session: Session, piece: Piece[T], value: T, document: Json, changes: Json
    ) -> Piece[T]:
        stored = json.dumps(document)
        revised = await _revise(session, piece, changes | {"data": stored})
        new_user_ids = self.user_ids_in(stored) - self.user_ids_in(piece.stored)
        await note_mentions(session, PieceMentionRow, piece.id, new_user_ids)
        return replace(revised, value=value, stored=stored)

    def _to_store(self, value: T, old: Piece[T] | None = None) -> Json:
        if not self.exported:
            return self.format.dump(value)
        return self.format.dump_checked(
            value, lambda: self.format.load(json.loads(old.stored)) if old else None
        )

    def _note(self, session: Session, before: Piece[T], event: Event = "changed") -> log.Step:
        row = {
            "piece_id": before.id,
            "event": event,
            "data_before": before.stored if event == "changed" else "null",
            "name_before": before.name,
            "audience_before": before.audience,
        }
        naming = {before.owner_id, *self.user_ids_in(before.stored)}
        step = log.Step(PieceHistoryRow, self.format.name, row, naming, allowed=self._undoable)
        return log.note_step(session, before.id, step)

    async def _log(self, session: Session, piece: Piece[T], step: log.Step, what: str) -> None:
        step.naming |= self.user_ids_in(piece.stored)
        if what:
            step.kept, step.row["change"] = True, what
            topic, public = self.format.name, piece.audience == "table"
            await log.add_entry(
                session, piece.game_id, topic, what, public=public, naming=step.naming
            )

    async def _naming(self, session: Session, piece: Piece[T], name: str) -> Json:
        other = await self.get(session, piece.game_id, name)
        if other and other.id != piece.id:
            raise Refusal(f"This game already has a {self.noun} called “{other.name}”.")
        return {"name": name, "key": name_key(name)}

    def _named_in(self, game_id: int) -> tuple[ColumnElement[bool], ...]:
        return (
            col(PieceRow.game_id) == game_id,
            col(PieceRow.kind) == self.format.name,
            col(PieceRow.key).is_not(None),
            ~col(PieceRow.removed),
        )

    async def _require_room(self, session: Session, game_id: int, name: str) -> None:
        keys = (await session.exec(select(PieceRow.key).where(*self._named_in(game_id)))).all()
        if name_key(name) in keys:
            called = f" called “{name}”" if name else ""
            raise Refusal(f"This game already has a {self.noun}{called}.")
        if len(keys) >= self.limit:
            raise Refusal(f"A game can keep at most {self.limit} of those. Delete one first.")

    async def _drop_oldest_unnamed(self, session: Session, game_id: int) -> None:
        place = {"game": game_id, "of_kind": self.format.name}
        await _DROP_UNNAMED.change(session, **place, kept=self.limit - 1)

    async def _all(self, session: Session, query: Prepared, **values: Any) -> list[Piece[T]]:
        rows = await query.rows(session, **values, of_kind=self.format.name)
        return [self._piece(row) for row in rows]

    async def _first(self, session: Session, query: Prepared, **values: Any) -> Piece[T] | None:
        return next(iter(await self._all(session, query, **values)), None)

    def _piece(self, row: Row[Any]) -> Piece[T]:
        fields = row._asdict()
        return Piece(**fields, value=self.format.load(json.loads(fields["stored"])))


PIECE_STORES: dict[str, PieceStore[Any]] = {}

_PIECES = columns.table_of(PieceRow)
PIECE_FIELDS = (
    "id",
    "game_id",
    "name",
    "audience",
    "owner_id",
    "revision",
    "channel_id",
    "message_id",
)
_ANY = (
    _PIECES.select()
    .with_only_columns(
        *_PIECES.c[PIECE_FIELDS], as_text(_PIECES.c.data).label("stored"), _PIECES.c.removed
    )
    .filter_by(kind=bindparam("of_kind"))
    .order_by(_PIECES.c.id)
)
_LIVE = _ANY.where(~_PIECES.c.removed)
_OF_GAME = _LIVE.filter_by(game_id=bindparam("game"))
_THE_PIECE = _PIECES.c.id == bindparam("piece")
_IN_GAME, _WITH_ID = Prepared(_OF_GAME), Prepared(_LIVE.where(_THE_PIECE))
_NAMED = Prepared(_OF_GAME.filter_by(key=bindparam("key")))
_OPEN, _EVEN_IF_REMOVED = Prepared(_OF_GAME.where(_THE_PIECE)), Prepared(_ANY.where(_THE_PIECE))
_KEY = Prepared(select(_PIECES.c.key).where(_THE_PIECE))

_ADD = Prepared(_PIECES.insert().values(serialised(_PIECES)))
_UPDATE = _PIECES.update().where(_THE_PIECE)
_REVISE = Prepared(_UPDATE.filter_by(revision=bindparam("old")))
_REWRITE = Prepared(_UPDATE.filter_by(revision=bindparam("old")).values(serialised(_PIECES)))
# An unnamed piece's key stays null.
_REMOVE = Prepared(
    _UPDATE.values(
        removed=True,
        unshown=False,
        key=_PIECES.c.key + bindparam("freed"),
        revision=_PIECES.c.revision + literal_column("1"),
    )
)
_UNNAMED = _OF_GAME.filter_by(key=None).with_only_columns(_PIECES.c.id).order_by(None)
_SURPLUS = _UNNAMED.order_by(_PIECES.c.id.desc()).offset(bindparam("kept"))
_DROP_UNNAMED = Prepared(_PIECES.delete().where(_PIECES.c.id.in_(_SURPLUS)))


@cache
def _unshown(*matching: str) -> Prepared:
    return Prepared(_LIVE.filter_by(unshown=True, **{it: bindparam(it) for it in matching}))


async def last_step_of(session: Session, piece: Piece[T]) -> PieceHistoryRow:
    steps = select(PieceHistoryRow).filter_by(piece_id=piece.id)
    step = (await session.exec(steps.order_by(col(PieceHistoryRow.id).desc()).limit(1))).first()
    if step is None:
        raise Refusal("There is nothing to undo.")
    return step


async def drop_history(session: Session, piece_id: int) -> None:
    """No earlier change to the piece can be undone or redone after this."""
    entry_ids = await session.exec(select(PieceHistoryRow.entry_id).filter_by(piece_id=piece_id))
    await session.run_sync(log_trimming.drop_steps, entry_ids.all())
    undone = select(RedoStepRow.entry_id).filter_by(piece_id=piece_id).correlate(None)
    await session.exec(delete(RedoStepRow).where(col(RedoStepRow.entry_id).in_(undone)))


async def live_messages_of(session: Session, piece_ids: Sequence[int]) -> dict[int, int]:
    """Return the channel of each message that shows one of these pieces, by the message's id."""
    live = select(PieceRow.message_id, PieceRow.channel_id).filter_by(removed=False)
    rows = await session.exec(live.where(col(PieceRow.id).in_(piece_ids)))
    return {message_id: channel_id for message_id, channel_id in rows if message_id and channel_id}


async def settle_steps(session: Session, game_id: int) -> None:
    """Before an undo, so that the steps stored are exactly those that may be reversed."""
    await log.store_steps_so_far(session)
    await session.run_sync(log_trimming.drop_old_steps, game_id)


async def _revise(session: Session, piece: Piece[T], changes: Json) -> Piece[T]:
    which = {"piece": piece.id, "old": piece.revision, "revision": piece.revision + 1}
    statement = _REWRITE if "data" in changes else _REVISE
    if not await statement.change(session, **changes, **which):
        raise Stale
    return replace(piece, revision=piece.revision + 1)
