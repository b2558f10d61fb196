"""Compares what the database holds with what people did, and with what they were shown."""

import re
import shutil
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlmodel import select

import bot.cogs.clash
import bot.cogs.fight  # noqa: F401 (a stored fight is read through its system's package)
from bot.cogs.encounter.timers import DUE
from bot.cogs.initiative.asking import DECLINE
from bot.fight_host import loading
from bot.fight_host.views import story
from rules.encounters.supplies import GONE
from rules.randomness import ScriptedDice
from storage.alarms import AlarmRow
from storage.documents.log import LOG_DETAILS
from storage.documents.log_rows import LogEntryRow
from storage.engine.database import Database
from storage.features.character_sheets import SHEETS
from storage.features.encounters import TIMERS
from storage.features.fights import FightRow, MoveRow, moves_of
from storage.features.game_time import GAME_TIME
from storage.features.supplies import SUPPLIES
from storage.features.trackers import TRACKERS
from storage.games import find_game
from storage.viewer import Viewer
from tests.support.kills import crowd
from tests.support.kills.crowd import (
    BATTLE_ROUNDS,
    COMBATANTS,
    HIT_POINTS,
    RAIDERS,
    TIMER_TURNS,
    TORCH_TURNS,
)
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
                return [await _STOCKS[type(it)].read(session, it) for it in parties]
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


class SlowFights(Fights):
    """The players wait for their reminders, so a lost one leaves a game that cannot go on."""

    def __post_init__(self):
        super().__post_init__()
        reminders = self.party.reminders()
        self._reminded = Counter(re.search(r"\]\((.+?)\)", it.content)[1] for it in reminders)

    def __str__(self):
        return "the slow bout"

    @property
    def counts(self):
        return super().counts + Counter(reminders=self._reminded.total())

    def faults(self, earlier):
        yield from super().faults(earlier)
        for board, times in self._reminded.items():
            if times > 1:
                yield f"{times} reminders were sent of the move at {board}"


@dataclass
class Delve:
    party: crowd.Delvers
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
        return sum(HIT_POINTS - each.tracks["HP"].current for each in self.tracker.seen())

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


class Deeds:
    """One kind of deed and its undoing, as the game's log has them and as people counted them."""

    def __init__(self, party, what, entries):
        self._what = what
        self.standing = [LOG_DETAILS.load(it.data) for it in entries if not it.undone]
        self.all = [LOG_DETAILS.load(it.data) for it in entries]
        self.logged = Counter({what: len(self.all), "undo": len(self.all) - len(self.standing)})
        self._asked, self._confirmed = party.asked.copy(), party.confirmed.copy()

    @classmethod
    async def read(cls, session, party, what, words):
        entries = await session.exec(select(LogEntryRow).filter_by(game_id=party.table.channel.id))
        return cls(party, what, [it for it in entries if words in LOG_DETAILS.load(it.data).what])

    def faults(self, earlier):
        """Counted since the last kill, so that old deeds that went unanswered excuse nothing."""
        for what in (self._what, "undo"):
            confirmed, logged, asked = (
                getattr(self, it)[what] - (0 if earlier is self else getattr(earlier, it)[what])
                for it in ("_confirmed", "logged", "_asked")
            )
            if not confirmed <= logged <= asked:
                yield f"{what}: {logged} logged, of {asked} asked and {confirmed} confirmed"


@dataclass
class Battle:
    party: crowd.Heroes
    tracker: object
    sheet: object
    blows: Deeds

    def __str__(self):
        return "the fight under a rulebook"

    @classmethod
    async def read(cls, session, party):
        game = await find_game(session, party.table.channel.id)
        [(_, sheet)] = await SHEETS.in_game(session, Viewer(party.table.alice.id, game))
        blows = await Deeds.read(session, party, "blow", " on ")
        return cls(party, await TRACKERS.value_in(session, game.id), sheet.value, blows)

    @property
    def counts(self):
        return Counter(actions=self.blows.logged["blow"], undos=self.blows.logged["undo"])

    def _newest_board(self):
        return max((it.numbers[0] for it in self.party.buttons("initiative.next")), default=0)

    def unshown(self):
        return ["the rulebook's tracker"] * (self._newest_board() < self.tracker.revision)

    def gone_on(self):
        return self._newest_board() > self.tracker.revision

    def faults(self, earlier):
        yield from self.blows.faults(earlier.blows)
        if self.gone_on():
            yield "a turn under the rulebook was shown, and is lost"
        mira, ogre = self.tracker.combatants.values()
        if mira.tracks:
            yield "Mira's tracks are kept on the tracker as well as on her sheet"
        struck = Counter(it.what.partition("'")[0] for it in self.blows.standing)
        for what, left, striker in (
            ("Mira's HP on her sheet", self.sheet.track("HP").current, "Ogre"),
            ("Mira's slots on her sheet", self.sheet.track("Slots").current, "Mira"),
            ("the ogre's HP", ogre.tracks["HP"].current, "Mira"),
        ):
            if HIT_POINTS - left != struck[striker]:
                yield f"{struck[striker]} blows took {HIT_POINTS - left} off {what}"


