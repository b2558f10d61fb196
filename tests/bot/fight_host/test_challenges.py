import pytest

from tests.support.fights import arena, board, exported, play_out, start_bout, verified
from tests.support.table import labels_of, text_of


async def test_a_challenge_shows_both_fighters_and_their_chances(table):
    card = await table.alice.run("fight challenge", opponent=table.bob, fighter="kick")
    assert card.pings == [table.bob.id]
    assert card.text.count("kick 8") == 2, "someone with no fighter gets a copy of the other's"
    assert "alice **50%** · bob **50%**" in card.text


async def test_only_the_one_challenged_accepts_and_only_once(table):
    card = await table.alice.run("fight challenge", opponent=table.bob)
    assert "between the two of them" in (await table.spectator.press(card, "Accept")).text
    assert "for your opponent" in (await table.alice.press(card, "Accept")).text
    assert table.channel.threads == []
    await table.bob.press(card, "Accept")
    assert len(table.channel.threads) == 1
    assert not any(map(labels_of, table.spectator.history()))


async def test_the_opponent_picks_a_fighter_before_accepting(table):
    card = await table.alice.run("fight challenge", opponent=table.bob)
    card = await table.bob.fill(await table.bob.press(card, "Change fighter"), fighter=["Grappler"])
    await table.bob.press(card, "Accept")
    fighters = {it["name"]: it for it in (await exported(table.bob))["fighters"]}
    assert (fighters["bob"]["skills"]["choke"], fighters["alice"]["skills"]["choke"]) == (6, 3)


async def test_new_terms_need_the_other_sides_consent(table):
    card = await table.alice.run("fight challenge", opponent=table.bob)
    card = await table.bob.press(card, "Sport rules")
    assert "for your opponent" in (await table.bob.press(card, "Accept")).text
    await table.alice.press(card, "Accept")
    assert (await exported(table.bob))["house_rules"] == {"sport": True, "round_limit": 25}
    assert not any(label.startswith("Dirty") for label in labels_of(board(table)))


async def test_a_declined_or_forgotten_challenge_closes(table):
    card = await table.alice.run("fight challenge", opponent=table.bob)
    declined = await table.bob.press(card, "Decline")
    assert "declined" in declined.text
    assert labels_of(declined) == []

    await table.alice.run("fight challenge", opponent=table.bob)
    await table.env.advance_time(24 * 3600)
    assert "Lapsed" in text_of(table.spectator.history()[-1])


async def test_nobody_challenges_themselves(table):
    answer = await table.alice.run("fight challenge", opponent=table.alice)
    assert answer.private
    assert "/fight spar" in answer.text


async def test_a_coin_decides_who_joins_first(table):
    firsts = set()
    for _ in range(12):
        await start_bout(table)
        firsts.add((await exported(table.alice))["fighters"][0]["name"])
        if len(firsts) == 2:
            break
    assert firsts == {"alice", "bob"}


async def test_the_games_house_rules_reach_the_record(table):
    await table.change_setting("Fight house rules", "Turn order", "Rolled")
    await table.change_setting("Fight house rules", "Round limit", "3 rounds")
    await start_bout(table)
    await play_out(table, lambda moves: "Defend")
    record = await exported(table.alice)
    assert record["house_rules"] == {"initiative": "rolled", "round_limit": 3}
    assert (verified(record)["winner"], len(record["steps"])) == (None, 6)
    assert "A draw" in table.spectator.sees()


@pytest.mark.parametrize("strength", ["novice", "champion"])
async def test_a_spar_needs_no_set_up_and_offers_a_rematch(new_table, strength):
    table = new_table
    await table.alice.run("fight spar", strength=strength)
    *ordinary, _ = await play_out(table)
    assert all(len(answer.calls) == 2 and answer.pings == [] for answer in ordinary)
    assert verified(await exported(table.alice))["over"]

    last = table.alice.history(arena(table))[-1]
    assert (await table.bob.press(last, "Rematch")).private
    await table.alice.press(last, "Rematch")
    assert (await exported(table.alice, which="#2"))["fighters"]


async def test_an_exhibition_plays_at_a_pace_and_survives_a_restart(table):
    await table.spectator.run("fight exhibition", red="Kicker", blue="Brawler", strength="novice")
    assert len((await exported(table.spectator))["steps"]) == 1
    await table.env.advance_time(6)
    await table.restart()
    assert len((await exported(table.spectator))["steps"]) == 2
    await table.env.advance_time(600)
    assert verified(await exported(table.spectator))["over"]
    assert board(table) is None, "every earlier board was taken off its message"


async def test_names_stay_text_everywhere(table):
    await table.change_setting("Fights", "Pictures", "Off")
    rogue = table.join("rogue", nick="@everyone **x** <@&1> [a](b)")
    card = await rogue.run("fight challenge", opponent=table.bob)
    await table.bob.press(card, "Accept")
    assert arena(table).name.startswith("@everyone **x**")
    seen = [card.message.embeds[0].fields[0].name, board(table).embeds[0].description]
    assert all(r"\@everyone \*\*x\*\* \<@&1> \[a\](b)" in text for text in seen)
