"""`/battle`, and the forecast from each place that offers it."""

import pytest

from bot.play import forecasts
from rules.autopilot import forecast
from rules.combat.battle_text import read_battle
from tests.bot.cogs.initiative.playing import all_that_a_player_can_learn, details, save_npc
from tests.support.campaigns import elsewhere, export_of, import_into
from tests.support.random_tables import saved
from tests.support.table import labels_of, text_of
from tests.support.trackers import board, board_text, boards, write_sheet

HERO = "AC 14, HP 30, DEX 14\nAxe: attack, bonus 5, damage 1d8+3"
RAT = "AC 10, HP 6\nBite: attack, bonus 3, damage 1d4+1"
CELLAR = """Battle: The cellar
Order: speed
Zones: Stairs - Floor - Nook (cover)
Party: at Stairs
Enemies: 3 Rats at Floor; flees at half
Warden at Nook; hidden

# Warden
AC 12, HP 9
Dart: attack, bonus 3, damage 1d4, range 60 ft
Reminder: Rings the bell. Once a day.
"""


@pytest.fixture
async def game(table):
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Ada", HERO)
    await save_npc(table, "Rat", RAT)
    return table


@pytest.fixture
def thorough(monkeypatch):
    """A forecast that ends by its count of fights, and so is the same on any machine."""
    monkeypatch.setattr(forecasts, "SECONDS", dict.fromkeys(forecasts.SECONDS, 60))
    monkeypatch.setattr(forecast, "MOST_FIGHTS", {"chance": 100, "numbers": 40, "tactics": 20})


async def preview(table, text=CELLAR):
    return await table.gm.run("battle import", file=("cellar.txt", text.encode()))


async def prepared(table, text=CELLAR):
    return await table.gm.press(await preview(table, text), "Save")


async def files_of(answer):
    return [(await each.read()).decode() for each in answer.message.attachments]


def label(answer, start):
    return next(each for each in labels_of(answer) if each.startswith(start))


async def test_a_battle_is_previewed_with_the_games_party_and_saved_only_when_asked(game):
    shown = await preview(game)
    assert shown.private
    assert "Ada at Stairs" in shown.text
    assert "3 Rat at Floor; flees at half\nWarden at Nook; hidden" in shown.text
    assert "no prepared battle" in (await game.gm.run("battle list")).text
    await game.gm.press(shown, "Save")
    card = await game.gm.pick(await game.gm.run("battle list"), "The cellar")
    assert labels_of(card)[2:] == ["Forecast", "Export", "Delete"]
    await game.gm.press(card, "Delete")
    assert await game.gm.suggestions("battle start", "name") == []
    await game.gm.run("undo")
    assert await game.gm.suggestions("battle start", "name") == ["The cellar"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("at Floor", "at Flor", "Line 5: There is no zone called “Flor”. Did you mean Floor?"),
        ("3 Rats", "3 Bats", "Line 5: There is no sheet for “Bats”"),
        ("Order: speed", "Rulebook: cairn", "Line 2: This game plays by d20"),
        ("; hidden", "; attacks Bo", "Line 6: No foe of theirs is called “Bo”"),
        ("bonus 3", "bonus X", "Line 10: "),
    ],
)
async def test_a_fault_is_named_by_its_line_and_nothing_is_saved(game, old, new, said):
    answer = await preview(game, CELLAR.replace(old, new))
    assert (answer.private, said in answer.text) == (True, True)
    assert await game.gm.suggestions("battle start", "name") == []


async def test_a_battle_can_be_pasted(game):
    form = await game.gm.run("battle import")
    shown = await game.gm.fill(form, text="Enemies: 2 Rat", name="Nest")
    await game.gm.press(shown, "Start")
    assert "Rat ×2" in board_text(game)
    assert await game.gm.suggestions("battle start", "name") == ["Nest"]


async def test_it_starts_with_the_party_as_it_is_and_one_undo_takes_it_back(game):
    await prepared(game)
    await game.alice.run("initiative join")
    await game.alice.run("initiative damage", name="Ada", amount="4")
    assert (await game.gm.run("battle start", name="cellar")).private
    assert "Ada · Stairs · 26/30 HP" in board_text(game)
    assert "Warden (hidden) · Nook · 9/9" in await details(game.gm)
    assert "Another fight" in (await game.gm.run("battle start", name="cellar")).text
    await game.gm.run("undo")
    assert "Rat" not in board_text(game)


async def test_a_player_learns_nothing_of_a_battle(game):
    await prepared(game)
    for command in ("battle start", "battle export", "battle save"):
        assert "Only the GM" in (await game.alice.run(command, name="The")).text
    assert await game.alice.suggestions("battle start", "name") == []
    await game.gm.run("battle start", name="cellar")
    known = await all_that_a_player_can_learn(game, game.alice)
    assert not [word for word in ("cellar", "Warden", "flees") if word in known]


async def test_the_fight_on_the_tracker_is_saved_as_a_battle_that_starts_the_same(game):
    await prepared(game)
    await game.gm.run("battle start", name="cellar")
    await game.gm.run("initiative add", name="Brute", hp="12", speed=3)
    before = await details(game.gm)
    await game.gm.run("battle save", name="Again")
    await game.gm.run("initiative end")
    await game.gm.run("battle start", name="Again")
    assert await details(game.gm) == before
    own, whole = await files_of(await game.gm.run("battle export", name="Again"))
    assert "Party:\neveryone at Stairs" in own
    names = [join.name for group in read_battle(whole).groups for join in group.members]
    assert names == ["Ada", "Rat", "Warden", "Brute"]


