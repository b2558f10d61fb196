"""What the GM can do to timers, by command or by button, and what they are told of it."""

from bot.cogs.encounter.timers import TimersEdit
from bot.core.clock import now
from bot.core.text import bold, counted, listed, plain
from rules.encounters import timers as rules
from rules.encounters.timers import Timer, plural, unit_named
from rules.names import find_named
from rules.refusal import Refusal

MAX_AMOUNT = 10_000


def span(amount: int, unit: str) -> str:
    return counted(amount, unit, plural(unit))


def tick(edit: TimersEdit, amount: int, unit: str | None = None, name: str | None = None) -> None:
    """Moves the named timer, or else all those that count this unit, or the oldest one's."""
    moving = _moved_by_tick(edit, unit, name)
    unit = moving[0].unit
    spent, edit.fired = rules.tick(moving, amount, edit.dice)
    edit.what = f"the tick of {span(spent, unit)}"
    passed = f"{plain(span(spent, unit))} {'passes' if spent == 1 else 'pass'}"
    if not edit.fired:
        edit.report.append(f"{passed}, and nothing comes.")
        return
    edit.report.append(f"{passed}, and then: {listed([bold(it.name) for it in edit.fired])}!")
    if spent < amount:
        edit.report.append(f"Left to spend: {plain(span(amount - spent, unit))}.")
        edit.unspent = (amount - spent, unit, moving[0].number if name else 0)


def trigger(edit: TimersEdit, timer: Timer) -> None:
    timer.rewind(edit.dice, now())
    edit.fired.append(timer)
    edit.what = f"triggering {timer.name}"
    edit.report.append(f"{bold(timer.name)} fires now, and has a new countdown.")


def delay(edit: TimersEdit, timer: Timer, amount: int) -> None:
    timer.delay(amount)
    edit.what = f"delaying {timer.name}"
    edit.report.append(f"{bold(timer.name)} is put off by {plain(span(amount, timer.unit))}.")


def skip(edit: TimersEdit, timer: Timer) -> None:
    timer.delay(timer.wait.roll(edit.dice))
    edit.what = f"skipping {timer.name}"
    edit.report.append(f"{bold(timer.name)} skips one encounter, and counts down to the next.")


def set_paused(edit: TimersEdit, name: str | None, paused: bool) -> None:
    """With no name, every timer that is not so already."""
    chosen = [it for it in edit.timers.all if it.paused != paused]
    if name is not None:
        chosen = [edit.timers.find(name)]
    elif not chosen:
        raise Refusal(f"No timer is {'running' if paused else 'paused'}.")
    for timer in chosen:
        timer.set_paused(paused, now())
    edit.what = f"{'pausing' if paused else 'resuming'} {listed([it.name for it in chosen])}"
    names = listed([bold(it.name) for it in chosen])
    edit.report.append(f"{'Paused' if paused else 'Running again'}: {names}.")


def stop(edit: TimersEdit, timer: Timer) -> None:
    edit.timers.all.remove(timer)
    edit.what = f"stopping {timer.name}"
    edit.report.append(f"{bold(timer.name)} is stopped.")


async def undo(edit: TimersEdit) -> None:
    edit.report.append(f"↩️ Undid {plain(await edit.undo())}.")


def _moved_by_tick(edit: TimersEdit, unit: str | None, name: str | None) -> list[Timer]:
    timers = edit.timers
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
