"""Every command finds a character, a member, a copy or a group in the same way."""

import re
import unicodedata

import pytest

from tests.support.dumps import dump
from tests.support.trackers import board_text


async def characters(table):
    return [(it["name"], it["owner_id"]) for it in (await dump(table.bot.database))["character"]]


async def shot_at(table, target, command):
    table.dice.load(10, 6)
    options = {"range": 5} if command == "gear fire" else {"damage": "d6+5"}
    return (await table.alice.run(command, skill=90, target=target, **options)).text


async def damage_to(table, target, command="gear fire"):
    return int(re.search(r"\*\*(\d+)\*\* damage", await shot_at(table, target, command))[1])


@pytest.fixture
async def wolves(table):
    await table.gm.run("gear stats", character="Wolf", toughness=4, armour=2)
    await table.alice.run("gear give", item="laser", character="Zara")
    return table


@pytest.mark.parametrize("command", ["gear fire", "tactics attack"])
async def test_a_copy_has_its_creatures_numbers(wolves, command):
    prep = await wolves.link_gm_channel()
    told = await shot_at(wolves, "Wolf 7", command)
    assert "+ 5 = 11\n" in told
    assert "before Toughness" in told
    assert "**5**" not in told
    assert "**Wolf 7**" in wolves.gm.sees(prep)
    assert "**5** damage" in wolves.gm.sees(prep)
    await wolves.gm.run("initiative add", name="2 Wolves")
    await wolves.gm.run("initiative edit", name="Wolf 2", rename="Old Grey")
    for target in ("Wolf 1", "Old Grey"):
        assert await damage_to(wolves, target, command) == 5
    assert await damage_to(wolves, "Bear 1", command) == 11


async def test_a_copys_wounds_are_its_own(wolves):
    await wolves.gm.run("gear give", item="suit", character="Wolf")
    await wolves.gm.run("initiative add", name="2 Wolves")
    before = (await wolves.gm.run("gear show", character="Wolf")).text
    wolves.dice.load(10, 6, 99, 99)
    assert (
        "blinded" in (await wolves.alice.run("gear fire", skill=90, range=5, target="Wolf 1")).text
    )
    assert (await wolves.gm.run("gear show", character="Wolf")).text == before


async def test_a_player_cannot_reach_a_creature_through_its_hidden_copy(wolves):
    await wolves.gm.run("initiative add", name="Wolf", hidden=True)
    await wolves.gm.run("initiative edit", name="Wolf", rename="Shadow")
    assert await damage_to(wolves, "Shadow") == 11


@pytest.mark.parametrize("typed", ["Alice", "@alice", "<@{id}>", "<@!{id}>", " ALICE "])
async def test_a_members_name_or_mention_reaches_that_member(table, typed):
    typed = typed.format(id=table.alice.id)
    assert not (await table.gm.run("gear give", item="laser", character=typed)).private
    await table.gm.run("gear give", item="suit", character=typed)
    assert await characters(table) == [("alice", table.alice.id)]
    card = await table.alice.run("gear show")
    assert "Laser rifle" in card.text
    assert "Space suit" in card.text


async def test_a_member_stands_for_their_character_everywhere(table):
    gm, carol = table.gm, table.join("carol", nick="Caz")
    await carol.run("initiative join", name="Zara", hp="9")
    await gm.run("gear stats", character="Caz", toughness=3)
    await gm.run("momentum gain", character="carol", dice=2)
    await gm.run("initiative damage", name=f"<@{carol.id}>", amount="4")
    assert await characters(table) == [("Zara", carol.id)]
    assert "Zara · 5/9" in board_text(table)
    assert "**Zara** UNLEASHES 2" in (await carol.run("momentum unleash")).text
    await gm.run("tactics attack", skill=5, target="@Caz")
    assert "Shot → **Zara**" in table.spectator.sees()

    await carol.run("gear give", item="suit", character="Yan")
    refused = await gm.run("gear give", item="laser", character="Caz")
    assert "Name one: Yan or Zara" in refused.text


