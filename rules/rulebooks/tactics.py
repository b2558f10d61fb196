"""What a side's tactic, which is written for percentile dice, does to a rulebook's action."""

from rules.dice.formulas import parts_of
from rules.dice.pool import Pool
from rules.kit.percentile import Part
from rules.kit.playbook import Tactic
from rules.kit.tactics import AttackKind, chance_parts
from rules.rulebooks.model import Kind, Rulebook
from rules.rulebooks.sheet import Action, Sheet, look_up, stat_key
from rules.rulebooks.typed_attacks import value_as_dice

_POINTS_IN_A_STEP = {100: 1, 20: 5}


def attack_kind(action: Action) -> AttackKind:
    is_ranged = (look_up(action.values, "ranged") or "0") != "0"
    return (
        "shot" if is_ranged or stat_key(look_up(action.values, "skill") or "") == "bs" else "melee"
    )


def largest_die(kind: Kind) -> int:
    formulas = [it.formula for it in kind.rolls.values()]
    formulas += [it.when for it in kind.outcomes if it.when is not None]
    parts = (it for formula in formulas for it in parts_of(formula))
    return max((it.die.faces[-1] for it in parts if isinstance(it, Pool)), default=0)


def tactic_parts(
    book: Rulebook, action: Action, actor: Sheet, ours: Tactic | None, theirs: Tactic | None
) -> list[Part]:
    """Modifiers for an attack. Five points are 1 on a d20, and ten are 1 on other dice."""
    kind = book.kind_of(action)
    if not (ours or theirs) or stat_key(kind.name) != "attack" or "modifier" not in kind.uses:
        return []
    typed = value_as_dice(book, action, actor, "skill")
    skill = int(typed) if typed.isdecimal() else 0
    sides = largest_die(kind)
    _, *parts = chance_parts(skill, attack_kind(action), ours, theirs)
    scaled = (Part(it.name, int(it.value / _POINTS_IN_A_STEP.get(sides, 10))) for it in parts)
    return [it for it in scaled if it.value]
