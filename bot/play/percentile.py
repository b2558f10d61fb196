"""The numbers that a game's GM has set for percentile attacks."""

from bot.core.settings import Setting
from rules.kit.attacks import Figures
from rules.kit.percentile import Check
from storage.viewer import Game


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def rolled(check: Check) -> str:
    return f"rolled {check.roll} against {check.chance}".replace("-", "−")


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


def figures_of(game: Game) -> Figures:
    return Figures(_LONG.of(game), _EXTREME.of(game), _TOUGHNESS.of(game), _LOCATION.of(game))
