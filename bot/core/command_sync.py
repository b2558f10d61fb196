"""Registers the slash commands with Discord, but only when they differ from what it has."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from discord import app_commands

from bot.rate_limits import result_of, unless_held

_log = logging.getLogger(__name__)

# Discord adds ids and defaults of its own, so only the fields that we set are compared.
_COMPARED = (
    "autocomplete",
    "channel_types",
    "contexts",
    "default_member_permissions",
    "description",
    "integration_types",
    "max_length",
    "max_value",
    "min_length",
    "min_value",
    "name",
    "nsfw",
    "required",
    "type",
    "value",
)


async def sync_if_changed(tree: app_commands.CommandTree[Any]) -> None:
    # Discord lists commands without their translations, so those can never be seen to match.
    if tree.translator or await out_of_step(tree):
        await unless_held(tree.sync())
        _log.info("Registered %d commands with Discord", len(tree.get_commands()))


async def out_of_step(tree: app_commands.CommandTree[Any]) -> list[str]:
    """The names of the commands that Discord lacks, has in another form or should not have."""
    ours = _by_name(command.to_dict(tree) for command in tree.get_commands())
    theirs = _by_name(map(_definition_of, await result_of(tree.fetch_commands())))
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def _definition_of(command: app_commands.AppCommand) -> dict[str, Any]:
    """`to_dict` leaves out who may use it, and is wrong about where."""
    definition: dict[str, Any] = {**command.to_dict(), "nsfw": command.nsfw}
    if (needed := command.default_member_permissions) is not None:
        definition["default_member_permissions"] = needed.value
    for key in ("contexts", "integration_types"):
        # discord.py reads these as counting from 1, which loses 0 (servers) and lowers the rest.
        if definition[key] is not None:
            definition[key] = [0, *(number + 1 for number in definition[key])]
    return definition


def _by_name(commands: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {command["name"]: _essentials(command) for command in commands}


def _essentials(definition: Mapping[str, Any]) -> dict[str, Any]:
    fields = {
        key: sorted(value) if isinstance(value, list) else value
        for key in _COMPARED
        if (value := definition.get(key)) is not None and value is not False and value != []
    }
    for key in ("options", "choices"):
        fields[key] = [_essentials(child) for child in definition.get(key) or ()]
    return fields
