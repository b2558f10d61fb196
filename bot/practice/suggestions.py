"""What to offer for a half-typed command: commands, then options, then an option's values."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from discord import AppCommandOptionType as Type

from bot.practice.command_line import Command, Line, Option, Part, split
from bot.practice.option_values import choices_of, value_of
from bot.practice.world import Place, Seat, World
from rules.refusal import Refusal

_FIRST = ("help", "roll", "fight spar", "fight challenge", "clash spar", "initiative start")
"""Listed before the rest, since they need no set-up."""


@dataclass(frozen=True)
class Suggestion:
    label: str
    detail: str
    text: str
    """What the line up to the cursor becomes."""
    wants_file: bool = False


@dataclass(frozen=True)
class Offer:
    items: list[Suggestion] = field(default_factory=list)
    title: str = ""
    """The command or option being written. Empty until the line names a command."""
    hint: str = ""


async def suggest(
    world: World, commands: Mapping[str, Command], seat: Seat, place: Place, text: str
) -> Offer:
    line = split(commands, text)
    if line is None:
        return Offer(_commands(commands, text))
    last = line.parts[-1] if line.parts else None
    options = _options(line, last, text)
    if last is None or last.option is None or (last.text and text[-1].isspace() and options):
        return Offer(options, f"/{line.command.qualified_name}", line.command.description)

    option = last.option
    before = text[: last.start] + ("" if last.labelled else f"{option.display_name}:")
    if option.type is Type.attachment:
        values = [Suggestion("📎 Choose a file…", "", before, wants_file=True)]
    else:
        found = await _values(world, seat, place, line, last, option)
        values = [Suggestion(name, "", f"{before}{_written(it)} ") for name, it in found]
    return Offer([*options, *values], f"{option.display_name}:", option.description)


def _commands(commands: Mapping[str, Command], text: str) -> list[Suggestion]:
    typed = " ".join(text.lower().strip().lstrip("/").split())
    fitting = sorted(
        (it for it in commands if typed in it),
        key=lambda it: (not it.startswith(typed), [*_FIRST, it].index(it), it),
    )
    items = []
    for name in fitting:
        first = next((f"{it.display_name}:" for it in commands[name].parameters if it.required), "")
        items.append(Suggestion(f"/{name}", commands[name].description, f"/{name} {first}"))
    return items


def _options(line: Line, last: Part | None, text: str) -> list[Suggestion]:
    """Those whose names begin with the last word, unless that word is all of a labelled value."""
    word = re.split(r"\s", text)[-1] if last else ""
    unused = line.unused
    if last and last.labelled and len(text) - len(word) <= last.start:
        return []
    if last and last.option and not last.labelled and last.text == word:
        unused = [last.option, *unused]
    before = text[: len(text) - len(word)].rstrip()
    return [
        Suggestion(
            f"{it.display_name}:",
            it.description + " (required)" * it.required,
            f"{before} {it.display_name}:",
            wants_file=it.type is Type.attachment,
        )
        for it in unused
        if it.display_name.startswith(word.lower())
    ]


async def _values(
    world: World, seat: Seat, place: Place, line: Line, typed: Part, option: Option
) -> list[tuple[str, str]]:
    """Each as its name, and as it is written in the line."""
    if not option.autocomplete:
        names = choices_of(world, seat, option)
        return [(it, it) for it in names if typed.text.casefold() in it.casefold()]
    filled = {}
    for part in line.parts[:-1]:
        if part.option and part.option.name != option.name:
            with suppress(Refusal):
                filled[part.option.display_name] = value_of(world, seat, part.option, part.text, {})
    async with world.acting(None):
        found = await seat.autocomplete(
            place.channel, line.command.qualified_name, option.display_name, typed.text, **filled
        )
    return [(it["name"], str(it["value"])) for it in found]


def _written(value: str) -> str:
    return f'"{value}"' if ":" in value else value
