"""Reading a prepared battle with a game's own rulebook, party and creatures."""

from dataclasses import dataclass, replace

from bot.cogs.initiative import party_of, players_characters, stats_of
from bot.core.base import Interaction
from bot.core.transactions import reading
from bot.play.characters import saved_npcs
from bot.play.fights import load_fight
from rules.combat.battle_text import outline_of, read_battle
from rules.combat.battles import Battle, battle_of, staged
from rules.combat.decisions import Join
from rules.combat.fight import Fight
from rules.combat.resizing import copies_of, resize
from rules.combat.stats import MAX_NAME
from rules.names import name_key
from rules.randomness import Dice, RandomDice
from rules.refusal import Refusal
from rules.rulebooks.reader import SHIPPED
from rules.tables.creatures import plurals
from storage.characters import Character
from storage.engine import workers
from storage.engine.database import Session
from storage.features.battles import BATTLE_DRAFTS, BATTLES, PreparedBattle
from storage.features.combat import StoredFight
from storage.viewer import Viewer

STORES = {"battle": BATTLES, "draft": BATTLE_DRAFTS}
"""By the word that stands for each in a control's id."""
SECRET = "use prepared battles"


@dataclass(frozen=True, slots=True)
class ReadBattle:
    game_id: int
    prepared: PreparedBattle
    battle: Battle
    rehearsal: Fight
    """The battle as it would start now."""

    def resized(self) -> Battle:
        """Return the battle with any numbers that were taken from a forecast."""
        prepared = self.prepared
        return battle_of(self.rehearsal, prepared.name) if prepared.counts else self.battle


async def open_battle(
    interaction: Interaction, game_id: int, sort: str, piece_id: int
) -> PreparedBattle:
    async with reading(interaction, game_id) as (session, viewer):
        viewer.require_gm(SECRET)
        return (await STORES[sort].open(session, viewer, piece_id)).value


async def read_for_game(
    interaction: Interaction, prepared: PreparedBattle, game_id: int | None = None
) -> ReadBattle:
    """Refuses a battle that could not start in this game."""
    async with reading(interaction, game_id) as (session, viewer):
        viewer.require_gm(SECRET)
        stored = await load_fight(session, viewer.game)
        known = await known_to(session, viewer, stored, prepared.text)
    return await workers.SLOW.run(_read, prepared, known, stored)


async def known_to(session: Session, viewer: Viewer, stored: StoredFight, text: str) -> list[Join]:
    """Return the party, and whoever else the text may name. The rest have only their names."""
    text, members = name_key(text.partition("\n#")[0]), await party_of(session, viewer)
    in_party = {member.character_id for member in members}
    npcs = await saved_npcs(session, viewer)
    others = [each for each in await players_characters(session, viewer) if each.id not in in_party]
    named = [each for each in (*others, *npcs) if _may_name(text, each)]
    await stored.read(session, [*in_party, *(each.id for each in named)])
    joins = []
    for member in members:
        character = stored.characters.get(member.character_id or 0)
        join = Join(member.name, member.stats, owner_id=member.owner_user_id)
        joins.append(_with_sheet(join, character, stored) if character else join)
    for each in named:
        join = Join(each.name[:MAX_NAME], await stats_of(session, each), owner_id=each.owner_id)
        joins.append(_with_sheet(join, each, stored))
    return joins + [Join(each.name[:MAX_NAME]) for each in npcs if each not in named]


def with_counts(fight: Fight, prepared: PreparedBattle, dice: Dice) -> None:
    for kind, count in prepared.counts.items():
        if copies_of(fight, kind):
            resize(fight, kind, count, dice)


def _may_name(text: str, character: Character) -> bool:
    key = name_key(character.name).partition(" (")[0]
    return any(spelling in text for spelling in (key, *plurals(key)))


def _with_sheet(join: Join, character: Character, stored: StoredFight) -> Join:
    sheet, lasting = stored.pattern(character.id), not character.is_npc
    return replace(join, sheet=sheet, character_id=character.id, lasting=lasting)


def _read(prepared: PreparedBattle, known: list[Join], stored: StoredFight) -> ReadBattle:
    number, named = outline_of(prepared.text).setting("rulebook")
    book = stored.book
    if book and named and book.name in SHIPPED and name_key(named) != name_key(book.name):
        raise Refusal(
            f"Line {number}: This game plays by {book.name}, and not {named[:40]}. Leave the line "
            "out, or change that with /game rulebook."
        )
    battle = read_battle(prepared.text, known, book)
    rehearsal = staged(battle, stored.fight)
    with_counts(rehearsal, prepared, RandomDice.seeded(0))
    return ReadBattle(stored.game.id, prepared, battle, rehearsal)
