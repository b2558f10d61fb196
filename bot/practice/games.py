"""The practice table's games, each of which starts with its GM and their channel linked."""

from bot.core.client import Ringside
from bot.practice.world import Room, World
from storage.engine.database import Session
from storage.games import create_game, find_game, link_channel, set_gms, unlink_channel
from storage.user_data.deleting import delete_game


async def set_up_games(bot: Ringside, world: World) -> None:
    """Make the main game, and list any others that a kept database has."""
    async with bot.database.write(world.guild.id) as session:
        if await find_game(session, world.table.id) is None:
            await _create(session, world, world.main_room)
        for room in world.rooms.values():
            if await find_game(session, room.table.id):
                world.open_rooms.add(room.table.id)


async def start_afresh(bot: Ringside, world: World, room: Room) -> None:
    async with world.acting(None):
        async with bot.database.write(world.guild.id) as session:
            for place in (room.table, room.notes):
                await unlink_channel(session, place.id)
                if game := await find_game(session, place.id):
                    await delete_game(session, game)
            await _create(session, world, room)
        world.clear(room)


async def _create(session: Session, world: World, room: Room) -> None:
    game = await create_game(session, room.table.id, world.guild.id)
    await set_gms(session, game, [world.seats["GM"].id])
    await link_channel(session, game, room.notes.id, gm_only=True)
