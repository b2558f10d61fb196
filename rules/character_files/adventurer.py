"""A fifth-edition character as any site's file gives it, with its numbers worked out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

ABILITIES = {
    "STR": "strength",
    "DEX": "dexterity",
    "CON": "constitution",
    "INT": "intelligence",
    "WIS": "wisdom",
    "CHA": "charisma",
}
SKILLS = {
    "Acrobatics": "DEX",
    "Animal Handling": "WIS",
    "Arcana": "INT",
    "Athletics": "STR",
    "Deception": "CHA",
    "History": "INT",
    "Insight": "WIS",
    "Intimidation": "CHA",
    "Investigation": "INT",
    "Medicine": "WIS",
    "Nature": "INT",
    "Perception": "WIS",
    "Performance": "CHA",
    "Persuasion": "CHA",
    "Religion": "INT",
    "Sleight of Hand": "DEX",
    "Stealth": "DEX",
    "Survival": "WIS",
}
THIEVES_TOOLS = "Thieves Tools"
COINS = {"pp": "platinum", "gp": "gold", "ep": "electrum", "sp": "silver", "cp": "copper"}
PHYSICAL_DAMAGE = ("bludgeoning", "piercing", "slashing")
MOST_CLASSES = 15
HALF_DAMAGE = r"half (?:as much|the|that) damage|half damage"
SHORT_REST, LONG_REST = "short rest", "long rest"


@dataclass(frozen=True, slots=True)
class ClassLevels:
    name: str
    level: int
    hit_die: int
    subclass: str = ""


@dataclass(frozen=True, slots=True)
class Allowance:
    """How often something can be used."""

    most: int
    refill: str = LONG_REST
    spent: int = 0


@dataclass(frozen=True, slots=True)
class CarriedWeapon:
    """Its numbers leave out Archery and Great Weapon Fighting, which the library adds."""

    name: str
    bonus: int
    dice: str
    """Empty if its damage is a plain number."""
    damage_bonus: int
    damage_type: str = ""
    base: str = ""
    """The ordinary weapon that it is a kind of."""
    magic: int = 0
    is_magical: bool = False
    two_handed_dice: str = ""
    one_handed_bonus: int = 0
    """More damage while it is held in one hand, as from Dueling."""
    extra_damage: tuple[str, ...] = ()
    """Each as in “1d6 fire”."""
    reach: int = 0
    """In feet, for one that is shot or thrown."""
    finesse: bool = False
    off_hand: bool = False


@dataclass(frozen=True, slots=True)
class MainRoll:
    """The first roll of a spell or a feature, for when the library has no entry for it."""

    kind: str
    """ "attack", "heal", or the ability that saves against it."""
    amount: str
    damage_type: str = ""
    half: bool = False
    area: bool = False
    reach: int = 0
    takes: str = ""
    """ "bonus action" or "reaction", if not an action."""
    dc: int | None = None
    """If it is not the caster's own."""
    per_slot: str = ""
    """The dice that each higher slot adds."""


@dataclass(frozen=True, slots=True)
class KnownSpell:
    name: str
    level: int = 0
    prepared: bool = True
    ability: str = ""
    """Empty for the character's usual one."""
    dc: int | None = None
    """Given by whatever grants the spell."""
    free: Allowance | None = None
    """Castings that take no slot."""
    takes_slots: bool = True
    from_item: bool = False
    """Cast from an item's charges."""
    roll: MainRoll | None = None


@dataclass(frozen=True, slots=True)
class Talent:
    """A class feature, a feat or a species' trait."""

    name: str
    uses: Allowance | None = None
    roll: MainRoll | None = None
    is_counted: bool = False
    """Whether the character's numbers have what it does for them."""


@dataclass(slots=True)
class Adventurer:
    name: str
    scores: dict[str, int]
    classes: list[ClassLevels]
    proficiency: int
    species: str = ""
    armor_class: int = 10
    hit_points: int = 1
    wounds: int = 0
    temporary: int = 0
    experience: int = 0
    hit_dice_spent: int = 0
    initiative: int = 0
    saves: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)
    training: dict[str, int] = field(default_factory=dict)
    """By ability, skill or "initiative": the halves of the proficiency bonus in its number."""
    spell_ability: str = ""
    spell_attack: int | None = None
    spell_dc: int | None = None
    slots: dict[int, Allowance] = field(default_factory=dict)
    extra_attacks: int = 0
    weapons: list[CarriedWeapon] = field(default_factory=list)
    spells: list[KnownSpell] = field(default_factory=list)
    talents: list[Talent] = field(default_factory=list)
    resists: list[str] = field(default_factory=list)
    immune: list[str] = field(default_factory=list)
    vulnerable: list[str] = field(default_factory=list)
    coins: dict[str, int] = field(default_factory=dict)
    """By the keys of `COINS`."""
    items: list[tuple[str, int]] = field(default_factory=list)
    is_revised: bool = False
    """Whether it is built with the rules of 2024."""
    warnings: list[str] = field(default_factory=list)

    @property
    def level(self) -> int:
        return sum(taken.level for taken in self.classes)

    def level_in(self, class_name: str) -> int:
        return sum(taken.level for taken in self.classes if taken.name.lower() == class_name)

    def casting_ability(self, given: Iterable[str]) -> str:
        """Return the first of these that is an ability, or else the best for spells."""
        best = max(("INT", "WIS", "CHA"), key=self.modifier)
        return next((ability for ability in given if ability in ABILITIES), best)

    def modifier(self, ability: str) -> int:
        """Return an ability's modifier, or 0 for what is no ability."""
        return (self.scores.get(ability, 10) - 10) // 2


def training_in(who: Adventurer, read: Callable[[Adventurer], dict[str, int]]) -> dict[str, int]:
    """Return `Adventurer.training`, from how each number grows with the proficiency bonus."""
    low, high = (read(replace(who, proficiency=bonus, warnings=[])) for bonus in (2, 4))
    return {name: high[name] - low[name] for name in low}


def proficiency_at(level: int) -> int:
    return 2 + max(level - 1, 0) // 4
