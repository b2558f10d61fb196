"""Ratings, the title, seasons, picks and history."""

import discord

from tests.support.fights import (
    arena,
    board,
    both_move,
    close_season,
    concede,
    move,
    rated_bout,
    start_bout,
    up,
    waiting,
)
from tests.support.table import labels_of, text_of


def result(table):
    return text_of(table.spectator.history()[-1])


async def leaderboard(table):
    return await table.spectator.run("fight leaderboard")


async def test_a_bout_is_unrated_until_both_have_moved(table):
    await start_bout(table)
    await move(table, lambda moves: "Defend")
    await concede(up(table))
    assert "unrated, because it ended before both had moved" in result(table)
    assert "Nobody here is rated" in (await leaderboard(table)).text
    assert "unrated" in (await table.alice.run("fight history")).text


async def test_beating_the_same_person_again_soon_is_worth_less(table):
    for gain in ("+16", "+7", "+3"):
        await rated_bout(table, table.alice, table.bob)
        assert f"({gain})" in result(table)
    await table.env.advance_time(8 * 86400)
    await rated_bout(table, table.alice, table.bob)
    assert "(+14)" in result(table)


async def test_a_forfeit_is_rated_only_an_hour_after_the_warning(table):
    for wait, outcome in ((60, "unrated"), (3600, "1516 (+16)")):
        await start_bout(table)
        await both_move(table)
        present = waiting(table)
        await table.env.advance_time(601)
        warning = arena(table).last_message
        assert "unrated until <t:" in warning.content
        await table.env.advance_time(wait)
        await present.press(warning, "Forfeit")
        assert outcome in result(table)


async def test_an_early_skip_costs_only_the_skipper_a_rating(table):
    for skipper_wins in (True, False):
        await start_bout(table)
        await both_move(table)
        absent, present = up(table), waiting(table)
        await table.env.advance_time(601)
        await present.press(arena(table).last_message, "Skip")
        await concede(absent if skipper_wins else present)
        assert ("unrated" in result(table)) == skipper_wins


async def test_an_undo_names_its_cost_and_corrects_the_result_and_the_title(table):
    await rated_bout(table, table.alice, table.bob)
    await rated_bout(table, table.bob, table.alice)
    assert "bob takes the title from alice" in result(table)
    posted = table.spectator.history()[-1].id

    wish = await table.alice.run("fight undo", at=arena(table))
    assert "result will be withdrawn, and it will then be **unrated**" in wish.text
    await table.bob.press(wish, "Allow")
    (corrected,) = (it for it in table.spectator.history() if it.id == posted)
    assert ("is withdrawn" in corrected.content, corrected.embeds) == (True, [])
    standings = (await leaderboard(table)).text
    assert f"👑 <@{table.alice.id}> holds" in standings
    assert f"**1516** <@{table.alice.id}> · 1 won, 0 lost" in standings


async def test_a_manager_closes_a_season_and_its_winners_are_kept(table):
    await start_bout(table)
    await table.spectator.pick(await table.spectator.press(board(table), "Catch me up"), "alice")
    await both_move(table)
    await concede(table.bob)
    picks = await table.bob.press(await leaderboard(table), "Picks")
    assert f"<@{table.spectator.id}> · 1 of 1 right" in picks.text
    assert labels_of(await table.gm.press(await leaderboard(table), "Seasons")) == []

    manager = table.join("manager", manage_guild=True)
    await close_season(manager)
    assert "Nobody is rated this season" in (await close_season(manager)).text
    assert "its result stands" in (await table.gm.run("fight undo")).text
    standings = await leaderboard(table)
    assert "season 2" in standings.text
    assert "**1516**" not in standings.text
    assert f"👑 <@{table.alice.id}>" in standings.text
    past = (await table.bob.press(standings, "Seasons")).text
    assert f"🥇 <@{table.alice.id}> (1516) · 🔮 <@{table.spectator.id}>" in past

    await rated_bout(table, table.gm, table.bob)
    await close_season(manager)
    assert "title is vacant" in (await leaderboard(table)).text


