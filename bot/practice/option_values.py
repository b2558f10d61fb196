"""Turns the words given to an option into the value that Discord would send."""

import math
from collections.abc import Mapping

from discord import AppCommandOptionType as Type

from bot.core.text import clip, listed
from bot.practice.command_line import Option
from bot.practice.world import Seat, World
from rules.refusal import Refusal

Files = Mapping[str, bytes]
"""By name."""

_SYNONYMS = {"yes": "true", "no": "false"}


def choices_of(world: World, seat: Seat, option: Option) -> dict[str, object]:
    """Every value that the option can have, by name. Empty if it is open-ended."""
    match option.type:
        case Type.boolean:
            return {"True": True, "False": False}
        case Type.user | Type.mentionable:
            return {f"@{name}": it for name, it in world.seats.items()}
        case Type.channel:
            places = [it for it in world.places(seat) if it.kind in ("channel", "private")]
            return {f"#{it.name}": it.channel for it in places}
    return {it.name: it.value for it in option.choices}


def value_of(world: World, seat: Seat, option: Option, text: str, files: Files) -> object:
    if choices := choices_of(world, seat, option):
        return _chosen(option, choices, text)
    if option.type is Type.attachment:
        if text not in files:
            raise Refusal(f"“{option.display_name}” needs a file. Press 📎 to choose one.")
        return text, files[text]
    if option.type is Type.string:
        _check_range(option, len(text), " characters long")
        return text
    try:
        number = int(text) if option.type is Type.integer else float(text)
        if not math.isfinite(number) or abs(number) >= 2**53:
            raise OverflowError
    except ValueError:
        raise _must_be(
            option, f"a {'whole ' * (option.type is Type.integer)}number", text
        ) from None
    except OverflowError:
        raise _must_be(option, "a smaller number", text) from None
    _check_range(option, number)
    return number


def _chosen(option: Option, choices: dict[str, object], text: str) -> object:
    keys = {str(it).casefold(): it for it in choices.values() if isinstance(it, str | int | float)}
    keys_by_name = {name.lstrip("@#").casefold(): it for name, it in choices.items()}
    known = keys | keys_by_name
    typed = text.lstrip("@#").casefold()
    for key in (typed, _SYNONYMS.get(typed)):
        if key in known:
            return known[key]
    raise _must_be(option, listed(list(choices), "or"), text)


def _check_range(option: Option, size: float, unit: str = "") -> None:
    if option.min_value is not None and size < option.min_value:
        raise Refusal(f"“{option.display_name}” must be at least {option.min_value:,}{unit}.")
    if option.max_value is not None and size > option.max_value:
        raise Refusal(f"“{option.display_name}” must be at most {option.max_value:,}{unit}.")


def _must_be(option: Option, wanted: str, text: str) -> Refusal:
    return Refusal(f"“{option.display_name}” must be {wanted}, not “{clip(text, 40)}”.")
