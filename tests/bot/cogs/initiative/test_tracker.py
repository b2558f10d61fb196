import json

from tests.support.table import text_of
from tests.support.trackers import acting, board, board_text, boards, pass_turns


async def test_next_posts_a_fresh_board_in_two_calls_and_pings_whoever_is_up(fight):
    assert "Only Ana's player or the GM" in (await fight.bob.press(board(fight), "Next")).text
    turn = await fight.alice.press(board(fight), "Next")
    assert turn.pings == [fight.gm.id]
    assert len(turn.calls) == 2
    assert board(fight).id == fight.spectator.history()[-1].id
    assert (await fight.gm.press(board(fight), "Next")).pings == [fight.bob.id]

    await fight.alice.run("game pings", on=False)
    assert (await fight.bob.press(board(fight), "Next")).pings == []
    assert "Round 2: **Ana** is up" in board_text(fight)


async def test_a_typed_next_keeps_clear_of_the_global_limit(fight):
    turn = await fight.gm.run("initiative next")
    assert not any("/channels/" in it.path for it in turn.calls)
    assert acting(fight) == "Goblin"


async def test_last_turns_next_button_changes_nothing_and_says_why(fight):
    old = board(fight)
    for path in ("/webhooks/*/*/messages/*", "/channels/*/messages/*"):
        fight.env.inject_error("PATCH", path, status=403)
    await fight.gm.run("initiative next")
    late = await fight.gm.press(old, "Next")
    assert late.private
    assert "earlier turn, so nothing changed. Goblin is up" in late.text

    await fight.gm.run("initiative undo")
    assert "earlier turn" in (await fight.gm.press(old, "Next")).text


async def test_removing_the_acting_or_the_last_combatant_skips_nobody(fight):
    await fight.gm.run("initiative add", name="Slug", speed=1)
    await pass_turns(fight, 1)
    assert (await fight.gm.run("initiative remove", name="Goblin")).pings == [fight.bob.id]
    assert [acting(fight), *await pass_turns(fight, 1)] == ["Bo", "Slug"]
    await fight.gm.run("initiative remove", name="Slug")
    assert [acting(fight), *await pass_turns(fight, 2)] == ["Ana", "Bo", "Ana"]


async def test_back_then_next_counts_a_condition_down_once(fight):
    await fight.gm.run("initiative condition", name="Goblin", condition="Stunned", rounds=2)
    await pass_turns(fight, 2)
    assert "Stunned (1)" in board_text(fight)
    await fight.gm.press(board(fight), "Back")
    assert "Stunned (1)" in board_text(fight)
    await pass_turns(fight, 3)
    assert "Stunned (1)" in board_text(fight)
    await pass_turns(fight, 1)
    assert "Stunned ends on **Goblin**" in board(fight).content
    assert "Stunned" not in board(fight).embeds[0].description


async def test_daniel_and_dan_are_two_combatants(table):
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.gm.run("npc save", name="Daniel", hp="9")
    await table.gm.run("initiative add", name="Daniel")
    await table.gm.run("initiative add", name="Dan", hp="5")
    await table.gm.run("initiative damage", name="dan", amount="2")
    assert "Daniel · 9/9 HP" in board_text(table)
    assert "Dan · 3/5 HP" in board_text(table)


async def test_a_deleted_board_is_posted_again_by_the_next_command(fight):
    moderator = fight.join("moderator", manage_messages=True)
    await moderator.actor.delete(board(fight))
    await fight.alice.run("initiative damage", name="Ana", amount="3")
    assert "17/20 HP" in board_text(fight)
    await moderator.actor.delete(board(fight))
    await fight.spectator.run("initiative show")
    assert acting(fight) == "Ana"


async def test_a_command_with_nothing_to_show_restores_a_deleted_board_too(fight):
    moderator = fight.join("moderator", manage_messages=True)
    for person, command, options in [
        (fight.bob, "initiative details", {}),
        (fight.gm, "initiative add", {"name": "Assassin", "hidden": True}),
    ]:
        await moderator.actor.delete(board(fight))
        assert (await person.run(command, **options)).pings == []
        restored = board(fight)
        await person.run(command, **options)
        assert board(fight).id == restored.id
    assert "Assassin" not in fight.spectator.sees()
    assert await pass_turns(fight, 1) == ["Goblin"]


