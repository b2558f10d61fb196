"""Characters: one name and one owner each, whatever systems they play."""

from dataclasses import dataclass
from uuid import uuid4

from sqlalchemy import ColumnElement, UniqueConstraint, and_, delete, false, func, or_, update
from sqlmodel import Field, SQLModel, col, select

from rules.names import clean_name, name_key
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.documents import log
from storage.documents.log_rows import REMOVAL, RENAMING, ProgressHistoryRow
from storage.engine import columns
from storage.engine.database import Session
from storage.viewer import Viewer

MAX_PER_PLAYER = 50
MAX_NPCS_PER_GAME = 500


def new_uid() -> str:
    return uuid4().hex


class CharacterRow(SQLModel, table=True):
    """A player's has an owner and is theirs across the server. An NPC has a game instead."""

    __tablename__ = "character"
    __table_args__ = (
        UniqueConstraint("guild_id", "owner_id", "key"),
        UniqueConstraint("game_id", "key"),
        columns.NEVER_REUSE_IDS,
    )

    id: int = columns.serial_id()
    guild_id: int = columns.discord_id()
    owner_id: int | None = columns.user_id(optional=True)
    game_id: int | None = columns.belongs_to("game", optional=True, index=False)
    birth_game_id: int | None = columns.refers_to("game")
    """Where the character was made. That game's export takes them along."""
    key: str = columns.sort_key()
    name: str
    uid: str = Field(default_factory=new_uid, sa_column_kwargs={"server_default": ""})
    """Stays the same through a rename and in a game's file, so that an import knows them."""
    removed: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    """They are kept only so that their deletion can be undone."""


class SheetRow(SQLModel, table=True):
    __tablename__ = "sheet"

    character_id: int = columns.belongs_to("character", primary_key=True, index=False)
    kind: str = columns.key_text()
    revision: int = 1
    data: Json = columns.stored_json()


@dataclass(frozen=True, slots=True)
class Character:
    id: int
    name: str
    owner_id: int | None

    @property
    def is_npc(self) -> bool:
        return self.owner_id is None


def in_reach(viewer: Viewer) -> ColumnElement[bool]:
    """Every player's characters in the server; and for a GM, this game's NPCs."""
    players = and_(
        col(CharacterRow.guild_id) == viewer.game.guild_id, col(CharacterRow.owner_id).is_not(None)
    )
    npcs = col(CharacterRow.game_id) == viewer.game.id
    return and_(or_(players, npcs) if viewer.may_see("gm") else players, ~col(CharacterRow.removed))


async def characters_for(
    session: Session, viewer: Viewer, *, sheet: str | None = None, own: bool = False
) -> list[Character]:
    """Those the viewer may see: their own first, then NPCs, then other players'.

    `sheet` keeps those that have a sheet of that kind; `own` leaves out other players'.
    """
    query = select(CharacterRow.id, CharacterRow.name, CharacterRow.owner_id)
    query = query.where(in_reach(viewer)).order_by(col(CharacterRow.key), col(CharacterRow.id))
    if sheet:
        query = query.join(SheetRow).where(SheetRow.kind == sheet)
    if own:
        owner = col(CharacterRow.owner_id)
        query = query.where(or_(owner == viewer.user_id, owner.is_(None)))
    found = [Character(*row) for row in await session.exec(query)]
    return sorted(found, key=lambda it: (it.owner_id != viewer.user_id, not it.is_npc))


async def open_character(session: Session, viewer: Viewer, character_id: int) -> Character:
    """The character that a button names, if the viewer may see it."""
    rows = await session.exec(
        select(CharacterRow.id, CharacterRow.name, CharacterRow.owner_id).where(
            CharacterRow.id == character_id, in_reach(viewer)
        )
    )
    row = rows.first()
    if row is None:
        raise Refusal("That character is gone, or is not yours to see.")
    return Character(*row)


async def ensure_character(
    session: Session, viewer: Viewer, typed: str, *, npc: bool = False
) -> Character:
    """The viewer's character, or the game's NPC, with exactly this name; made if it is new."""
    name = clean_name(typed)
    if existing := await _sibling_called(session, viewer, name, npc=npc):
        return existing
    await _require_room(session, viewer, npc=npc)
    row = CharacterRow(
        guild_id=viewer.game.guild_id,
        owner_id=None if npc else viewer.user_id,
        game_id=viewer.game.id if npc else None,
        birth_game_id=viewer.game.id,
        key=name_key(name),
        name=name,
    )
    session.add(row)
    await session.flush()
    return Character(row.id, row.name, row.owner_id)


