"""Percentile attacks: the numbers that each game has set for them, and their working."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.settings import Setting
from bot.core.text import bold, clip, plain
from rules.kit.attacks import LOCATIONS, Attack, Damage, Figures, LocationTable
from rules.kit.percentile import Check, Part
from storage.engine.database import Session
from storage.features.gear import LOCATION_TABLES
from storage.viewer import Game


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


GROUP = "Referee's kit"
_DEFAULT = Figures()
_PENALTIES = {penalty: signed(penalty) for penalty in range(0, -55, -5)}

_LONG = Setting(
    "gear.long", GROUP, "Long range", "Added to a ray gun's chance", _PENALTIES, _DEFAULT.long
)
_EXTREME = Setting(
    "gear.extreme",
    GROUP,
    "Extreme range",
    "Added to a ray gun's chance",
    _PENALTIES,
    _DEFAULT.extreme,
)
_TOUGHNESS = Setting(
    "gear.toughness",
    GROUP,
    "Toughness test",
    "A d100 at or under this saves an eye from a laser",
    {factor: f"Toughness × {factor}" for factor in (5, 10, 15, 20)},
    _DEFAULT.toughness_factor,
)
_LOCATION = Setting(
    "gear.location",
    GROUP,
    "Hit location",
    "How a hit is placed; /gear locations changes the table itself",
    {False: "Swap the digits", True: "Roll again"},
    _DEFAULT.roll_location,
)
SETTINGS = (_LONG, _EXTREME, _TOUGHNESS, _LOCATION)


async def figures_of(session: Session, game: Game) -> Figures:
    return Figures(
        _LONG.of(game),
        _EXTREME.of(game),
        _TOUGHNESS.of(game),
        _LOCATION.of(game),
        await LOCATION_TABLES.value_in(session, game.id),
    )


def house_locations(game: Game, table: LocationTable) -> tuple[tuple[str, int], ...]:
    """What the GM has changed about hit locations, by the names in the `percentile` rulebook."""
    names = (f"{it.replace(' ', '_')}_top" for it in LOCATIONS)
    changed = list(zip(names, table.tops, strict=True)) if table != _DEFAULT.locations else []
    if _LOCATION.of(game):
        changed.append(("roll_location", 1))
    return tuple(changed)


def _terms(parts: Sequence[Part]) -> str:
    return "".join(
        f" {'−' if it.value < 0 else '+'} {abs(it.value)} {plain(it.name)}" for it in parts
    )


def rolled(check: Check) -> str:
    return f"rolled {check.roll} against {check.chance}".replace("-", "−")


def chance_sum(attack: Attack) -> str:
    skill, *modifiers = attack.parts
    return f"{skill.name} {skill.value}{_terms(modifiers)}"


def damage_sum(damage: Damage) -> str:
    return plain(clip(damage.roll.breakdown, 60)) + _terms(damage.parts)


def unsoaked(attack: Attack) -> Attack:
    """As the table is told of an attack on a target whose numbers are secret."""
    if not (attack.hit and attack.hit.damage):
        return attack
    parts = tuple(it for it in attack.hit.damage.parts if it.name not in ("Toughness", "armour"))
    return replace(attack, hit=replace(attack.hit, damage=replace(attack.hit.damage, parts=parts)))


def wounds(attack: Attack) -> int:
    return attack.hit.damage.wounds if attack.hit and attack.hit.damage else 0


def outcome(attack: Attack) -> str:
    if attack.hit is None:
        return "Miss"
    damage = attack.hit.damage
    wounds = f" for **{damage.wounds:,}** damage" if damage else ""
    return f"**Hit** in the {bold(attack.hit.location)}{wounds}"
