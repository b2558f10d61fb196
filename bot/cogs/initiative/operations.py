"""What can be done to a tracker, by command or by button: who may, and what is said of it."""

from dataclasses import replace

from bot.cogs.initiative.editing import TrackerEdit
from bot.core.text import bold, counted, listed, plain
from rules.dice import parse
from rules.initiative import conditions, order, roster
from rules.initiative.state import Combatant, Mode
from rules.initiative.stats import Stats, formula
from rules.refusal import Refusal
from storage.engine.database import Stale
from storage.features.trackers import TRACKERS


def start(change: TrackerEdit, mode: Mode | None, dice: str | None) -> None:
    change.require_referee("start the tracker")
    if change.tracker.begun:
        raise Refusal(
            f"The tracker is already in round {change.tracker.now.round}. See it with "
            "/initiative show, or finish it with /initiative end."
        )
    if mode or dice:
        _set_mode(change, mode or change.tracker.mode, dice, implied=mode is None)
    change.tracker.ended = False
    change.name, change.show = "starting the tracker", True
    change.tell("⏱️ Initiative! Press **Join** to take your place.")


def change_mode(change: TrackerEdit, mode: Mode, dice: str | None) -> None:
    change.require_referee("change the mode")
    _set_mode(change, mode, dice)
    change.name, change.show = "changing the mode", True
    change.tell(f"The order is now: **{mode}**.")


def end(change: TrackerEdit) -> None:
    change.require_referee("end the tracker")
    rounds = f" after {counted(change.before.round, 'round')}" if change.before.round else ""
    change.piece = replace(change.piece, value=order.cleared(change.tracker))
    change.name = "ending the tracker"
    change.tell(f"🏁 Initiative is over{rounds}.")


def require_turn(change: TrackerEdit, revision: int) -> None:
    if revision != change.tracker.revision:
        acting = change.tracker.acting
        now = f" {acting.name} is up now." if acting else ""
        raise Stale(
            f"That button is from an earlier turn, so nothing changed.{now} "
            "/initiative show brings the newest tracker."
        )


def next_turn(change: TrackerEdit) -> None:
    if acting := change.tracker.acting:
        change.own(acting)
    else:
        change.require_referee("begin the first round")
    order.advance(change.tracker, change.dice)
    change.name = "passing the turn"
    tracker = change.tracker
    rolled = tracker.now.round == 1 or tracker.mode == "sides each round"
    if (
        tracker.round.sides
        and rolled
        and tracker.now.round != change.before.round
        and tracker.acting
    ):
        change.tell(f"🎲 The roll puts {bold(tracker.acting.side)} first.")


def back(change: TrackerEdit) -> None:
    _, previous = order.previous_turn(change.tracker)
    change.own(previous)
    order.go_back(change.tracker)
    change.name = "going back a turn"
    change.tell("◀️ Back one turn.")


def delay(change: TrackerEdit, after: str | None = None) -> None:
    acting = change.tracker.acting
    if acting is None:
        raise Refusal("It is nobody's turn yet, so there is none to delay.")
    change.own(acting)
    awaited = roster.find(change.tracker, after, secrets=False) if after else None
    order.delay(change.tracker, acting, awaited, change.dice)
    change.name = f"{acting.name}'s delay"
    until = f" until after {bold(awaited.name)}" if awaited else ""
    change.tell(f"⏸️ {bold(acting.name)} delays{until}.")


def step_in(change: TrackerEdit, combatant: Combatant) -> None:
    order.step_in(change.tracker, combatant)
    change.name = f"{combatant.label} stepping in"
    change.tell(f"{bold(combatant.label)} stops waiting and acts next.", secret=combatant.hidden)


def remove(change: TrackerEdit, leaving: list[Combatant]) -> None:
    roster.remove(change.tracker, leaving, change.dice)
    change.name = f"removing {listed([it.label for it in leaving])}"
    for hidden in (False, True):
        if names := [bold(it.label) for it in leaving if it.hidden == hidden]:
            change.tell(f"Out of the order: {listed(names)}.", secret=hidden)