async def rename_character(
    session: Session, viewer: Viewer, character: Character, typed: str
) -> Character:
    """Rename them. If the change is logged, undoing it gives the name back."""
    require_author(viewer, character)
    renamed = await set_name(session, viewer, character, clean_name(typed))
    if renamed != character:
        data = {"before": name_document(character.name), "after": name_document(renamed.name)}
        row = {"character_id": character.id, "kind": RENAMING, "data": data}
        step = log.Step(ProgressHistoryRow, RENAMING, row, {character.owner_id}, kept=True)
        log.note_step(session, (RENAMING, character.id), step)
    return renamed


def name_document(name: str) -> Json:
    return {"version": 1, "data": name}


async def set_name(session: Session, viewer: Viewer, character: Character, name: str) -> Character:
    """`viewer` is their player, or for an NPC a GM."""
    other = await _sibling_called(session, viewer, name, npc=character.is_npc)
    if other and other.id != character.id:
        raise Refusal(f"There is already a character called “{other.name}”.")
    await session.exec(
        update(CharacterRow)
        .where(col(CharacterRow.id) == character.id)
        .values(name=name, key=name_key(name))
    )
    return Character(character.id, name, character.owner_id)


async def sheet_kinds(session: Session, character: Character) -> list[str]:
    kinds = select(SheetRow.kind).where(SheetRow.character_id == character.id)
    return sorted(await session.exec(kinds))


async def hide_character(session: Session, character: Character) -> None:
    """Mark them as removed, which frees their name."""
    hidden = {"removed": True, "key": col(CharacterRow.key) + log.removed_key()}
    await session.exec(update(CharacterRow).filter_by(id=character.id).values(hidden))


async def delete_character(session: Session, character: Character) -> None:
    """They are deleted with the commit, unless the change's entry can bring them back."""
    await hide_character(session, character)
    row = {"character_id": character.id, "kind": REMOVAL, "data": {"before": None, "after": None}}
    step = log.Step(ProgressHistoryRow, REMOVAL, row, {character.owner_id})
    step.otherwise = delete(CharacterRow).filter_by(id=character.id)
    log.note_step(session, (REMOVAL, character.id), step)


async def restore_character(session: Session, viewer: Viewer, character: Character) -> None:
    """`viewer` is their player, or for an NPC a GM."""
    if await _sibling_called(session, viewer, character.name, npc=character.is_npc):
        raise Refusal(f"There is another character called “{character.name}” now.")
    await _require_room(session, viewer, npc=character.is_npc)
    back = {"removed": False, "key": name_key(character.name)}
    await session.exec(update(CharacterRow).filter_by(id=character.id).values(back))


def require_author(viewer: Viewer, character: Character) -> None:
    """A build is its owner's alone to change, and an NPC's is the GM's."""
    if character.is_npc:
        viewer.require_gm("change an NPC")
    elif character.owner_id != viewer.user_id:
        raise Refusal(f"{character.name} is another player's character.")


def require_control(viewer: Viewer, character: Character) -> None:
    """In play, a GM may act for anyone."""
    if not viewer.controls(character.owner_id):
        raise Refusal(f"Only {character.name}'s player or the GM can do that.")


async def _require_room(session: Session, viewer: Viewer, *, npc: bool) -> None:
    limit = MAX_NPCS_PER_GAME if npc else MAX_PER_PLAYER
    count = select(func.count()).select_from(CharacterRow).where(_siblings(viewer, npc=npc))
    if (await session.exec(count)).one() >= limit:
        keeper = "A game can keep" if npc else "You can keep"
        raise Refusal(f"{keeper} at most {limit} characters. Delete one first.")


async def _sibling_called(
    session: Session, viewer: Viewer, name: str, *, npc: bool
) -> Character | None:
    query = select(CharacterRow.id, CharacterRow.name, CharacterRow.owner_id)
    rows = await session.exec(
        query.where(_siblings(viewer, npc=npc), CharacterRow.key == name_key(name))
    )
    return next((Character(*row) for row in rows), None)


def _siblings(viewer: Viewer, *, npc: bool) -> ColumnElement[bool]:
    """The game's NPCs, or else the viewer's own characters."""
    is_kept = ~col(CharacterRow.removed)
    if npc:
        viewer.require_gm("keep NPCs")
        return and_(is_kept, col(CharacterRow.game_id) == viewer.game.id)
    in_guild = col(CharacterRow.guild_id) == viewer.game.guild_id
    return and_(is_kept, in_guild, col(CharacterRow.owner_id) == viewer.user_id)
