"""Fills a database before the bot starts: players' own fighters, and years of other data."""

import random
import time

from sqlalchemy import insert
from sqlmodel import select

from bot.cogs.hero.sheets import HEROES
from rules.clash.sheets import read_hero, read_lines
from rules.mma.builds import FIGHT_CLUB
from rules.mma.ready_made import READY_MADE
from rules.mma.tables import TECHNIQUES
from storage.alarms import AlarmRow
from storage.characters import ensure_character
from storage.features.fighters import FIGHTERS, FighterSheet
from storage.features.fights import FightRow, MoveRow
from storage.games import GameRow, create_game
from storage.viewer import Viewer

MOVES_A_FIGHT = 20
_DAY = 24 * 3600


async def give_fighters(database, tables):
    """Everyone has a build of their own, so hardly any two fights are the same match-up."""
    chance = random.Random(0)
    async with database.write(0) as session:
        for players in tables:
            game = await create_game(session, players.place.channel_id, players.place.guild_id)
            for user_id in players.user_ids:
                name = f"Fighter {user_id % 10**6}{'ab'[user_id == players.user_ids[0]]}"
                character = await ensure_character(session, Viewer(user_id, game), name)
                if players.game == "clash":
                    await HEROES.sheets.put(session, character.id, _hero(chance, name))
                else:
                    await FIGHTERS.put(session, character.id, FighterSheet(sheet=_build(chance)))


def _build(chance):
    sheet = chance.choice(READY_MADE).sheet
    skills = {it: max(0, sheet.skill(it) + chance.randint(-1, 1)) for it in TECHNIQUES}
    return FIGHT_CLUB.trimmed(sheet.changed(skills=skills))


def _hero(chance, name):
    """Within the usual budget, and with a power."""
    traits = f"Kung Fu d{chance.choice([6, 8, 10])}: Flying Kick\nStubborn d{chance.choice([6, 8])}"
    external = f"Staff d{chance.choice([4, 6])}"
    power = (
        f"Iron Palm ({chance.randint(1, 3)}): 1d{chance.choice([6, 8, 10])}+{chance.randint(1, 3)}"
    )
    manner = {"form": chance.choice([None, "brute", "speedy"]), "deadly": chance.random() < 0.3}
    return read_hero({"name": name, "energy": 3, **read_lines(traits, external, power), **manner})


async def add_history(database, game_ids, fights_each):
    """Finished fights, each with its log: copies of a real fight and of a real move."""
    async with database.write(0) as session:
        fight = (await session.exec(select(FightRow).limit(1))).one().model_dump(exclude={"id"})
        moves = await session.exec(select(MoveRow).where(MoveRow.by_person).limit(1))
        move = moves.one().model_dump(exclude={"id"})
        for game_id in game_ids:
            places = dict.fromkeys(("game_id", "origin_channel_id", "channel_id"), game_id)
            copies = [fight | places | {"status": "over", "unshown": False}] * fights_each
            ids = await session.exec(insert(FightRow).returning(FightRow.id), params=copies)
            log = [move | {"fight_id": it} for it in ids.scalars() for _ in range(MOVES_A_FIGHT)]
            await session.exec(insert(MoveRow), params=log)


async def add_channels(database, number):
    """Games that nobody is playing now, with a finished fight in each."""
    ids = range(1, number + 1)
    async with database.write(0) as session:
        settings = (await session.exec(select(GameRow.settings).limit(1))).one()
        games = [{"id": it, "guild_id": it // 10, "settings": settings} for it in ids]
        await session.exec(insert(GameRow), params=games)
    await add_history(database, ids, 1)


async def add_timers(database, number):
    tomorrow = time.time() + _DAY
    alarms = [
        {"kind": "fight.idle", "subject_id": 2**30 + it, "guild_id": it, "due_at": tomorrow + it}
        for it in range(number)
    ]
    async with database.write(0) as session:
        await session.exec(insert(AlarmRow), params=alarms)
