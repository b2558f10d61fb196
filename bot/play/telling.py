"""Turns a fight's events into words, for the table and for the GM."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import singledispatch
from itertools import groupby

from bot.core.text import bold, clip, counted, listed, plain, subtext
from bot.play.companies import Company, in_company, names_of
from rules.combat import events as happened
from rules.combat.events import FightEvent, Resolved
from rules.combat.harm import harm_by_type
from rules.combat.state import Combatant
from rules.kit.armoury import Discharged, EyesTested, SuitRuined
from rules.kit.gear import EYES, Carried
from rules.kit.percentile import Check
from rules.rulebooks.model import REACTION
from rules.rulebooks.sheet import ROUNDS_A_MINUTE, ROUNDS_AN_HOUR, Track
from rules.rulebooks.working import WorkingStep

_RULE_OF = re.compile(r"^⚙️ (\*\*.+?\*\*): ")
_MARKS = {"miss": "▫️", "hit": "💥", "critical": "🌟"}
_OF_A_LANDING = (
    happened.Withheld,
    happened.Harmed,
    happened.Healed,
    happened.TracksMoved,
    happened.ConditionGiven,
    happened.ConditionStopped,
    happened.ConditionEnded,
    happened.Fell,
    happened.Rose,
    happened.Gathered,
    happened.BeyondHealing,
)
_LEADING = (Resolved, happened.Answered, happened.Amended, happened.Rested)


@dataclass(slots=True)
class Telling:
    """Lines of Markdown. Workings are in small text, and are the first to go if room is short."""

    table: list[str] = field(default_factory=list)
    whole: list[str] = field(default_factory=list)
    """As the GM may know it."""
    for_gm: list[str] = field(default_factory=list)
    """The part of that which would otherwise reach nobody."""


@dataclass(slots=True)
class _Reader:
    is_gm: bool
    reads_workings: bool = True
    withheld: bool = False
    """Whether something has been left out that the GM could not look up."""

    def knows(self, who: Combatant) -> bool:
        return self.is_gm or who.is_open

    def sees(self, who: Combatant) -> bool:
        """Return whether they may know what is done to someone, if not how that leaves them."""
        self.withheld |= who.is_secret and not (self.is_gm or who.number)
        return self.is_gm or not who.is_secret


def tell(events: Sequence[FightEvent], *, workings: bool = True) -> Telling:
    telling, unseen, reminders = Telling(), [], list[str]()
    for paragraph in _paragraphs(in_company(events)):
        if isinstance(paragraph[0], happened.UnseenTurn):
            unseen.append(bold(paragraph[0].who.name))
            continue
        table, whole = _Reader(False, workings), _lines(paragraph, _Reader(True, workings))
        if not paragraph[0].secret:
            telling.table += _lines(paragraph, table)
        else:
            telling.table += _felt_lines(paragraph, table)
        telling.whole += whole
        if isinstance(paragraph[0], happened.Reminded):
            reminders += whole
        elif paragraph[0].secret or table.withheld:
            telling.for_gm += whole
    telling.table, telling.whole = _folded(telling.table), _folded(telling.whole)
    telling.for_gm += reminders  # Last, as they can be looked up if there is no room for them.
    if unseen:
        telling.for_gm.insert(0, f"👁️ Hidden, and due to act before this turn: {listed(unseen)}.")
    results = [
        event
        for event in events
        if isinstance(event, Resolved) and event.cause == "action" and workings
    ]
    telling.table += _notes(result for result in results if not result.secret)
    telling.whole += _notes(results)
    return telling


def _felt_lines(paragraph: list[FightEvent], reader: _Reader) -> list[str]:
    """Return what the table sees of a hidden combatant's doing."""
    first, felt = paragraph[0], [event for event in paragraph if event.felt]
    if first.felt and isinstance(first, SuitRuined):
        parts = ["space suit **ruined**"]
    elif first.felt and isinstance(first, EyesTested):
        parts = eye_lines(first.tests, with_rolls=False)
    elif first.felt:
        return _lines(felt, reader)
    else:
        parts = [part for event in felt for part in _parts(event, reader)]
    return [" · ".join([f"❔ Something unseen → {_name(first.who)}", *parts])] if parts else []


