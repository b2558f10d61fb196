import hashlib
from random import Random

import pytest

from bot.cogs.fight import FIGHTS
from rules.fights.records import replay
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from tests.support.fights import arena, board, exported, move, play_out, start_bout, verified
from tests.support.table import labels_of


@pytest.fixture
async def bout(table):
    await start_bout(table)
    return table


def position(table):
    return board(table).attachments[0].description, labels_of(board(table))


async def test_undo_restores_each_position_exactly_and_keeps_the_moves_in_the_record(bout):
    choose, positions = Random(2).choice, []
    while board(bout) and len(positions) < 8:
        positions.append(position(bout))
        await move(bout, choose)
    for earlier in reversed(positions):
        await bout.gm.run("fight undo")
        assert position(bout) == earlier
    assert "no move to undo" in (await bout.gm.run("fight undo")).text
    assert bout.spectator.sees(arena(bout)).count("Undo: gm takes back") == len(positions)

    await play_out(bout)
    record = await exported(bout.gm)
    assert len(record["undone"]) == len(positions)
    assert verified(record)["over"]


async def test_a_players_undo_needs_the_opponents_consent(bout):
    start = position(bout)
    await move(bout, lambda moves: "Defend")
    assert (await bout.spectator.run("fight undo")).private

    wish = await bout.alice.run("fight undo", at=arena(bout))
    assert wish.pings == [bout.bob.id]
    for outsider in (bout.alice, bout.spectator):
        assert "for the other side" in (await outsider.press(wish, "Allow")).text
    await bout.bob.press(wish, "Refuse")
    assert position(bout) != start

    await bout.bob.press(await bout.alice.run("fight undo"), "Allow")
    assert position(bout) == start


async def test_consent_given_too_late_undoes_nothing(bout):
    await move(bout, lambda moves: "Defend")
    wish = await bout.alice.run("fight undo")
    await move(bout, lambda moves: "Defend")
    assert "has moved on" in (await bout.bob.press(wish, "Allow")).text
    assert len((await exported(bout.bob))["steps"]) == 2


async def test_in_a_spar_undo_takes_back_the_partners_reply_too(table):
    await table.alice.run("fight spar", against="Brawler")
    start = position(table)
    await move(table, lambda moves: "Defend")
    await table.alice.run("fight undo")
    assert position(table) == start


async def test_a_fight_is_called_off_by_consent_and_can_be_resumed(bout):
    await bout.bob.press(await bout.alice.run("fight end"), "Allow")
    assert board(bout) is None
    assert "Called off" in bout.spectator.sees()
    assert not verified(await exported(bout.alice))["over"]
    await bout.gm.run("fight undo")
    assert board(bout)


async def test_the_seed_is_promised_first_and_revealed_only_at_the_end(bout):
    await move(bout, lambda moves: "Kick")
    during = await exported(bout.gm)
    seen_during = bout.gm.sees(arena(bout)) + bout.gm.sees()
    with pytest.raises(Refusal, match="still secret"):
        verified(during)
    assert not replay(during, SYSTEMS).summary["over"]

    await bout.alice.press(await bout.alice.run("fight concede"), "Yes")
    (seed,) = (await exported(bout.gm))["proof"]["seeds"]
    assert hashlib.sha256(bytes.fromhex(seed["secret"])).hexdigest() in seen_during
    assert seed["secret"] not in seen_during + str(during)
    assert seed["secret"] in bout.spectator.sees(arena(bout))


async def test_a_fight_resumed_after_its_end_commits_to_a_new_seed(bout):
    await play_out(bout)
    await bout.gm.run("fight undo")
    old, new = (await exported(bout.gm))["proof"]["seeds"]
    assert (bool(old["secret"]), new["secret"]) == (True, None)
    assert new["commitment"] in board(bout).content
    await play_out(bout)
    assert verified(await exported(bout.gm))["over"]


def test_an_undo_does_not_call_a_disarm_a_hold():
    written = {"by": "Ann", "move": "lock", "target": "Bo", "force": False, "disarm": True}
    assert FIGHTS.presenter.move_name(written) == "Lock (to disarm)"
