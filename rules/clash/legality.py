"""Which decisions a clash allows: the list of them, and the reason when one is refused."""

from collections.abc import Iterator
from itertools import product

from rules.clash.arithmetic import counted_noun
from rules.clash.decisions import (
    AddFighter,
    Answer,
    BreakFree,
    Concede,
    Decision,
    Declare,
    DropClaim,
    FullDamage,
    GainMomentum,
    Lift,
    LoseTurn,
    Overrule,
    Seize,
    SetStandingAnswer,
    Settle,
)
from rules.clash.heroes import Hero
from rules.clash.momentum import after_gain
from rules.clash.state import Clash, Fighter, Phase
from rules.fights.system import MAX_FIGHTERS
from rules.names import MAX_NAME_LENGTH, name_key, unused_name
from rules.refusal import Refusal

MAX_STUNT_LENGTH = 300

_HOLDS = ("Pinned", "Off balance", "Cornered", "Dazed", "Tangled up")
_PHASES: dict[type, tuple[Phase, ...]] = {
    Declare: ("declare",),
    BreakFree: ("declare",),
    LoseTurn: ("declare",),
    Answer: ("answer",),
    Overrule: ("answer", "dispute"),
    DropClaim: ("dispute",),
    Settle: ("dispute",),
    Seize: ("seize",),
    FullDamage: ("seize",),
    AddFighter: ("declare", "answer", "dispute"),
}
_AWAITED = {
    "declare": "to attack or build",
    "answer": "to answer",
    "dispute": "to drop the claim, or the GM to settle it",
    "seize": "to deal the damage or seize control",
}


def legal(clash: Clash) -> list[Decision]:
    """The decider's choices, less what takes their own words: stunts, claims and wider holds."""
    match clash.phase:
        case "declare":
            return [*_declarations(clash), *escapes(clash.attacker)]
        case "answer":
            return list(_answers(clash.defender))
        case "dispute":
            return [DropClaim()]
        case "seize":
            return [FullDamage(), *seizures(clash.defender)]
        case "over":
            return []


def attack_traits(fighter: Fighter) -> list[str | None]:
    return [*fighter.usable_traits] or [None]


def escapes(fighter: Fighter) -> list[BreakFree]:
    return [
        BreakFree(advantage.name, trait)
        for advantage in fighter.held_by
        for trait in attack_traits(fighter)
    ]


def seizures(target: Fighter) -> list[Seize]:
    """A hold on each single trait, under a stock name."""
    taken = {name_key(advantage.name) for advantage in target.held_by}
    hold = unused_name(_HOLDS[len(taken) % len(_HOLDS)], taken)
    return [Seize(hold, (trait,)) for trait in target.usable_traits] + [
        Seize(unused_name("Disarmed", taken), (trait,)) for trait in target.usable_external
    ]


def fullest_answer(fighter: Fighter, trait: str | None) -> Answer:
    """The trait with all of its knacks and the best external trait."""
    external = next(iter(fighter.usable_external), None)
    return Answer(trait, len(fighter.hero.knacks_of(trait)), external)


def _efforts(fighter: Fighter, traits: list[str | None]) -> Iterator[Answer]:
    for trait, external in product(traits, (None, *fighter.usable_external)):
        for knacks in range(len(fighter.hero.knacks_of(trait)) + 1):
            yield Answer(trait, knacks, external)


def _answers(defender: Fighter) -> Iterator[Answer]:
    return _efforts(defender, [*defender.usable_traits, None])


def _declarations(clash: Clash) -> Iterator[Declare]:
    attacker = clash.attacker
    scenery = (False,) if clash.scenery == () else (False, True)
    powers = [None, *(power for power in attacker.hero.powers if power.cost <= attacker.energy)]
    for target, effort, chewed, power in product(
        clash.opponents(attacker), _efforts(attacker, attack_traits(attacker)), scenery, powers
    ):
        fields = (target.name, effort.trait, effort.knacks, effort.external, chewed)
        named = power.name if power else None
        yield Declare("attack", *fields, power=named)
        yield Declare("build", *fields, power=named)
        if attacker.momentum:
            yield Declare("attack", *fields, unleash=True, power=named)
        spare = attacker.energy - (power.cost if power else 0)
        if spare and clash.house_rules.energy_momentum:
            yield Declare("attack", *fields, unleash=True, power=named, buy=spare)