def _folded(lines: list[str]) -> list[str]:
    """Tell once an automatic rule that came out the same for several in a row, as morale can."""
    folded = []
    for rest, alike in groupby(lines, lambda line: _RULE_OF.sub("", line)):
        run = list(alike)
        names = [found[1] for line in run if (found := _RULE_OF.match(line))]
        is_shared = len(set(names)) == len(run) > 1
        folded += [f"⚙️ {listed(names)}: {rest}"] if is_shared else run
    return folded


def _notes(results: Iterable[Resolved]) -> list[str]:
    """Return what the library's entries that have been used leave to the GM, each once."""
    notes = {result.move.name: result.move.action.note for result in results}
    return [subtext(plain(f"📝 {name}: {clip(note, 300)}")) for name, note in notes.items() if note]


def track_name(name: str) -> str:
    """Name a track for people: “Slots3” is “level 3 slots”, and “Rage_uses” is “Rage uses”."""
    slot = re.fullmatch(r"(?i)slots([1-9])", name)
    return f"level {slot[1]} slots" if slot else name.replace("_", " ")


def with_length(name: str, rounds: int | None) -> str:
    """Name a condition with the time that it has left: “Blessed (7)”, or “Aid (8 h)”."""
    if rounds is None:
        return name
    hours = round(rounds / ROUNDS_AN_HOUR)
    return f"{name} ({f'{hours} h' if rounds >= 2 * ROUNDS_AN_HOUR else rounds})"


def is_worth_counting(who: Combatant, track: str) -> bool:
    """Return False for a track of one use that comes back each turn."""
    refills, held = who.profile.build.sheet.refills, who.tracks.get(track)
    return not (held and held.maximum == 1 and refills.get(track) == "turn")


def summary(events: Sequence[FightEvent], *, is_gm: bool, naming: bool = False) -> list[str]:
    """Return a line for each target, for more attacks than a message has room for.

    With `naming`, each says who acted.
    """
    reader = _Reader(is_gm, reads_workings=False)
    told = [event for event in in_company(events) if is_gm or event.felt or not event.secret]
    by_target: dict[Combatant, list[FightEvent]] = {}
    for event in told:
        by_target.setdefault(event.who, []).append(event)
    lines = [event.line for event in told if isinstance(event, Company)]
    for who, theirs in by_target.items():
        if parts := _sum_of(who, theirs, reader, naming=naming):
            lines.append(f"🎯 {_name(who)}: {' · '.join(parts)}")
    apart = (happened.SaveRepeated, happened.TurnLost, happened.RuleFailed)
    return lines + [
        line for each in told if isinstance(each, apart) for line in _alone(each, reader)
    ]


def _sum_of(
    who: Combatant, theirs: list[FightEvent], reader: _Reader, *, naming: bool
) -> list[str]:
    results = [each for each in theirs if isinstance(each, Resolved)]
    parts = []
    if made := [each for each in results if each.cause == "action"]:
        outcomes = Counter(each.outcome for each in made if len(each.move.kind.outcomes) > 1)
        told = ", ".join(f"{count} × {plain(name)}" for name, count in outcomes.items())
        attacks = sum(each.move.is_attack for each in made)
        deeds = [counted(attacks, "attack")] * bool(attacks)
        deeds += dict.fromkeys(plain(each.move.name) for each in made if not each.move.is_attack)
        others = [each.actor for each in made if each.actor is not who]
        by = f" by {names_of(others, plain)}" if naming and others else ""
        parts.append(f"{listed(deeds)}{by}" + f" ({told})" * bool(told))
    parts += [
        f"{plain(each.move.name)}: {plain(each.outcome)}"
        for each in results
        if each.cause == "trigger" and each.outcome and (who.is_player or each.move.is_attack)
    ]
    taken = sum(each.taken for each in theirs if isinstance(each, happened.Harmed))
    if taken and reader.sees(who):
        parts.append(f"**{taken}** damage")
    moves = [each for each in theirs if isinstance(each, happened.TracksMoved)]
    tracks = {name: track for each in moves for name, track in each.tracks.items()}
    states = (happened.ConditionGiven, happened.ConditionEnded, happened.Fell, happened.Rose)
    rest = [
        *(each for each in theirs if isinstance(each, happened.Healed)),
        happened.TracksMoved(who, tracks),
        *(each for each in theirs if isinstance(each, states)),
    ]
    return parts + list(dict.fromkeys(part for event in rest for part in _parts(event, reader)))


