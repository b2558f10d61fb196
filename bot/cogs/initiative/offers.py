"""What the board offers whoever is up: their actions with their chances, targets and choices."""

from dataclasses import dataclass

from bot.cogs.initiative.tracker_edit import handle_of
from bot.core.actions import Action as Control
from bot.core.controls import MENU_LIMIT, ROW_LENGTH, Row, button, menu, option
from bot.core.text import clip, counted, listed
from bot.play.participants import Participant, Participants
from rules.initiative.order import horde_of
from rules.initiative.state import Combatant
from rules.kit.percentile import Part, total
from rules.kit.tactics import chance_parts
from rules.maneuvers import STANDARD_MANEUVERS
from rules.refusal import Refusal
from rules.rulebooks.linking import Circumstances
from rules.rulebooks.model import Kind
from rules.rulebooks.odds import chance_to_land
from rules.rulebooks.sheet import Action, stat_key
from rules.rulebooks.tactics import largest_die, tactic_parts
from rules.rulebooks.typed_attacks import TypedAttack
from rules.sides import side_key

# Their handlers post boards, so they are in modules that import this one.
ACT: Control[[int, str]] = Control("initiative.act")
PICK_ACTION: Control[[int]] = Control("initiative.pick_action")
AIM: Control[[int]] = Control("initiative.aim")
CHOOSE: Control[[int]] = Control("initiative.choose")
ALL_ACT: Control[[int, bool]] = Control("initiative.all")
ASK_SHOT: Control[[int, str]] = Control("initiative.ask_shot")

_EDGES = {"Advantage": 1, "Disadvantage": -1}
_UNLEASH, _SPREAD, _RANDOM = "unleash", "spread", "random"
_FRIENDS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Choices:
    modifier: int = 0
    edge: int = 0
    maneuver: str = ""
    unleash: bool = False
    spread: bool = False
    at_random: bool = False
    typed: TypedAttack = TypedAttack()  # noqa: RUF009

    @classmethod
    def read(cls, picked: list[str]) -> "Choices":
        maneuvers = [it for it in picked if it in STANDARD_MANEUVERS]
        if len(maneuvers) > 1:
            raise Refusal("Pick one maneuver at most.")
        return cls(
            sum(int(it) for it in picked if it[0] in "+-" and it[1:].isdecimal()),
            sum(_EDGES.get(it, 0) for it in picked),
            "".join(maneuvers),
            _UNLEASH in picked,
            _SPREAD in picked,
            _RANDOM in picked,
        )


def actions_of(people: Participants, who: Participant) -> tuple[Action, ...]:
    """An NPC with no actions of its own has the rulebook's first kind, with its defaults."""
    if people.book is None:
        return ()
    saved = people.saved_sheet(who.character_id)
    if saved and saved.actions:
        return saved.actions
    if people.weapons(who):
        return ()
    kind = next(iter(people.book.kinds.values())).name
    return (Action(kind.capitalize(), kind),)


def foes_of(people: Participants, actor: Participant) -> list[Participant]:
    """Those who stand, starting with the one last attacked. Those with no hit points come last."""
    side = actor.side
    last = actor.combatant.foe if actor.combatant else None
    standing = sorted(
        (it for it in people.tracker.seen() if not it.is_down),
        key=lambda it: (it.number != last, it.hp is None and not it.hp_hidden),
    )
    sides = {it: side_key(it) for it in {it.side for it in standing}}
    return [Participant.of(it) for it in standing if sides[it.side] != side]


def picked_targets(people: Participants) -> list[Participant]:
    found = (people.tracker.combatants.get(it) for it in people.tracker.aim.targets)
    return [Participant.of(it) for it in found if it and not it.hidden]


def usual_targets(people: Participants, actor: Participant, kind: Kind) -> list[Participant]:
    return foes_of(people, actor)[:1] if kind.is_hostile else [actor]


def modifiers(
    people: Participants, actor: Participant, action: Action, target: Participant
) -> list[Part]:
    assert people.book
    ours, theirs = people.tactic(actor), people.tactic(target)
    return (
        tactic_parts(people.book, action, people.sheet(actor), ours, theirs)
        if ours or theirs
        else []
    )