async def test_a_saved_fight_keeps_what_the_gm_has_changed_of_its_npcs(game):
    await game.gm.run("initiative start", mode="speed")
    await game.alice.run("initiative join")
    await game.gm.run("initiative add", name="4 Rat")
    await game.gm.run("initiative edit", name="Rat 4", hp="40")
    await game.gm.run("initiative edit", name="Rat 3", rename="Alpha", hide_hp=True)
    await game.gm.run("initiative add", name="Guard", hp="11", side="Party")
    before = await details(game.gm)
    await game.gm.run("battle save", name="Again")
    await game.gm.run("initiative end")
    await game.gm.run("battle start", name="Again")
    after = (await details(game.gm)).replace("Rat (40 HP)", "Rat 4")
    assert sorted(after.splitlines()) == sorted(before.splitlines())
    assert "11/11" not in board_text(game)


async def test_a_battle_and_its_fight_move_with_the_game(game):
    await prepared(game)
    await game.gm.run("battle start", name="cellar")
    other = await elsewhere(game)
    await import_into(other, await export_of(game))
    assert (await files_of(await other.gm.run("battle export", name="cellar")))[0] == CELLAR
    assert "Warden (hidden) · Nook" in await details(other.gm)


async def encounter(game, entry):
    await saved(game, f"d2 Below\n1-2 {entry}")
    await game.gm.run("encounter start", name="Below", table="Below")
    return await game.gm.run("encounter trigger")


async def test_an_encounter_that_names_a_battle_starts_it_in_one_press(game):
    await prepared(game)
    card = await encounter(game, "Squeaking from the cellar")
    assert "The party wins" in text_of((await game.gm.press(card, "Forecast")).message)
    started = await game.gm.press(card, "Start the battle")
    assert "Rat ×3 · Floor" in board_text(game)
    assert "Start the battle" not in labels_of(started)


async def test_a_forecast_is_private_and_names_what_it_left_out(game, thorough):
    answer = await game.gm.press(await prepared(game), "Forecast")
    assert answer.private
    assert "Played 100 times" in answer.text
    assert "Warden: Rings the bell" in answer.text
    assert "Chance of falling\nAda" in answer.text
    assert "chance of winning" in answer.message.attachments[0].description
    assert boards(game) == []


async def test_one_press_takes_a_number_for_a_battle_a_card_or_a_fight(game, thorough):
    answer = await game.gm.press(await prepared(game), "Forecast")
    count = label(answer, "Deadly").split()[1]
    await game.gm.press((await game.gm.press(answer, "Deadly")), "Start")
    assert f"Rat ×{count} · Floor" in board_text(game)

    answer = await game.gm.press(await game.gm.run("screen"), "Forecast")
    fewer = label(answer, "Easy").split()[1]
    await game.gm.press(answer, "Easy")
    assert int(fewer) < int(count)
    assert (await details(game.gm)).count(" · Floor") == int(fewer)
    answer = await game.gm.press(await game.gm.run("screen"), "Forecast")
    assert f"**{fewer}**, as now" in answer.text
    assert not any(f": {fewer} × " in each for each in labels_of(answer))

    answer = await game.gm.press(await encounter(game, "9 rats"), "Forecast")
    wanted = label(answer, "Easy").removeprefix("Easy: ")
    assert f"Saved creatures\n{wanted}" in (await game.gm.press(answer, "Easy")).text


async def test_a_forecast_goes_by_the_party_as_it_stands(game, thorough):
    async def chance():
        form = await game.gm.press(await game.gm.run("screen"), "Forecast")
        text = (await game.gm.fill(form, groups="2 Rats")).text
        return int(text.partition("wins **")[2].partition("%")[0].strip("<>"))

    assert await chance() > 90
    await game.alice.run("initiative join")
    await game.alice.run("initiative damage", name="Ada", amount="29")
    await game.gm.run("initiative end")
    assert await chance() < 60


async def test_a_fight_that_cannot_be_forecast_says_why(game):
    await game.gm.run("initiative add", name="Ghost")
    answer = await game.gm.press(await game.gm.run("initiative details"), "Forecast")
    assert "Ghost has no HP" in answer.text


async def test_a_ranked_tactic_is_one_press_and_comes_with_the_reminder(game, thorough):
    await game.gm.press(await preview(game, "Order: speed\nEnemies: 5 Rat"), "Start")
    answer = await game.gm.press(await game.gm.run("screen"), "Forecast")
    assert "Tactics, by the chance of Enemies" in answer.text
    await game.gm.press(answer, "Charge")
    for _ in range(19):
        await game.gm.press(board(game), "Next")
    reminder = (await game.gm.run("initiative details")).message
    assert "the same plan again?" in reminder.content
    assert reminder.embeds[0].fields[0].name.startswith("Surround them † · wins ")


async def test_a_hero_whom_nobody_plays_has_the_rules_of_a_players_character(game):
    text = f"# Ambush\nOrder: speed\nParty: Tank, Ada\nEnemies: Rat\n# Tank\n{HERO}"
    shown = await preview(game, text)
    assert "🗺️ Ambush" in shown.text
    await game.gm.press(shown, "Start")
    await game.gm.run("initiative damage", name="Tank", amount="31")
    assert "Dying" in board_text(game)
    await game.bob.pick(await game.bob.press(board(game), "Join"), "Tank")
    assert "0/30" in (await game.bob.run("character show")).text
    assert "Dying" in board_text(game)


async def test_the_preview_warns_of_a_narrow_zone_that_is_too_full(game):
    shown = await preview(game, "Zones: Hall - Door (narrow 2)\nEnemies: 3 Rat at Door")
    assert "Door starts with more than fit in it" in shown.text


async def test_copies_who_act_at_different_times_say_so(game):
    game.dice.load(16, 3)
    await game.gm.run("initiative add", name="2 Rat")
    assert "`16` Rat ×2 · acting at 16, 3" in board_text(game)