def battery(carried: Carried) -> str:
    full = carried.weapon.battery
    cells = "▰" * carried.charges + "▱" * (full - carried.charges) + " " if full <= 10 else ""
    return f"🔋 {cells}{carried.charges}/{full}" if full else ""


def eye_lines(tests: Sequence[Check], *, with_rolls: bool = True) -> list[str]:
    return [
        f"👁️ {eye.title()} eye {'unharmed' if test.passed else '**blinded**'}"
        + f": rolled {test.roll} against {test.chance}" * with_rolls
        for eye, test in zip(EYES, tests, strict=False)
    ]


@dataclass(slots=True)
class _Price(FightEvent):
    """What `who` has left after paying for the result that it is told with."""

    tracks: dict[str, Track]


def _paragraphs(events: Sequence[FightEvent]) -> list[list[FightEvent]]:
    """Group each result with the events of its landing, and its price. A battery is told last."""
    paragraphs: list[list[FightEvent]] = []
    prices: dict[Combatant, _Price] = {}
    in_order = sorted(events, key=lambda event: isinstance(event, Discharged))
    fallen = {event.who for event in events if isinstance(event, happened.Fell)}
    in_order = [
        replace(event, looks="")
        if isinstance(event, happened.TracksMoved) and event.who in fallen
        else event
        for event in in_order
    ]
    for before, event in zip([None, *in_order], in_order, strict=False):
        if isinstance(before, happened.Paid) and isinstance(event, happened.TracksMoved):
            left = prices[event.who].tracks if event.who in prices else {}
            prices[event.who] = _Price(event.who, left | event.tracks, secret=event.secret)
        elif paragraphs and _goes_on(paragraphs[-1][0], event):
            paragraphs[-1].append(event)
        else:
            paragraphs.append([event])
            if isinstance(event, Resolved) and event.move.action.costs and event.actor in prices:
                paragraphs[-1].append(prices.pop(event.actor))
    return paragraphs + [[price] for price in prices.values()]


def _goes_on(first: FightEvent, event: FightEvent) -> bool:
    is_landing = isinstance(first, _LEADING + _OF_A_LANDING) and isinstance(event, _OF_A_LANDING)
    is_alike = (first.who, first.secret) == (event.who, event.secret)
    return is_landing and is_alike and not (_ran_out(event) or _ran_out(first))


def _ran_out(event: FightEvent) -> bool:
    return isinstance(event, happened.ConditionEnded) and event.how == "ran out"


def _lines(paragraph: list[FightEvent], reader: _Reader) -> list[str]:
    first, name = paragraph[0], _name(paragraph[0].who)
    if not isinstance(first, (*_LEADING, *_OF_A_LANDING, _Price)) or _ran_out(first):
        return _alone(first, reader)
    if isinstance(first, Resolved) and first.cause == "ruling":
        return _ruling(first, paragraph[1:], reader)
    if isinstance(first, Resolved):
        return _result(first, paragraph[1:], reader)
    parts = [part for event in paragraph for part in _parts(event, reader)]
    if isinstance(first, happened.Answered):
        start = f"💥 {name}, from the highest die" if first.is_highest else f"✅ {name}"
        told = f"{start}: {' · '.join(parts) or 'takes it'}"
        return [told, *_working(first.steps, first.actor or first.who, first.who, reader)]
    if isinstance(first, happened.Amended):
        return [" · ".join([f"✏️ Amended: {name}", *parts])]
    if isinstance(first, happened.Rested):
        return [f"{name}: {', '.join(parts) or 'rested'}"]
    start = "" if isinstance(first, happened.Fell | happened.Rose) else f"{name}: "
    return [f"{start}{' · '.join(parts)}"] if parts else []


