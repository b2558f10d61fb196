"""Watches everything that the bot sends or logs during one step, and notes what is wrong."""

import gzip
import io
import json
import logging
import re
import time
import zipfile
from collections import defaultdict
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from simcord.backend.access import message_accessible
from sqlmodel import select

from storage.features.fights import FightRow
from storage.games import find_game
from tests.support.limits import check_files, check_requests
from tests.support.monkey.inputs import LINK, SUBTEXT
from tests.support.monkey.results import Results
from tests.support.monkey.round_trip import changes_in_moving
from tests.support.monkey.secrets import Secrets, marks_behind_odds, marks_in, marks_of_creatures_in
from tests.support.monkey.venue import SYSTEM_MESSAGES

_SEED = re.compile(r"[0-9a-f]{64}")
_CODE = re.compile(r"(?<!\\)(`+).+?\1", re.DOTALL)
_THINKING = 1 << 7


@dataclass(frozen=True)
class Fault:
    kind: str
    detail: str
    step: str

    def __str__(self):
        return f"{self.kind}: {self.detail}\n    at {self.step}"


@dataclass
class Step:
    deed: str
    """A command with its slash, an action's name, or something that happened."""
    person: object = None
    options: dict = field(default_factory=dict)
    pressed: object = None
    sent: list = field(default_factory=list)
    """The messages that were posted or changed."""
    files: list = field(default_factory=list)
    shown: list = field(default_factory=list)
    """Each text that reached anyone, and the ids of those who can read it."""
    outcome: str = ""

    def __str__(self):
        options = {key: ascii(value)[:150] for key, value in self.options.items()}
        who = f"{self.person.name} " if self.person else ""
        return f"{who}{self.deed} " + " ".join(f"{key}={it}" for key, it in options.items())


