import pytest

from rules.mma.builds import FIGHT_CLUB
from rules.mma.ready_made import ALL_ROUNDER, WEAPONS
from rules.mma.wounds import Wounds
from rules.refusal import Refusal
from storage.characters import Character, ensure_character
from storage.features.fighters import (
    FIGHTERS,
    Career,
    FighterSheet,
    GameFighter,
    change_career,
    load_fighter,
    store_wounds,
)
from storage.games import create_game
from storage.viewer import Viewer

HERE, ELSEWHERE = 10, 11
HURT = Wounds(lethal=3, nonlethal=5, broken=("left_arm",))


@pytest.fixture
async def session(database):
    async with database.write(1) as session:
        yield session


@pytest.fixture
async def ann(session):
    await create_game(session, ELSEWHERE, 1)
    ann = await ensure_character(session, Viewer(7, await create_game(session, HERE, 1)), "Ann")
    await FIGHTERS.put(session, ann.id, FighterSheet(sheet=ALL_ROUNDER.sheet))
    return ann


async def test_wounds_and_gear_go_into_this_games_brawls_only(session, ann):
    await change_career(session, HERE, ann.id, weapon=WEAPONS[0], armor={"head": 4}, hand="left")
    await store_wounds(session, HERE, ann.id, HURT)
    here = await load_fighter(session, HERE, ann)

    brawler = here.entrant("Crew", fresh=False)
    assert (brawler.wounds, brawler.weapon, brawler.armor) == (HURT, WEAPONS[0], {"head": 4})
    boxer = here.entrant("Red", fresh=True)
    assert (bool(boxer.wounds), boxer.hand, FIGHT_CLUB.faults(boxer)) == (False, "left", [])
    abroad = (await load_fighter(session, ELSEWHERE, ann)).entrant("Crew", fresh=False)
    assert (bool(abroad.wounds), abroad.sheet) == (False, ALL_ROUNDER.sheet)


@pytest.mark.parametrize("state", ["dead", "paralysed"])
async def test_the_fallen_cannot_brawl_until_that_is_taken_back(session, ann, state):
    await store_wounds(session, HERE, ann.id, HURT, state)
    with pytest.raises(Refusal, match=f"Ann is {state}"):
        (await load_fighter(session, HERE, ann)).entrant("Crew", fresh=False)
    await store_wounds(session, HERE, ann.id, HURT, "stunned")
    assert (await load_fighter(session, HERE, ann)).entrant("Crew", fresh=False).wounds == HURT


async def test_a_fighter_deleted_in_mid_brawl_stays_deleted(session, ann):
    await FIGHTERS.remove(session, ann)
    await store_wounds(session, HERE, ann.id, HURT)
    with pytest.raises(Refusal, match="no fighter's sheet"):
        await load_fighter(session, HERE, ann)


def test_advances_over_the_cap_after_a_rebuild_are_refunded():
    sheet = ALL_ROUNDER.sheet.changed(skills={"strike": 4})
    built = FighterSheet(sheet=sheet, build="campaign", skill_points=4)
    career = Career(earned_points=1, advances={"strike": 2, "kick": 1})
    fighter = GameFighter(Character(1, "Ann", 7), built, career)
    assert fighter.fresh_sheet.skills == {"strike": 5, "kick": 1}
    assert fighter.training_left == 1
