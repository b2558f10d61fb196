"""What the board offers whoever is up: their actions with their chances, targets and choices."""

from bot.cogs.initiative import choices
from bot.cogs.initiative.action_menu import action_row, casting
from bot.cogs.initiative.naming import handle_of
from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, Row, button, menu, option
from bot.core.text import counted, listed
from rules.combat import hordes, legal
from rules.combat.budget import Moves
from rules.combat.decisions import Act
from rules.combat.order import horde_of
from rules.combat.state import Aim, Combatant, Tracker
from rules.kit.maneuvers import STANDARD_MANEUVERS
from rules.kit.tactics import largest_die
from rules.rulebooks.compiled import Move
from storage.features.combat import StoredFight

# Their handlers post boards, so they are in modules that import this one.
AIM: Action[[int]] = Action("initiative.aim")
CHOOSE: Action[[int]] = Action("initiative.choose")
ALL_ACT: Action[[int, bool]] = Action("initiative.all", plays=True)

_FRIENDS_SHOWN = 10


def offer(stored: StoredFight, *, in_private: bool = False) -> tuple[list[Row], Row]:
    """Return up to three rows, and the buttons for a horde.

    An NPC's spells are offered only `in_private`, and then nothing else is.
    """
    fight, tracker = stored.fight, stored.tracker
    actor, revision = tracker.acting, tracker.revision
    acts = [Act(actor, moves) for moves in legal.in_reach(fight, actor)] if actor else []
    has_secrets = not in_private and any(map(_is_secret, acts))
    acts = [act for act in acts if _is_secret(act) == in_private]
    if not (actor and (acts or has_secrets)):
        return [action_row(stored, [], [], has_secrets=False)] * (not in_private), []
    foes, horde = legal.foes_of(fight, actor), horde_of(tracker, actor)
    in_hand = casting(stored, acts)
    near = (
        [
            each
            for each in tracker.seen()
            if any(legal.is_in_reach(fight, actor, act.moves, [each]) for act in in_hand or acts)
        ]
        if tracker.ground
        else tracker.seen()
    )
    foes = [foe for foe in foes if foe in near] if tracker.ground else foes
    picked = choices.picked_targets(tracker)
    usual = legal.usual_targets(fight, actor, in_hand[0].moves[0]) if in_hand else foes[:1]
    moves = [act.moves[0] for act in in_hand or acts]
    most = max((most_targets(act.moves) for act in in_hand or acts), default=1)
    rows = [
        action_row(stored, acts, foes, has_secrets=has_secrets),
        _target_menu(tracker, near or [actor], picked or usual, foes, most),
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


def _is_secret(act: Act) -> bool:
    is_spell = act.moves[0].action.level is not None
    return is_spell and not (act.actor.owner_user_id or act.actor.is_open)


def most_targets(moves: Moves) -> int:
    """Return how many a menu lets someone pick. Who is caught in an area is theirs to judge."""
    action = moves[0].action
    return MENU_LIMIT if action.area else len(moves) * action.darts


def _target_menu(
    tracker: Tracker,
    near: list[Combatant],
    aimed: list[Combatant],
    foes: list[Combatant],
    most: int,
) -> Row:
    standing, picked = set(foes), choices.picked_targets(tracker)
    actor, others = tracker.acting, [each for each in near if each not in standing]
    others.sort(key=lambda each: (each is not actor, each.owner_user_id is None and each.is_down))
    room = max(MENU_LIMIT - len(others), MENU_LIMIT - _FRIENDS_SHOWN)
    options = [
        option(
            each.name,
            handle_of(each.name),
            _whereabouts(tracker, each),
            chosen=each in picked[:most],
        )
        for each in [*foes[:room], *others][:MENU_LIMIT]
    ]
    names = listed([each.name for each in aimed]) or "nobody yet"
    return [menu(f"Target: {names}", AIM.id(tracker.revision), options, fewest=0, most=most)]


def _whereabouts(tracker: Tracker, combatant: Combatant) -> str:
    zone = tracker.ground.zones[combatant.zone].name if tracker.ground else ""
    return " · ".join(filter(None, (zone, _health(combatant))))


def _health(combatant: Combatant) -> str:
    if combatant.is_down:
        return "down"
    if combatant.points is None or combatant.is_secret:
        return ""
    return str(combatant.points_in_force) if combatant.is_open else combatant.looks


def _choice_menu(
    stored: StoredFight, actor: Combatant, moves: list[Move], *, is_horde: bool
) -> Row:
    kinds, tracker = {move.kind for move in moves}, stored.tracker
    uses = frozenset().union(*(kind.uses for kind in kinds))
    labels: dict[str, str] = {}
    if is_horde:
        labels |= {
            choices.SPREAD: "All attack: spread out",
            choices.RANDOM: "All attack: at random",
        }
    elif any(kind.together for kind in kinds):
        labels[choices.TOGETHER] = "Attack together with the next ally"
    if legal.reads_movement(actor) and not tracker.ground:
        labels[choices.MOVED] = "Has just moved up to the target"
    if dice := stored.momentum(actor):
        labels[choices.UNLEASH] = f"Unleash {counted(dice, 'die', 'dice')} of momentum"
    if "edge" in uses:
        labels |= {edge: edge for edge in choices.EDGES}
    if "modifier" in uses:
        step = 10 if any(largest_die(kind) == 100 for kind in kinds) else 1
        labels |= {f"{size * step:+}": f"{size * step:+}" for size in (1, 2, 4, -1, -2, -4)}
    if any(kind.harms for kind in kinds):
        labels |= {name: f"Maneuver: {name}" for name in STANDARD_MANEUVERS}
    made = (tracker.aim or Aim()).choices
    options = [option(label, value, chosen=value in made) for value, label in labels.items()]
    options = options[:MENU_LIMIT]
    prompt = "Advantage and more…" if "edge" in uses else "Modifier or maneuver…"
    return [menu(prompt, CHOOSE.id(tracker.revision), options, fewest=0, most=6)] if options else []