async def test_a_turn_that_was_saved_but_not_posted_is_posted_once_after_a_restart(fight):
    fight.env.inject_error("POST", "/webhooks/*")
    await fight.alice.press(board(fight), "Next")
    assert boards(fight) == []
    await fight.restart()
    posted = board(fight)
    assert acting(fight) == "Goblin"
    await fight.restart()
    assert board(fight).id == posted.id
    assert await pass_turns(fight, 1) == ["Bo"]


async def test_join_remembers_a_character_and_the_party_joins_in_one_press(table):
    await table.gm.run("initiative start")
    first = board(table)
    await table.alice.fill(await table.alice.press(first, "Join"), name="Ana", speed="14", hp="9")
    await table.bob.fill(await table.bob.press(first, "Join"), name="Bo", speed="16")
    assert board(table).id == first.id
    assert "already in" in (await table.alice.run("initiative join")).text
    assert "already in the order" in (await table.bob.press(first, "Party")).text
    await table.gm.run("initiative party", action="save")
    await table.gm.run("initiative end")
    assert boards(table) == []

    await table.gm.run("initiative start")
    assert '"Ana"' in json.dumps((await table.alice.press(board(table), "Join")).form)
    await table.bob.press(board(table), "Party")
    assert await pass_turns(table, 2) == ["Bo", "Ana"]
    assert "9/9 HP" in board_text(table)
    await table.alice.run("initiative forget", name="Ana")
    assert await table.alice.suggestions("initiative join", "name") == []


async def test_a_player_delays_and_steps_back_in(fight):
    await fight.alice.press(board(fight), "Delay")
    assert acting(fight) == "Goblin"
    panel = await fight.alice.pick(await fight.alice.press(board(fight), "Details"), "Ana")
    await fight.alice.press(panel, "Step in")
    assert await pass_turns(fight, 3) == ["Ana", "Bo", "Ana"]


async def test_hit_points_change_from_the_board_and_the_panel(fight):
    form = await fight.alice.press(board(fight), "Damage")
    [own] = form.form["components"][0]["component"]["options"]
    fight.dice.load(4)
    await fight.alice.fill(form, who=[own["value"]], damage="1d6+1")
    assert "15/20 HP" in board_text(fight)
    await fight.alice.run("initiative heal", name="Ana", amount="99")
    assert "20/20 HP" in board_text(fight)
    assert (
        "Only the GM" in (await fight.alice.run("initiative damage", name="Gob", amount="1")).text
    )

    panel = await fight.gm.pick(await fight.gm.run("initiative details"), "Goblin")
    panel = await fight.gm.fill(await fight.gm.press(panel, "Damage"), damage="9")
    assert "**Goblin** is down" in board_text(fight)
    panel = await fight.gm.fill(await fight.gm.press(panel, "Condition"), condition="Prone")
    panel = await fight.gm.press(panel, "Remove fallen")
    assert "Goblin" not in board(fight).embeds[0].description
    await fight.gm.press(panel, "Undo")
    assert "0/7 HP · down · Prone" in board_text(fight)


async def test_the_gm_undoes_changes_one_by_one_even_the_end(fight):
    await fight.gm.run("initiative edge", name="Bo", edge="Quick", bonus=5)
    await fight.gm.run("initiative end")
    assert "Only the GM" in (await fight.alice.run("initiative undo")).text
    assert "Undid ending" in (await fight.gm.run("initiative undo")).text
    assert "`14` Bo · Quick +5" in board_text(fight)
    await fight.gm.run("initiative undo")
    assert await pass_turns(fight, 2) == ["Goblin", "Bo"]


async def test_rolled_and_sides_modes(table):
    await table.gm.run("initiative start", dice="1d10")
    table.dice.load(2, 9)
    await table.alice.run("initiative join", name="Ana", speed=3)
    await table.gm.run("initiative add", name="Orc")
    assert "` 9` Orc\n▫️ ` 5` Ana" in board_text(table)
    await table.gm.run("initiative mode", mode="sides")
    table.dice.load(1)
    assert "puts **Party** first" in (await table.gm.run("initiative next")).text