class Watch(logging.Handler):
    patience = 3
    """Seconds of work for which one interaction may hold up the event loop."""

    def __init__(self, table, people):
        super().__init__(logging.ERROR)
        self._table, self._people, self._backend = table, people, table.env.backend
        self.bystander = table.join("bystander")
        role = table.guild.create_role("crowd", mentionable=True)
        self.mentions = [f"<@{self.bystander.id}>", role.mention, "@everyone", "@here"]
        self.secrets = Secrets()
        self.results = Results(table)
        self.opened_ids = set()
        """The private channels in which a GM has agreed that the bystander may read secrets."""
        self.faults = []
        self.on_fault = lambda fault: None
        self.interactions = 0
        self.slowest = (0, "")
        self._step = Step("setting up")
        self._interactions = []
        self._marks_on = {}
        self._marks_in_forms = defaultdict(set)

    @contextmanager
    def watching(self):
        backend = self._backend
        taps = {it: self._tapped(getattr(backend, it)) for it in ("commit_message", "edit_message")}
        stop_observing = self._table.env._register_dispatch_observer(self._interactions.append)
        logging.getLogger().addHandler(self)
        try:
            with patch.multiple(backend, **taps), self.results.ledger.listening():
                yield
        finally:
            logging.getLogger().removeHandler(self)
            stop_observing()

    @asynccontextmanager
    async def step(self, *about, **more):
        step = self._step = Step(*about, **more)
        env = self._table.env
        self._interactions.clear()
        first_request, first_error = len(env.http_requests), env.error_cursor
        known = self._marks_on.get(step.pressed.id, set()) if step.pressed else set()
        known = known | marks_in("\n".join(_strings(step.options)))
        await self.results.begin()
        began = time.thread_time()
        yield step

        self.interactions += len(self._interactions)
        self._check_time(time.thread_time() - began)
        for error in env.errors_since(first_error):
            self._fault("error", repr(error))
        for request in env.http_requests[first_request:]:
            with self._within_limits():
                check_requests([request], typed=(*self.mentions, SUBTEXT))
            if request.path.endswith("/threads"):
                step.shown.append((request.json["name"], {self.bystander.id}, set()))
        for interaction in self._interactions:
            self._check_answer(interaction)
        await self._check_marks(known)
        await self._check_seeds()
        for kind, detail in await self.results.faults(step):
            self._fault(kind, detail)

    async def check_card(self, card, game_id, character_id):
        for detail in await self.results.faults_of_card(card, game_id, character_id):
            self._fault("board", detail)

    async def check_export(self, game_id):
        self.results.checked["exports"] += 1
        if changes := await changes_in_moving(self._table.bot.database, game_id):
            self._fault("export", "\n    ".join(changes[:6]))

    def emit(self, record):
        self._fault("error", logging.Formatter().format(record))

    def _fault(self, kind, detail):
        self.faults.append(Fault(kind, detail, f"interaction {self.interactions}: {self._step}"))
        self.on_fault(self.faults[-1])

    @contextmanager
    def _within_limits(self):
        try:
            yield
        except (AssertionError, UnicodeEncodeError) as broken:
            self._fault("limit", str(broken).partition("\n")[0])

    def _tapped(self, original):
        def tapped(*args, **kwargs):
            message = original(*args, **kwargs)
            if message.type not in SYSTEM_MESSAGES:
                self._check_message(message)
            return message

        return tapped

    def _check_message(self, message):
        """At the moment it is sent, since a later edit or deletion would not unsay it."""
        step = self._step
        files = [(it["filename"], self._backend.cdn.get(it["url"])) for it in message.attachments]
        parts = [message.content, message.embeds, message.components, message.attachments]
        text = "\n".join(_strings(parts))
        with self._within_limits():
            text.encode()
            check_files([len(content) for _, content in files])
            if not (message.flags & _THINKING or any(parts[1:])):
                assert message.content.strip(), "an empty message"
        pinged = self.bystander.id in message.ping_user_ids
        if pinged or message.ping_role_ids or message.mention_everyone:
            self._fault("ping", message.content[:200])
        for markdown in _markdown_of(message):
            # The bot itself names a private channel's readers like this.
            markdown = markdown.replace(f"- {self.mentions[0]} bystander", "")
            for typed in (*self.mentions[:2], LINK):
                if re.search(rf"(?<!\\){re.escape(typed)}", _CODE.sub("", markdown)):
                    self._fault("markup", f"{typed} is live in {markdown[:300]!r}")

        text = "\n".join([text, *marks_behind_odds(text), *(readable(*file) for file in files)])
        step.sent.append(message)
        step.files += files
        # An edit that keeps what was there tells nobody anything.
        kept = self._marks_on.get(message.id, set())
        self._marks_on[message.id] = marks_in(text)
        step.shown.append((text, self._readers(message), kept))

    def _readers(self, message):
        strangers = [] if message.channel_id in self.opened_ids else [self.bystander]
        return {
            it.id
            for it in (*self._people, *strangers)
            if message_accessible(self._backend, message.channel_id, message, it.id)
        }

    def _check_time(self, seconds):
        if len(self._interactions) == 1:
            self.slowest = max(self.slowest, (seconds, str(self._step)))
            if seconds > self.patience:
                self._fault("late", f"the event loop worked for {seconds:.1f} s")

    def _check_answer(self, interaction):
        step = self._step
        if not interaction.responded or interaction.loading:
            self._fault("unanswered", "no answer, or one left thinking")
        offered = "\n".join(_strings([interaction.modal, interaction.autocomplete_choices]))
        # A refused form is handed back as it was, even to someone who is no longer a GM.
        seen = self._marks_in_forms[interaction.user_id]
        kept = seen.copy() if step.deed == "form.reopen" else set()
        step.shown.append((offered, {interaction.user_id}, kept))
        seen |= marks_in(offered) if interaction.modal else set()
        answer = self._backend.messages[interaction.channel_id].get(interaction.message_id)
        if answer and interaction.command_name:
            # Whoever can read a command's answer can read its options.
            typed = "\n".join(_strings(step.options))
            step.shown.append((typed, self._readers(answer) - {interaction.user_id}, set()))

    async def _check_marks(self, known):
        step, secrets = self._step, self.secrets
        shown = [(marks_in(text) - kept, text, readers) for text, readers, kept in step.shown]
        touched = known.union(marks_in(str(step)), *(marks for marks, _, _ in shown))
        touched.update(*(marks_of_creatures_in(text) for _, text, _ in shown))
        for mark in sorted(touched & secrets.kept.keys()):
            secret = secrets.kept[mark]
            entitled = await self._entitled(secret)
            if step.person and step.person.id in entitled:
                secrets.release(step.deed, step.options, [mark])
            if step.person and mark in known:
                entitled.add(step.person.id)
            for marks, text, readers in shown:
                if mark in marks and readers - entitled and secrets.kept.pop(mark, None):
                    start = max(text.lower().find(mark) - 100, 0)
                    names = [each.name for each in self._people if each.id in readers - entitled]
                    where = f"{text[start : start + 200]!r}, read by {names or 'a bystander'}"
                    self._fault("leak", f"a secret {secret.kind} in {where}")

    async def _entitled(self, secret):
        own = {secret.planter_id} if secret.kind == "roll" else set()
        return own.union(*[await self.gms_of(it) for it in secret.game_ids])

    async def gms_of(self, game_id):
        async with self._table.bot.database.read() as session:
            game = await find_game(session, game_id)
        return game.gm_ids if game else ()

    async def _check_seeds(self):
        """A live fight's seed would tell its dice, so it is kept from the GM too."""
        seen = {it for text, _, _ in self._step.shown for it in _SEED.findall(text)}
        if seen and seen & await self.live_seeds():
            self._fault("leak", "a live fight's seed")

    async def live_seeds(self):
        async with self._table.bot.database.read() as session:
            cards = await session.exec(select(FightRow.data).where(FightRow.status == "live"))
            return {re.findall(r'"secret": "(\w+)"', json.dumps(it))[-1] for it in cards}


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _strings(child)


def _markdown_of(message):
    yield message.content
    for embed in message.embeds:
        yield embed.get("description") or ""
        yield from (it["value"] for it in embed.get("fields", ()))


def readable(filename, content):
    if filename.endswith(".png"):
        return ""
    if filename.endswith(".gz"):
        content = gzip.decompress(content)
    if filename.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return "\n".join(it + readable(it, archive.read(it)) for it in archive.namelist())
    return content.decode(errors="replace")
