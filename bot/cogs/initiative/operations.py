"""What can be done to a tracker, by command or by button: who may, and what is said of it."""

from collections import Counter
from dataclasses import replace

from bot.cogs.initiative.rendering import toll
from bot.cogs.initiative.tracker_edit import AUTOMATIC, TrackerEdit, named
from bot.core.text import bold, clip, counted, listed, mention, plain
from bot.play.companies import names_of
from bot.play.named_dice import named_damage
from bot.play.sheets import require_rulebook
from rules.combat import decisions, order
from rules.combat.conditions import longest
from rules.combat.orders import read_orders
from rules.combat.state import HIDDEN_MARK, Combatant, Loan, Secrecy, Tracker
from rules.combat.zones import idle_features, read_ground
from rules.refusal import Refusal
from rules.rulebooks.model import OrderOfPlay
from rules.rulebooks.sheet import condition_key
from rules.rulebooks.sheet_text import read_save
from storage.engine.database import Stale


def start(edit: TrackerEdit, mode: OrderOfPlay | None, dice: str | None) -> None:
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


def change_mode(edit: TrackerEdit, mode: OrderOfPlay, dice: str | None) -> None:
    edit.viewer.require_referee("change the mode")
    _set_mode(edit, mode, dice)
    edit.what, edit.show = "changing the mode", True
    edit.tell(f"The order is now: **{mode}**.")


def end(edit: TrackerEdit) -> None:
    edit.viewer.require_referee("end the tracker")
    rounds = f" after {counted(edit.before.round, 'round')}" if edit.before.round else ""
    edit.what = "ending the tracker"
    edit.tell(f"🏁 Initiative is over{rounds}.")
    edit.news += toll(edit.before)
    heroes = [each for each in edit.tracker.seen() if each.lasting and not each.is_down]
    edit.rule(decisions.EndFight())
    held = [f"{hero.label} ({name})" for hero in heroes for name in longest(edit.fight, hero)]
    edit.news += [clip(f"💫 Still in effect: {plain(', '.join(held))}", 600)] if held else []


def require_turn(tracker: Tracker, revision: int) -> None:
    if revision != tracker.revision:
        acting = tracker.acting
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
    edit.rule(decisions.EndTurn())
    edit.what = "passing the turn"
    tracker = edit.tracker
    rolled = tracker.now.round == 1 or tracker.mode == "sides each round"
    rolled &= tracker.mode != "party first"
    if tracker.round.sides and rolled and tracker.now.round != edit.before.round and tracker.acting:
        turns = (tracker.combatants[turn.number] for turn in tracker.round.turns)
        first = next(each for each in turns if not each.hidden)
        edit.tell(f"🎲 The roll puts {bold(first.side)} first.")


def back(edit: TrackerEdit) -> None:
    _, previous = order.previous_turn(edit.tracker)
    edit.own(previous)
    edit.rule(decisions.GoBack())
    edit.what = "going back a turn"
    edit.tell("◀️ Back one turn.")


def delay(edit: TrackerEdit, after: str | None = None) -> None:
    awaited = named(after, edit.tracker.seen()) if after else None
    if acting := edit.tracker.acting:
        edit.own(acting)
        edit.what = f"{acting.name}'s delay"
        until = f" until after {bold(awaited.name)}" if awaited else ""
        edit.tell(f"⏸️ {bold(acting.name)} delays{until}.")
    edit.rule(decisions.Delay(awaited))


def step_in(edit: TrackerEdit, combatant: Combatant) -> None:
    edit.rule(decisions.StepIn(combatant))
    edit.what = f"{combatant.label} stepping in"
    edit.tell(f"{bold(combatant.label)} stops waiting and acts next.", secret=combatant.hidden)


def remove(edit: TrackerEdit, leaving: list[Combatant]) -> None:
    edit.what = f"removing {listed([each.label for each in leaving])}"
    for hidden in (False, True):
        if names := [bold(each.label) for each in leaving if each.hidden == hidden]:
            edit.tell(f"Out of the order: {listed(names)}.", secret=hidden)
    edit.rule(decisions.Leave(leaving))