async def test_a_table_with_no_gm_shares_the_tracker_but_keeps_no_secrets(new_table):
    await new_table.alice.run("initiative add", name="2 Rat")
    await new_table.bob.press(board(new_table), "Next")
    assert acting(new_table) == "Rat 1"
    assert "/game gm" in (await new_table.bob.run("initiative add", name="Cat", hidden=True)).text


async def test_a_full_tracker_of_awkward_names_fits_and_pings_nobody(table):
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    name = "@everyone " + "*" * 50
    await table.gm.run("initiative add", name=name, count=150, hp="999999", side="_" * 30)
    assert "at most 150" in (await table.gm.run("initiative add", name="One more")).text
    assert (await table.gm.run("initiative next")).pings == []
    assert "150 of 150 standing" in board_text(table)
    assert "\\@everyone \\*\\*" in board_text(table)
    panel = await table.alice.press(board(table), "Details")
    for _ in range(7):
        panel = await table.alice.press(panel, "More")
    assert "* 150" in panel.text
    form = await table.gm.press(board(table), "Damage")
    await table.gm.fill(form, name=f"{name} 150", damage="5")
    assert "999994/999999" in text_of(board(table))


async def test_bad_input_is_named_and_changes_nothing(fight):
    before = board_text(fight)
    for command, options, cause in [
        ("add", {"name": "999 Rat"}, "at most 150"),
        ("add", {"name": "Rat", "count": 0}, "nobody to add"),
        ("add", {"name": "R" * 61}, "at most 60"),
        ("add", {"name": "Rat", "hp": "0"}, "at least 1"),
        ("add", {"name": "Rat", "speed": 10**12}, "from -999,999 to 999,999"),
        ("add", {"name": "Rat", "roll": "500d6"}, "at most 100 dice"),
        ("damage", {"name": "Bo", "amount": "3"}, "no hit points"),
        ("damage", {"name": "Ana", "amount": "-3"}, "minus"),
        ("condition", {"name": "Ana", "condition": "Prone", "rounds": 0}, "no condition"),
        ("delay", {"after": "Ana"}, "no turn to come"),
        ("back", {}, "no earlier turn"),
        ("start", {}, "already in round 1"),
    ]:
        answer = await fight.gm.run(f"initiative {command}", **options)
        assert answer.private
        assert cause in answer.text
    assert board_text(fight) == before


async def test_hit_points_read_as_they_are_printed_and_an_edit_says_what_changed(fight):
    await fight.gm.run("initiative add", name="Ogre", hp="31/31")
    await fight.gm.run("initiative add", name="Wolf", hp="4/11")
    assert "Ogre · 31/31 HP" in board_text(fight)
    assert "Wolf · 4/11 HP" in board_text(fight)
    assert "20/20 → 25/25" in (await fight.alice.run("initiative edit", name="Ana", hp="+5")).text
    await fight.alice.run("initiative edit", name="Ana", hp="12/20")
    edited = await fight.alice.run("initiative edit", name="Ana", hp="15", speed=3)
    assert "hit points 12/20 → 7/15" in edited.text
    assert "speed 15 → 3" in edited.text
    assert "from 0 to 4" in (await fight.alice.run("initiative edit", name="Ana", hp="9/4")).text


async def test_a_change_that_may_not_be_posted_is_said_to_be_saved(table):
    table.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    answer = await table.gm.run("initiative add", name="Wolf")
    assert "Your change is saved, so do not repeat it." in answer.text
    assert "Wolf" in (await table.gm.run("initiative details")).text


async def test_the_board_follows_momentum_that_is_gained_or_taken_back(table):
    await table.alice.run("initiative join", name="Ada")
    await table.alice.run("momentum gain", dice=3, character="Ada")
    assert "🔥 3" in board_text(table)
    await table.gm.run("undo")
    assert "🔥" not in board_text(table)