@pytest.mark.parametrize(
    ("who", "typed", "cause"),
    [
        ("gm", "@nobody", "no member called “nobody”"),
        ("gm", "<@123456789012345678>", "not a person in this server"),
        ("alice", "@bob", "Only that player or the GM"),
        ("alice", "Orc (NPC)", "Only the GM"),
    ],
)
async def test_a_name_that_reaches_nobody_makes_nobody(table, who, typed, cause):
    refused = await getattr(table, who).run("gear give", item="suit", character=typed)
    assert refused.private
    assert cause in refused.text
    assert await characters(table) == []


async def test_the_gm_tells_namesakes_apart(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    for person, skill in ((alice, 11), (bob, 22)):
        await person.run("initiative join", name="Zara")
        await person.run("gear stats", character="Zara", skill=skill)
    assert "Several players" in (await gm.run("gear show", character="Zara")).text
    await gm.run("gear stats", character="Zara (NPC)", skill=33)
    assert "both an NPC and" in (await gm.run("gear give", item="suit", character="Zara")).text

    offered = await gm.actor.autocomplete(table.channel, "gear show", "character", "za")
    skills = {"Zara (NPC)": 33, "Zara (@alice)": 11, "Zara (@bob)": 22}
    assert {it["name"] for it in offered} == skills.keys()
    for choice in offered:
        for typed in (choice["name"], choice["value"]):
            assert (
                f"Skill {skills[choice['name']]}"
                in (await gm.run("gear show", character=typed)).text
            )
    assert "Skill 22" in (await gm.run("gear show", character="Zar @bob")).text
    assert "Skill 22" in (await bob.run("gear show", character="Zara")).text
    assert "Zara (NPC)" not in await alice.suggestions("gear show", "character")


async def test_a_namesake_in_another_game_is_not_in_the_way(table):
    await table.alice.run(
        "gear stats", character="Wolf", at=table.guild.create_text_channel("b"), skill=1
    )
    await table.gm.run("npc save", name="Wolf")
    assert "Wolf (NPC)" in (await table.gm.run("gear give", item="suit", character="Wolf")).text


@pytest.mark.parametrize(
    ("typed", "last"),
    [("2d4 {}", 5), ("{} x3", 3), ("4 {}s", 4), ("2 x {}", 2), ("2 {0}, {0} ×2", 4)],
)
@pytest.mark.parametrize(
    ("command", "npc"), [("fight brawl", "Brawler"), ("clash start", "Temple Thug")]
)
async def test_a_fight_reads_a_group_as_the_tracker_does(table, command, npc, typed, last):
    table.dice.load(2, 3)
    lobby = await table.gm.run(command, npcs=typed.format(npc))
    assert f"{npc} {last}" in lobby.text
    assert f"{npc} {last + 1}" not in lobby.text


async def test_either_name_for_a_side_means_the_same_side(table):
    gm = table.gm
    await gm.run("fight brawl", npcs="Brawler")
    await gm.run("fight add", npc="Kicker", side="foes")
    lobby = await gm.run("fight add", npc="Striker", side="Players")
    assert re.findall(r"^\*\*(\w+)\*\*$", lobby.text, re.M) == ["Enemies", "Party"]

    await gm.run("tactics use", tactic="Charge", side="Foes")
    assert "Charge" in (await gm.run("tactics plan", side="enemies")).text
    assert "makes its own plans" in (await gm.run("tactics plan", side="Players")).text
    await gm.run("initiative start", mode="sides")
    await gm.run("initiative add", name="Orc", side="Foes")
    assert "Orc · Enemies" in board_text(table)


async def test_a_long_name_is_not_unfolded_afresh_for_every_candidate(table, monkeypatch):
    for number in range(5):
        await table.gm.run("npc save", name=f"Goon {number}")
    typed, unfoldings, normalize = "\ufdfa" * 6000, [], unicodedata.normalize

    def counting(form, text):
        unfoldings.append(text == typed)
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", counting)
    assert "There is no" in (await table.gm.run("study show", character=typed)).text
    assert sum(unfoldings) == 1
