"""What can be done to a tracker, by command or by button: who may, and what is said of it."""

from bot.cogs.initiative.rendering import toll
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.text import bold, counted, listed, plain
from bot.play.harm import land
from bot.play.participants import Participant
from bot.play.sheets import require_rulebook
from rules.dice import parse
from rules.initiative import conditions, order, roster
from rules.initiative.state import Combatant, Condition, Mode
from rules.initiative.stats import Stats, formula
from rules.refusal import Refusal
from rules.rulebooks.acting import Effect, roll_action
from rules.rulebooks.linking import Circumstances
from rules.rulebooks.sheet import Sheet
from rules.rulebooks.sheet_text import read_sheets
from storage.engine.database import Stale


def start(edit: TrackerEdit, mode: Mode | None, dice: str | None) -> None:
    edit.viewer.require_referee("start the tracker")
    if edit.tracker.begun:
        raise Refusal(
            f"The tracker is already in round {edit.tracker.now.round}. See it with "
            "/initiative show, or finish it with /initiative end."
        )
    if mode or dice:
        _set_mode(edit, mode or edit.tracker.mode, dice, implied=mode is None)
    edit.tracker.ended = False
    edit.what, edit.show = "starting the tracker", True
    edit.tell("⏱️ Initiative! Press **Join** to take your place.")


def change_mode(edit: TrackerEdit, mode: Mode, dice: str | None) -> None:
    edit.viewer.require_referee("change the mode")
    _set_mode(edit, mode, dice)
    edit.what, edit.show = "changing the mode", True
    edit.tell(f"The order is now: **{mode}**.")


def end(edit: TrackerEdit) -> None:
    edit.viewer.require_referee("end the tracker")
    rounds = f" after {counted(edit.before.round, 'round')}" if edit.before.round else ""
    edit.value = order.cleared(edit.tracker)
    edit.what = "ending the tracker"
    edit.tell(f"🏁 Initiative is over{rounds}.")
    edit.news += toll(edit.before)


def require_turn(edit: TrackerEdit, revision: int) -> None:
    if revision != edit.tracker.revision:
        acting = edit.tracker.acting
        now = f" {acting.name} is up now." if acting else ""
        raise Stale(
            f"That button is from an earlier turn, so nothing changed.{now} "
            "/initiative show brings the newest tracker."
        )


def next_turn(edit: TrackerEdit) -> None:
    if acting := edit.tracker.acting:
        edit.own(acting)
    else:
        edit.viewer.require_referee("begin the first round")
    end_turn(edit)
    edit.what = "passing the turn"
    tracker = edit.tracker
    rolled = tracker.now.round == 1 or tracker.mode == "sides each round"
    if tracker.round.sides and rolled and tracker.now.round != edit.before.round and tracker.acting:
        edit.tell(f"🎲 The roll puts {bold(tracker.acting.side)} first.")


def end_turn(edit: TrackerEdit) -> None:
    if acting := edit.tracker.acting:
        roll_saves(edit, acting)
    order.advance(edit.tracker, edit.dice)
    _pass_lost_turns(edit)


def _pass_lost_turns(edit: TrackerEdit) -> None:
    for combatant in order.pass_lost_turns(edit.tracker, edit.dice, edit.people.loses_turn):
        if not combatant.is_down:
            edit.tell(f"💫 {bold(combatant.name)} loses the turn.")
            roll_saves(edit, combatant)


def roll_saves(edit: TrackerEdit, bearer: Combatant) -> None:
    """At the end of their turn, against each condition that lasts until saved."""
    for held in [it for it in bearer.conditions if it.save]:
        try:
            _roll_save(edit, bearer, held)
        except Refusal as refusal:  # A save that can no longer be rolled must not stop the turn.
            failed = f"{bold(bearer.name)} could not save against {plain(held.name)}"
            edit.for_gm.append(f"🎲 {failed}: {plain(str(refusal))}")


