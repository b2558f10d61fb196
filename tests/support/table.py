"""A simulated server with a GM, two players and a spectator, who act only as people can."""

from dataclasses import dataclass
from random import Random

import discord

from bot.app import create_bot
from rules.randomness import RandomDice
from tests.support.limits import check_suggestions

_EDIT_PRESSED_MESSAGE = 7


class LoadedDice:
    """Seeded dice that show given faces first: `table.dice.load(6, 4)`."""

    def __init__(self, seed=1):
        self.reseed(seed)
        self._loaded = []

    def reseed(self, seed):
        self._fair = RandomDice(Random(seed))

    def load(self, *faces):
        self._loaded += faces

    def roll(self, sides):
        if not self._loaded:
            return self._fair.roll(sides)
        face = self._loaded.pop(0)
        assert 1 <= face <= sides, f"a d{sides} cannot show the loaded {face}"
        return face


def controls_of(message):
    """The raw buttons and menus of a message or of an interaction's response."""
    message = getattr(message, "message", message)
    return [control.to_dict() for row in message.components for control in row.children]


def labels_of(message):
    return [control["label"] for control in controls_of(message) if "label" in control]


def text_of(message):
    """Everything readable in a message: content, embeds, controls and file names."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.author.name, embed.title, embed.description]
        parts += [text for field in embed.fields for text in (field.name, field.value)]
        parts.append(embed.footer.text)
    for control in controls_of(message):
        parts += [control.get("label"), control.get("placeholder")]
        parts += [
            it.get(key) for it in control.get("options", ()) for key in ("label", "description")
        ]
    parts += [text for file in message.attachments for text in (file.filename, file.description)]
    return "\n".join(part for part in parts if part)


def pinged_by(requests):
    """The users whom these requests notify. An edit never does."""
    pinged = []
    for request in requests:
        body = request.json if isinstance(request.json, dict) else {}
        message = body.get("data") or body
        if request.method == "POST" and body.get("type") != _EDIT_PRESSED_MESSAGE:
            allowed = message.get("allowed_mentions", {}).get("users", ())
            pinged += [int(it) for it in allowed if f"<@{it}>" in (message.get("content") or "")]
    return pinged


@dataclass
class Answer:
    """What one command or press brought, read at the moment it was answered."""

    result: object
    messages: list
    text: str
    private: bool
    """Whether there were messages, and none that anyone else can see."""
    calls: list
    """The bot's requests to Discord."""

    @property
    def pings(self):
        return pinged_by(self.calls)

    @property
    def message(self):
        return self.messages[-1]

    @property
    def form(self):
        return self.result.modal


class Person:
    def __init__(self, table, actor):
        self._table = table
        self.actor = actor
        self.id = actor.id
        self.name = actor.name

    async def run(self, command, /, *, at=None, **options):
        """Type a slash command, in the table's channel or `at` another."""
        options = {key: it.actor if isinstance(it, Person) else it for key, it in options.items()}
        return await self._answer(self.actor.slash(at or self._table.channel, command, **options))

    async def press(self, message, label):
        """Press the button with this label, or else the first whose label starts with it."""
        message = getattr(message, "message", message)
        buttons = [it for it in controls_of(message) if it.get("label", "").startswith(label)]
        assert buttons, f"no {label!r} button among {labels_of(message)}"
        wanted = next((it for it in buttons if it["label"] == label), buttons[0])
        return await self._answer(self._at(message).click(message, custom_id=wanted["custom_id"]))

    async def pick(self, message, *labels, menu=""):
        """Pick options by the start of their labels, in the first menu that has them all."""
        message = getattr(message, "message", message)
        for control in controls_of(message):
            if "options" in control and control.get("placeholder", "").startswith(menu):
                values = [_value_of(control["options"], label) for label in labels]
                if None not in values:
                    actor = self._at(message)
                    return await self._answer(
                        actor.select(message, values, custom_id=control["custom_id"])
                    )
        raise AssertionError(f"no menu offers {labels} in:\n{text_of(message)}")

    async def fill(self, answer, **values):
        """Submit the form that an answer opened."""
        return await self._answer(self.actor.submit_modal(answer.result, values))

    async def suggestions(self, command, option, typed="", /, *, at=None, **filled):
        found = await self.actor.autocomplete(
            at or self._table.channel, command, option, typed, **filled
        )
        check_suggestions(found)
        return [choice["name"] for choice in found]

    def history(self, channel=None):
        return (channel or self._table.channel).history(viewer=self.actor)

    def sees(self, channel=None):
        return "\n".join(text_of(message) for message in self.history(channel))

    def _at(self, message):
        in_server = self._table.env.backend.get_channel(message.channel.id).guild_id
        return self.actor if in_server else self.actor.user

    async def _answer(self, acting):
        earlier_calls = len(self._table.env.http_requests)
        result = await acting
        calls = self._table.env.http_requests[earlier_calls:]
        assert result.acknowledged, "the interaction was never answered"
        sent = [it for it in (result.response, *result.followups) if it is not None]
        messages = [it.message for it in sent]
        text = "\n".join(text_of(message) for message in messages)
        private = bool(sent) and all(it.ephemeral for it in sent)
        return Answer(result, messages, text, private, calls)


def _value_of(options, label):
    fitting = [it for it in options if it["label"].startswith(label)]
    exact = [it for it in fitting if it["label"] == label]
    return next((it["value"] for it in exact or fitting), None)


class Table:
    def __init__(self, env, shard_id=None):
        self.env = env
        self.dice = env.bot.dice
        self.guild = env.create_guild("Dojo", shard_id=shard_id)
        self.channel = self.guild.create_text_channel("table")
        self.gm, self.alice, self.bob, self.spectator = (
            self.join(name) for name in ("gm", "alice", "bob", "spectator")
        )

    @property
    def bot(self):
        return self.env.bot

    def join(self, name, *, nick=None, **permissions):
        """Add a member, with a role that grants any permissions given."""
        roles = []
        if permissions:
            roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))]
        return Person(
            self, self.guild.add_member(self.env.create_user(name), roles=roles, nick=nick)
        )

    async def restart(self):
        """A new bot that shares nothing with the old but its database."""
        old = self.bot
        await self.env.restart_bot(bot_with(old.config, self.dice))
        await old.database.close()

    async def link_gm_channel(self, *guests):
        """A channel that only the GM, the bot and any guests can read, linked for secrets."""
        allowed = discord.PermissionOverwrite(view_channel=True)
        overwrites = {
            self.guild.default_role: discord.PermissionOverwrite(view_channel=False),
            self.gm.actor: allowed,
            self.guild.me: allowed,
            **dict.fromkeys(guests, allowed),
        }
        channel = self.guild.create_text_channel("prep", overwrites=overwrites)
        await self.env.settle()
        answer = await self.gm.run("game link", channel=channel, gm_only=True)
        if labels_of(answer):
            await self.gm.press(answer, "Post secrets there")
        return channel

    async def change_setting(self, group, label, choice):
        """Through `/game settings`, as the GM."""
        panel = await self.gm.run("game settings")
        if f"Settings · {group}" not in panel.text:
            panel = await self.gm.pick(panel, group, menu="Other")
        await self.gm.press(await self.gm.pick(panel, label, menu="Change"), choice)


def bot_with(config, dice):
    bot = create_bot(config)
    bot.dice = dice
    return bot