def _result(event: Resolved, landing: list[FightEvent], reader: _Reader) -> list[str]:
    """An automatic rule takes one line, with its dice in brackets."""
    paid = [part for each in landing if isinstance(each, _Price) for part in _parts(each, reader)]
    landed = (each for each in landing if not isinstance(each, _Price))
    parts, heading = (
        [part for each in landed for part in _parts(each, reader)],
        _heading(event, reader),
    )
    lines = [" · ".join([f"🎯 {heading}", *paid])] if event.place == 1 else []
    kind = event.move.kind
    is_foregone = (
        event.cause == "trigger" and len(kind.outcomes) == 1 and parts and not event.detail
    )
    if kind.name and event.outcome and not (is_foregone or _is_foiled(event, landing)):
        detail = f" ({plain(event.detail)})" if event.detail else ""
        parts.insert(0, bold(event.outcome) + detail)
    start = _name(event.who) if event.place else heading
    line = f"{_mark(event)} {' · '.join(filter(None, [start, *parts, *paid * (not event.place)]))}"
    steps = event.deciding + event.amounts
    working = _working(steps, event.actor, event.who, reader, always=event.move.is_check)
    bare = [each.removeprefix("-# ") for each in working]
    if event.cause == "trigger" and not event.move.is_attack:
        return [*lines, " ".join([line, *(f"({each})" for each in bare)])]
    # A check's total may be all that there is to tell.
    return [*lines, line, *(bare if event.move.is_check else working)]


def _is_foiled(event: Resolved, landing: list[FightEvent]) -> bool:
    """Return whether a reaction has worked, where “Fails”, of its save, would read as if not."""
    is_reaction = REACTION in event.move.budget and event.move.kind.roller == "target"
    given = (each for each in landing if isinstance(each, happened.ConditionGiven))
    return is_reaction and any(each.ends_with_this_turn for each in given)


def _mark(event: Resolved) -> str:
    if event.cause == "follow-up":
        return "↳"
    if event.cause == "trigger" and not event.place:
        return "⚙️"
    if event.move.is_hostile:
        return _MARKS[event.grade]
    return "💚" if event.move.heals else "🎲" if event.move.kind.name else "✨"


def _heading(event: Resolved, reader: _Reader) -> str:
    actor, move = event.actor, event.move
    if event.cause == "follow-up":
        save = re.fullmatch(r"target\.(\w+)_save", move.action.values.get("save", ""))
        return plain(f"{save[1]} save" if save else move.kind.name.capitalize())
    heading = f"{_name(actor)}: {plain(move.name)}" if actor.name else plain(move.name)
    if not event.place and event.who is not actor and event.who.name:
        heading += f" → {_name(event.who)}"
    # A packed group adds the attacker's own skill.
    has_numbers = reader.is_gm or not actor.is_secret
    notes = [*event.remarks]
    notes += [f"{part.value:+} {part.name}" if has_numbers else part.name for part in event.bonuses]
    notes += [f"{part.value:+} damage, {part.name}" for part in event.extras]
    notes += ["advantage" if event.edge > 0 else "disadvantage"] * bool(event.edge)
    return f"{heading} ({plain('; '.join(notes))})" if notes else heading


def _ruling(event: Resolved, landing: list[FightEvent], reader: _Reader) -> list[str]:
    who, rolled = event.who, [step for step in event.amounts if step.has_dice]
    working = f" ({plain(rolled[0].working)})" if rolled else ""
    effect, others, states = plain(event.outcome) or "takes 0 damage", [], []
    for each in landing:
        if isinstance(each, happened.Harmed):
            effect = " ".join(["takes", str(each.taken), *map(plain, each.types), "damage"])
            others += _parts(each, reader)[1:]
        elif isinstance(each, happened.Healed):
            effect = f"heals {each.amount}"
        elif isinstance(each, happened.Fell | happened.Rose):
            states += [f"{part}." for part in _parts(each, reader)]
        else:
            others += _parts(each, reader)
    if not reader.sees(who):
        return states
    effect = "heals 0" if event.move.heals and effect.startswith("takes") else effect
    told = f"{'💚' if event.move.heals else '💥'} {_name(who)} {effect}{working}"
    return [f"{told}: {' · '.join(others)}." if others else f"{told}.", *states]