def _roll_save(edit: TrackerEdit, bearer: Combatant, held: Condition) -> None:
    assert held.save
    people = edit.people
    book = require_rulebook(people.book, edit.viewer)
    source = edit.tracker.combatants.get(held.whose or 0)
    giver = Participant.of(source) if source else None
    target = Participant.of(bearer)
    forcing = people.sheet(giver) if giver else Sheet()
    [result], _ = roll_action(
        book, held.save, forcing, [people.sheet(target)], Circumstances(), edit.dice
    )
    verb = "fails to shake off"
    if result.grade == "miss":
        verb = "shakes off"
        bearer.conditions.remove(held)
        people.judge(bearer)
    # Numbers that came from outside the tracker may be a secret NPC's.
    is_open = giver and not (giver.is_secret or target.is_secret)
    working = " · ".join(map(str, result.steps[: result.deciding])) if is_open else ""
    working = plain(f" ({working[:200]})") if working else ""
    edit.tell(f"🎲 {bold(bearer.name)} {verb} {plain(held.name)}{working}.")


def back(edit: TrackerEdit) -> None:
    _, previous = order.previous_turn(edit.tracker)
    edit.own(previous)
    order.go_back(edit.tracker)
    edit.what = "going back a turn"
    edit.tell("◀️ Back one turn.")


def delay(edit: TrackerEdit, after: str | None = None) -> None:
    acting = edit.tracker.acting
    if acting is None:
        raise Refusal("It is nobody's turn yet, so there is none to delay.")
    edit.own(acting)
    awaited = roster.find(edit.tracker, after, secrets=False) if after else None
    order.delay(edit.tracker, acting, awaited, edit.dice)
    _pass_lost_turns(edit)
    edit.what = f"{acting.name}'s delay"
    until = f" until after {bold(awaited.name)}" if awaited else ""
    edit.tell(f"⏸️ {bold(acting.name)} delays{until}.")


def step_in(edit: TrackerEdit, combatant: Combatant) -> None:
    order.step_in(edit.tracker, combatant)
    edit.what = f"{combatant.label} stepping in"
    edit.tell(f"{bold(combatant.label)} stops waiting and acts next.", secret=combatant.hidden)


def remove(edit: TrackerEdit, leaving: list[Combatant]) -> None:
    was_up = edit.tracker.acting in leaving
    roster.remove(edit.tracker, leaving, edit.dice)
    if was_up:
        _pass_lost_turns(edit)
    edit.what = f"removing {listed([it.label for it in leaving])}"
    for hidden in (False, True):
        if names := [bold(it.label) for it in leaving if it.hidden == hidden]:
            edit.tell(f"Out of the order: {listed(names)}.", secret=hidden)


def remove_fallen(edit: TrackerEdit, *, secrets: bool) -> None:
    edit.viewer.require_referee("remove NPCs")
    fallen = [
        it for it in edit.tracker.seen(secrets=secrets) if it.is_down and it.owner_user_id is None
    ]
    if not fallen:
        raise Refusal("No NPC is down.")
    remove(edit, fallen)


def set_hidden(edit: TrackerEdit, combatant: Combatant, hidden: bool) -> None:
    edit.viewer.require_gm("hide or reveal a combatant")
    name = combatant.name
    roster.set_hidden(edit.tracker, combatant, hidden, edit.dice)
    edit.what = f"{'hiding' if hidden else 'revealing'} {name}"
    edit.tell(f"{bold(name)} is out of sight." if hidden else f"{bold(combatant.name)} appears!")


def set_hp_hidden(edit: TrackerEdit, combatant: Combatant, hidden: bool) -> None:
    edit.viewer.require_gm("hide or show hit points")
    combatant.hp_hidden = hidden
    edit.what = f"changing {combatant.label}"
    state = "hidden" if hidden else "shown"
    edit.tell(f"The hit points of {bold(combatant.label)} are {state}.", secret=True)


def set_stats(
    edit: TrackerEdit, combatant: Combatant, stats: Stats, before: dict[str, str] | None = None
) -> None:
    """Says what each number was, and what it now is."""
    before = before or facts(combatant)
    roster.set_stats(edit.tracker, combatant, stats, edit.dice)
    edit.people.judge(combatant)
    edit.what = f"changing {combatant.label}"
    changes = {
        name: (old, new)
        for (name, old), new in zip(before.items(), facts(combatant).values(), strict=True)
        if old != new
    }
    for name, (old, new) in changes.items():
        is_secret = combatant.hp_hidden and name.endswith("points")
        if edit.viewer.may_see("gm") or not is_secret:
            edit.tell(
                f"{bold(combatant.label)}: {name} {plain(old)} → {plain(new)}.",
                secret=combatant.hidden or is_secret,
            )
    if not changes and not edit.receipt:
        edit.tell(f"{bold(combatant.label)} already has those numbers.", secret=True)


