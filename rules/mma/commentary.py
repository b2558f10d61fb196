"""Turns events into commentary: a line for each move, with all that it led to."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeVar

from rules.fights.system import Line, Tone
from rules.mma import arithmetic
from rules.mma.contests import CONTESTED
from rules.mma.decisions import (
    AddFighter,
    Concede,
    Decision,
    Intervention,
    ModifyRoll,
    RemoveFighter,
    SetDamage,
    SetPosition,
    SetState,
)
from rules.mma.events import (
    Became,
    Blinded,
    Broke,
    Checked,
    Dropped,
    Ended,
    Event,
    Held,
    Intervened,
    LostTurn,
    Moved,
    Repositioned,
    RoundBegan,
    Wounded,
)
from rules.mma.phrases import FINISHES, PHRASES
from rules.mma.state import Fight
from rules.mma.tables import WITH_PARTNER, spoken
from rules.mma.turns import points_against

E = TypeVar("E")

_HEAVY_WOUND = 8


def tell(fight: Fight, events: Sequence[Event], variety: int) -> list[Line]:
    commentator = _Commentator(fight, Random(variety))
    return [commentator.line(passage) for passage in _passages(events)]


def how_won(fight: Fight) -> str:
    """A few words to follow the winner's name, such as "by knockout"; "a draw" if nobody won."""
    return FINISHES[fight.finish] if fight.winner and fight.finish else "a draw"


def label_of(fight: Fight, decision: Decision) -> str:
    """A legal move's label, with the weapon in hand called by its name."""
    weapon = fight.actor.weapon
    if decision.move == "weapon" and weapon:
        return weapon.name[0].upper() + weapon.name[1:] + decision.label.removeprefix("Weapon")
    return decision.label


def why_leading(fight: Fight, side: str) -> list[str]:
    """What favours this side, the weightiest first."""
    ours = [it for it in fight.fighters if it.in_fight and it.side == side]
    theirs = [it for it in fight.fighters if it.in_fight and it.side != side]
    reasons = [f"{it.name} has a {it.hold.kind} on" for it in ours if it.hold]
    reasons += [f"{it.name} is dazed" for it in theirs if it.state == "lightly_stunned"]
    if len(ours) > len(theirs):
        reasons.append(f"it is {len(ours)} against {len(theirs)}")
    reasons += [f"{it.name} is on top" for it in ours if it.position == "top"]
    if any(it.weapon for it in ours) and not any(it.weapon for it in theirs):
        reasons.append("the other side is unarmed")
    own_wounds, worst = max(it.damage for it in ours), max(theirs, key=lambda it: it.damage)
    if worst.damage > own_wounds:
        reasons.append(f"{worst.name} has taken {worst.damage} damage")
    reasons += [f"{it.name} is off balance" for it in theirs if it.opening]
    if max(it.sheet.ref for it in ours) > max(it.sheet.ref for it in theirs):
        reasons.append("quicker reflexes help every roll")
    if not reasons and fight.actor.side == side:
        reasons.append(f"{fight.actor.name} moves next")
    return reasons


def _passages(events: Sequence[Event]) -> Iterator[list[Event]]:
    """Each event that starts something, with those that follow from it."""
    passage: list[Event] = []
    for event in events:
        if passage and _starts_a_passage(event):
            yield passage
            passage = []
        passage.append(event)
    if passage:
        yield passage


def _starts_a_passage(event: Event) -> bool:
    if isinstance(event, Checked):
        return event.kind in ("recovery", "death")
    return isinstance(event, Moved | RoundBegan | LostTurn | Intervened | Ended)


def _first(kind: type[E], passage: list[Event]) -> E | None:
    return next((event for event in passage if isinstance(event, kind)), None)


