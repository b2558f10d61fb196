"""Compares what the database holds with what people did, and with what they were shown."""

import re
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass

from sqlmodel import select

import bot.cogs.clash
import bot.cogs.fight  # noqa: F401 (a stored fight is read through its system's package)
from bot.cogs.encounter.timers import DUE
from bot.fight_host import loading
from bot.fight_host.views import story
from rules.randomness import ScriptedDice
from storage.alarms import AlarmRow
from storage.engine.database import Database
from storage.features.encounters import TIMERS
from storage.features.fights import FightRow, MoveRow, moves_of
from storage.features.trackers import TRACKERS
from tests.support.kills.crowd import COMBATANTS, HIT_POINTS, Delvers
from tests.support.kills.hasty import MINUTE_SECONDS

_HASH = re.compile("[0-9a-f]{64}")
_STORY_MARKS = ("💥", "💨", "🔔", "⚖️ Undo")


async def take_stock(folder, parties):
    """Reads a copy, so that recovering the real file is left to the bot."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        database = Database(f"sqlite:///{copy}/ringside.db")
        try:
            async with database.read() as session:
                connection = await session.connection()
                soundness = (await connection.exec_driver_sql("PRAGMA integrity_check")).scalar()
                assert soundness == "ok", soundness
                kinds = [Delve if isinstance(it, Delvers) else Fights for it in parties]
                return [
                    await kind.read(session, it) for kind, it in zip(kinds, parties, strict=True)
                ]
        finally:
            await database.close()


def _lines_shown(messages):
    texts = [it.content for it in messages]
    texts += [embed.get("description", "") for it in messages for embed in it.embeds]
    return Counter(line for text in texts for line in text.splitlines())


@dataclass
class Fights:
    party: object
    fights: dict
    logs: dict
    revisions: dict
    """Of the commit that made each move, by the move's id."""

    def __post_init__(self):
        told = [line for log in self.logs.values() for entry in log for line in entry.move.lines]
        self.lines = Counter("\n".join(story.paragraphs(told)).splitlines())
        del self.lines[""]

    def __str__(self):
        return f"/{self.party.opening}"

    @classmethod
    async def read(cls, session, party):
        ids = await session.exec(select(FightRow.id).filter_by(game_id=party.table.channel.id))
        fights = {it: await loading.load(session, it) for it in ids.all()}
        logs = {it: await moves_of(session, it) for it in fights}
        revisions = dict((await session.exec(select(MoveRow.id, MoveRow.revision))).all())
        return cls(party, fights, logs, revisions)

    @property
    def counts(self):
        decided = sum(it.move.decision is not None for log in self.logs.values() for it in log)
        return Counter({"fights": len(self.fights), "moves": decided})

    def unshown(self):
        messages = self.party.messages()
        # A fight's first commitment is on its opening card, in other words.
        on_cards = set(_HASH.findall(str([it.embeds for it in messages])))
        missing = self.lines - _lines_shown(messages)
        return [line for line in missing if not on_cards.intersection(_HASH.findall(line))]

    def gone_on(self):
        """Whether a line has been told since that this stock did not hold."""
        shown = _lines_shown(self.party.messages())
        return any(line.startswith(_STORY_MARKS) and line not in self.lines for line in shown)

    def faults(self, earlier):
        for line in _lines_shown(self.party.messages()):
            if line.startswith(_STORY_MARKS) and line not in self.lines:
                yield f"shown but not stored: {line}"
        for fight_id, revision in {it.numbers for it in self.party.buttons("fight.move")}:
            if fight_id not in self.fights or self.fights[fight_id].fight.revision < revision:
                yield f"revision {revision} of fight {fight_id} was shown, and is lost"
        for fight_id, log in earlier.logs.items():
            if [it.move for it in self.logs[fight_id][: len(log)]] != [it.move for it in log]:
                yield f"the log of fight {fight_id} has been rewritten"
        for fight_id, log in self.logs.items():
            yield from self._unasked_moves(fight_id, log)
            if log and len(log) != len(earlier.logs.get(fight_id, ())):
                yield from self._replayed(self.fights[fight_id], log)

    def _unasked_moves(self, fight_id, log):
        """A person's move follows from the very board on which it was pressed."""
        pressed = self.party.pressed
        boards = {it.numbers for it in pressed.values()}
        for entry in log:
            if entry.move.decision is not None and entry.move.by_user_id:
                board = (fight_id, self.revisions[entry.id] - 1)
                causes = {pressed[draw.interaction].numbers for draw in entry.move.draws}
                if board not in boards or causes - {board}:
                    yield f"a press was applied twice: move {entry.id} of fight {fight_id}"

    def _replayed(self, hosted, log):
        system = hosted.system
        opening, *moves = [it.move for it in log if not it.undone]
        state, _ = system.begin(opening.setup, ScriptedDice(opening.faces))
        for move in moves:
            if move.decision is not None:
                system.apply(
                    state, system.read_decision(state, move.decision), ScriptedDice(move.faces)
                )
        if system.summary(state) != system.summary(hosted.state):
            yield f"fight {hosted.fight.id} is not where its log leads"


