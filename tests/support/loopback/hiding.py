"""What the gateway tells a bot of the channels that it cannot view. Interactions hide nothing."""

import discord
from simcord.backend import serializers

_OBFUSCATED = 1 << 17
_VIEW = discord.Permissions(view_channel=True).value
_CHANGES_OF_ACCESS = ("GUILD_ROLE_UPDATE", "GUILD_ROLE_DELETE", "GUILD_MEMBER_UPDATE")


class Hiding:
    def __init__(self, backend):
        self._backend = backend
        self._hidden = set()

    def events_for(self, event, data):
        """The event as the bot gets it, then an update for each channel that it hides or shows."""
        if event in ("CHANNEL_CREATE", "CHANNEL_UPDATE") and data.get("guild_id"):
            data = self._as_seen(data)
        elif event in ("GUILD_CREATE", "GUILD_UPDATE"):
            data = data | {"channels": [self._as_seen(it) for it in data["channels"]]}
        yield event, data
        if event in _CHANGES_OF_ACCESS:
            backend = self._backend
            for channel_id in backend.guilds[int(data["guild_id"])].channel_ids:
                channel = backend.channels[channel_id]
                if self._is_hidden(channel) != (channel_id in self._hidden):
                    payload = serializers.channel_payload(backend, channel)
                    yield "CHANNEL_UPDATE", self._as_seen(payload)

    def _is_hidden(self, channel):
        backend = self._backend
        held = backend.compute_permissions(channel.guild_id, backend.bot_user.id, channel.id)
        return not channel.is_thread and not held & _VIEW

    def _as_seen(self, payload):
        channel = self._backend.channels[int(payload["id"])]
        if not self._is_hidden(channel):
            self._hidden.discard(channel.id)
            return payload
        self._hidden.add(channel.id)
        nobody = {"id": str(channel.guild_id), "type": 0, "allow": "0", "deny": str(_VIEW)}
        blanks = {"name": "___hidden___", "topic": None, "last_message_id": None}
        return payload | blanks | {"flags": _OBFUSCATED, "permission_overwrites": [nobody]}
