"""Tells a clash as it happens."""

from collections.abc import Iterator, Sequence

from rules.clash.arithmetic import dice_count, handful_text, handful_tiles, roll_off_text, roll_text
from rules.clash.contest import margin_per_damage
from rules.clash.decisions import (
    AddFighter,
    Answer,
    Concede,
    DropClaim,
    GainMomentum,
    GmRuling,
    Lift,
    Overrule,
    SetStandingAnswer,
    Settle,
)
from rules.clash.events import (
    Declared,
    Disputed,
    Event,
    Hurt,
    Rolled,
    RoundBegan,
    Seized,
    Struggled,
    TurnLost,
    Won,
)
from rules.clash.state import OUT_AT, Clash
from rules.fights.system import Line, Tone

_TRAITS_NAMED = 3
_PHRASES = {
    "attack": (
        "{attacker} comes at {target} with {trait}.",
        "{attacker} turns {trait} on {target}.",
        "{attacker} goes for {target}, leading with {trait}.",
    ),
    "build": (
        "{attacker} sets {target} up with {trait}.",
        "{attacker} circles {target}, working an angle with {trait}.",
        "{attacker} tests {target} with {trait}, looking for an opening.",
    ),
    "unleash": (
        "{attacker} UNLEASHES everything on {target} with {trait}!",
        "This is the moment. {attacker} UNLEASHES {trait} on {target}!",
        "The air goes still. {attacker} UNLEASHES {trait} on {target}!",
    ),
    "hit": (
        "It gets past {target}: {damage} damage.",
        "{target} is a beat too slow: {damage} damage.",
        "{attacker} connects for {damage} damage.",
    ),
    "crush": (
        "The ground shakes. {target} is hit for {damage} damage!",
        "{target} is sent flying: {damage} damage!",
        "They will hear that one in the next province: {damage} damage!",
    ),
    "graze": (
        "{target} turns it aside, but {attacker} is too quick: {damage} damage all the same.",
        "{target} stops the first blow and never sees the second: {damage} damage.",
    ),
    "miss": (
        "{target} turns it aside.",
        "{target} has seen that one before.",
        "{target} does not give an inch.",
    ),
    "squander": ("All of that, and {target} is still standing there, untouched!",),
    "gain": (
        "{attacker} takes the upper hand: {gained} of momentum.",
        "The tide turns. {attacker} gains {gained} of momentum.",
        "{target} is on the back foot, and {attacker} banks {gained} of momentum.",
    ),
    "trickle": ("{target} is not fooled, but {attacker} still gains {gained} of momentum.",),
    "stall": (
        "{target} is not impressed. No momentum.",
        "{target} reads it all the way. No momentum.",
    ),
}


def tell(clash: Clash, events: Sequence[Event], variety: int) -> list[Line]:
    lines: list[Line] = []
    for event in events:
        match event:
            case Declared():
                lines += _declared(event, variety)
            case Rolled():
                lines += _rolled(clash, event, variety)
            case Won(side):
                lines.append(_victory(clash, side))
            case Overrule() | Settle() | Lift() | AddFighter():
                lines.append(Line(_ruling(event), tone="referee"))
            case _:
                lines.append(_aside(event))
    return lines


def why_leading(clash: Clash, side: str) -> list[str]:
    """What favours this side, the weightiest first."""
    ours = [it for it in clash.fighters if it.active and it.side == side]
    theirs = [it for it in clash.fighters if it.active and it.side != side]
    reasons = [f"it is {len(ours)} against {len(theirs)}"] if len(ours) > len(theirs) else []
    richest, worst = max(ours, key=lambda it: it.momentum), max(theirs, key=lambda it: it.damage)
    if richest.momentum > max(it.momentum for it in theirs):
        reasons.append(f"{richest.name} has {dice_count(richest.momentum)} of momentum to unleash")
    if worst.damage > max(it.damage for it in ours):
        reasons.append(f"{worst.name} is {OUT_AT - worst.damage} damage from being out")
    reasons += [f"{it.name} has traits shut off" for it in theirs if it.held_by]
    if not reasons and clash.attacker.side == side:
        reasons.append(f"{clash.attacker.name} is on the attack")
    return reasons


def answer_text(answer: Answer) -> str:
    return " and ".join(filter(None, (answer.trait, answer.external))) or "no trait"


def _phrase(kind: str, variety: int, **names: object) -> str:
    phrases = _PHRASES[kind]
    return phrases[variety % len(phrases)].format(**names)


def _declared(event: Declared, variety: int) -> Iterator[Line]:
    declared = event.declared
    kind = "unleash" if declared.unleash else declared.move
    trait = declared.trait or "sheer nerve"
    parts = [_phrase(kind, variety, attacker=event.attacker, target=declared.target, trait=trait)]
    if declared.power:
        parts.append(f"{declared.power} flares!")
    if declared.buy:
        parts.append(f"{declared.buy} Energy burns into momentum.")
    if declared.scenery:
        parts.append(f"So much for {declared.wrecks or 'the scenery'}.")
    yield Line(" ".join(parts))
    if declared.stunt:
        yield Line(f"“{declared.stunt}”")
    if declared.claim:
        claim = f"{event.attacker} claims that none of {declared.target}'s traits fits."
        yield Line(claim, tone="referee")


