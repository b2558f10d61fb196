"""The loopback fake, with the calls of a fight answered from templates and nothing kept.

The simulated server checks and stores every message, which at load costs more than the bot does.
Logging in, the gateway and the servers are still the fake's own.
"""

import asyncio
import json
import time
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests.support.loopback import FakeDiscord

SENT, DEFERRED, DEFERRED_EDIT, EDITED = 4, 5, 6, 7
_PRIVATE = 64
_EVERY_PERMISSION = str(2**53 - 1)
_LONG_AGO = "2024-01-01T00:00:00+00:00"


@dataclass
class Press:
    """One interaction. Its times are seconds after it was sent."""

    place: "Place"
    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged: float | None = None
    deferred: bool = False
    refused: bool = False
    shown: float | None = None
    """When the next message with controls arrived."""
    board_due: bool = True
    """False for a challenge, whose card never has a picture."""
    pictured: bool = False
    with_chances: bool | None = None
    """None if the fight is over, or has not begun."""
    calls: int = 0
    done: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def age(self):
        return time.perf_counter() - self.sent_at


@dataclass
class Place:
    """A channel, with the thread of its latest fight and the latest message that has controls."""

    guild_id: int
    channel_id: int
    expects_board: bool = True
    thread: dict | None = None
    board: dict | None = None
    press: Press | None = None


