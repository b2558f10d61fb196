"""Four players bring level-5 characters from other sites, and one comes back a level higher."""

import json

from tests.rules.character_files import samples
from tests.support.trackers import board, board_text


def as_file(document):
    return "character.json", json.dumps(document).encode()


async def bring(person, file):
    """Take the two inputs, and return the preview."""
    preview = await person.run("character import", file=file)
    assert "I read 1 character" in preview.text
    assert "⚠️" not in preview.text
    assert "Saved **" in (await person.press(preview, "Save")).text
    return preview


async def exported(person):
    return (await (await person.run("character export")).message.attachments[0].read()).decode()


async def test_four_characters_are_seated_in_two_inputs_each(table):
    await table.gm.run("game rulebook", name="d20")
    seats = {
        table.alice: (as_file(samples.beyond_fighter()), "Brannoch", 54),
        table.bob: (as_file(samples.foundry_10_cleric()), "Oda", 38),
        table.join("Carol"): (as_file(samples.foundry_13_rogue()), "Wick", 38),
        table.join("Dave"): (("sheet.pdf", samples.pdf(samples.WIZARD)), "Ilse", 32),
    }
    for person, (file, _, _) in seats.items():
        preview = await bring(person, file)
    assert "Features left to you: Arcane Recovery, Sculpt Spells" in preview.text

    await table.gm.run("initiative start")
    for person, (_, name, points) in seats.items():
        await person.press(board(table), "Join")
        assert f"{name} · {points}/{points} HP" in board_text(table).replace("*", "")


async def test_a_new_level_keeps_wounds_spent_uses_and_things_carried(table):
    alice = table.alice
    await table.gm.run("game rulebook", name="d20")
    await bring(alice, as_file(samples.beyond_fighter(level=4)))
    await table.gm.run("initiative start")
    await alice.press(board(table), "Join")
    await table.gm.run("initiative damage", name="Brannoch", amount="20")
    await alice.run("action", name="Action Surge")
    table.dice.load(1, 1)
    await alice.run("action", name="Potion of Healing", target="Brannoch")
    assert "HP 28/44" in await exported(alice)

    later = samples.beyond_fighter(level=5, currencies={"gp": 999}, removedHitPoints=1)
    preview = await bring(alice, as_file(later))
    assert "updates **Brannoch**, and keeps wounds and things carried" in preview.text
    text = await exported(alice)
    for kept in ("HP 38/54", "Action_Surge_uses 0/1", "Potion_of_Healing_uses 1/2", "12 gold"):
        assert kept in text
    assert "Extra Attack" in text
    await table.env.advance_time(1)
    assert "38/54 HP" in board_text(table)

    await alice.run("undo")
    assert "HP 28/44" in await exported(alice)


async def test_a_pasted_link_gets_the_steps(table):
    form = await table.alice.run("character import")
    answer = await table.alice.fill(form, text="https://www.dndbeyond.com/characters/77")
    assert answer.private
    assert "v5/character/77" in answer.text


async def test_a_character_for_another_rulebook_is_refused(table):
    await table.gm.run("game rulebook", name="cairn")
    answer = await table.alice.run("character import", file=as_file(samples.foundry_13_rogue()))
    assert "it is written for d20" in answer.text