def facts(combatant: Combatant) -> dict[str, str]:
    stats = combatant.stats
    return {
        "name": combatant.name,
        "speed": str(stats.speed),
        "hit points": "none" if combatant.hp is None else f"{combatant.hp}/{combatant.max_hp}",
        "temporary points": str(combatant.temporary),
        "roll": stats.roll or "the usual",
        "tie-break": str(stats.tiebreak),
        "side": combatant.side,
        "always last": "yes" if stats.last else "no",
        "edges": ", ".join(f"{name} {it:+}" for name, it in stats.edges.items()) or "none",
    }


def hurt(
    edit: TrackerEdit, targets: list[Combatant], amount: str, *, healing: bool = False
) -> None:
    """One roll serves all the targets."""
    expression = parse(formula(amount) or amount)
    if expression.maximum is not None and expression.maximum < 0:
        raise Refusal("Give the amount without a minus sign.")
    roll = expression.roll(edit.dice)
    points = max(roll.total, 0)
    working = f" ({plain(roll.breakdown[:200])})" if roll.faces else ""
    effect = f"heals {points}{working}" if healing else f"takes {points} damage{working}"
    for target in targets:
        if target.hp is None:
            raise Refusal(f"{target.name} has no hit points. Give some with /initiative edit.")
        was_down = target.is_down
        landed = land(
            edit.people, Participant.of(target), Effect(heal=points) if healing else Effect(points)
        )
        report = f"{'💚' if healing else '💥'} {bold(target.label)} {effect}"
        if edit.viewer.may_see("gm") or not target.hp_hidden:
            report += f": {landed.points or f'{target.hp}/{target.max_hp} HP'}"
        edit.tell(f"{report}.", secret=target.hidden or target.hp_hidden)
        if was_down != target.is_down:
            state = "is up again" if was_down else "is down"
            edit.tell(f"{bold(target.label)} {state}.", secret=target.hidden)
    edit.what = f"{'healing' if healing else 'damage to'} {listed([it.label for it in targets])}"


def set_condition(
    edit: TrackerEdit,
    bearer: Combatant,
    name: str,
    rounds: int | None,
    *,
    whose: str = "",
    at_start: bool = False,
    save: str = "",
) -> None:
    """0 rounds clears it. `whose` turns count, and `save` is as on a sheet: "CON save, DC 13"."""
    if rounds == 0:
        name = conditions.lift(edit.tracker, bearer, name).name
        edit.people.judge(bearer)
        edit.what = f"clearing {name} from {bearer.label}"
        edit.tell(f"{plain(name)} ends on {bold(bearer.label)}.", secret=bearer.hidden)
        return
    other = roster.find(edit.tracker, whose, secrets=False) if whose else None
    if rounds is None and (other or at_start):
        rounds = 1
    action = None
    if save:
        book = require_rulebook(edit.people.book, edit.viewer)
        [sheet] = read_sheets(f"Save: {save}", book, "Save")
        if not (sheet.actions and sheet.actions[0].kind):
            raise Refusal("Write the save as on a sheet, as in “CON save, DC 13”.")
        action = sheet.actions[0]
    name = conditions.impose(
        edit.tracker, bearer, name, rounds, whose=other, at_start=at_start, save=action
    ).name
    edit.people.judge(bearer)
    edit.what = f"{name} on {bearer.label}"
    lasting = f" for {counted(rounds, 'round')}" if rounds else ""
    if other or at_start:
        lasting += (
            f", to the {'start' if at_start else 'end'} of {bold((other or bearer).name)}'s turn"
        )
    if save:
        lasting += " until saved"
    edit.tell(f"{bold(bearer.label)}: {plain(name)}{lasting}.", secret=bearer.hidden)


async def undo(edit: TrackerEdit) -> None:
    edit.viewer.require_gm("undo a change to the tracker")
    name = await edit.undo()
    edit.receipt.append(f"↩️ Undid {plain(name)}.")
    edit.news.append("↩️ The GM undid a change.")


def _set_mode(edit: TrackerEdit, mode: Mode, dice: str | None, *, implied: bool = False) -> None:
    if dice and not mode.startswith("rolled"):
        if not implied:
            raise Refusal("Only the rolled modes use dice. Leave them out, or pick one of those.")
        mode = "rolled"
    order.set_mode(edit.tracker, mode, edit.dice, dice)
