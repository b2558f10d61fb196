"""The simulated server: who sits at the table, where they can go, and what each can see there."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import discord
import simcord

from rules.refusal import Refusal

Seat = simcord.MemberActor
Kind = Literal["channel", "private", "direct", "thread"]

SEATS = ("Alice", "Bob", "GM", "Spectator")
ROOMS = ("crawl", "the-pass")
"""The channels of the activities that have a game to themselves."""
_TICK_SECONDS = 0.2
_CHANNEL_PATH = re.compile(r"/channels/(\d+)")


@dataclass(frozen=True)
class Place:
    channel: simcord.ChannelHandle
    kind: Kind

    @property
    def id(self) -> int:
        return self.channel.id

    @property
    def name(self) -> str:
        return self.channel.name or "Direct messages"


@dataclass(frozen=True)
class Room:
    """A game's channel, and its GM's private one."""

    table: Place
    notes: Place


class World:
    """Everything is made before the clock moves, so that a kept database finds the same ids."""

    def __init__(self, env: simcord.Env) -> None:
        self.env = env
        self.guild = env.create_guild("Practice")
        self.table = Place(self.guild.create_text_channel("table"), "channel")
        self.seats = {name: self.guild.add_member(env.create_user(name)) for name in SEATS}
        self.changed = asyncio.Event()
        """Set, and replaced by a new one, whenever there may be something new to see."""
        self._turn = asyncio.Lock()
        self._acting_in: Place | None = None
        self._calls_noted = 0
        self._histories: dict[int, dict[int, list[discord.Message]]] = {}
        self._cleared_before: dict[int, int] = {}

    def add_rooms(self) -> None:
        """Needs a client to be connected, since the bot is let into private channels by name."""
        self.gm_notes = self._private_channel("gm-notes")
        self.rooms = {
            name: Room(
                Place(self.guild.create_text_channel(name), "channel"),
                self._private_channel(f"{name}-notes"),
            )
            for name in ROOMS
        }
        self.main_room = Room(self.table, self.gm_notes)
        self.open_rooms = {self.table.id}
        """The ids of the games whose channels are listed."""

    def clear(self, room: Room) -> None:
        """Put a room's messages and threads out of sight, and list it."""
        self.open_rooms.add(room.table.id)
        for place in (room.table, room.notes):
            self._cleared_before[place.id] = discord.utils.time_snowflake(self.env.now())
            self.note_changes(place)

    def _is_cleared(self, place: Place, snowflake: int) -> bool:
        return snowflake < self._cleared_before.get(place.id, 0)

    def _private_channel(self, name: str) -> Place:
        assert self.guild.me
        allowed = discord.PermissionOverwrite(view_channel=True)
        channel = self.guild.create_text_channel(
            name,
            overwrites={
                self.guild.default_role: discord.PermissionOverwrite(view_channel=False),
                self.seats["GM"]: allowed,
                self.guild.me: allowed,
            },
        )
        return Place(channel, "private")

    def seat(self, name: str) -> Seat:
        if name not in self.seats:
            raise Refusal(f"There is no seat called “{name}”.")
        return self.seats[name]

    def places(self, seat: Seat) -> list[Place]:
        """Where this seat may go, with the newest thread first."""
        channels = [
            place
            for room in (self.main_room, *self.rooms.values())
            if room.table.id in self.open_rooms
            for place in (room.table, room.notes)
            if place.kind != "private" or seat is self.seats["GM"]
        ]
        threads = [
            Place(thread, "thread")
            for place in channels
            for thread in place.channel.threads
            if not self._is_cleared(place, thread.id)
        ]
        threads.sort(key=lambda it: -it.id)
        return [*channels, Place(seat.user.dm_channel, "direct"), *threads]

    def place(self, seat: Seat, place_id: str) -> Place | None:
        return next((it for it in self.places(seat) if str(it.id) == place_id), None)

    def history(self, seat: Seat, place: Place) -> list[discord.Message]:
        """Kept until the place changes, so that finished fights cost nothing to list."""
        views = self._histories.setdefault(place.id, {})
        if seat.id not in views:
            messages = place.channel.history(viewer=actor_in(place, seat))
            views[seat.id] = [each for each in messages if not self._is_cleared(place, each.id)]
        return views[seat.id]

    def message(self, seat: Seat, place: Place, message_id: str) -> discord.Message:
        for message in self.history(seat, place):
            if str(message.id) == message_id:
                return message
        raise Refusal("That message is no longer there.")

    @asynccontextmanager
    async def acting(self, place: Place | None) -> AsyncIterator[None]:
        """One action at a time, as simcord requires. With no place, it changes nothing.

        The clock is moved only between actions, so a slow computer cannot miss Discord's 3 seconds.
        """
        async with self._turn:
            self._acting_in = place
            try:
                await self.catch_up()
                yield
            except (simcord.SetupError, simcord.BackendError) as fault:
                raise Refusal(f"Discord would not allow that: {fault}") from None
            except TimeoutError:
                raise Refusal("The bot is taking too long. It may still answer.") from None
            finally:
                self._acting_in = None
                self.note_changes(place)

    async def catch_up(self) -> None:
        await self.env.advance_time(max(0, time.time() - self.env.now().timestamp()))

    async def keep_pace(self) -> None:
        """Runs until cancelled, to show what alarms post and how a long answer is going."""
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            if len(self.env.http_requests) > self._calls_noted:
                self.note_changes(self._acting_in)
            if not self._turn.locked():
                async with self._turn:
                    with suppress(TimeoutError):
                        await self.catch_up()

    def note_changes(self, answered_in: Place | None) -> None:
        """An answer's path names no channel, so the caller says where it went."""
        calls = self.env.http_requests[self._calls_noted :]
        self._calls_noted += len(calls)
        touched = {int(it[1]) for call in calls if (it := _CHANNEL_PATH.match(call.path))}
        if answered_in:
            touched.add(answered_in.id)
        for place_id in touched:
            self._histories.pop(place_id, None)
        if touched:
            self.changed.set()
            self.changed = asyncio.Event()


def actor_in(place: Place, seat: Seat) -> Seat | simcord.UserHandle:
    return seat.user if place.kind == "direct" else seat
