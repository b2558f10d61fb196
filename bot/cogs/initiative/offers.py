"""What the board offers whoever is up: their actions with their chances, targets and choices."""

from collections import Counter
from dataclasses import dataclass

from bot.cogs.initiative.tracker_edit import handle_of
from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, ROW_LENGTH, Row, button, menu, option
from bot.core.text import clip, counted, listed
from bot.fight_host.settings import ODDS
from rules.combat import hordes, legal
from rules.combat.budget import Moves
from rules.combat.decisions import Act
from rules.combat.odds import chance_to_land
from rules.combat.order import horde_of
from rules.combat.state import Aim, Combatant, Tracker
from rules.kit.attacks import percentile_kind
from rules.kit.maneuvering import TypedAttack
from rules.kit.maneuvers import STANDARD_MANEUVERS
from rules.kit.tactics import largest_die
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move
from storage.features.combat import StoredFight

# Their handlers post boards, so they are in modules that import this one.
ACT: Action[[int, str]] = Action("initiative.act")
PICK_ACTION: Action[[int]] = Action("initiative.pick_action")
AIM: Action[[int]] = Action("initiative.aim")
CHOOSE: Action[[int]] = Action("initiative.choose")
ALL_ACT: Action[[int, bool]] = Action("initiative.all")
ASK_SHOT: Action[[int, str]] = Action("initiative.ask_shot")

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
        maneuvers = [choice for choice in picked if choice in STANDARD_MANEUVERS]
        if len(maneuvers) > 1:
            raise Refusal("Pick one maneuver at most.")
        return cls(
            sum(int(choice) for choice in picked if choice[0] in "+-" and choice[1:].isdecimal()),
            sum(_EDGES.get(choice, 0) for choice in picked),
            "".join(maneuvers),
            _UNLEASH in picked,
            _SPREAD in picked,
            _RANDOM in picked,
        )

    @classmethod
    def on_board(cls, tracker: Tracker) -> "Choices":
        return cls.read(tracker.aim.choices if tracker.aim else [])


def picked_targets(tracker: Tracker) -> list[Combatant]:
    found = map(tracker.combatants.get, tracker.aim.targets if tracker.aim else ())
    return [target for target in found if target and not target.hidden]


def name_of(moves: Moves) -> str:
    """Name an action, or a routine: “2 × Longsword”, or “Routine: Bite, 2 Claw”."""
    counts = Counter(move.name for move in moves)
    if len(counts) == 1:
        return moves[0].name if len(moves) == 1 else f"{len(moves)} × {moves[0].name}"
    names = (name if count == 1 else f"{count} {name}" for name, count in counts.items())
    return f"Routine: {', '.join(names)}"


def is_gun(stored: StoredFight, actor: Combatant, move: Move) -> bool:
    carried = stored.armoury.in_hand(stored.fight, actor).weapons
    return (
        move.kind is percentile_kind()
        and any(gun.name == move.name for gun in carried)
        and "shot" in move.action.tags
    )


def offer(stored: StoredFight) -> tuple[list[Row], Row]:
    """Return up to three rows, and the buttons for a horde."""
    fight, tracker = stored.fight, stored.tracker
    acts = [decision for decision in legal.legal(fight) if isinstance(decision, Act)]
    if not acts:
        return [], []
    actor, revision = acts[0].actor, tracker.revision
    picked, foes = picked_targets(tracker), legal.foes_of(fight, actor)
    horde, moves = horde_of(tracker, actor), [move for act in acts for move in act.moves]
    reach = max(MENU_LIMIT if act.moves[0].action.area else len(act.moves) for act in acts)
    rows = [
        _action_row(stored, acts[:MENU_LIMIT], picked, foes),
        _target_menu(tracker, actor, picked, foes, reach),
        _choice_menu(stored, actor, moves, is_horde=len(horde) > 1),
    ]
    if len(horde) == 1:
        return rows, []
    can_attack = hordes.attack_of(fight, actor) is not None
    return rows, [
        button(
            f"All {len(horde)} attack",
            ALL_ACT.id(revision, True),
            "danger",
            disabled=not can_attack,
        ),
        button("All pass", ALL_ACT.id(revision, False)),
    ]


