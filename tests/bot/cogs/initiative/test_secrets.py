"""What players learn of an NPC under the default settings, and how the GM learns the rest."""

import re

import pytest

from tests.bot.cogs.initiative.playing import OGRE, amend, begin, card, details, save_npc
from tests.support.table import controls_of, labels_of, text_of
from tests.support.trackers import acting, board, board_text, pass_turns, write_sheet

DRAGON = """AC 15, HP 8642, DEX 12
Bite: attack, bonus +6, damage 1d4
Mend: heal, amount 2, when my turn starts, if HP < HP_max"""


def direct_messages(person):
    return "\n".join(map(text_of, person.actor.user.dm_channel.history()))


def sent_to_players(answer):
    """All that an answer sent, with what was later edited away, but for whispers to the GM."""
    bodies = (call.json for call in answer.calls if isinstance(call.json, dict))
    return str([body for body in bodies if not (body.get("data") or body).get("flags", 0) & 64])


@pytest.mark.parametrize("foes", ["Dragon", "2 Dragons", "7 Dragons"])
async def test_players_see_a_word_the_damage_the_dice_and_their_chances_but_no_hit_points(
    d20, foes
):
    gm, alice, seen = d20.gm, d20.alice, []
    await save_npc(d20, "Dragon", DRAGON)
    await begin(d20, foes)
    name = "Dragon" if foes == "Dragon" else "Dragon 1"

    async def look_around():
        asked = [await alice.press(board(d20), label) for label in ("Details", "Catch me up")]
        asked.append(await alice.press(await alice.run("character show"), "Mace"))
        seen.extend([alice.sees(), *(answer.text for answer in asked)])

    assert "Mace 50%" in labels_of(board(d20))
    assert f"{name}\nunhurt" in board_text(d20)
    d20.dice.load(14, 3)
    blow = await alice.press(board(d20), "Mace")
    assert "**Hit** · **5** damage · hurt" in blow.text
    assert "1d20 \\[14\\]" in blow.text
    await look_around()
    seen.append(sent_to_players(await amend(gm, blow.messages[0], "double")))
    for command, options in [
        ("initiative damage", {"name": name, "amount": "13"}),
        ("initiative heal", {"name": name, "amount": "1"}),
        ("initiative edit", {"name": name, "hp": "+5", "temporary": 8611}),
        ("action", {"name": "Cure", "by": "Mira", "target": name}),
        ("action", {"name": "Bite", "by": name}),
        ("initiative undo", {}),
        ("initiative next", {}),
    ]:
        seen.append(sent_to_players(await gm.run(command, **options)))
        seen.append(board_text(d20))
    await look_around()
    assert re.search(r"86\d\d/8647 HP", await details(gm))
    assert board(d20).attachments[0].description
    assert f"Hurt: {name}" in (await gm.run("initiative end")).text
    seen += [(await alice.run("recap")).text, alice.sees(), d20.spectator.sees()]
    assert not re.findall(r".*\b(?:86\d\d|60\d\d\d)\b.*", "\n".join(seen))


async def test_the_table_hears_of_typed_damage_that_leaves_the_word_as_it_was(d20):
    await save_npc(d20, "Ogre", OGRE)
    await begin(d20, "Ogre")
    for amount in ("2", "3"):
        await d20.gm.run("initiative damage", name="Ogre", amount=amount)
        assert f"**Ogre** takes {amount} damage: hurt." in board_text(d20)


async def test_a_cairn_save_gives_away_neither_of_an_npcs_tracks(table):
    await table.gm.run("game rulebook", name="cairn")
    await write_sheet(table.alice, "Ana", "DEX 18\nAxe: attack, damage 900")
    await save_npc(table, "Giant", "HP 777, STR 8642")
    await begin(table, "Giant")
    table.dice.load(7)
    blow = await table.alice.press(board(table), "Axe")
    assert "STR save · **Saves**" in blow.text
    assert not re.findall(r".*\b(?:777|123|8642|8519)\b.*", table.alice.sees())
    assert "**STR** 8519/8642" in await card(table.gm, "Giant")


@pytest.mark.parametrize("setting", ["In a word", "Hidden"])
async def test_no_control_betrays_an_immunity(d20, setting):
    await d20.change_setting("Initiative", "NPC hit points", setting)

    def wording(message):
        return [
            (control.get("label"), control.get("disabled"), len(control.get("options", ())))
            for control in controls_of(message)
        ]

    async def controls_against(name, defences):
        await save_npc(d20, name, f"{OGRE}\n{defences}")
        await begin(d20, name)
        found = []
        for action, faces in (("Taint", (15, 2)), ("Scorch", (1, 3, 3))):
            found.append(wording(board(d20)))
            d20.dice.load(*faces)
            found.append(wording((await d20.alice.press(board(d20), action)).messages[0]))
            await pass_turns(d20, 1)
        await d20.gm.run("initiative end")
        await d20.alice.run("character rest", kind="long")
        return found

    plain = await controls_against("Ogre", "")
    assert ("Amend", False, 0) in plain[1]
    assert await controls_against("Golem", "Immune: fire, poison, Poisoned") == plain