def offer(people: Participants) -> tuple[list[Row], Row]:
    """Up to three rows, and the buttons for a horde."""
    tracker, book = people.tracker, people.book
    if book is None or (acting := tracker.acting) is None:
        return [], []
    horde = horde_of(tracker, acting)
    actor, revision = Participant.of(acting), tracker.revision
    actions = [
        it for it in actions_of(people, actor) if not it.kind or stat_key(it.kind) in book.kinds
    ]
    guns = people.weapons(actor)
    if acting.is_down or not (actions or guns):
        return [], []
    picked, foes = picked_targets(people), foes_of(people, actor)
    kinds = [book.kind_of(it) for it in actions]
    is_long = len(actions) + len(guns) > ROW_LENGTH
    offered = []
    for index, (action, kind) in enumerate(zip(actions[:MENU_LIMIT], kinds, strict=False)):
        label = clip(action.name, 60)
        if not (picked or kind.is_hostile):
            label += " (self)"
        elif index < 2 * ROW_LENGTH:
            label += _chance(people, actor, action, picked or foes)
        offered.append((label, ACT.id(revision, handle_of(action.name)), handle_of(action.name)))
    gun_chance = _gun_chance(people, actor, picked or foes) if guns else ""
    offered += [
        (
            f"{it.name}{gun_chance}…",
            ASK_SHOT.id(revision, handle_of(it.name)),
            f"gun {handle_of(it.name)}",
        )
        for it in guns
    ]
    if is_long:
        options = [option(label, value) for label, _, value in offered[:MENU_LIMIT]]
        first: Row = [menu("Act…", PICK_ACTION.id(revision), options)]
    else:
        is_friendly = [not it.is_hostile for it in kinds] + [False] * len(guns)
        first = [
            button(label, custom_id, "success" if friendly else "danger")
            for (label, custom_id, _), friendly in zip(offered, is_friendly, strict=True)
        ]
    most = MENU_LIMIT if any(it.area for it in actions) else 1
    rows = [
        first,
        _target_menu(people, actor, picked, foes, most),
        _choice_menu(people, actor, kinds, is_armed=bool(guns), is_horde=len(horde) > 1),
    ]
    together = [
        button(
            f"All {len(horde)} attack",
            ALL_ACT.id(revision, True),
            "danger",
            disabled=not any(it.harms for it in kinds),
        ),
        button("All pass", ALL_ACT.id(revision, False)),
    ]
    return rows, together if len(horde) > 1 else []


def _chance(
    people: Participants, actor: Participant, action: Action, targets: list[Participant]
) -> str:
    if not targets or actor.is_secret or targets[0].is_secret or people.book is None:
        return ""
    try:
        choices = Choices.read(people.tracker.aim.choices)
        modifier = choices.modifier + total(modifiers(people, actor, action, targets[0]))
    except Refusal:  # Pressing the button will say what is wrong.
        return ""
    given = Circumstances(modifier, choices.edge)
    chance = chance_to_land(
        people.book, action, people.sheet(actor), people.sheet(targets[0]), given
    )
    if chance is None:
        return ""
    if 1e-9 < chance < 1 - 1e-9:  # Only a certainty is shown as 0% or 100%.
        chance = min(max(chance, 0.01), 0.99)
    return f" {chance:.0%}"


def _gun_chance(people: Participants, actor: Participant, targets: list[Participant]) -> str:
    """At short range."""
    skill = people.loadout(actor).skill
    if not targets or actor.is_secret or skill is None:
        return ""
    parts = chance_parts(skill, "shot", people.tactic(actor), people.tactic(targets[0]))
    return f" {min(max(total(parts) + Choices.read(people.tracker.aim.choices).modifier, 0), 100)}%"


def _target_menu(
    people: Participants,
    actor: Participant,
    picked: list[Participant],
    foes: list[Participant],
    most: int,
) -> Row:
    standing = {it.name for it in foes}
    others = [it for it in people.tracker.seen() if it.name not in standing]
    others.sort(key=lambda it: it.owner_user_id is None and it.is_down)
    others.sort(key=lambda it: it is not actor.combatant)
    room = max(MENU_LIMIT - len(others), MENU_LIMIT - _FRIENDS_SHOWN)
    shown = [*(it.combatant for it in foes[:room] if it.combatant), *others][:MENU_LIMIT]
    options = [
        option(
            it.name,
            handle_of(it.name),
            _health(it),
            chosen=it.number in people.tracker.aim.targets,
        )
        for it in shown
    ]
    names = listed([it.name for it in picked or foes[:1]]) or "nobody yet"
    return [menu(f"Target: {names}", AIM.id(people.tracker.revision), options, fewest=0, most=most)]


def _health(combatant: Combatant) -> str:
    if combatant.is_down:
        return "down"
    if combatant.hp is None or combatant.hp_hidden:
        return ""
    return f"{combatant.hp}/{combatant.max_hp}"


def _choice_menu(
    people: Participants, actor: Participant, kinds: list[Kind], *, is_armed: bool, is_horde: bool
) -> Row:
    uses = frozenset().union(*(it.uses for it in kinds))
    labels: dict[str, str] = {}
    if is_horde:
        labels |= {_SPREAD: "All attack: spread out", _RANDOM: "All attack: at random"}
    if dice := people.momentum(actor):
        labels[_UNLEASH] = f"Unleash {counted(dice, 'die', 'dice')} of momentum"
    if "edge" in uses:
        labels |= {it: it for it in _EDGES}
    if "modifier" in uses or is_armed:
        step = 10 if not kinds or any(largest_die(it) == 100 for it in kinds) else 1
        labels |= {f"{it * step:+}": f"{it * step:+}" for it in (1, 2, 4, -1, -2, -4)}
    if is_armed or any(it.harms for it in kinds):
        labels |= {it: f"Maneuver: {it}" for it in STANDARD_MANEUVERS}
    options = [
        option(label, it, chosen=it in people.tracker.aim.choices) for it, label in labels.items()
    ]
    prompt = "Advantage and more…" if "edge" in uses else "Modifier or maneuver…"
    return (
        [menu(prompt, CHOOSE.id(people.tracker.revision), options, fewest=0, most=6)]
        if options
        else []
    )
