"""The arithmetic of an exchange. The referee rolls through it and the odds count through it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.clash.decisions import Answer, Declare
from rules.clash.heroes import Form, Hero
from rules.clash.house_rules import HouseRules
from rules.clash.powers import bonus_expression
from rules.clash.state import Fighter
from rules.randomness import Dice, open_ended

KNACK_BONUS = 2
SCENERY_DIE = 4
MOMENTUM_DIE = 6
GRAZE_DAMAGE = 1


@dataclass(frozen=True, slots=True)
class Bonus:
    """Something added to a trait roll: plain dice, a flat number or a power's expression."""

    label: str
    count: int = 0
    sides: int = 0
    flat: int = 0
    expression: str = ""
    is_momentum: bool = False


@dataclass(frozen=True, slots=True)
class RolledBonus:
    bonus: Bonus
    faces: tuple[int, ...]
    total: int


@dataclass(frozen=True, slots=True)
class TraitRoll:
    trait: str | None
    sides: int
    chains: tuple[list[int], list[int]]
    """The faces of each of the two open-ended dice."""
    bonuses: tuple[RolledBonus, ...]

    @property
    def high(self) -> int:
        return max(map(sum, self.chains))

    @property
    def low(self) -> int:
        return min(map(sum, self.chains))

    @property
    def extra(self) -> int:
        return sum(rolled.total for rolled in self.bonuses)

    @property
    def total(self) -> int:
        """Before any form has its say."""
        return self.high + self.extra


def effort_bonuses(hero: Hero, effort: Declare | Answer) -> list[Bonus]:
    """What either side can add: knacks and an external trait."""
    bonuses = []
    if effort.knacks:
        known = hero.knacks_of(effort.trait)
        label = " and ".join(known) if effort.knacks == len(known) <= 2 else "knacks"
        bonuses.append(Bonus(label, flat=KNACK_BONUS * effort.knacks))
    if effort.external is not None:
        bonuses.append(Bonus(effort.external, 1, hero.external[effort.external]))
    return bonuses


def attack_bonuses(attacker: Fighter, declared: Declare) -> list[Bonus]:
    """In the order in which their dice are rolled."""
    bonuses = effort_bonuses(attacker.hero, declared)
    if declared.scenery:
        bonuses.append(Bonus("scenery", 1, SCENERY_DIE))
    if declared.unleash and (pool := attacker.momentum + declared.buy):
        bonuses.append(momentum_bonus(pool))
    if power := attacker.hero.power(declared.power):
        bonuses.append(Bonus(power.name, expression=power.bonus))
    return bonuses


def momentum_bonus(pool: int) -> Bonus:
    return Bonus("momentum", pool, MOMENTUM_DIE, is_momentum=True)


def roll_extra(bonus: Bonus, dice: Dice) -> RolledBonus:
    if bonus.expression:
        roll = bonus_expression(bonus.expression).roll(dice)
        return RolledBonus(bonus, roll.faces, roll.total)
    faces = tuple(dice.roll(bonus.sides) for _ in range(bonus.count))
    return RolledBonus(bonus, faces, bonus.flat + sum(faces))


def roll_trait(trait: str | None, sides: int, bonuses: Sequence[Bonus], dice: Dice) -> TraitRoll:
    chains = open_ended(dice, sides), open_ended(dice, sides)
    return TraitRoll(trait, sides, chains, tuple(roll_extra(bonus, dice) for bonus in bonuses))


def roll_answer(hero: Hero, answer: Answer, dice: Dice) -> TraitRoll:
    return roll_trait(answer.trait, hero.die(answer.trait), effort_bonuses(hero, answer), dice)


def counted(form: Form | None, low: int, high: int, defenders_high: int) -> int:
    """What the attacker's two trait dice are worth."""
    return high + low if form == "brute" and low > defenders_high else high


def grazes(form: Form | None, low: int, defenders_low: int) -> bool:
    """Whether an attack hurts even if it fails."""
    return form == "speedy" and low > defenders_low


def damage_dealt(rules: HouseRules, deadly: bool, margin: int, defence: int) -> int:
    if margin <= 0:
        return 0
    if rules.damage == "doubling":
        return ((defence + margin) // defence).bit_length()
    return 1 + margin // margin_per_damage(rules, deadly)


def margin_per_damage(rules: HouseRules, deadly: bool) -> int:
    return 4 if deadly and rules.deadly_weapons else 5


def momentum_gained(rules: HouseRules, margin: int) -> int:
    return max(margin, 1 if rules.minimum_momentum else 0)


@dataclass(frozen=True, slots=True)
class RollOff:
    """Two trait rolls with no form and no damage. A tie goes to the resistance."""

    effort: TraitRoll
    resistance: TraitRoll

    @property
    def won(self) -> bool:
        return self.effort.total > self.resistance.total


def roll_off(hero: Hero, effort: Answer, resisting_die: int, dice: Dice) -> RollOff:
    """Against an opposing force, or against the hold of a foe."""
    return RollOff(roll_answer(hero, effort, dice), roll_trait(None, resisting_die, (), dice))
