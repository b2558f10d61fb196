import pytest

from rules.mystery import model
from storage.features import handouts
from tests.support.mysteries import EXAMPLE, picture
from tests.support.table import controls_of, labels_of


async def exported(table):
    answer = await table.gm.run("mystery export")
    assert answer.private
    return (await answer.message.attachments[0].read()).decode()


async def test_a_mystery_is_written_with_buttons_alone(table):
    gm = table.gm
    desk = await gm.run("mystery new", title="Ashse")
    form = await gm.press(desk, "Story")
    await table.restart()
    desk = await gm.fill(form, title="Ashes", premise="The mill burnt.", truth="The mayor lit it.")
    form = await gm.press(desk, "Add lead")
    mayor = await gm.fill(form, name="The mayor", kind=["person"], start=["hidden"], notes="Afraid")
    form = await gm.press(await gm.press(mayor, "Back"), "Add lead")
    mill = await gm.fill(
        form, name="The mill", kind=["place"], start=["start"], description="A ruin"
    )
    form = await gm.press(mill, "Add clue")
    await gm.fill(form, text="A chain", points_to="the mayor", handout="Gold", at="The mill")
    assert await exported(table) == (
        "# Ashes\n> The mill burnt.\nThe mayor lit it.\n\n## The mayor (person)\nAfraid\n\n"
        "## The mill (place, start)\n> A ruin\n- A chain -> The mayor\n  > Gold\n"
    )


async def test_deleting_can_be_undone_picture_and_all(table, desk):
    gm, before = table.gm, await exported(table)
    clue = await gm.run("mystery attach", clue="Supper", picture=("a.jpg", picture(kind="JPEG")))
    assert not (await gm.press(clue, "Remove picture")).message.attachments
    await gm.press(await gm.press(await gm.press(clue, "Delete"), "Delete"), "Undo")
    await gm.run("mystery undo")
    await gm.run("mystery undo")
    assert await exported(table) == before
    clue = await gm.pick(await gm.run("mystery open", lead="tower"), "Supper", menu="Read")
    assert await clue.message.attachments[0].read() == picture(kind="JPEG")


async def test_an_edited_file_replaces_the_writing_and_keeps_the_progress(table, desk):
    gm = table.gm
    await gm.run("mystery reveal", clue="Supper")
    await gm.run("mystery reveal", clue="neatly unbolted")
    edited = (await exported(table)).replace("neatly unbolted", "sawn off").encode()
    assert "replace:True" in (await gm.run("mystery import", file=("b.md", edited))).text
    answer = await gm.run("mystery import", file=("b.md", edited), replace=True)
    assert "drops or rewords 1 clue" in answer.text
    board = (await table.alice.run("mystery board")).text
    assert "Supper" in board
    assert "clapper" not in board + table.alice.sees()


async def test_two_mysteries_keep_their_boards_until_one_is_deleted(table, desk):
    gm, alice = table.gm, table.alice
    await gm.run("mystery reveal", clue="Supper")
    form = await gm.run("mystery import")
    await gm.press(await gm.fill(form, text="# Ashes\n## The mill (start)"), "Begin")
    assert "The mill" in (await alice.run("mystery board")).text
    assert "Do NOT eat" in (await alice.run("mystery handout", name="Supper")).text
    old = await alice.run("mystery board", mystery="bell")
    assert await alice.suggestions("mystery board", "lead", "Wren", mystery="bell") == ["Wren"]
    await gm.press(await gm.run("mystery delete", mystery="bell"), "Delete")
    assert await alice.suggestions("mystery board", "mystery") == ["Ashes"]
    assert "taken down" in (await alice.press(old, "Handouts")).text


async def test_several_leads_are_suggested_one_after_another(table, desk):
    found = await table.gm.suggestions("mystery clue", "points_to", "Wren; sea")
    assert found == ["Wren; The sea cave"]


