from tests.support.trackers import acting, board, board_text, pass_turns


async def test_hidden_things_change_without_a_single_public_call(fight):
    for command, options in [
        ("add", {"name": "3 Assassin", "speed": 13, "hp": "30", "hidden": True}),
        ("damage", {"name": "Assassin 1", "amount": "30"}),
        ("condition", {"name": "Assassin 2", "condition": "Poisoned", "rounds": 1}),
        ("edit", {"name": "Assassin 2", "speed": 30}),
        ("remove", {"name": "Assassin 3"}),
        ("undo", {}),
    ]:
        answer = await fight.gm.run(f"initiative {command}", **options)
        assert answer.private
        assert len([call for call in answer.calls if call.method != "GET"]) == 1
    assert "Assassin 3 (hidden)" in (await fight.gm.run("initiative details")).text
    assert "Assassin" not in (await fight.alice.run("initiative details")).text
    assert await fight.alice.suggestions("initiative reveal", "name") == []
    assert not (await fight.alice.press(board(fight), "Next")).private


async def test_a_hidden_turn_is_told_only_to_the_gm(fight):
    await fight.gm.run("initiative add", name="Assassin", speed=13, hidden=True)
    await fight.alice.press(board(fight), "Next")
    assert acting(fight) == "Goblin"
    assert "Assassin" in fight.gm.actor.user.dm_channel.history()[-1].content
    await pass_turns(fight, 3)
    assert "due to act before this turn: **Assassin**" in fight.gm.sees()
    assert "Assassin" not in fight.alice.sees()


async def test_a_fault_in_telling_the_gm_does_not_reach_the_player(fight):
    await fight.gm.run("initiative add", name="Assassin", speed=13, hidden=True)
    fight.env.inject_error("POST", "/users/@me/channels")
    await fight.alice.press(board(fight), "Next")
    assert fight.alice.sees() == fight.spectator.sees()


async def test_names_and_numbers_leave_no_gap_where_hidden_ones_are(table):
    await table.gm.run("initiative add", name="4 Wolf", hidden=True)
    assert "no initiative tracker" in (await table.alice.run("initiative show")).text
    await table.gm.run("initiative add", name="2 Wolf")
    await table.gm.run("initiative reveal", name="Wolf 4")
    assert await table.alice.suggestions("initiative delay", "after") == [
        "Wolf 3",
        "Wolf 1",
        "Wolf 2",
    ]
    assert "3 combatants" in board_text(table)


async def test_hidden_hit_points_show_only_when_they_run_out(fight):
    await fight.change_setting("Initiative", "NPC hit points", "Hidden")
    await fight.gm.run("initiative add", name="Ogre", hp="59")
    assert "42/59" in (await fight.gm.run("initiative damage", name="Ogre", amount="17")).text
    await fight.gm.run("initiative damage", name="Ogre", amount="42")
    await fight.alice.run("initiative details")
    assert "**Ogre** is down" in fight.alice.sees()
    assert "/59" not in fight.alice.sees()
    assert "17 damage" not in fight.alice.sees()
    await fight.gm.run("initiative edit", name="Ogre", hide_hp=False)
    assert "0/59" in board_text(fight)


async def test_hiding_whoever_is_acting_passes_the_turn(fight):
    await pass_turns(fight, 1)
    await fight.gm.run("initiative hide", name="Goblin")
    assert [acting(fight), *await pass_turns(fight, 2)] == ["Bo", "Ana", "Bo"]
    assert "Only NPCs" in (await fight.gm.run("initiative hide", name="Ana")).text


async def test_a_gm_working_from_their_own_channel_moves_the_tables_board(fight):
    prep = await fight.link_gm_channel()
    await fight.gm.run("initiative next", at=prep)
    assert acting(fight) == "Goblin"


async def test_an_ambush_that_is_called_off_leaves_no_trace(table):
    seen = table.spectator.sees()
    await table.gm.run("initiative add", name="Wolf", hidden=True)
    for command in ("show", "next", "end", "undo"):
        assert (await table.gm.run(f"initiative {command}")).private
    assert table.spectator.sees() == seen