def _action_row(
    stored: StoredFight, acts: list[Act], picked: list[Combatant], foes: list[Combatant]
) -> Row:
    revision, buttons, options = stored.tracker.revision, [], {}
    for index, act in enumerate(acts):
        move, name = act.moves[0], name_of(act.moves)
        label, handle = clip(name, 60), handle_of(name)
        if not (picked or move.is_hostile):
            label += " (self)"
        elif index < 2 * ROW_LENGTH and len(set(act.moves)) == 1:
            label += _chance(stored, act, picked or foes)
        if is_gun(stored, act.actor, move):
            label, control, value = f"{label}…", ASK_SHOT.id(revision, handle), f"gun {handle}"
        else:
            control, value = ACT.id(revision, handle), handle
        if value not in options:
            options[value] = option(label, value)
            buttons.append(button(label, control, "danger" if move.is_hostile else "success"))
    if len(buttons) > ROW_LENGTH:
        return [menu("Act…", PICK_ACTION.id(revision), list(options.values()))]
    return buttons


def _chance(stored: StoredFight, act: Act, targets: list[Combatant]) -> str:
    """Return the chance for a button, which everyone can read. A gun's is at short range."""
    if not (targets and ODDS.of(stored.game) and act.actor.is_open) or targets[0].is_secret:
        return ""
    choices = Choices.on_board(stored.tracker)
    act.modifier, act.edge = choices.modifier, choices.edge
    if (chance := chance_to_land(stored.fight, act, targets[0])) is None:
        return ""
    if 1e-9 < chance < 1 - 1e-9:  # Only a certainty is shown as 0% or 100%.
        chance = min(max(chance, 0.01), 0.99)
    return f" {chance:.0%}"


def _target_menu(
    tracker: Tracker, actor: Combatant, picked: list[Combatant], foes: list[Combatant], most: int
) -> Row:
    standing = set(foes)
    others = [each for each in tracker.seen() if each not in standing]
    others.sort(key=lambda each: (each is not actor, each.owner_user_id is None and each.is_down))
    room = max(MENU_LIMIT - len(others), MENU_LIMIT - _FRIENDS_SHOWN)
    options = [
        option(each.name, handle_of(each.name), _health(each), chosen=each in picked[:most])
        for each in [*foes[:room], *others][:MENU_LIMIT]
    ]
    names = listed([each.name for each in picked or foes[:1]]) or "nobody yet"
    return [menu(f"Target: {names}", AIM.id(tracker.revision), options, fewest=0, most=most)]


def _health(combatant: Combatant) -> str:
    if combatant.is_down:
        return "down"
    if combatant.points is None or combatant.is_secret:
        return ""
    return str(combatant.points) if combatant.is_open else combatant.looks


def _choice_menu(
    stored: StoredFight, actor: Combatant, moves: list[Move], *, is_horde: bool
) -> Row:
    kinds, tracker = {move.kind for move in moves}, stored.tracker
    uses = frozenset().union(*(kind.uses for kind in kinds))
    labels: dict[str, str] = {}
    if is_horde:
        labels |= {_SPREAD: "All attack: spread out", _RANDOM: "All attack: at random"}
    if dice := stored.momentum(actor):
        labels[_UNLEASH] = f"Unleash {counted(dice, 'die', 'dice')} of momentum"
    if "edge" in uses:
        labels |= {edge: edge for edge in _EDGES}
    if "modifier" in uses:
        step = 10 if any(largest_die(kind) == 100 for kind in kinds) else 1
        labels |= {f"{size * step:+}": f"{size * step:+}" for size in (1, 2, 4, -1, -2, -4)}
    if any(kind.harms for kind in kinds):
        labels |= {name: f"Maneuver: {name}" for name in STANDARD_MANEUVERS}
    made = (tracker.aim or Aim()).choices
    options = [option(label, value, chosen=value in made) for value, label in labels.items()]
    prompt = "Advantage and more…" if "edge" in uses else "Modifier or maneuver…"
    return [menu(prompt, CHOOSE.id(tracker.revision), options, fewest=0, most=6)] if options else []
