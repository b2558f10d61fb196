import pytest

from tests.support.campaigns import export_of, import_into
from tests.support.table import labels_of


async def test_a_roll_shows_how_it_was_read_in_one_call(new_table):
    new_table.dice.load(7, 20)
    answer = await new_table.alice.run("roll", dice="D20+5 adv # Stealth")
    assert "**Stealth**\n2d20kh1 \\[~~7~~, 20\\] + 5 = **25** · natural 20" in answer.text
    assert "keeps the highest 1" in new_table.spectator.sees()
    assert len(answer.calls) == 1


@pytest.mark.parametrize(
    ("dice", "limit"), [("99999999d99999999", "1,000 dice"), ("1d1!", "never end")]
)
async def test_impossible_rolls_are_refused_in_private(new_table, dice, limit):
    answer = await new_table.alice.run("roll", dice=dice)
    assert answer.private
    assert limit in answer.text


async def test_a_label_is_shown_as_typed_and_pings_nobody(new_table):
    answer = await new_table.alice.run("roll", dice="d20 @everyone <@&1> `x")
    assert "\\@everyone \\<@&1> \\`x" in answer.text
    assert answer.pings == []


async def test_a_huge_roll_gives_totals_and_a_file(new_table):
    answer = await new_table.join("long", nick="_" * 32).run("roll", dice="20x 500d100")
    (file,) = answer.message.attachments
    rolls = [line.split(" = ") for line in (await file.read()).decode().splitlines()[1:]]
    assert len(rolls) == 20
    for total, working in rolls:
        faces = [int(face) for face in working.removeprefix("500d100 [")[:-1].split(",")]
        assert (len(faces), sum(faces)) == (500, int(total))
        assert f"**{int(total):,}**" in answer.text


@pytest.mark.parametrize(
    "dice",
    [
        "20x 9d999999*99999999 # " + "*" * 476,
        ";".join(f"99d999!>{900 + n}k{n + 1}*9999999" for n in range(20)),
        "d6[" + "🎲" * 490 + "]",
    ],
)
async def test_the_longest_rolls_fit_even_when_saved_and_revealed(table, dice):
    secret = await table.alice.run("roll", dice=dice, visibility="private", save_as="_" * 40)
    revealed = await table.alice.press(secret.messages[0], "Reveal")
    assert "rolled this in secret" in revealed.text
    assert len(revealed.message.content.encode("utf-16-le")) <= 4000


@pytest.mark.parametrize("label", ["short: 5%", "long " * 40])
async def test_anyone_can_roll_again_after_a_restart(new_table, label):
    first = await new_table.alice.run("roll", dice=f"d6+1 # {label}")
    await new_table.restart()
    new_table.dice.load(4)
    again = await new_table.bob.press(first, "Roll Again")
    assert f"<@{new_table.bob.id}>\n**{label.strip()}**\n1d6 \\[4\\] + 1 = **5**" in again.text


async def test_a_private_roll_stays_private_until_it_is_revealed_once(table):
    table.dice.load(777, 555)
    secret = await table.alice.run("roll", dice="d1000 # lie", visibility="private")
    assert (await table.alice.press(secret, "Roll Again")).private
    assert "777" not in table.gm.sees()
    await table.restart()
    await table.alice.press(secret, "Reveal")
    assert "already revealed" in (await table.alice.press(secret, "Reveal")).text
    assert table.spectator.sees().count("**777**") == 1
    assert "**555**" not in table.spectator.sees()


async def test_a_roll_for_the_gm_reaches_nobody_else(table):
    table.dice.load(777)
    answer = await table.alice.run("roll", dice="d1000 # pickpocket", visibility="gm")
    assert answer.result.response.ephemeral
    assert answer.pings == [table.gm.id]
    notice = table.spectator.history()[-1]
    assert "not yours to see" in (await table.bob.press(notice, "Show Me")).text
    shown = await table.gm.press(notice, "Show Me")
    assert shown.private
    assert "**777**" in shown.text
    assert not any(secret in table.bob.sees() for secret in ("**777**", "pickpocket", "d1000"))
    await table.gm.press(shown, "Reveal")
    assert "**777**" in table.bob.sees()


async def test_the_gms_own_secret_roll_leaves_no_trace(table):
    assert (await table.gm.run("roll", dice="d20", visibility="gm")).private


async def test_a_roll_for_no_gm_is_refused_and_saves_nothing(new_table):
    answer = await new_table.alice.run("roll", dice="d20", visibility="gm", save_as="Spot")
    assert "/game gm" in answer.text
    assert await new_table.alice.suggestions("roll", "dice") == []


