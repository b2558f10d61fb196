"""The clash house rules in `/game settings`."""

from typing import Any

from bot.core.settings import Setting, switch
from bot.fight_host.house_rules import chosen_rules
from rules.clash.house_rules import HouseRules
from rules.saved_files import Json
from storage.viewer import Game

_GROUP = "Clash house rules"

ALL: tuple[Setting[Any], ...] = (
    switch(
        "clash.minimum_momentum", _GROUP, "Minimum momentum", "A build always gains at least 1."
    ),
    switch(
        "clash.pain_momentum",
        _GROUP,
        "Pain momentum",
        "Whoever takes damage and is not out gains that many momentum dice.",
    ),
    switch(
        "clash.deadly_weapons",
        _GROUP,
        "Deadly weapons",
        "A deadly weapon deals 1 more damage for every 4 of margin, not every 5.",
    ),
    switch("clash.energy_momentum", _GROUP, "Energy momentum", "1 Energy buys 1 momentum die."),
    Setting(
        "clash.damage",
        _GROUP,
        "Damage",
        "1 more for every 5 of margin, or for each doubling of the defender's roll.",
        {"margin": "By margin", "doubling": "By doubling"},
        "margin",
    ),
)


def house_rules_of(game: Game) -> Json:
    """As a record writes them."""
    return HouseRules.model_validate(chosen_rules(ALL, game)).model_dump(exclude_defaults=True)
