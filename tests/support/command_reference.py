"""Writes docs/commands.md from the real command tree: python -m tests.support.command_reference"""

import asyncio
from pathlib import Path

from bot.cogs.help.contents import commands_by_topic
from tests.support.browser import scripted_table

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"

_INTRODUCTION = """\
# Commands

Every slash command and house rule. Options in **bold** are required. `ringside --help` lists the
terminal's commands.

<!-- Written by `python -m tests.support.command_reference`. A test keeps it true. -->
"""


def reference(bot):
    lines = [_INTRODUCTION]
    for topic, commands in commands_by_topic(bot).items():
        title = topic.title if topic else "Help"
        lines += [f"## {title}", "", "| Command | Does | Options |", "|---|---|---|"]
        lines += [*map(_command_row, commands), ""]
    lines += ["## House rules", "", "A GM changes these in `/game settings`.", ""]
    lines += [
        "| Group | Setting | Meaning | Choices, with the default in bold |",
        "|---|---|---|---|",
    ]
    lines += [_setting_row(it) for feature in bot.features for it in feature.settings]
    return "\n".join([*lines, ""])


def _command_row(command):
    options = "<br>".join(map(_option, command.parameters))
    return _row(f"`/{command.qualified_name}`", command.description, options)


def _option(parameter):
    name = (
        f"**`{parameter.display_name}`**" if parameter.required else f"`{parameter.display_name}`"
    )
    return f"{name} {parameter.description}"


def _setting_row(setting):
    choices = [
        f"**{label}**" if value == setting.default else label
        for value, label in setting.choices.items()
    ]
    return _row(setting.group, setting.label, setting.meaning, ", ".join(choices))


def _row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


async def _write():
    async with scripted_table() as table:
        PAGE.write_text(reference(table.bot), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(_write())