async def test_an_undone_result_takes_its_picks_back(table):
    await start_bout(table)
    await table.spectator.pick(await table.spectator.press(board(table), "Catch me up"), "alice")
    await concede(table.bob)
    await table.gm.run("fight undo")
    await concede(table.alice)
    assert "0 of 1 right" in (await table.bob.press(await leaderboard(table), "Picks")).text


async def test_history_lists_fights_gives_a_record_and_opens_recaps(table):
    assert "no finished fight" in (await table.alice.run("fight history")).text
    await table.change_setting("Fights", "Pictures", "Off")
    await rated_bout(table, table.alice, table.bob)
    await rated_bout(table, table.bob, table.alice)
    for _ in range(9):
        await table.alice.run("fight spar", against="Rookie")
        await concede(table.alice)

    newest = await table.spectator.run("fight history", member=table.alice)
    assert newest.private
    assert newest.text.count("**Lost** vs **Rookie** · unrated") == 9
    assert f"**Lost** vs <@{table.bob.id}> · -17 · lost the title" in newest.text
    older = await table.spectator.press(newest, "Older")
    assert f":d> **Won** vs <@{table.bob.id}> · +16 · 👑 took the title" in older.text
    recap = await table.spectator.pick(older, "#1 ")
    assert recap.private
    assert "alice 1516 (+16)" in recap.text

    between = await table.bob.run("fight history", against=table.alice)
    assert "1 won, 1 lost" in between.text
    assert "no finished" in (await table.bob.run("fight history", against=table.gm)).text
    assert "no finished clash" in (await table.bob.run("clash history")).text


async def test_history_names_no_fight_from_a_channel_that_the_asker_cannot_see(table):
    allowed = discord.PermissionOverwrite(view_channel=True)
    overwrites = {
        table.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        table.alice.actor: allowed,
        table.guild.me: allowed,
    }
    cellar = table.guild.create_text_channel("cellar", overwrites=overwrites)
    await table.env.settle()
    await table.alice.run("fight spar", against="Brawler", at=cellar)
    await concede(table.alice, at=cellar)
    assert "Brawler" in (await table.alice.run("fight history")).text
    assert "Brawler" not in (await table.bob.run("fight history", member=table.alice)).text


async def test_a_member_is_challenged_from_their_context_menu(table):
    for entry, heading in (("Challenge", "🥊"), ("Challenge to a clash", "☯️")):
        await table.alice.actor.context_menu(table.channel, entry, table.bob.actor)
        card = table.channel.last_message
        assert card.embeds[0].title.startswith(heading)
        await table.bob.press(card, "Accept")
        assert board(table)
    refusal = await table.alice.actor.context_menu(table.channel, "Challenge", table.alice.actor)
    assert refusal.response.ephemeral


async def test_rated_results_are_undone_latest_first_and_redone_exactly(table):
    async def record():
        return (await leaderboard(table)).text, (await table.alice.run("fight history")).text

    threads = []
    for pair in [(table.alice, table.bob)] * 2 + [(table.bob, table.alice)]:
        await rated_bout(table, *pair)
        threads.append(arena(table))
    before = await record()
    await table.env.advance_time(8 * 86400)
    for asker in (table.gm, table.alice):
        assert "#3 bob vs alice" in (await asker.run("fight undo", at=threads[0])).text
    receipts = [await table.gm.run("fight undo", at=each) for each in reversed(threads)]
    assert "Nobody here is rated" in (await leaderboard(table)).text
    for receipt in reversed(receipts):
        await table.gm.press(next(it for it in receipt.messages if "Redo" in labels_of(it)), "Redo")
    assert await record() == before


async def test_a_rated_result_is_not_redone_after_a_later_one(table):
    await rated_bout(table, table.alice, table.bob)
    receipt = await table.gm.run("fight undo", at=arena(table))
    await table.env.advance_time(60)
    await rated_bout(table, table.alice, table.gm)
    redo = next(each for each in receipt.messages if "Redo" in labels_of(each))
    assert "alice has had a rated fight since" in (await table.gm.press(redo, "Redo")).text