def _working(
    steps: Sequence[WorkingStep],
    actor: Combatant,
    target: Combatant,
    reader: _Reader,
    *,
    always: bool = False,
) -> list[str]:
    """Return the line of arithmetic, without whatever would give an NPC's numbers away."""
    shown = []
    for step in steps:
        if reader.is_gm or not _gives_away(step, actor, target):
            shown.append(str(step))
        else:
            reader.withheld |= step.has_dice
    is_told = shown and (always or reader.reads_workings)
    return [subtext(plain(clip(" · ".join(shown), 400)))] if is_told else []


def _gives_away(step: WorkingStep, actor: Combatant, target: Combatant) -> bool:
    if actor.is_secret or ("actor track" in step.reveals and not actor.is_open):
        return True
    if "target" not in step.reveals or target.is_open:
        return False
    return target.is_secret or "target track" in step.reveals or not step.working


def _name(who: Combatant) -> str:
    return bold(who.label) if who.name else ""


def _length(given: happened.ConditionGiven) -> str:
    condition, counted_by, words = given.condition, given.counted_by, []
    if given.ends_with_this_turn:
        words.append("until the end of this turn")
    elif counted_by or condition.at_start:
        whose = "their" if counted_by is None else f"{_name(counted_by)}'s"
        whose += " next" * (condition.rounds == 1 or counted_by is None)
        whose = "a" if counted_by and counted_by.hidden else whose
        turn = f"the {'start' if condition.at_start else 'end'} of {whose} turn"
        words.append(
            f"until {turn}"
            if condition.rounds == 1
            else f"for {condition.rounds} rounds, to {turn}"
        )
    elif condition.rounds:
        words.append(f"for {_span(condition.rounds, condition.in_minutes)}")
    if condition.save:
        words.append("until saved")
    return f" {' or '.join(words)}".rstrip()