async def test_a_hidden_npc_saves_in_secret(d20):
    await save_npc(d20, "Ogre", OGRE)
    await d20.bob.run("initiative join")
    await begin(d20)
    await d20.gm.run("npc add", name="Ogre", hidden=True)
    await d20.gm.run(
        "initiative condition", name="Ogre", condition="Stunned", save="CON save, DC 13"
    )
    d20.dice.load(2)
    await d20.alice.press(board(d20), "Next")
    assert "fails to shake off Stunned" in direct_messages(d20.gm)
    d20.dice.load(19)
    assert await pass_turns(d20, 2) == ["Mira", "Bo"]
    assert "shakes off Stunned" in d20.gm.sees()
    assert "Stunned" not in (await details(d20.gm))
    assert not re.search("Ogre|Stunned", d20.alice.sees())


async def test_a_hidden_npcs_card_acts_as_its_combatant_and_names_it_to_nobody(d20):
    await save_npc(d20, "Ogre", f"{OGRE}, 1 per fight")
    await begin(d20)
    await d20.gm.run("npc add", name="Ogre", hidden=True)

    async def club():
        aiming = await d20.gm.press(await d20.gm.run("character show", name="Ogre"), "Club")
        return await d20.gm.pick(aiming, "Mira")

    d20.dice.load(15, 6)
    assert "**6** damage" in (await club()).text
    assert "14/20 HP" in board_text(d20)
    assert (
        "no uses left" in (await d20.gm.run("action", name="Club", by="Ogre", target="Mira")).text
    )
    await d20.gm.run("initiative damage", name="Ogre", amount="59")
    assert "is down" in (await club()).text
    await d20.alice.run("recap")
    assert "Ogre" not in d20.alice.sees()


@pytest.mark.parametrize("place", ["outside", "hidden", "in view"])
async def test_the_gm_learns_the_total_of_a_secret_npcs_check(d20, place):
    await save_npc(d20, "Ogre", "HP 59, STR 70")
    await begin(d20)
    if place != "outside":
        await d20.gm.run("initiative add", name="Ogre", hidden=place == "hidden", hide_hp=True)
    d20.dice.load(17)
    await d20.gm.pick(await d20.gm.run("character show", name="Ogre"), "STR check")
    assert "= 47" in d20.gm.sees()
    assert "47" not in d20.alice.sees().replace(str(d20.alice.id), "")


async def test_the_gm_learns_what_a_player_did_to_a_secret_npc_outside_a_fight(d20):
    await save_npc(d20, "Wolf", "HP 3d8")
    await d20.gm.run("gear give", item="suit", character="Wolf")
    await d20.alice.run("gear give", item="handheld")
    d20.dice.load(8, 8, 7, 10, 3)
    await d20.alice.run("gear fire", range=5, skill=200, target="Wolf")
    [left] = re.findall(r"\d+/23 HP", direct_messages(d20.gm))
    assert left != "23/23 HP"
    assert left not in d20.alice.sees()
    await d20.gm.run("npc add", name="Wolf")
    assert left in await details(d20.gm)


async def test_no_public_post_follows_a_private_answer_or_rides_on_an_earlier_token(d20):
    gm, alice = d20.gm, d20.alice
    await save_npc(d20, "Ogre", OGRE)
    await begin(d20, "Ogre")
    start = len(d20.env.http_requests)

    await alice.run("initiative show")
    for amount in ("1", "2"):
        await gm.run("initiative damage", name="Mira", amount=amount)
    await gm.run("initiative condition", name="Ogre", condition="Prone")
    await gm.run("npc add", name="Ogre")
    panel = await gm.pick(await gm.press(board(d20), "Details"), "Mira")
    await gm.fill(await gm.press(panel, "Damage / heal"), damage="3")
    await gm.press(await gm.press(board(d20), "Details"), "Undo")
    d20.dice.load(15, 1)
    await alice.pick(await alice.press(await alice.run("character show"), "Mace"), "Ogre")
    await alice.pick(await alice.run("character show"), "STR check")
    await gm.run("initiative hide", name="Ogre 2")
    await gm.run("action", name="Club", by="Ogre 2", target="Mira")
    await gm.run("initiative reveal", name="Ogre 2")
    await alice.press(board(d20), "Next")
    await gm.run("initiative undo")
    await alice.press(await alice.run("character show"), "Rest")
    assert acting(d20) == "Mira"

    token, is_private, public_follow_ups = "", False, 0
    for call in d20.env.http_requests[start:]:
        if answered := re.search(r"/interactions/\d+/([^/]+)/callback", call.path):
            flags = (call.json.get("data") or {}).get("flags", 0)
            token, is_private = answered[1], bool(flags & 64)
        elif call.method == "POST" and "/webhooks/" in call.path:
            assert call.path.endswith(token)
            if not call.json.get("flags", 0) & 64:
                assert not is_private, call.json
                public_follow_ups += 1
    assert public_follow_ups
