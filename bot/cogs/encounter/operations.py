"""What the GM can do to timers, by command or by button, and what they are told of it."""

from bot.cogs.encounter.timers import TimersEdit
from bot.core.clock import now
from bot.core.text import bold, counted, listed, plain
from bot.play.gm_messages import table_channel_id
from rules.encounters import timers as rules
from rules.encounters.game_time import Span, clock_unit, unit_length
from rules.encounters.timers import Clock, Timer, plural, unit_named
from rules.encounters.waits import Wait
from rules.names import find_named, matching
from rules.refusal import Refusal
from storage.features.encounters import TIMERS
from storage.features.random_tables import TABLES


def span(amount: int, unit: str) -> str:
    return counted(amount, unit, plural(unit))


async def start_timer(
    edit: TimersEdit, name: str, pace: tuple[Wait, str], clock: Clock, table: str | None
) -> Timer:
    session, viewer = edit.session, edit.viewer
    timer = edit.timers.start(name, pace[0], clock, pace[1], edit.dice, now(), edit.time)
    timer.table = (await TABLES.find(session, viewer, table)).name if table else ""
    channel_id = await table_channel_id(session, edit.interaction, viewer.game)
    await TIMERS.mark_shown(session, edit.piece, channel_id, None)
    edit.what = f"starting {timer.name}"
    edit.report.append(f"{bold(timer.name)} is counting down. Only GMs can see this.")
    return timer


def tick(edit: TimersEdit, amount: int, unit: str | None = None, name: str | None = None) -> None:
    """Moves the named timer; or else the game's clock; or the timers that count this unit alone."""
    if name is None and (lasts := _length_of(edit, unit)):
        pass_time(edit, amount, *lasts)
        return
    moving = _moved_by_tick(edit, unit, name)
    unit = moving[0].unit
    spent, edit.fired = rules.tick(moving, amount, edit.dice)
    _tell_of_time(edit, spent, amount - spent, unit, moving[0].number if name else 0)


def pass_time(
    edit: TimersEdit, amount: int, unit: str, lasts: Span, *, stopping: bool = True
) -> None:
    """Move the clock on by `amount` of a unit that lasts so long, or up to the first encounter."""
    length = edit.time.length(lasts)
    lengths, rounds = rules.on_the_clock(edit.timers, edit.time, unit, length), amount * length
    edit.passed, edit.fired = rules.run_down(
        edit.timers, lengths, rounds, edit.dice, stopping=stopping
    )
    if edit.passed % length:
        unit = next(it.unit for it in reversed(edit.time.split(edit.passed)) if it.amount)
        length = edit.time.length(Span(1, unit))
    if (rounds - edit.passed) % length:
        unit, length = "round", 1
    _tell_of_time(edit, edit.passed // length, (rounds - edit.passed) // length, unit, 0)


def _tell_of_time(edit: TimersEdit, spent: int, left: int, unit: str, only: int) -> None:
    edit.what = f"the passing of {span(spent, unit)}"
    passed = f"{plain(span(spent, unit))} {'passes' if spent == 1 else 'pass'}"
    if not edit.fired:
        edit.report.append(f"{passed}, and nothing comes.")
        return
    edit.report.append(f"{passed}, and then: {listed([bold(it.name) for it in edit.fired])}!")
    if left:
        edit.report.append(f"Left to spend: {plain(span(left, unit))}.")
        edit.unspent = (left, unit, only)


def _length_of(edit: TimersEdit, typed: str | None) -> tuple[str, Span] | None:
    """A unit and how long it lasts; None for one that is not on the clock."""
    timers = edit.timers
    if not typed and not timers.units:
        return None
    unit = unit_named(typed) if typed else timers.units[0]
    if typed and not clock_unit(unit) and matching(unit, timers.units):
        unit = find_named(unit, timers.units, noun="unit of time on a running timer")
    if known := clock_unit(unit):
        return unit, Span(1, known)
    tied = (it.unit_lasts for it in timers.running("game time") if it.unit == unit)
    usual = None if unit in timers.units else unit_length(unit, edit.time)
    return next(((unit, lasts) for lasts in (*tied, usual) if lasts), None)


def tie(edit: TimersEdit, timer: Timer, lasts: Span) -> None:
    timer.unit_lasts, timer.carried = lasts, 0
    edit.what = f"tying {timer.name} to the clock"
    edit.report.append(f"{bold(timer.name)} now runs on the game's clock.")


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
