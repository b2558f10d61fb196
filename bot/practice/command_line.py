"""Reads a slash command that is written on one line, as the manual writes them."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from discord import app_commands

from bot.core.text import clip
from rules.refusal import Refusal

Command = app_commands.Command[Any, ..., Any]
Option = app_commands.Parameter

_LABEL = re.compile(r"(?<!\S)([A-Za-z_][\w-]*):[ \t]*")
_QUOTED = re.compile(r"""\s*["“](.*?)["”](?=\s*$|\s+[A-Za-z_][\w-]*:)""", re.DOTALL)


@dataclass(frozen=True)
class Part:
    option: Option | None
    """None for words before any label that no option is left to take."""
    text: str
    start: int
    """Where its value begins in the line."""
    labelled: bool
    quoted: bool


@dataclass(frozen=True)
class Line:
    command: Command
    parts: list[Part]

    @property
    def unused(self) -> list[Option]:
        used = {part.option.name for part in self.parts if part.option}
        return [it for it in self.command.parameters if it.name not in used]


def is_command(text: str) -> bool:
    return text.lstrip().startswith("/")


def commands_of(tree: app_commands.CommandTree[Any]) -> dict[str, Command]:
    return {
        it.qualified_name: it for it in tree.walk_commands() if isinstance(it, app_commands.Command)
    }


def split(commands: Mapping[str, Command], text: str) -> Line | None:
    """Takes an unfinished line too. None if it does not begin with a command's whole name."""
    words = list(re.finditer(r"[^\s/]\S*", text))[:3]
    for count in range(len(words), 0, -1):
        if command := commands.get(" ".join(it[0].lower() for it in words[:count])):
            return Line(command, _parts(command, text, words[count - 1].end()))
    return None


def _parts(command: Command, text: str, start: int) -> list[Part]:
    options = {it.display_name: it for it in command.parameters}
    parts: list[Part] = []
    option = None
    while True:
        quoted = _QUOTED.match(text, start)
        labels = _LABEL.finditer(text, quoted.end() if quoted else start)
        label = next((it for it in labels if it[1].lower() in options), None)
        raw = text[start : label.start() if label else len(text)]
        if option or raw.strip():
            value = quoted[1] if quoted and not raw[len(quoted[0]) :].strip() else raw.strip()
            at = start + len(raw) - len(raw.lstrip())
            parts.append(Part(option, value, at, bool(option), value != raw.strip()))
        if label is None:
            break
        option, start = options[label[1].lower()], label.end()

    if parts and not parts[0].labelled:
        first, unused = parts[0], Line(command, parts).unused
        taker = next(
            (it for it in unused if it.required or it.name == command.parameters[0].name), None
        )
        parts[0] = Part(taker, first.text, first.start, labelled=False, quoted=first.quoted)
    return parts


def read(commands: Mapping[str, Command], text: str) -> Line:
    """A finished line, in which every part has its option and every required option its part."""
    line = split(commands, text)
    if line is None:
        raise Refusal(_no_such_command(commands, text))
    name = f"/{line.command.qualified_name}"
    given: set[str] = set()
    for part in line.parts:
        _refuse_mistyped_label(line.command, part)
        if part.option is None:
            raise Refusal(f"{name} has no option for “{clip(part.text, 40)}”.")
        if part.option.name in given:
            raise Refusal(f"“{part.option.display_name}” is there twice. Leave one out.")
        given.add(part.option.name)
    line = Line(line.command, [part for part in line.parts if part.text])
    for option in line.unused:
        if option.required:
            raise Refusal(f"{name} needs “{option.display_name}”. {option.description}.")
    return line


def _refuse_mistyped_label(command: Command, part: Part) -> None:
    """Or `hiden:True` would become part of a name, and a secret be posted for all to see."""
    names = [it.display_name for it in command.parameters]
    for label in () if part.quoted else _LABEL.finditer(part.text):
        close = difflib.get_close_matches(label[1].lower(), names, 1, 0.8)
        tight = re.match(r"[a-z_]+:[^\s/]", part.text[label.start() :])
        if close or tight:
            known = f"Its options are {', '.join(names)}." if names else "It takes none."
            advice = f"Did you mean “{close[0]}”?" if close else known
            raise Refusal(
                f"/{command.qualified_name} has no option “{clip(label[1], 40)}”. {advice} "
                'If that is part of a value, put the value in "quotes".'
            )


def _no_such_command(commands: Mapping[str, Command], text: str) -> str:
    typed = " ".join(text.strip().lstrip("/").lower().split()[:2])
    if typed and (within := [it for it in commands if it.startswith(f"{typed} ")]):
        return f"/{typed} needs a second word, as in /{within[0]}."
    close = difflib.get_close_matches(typed, commands, 1) or difflib.get_close_matches(
        typed.partition(" ")[0], commands, 1
    )
    advice = f"Did you mean /{close[0]}?" if close else "Type / to list them."
    return f"There is no command /{clip(typed, 40)}. {advice}"
