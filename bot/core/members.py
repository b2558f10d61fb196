"""Looks up a server's members by name or id, which takes a call to Discord.

A name is usually a character's, so Discord is asked only when a handler needs to know. By then
the handler is inside a transaction, which must not wait for Discord. So `members_called` stops the
handler, its transaction rolls back, and it runs again once the answer is in hand.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

import discord

from bot.core.base import Interaction
from rules.names import clean_name, name_key
from rules.refusal import Refusal

_WAIT_SECONDS = 5
_MOST_RESULTS = 100
_LONGEST_NAME = 32
_found: ContextVar[dict[str, list[discord.Member]] | None] = ContextVar("members", default=None)


class _LookupNeeded(Exception):
    pass


def members_called(name: str) -> list[discord.Member]:
    """Those with this whole name or this id. Call it before the handler commits or answers."""
    found = _found.get()
    if found is None:  # No request is being handled, as in autocomplete.
        return []
    if name not in found:
        raise _LookupNeeded(name)
    return found[name]


async def run_with_lookups(
    interaction: Interaction, handler: Callable[[], Awaitable[None]]
) -> None:
    found: dict[str, list[discord.Member]] = {}
    _found.set(found)
    while True:
        try:
            return await handler()
        except _LookupNeeded as needed:
            found[str(needed)] = await _look_up(interaction, str(needed))


async def usernames(interaction: Interaction, user_ids: Collection[int]) -> dict[int, str]:
    """For autocomplete, which cannot wait: it leaves out those that Discord is slow to give."""
    guild = interaction.guild
    if guild and (unknown := [it for it in user_ids if guild.get_member(it) is None]):
        with suppress(TimeoutError):
            await asyncio.wait_for(guild.query_members(user_ids=unknown, limit=_MOST_RESULTS), 1)
    return {it: member.name for it in user_ids if guild and (member := guild.get_member(it))}


async def _look_up(interaction: Interaction, name: str) -> list[discord.Member]:
    """A search by name or id needs no privileged intent. Bots are left out."""
    if interaction.guild is None or not 0 < len(name) <= _LONGEST_NAME:
        return []
    is_id = re.fullmatch(r"[0-9]{15,19}", name)
    wanted: dict[str, Any] = {"user_ids": [int(name)]} if is_id else {"query": name}
    try:
        search = interaction.guild.query_members(**wanted, limit=_MOST_RESULTS, cache=False)
        members = await asyncio.wait_for(search, _WAIT_SECONDS)
    except TimeoutError:
        raise Refusal("Discord did not say who that is, so nothing changed. Try again.") from None
    return [it for it in members if not it.bot and name_key(name) in _names_of(it)]


def display_name(user: discord.abc.User) -> str:
    """Fit to be a character's name."""
    try:
        return clean_name(user.display_name)
    except Refusal:
        return user.name


def _names_of(member: discord.Member) -> set[str]:
    names = (str(member.id), member.name, member.global_name, member.nick)
    return {name_key(name) for name in names if name}