def check(clash: Clash, decision: Decision) -> None:
    """Refuse a decision that cannot be applied now."""
    _check_phase(clash, decision)
    match decision:
        case Declare():
            _check_declaration(clash, decision)
        case Answer():
            check_effort(clash.defender, decision)
        case Seize():
            _check_seizure(clash.defender, decision)
        case BreakFree(advantage, trait):
            clash.attacker.advantage(advantage)
            check_effort(clash.attacker, Answer(trait))
        case Overrule(role, trait):
            check_effort(clash.attacker if role == "attacker" else clash.defender, Answer(trait))
        case Lift(target, advantage):
            clash.named(target).advantage(advantage)
        case AddFighter(entrant):
            _check_room(clash, entrant.name)
        case Concede(by):
            _active(clash, by)
        case GainMomentum(by, count):
            after_gain(by, _active(clash, by).momentum, count)
            if clash.exchange and by == clash.attacker.name:
                raise Refusal(f"{by} is in the middle of a move. Change their momentum after it.")
        case SetStandingAnswer(by, answer):
            check_effort(_active(clash, by), answer or Answer())


def _check_phase(clash: Clash, decision: Decision) -> None:
    phase = clash.phase
    if phase == "over":
        raise Refusal("The clash is over.")
    if phase not in _PHASES.get(type(decision), (phase,)):
        raise Refusal(f"The clash is waiting for {clash.decider.name} {_AWAITED[phase]}.")


def check_effort(fighter: Fighter, effort: Declare | Answer) -> None:
    check_sheet_allows(fighter.hero, effort)
    for advantage in fighter.held_by:
        for trait in (effort.trait, effort.external):
            if trait in advantage.shuts_off:
                raise Refusal(f"{fighter.name}'s {trait} is shut off ({advantage.name}).")


def check_sheet_allows(hero: Hero, effort: Declare | Answer) -> None:
    if effort.trait is not None and effort.trait not in hero.traits:
        raise Refusal(f"{hero.name} has no trait called “{effort.trait}”.")
    if effort.external is not None and effort.external not in hero.external:
        raise Refusal(f"{hero.name} has no external trait called “{effort.external}”.")
    if effort.knacks > (known := len(hero.knacks_of(effort.trait))):
        knacks, roll = counted_noun(known, "knack"), effort.trait or "a roll with no trait"
        raise Refusal(f"{hero.name} has {knacks} for {roll}, not {effort.knacks}.")


def _check_room(clash: Clash, name: str) -> None:
    if len(clash.fighters) >= MAX_FIGHTERS:
        raise Refusal(f"A clash holds at most {MAX_FIGHTERS} fighters.")
    if any(fighter.name == name for fighter in clash.fighters):
        raise Refusal(f"There is already a fighter called “{name}”.")


def _active(clash: Clash, name: str) -> Fighter:
    fighter = clash.named(name)
    if not fighter.active:
        raise Refusal(f"{name} is already out.")
    return fighter


def _check_declaration(clash: Clash, declared: Declare) -> None:
    attacker = clash.attacker
    if _active(clash, declared.target).side == attacker.side:
        raise Refusal(f"{declared.target} is not an opponent of {attacker.name}.")
    check_effort(attacker, declared)
    if declared.unleash and declared.move != "attack":
        raise Refusal("Momentum can only be unleashed on an attack.")
    if len(declared.stunt) > MAX_STUNT_LENGTH:
        raise Refusal(f"A stunt can have at most {MAX_STUNT_LENGTH} characters.")
    if declared.scenery and clash.scenery is not None:
        if not clash.scenery:
            raise Refusal("There is no scenery left to wreck.")
        if declared.wrecks is not None and declared.wrecks not in clash.scenery:
            raise Refusal(f"The scene has no “{declared.wrecks}” left to wreck.")
    _check_energy(clash, declared)


def _check_energy(clash: Clash, declared: Declare) -> None:
    attacker = clash.attacker
    if declared.power is not None and attacker.hero.power(declared.power) is None:
        raise Refusal(f"{attacker.name} has no power called “{declared.power}”.")
    if declared.buy and not clash.house_rules.energy_momentum:
        raise Refusal("Energy buys momentum only under the house rule energy_momentum.")
    if (cost := energy_cost(attacker.hero, declared)) > attacker.energy:
        raise Refusal(f"That takes {cost} Energy, and {attacker.name} has {attacker.energy}.")


def energy_cost(hero: Hero, declared: Declare) -> int:
    power = hero.power(declared.power)
    return declared.buy + (power.cost if power else 0)


def _check_seizure(target: Fighter, seize: Seize) -> None:
    if not 0 < len(seize.advantage.strip()) <= MAX_NAME_LENGTH:
        raise Refusal(f"Name the advantage in 1 to {MAX_NAME_LENGTH} characters.")
    if any(advantage.name == seize.advantage for advantage in target.held_by):
        raise Refusal(f"{target.name} is already “{seize.advantage}”. Name another advantage.")
    if not seize.traits:
        raise Refusal("An advantage must shut off at least one trait.")
    usable = {*target.usable_traits, *target.usable_external}
    for trait in seize.traits:
        if trait not in usable:
            raise Refusal(f"{target.name} has no working trait called “{trait}”.")
