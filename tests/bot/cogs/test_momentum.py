async def test_a_pool_is_gained_shown_and_unleashed(new_table):
    alice = new_table.alice
    await alice.run("momentum gain", dice=2)
    assert "▰▰▰▱▱▱▱▱▱▱ 3" in (await alice.run("momentum gain", dice=1)).text
    assert "3 **alice**" in (await new_table.spectator.run("momentum show")).text

    new_table.dice.load(6, 6, 1)
    unleashed = await alice.run("momentum unleash")
    assert "+13" in unleashed.text
    assert "6 6 1" in unleashed.text
    again = await alice.run("momentum unleash")
    assert again.private
    assert "no momentum" in again.text


async def test_a_pool_is_its_players_and_the_gms_to_change(table):
    await table.gm.run("momentum gain", dice=4, character="Mei", player=table.alice)
    for command, options in (
        ("unleash", {"character": "Mei"}),
        ("gain", {"character": "mei", "dice": 1}),
        ("end", {}),
        ("undo", {}),
    ):
        refused = await table.bob.run(f"momentum {command}", **options)
        assert refused.private
        assert "Only" in refused.text
    assert await table.bob.suggestions("momentum unleash", "character") == []
    assert "**Mei** UNLEASHES 4 dice" in (await table.alice.run("momentum unleash")).text


async def test_ending_the_scene_clears_every_pool_and_can_be_undone(table):
    await table.alice.run("momentum gain", dice=3)
    assert "lost: 3 dice" in (await table.gm.run("momentum end")).text
    await table.restart()
    assert "Nobody has momentum" in (await table.alice.run("momentum show")).text
    assert "3 **alice**" in (await table.gm.run("momentum undo")).text


async def test_the_largest_pools_fit_and_one_die_more_is_refused(table):
    name = "@everyone " + "*" * 90
    await table.alice.run("momentum gain", dice=1000, character=name)
    assert "at most 1,000" in (await table.alice.run("momentum gain", dice=1)).text
    assert not (await table.alice.run("momentum unleash")).pings
    await table.alice.run("momentum gain", dice=500)
    table.dice.load(*[3] * 500)
    assert " ".join("3" * 500) in (await table.alice.run("momentum unleash")).text