def set_hidden(change: TrackerEdit, combatant: Combatant, hidden: bool) -> None:
    change.viewer.require_gm("hide or reveal a combatant")
    name = combatant.name
    roster.set_hidden(change.tracker, combatant, hidden, change.dice)
    change.name = f"{'hiding' if hidden else 'revealing'} {name}"
    change.tell(f"{bold(name)} is out of sight." if hidden else f"{bold(combatant.name)} appears!")


def set_hp_hidden(change: TrackerEdit, combatant: Combatant, hidden: bool) -> None:
    change.viewer.require_gm("hide or show hit points")
    combatant.hp_hidden = hidden
    change.name = f"changing {combatant.label}"
    state = "hidden" if hidden else "shown"
    change.tell(f"The hit points of {bold(combatant.label)} are {state}.", secret=True)


def set_stats(change: TrackerEdit, combatant: Combatant, stats: Stats) -> None:
    roster.set_stats(change.tracker, combatant, stats, change.dice)
    change.name = f"changing {combatant.label}"
    change.tell(f"{bold(combatant.label)} is updated.", secret=combatant.hidden)


def hurt(
    change: TrackerEdit, targets: list[Combatant], amount: str, *, healing: bool = False
) -> None:
    """One roll serves all the targets."""
    expression = parse(formula(amount) or amount)
    if expression.maximum is not None and expression.maximum < 0:
        raise Refusal("Give the amount without a minus sign.")
    roll = expression.roll(change.dice)
    points = max(roll.total, 0)
    working = f" ({plain(roll.breakdown[:200])})" if roll.faces else ""
    effect = f"heals {points}{working}" if healing else f"takes {points} damage{working}"
    for target in targets:
        was_down = target.hp == 0
        roster.change_hit_points(target, points if healing else -points)
        report = f"{'💚' if healing else '💥'} {bold(target.label)} {effect}"
        if change.viewer.may_see("gm") or not target.hp_hidden:
            report += f": {target.hp}/{target.max_hp} HP"
        change.tell(f"{report}.", secret=target.hidden or target.hp_hidden)
        if was_down != (target.hp == 0):
            state = "is up again" if was_down else "is down"
            change.tell(f"{bold(target.label)} {state}.", secret=target.hidden)
    change.name = f"{'healing' if healing else 'damage to'} {listed([it.label for it in targets])}"


def set_condition(change: TrackerEdit, bearer: Combatant, name: str, rounds: int | None) -> None:
    """0 rounds clears it."""
    if rounds == 0:
        name = conditions.lift(change.tracker, bearer, name).name
        change.name = f"clearing {name} from {bearer.label}"
        change.tell(f"{plain(name)} ends on {bold(bearer.label)}.", secret=bearer.hidden)
        return
    name = conditions.impose(change.tracker, bearer, name, rounds).name
    change.name = f"{name} on {bearer.label}"
    lasting = f" for {counted(rounds, 'round')}" if rounds else ""
    change.tell(f"{bold(bearer.label)}: {plain(name)}{lasting}.", secret=bearer.hidden)


async def undo(change: TrackerEdit) -> None:
    change.viewer.require_gm("undo a change to the tracker")
    undone = change.tracker
    change.piece, name = await TRACKERS.undo(change.session, change.piece)
    order.carry_over(change.tracker, undone)
    change.receipt.append(f"↩️ Undid {plain(name)}.")
    change.news.append("↩️ The GM undid a change.")


def _set_mode(change: TrackerEdit, mode: Mode, dice: str | None, *, implied: bool = False) -> None:
    if dice and not mode.startswith("rolled"):
        if not implied:
            raise Refusal("Only the rolled modes use dice. Leave them out, or pick one of those.")
        mode = "rolled"
    order.set_mode(change.tracker, mode, change.dice, dice)