async def test_saved_rolls_are_each_players_own(new_table):
    alice, bob = new_table.alice, new_table.bob
    await alice.run("roll", dice="d4", save_as="Sword")
    await alice.run("roll", dice="d8+3", save_as="sword")
    await bob.run("roll", dice="d12", save_as="Sword")
    await new_table.restart()
    assert "1d8" in (await alice.run("roll", dice="SWORD")).text
    assert "Average 6.5" in (await bob.run("odds", dice="Sword")).text
    assert await alice.suggestions("roll", "dice", "sw") == ["sword"]
    assert await alice.suggestions("roll", "dice", "2d6") == ["2d6"]
    assert await new_table.spectator.suggestions("roll", "dice") == []
    panel = await alice.pick(await alice.run("roll", dice="saved"), "sword")
    assert labels_of(panel) == []
    assert (await alice.run("roll", dice="sword")).private
    assert await bob.suggestions("roll", "dice") == ["Sword"]


@pytest.mark.parametrize("name", ["d20", "help"])
async def test_a_name_cannot_hide_other_meanings(new_table, name):
    answer = await new_table.alice.run("roll", dice="d6", save_as=name)
    assert answer.private
    assert "already means" in answer.text


async def test_a_full_list_of_saved_rolls_fits_and_takes_no_more(new_table):
    alice = new_table.alice
    for number in range(25):
        await alice.run("roll", dice="d6 # " + "*" * 99, save_as=f"{'_' * 38}{number}")
    assert "25 rolls" in (await alice.run("roll", dice="d6", save_as="More")).text
    assert "Your saved rolls" in (await alice.run("roll", dice="saved")).text


async def test_a_saved_roll_works_inside_an_expression_and_says_when_it_is_replaced(table):
    await table.alice.run("roll", dice="1d20+4", save_as="Longsword")
    again = await table.alice.run("roll", dice="1d20+5", save_as="longsword")
    assert "replaces 1d20+4" in again.text.replace("\\", "")
    table.dice.load(3, 12)
    rolled = await table.alice.run("roll", dice="Longsword adv vs 17")
    assert "= **17** · reaches 17" in rolled.text
    mistyped = await table.alice.run("roll", dice="Lonsword + 1d4")
    assert mistyped.private
    assert "Did you mean longsword?" in mistyped.text
    assert "Did you mean" not in (await table.bob.run("roll", dice="Lonsword")).text


@pytest.mark.parametrize(
    ("dice", "where"),
    [
        ("1d20 secret", "for the GM"),
        ("1d20+5 GM", "for the GM"),
        ("private 1d20", "in private"),
        ("1d20 (private) # Stealth", "in private"),
        ("1d20 in secret adv", "for the GM"),
        ("1d20 secret stealth check", "for the GM"),
        ("1d20 # Stealth, secretly", "for the GM"),
        ("1d20 # hidden", "for the GM"),
        ("1d20 # Secret!", "for the GM"),
        ("1d20 # ambush, secret.", "for the GM"),
        ("3#1d20 blind", "for the GM"),
        ("1d20 # Stealth private; 1d6", "in private"),
        ("1d20 blind", "for the GM"),
        ("1d20 whispered", "for the GM"),
        ("/gmroll 1d20", "for the GM"),
        ("/w gm 1d20", "for the GM"),
        ("/sr 1d20", "in private"),
    ],
)
async def test_a_word_among_the_dice_makes_the_roll_a_secret(table, dice, where):
    answer = await table.alice.run("roll", dice=dice)
    assert answer.messages[0].flags.ephemeral
    assert where in answer.messages[0].content
    assert "d20" not in table.spectator.sees()


async def test_a_label_of_several_words_stays_whole(table):
    for label in ("Search for anything hidden", "attack while blind", "Find the secret"):
        answer = await table.alice.run("roll", dice=f"1d20+3 # {label}")
        assert f"**{label}**" in answer.messages[0].content
        assert answer.messages[0].flags.ephemeral == label.endswith("secret")


async def test_a_label_may_speak_of_secrets(table):
    for dice in ("1d20 # secret door", "1d20 find the secret door", "1d20 secretary"):
        assert not (await table.alice.run("roll", dice=dice)).private


async def test_a_secret_rolls_buttons_outlast_an_import_of_the_games_own_file(table):
    await table.gm.run("supply add", name="Rope")
    roll = await table.alice.run("roll", dice="1d20 # Sneak", visibility="gm")
    notice = table.spectator.history()[-1]
    await import_into(table, await export_of(table), replace=True)
    assert "Sneak" in (await table.gm.press(notice, "Show Me")).text
    await table.alice.press(roll.messages[0], "Reveal")
    assert "Sneak" in table.spectator.sees()


async def test_saving_a_secret_roll_says_how_to_roll_it_in_secret_again(table):
    saved = await table.alice.run("roll", dice="1d20+5 private", save_as="Lie")
    assert "in public, or **Lie private** to keep it secret" in saved.text
    assert (await table.alice.run("roll", dice="Lie private")).private