class _Commentator:
    def __init__(self, fight: Fight, variety: Random) -> None:
        self._fight = fight
        self._variety = variety

    def line(self, passage: list[Event]) -> Line:
        match passage[0]:
            case RoundBegan() as began:
                return self._round(began)
            case Ended() as ended:
                return self._ending(ended)
        sentences = [self._sentence(event, passage) for event in passage]
        sums = [_sums(event) for event in passage]
        return Line(
            " ".join(filter(None, sentences)), "\n".join(filter(None, sums)), _tone(passage)
        )

    def _say(self, key: str, a: str, b: str | None = None, part: str = "", weapon: str = "") -> str:
        return self._variety.choice(PHRASES[key]).format(a=a, b=b, part=spoken(part), weapon=weapon)

    def _round(self, began: RoundBegan) -> Line:
        last = ", the last" if began.number == self._fight.rules.round_limit else ""
        order = ", ".join(
            f"{name} {roll.total} ({roll.faces[0]}{arithmetic.added(roll.parts)})"
            for name, roll in began.initiative
        )
        return Line(f"Round {began.number}{last}", order and f"Initiative: {order}", "round")

    def _ending(self, ended: Ended) -> Line:
        fight, sums = self._fight, ""
        if ended.finish == "points":
            taken = (f"{side} {damage}" for side, damage in points_against(fight).items())
            sums = f"Damage taken: {', '.join(taken)}"
        winners = [fighter.name for fighter in fight.fighters if fighter.side == ended.winner]
        if not winners:
            why = "Time is up with nothing between them" if sums else "Nobody is left standing"
            return Line(f"{why}: it is a draw.", sums, "decisive")
        won = f"{winners[0]} wins" if len(winners) == 1 else f"Victory for {ended.winner}"
        return Line(f"{won} {FINISHES[ended.finish]} in round {fight.round}!", sums, "decisive")

    def _sentence(self, event: Event, passage: list[Event]) -> str:
        match event:
            case Moved():
                return self._move(event, passage)
            case Wounded():
                return self._wound(event, passage)
            case Became():
                return self._change(event, passage[0])
            case Checked(name=name, kind=kind, passed=passed):
                key = f"{kind} {'passed' if passed else 'failed'}"
                return self._say(key, name) if key in PHRASES else ""
            case Broke(name=name, limb=limb):
                return self._say("broke", name, part=limb)
            case Blinded(name=name, eye=eye):
                return self._say("blinded", name, part=eye)
            case Dropped(name=name, weapon=weapon):
                return self._say("dropped", name, weapon=weapon.name)
            case LostTurn(name=name):
                return self._say("lost turn", name)
            case Intervened(intervention=intervention):
                return self._ruling(intervention)
        return ""

    def _move(self, moved: Moved, passage: list[Event]) -> str:
        decision = moved.decision
        key = _move_key(moved, _first(Repositioned, passage))
        if f"{key} {moved.position}" in PHRASES:
            key = f"{key} {moved.position}"
        wound, held = _first(Wounded, passage), _first(Held, passage)
        part = held.hold.joint if held else (wound and wound.location) or ""
        weapon = decision.weapon or (moved.weapon.name if moved.weapon else "")
        text = self._say(key, moved.by, moved.opponent, part, weapon)
        if held and not decision.force:
            text += " " + self._say("hold only", moved.by, moved.opponent)
        return text

    def _wound(self, wound: Wounded, passage: list[Event]) -> str:
        if not wound.amount:
            return self._say("armor held" if wound.armor else "too weak", wound.name)
        thrown = _first(Repositioned, passage)
        if thrown and wound.location:
            return self._say("landing", wound.name, part=wound.location)
        if wound.amount >= _HEAVY_WOUND and not wound.lethal and not _first(Became, passage):
            return self._say("heavy", wound.name)
        return ""

    def _change(self, became: Became, cause: Event) -> str:
        """Silent where the move or ruling that caused it has already said so."""
        if isinstance(cause, Moved) and cause.by == became.name:
            return ""
        key = f"{became.state} {became.cause}" if became.cause else became.state
        if isinstance(cause, Intervened) and isinstance(cause.intervention, SetState):
            key = "" if cause.intervention.fighter == became.name else key
        return self._say(key, became.name) if key in PHRASES else ""

    def _ruling(self, ruling: Intervention) -> str:
        match ruling:
            case Concede():
                return f"{ruling.by} concedes."
            case AddFighter(fighter=entrant):
                return f"The GM brings in {entrant.name}, for {entrant.side}."
            case RemoveFighter():
                return f"The GM takes {ruling.fighter} out of the fight."
            case SetDamage():
                kinds = ((ruling.lethal, "lethal"), (ruling.nonlethal, "non-lethal"))
                amounts = (f"{amount} {kind}" for amount, kind in kinds if amount is not None)
                return f"The GM sets {ruling.fighter}'s damage to {' and '.join(amounts)}."
            case SetState():
                return f"The GM sets {ruling.fighter}'s state to {spoken(ruling.state)}."
            case SetPosition(position="standing"):
                return f"The GM stands {ruling.fighter} up, clear of any grapple."
            case SetPosition():
                partner = self._fight.partner_of(self._fight.named(ruling.fighter))
                other = ruling.partner or (partner.name if partner else "the same opponent")
                return f"The GM puts {ruling.fighter} {WITH_PARTNER[ruling.position]} {other}."
            case ModifyRoll():
                return f"The GM gives {ruling.fighter}'s next roll {ruling.modifier:+}."


def _move_key(moved: Moved, repositioned: Repositioned | None) -> str:
    decision, outcome = moved.decision, "hit" if moved.succeeded else "miss"
    if decision.disarm:
        return f"disarm {outcome}"
    if decision.move == "weapon" and moved.weapon:
        return f"{'club' if moved.weapon.kind == 'club' else 'blade'} {outcome}"
    if decision.move == "escape" and moved.in_a_hold:
        return "hold broken" if moved.succeeded else "hold unbroken"
    if decision.move == "draw" and decision.target and moved.succeeded:
        return "steal"
    if repositioned and repositioned.thrown:
        return "throw"
    if repositioned and decision.move == "improve":
        return f"improve to {repositioned.position}"
    return f"{decision.move} {outcome}"


def _sums(event: Event) -> str:
    match event:
        case Moved(attack=attack) if attack:
            return arithmetic.of_contest(event, attack)
        case Moved(decision=decision) if decision.move in CONTESTED and event.opponent:
            return f"No roll: {event.opponent} is lightly stunned"
        case Wounded():
            return arithmetic.of_wound(event)
        case Checked():
            return arithmetic.of_check(event)
    return ""


def _tone(passage: list[Event]) -> Tone:
    opener = passage[0]
    if isinstance(opener, Intervened):
        return "referee"
    if isinstance(opener, Moved):
        if opener.decision.move == "skip":
            return "referee"
        if not opener.succeeded:
            return "miss"
        if opener.decision.move not in ("defend", "keep", "release", "flee", "tap", "pick_up"):
            return "hit"
    return "plain"
