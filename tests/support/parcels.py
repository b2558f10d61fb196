"""Every kind of first answer, with a file that takes a slow line over three seconds."""

from discord.ext import commands

from bot.core.actions import action
from bot.core.base import Feature, Interaction
from bot.core.controls import button
from bot.core.messages import Reply, Upload
from bot.core.replies import announce, update, whisper
from bot.core.slash import command

PARCEL = bytes(100_000)
_ANSWERS = {"whisper": whisper, "announce": announce, "update": update}


class Parcels(commands.Cog):
    @command("Answer with a large file, or with a button for each way of doing so")
    async def parcel(self, interaction: Interaction, how: str = ""):
        if how:
            await _answer(interaction, how)
        else:
            await announce(
                interaction, Reply(rows=[[button(it, _press.id(it)) for it in _ANSWERS]])
            )


async def _answer(interaction: Interaction, how: str):
    reply = Reply("Here", uploads=[Upload("parcel.bin", PARCEL)])
    await _ANSWERS[how](interaction, reply)


_press = action("test.parcel")(_answer)

FEATURE = Feature(cogs=[Parcels])