@dataclass
class Delve:
    party: Delvers
    tracker: object
    timers: dict
    alarm: object

    def __post_init__(self):
        self._confirmed_ticks = self.party.confirmed["tick"]

    def __str__(self):
        return "the tracker with its timers"

    @classmethod
    async def read(cls, session, party):
        game_id = party.table.channel.id
        tracker, timers = await TRACKERS.get(session, game_id), await TIMERS.get(session, game_id)
        alarm = await session.get(AlarmRow, (DUE, timers.id))
        return cls(party, tracker.value, {it.name: it for it in timers.value.all}, alarm)

    @property
    def turns(self):
        if not self.tracker.acting:
            return 0
        before = (self.tracker.now.round - 1) * len(COMBATANTS)
        return before + COMBATANTS.index(self.tracker.acting.name) + 1

    @property
    def damage(self):
        return sum(HIT_POINTS - it.hp for it in self.tracker.seen())

    @property
    def firings(self):
        return {"Minutes": self.timers["Minutes"].own_moves, "Rounds": self.tracker.now.round - 1}

    @property
    def counts(self):
        changes = self.turns + self.damage
        return Counter({"tracker changes": changes, "timer firings": sum(self.firings.values())})

    def unshown(self):
        table, gm = _lines_shown(self.party.messages()), _lines_shown(self.party.notes_to_gm())
        owed = [name for name, count in self.firings.items() if min(table[name], gm[name]) < count]
        if table["Ticks"] < self._confirmed_ticks:
            owed.append("Ticks")
        boards = [
            it.message
            for it in self.party.buttons("initiative.next")
            if it.numbers >= (self.tracker.revision,)
        ]
        hit_points = [_least_hit_points(board) for board in boards]
        if not boards or min(hit_points) > HIT_POINTS - self.damage:
            owed.append("the tracker")
        return owed

    def gone_on(self):
        turned = any(
            it.numbers > (self.tracker.revision,) for it in self.party.buttons("initiative.next")
        )
        return turned and _lines_shown(self.party.messages())["Minutes"] > self.firings["Minutes"]

    def faults(self, earlier):
        party = self.party
        shown = party.buttons("initiative.next")
        if any(it.numbers > (self.tracker.revision,) for it in shown):
            yield "a turn was shown, and is lost"
        if any(_least_hit_points(it.message) < HIT_POINTS - self.damage for it in shown):
            yield "damage was shown, and is lost"
        taken = {
            it.numbers for it in party.pressed.values() if it.numbers[0] < self.tracker.revision
        }
        if len(taken) != self.turns:
            yield f"{len(taken)} presses of Next passed {self.turns} turns"
        if not party.confirmed["damage"] <= self.damage <= party.asked["damage"]:
            yield f"{self.damage} damage, of {party.asked} asked and {party.confirmed} confirmed"
        yield from self._timer_faults(earlier.timers["Minutes"])

    def _timer_faults(self, before):
        party, timer = self.party, self.timers["Minutes"]
        table, gm = _lines_shown(party.messages()), _lines_shown(party.notes_to_gm())
        for name, count in (self.firings | {"Ticks": party.asked["tick"]}).items():
            if max(table[name], gm[name]) > count:
                yield f"{name} was due {count} times, and told {table[name]} and {gm[name]} times"
        if (timer.own_moves - before.own_moves) * MINUTE_SECONDS > timer.since - before.since + 0.1:
            yield "the real-time timer fired more often than it was due"
        if not timer.paused and self.alarm is None:
            yield "the real-time timer has lost its alarm"


def _least_hit_points(board):
    return min(
        map(int, re.findall(r"(\d+)/\d+ HP", board.embeds[0]["description"])), default=HIT_POINTS
    )
