"""A game: its channel, the channels linked to it, its GMs and its settings."""

from collections.abc import Iterable

from sqlalchemy import bindparam, delete, func, update
from sqlmodel import SQLModel, col, select

from rules.saved_files import Json
from storage.documents.formats import Format
from storage.engine import columns
from storage.engine.database import Session
from storage.engine.shards import Shards
from storage.engine.statements import Prepared
from storage.viewer import Game, SettingValue, Viewer

SETTINGS = Format("game.settings", dict[str, SettingValue])


class GameRow(SQLModel, table=True):
    __tablename__ = "game"

    id: int = columns.discord_id(primary_key=True)
    guild_id: int = columns.discord_id(index=True)
    settings: Json = columns.stored_json()


class GameMasterRow(SQLModel, table=True):
    __tablename__ = "game_master"

    game_id: int = columns.belongs_to("game", primary_key=True, index=False)
    user_id: int = columns.user_id(primary_key=True)


class ChannelLinkRow(SQLModel, table=True):
    __tablename__ = "channel_link"

    channel_id: int = columns.discord_id(primary_key=True)
    game_id: int = columns.belongs_to("game")
    gm_only: bool
    """A GM has said that players cannot read this channel, so secrets may be posted in it."""


class LinkReaderRow(SQLModel, table=True):
    """A GM has been shown that this role or member can read a linked channel, and has agreed."""

    __tablename__ = "link_reader"

    game_id: int = columns.belongs_to("game")
    channel_id: int = columns.discord_id(primary_key=True)
    reader: str = columns.key_text()
    """A digest of the reader's id, so that nothing is kept about a member who never played."""
    user_id: int = columns.user_id(primary_key=True)


_LINKED_GAME = (
    select(ChannelLinkRow.game_id)
    .where(ChannelLinkRow.channel_id == bindparam("channel_id"))
    .scalar_subquery()
)
_GAME_OF_CHANNEL = Prepared(
    select(GameRow.id, GameRow.guild_id, GameRow.settings, GameMasterRow.user_id)
    .outerjoin(GameMasterRow, col(GameMasterRow.game_id) == GameRow.id)
    .where(GameRow.id == func.coalesce(_LINKED_GAME, bindparam("channel_id")))
)


async def find_game(session: Session, channel_id: int) -> Game | None:
    """The game that a channel is, or is linked to. A game's id finds the game itself."""
    rows = await _GAME_OF_CHANNEL.rows(session, channel_id=channel_id)
    if not rows:
        return None
    game_id, guild_id, settings, _ = rows[0]
    gm_ids = tuple(sorted(gm_id for *_, gm_id in rows if gm_id is not None))
    return Game(game_id, guild_id, gm_ids, SETTINGS.load(settings))


async def games_run_by(session: Session, guild_id: int, user_id: int) -> list[int]:
    """Return the ids of a server's games that have this GM, the newest channel first."""
    found = await session.exec(
        select(GameRow.id)
        .join(GameMasterRow, col(GameMasterRow.game_id) == GameRow.id)
        .where(GameRow.guild_id == guild_id, GameMasterRow.user_id == user_id)
        .order_by(col(GameRow.id).desc())
    )
    return list(found)


async def create_game(session: Session, channel_id: int, guild_id: int) -> Game:
    session.add(GameRow(id=channel_id, guild_id=guild_id, settings=SETTINGS.dump({})))
    await session.flush()
    return Game(channel_id, guild_id, (), {})


async def set_gms(session: Session, game: Game, user_ids: Iterable[int]) -> None:
    await session.exec(delete(GameMasterRow).where(col(GameMasterRow.game_id) == game.id))
    session.add_all(GameMasterRow(game_id=game.id, user_id=user_id) for user_id in set(user_ids))


async def change_setting(session: Session, game: Game, key: str, value: SettingValue) -> Game:
    settings = {**game.settings, key: value}
    await store_settings(session, game, settings)
    return Game(game.id, game.guild_id, game.gm_ids, settings)


async def store_settings(session: Session, game: Game, settings: dict[str, SettingValue]) -> None:
    await session.exec(
        update(GameRow).filter_by(id=game.id).values(settings=SETTINGS.dump(settings))
    )


async def links_of(session: Session, game_id: int) -> list[ChannelLinkRow]:
    links = select(ChannelLinkRow).where(ChannelLinkRow.game_id == game_id)
    return list(await session.exec(links.order_by(col(ChannelLinkRow.channel_id))))


async def link_channel(session: Session, game: Game, channel_id: int, *, gm_only: bool) -> None:
    await session.merge(ChannelLinkRow(channel_id=channel_id, game_id=game.id, gm_only=gm_only))


async def unlink_channel(session: Session, channel_id: int) -> None:
    await session.exec(delete(ChannelLinkRow).where(col(ChannelLinkRow.channel_id) == channel_id))
    await session.exec(delete(LinkReaderRow).filter_by(channel_id=channel_id))


async def approved_readers(session: Session, game: Game, channel_id: int) -> set[str]:
    """A GM's approval lapses when they stop being a GM."""
    readers = select(LinkReaderRow.reader).filter_by(game_id=game.id, channel_id=channel_id)
    return set(await session.exec(readers.where(col(LinkReaderRow.user_id).in_(game.gm_ids))))


async def approve_readers(
    session: Session, viewer: Viewer, channel_id: int, readers: Iterable[str]
) -> None:
    approval = {"game_id": viewer.game.id, "channel_id": channel_id, "user_id": viewer.user_id}
    await session.exec(delete(LinkReaderRow).filter_by(**approval))
    session.add_all(LinkReaderRow(reader=reader, **approval) for reader in set(readers))


async def stored_channels(session: Session, shards: Shards) -> list[tuple[int, int]]:
    """Each channel that is a game or is linked to one, with its server."""
    games = select(GameRow.id, GameRow.guild_id).where(shards.where(GameRow.guild_id))
    links = select(ChannelLinkRow.channel_id, GameRow.guild_id).join(GameRow)
    links = links.where(shards.where(GameRow.guild_id))
    return [*await session.exec(games), *await session.exec(links)]
