"""A game's encounter timers, and the three clocks that run them down."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal

from rules.encounters.game_time import GameTime, Span, unit_length
from rules.encounters.waits import Wait, from_average, from_die, from_rule
from rules.names import clean_name, find_named, name_key
from rules.randomness import Dice
from rules.refusal import Refusal

Clock = Literal["game time", "fight rounds", "real minutes"]

MAX_TIMERS = 20
MAX_NAME = 60
MAX_UNIT = 20
MAX_UNATTENDED = 10
"""A real-time timer pauses after this many encounters with no sign of the GM."""
_MINUTE = 60
_USUAL: dict[Clock, tuple[Wait, str]] = {
    "game time": (Wait(10), "turn"),
    "fight rounds": (Wait(6), "round"),
    "real minutes": (Wait(40), "minute"),
}


@dataclass(slots=True)
class Timer:
    number: int
    name: str
    wait: Wait
    clock: Clock
    unit: str
    table: str = ""
    announces: bool = False
    paused: bool = False
    left: int = 0
    """In its unit; but for a real-time timer in seconds, as of `since`."""
    since: float = 0
    own_moves: int = 0
    """How often it has moved with no GM's doing, which an undo must not take back."""
    unattended: int = 0
    unit_lasts: Span | None = None
    """Ties it to the game's clock. Without it, only a tick of its own unit moves it."""
    carried: int = 0
    """The rounds that have passed of its current unit."""

    @property
    def due_at(self) -> float | None:
        running = self.clock == "real minutes" and not self.paused
        return self.since + self.left if running else None

    def rewind(self, dice: Dice, now: float) -> None:
        self.left, self.since, self.carried = self.wait.roll(dice) * self._scale, now, 0

    def delay(self, amount: int) -> None:
        self.left += amount * self._scale

    def set_paused(self, paused: bool, now: float) -> None:
        if paused == self.paused:
            raise Refusal(f"{self.name} is {'already' if paused else 'not'} paused.")
        if self.due_at is not None:
            self.left = max(math.ceil(self.due_at - now), 0)
        self.paused, self.since = paused, now

    @property
    def _scale(self) -> int:
        return _MINUTE if self.clock == "real minutes" else 1


@dataclass(slots=True)
class Timers:
    all: list[Timer] = field(default_factory=list)
    started: int = 0
    revision: int = 1
    """Rises with each change by a GM, so that a round or a minute passing disarms no button."""

    @property
    def units(self) -> list[str]:
        """Of game time, oldest timer first."""
        return list(dict.fromkeys(it.unit for it in self.running("game time")))

    @property
    def due_at(self) -> float | None:
        return min((it.due_at for it in self.all if it.due_at is not None), default=None)

    def running(self, clock: Clock) -> list[Timer]:
        return [it for it in self.all if it.clock == clock and not it.paused]

    def numbered(self, number: int) -> Timer:
        for timer in self.all:
            if timer.number == number:
                return timer
        raise Refusal("That timer has been stopped.")

    def find(self, typed: str | None) -> Timer:
        """A lone timer needs no name."""
        if not self.all:
            raise Refusal("There are no timers here. Set one with /encounter start.")
        if typed is None and len(self.all) > 1:
            raise Refusal(f"Name the timer: {', '.join(it.name for it in self.all)}.")
        return find_named(typed or "", self.all, lambda it: it.name, noun="timer")

    def start(
        self,
        name: str,
        wait: Wait,
        clock: Clock,
        unit: str,
        dice: Dice,
        now: float,
        time: GameTime,
    ) -> Timer:
        name = clean_name(name, limit=MAX_NAME)
        if any(name_key(it.name) == name_key(name) for it in self.all):
            raise Refusal(f"There is already a timer called “{name}”. End it with /encounter stop.")
        if len(self.all) >= MAX_TIMERS:
            raise Refusal(f"A game can have at most {MAX_TIMERS} timers. Stop one first.")
        self.started += 1
        timer = Timer(self.started, name, wait, clock, unit)
        if clock == "game time":
            timer.unit_lasts = unit_length(unit, time)
        timer.rewind(dice, now)
        self.all.append(timer)
        return timer


