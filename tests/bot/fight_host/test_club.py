from tests.support.fights import arena, board, both_move, concede, move, play_out, start_bout
from tests.support.table import controls_of, labels_of, text_of


def bracket(table):
    return next(it for it in reversed(table.spectator.history()) if "🏆 Cup" in text_of(it))


async def test_a_challenge_is_rated_across_the_server(table):
    assert "Nobody here is rated" in (await table.alice.run("fight leaderboard")).text
    await start_bout(table)
    await both_move(table)
    await concede(table.bob)
    assert "alice 1516 (+16)" in text_of(table.spectator.history()[-1])

    await table.restart()
    elsewhere = table.guild.create_text_channel("elsewhere")
    standings = await table.spectator.run("fight leaderboard", at=elsewhere)
    assert f"🥇 **1516** <@{table.alice.id}> · 1 won, 0 lost" in standings.text
    assert f"🥈 **1484** <@{table.bob.id}> · 0 won, 1 lost" in standings.text
    assert standings.pings == []


async def test_an_undo_unrates_a_bout_even_after_its_end(table):
    await start_bout(table)
    await both_move(table)
    await concede(table.bob)
    await table.gm.run("fight undo")
    await concede(table.bob)
    assert "unrated" in text_of(table.spectator.history()[-1])
    assert "Nobody here is rated" in (await table.alice.run("fight leaderboard")).text


async def test_a_gms_edit_unrates_a_bout(table):
    await start_bout(table)
    panel = await table.gm.pick(await table.gm.press(board(table), "More"), "bob", menu="GM's")
    await table.gm.press(panel, "Remove")
    assert "unrated" in text_of(table.spectator.history()[-1])


async def test_a_rematch_must_be_accepted(table):
    await start_bout(table)
    await concede(table.bob)
    thread = arena(table)
    offer = await table.bob.press(table.bob.history(thread)[-1], "Rematch")
    assert offer.pings == [table.alice.id]
    await table.alice.press(offer, "Accept")
    await move(table, at=thread)


async def test_a_tournament_runs_from_entries_to_a_champion_across_a_restart(table):
    card = await table.gm.run("fight tournament", name="Cup")
    await table.alice.press(card, "Enter")
    assert "2 to 32" in (await table.gm.press(card, "Make the draw")).text
    await table.bob.press(card, "Enter")
    assert "or a GM" in (await table.bob.press(card, "Add an NPC")).text
    await table.gm.press(card, "Add an NPC")
    card = await table.gm.press(card, "Make the draw")
    assert card.message.attachments[0].filename == "bracket.png"
    assert "still on" in (await table.alice.run("fight tournament", name="Other")).text

    playing = table.alice if f"<@{table.alice.id}>" in card.text else table.bob
    waiting = table.bob if playing is table.alice else table.alice
    assert "no match" in (await waiting.press(card, "Fight my match")).text
    await table.gm.pick(card, playing.name)

    challenge = await playing.press(bracket(table), "Fight my match")
    assert "open already" in (await waiting.press(bracket(table), "Fight my match")).text
    await waiting.press(challenge, "Accept")
    await concede(waiting)
    await table.restart()
    await table.env.advance_time(10)
    assert f"<@{playing.id}> is the champion!" in text_of(bracket(table))

    await table.gm.run("fight undo")
    await table.env.advance_time(10)
    assert "Fight my match" in labels_of(bracket(table))


async def test_a_walkover_stands_when_the_bout_that_it_replaced_is_undone(table):
    card = await table.gm.run("fight tournament", name="Cup")
    await table.alice.press(card, "Enter")
    await table.bob.press(card, "Enter")
    card = await table.gm.press(card, "Make the draw")
    await table.bob.press(await table.alice.press(card, "Fight my match"), "Accept")
    await table.gm.pick(card, "alice")
    await concede(table.bob)
    await table.gm.run("fight undo")
    await table.env.advance_time(10)
    assert f"<@{table.alice.id}> is the champion!" in text_of(bracket(table))


async def test_anyone_in_a_large_draw_can_be_given_a_walkover(table):
    card = await table.gm.run("fight tournament", name="Cup")
    for _ in range(29):
        await table.gm.press(card, "Add an NPC")
    card = await table.gm.press(card, "Make the draw")
    menus = [it["options"] for it in controls_of(card.message) if "options" in it]
    assert sum(map(len, menus)) == 2 * card.text.count(", due <t:") == 26
    last = menus[-1][-1]["label"]
    assert f"gives **{last}" in (await table.gm.pick(card, last)).text


async def test_npcs_fight_their_own_matches(table):
    card = await table.alice.run("fight tournament", name="Cup")
    await table.alice.press(card, "Enter")
    await table.alice.press(card, "Add an NPC")
    await table.alice.press(await table.alice.press(card, "Make the draw"), "Fight my match")
    await play_out(table)
    await table.env.advance_time(10)
    assert "is the champion!" in text_of(bracket(table))


async def test_a_match_against_an_npc_cannot_be_tried_again_without_the_hosts_consent(table):
    card = await table.bob.run("fight tournament", name="Cup")
    await table.alice.press(card, "Enter")
    await table.bob.press(card, "Add an NPC")
    await table.alice.press(await table.bob.press(card, "Make the draw"), "Fight my match")
    asked = await table.alice.run("fight end")
    assert set(asked.pings) == {table.bob.id, table.gm.id}
    assert "for the other side" in (await table.alice.press(asked, "Allow")).text
    assert board(table)
    await table.bob.press(asked, "Allow")
    assert not board(table)


async def test_an_abandoned_tournament_stays_abandoned(table):
    card = await table.gm.run("fight tournament", name="Cup")
    await table.gm.press(await table.gm.press(card, "Abandon"), "Yes")
    assert "abandoning Cup, which I cannot take back" in (await table.gm.run("undo")).text
    assert "Cup" not in (await table.gm.run("fight tournament")).text


async def test_a_gm_tries_a_match_up_in_private(table):
    assert (
        "Only the GM"
        in (await table.alice.run("fight simulate", red="Kicker", blue="Brawler")).text
    )
    assert "Kicker" in await table.gm.suggestions("fight simulate", "red")
    report = await table.gm.run("fight simulate", red="Kicker", blue="5 Brawler", times=10)
    assert report.private
    assert all(
        it in report.text for it in ("**Blue** wins **100%**", "Played 10 times", "Someone dies")
    )

    await table.alice.press(await table.gm.run("fight brawl", npcs="2 Striker"), "Join")
    assert "**Party**: alice" in (await table.gm.run("fight simulate", times=3)).text
