"""The MMA house rules in `/game settings`."""

from typing import Any

from bot.core.settings import Setting, switch
from bot.fight_host.house_rules import chosen_rules, unusual_rules
from rules.mma.setup import DEFAULT_ROUND_LIMIT, HouseRules
from rules.saved_files import Json
from storage.viewer import Game

_GROUP = "Fight house rules"

ALL: tuple[Setting[Any], ...] = (
    Setting(
        "mma.initiative",
        _GROUP,
        "Turn order",
        "The quickest goes first, or everyone rolls d10 + REF each round.",
        {"speed": "By speed", "rolled": "Rolled"},
        "speed",
    ),
    Setting(
        "mma.round_limit",
        _GROUP,
        "Round limit",
        "When a bout reaches it, whoever took less damage wins on points.",
        {rounds: f"{rounds} rounds" for rounds in (3, 5, 10, 15, 25, 50, 100)},
        DEFAULT_ROUND_LIMIT,
    ),
    Setting(
        "mma.stun",
        _GROUP,
        "Stun checks",
        "The stat that keeps a wounded fighter on their feet.",
        {"body": "Body", "cool": "Cool"},
        "body",
    ),
    Setting(
        "mma.recovery",
        _GROUP,
        "Recovery checks",
        "The stat that brings a lightly stunned fighter round.",
        {"cool": "Cool", "body": "Body"},
        "cool",
    ),
    switch(
        "mma.exploding_tens", _GROUP, "Exploding tens", "A 10 in a contest rolls again and adds."
    ),
    switch(
        "mma.double_head",
        _GROUP,
        "Double head damage",
        "Damage to the face or head doubles, after armour.",
    ),
    switch(
        "mma.sport",
        _GROUP,
        "Sport",
        "No dirty shots; a forced lock or choke makes them tap and does no harm.",
    ),
)


def house_rules_of(game: Game, *, bout: bool) -> Json:
    """As a record writes them. Only a bout has a round limit."""
    chosen = chosen_rules(ALL, game)
    if not bout:
        del chosen["round_limit"]
    return HouseRules.model_validate(chosen).model_dump(exclude_defaults=True)


def unusual(house_rules: Json) -> list[str]:
    """Those that differ from the defaults, in a few words each."""
    return unusual_rules((setting for setting in ALL if setting.key != "mma.sport"), house_rules)