def remove_fallen(edit: TrackerEdit, *, secrets: bool) -> None:
    edit.viewer.require_referee("remove NPCs")
    seen = edit.tracker.seen(secrets=secrets)
    if not (fallen := [each for each in seen if each.is_down and each.owner_user_id is None]):
        raise Refusal("No NPC is down.")
    remove(edit, fallen)


def set_hidden(edit: TrackerEdit, squad: list[Combatant], hidden: bool) -> None:
    edit.viewer.require_gm("hide or reveal a combatant")
    names = names_of(squad, str).replace(f" {HIDDEN_MARK}", "")
    edit.what = f"{'hiding' if hidden else 'revealing'} {names}"
    counts, events = Counter(each.kind for each in squad), []
    for each in squad:
        events += edit.play(decisions.SetHidden(each, hidden, counts[each.kind] > 1))
    if hidden:
        edit.tell(f"{bold(names, 200)} {'is' if len(squad) == 1 else 'are'} out of sight.")
    edit.report(events)


def set_ground(edit: TrackerEdit, text: str) -> None:
    edit.viewer.require_referee("set the zones")
    book = edit.fight.book
    ground = read_ground(enumerate(text.splitlines(), 1), book) if text.strip() else None
    edit.rule(decisions.SetGround(ground))
    edit.what = "changing the zones"
    edit.tell("🗺️ The zones are set." if ground else "🗺️ There are no zones now.")
    if idle := idle_features(ground, book) if ground else []:
        edit.tell(f"Under these rules, {plain(listed(idle))} changes no roll.", secret=True)


def instruct(edit: TrackerEdit, squad: list[Combatant], zone: str, orders: str | None) -> None:
    """Put some combatants in a zone, give them standing orders, or both."""
    edit.viewer.require_referee("place combatants or give them orders")
    ground, names = edit.tracker.ground, names_of(squad, str)
    edit.what = f"the place and orders of {names}"
    if ground and zone and (moving := [e for e in squad if e.zone != ground.place_of(zone)]):
        edit.rule(decisions.Place(moving, zone))
    if orders is not None and any(each.orders != read_orders(orders) for each in squad):
        edit.viewer.require_gm("give standing orders")
        edit.rule(decisions.GiveOrders(squad, read_orders(orders)))
        edit.tell(f"{bold(names, 200)}: {plain(str(squad[0].orders) or 'no orders')}.", secret=True)


def set_by_hand(edit: TrackerEdit, npc: Combatant, by_hand: bool) -> None:
    edit.viewer.require_gm("take an NPC back from the autopilot")
    edit.rule(decisions.GiveOrders([npc], replace(npc.orders, by_hand=by_hand)))
    edit.what = f"who plays {npc.label}"
    edit.tell(f"{'You play' if by_hand else 'The autopilot plays'} {bold(npc.label)}.", secret=True)
    edit.show |= npc is edit.tracker.acting


def lend(edit: TrackerEdit, borrower_id: int | None) -> None:
    """With None, the autopilot plays the viewer's characters. Their own id takes them back."""
    tracker, user_id = edit.tracker, edit.viewer.user_id
    loans = tuple(loan for loan in tracker.loans if loan.owner_user_id != user_id)
    tracker.loans = loans if borrower_id == user_id else (*loans, Loan(user_id, borrower_id))
    edit.what, edit.named_user_ids = "lending characters", (user_id, borrower_id)
    edit.calls_autopilot = AUTOMATIC.of(edit.viewer.game)
    if borrower_id == user_id:
        edit.tell(f"{mention(user_id)} is back.")
    else:
        borrower = mention(borrower_id) if borrower_id else "The autopilot"
        edit.tell(f"{borrower} plays for {mention(user_id)} in fights, until they are back.")
        if tracker.question and tracker.question.owner.user_id == user_id:
            edit.tell("The offer that is open still needs your answer, or the GM's.", secret=True)