def _span(rounds: int, in_minutes: bool) -> str:
    for unit, length in (("hour", ROUNDS_AN_HOUR), ("minute", ROUNDS_A_MINUTE)):
        if in_minutes and not rounds % length:
            return counted(rounds // length, unit)
    return counted(rounds, "round")


@singledispatch
def _parts(event: FightEvent, reader: _Reader) -> list[str]:
    """Return the phrases for an event that is told on the line of a result."""
    return []


@_parts.register
def _(event: happened.Harmed, reader: _Reader) -> list[str]:
    if not reader.sees(event.who):
        return []
    if event.taken == event.dealt:
        return [f"**{event.taken}** damage"]
    cause = "vulnerability" if event.taken > event.dealt else "resistance"
    cause = "immunity" if not event.taken and event.dealt > 1 else cause
    return [f"**{event.taken}** damage", f"{event.dealt} before {cause}"]


@_parts.register
def _(event: happened.Healed, reader: _Reader) -> list[str]:
    return [f"heals **{event.amount}**"] if reader.sees(event.who) else []


@_parts.register
def _(event: happened.Withheld, reader: _Reader) -> list[str]:
    blow, parts = event.held.blow, []
    if event.shows_amount and (blow.harm or blow.heal) and reader.sees(event.who):
        taken = sum(harm_by_type(event.who, blow).values())
        parts.append(f"heals **{blow.heal}**" if blow.heal else f"**{taken}** damage")
    return parts + [plain(held.label) for held in blow.gives if event.shows_amount]


@_parts.register
def _(event: happened.TracksMoved, reader: _Reader) -> list[str]:
    points = [f"{track} {plain(track_name(name))}" for name, track in event.tracks.items()]
    if event.temporary is not None:
        points.append(f"{event.temporary} temporary")
    if event.uncounted:
        points.append(f"not counted, as they have no {plain(event.uncounted)}")
    if reader.knows(event.who) or (event.uncounted and reader.sees(event.who)):
        return [", ".join(points)] if points else []
    return [event.looks] if event.looks and reader.sees(event.who) else []


@_parts.register
def _(event: _Price, reader: _Reader) -> list[str]:
    return [
        f"{track} {plain(track_name(name))} left"
        for name, track in event.tracks.items()
        if reader.knows(event.who) and is_worth_counting(event.who, name)
    ]


@_parts.register
def _(event: happened.Gathered, reader: _Reader) -> list[str]:
    place = "the highest so far" if event.is_highest else "not the highest"
    return [f"{event.harm}, {place}" if reader.sees(event.who) else "made together"]


@_parts.register
def _(event: happened.BeyondHealing, reader: _Reader) -> list[str]:
    return ["beyond healing"]


@_parts.register
def _(event: happened.ConditionGiven, reader: _Reader) -> list[str]:
    told = plain(event.condition.label) + _length(event)
    return [f"{told} (a label, which changes no roll)" if event.is_label else told]


@_parts.register
def _(event: happened.ConditionStopped, reader: _Reader) -> list[str]:
    return [f"immune to {plain(event.name)}"]


@_parts.register
def _(event: happened.ConditionEnded, reader: _Reader) -> list[str]:
    return [f"{'now' if event.how == 'lowered' else 'no longer'} {plain(event.name)}"]


@_parts.register
def _(event: happened.Fell | happened.Rose, reader: _Reader) -> list[str]:
    if not (event.who.number or reader.sees(event.who)):
        return []
    return [f"{_name(event.who)} is {'down' if isinstance(event, happened.Fell) else 'up again'}"]


@_parts.register
def _(event: happened.Amended, reader: _Reader) -> list[str]:
    return ["no effect"] if event.to_nothing else []


@_parts.register
def _(event: happened.Rested, reader: _Reader) -> list[str]:
    parts = [
        f"{plain(track_name(name))} {event.before[name]} → {track}"
        for name, track in event.after.items()
        if track != event.before[name]
    ]
    parts += [f"rolled {' + '.join(map(str, event.rolls))}"] * bool(event.rolls)
    return parts if reader.knows(event.who) else []


def _alone(event: FightEvent, reader: _Reader) -> list[str]:
    """Return the lines for an event that is part of no result."""
    name = _name(event.who)
    match event:
        case happened.ConditionEnded():
            return [f"⌛ {plain(event.name)} ends on {name}."]
        case happened.SaveRepeated():
            return [_save_line(event, reader)]
        case happened.RechargeRolled():
            what = plain(event.track.removesuffix("_uses").replace("_", " "))
            verb = "recharges" if event.face >= event.needed else "does not recharge"
            return [f"🎲 {name}'s {what} {verb} (d6 \\[{event.face}\\], needing {event.needed})."]
        case happened.Overstepped():
            return [f"⚠️ That was {event.how} for {name}."]
        case happened.TurnLost():
            return [f"💫 {name} loses the turn."]
        case happened.RuleFailed():
            return [f"⚠️ {name}: {plain(event.rule)} was left out. {plain(event.reason)}"]
    return _notices(event) or _kit_lines(event, reader)


def _notices(event: FightEvent) -> list[str]:
    name = _name(event.who)
    match event:
        case happened.Reminded():
            return [f"📌 {name}: {plain(reminder)}" for reminder in event.reminders]
        case Company():
            return [event.line]
        case happened.RestMissed():
            return [f"{name} is in no state to recover."]
        case happened.Abandoned():
            return ["⚠️ What waited for an answer can no longer be played, and nothing is spent."]
    return []


def _save_line(event: happened.SaveRepeated, reader: _Reader) -> str:
    verb = "shakes off" if event.passed else "fails to shake off"
    steps = event.steps
    if not (reader.is_gm or event.is_giver_known):  # The DC is a secret NPC's.
        steps = tuple(step for step in steps if step.has_dice and "actor" not in step.reveals)
    working = "".join(_working(steps, event.who, event.who, reader)).removeprefix("-# ")
    other = ", but has it from another source too" * (event.passed and event.lingers)
    told = f"🎲 {_name(event.who)} {verb} {plain(event.name)}"
    return f"{told} ({working}){other}." if working else f"{told}{other}."


def _kit_lines(event: FightEvent, reader: _Reader) -> list[str]:
    match event:
        case SuitRuined():
            return [f"🧑‍🚀 {_name(event.who)}'s space suit is **ruined**."]
        case EyesTested():
            return eye_lines(event.tests, with_rolls=reader.sees(event.who))
        case Discharged() if event.carried.weapon.battery:
            return [battery(event.carried)]
    return []