async def test_bad_input_is_refused_in_private_and_changes_nothing(table, desk):
    huge = ("map.png", picture() + bytes(handouts.MAX_PICTURE_BYTES))
    stray = EXAMPLE.replace(b"-> Wren", b"-> Wrenn")
    clue = {"lead": "Wren", "text": "A clue"}
    for command, options, cause in [
        ("clue", clue | {"points_to": "Nobody"}, "no lead called “Nobody”"),
        ("clue", clue | {"points_to": "Wren"}, "cannot point to it"),
        ("clue", clue | {"lead": "Nowhere"}, "no lead called “Nowhere”"),
        ("clue", clue | {"picture": huge}, "larger than the limit of 8 MB"),
        ("clue", clue | {"picture": ("a.png", b"%PDF-1.4")}, "cannot read a.png"),
        ("attach", {"clue": "Supper", "picture": ("a.png", picture()[:60])}, "cannot read a.png"),
        ("attach", {"clue": "harbour", "picture": ("a.png", picture())}, "more than one clue"),
        ("lead", {"name": "This; that"}, "semicolon"),
        ("lead", {"name": "x" * 61}, "at most 60"),
        ("draw", {"lead": "Wren", "towards": "Wren"}, "cannot point to it"),
        ("draw", {"lead": "Wren", "table": "Traces"}, "no table called"),
        ("reveal", {}, "either a clue or a lead"),
        ("hide", {"clue": "Supper"}, "has not found"),
        ("import", {"file": ("b.md", stray), "replace": True}, "Line 9: This clue points to"),
        ("import", {"file": ("b.png", picture())}, "not a text file"),
        ("new", {"title": "the silent bell"}, "already has"),
    ]:
        answer = await table.gm.run(f"mystery {command}", **options)
        assert answer.private
        assert cause in answer.text
    assert "nothing to undo" in (await table.gm.run("mystery undo")).text
    assert await table.gm.suggestions("mystery open", "mystery") == ["The Silent Bell"]


async def test_a_refused_form_hands_back_what_was_typed(table, desk):
    form = await table.gm.press(await table.gm.pick(desk, "Wren"), "Add clue")
    answer = await table.gm.fill(form, text="A long speech", points_to="Nobody", at="Wren")
    assert answer.private
    assert await answer.message.attachments[0].read() == b"A long speech"


async def test_unused_pictures_make_room_and_used_ones_do_not(table, desk, monkeypatch):
    monkeypatch.setattr(handouts, "MAX_GAME_BYTES", len(picture()) + 20)
    gm = table.gm
    await gm.run("mystery attach", clue="Supper", picture=("a.png", picture("red")))
    full = await gm.run("mystery clue", lead="Wren", text="Map", picture=("b.png", picture("blue")))
    assert "MB of handouts" in full.text
    assert "- Map" not in await exported(table)
    await gm.run("mystery attach", clue="Supper", picture=("b.png", picture("blue")))
    await gm.run("mystery undo")
    await gm.run("mystery reveal", clue="Supper")
    assert "no longer stored" in table.alice.sees()


@pytest.mark.parametrize("letter", ["*", "🕯"])
async def test_every_card_holds_the_longest_texts(table, letter):
    """The simulated server refuses a message that is over any of Discord's limits."""
    names = [f"{number}{letter * (model.NAME_LENGTH - 1)}" for number in range(6)]
    told = f"> x{letter * (model.DESCRIPTION_LENGTH - 1)}"
    lines = [f"# {names[0]}", told, f"x{letter * (model.TRUTH_LENGTH - 1)}"]
    for name in names:
        lines += [f"## {name}", told, f"x{letter * (model.NOTES_LENGTH - 1)}"]
    clue = f"- x{letter * (model.CLUE_LENGTH - 1)} -> {'; '.join(names[:5])}"
    lines += [clue, f"> {letter * model.HANDOUT_LENGTH}"] * model.MAX_CLUES_AT_A_LEAD
    gm = table.gm
    await gm.run("mystery import", file=("long.md", "\n".join(lines).encode()))
    lead = await gm.pick(await gm.run("mystery open", lead="5"), "x", menu="Reveal")
    assert "Handout" in table.alice.sees()
    assert (await gm.press(await gm.pick(lead, "x", menu="Read"), "Edit")).form
    assert "Next" in (await gm.run("mystery stuck")).text
    assert "Next" in (await gm.press(await gm.run("mystery open"), "List")).text
    assert len(await gm.suggestions("mystery reveal", "clue")) == 24
    board = await table.alice.run("mystery board", lead="0")
    assert len(controls_of(board)[0]["options"]) == 6
    assert "Handouts (1)" in labels_of(board)


async def test_two_gms_cannot_overwrite_each_others_lead_but_can_edit_different_ones(table, desk):
    await table.gm.run("game gm", member=table.alice)

    async def form(gm, lead):
        return await gm.press(await gm.run("mystery open", lead=lead), "Edit")

    async def save(gm, opened, name, notes):
        return await gm.fill(opened, name=name, kind=["place"], start=["hidden"], notes=notes)

    first, second = await form(table.gm, "tower"), await form(table.alice, "tower")
    story = await table.alice.press(await table.alice.run("mystery open"), "Story")
    await save(table.gm, first, "The tower", "Bats")
    refused = await save(table.alice, second, "The tower", "Owls")
    assert "Someone changed that lead" in refused.text
    assert "Changed the story" in (await table.alice.fill(story, title="Bells")).text
    text = await exported(table)
    assert "Bats" in text
    assert "Owls" not in text
