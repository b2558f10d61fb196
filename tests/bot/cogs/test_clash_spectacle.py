"""What clashes get from the code that hosts every fight: exhibitions, recaps and the club."""

from bot.fight_host.club import simulation
from tests.support.clashes import start_duel, write_heroes
from tests.support.fights import board, exported, up, verified
from tests.support.table import labels_of, text_of


async def concede(person):
    await person.press(await person.run("clash concede"), "Yes")


async def test_an_exhibition_plays_at_a_pace_and_ends_in_a_recap(table):
    await table.spectator.run("clash exhibition", red="Iron Ox", blue="Silver Swallow")
    assert len((await exported(table.spectator, "clash"))["steps"]) == 1
    assert board(table).attachments[0].description.count("momentum") == 2
    await table.env.advance_time(600)

    recap = text_of(table.spectator.history()[-1])
    winner = verified(await exported(table.spectator, "clash"))["winner"]
    assert f"{winner} wins" in recap
    assert all(it in recap.lower() for it in ("turning point", "luckiest roll", "recap.png"))


async def test_the_autopilot_runs_six_goons_and_leaves_each_answer_to_the_player(table):
    await write_heroes(table)
    lobby = await table.gm.run("clash start", npcs="6 Temple Thug", autopilot="champion")
    await table.bob.press(lobby, "Join")
    await table.gm.press(lobby, "Start")
    assert f"<@{table.bob.id}>" in board(table).content
    await table.bob.pick(board(table), "Stone", menu="Always")
    steps = (await exported(table.gm, "clash"))["steps"]
    assert [step["against"] for step in steps] == ["Stone"] * len(steps)
    assert len(steps) == 6 or board(table) is None


async def test_a_challenge_shows_the_odds_and_is_rated_apart_from_mma(table):
    await write_heroes(table)
    assert "Chance to win: Mei **5" in (await start_duel(table)).text
    for label in ("Build", "Stone"):
        await up(table).press(board(table), label)
    await concede(table.bob)
    assert f"**1516** <@{table.alice.id}>" in (await table.bob.run("clash leaderboard")).text
    assert "Nobody here is rated" in (await table.bob.run("fight leaderboard")).text


async def test_a_tournament_of_heroes_finds_its_champion(table):
    card = await table.gm.run("clash tournament", name="Cup")
    await table.alice.press(card, "Enter")
    await table.gm.press(card, "Add an NPC")
    await table.alice.press(await table.gm.press(card, "Make the draw"), "Fight my match")
    assert "Concede" in labels_of(await table.alice.press(board(table), "More"))
    await concede(table.alice)
    await table.env.advance_time(10)
    assert "is the champion!" in table.spectator.sees()


async def test_a_gms_simulation_has_no_more_scenery_than_a_real_clash(table, monkeypatch):
    setups, real = [], simulation.Simulation

    def noting(contest, dice):
        setups.append(contest.setup)
        return real(contest, dice)

    monkeypatch.setattr(simulation, "Simulation", noting)
    report = await table.gm.run("clash simulate", red="Storm Empress", blue="Temple Thug", times=9)
    assert report.private
    assert "**Red** wins **100%**" in report.text
    assert len(setups[0]["scenery"]) == 3
