"""A system's house rules, between `/game settings` and a record.

Each setting's key is the system's name, a dot, and the rule's key in a record.
"""

from collections.abc import Iterable
from typing import Any

from bot.core.settings import Setting
from rules.saved_files import Json
from storage.viewer import Game


def chosen_rules(settings: Iterable[Setting[Any]], game: Game) -> Json:
    return {_record_key(setting): setting.of(game) for setting in settings}


def unusual_rules(settings: Iterable[Setting[Any]], house_rules: Json) -> list[str]:
    """Those of a record that differ from the defaults, in a few words each."""
    named = []
    for setting in settings:
        value = house_rules.get(_record_key(setting), setting.default)
        if value != setting.default:
            choice = "" if value is True else f": {setting.choices.get(value, value)}"
            named.append(f"{setting.label}{choice}".lower())
    return named


def _record_key(setting: Setting[Any]) -> str:
    return setting.key.partition(".")[2]
