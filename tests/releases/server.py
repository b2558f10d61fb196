"""A release's Discord server, noted down and built again with the same ids."""

from contextlib import contextmanager
from copy import deepcopy
from unittest.mock import patch

from simcord.builders import ChannelHandle

from storage.engine.backups import copy_sqlite, sqlite_file
from tests.support.table import Table

PEOPLE = ("gm", "alice", "bob", "spectator")


def describe(table):
    backend = table.env.backend
    return {
        "seconds": backend.clock.elapsed,
        "guild": table.guild.id,
        "people": {name: getattr(table, name).id for name in PEOPLE},
        "channels": [
            {"id": channel.id, "name": channel.name, "parent": channel.parent_id}
            for channel in backend.channels.values()
            if channel.guild_id == table.guild.id
        ],
    }


def presses_on_offer(table):
    """Every button, and every menu's first option, for each person who sees it. Newest first."""
    backend = table.env.backend
    messages = [
        message
        for channel in describe(table)["channels"]
        for message in backend.messages[channel["id"]].values()
    ]
    for message in sorted(messages, key=lambda it: -it.id):
        posted = {
            "id": message.id,
            "channel": message.channel_id,
            "content": message.content or "An embed, which is not kept.",
            "components": message.components,
            "flags": message.flags,
            "interaction_metadata": message.interaction_metadata,
        }
        for control in (it for row in message.components for it in row["components"]):
            for name in PEOPLE:
                usable = "custom_id" in control and not control.get("disabled")
                if usable and message.visible_to(getattr(table, name).id):
                    yield {
                        "custom_id": control["custom_id"],
                        "values": [it["value"] for it in control.get("options", [])[:1]],
                        "by": name,
                        "message": posted,
                    }


class OldTable(Table):
    """The server of a `describe`, a moment later. Its bot has yet to get the database."""

    def __init__(self, env, server):
        self.env, self.dice = env, env.bot.dice
        backend = env.backend
        backend.advance_clock(server["seconds"] + 1)
        # A command that is newer than the release may have been given the same id.
        with patch.object(backend, "reserve_id", lambda wanted_id: wanted_id):
            self.guild = env.create_guild("Dojo", id=server["guild"])
        for name, user_id in server["people"].items():
            with self._giving_out(user_id):
                setattr(self, name, self.join(name))
        self.channels = {}
        for channel in server["channels"]:
            with self._giving_out(channel["id"]):
                if channel["parent"]:
                    made = backend.create_thread(
                        channel["parent"], channel["name"], backend.bot_user.id
                    )
                else:
                    made = backend.create_channel(self.guild.id, channel["name"])
            self.channels[made.id] = ChannelHandle(env, self.guild, made)
        self.channel = next(iter(self.channels.values()))

    async def outcome_of(self, press, database_file):
        """Whether a press is "done" or "refused", on a SQLite database that nothing has touched."""
        copy_sqlite(database_file, sqlite_file(self.bot.database.url))
        actor = getattr(self, press["by"]).actor
        [message] = self._post_alone(**deepcopy(press["message"])).history(viewer=actor)
        handled = []
        with patch.object(self.bot.traffic, "watchers", [handled.append]):
            if press["values"]:
                await actor.select(message, press["values"], custom_id=press["custom_id"])
            else:
                await actor.click(message, custom_id=press["custom_id"])
        return handled[0].outcome

    def post_again(self, messages):
        for message in messages:
            self._post(**deepcopy(message))

    def _post_alone(self, **message):
        self.env.backend.messages[message["channel"]].clear()
        return self._post(**message)

    def _post(self, id, channel, **parts):
        backend = self.env.backend
        with self._giving_out(id):
            backend.create_message(channel, backend.bot_user.id, **parts)
        return self.channels[channel]

    @contextmanager
    def _giving_out(self, wanted_id):
        """simcord lets only a server's id be chosen, so this makes `wanted_id` its next one."""
        waiting, fresh = [wanted_id], self.env.backend.snowflake
        with patch.object(
            self.env.backend, "snowflake", lambda: waiting.pop() if waiting else fresh()
        ):
            yield