class LeanDiscord(FakeDiscord):
    def __init__(self, folder):
        super().__init__(folder, linger=0)
        self._backend = self.world.backend
        self._ids = count(self._backend.snowflake() + 2**40)
        self._places = {}
        self._presses = {}
        self._call_simulated, self._api.call = self._api.call, self._call

    def add_places(self, number, *, per_server=10, expects_board=True):
        places = []
        for index in range(number):
            if index % per_server == 0:
                guild = self.world.create_guild(f"Server {index}")
            channel = guild.create_text_channel(f"table-{index}")
            places.append(Place(guild.id, channel.id, expects_board))
            self._places[str(channel.id)] = places[-1]
        return places

    def command(self, place, user_id, name, subcommand, **options):
        """An option is text, or else a user's id."""
        users = {str(it): _user(it) for it in options.values() if isinstance(it, int)}
        given = [
            {"name": key, "type": 6 if isinstance(value, int) else 3, "value": str(value)}
            for key, value in options.items()
        ]
        data = {
            "id": "1",
            "name": name,
            "type": 1,
            "options": [{"name": subcommand, "type": 1, "options": given}],
            "resolved": {"users": users, "members": dict.fromkeys(users, _MEMBERSHIP)},
        }
        return self._interact(place, user_id, _channel(place), {"type": 2, "data": data})

    def click(self, place, user_id, custom_id):
        in_thread = place.board["channel_id"] != str(place.channel_id)
        data = {"custom_id": custom_id, "component_type": 2}
        channel = place.thread if in_thread else _channel(place)
        return self._interact(
            place, user_id, channel, {"type": 3, "data": data, "message": place.board}
        )

    def message(self, channel_id, body):
        attachments = [
            it | {"size": 20_000, "url": "", "proxy_url": ""} for it in body.get("attachments", ())
        ]
        return {
            "id": str(next(self._ids)),
            "channel_id": str(channel_id),
            "author": _user(self._backend.bot_user.id),
            "content": body.get("content") or "",
            "embeds": body.get("embeds", []),
            "components": body.get("components", []),
            "attachments": attachments,
            **_MESSAGE,
        }

    def _interact(self, place, user_id, channel, details):
        number = str(next(self._ids))
        interaction = {
            "id": number,
            "token": number,
            "application_id": str(self._backend.application_id),
            "guild_id": str(place.guild_id),
            "channel_id": channel["id"],
            "channel": channel,
            "member": _MEMBERSHIP | {"user": _user(user_id), "permissions": _EVERY_PERMISSION},
            **_INTERACTION,
            **details,
        }
        place.press = Press(place)
        self._presses[number] = (place.press, channel["id"])
        self._dispatch("INTERACTION_CREATE", interaction)
        return place.press

    def _dispatch(self, event, data):
        for subscriber in self._backend.subscribers:
            subscriber(event, data)

    async def _call(self, request):
        match request.match_info["path"].split("/"):
            case ["interactions", number, _, "callback"]:
                answer = self._acknowledge(number, await _body(request))
            case ["webhooks", _, token, *edited]:
                press, channel_id = self._presses[token]
                press.calls += 1
                body = await _body(request)
                posted = self.message(channel_id, body)
                answer = posted if edited and press.place.board else self._show(press, posted, body)
            case ["channels", channel_id, "messages", message_id, "threads"]:
                answer = self._open_thread(self._places[channel_id], message_id)
            case ["channels", channel_id, "messages", *edited]:
                body = await _body(request)
                answer = self.message(channel_id, body)
                if not edited and body.get("components"):
                    self._show(self._places[channel_id].press, answer, body)
            case _:
                return await self._call_simulated(request)
        # discord.py wants this exact type.
        headers = {"Content-Type": "application/json"}
        return web.Response(body=json.dumps(answer).encode(), headers=headers)

    def _acknowledge(self, number, body):
        press, channel_id = self._presses[number]
        press.acknowledged = press.age
        press.calls += 1
        press.deferred = body["type"] in (DEFERRED, DEFERRED_EDIT)
        answer = {"interaction": {"id": number, "type": 3}, "resource": {"type": body["type"]}}
        if not press.deferred:
            message = self.message(channel_id, body["data"])
            answer["interaction"]["response_message_id"] = message["id"]
            answer["resource"]["message"] = message
            if body["type"] == SENT:
                self._show(press, message, body["data"])
        if not press.place.expects_board:
            press.done.set()
        return answer

    def _show(self, press, message, body):
        if body.get("flags", 0) & _PRIVATE and not message["content"].startswith("The board is"):
            press.refused = True
            press.done.set()
        elif message["components"]:
            press.place.board = message
            press.shown, press.pictured = press.age, bool(message["attachments"])
            if "👉" in message["content"]:
                drawn = json.dumps([message["attachments"], message["embeds"]])
                press.with_chances = "Win chance" in drawn or "Chance to win" in drawn
            press.done.set()
        return message

    def _open_thread(self, place, message_id):
        if old := place.thread:
            # As Discord does once a thread has been quiet for a day.
            self._dispatch("THREAD_UPDATE", old | {"thread_metadata": _thread_state(archived=True)})
        place.thread = {
            "id": message_id,
            "type": 11,
            "name": "fight",
            "guild_id": str(place.guild_id),
            "parent_id": str(place.channel_id),
            "owner_id": str(self._backend.bot_user.id),
            "message_count": 1,
            "member_count": 1,
            "thread_metadata": _thread_state(archived=False),
        }
        self._places[message_id] = place
        self._dispatch("THREAD_CREATE", place.thread | {"newly_created": True})
        return place.thread


async def _body(request):
    raw = await request.read()
    if request.content_type != "multipart/form-data":
        return json.loads(raw or "{}")
    # The JSON is the first part, and the files need not be read.
    return json.loads(raw.split(b"\r\n\r\n", 1)[1].split(b"\r\n--", 1)[0])


def _user(user_id):
    name = f"player{user_id % 10**6}"
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None}


def _channel(place):
    return {
        "id": str(place.channel_id),
        "type": 0,
        "name": "table",
        "position": 0,
        "guild_id": str(place.guild_id),
    }


def _thread_state(*, archived):
    return {"archived": archived, "auto_archive_duration": 1440, "archive_timestamp": _LONG_AGO}


_MEMBERSHIP = {"roles": [], "joined_at": _LONG_AGO, "flags": 0}
_INTERACTION = {
    "version": 1,
    "locale": "en-US",
    "context": 0,
    "attachment_size_limit": 10 * 2**20,
    "app_permissions": _EVERY_PERMISSION,
}
_MESSAGE = {
    "type": 0,
    "timestamp": _LONG_AGO,
    "edited_timestamp": None,
    "tts": False,
    "pinned": False,
    "mention_everyone": False,
    "mentions": [],
    "mention_roles": [],
}