def _rolled(clash: Clash, event: Rolled, variety: int) -> Iterator[Line]:
    for rolled in event.attack.bonuses:
        if rolled.bonus.is_momentum:
            cry = f"{event.attacker} lets fly {dice_count(len(rolled.faces))}: +{rolled.total}!"
            yield Line(cry, tone="showpiece")
            yield Line(handful_tiles(rolled), handful_text(rolled))
    kind, tone = _outcome(event)
    text = _phrase(
        kind,
        variety + event.total,
        attacker=event.attacker,
        target=event.declared.target,
        damage=event.damage,
        gained=dice_count(event.gained),
    )
    sums = (
        f"{roll_text(event.attack, event.total)}\n"
        f"against {roll_text(event.defence)}: {_margin(event.margin)}"
    )
    if kind == "graze":
        sums += (
            f", but a speedy hero's lower die counts: {event.attack.low} beats {event.defence.low}"
        )
    elif event.damage:
        sums += f", so {_damage_sum(clash, event)}"
    yield Line(text, sums, tone)


def _damage_sum(clash: Clash, event: Rolled) -> str:
    if clash.house_rules.damage == "doubling":
        step = f"each doubling of {event.defence.total}"
    else:
        deadly = clash.named(event.attacker).hero.deadly
        step = f"each full {margin_per_damage(clash.house_rules, deadly)}"
    return f"damage is 1 + {event.damage - 1} (1 for {step}) = {event.damage}"


def _margin(margin: int) -> str:
    if margin:
        return f"{'beaten' if margin > 0 else 'holds'} by {abs(margin)}"
    return "a tie goes to the defender"


def _outcome(event: Rolled) -> tuple[str, Tone]:
    if event.declared.move == "build":
        if event.margin > 0:
            return "gain", "hit"
        return ("trickle" if event.gained else "stall"), "miss"
    if event.margin > 0:
        return ("crush" if event.damage >= 3 else "hit"), "hit"
    if event.damage:
        return "graze", "hit"
    return ("squander" if event.declared.unleash else "miss"), "miss"


def _victory(clash: Clash, side: str) -> Line:
    members = [fighter.name for fighter in clash.fighters if fighter.side == side]
    return Line(f"Victory for {members[0] if len(members) == 1 else side}!", tone="decisive")


def _ruling(ruling: GmRuling) -> str:
    match ruling:
        case Overrule(role, trait):
            return f"The GM rules that the {role} rolls {trait or 'no trait'}."
        case Settle(upheld):
            return f"The GM rules that {'no trait fits' if upheld else 'the answer stands'}."
        case Lift(target, advantage):
            return f"The GM lifts “{advantage}” from {target}."
        case AddFighter(entrant):
            return f"{entrant.name} joins the clash, for {entrant.side}."


def _aside(
    event: RoundBegan
    | Disputed
    | DropClaim
    | Seized
    | Hurt
    | Struggled
    | TurnLost
    | Concede
    | SetStandingAnswer
    | GainMomentum,
) -> Line:
    match event:
        case RoundBegan(number):
            return Line(f"Round {number}", tone="round")
        case Disputed(defender, answer):
            return Line(f"{defender} says that {answer_text(answer)} fits.", tone="referee")
        case DropClaim():
            return Line("The answer stands.", tone="referee")
        case Seized():
            return _seized(event)
        case Hurt():
            return _hurt(event)
        case Struggled(fighter, advantage, roll):
            result = "breaks free of" if roll.won else "strains in vain against"
            sums = roll_off_text(roll, advantage.holder)
            return Line(
                f"{fighter} {result} “{advantage.name}”.", sums, "hit" if roll.won else "miss"
            )
        case TurnLost(fighter):
            return Line(f"{fighter} lets the moment pass.")
        case Concede(by):
            return Line(f"{by} concedes.", tone="decisive")
        case GainMomentum(by, count):
            change = f"{'gains' if count > 0 else 'loses'} {dice_count(abs(count))}"
            return Line(f"{by} {change} of momentum from outside the clash.", tone="referee")
        case SetStandingAnswer(by, answer):
            way = f"with {answer_text(answer)}" if answer else "each move as it comes"
            return Line(f"From now on, {by} answers {way}.")


def _seized(event: Seized) -> Line:
    advantage = event.advantage
    traits = ", ".join(advantage.shuts_off[:_TRAITS_NAMED])
    if (more := len(advantage.shuts_off) - _TRAITS_NAMED) > 0:
        traits += f" and {more} more"
    return Line(
        f"{advantage.holder} gives up 1 damage to seize control: “{advantage.name}”! "
        f"{event.target} cannot use {traits}.",
        tone="decisive",
    )


def _hurt(event: Hurt) -> Line:
    if event.damage_now >= OUT_AT:
        return Line(f"{event.target} is out, with {event.damage_now} damage!", tone="decisive")
    text = f"{event.target} is at {event.damage_now} of {OUT_AT} damage."
    if event.pain_momentum:
        text += f" The pain is worth {dice_count(event.pain_momentum)} of momentum."
    return Line(text)
