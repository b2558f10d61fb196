"""Discord's gateway: identify, heartbeats, events by shard, and resuming with what was missed."""

import asyncio
import json
from collections import deque
from contextlib import suppress

import discord
from aiohttp import WSMsgType, web
from simcord import intents
from simcord.backend import serializers

from storage.engine.shards import Shards
from tests.support.loopback.hiding import Hiding

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _INVALID, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
_REQUEST_MEMBERS = 8
_KEPT_FOR_RESUMING = 1000


class _Session:
    def __init__(self, identity, outbox, encode):
        shard_id, count = identity.get("shard") or (0, 1)
        self.shard = Shards((shard_id,), count)
        self.intents = discord.Intents._from_value(identity["intents"])
        self.outbox = outbox
        self._encode = encode
        self._sent = deque(maxlen=_KEPT_FOR_RESUMING)
        self._sequence = 0

    def send(self, event, data):
        self._sequence += 1
        frame = self._encode({"op": _DISPATCH, "t": event, "s": self._sequence, "d": data})
        self._sent.append((self._sequence, frame))
        if self.outbox is not None:
            self.outbox.put_nowait(frame)

    def resume(self, outbox, received):
        self.outbox = outbox
        for sequence, frame in self._sent:
            if sequence > received:
                outbox.put_nowait(frame)
        self.send("RESUMED", {})


class Gateway:
    def __init__(self, backend, encode):
        self._backend = backend
        self._encode = encode
        self._hiding = Hiding(backend)
        self._sessions = {}
        self._sockets = set()
        self.identifies = []
        """What each new session said of itself."""
        self.resumes = 0
        self.failures = []
        """How the next connections fail: with an HTTP status, or "hang up" before any greeting."""
        self.greeting = asyncio.Event()
        """While it is cleared, a bot that connects is kept waiting."""
        self.greeting.set()
        self.connections = 0
        backend.subscribers.append(self._broadcast)

    @property
    def connected(self):
        return any(session.outbox is not None for session in self._sessions.values())

    async def drop(self, code=4000, *, resumable=True):
        """Close every connection. Events go on piling up for a session that can be resumed."""
        if not resumable:
            self._sessions.clear()
        await asyncio.gather(*(socket.close(code=code) for socket in self._sockets))

    async def connect(self, request):
        socket, outbox = web.WebSocketResponse(compress=False), asyncio.Queue()
        failure = self.failures.pop(0) if self.failures else None
        if isinstance(failure, int):
            return web.Response(status=failure)
        await socket.prepare(request)
        if failure:
            await socket.close(code=4000)
            return socket
        self.connections += 1
        await self.greeting.wait()
        self._sockets.add(socket)
        sending = asyncio.create_task(_send_all(outbox, socket))
        outbox.put_nowait(json.dumps({"op": _HELLO, "d": {"heartbeat_interval": 41250}}))
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self._receive(frame.json(), outbox, f"ws://{request.host}/gateway")
        finally:
            sending.cancel()
            self._sockets.discard(socket)
            for session in self._sessions.values():
                if session.outbox is outbox:
                    session.outbox = None
        return socket

    def _receive(self, frame, outbox, url):
        operation, data = frame["op"], frame["d"]
        if operation == _HEARTBEAT:
            # discord.py takes an answer that beats its own note of the time for a very late one.
            answer = json.dumps({"op": _HEARTBEAT_ACK})
            asyncio.get_running_loop().call_later(0.2, outbox.put_nowait, answer)
        elif operation == _REQUEST_MEMBERS:
            session = next(it for it in self._sessions.values() if it.outbox is outbox)
            session.send("GUILD_MEMBERS_CHUNK", self._members(data))
        elif operation == _IDENTIFY:
            self._identify(data, outbox, url)
        elif operation == _RESUME and data["session_id"] in self._sessions:
            self.resumes += 1
            self._sessions[data["session_id"]].resume(outbox, data["seq"])
        elif operation == _RESUME:
            outbox.put_nowait(json.dumps({"op": _INVALID, "d": False}))

    def _members(self, request):
        """By id, or by the start of a username or nickname."""
        backend, start = self._backend, request.get("query", "").lower()
        guild = backend.guilds[int(request["guild_id"])]
        ids = {int(it) for it in request.get("user_ids", ())}
        members = [
            serializers.member_payload(backend, guild, it)
            for it in guild.members.values()
            if it.user_id in ids
            or (
                start
                and any(
                    name.lower().startswith(start)
                    for name in (backend.users[it.user_id].name, it.nick or "")
                )
            )
        ]
        chunk = {"chunk_index": 0, "chunk_count": 1, "nonce": request.get("nonce")}
        return chunk | {"guild_id": str(guild.id), "members": members}

    def _identify(self, identity, outbox, url):
        backend, session = self._backend, _Session(identity, outbox, self._encode)
        self.identifies.append(identity)
        session_id = f"session-{len(self.identifies)}"
        # A killed process never resumes, so its session ends when another takes its shard.
        self._sessions = {
            key: other
            for key, other in self._sessions.items()
            if other.outbox is not None or other.shard != session.shard
        } | {session_id: session}
        guilds = [guild for guild in backend.guilds.values() if session.shard.serve(guild.id)]
        ready = {
            "v": 10,
            "user": serializers.user_payload(backend.bot_user),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session_id,
            "resume_gateway_url": url,
            "shard": [session.shard.ids[0], session.shard.count],
            "application": {"id": str(backend.application_id), "flags": 0},
        }
        session.send("READY", ready)
        for guild in guilds:
            whole = serializers.guild_create_payload(backend, guild)
            for event, data in self._hiding.events_for("GUILD_CREATE", whole):
                session.send(event, data)

    def _broadcast(self, event, data):
        for seen in self._hiding.events_for(event, data):
            self._send_to_all_concerned(*seen)

    def _send_to_all_concerned(self, event, data):
        about_guild = event in ("GUILD_CREATE", "GUILD_UPDATE", "GUILD_DELETE")
        guild_id = int(data.get("id" if about_guild else "guild_id") or 0)
        needed = intents.required_intent(event, data)
        for session in self._sessions.values():
            if session.shard.serve(guild_id) and (not needed or getattr(session.intents, needed)):
                session.send(event, data)


async def _send_all(outbox, socket):
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await outbox.get())
