"""What the GM can do to timers, by command or by button, and what they are told of it."""

from bot.cogs.encounter.timers import TimersEdit
from bot.core.clock import now
from bot.core.text import bold, counted, listed, plain
from rules.encounters import timers as rules
from rules.encounters.timers import Timer, plural, unit_named
from rules.names import find_named
from rules.refusal import Refusal
from storage.features.encounters import ENCOUNTERS, TIMERS

MAX_AMOUNT = 10_000


def span(amount: int, unit: str) -> str:
    return counted(amount, unit, plural(unit))


def tick(change: TimersEdit, amount: int, unit: str | None = None, name: str | None = None) -> None:
    """Moves the named timer, or else all those that count this unit, or the oldest one's."""
    moving = _moved_by_tick(change, unit, name)
    unit = moving[0].unit
    spent, change.fired = rules.tick(moving, amount, change.dice)
    change.name = f"the tick of {span(spent, unit)}"
    passed = f"{plain(span(spent, unit))} {'passes' if spent == 1 else 'pass'}"
    if not change.fired:
        change.report.append(f"{passed}, and nothing comes.")
        return
    change.report.append(f"{passed}, and then: {listed([bold(it.name) for it in change.fired])}!")
    if spent < amount:
        change.report.append(f"Left to spend: {plain(span(amount - spent, unit))}.")
        change.unspent = (amount - spent, unit, moving[0].number if name else 0)


def trigger(change: TimersEdit, timer: Timer) -> None:
    timer.rewind(change.dice, now())
    change.fired.append(timer)
    change.name = f"triggering {timer.name}"
    change.report.append(f"{bold(timer.name)} fires now, and has a new countdown.")


def delay(change: TimersEdit, timer: Timer, amount: int) -> None:
    timer.delay(amount)
    change.name = f"delaying {timer.name}"
    change.report.append(f"{bold(timer.name)} is put off by {plain(span(amount, timer.unit))}.")


def skip(change: TimersEdit, timer: Timer) -> None:
    timer.delay(timer.wait.roll(change.dice))
    change.name = f"skipping {timer.name}"
    change.report.append(f"{bold(timer.name)} skips one encounter, and counts down to the next.")


def set_paused(change: TimersEdit, name: str | None, paused: bool) -> None:
    """With no name, every timer that is not so already."""
    chosen = [it for it in change.timers.all if it.paused != paused]
    if name is not None:
        chosen = [change.timers.find(name)]
    elif not chosen:
        raise Refusal(f"No timer is {'running' if paused else 'paused'}.")
    for timer in chosen:
        timer.set_paused(paused, now())
    change.name = f"{'pausing' if paused else 'resuming'} {listed([it.name for it in chosen])}"
    names = listed([bold(it.name) for it in chosen])
    change.report.append(f"{'Paused' if paused else 'Running again'}: {names}.")


def stop(change: TimersEdit, timer: Timer) -> None:
    change.timers.all.remove(timer)
    change.name = f"stopping {timer.name}"
    change.report.append(f"{bold(timer.name)} is stopped.")


async def undo(change: TimersEdit) -> None:
    undone = change.timers
    change.piece, name = await TIMERS.undo(change.session, change.piece)
    for encounter in await ENCOUNTERS.visible(change.session, change.viewer):
        if (encounter.value.caused_by or 0) > change.timers.revision:
            await ENCOUNTERS.remove(change.session, encounter)
    rules.carry_over(change.timers, undone)
    change.report.append(f"↩️ Undid {plain(name)}.")


def _moved_by_tick(change: TimersEdit, unit: str | None, name: str | None) -> list[Timer]:
    timers = change.timers
    if name is not None or not timers.units:
        timer = timers.find(name) if name or len(timers.all) < 2 else None
        if timer is None:
            raise Refusal("No timer on game time is running. Resume one, or name the one to tick.")
        if timer.paused:
            raise Refusal(f"{timer.name} is paused. Start it again with /encounter resume.")
        if timer.clock == "real minutes":
            raise Refusal(f"{timer.name} runs on real time. To hurry it, use /encounter trigger.")
        return [timer]
    wanted = unit_named(unit) if unit else timers.units[0]
    wanted = find_named(wanted, timers.units, noun="unit of time on a running timer")
    return [it for it in timers.running("game time") if it.unit == wanted]
