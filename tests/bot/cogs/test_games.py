import discord


async def test_whoever_claims_a_game_is_its_gm_even_after_a_restart(new_table):
    claim = await new_table.alice.run("game gm")
    assert not claim.private
    assert f"<@{new_table.alice.id}> is now the GM" in claim.text

    await new_table.restart()
    attempt = await new_table.bob.run("game gm")
    assert attempt.private
    assert "already has a GM" in attempt.text


async def test_a_gm_adds_removes_and_hands_over(table):
    await table.gm.run("game gm", member=table.alice)
    await table.alice.run("game gm", member=table.gm, change="remove")
    assert (await table.gm.run("game gm", member=table.bob)).private

    handed = await table.alice.run("game gm", member=table.bob, change="hand over")
    assert f"in place of <@{table.alice.id}>" in handed.text
    assert (await table.alice.run("game gm")).private


async def test_a_moderator_replaces_the_gm_in_public_and_the_gm_is_pinged(table):
    moderator = table.join("moderator", manage_channels=True)
    takeover = await moderator.run("game gm", change="hand over")
    assert not takeover.private
    assert "Manage Channels" in takeover.text
    assert takeover.pings == [table.gm.id]


async def test_each_channel_is_its_own_game_until_it_is_linked(table):
    voice = table.guild.create_voice_channel("voice")
    await table.env.settle()
    assert "No GM yet" in (await table.alice.run("game settings", at=voice)).text

    assert "Only the GM" in (await table.alice.run("game link", channel=voice)).text
    await table.gm.run("game link", channel=voice)
    assert f"GM: <@{table.gm.id}>" in (await table.alice.run("game settings", at=voice)).text

    await table.gm.run("game unlink", channel=voice)
    assert "No GM yet" in (await table.alice.run("game settings", at=voice)).text


async def test_another_gms_game_cannot_be_linked_away(table):
    other = table.guild.create_text_channel("other")
    await table.env.settle()
    await table.alice.run("game gm", at=other)
    assert "a game of its own" in (await table.gm.run("game link", channel=other)).text


async def test_secrets_are_not_sent_to_a_channel_that_everyone_reads(table):
    public = table.guild.create_text_channel("public")
    private = table.guild.create_text_channel(
        "prep",
        overwrites={
            table.guild.default_role: discord.PermissionOverwrite(view_channel=False),
            table.gm.actor: discord.PermissionOverwrite(view_channel=True),
            table.guild.me: discord.PermissionOverwrite(view_channel=True),
        },
    )
    await table.env.settle()
    assert (
        "Everyone can read" in (await table.gm.run("game link", channel=public, gm_only=True)).text
    )
    assert "secrets there" in (await table.gm.run("game link", channel=private, gm_only=True)).text