def set_secrecy(edit: TrackerEdit, combatant: Combatant, secrecy: Secrecy) -> None:
    edit.viewer.require_gm("hide or show hit points")
    edit.rule(decisions.Revise(combatant, secrecy=secrecy))
    edit.what = f"changing {combatant.label}"
    state = "shown in a word" if secrecy == "roughly" else secrecy
    edit.tell(f"The hit points of {bold(combatant.label)} are {state}.", secret=True)


def revise(edit: TrackerEdit, revision: decisions.Revise) -> None:
    """Change a combatant, and say what each number was and what it now is."""
    combatant, before = revision.who, _facts(revision.who)
    edit.play(revision)
    edit.what = f"changing {combatant.label}"
    changes = {
        name: (before[name], new) for name, new in _facts(combatant).items() if new != before[name]
    }
    for name, (old, new) in changes.items():
        is_secret = combatant.secrecy != "shown" and name.endswith("points")
        if edit.viewer.may_see("gm") or not is_secret:
            edit.tell(
                f"{bold(combatant.label)}: {name} {plain(old)} → {plain(new)}.",
                secret=combatant.hidden or is_secret,
            )
    if not changes and not edit.receipt:
        edit.tell(f"{bold(combatant.label)} already has those numbers.", secret=True)


def _facts(combatant: Combatant) -> dict[str, str]:
    stats = combatant.stats
    return {
        "name": combatant.name,
        "speed": str(stats.speed),
        "hit points": str(combatant.points or "none"),
        "temporary points": str(combatant.temporary),
        "roll": stats.roll or "the usual",
        "tie-break": str(stats.tiebreak),
        "side": combatant.side,
        "always last": "yes" if stats.last else "no",
        "edges": ", ".join(f"{name} {bonus:+}" for name, bonus in stats.edges.items()) or "none",
    }


async def hurt(
    edit: TrackerEdit, targets: list[Combatant], typed: str, *, healing: bool = False
) -> None:
    amount = await named_damage(edit.session, edit.viewer, typed, edit.fight.book.tags)
    edit.rule(decisions.Harm(targets, amount, healing))
    # The table hears of the amount even if the board reads as before, as with "hurt".
    edit.show |= bool(edit.news)
    edit.what = (
        f"{'healing' if healing else 'damage to'} {listed([each.label for each in targets])}"
    )


def set_condition(
    edit: TrackerEdit,
    bearers: list[Combatant],
    name: str,
    rounds: int | None,
    *,
    whose: str = "",
    at_start: bool = False,
    save: str = "",
) -> None:
    """0 rounds clears it. `whose` turns count, and `save` is as on a sheet: "CON save, DC 13"."""
    if rounds == 0:
        key = condition_key(edit.fight.book.read_condition(name).name)
        having = [e for e in bearers if any(condition_key(c.name) == key for c in e.conditions)]
        for bearer in having or bearers:
            edit.rule(decisions.ClearCondition(bearer, name))
        edit.what = f"clearing {name} from {names_of(bearers, str)}"
        return
    other, action = (
        named(whose, edit.tracker.seen(secrets=edit.viewer.is_gm)) if whose else None,
        None,
    )
    if save:
        book = require_rulebook(edit.stored.book, edit.viewer)
        action = read_save(book, save)
    for bearer in bearers:
        edit.rule(decisions.GiveCondition(bearer, name, rounds, other, at_start, action))
    edit.what = f"{name} on {names_of(bearers, str)}"


async def undo(edit: TrackerEdit) -> None:
    edit.viewer.require_gm("undo a change to the tracker")
    name = await edit.undo()
    edit.receipt.append(f"↩️ Undid {plain(name)}.")
    edit.news.append("↩️ The GM undid a change.")


def _set_mode(
    edit: TrackerEdit, mode: OrderOfPlay, dice: str | None, *, implied: bool = False
) -> None:
    if dice and not mode.startswith("rolled"):
        if not implied:
            raise Refusal("Only the rolled modes use dice. Leave them out, or pick one of those.")
        mode = "rolled"
    edit.rule(decisions.SetMode(mode, dice))