@dataclass
class Defence:
    party: crowd.Defenders
    tracker: object
    sheet: object
    battles: int

    def __str__(self):
        return "the prepared battle"

    @classmethod
    async def read(cls, session, party):
        game = await find_game(session, party.table.channel.id)
        [(_, sheet)] = await SHEETS.in_game(session, Viewer(party.table.alice.id, game))
        starts = await Deeds.read(session, party, "start", "starting the battle")
        tracker = await TRACKERS.value_in(session, game.id)
        return cls(party, tracker, sheet.value, len(starts.standing))

    @property
    def blows(self):
        """Return how many the raiders have had the turns for. Wren is first in each round."""
        tracker, each_battle = self.tracker, BATTLE_ROUNDS * RAIDERS
        if tracker.ended:
            return self.battles * each_battle
        turns = [turn.number for turn in tracker.round.turns]
        place = turns.index(tracker.acting.number) if tracker.acting else 0
        this_round = place - 1 + bool(tracker.turn.paid) if place else 0
        rounds = tracker.now.round - 1 if tracker.begun else 0
        return (self.battles - 1) * each_battle + rounds * RAIDERS + this_round

    @property
    def counts(self):
        return Counter({"battles": self.battles, "offers to the autopilot's blows": self.blows})

    def _answers(self):
        """Return the answers that were pressed, by the offer's serial number."""
        answers = defaultdict(set)
        for button in self.party.pressed.values():
            if button.custom_id.startswith("offer.take"):
                answers[button.numbers[1]].add(not button.custom_id.endswith(f":{DECLINE}"))
        return answers

    def _newest_offer(self):
        shown = (button.numbers[1] for button in self.party.buttons("offer.take"))
        return max([0, *shown, *self._answers()])

    def _newest_board(self):
        pressed = self.party.pressed.values()
        boards = [each for each in pressed if each.custom_id.startswith("initiative.next")]
        return max(
            (each.numbers[0] for each in boards + self.party.buttons("initiative.next")), default=0
        )

    def unshown(self):
        tracker = self.tracker
        owed = {
            "an offer": tracker.question and self._newest_offer() < tracker.question.serial,
            "the battle's board": not tracker.ended
            and self._newest_board() < tracker.revision
            and self._newest_offer() <= tracker.asked,
        }
        return [name for name, is_owed in owed.items() if is_owed]

    def gone_on(self):
        return self._newest_offer() > self.tracker.asked

    def faults(self, earlier):
        tracker, answers = self.tracker, self._answers()
        if self.gone_on() or self._newest_board() > tracker.revision:
            yield "an offer or a turn of the battle was shown, and is lost"
        if self.blows < earlier.blows:
            yield f"the raiders had struck {earlier.blows} blows, and now {self.blows}"
        hurt, blocked = (HIT_POINTS - self.sheet.track(name).current for name in ("HP", "Luck"))
        if hurt + blocked != self.blows:
            yield f"of the raiders' {self.blows} blows, {hurt} hurt and {blocked} were blocked"
        if tracker.question:
            answers.pop(tracker.question.serial, None)
        if len(answers) != self.blows:
            yield f"{len(answers)} offers were answered, for {self.blows} blows"
        least = sum(given == {True} for given in answers.values())
        most = sum(True in given for given in answers.values())
        if not least <= blocked <= most:
            yield f"{blocked} blows were blocked, and she asked for {least} to {most}"


@dataclass
class Journey:
    party: crowd.Travellers
    time: object
    timer: object
    torches: object
    waits: Deeds

    def __str__(self):
        return "the game's clock"

    @classmethod
    async def read(cls, session, party):
        game_id = party.table.channel.id
        [timer] = (await TIMERS.value_in(session, game_id)).all
        [torches] = await SUPPLIES.in_game(session, game_id)
        waits = await Deeds.read(session, party, "wait", "the passing of")
        return cls(party, await GAME_TIME.value_in(session, game_id), timer, torches.value, waits)

    @property
    def counts(self):
        logged = self.waits.logged
        return Counter({"turns passed": logged["wait"], "undos": logged["undo"]})

    def _told(self):
        return _lines_shown(self.party.messages())["Wolves"]

    def unshown(self):
        shown = "\n".join(it.content for it in self.party.messages())
        dice = re.findall(r"\*\*Torches\*\* · (?:\*\*d(\d+)|gone)", shown)
        owed = {
            "an encounter on the clock": self._told() < _encounters_in(self.waits.standing),
            "a supply running low": min(int(it or GONE) for it in dice) > self.torches.sides,
        }
        return [name for name, is_owed in owed.items() if is_owed]

    def gone_on(self):
        return _lines_shown(self.party.posted)["Wolves"] > _encounters_in(self.waits.all)

    def faults(self, earlier):
        yield from self.waits.faults(earlier.waits)
        if self.gone_on():
            yield "an encounter on the clock was told twice, or is lost"
        turns, length = len(self.waits.standing), self.time.rounds_a_turn
        burnt = 0 if self.torches.sides == GONE else turns % TORCH_TURNS * length
        for what, found, due in (
            ("rounds on the clock", self.time.rounds, turns * length),
            ("turns left on the timer", self.timer.left, TIMER_TURNS - turns % TIMER_TURNS),
            ("encounters", _encounters_in(self.waits.standing), turns // TIMER_TURNS),
            ("rounds burnt of the supply", self.torches.burnt, burnt),
        ):
            if found != due:
                yield f"after {turns} turns, there are {found} {what} and not {due}"


def _encounters_in(entries):
    return sum(it.kind == "encounter" for entry in entries for it in entry.happenings)


_STOCKS = {
    crowd.Fighters: Fights,
    crowd.Correspondents: SlowFights,
    crowd.Delvers: Delve,
    crowd.Heroes: Battle,
    crowd.Defenders: Defence,
    crowd.Travellers: Journey,
}