def pace(
    clock: Clock, die: str | None, average: float | None, rule: str | None, unit: str | None
) -> tuple[Wait, str]:
    """The wait and its unit, from whichever of them the GM gave."""
    if sum(it is not None for it in (die, average, rule)) > 1:
        raise Refusal("Give only one of die, average and rule.")
    wait, usual_unit = _USUAL[clock]
    ruled_unit = ""
    if die is not None:
        wait = from_die(die)
    elif average is not None:
        wait = from_average(average)
    elif rule is not None:
        wait, ruled_unit = from_rule(rule)
    units = [unit_named(it) for it in (unit, ruled_unit) if it]
    if clock != "game time":
        units.append(usual_unit)
    if len(set(units)) > 1:
        both = " and ".join(map(plural, dict.fromkeys(units)))
        raise Refusal(f"A timer counts one unit, but that asks for {both}.")
    return wait, units[0] if units else usual_unit


def unit_named(typed: str) -> str:
    """In the singular, so that "Watches" and "watch" tick together."""
    unit = name_key(clean_name(typed, limit=MAX_UNIT))
    unit = re.sub(r"(?<=ch|sh|ss)es$|(?<=\w[^s])s$", "", unit)
    return {"min": "minute", "hr": "hour"}.get(unit, unit)


def unit_handle(unit: str) -> str:
    """Enough to find it by, and to fit a control's id. Some letters unfold into many in a key."""
    return unit[:MAX_UNIT]


def plural(unit: str) -> str:
    return unit + ("es" if unit.endswith(("ch", "sh", "s")) else "s")


def tick(moving: list[Timer], amount: int, dice: Dice) -> tuple[int, list[Timer]]:
    """Let time pass, but only up to the first encounter. Gives the time spent and what fired."""
    spent = min([amount, *(it.left for it in moving)])
    for timer in moving:
        timer.left -= spent
    fired = [it for it in moving if it.left == 0]
    for timer in fired:
        timer.rewind(dice, timer.since)
    return spent, fired


def on_the_clock(timers: Timers, time: GameTime, unit: str = "", length: int = 0) -> dict[int, int]:
    """The rounds in each tied timer's unit, by its number. Any that counts `unit` comes along."""
    return {
        it.number: time.length(it.unit_lasts) if it.unit_lasts else length
        for it in timers.running("game time")
        if it.unit_lasts or it.unit == unit
    }


def run_down(
    timers: Timers, lengths: dict[int, int], rounds: int, dice: Dice, *, stopping: bool = True
) -> tuple[int, list[Timer]]:
    """Like `tick`, in rounds. Without `stopping` it all passes, and no timer fires twice."""
    moving = [(it, lengths[it.number]) for it in timers.all if it.number in lengths]
    due_in = [max(it.left * length - it.carried, 1) for it, length in moving]
    spent = min([rounds, *due_in]) if stopping else rounds
    for timer, length in moving:
        units, timer.carried = divmod(timer.carried + spent, length)
        timer.left -= units
    fired = [it for it, _ in moving if it.left <= 0]
    for timer in fired:
        timer.rewind(dice, timer.since)
    return spent, fired


def pass_round(timers: Timers, dice: Dice, time: GameTime) -> list[Timer]:
    lengths = {it.number: 1 for it in timers.running("fight rounds")}
    lengths |= on_the_clock(timers, time)
    for timer in timers.all:
        timer.own_moves += timer.number in lengths
    return run_down(timers, lengths, 1, dice)[1]


def fire_due(timers: Timers, dice: Dice, now: float) -> list[Timer]:
    """However long overdue a real-time timer is, it fires once and counts on from now."""
    fired = [it for it in timers.all if it.due_at is not None and it.due_at <= now]
    for timer in fired:
        timer.rewind(dice, now)
        timer.own_moves += 1
        timer.unattended += 1
        timer.paused = timer.unattended >= MAX_UNATTENDED
    return fired


def carry_over(restored: Timers, undone: Timers) -> None:
    """Keep what an undo must not take back: rounds and real time that have passed since."""
    latest = {it.number: it for it in undone.all}
    for timer in restored.all:
        moved = latest.get(timer.number)
        if moved and moved.own_moves != timer.own_moves:
            timer.left, timer.since, timer.own_moves = moved.left, moved.since, moved.own_moves
            timer.carried = moved.carried
    restored.started, restored.revision = undone.started, undone.revision
