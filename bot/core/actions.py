"""Routes buttons, menus and forms to their handlers by custom id alone.

A custom id is an action's name and its arguments, as in `fight.move:12:7:strike`. Nothing about
it is kept in memory, so a control or an open form still works after a restart. Posted controls
outlive releases: never rename an action, and add arguments only at the end, with defaults.
"""

import inspect
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Concatenate, Generic, ParamSpec
from urllib.parse import unquote

from bot.core.base import Interaction
from bot.core.double_taps import is_second_tap
from bot.core.replies import acknowledge
from rules.refusal import Refusal

Arguments = ParamSpec("Arguments")

_CUSTOM_ID_LIMIT = 100
_ACTIONS: dict[str, "Action[...]"] = {}


class Action(Generic[Arguments]):
    """A named handler whose arguments, after the interaction, are each an int, a bool or text.

    `@action` declares and handles one at once. Declare it apart, and use `handled_by`, when
    the module that draws a control is one that its handler imports. One that `plays` a
    turn ignores the second tap of a double tap.
    """

    def __init__(self, name: str, *, plays: bool = False) -> None:
        if name in _ACTIONS:
            raise ValueError(f"two actions are called {name}")
        self.name, self.plays = name, plays
        _ACTIONS[name] = self

    def handled_by(
        self, handler: Callable[Concatenate[Interaction, Arguments], Awaitable[None]]
    ) -> "Action[Arguments]":
        self.handler = handler
        _, *parameters = inspect.signature(handler).parameters.values()
        self._signature = inspect.Signature(parameters)
        return self

    def id(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> str:
        """The custom id of a control that calls the handler with these arguments."""
        values: tuple[object, ...] = args
        if kwargs or len(args) != len(self._signature.parameters):
            bound = self._signature.bind(*args, **kwargs)
            bound.apply_defaults()
            values = tuple(bound.arguments.values())
        custom_id = ":".join([self.name, *map(_encode, values)])
        if len(custom_id) > _CUSTOM_ID_LIMIT:
            raise ValueError(f"a custom id for {self.name} is over {_CUSTOM_ID_LIMIT} characters")
        return custom_id

    def decode(self, parts: list[str]) -> dict[str, Any]:
        return {
            parameter.name: _DECODERS.get(parameter.annotation, unquote)(part)
            for parameter, part in zip(self._signature.parameters.values(), parts, strict=False)
        }


_DECODERS: dict[object, Callable[[str], object]] = {int: int, bool: lambda part: part == "1"}


def _encode(argument: object) -> str:
    if isinstance(argument, bool):
        return str(int(argument))
    return str(argument).replace("%", "%25").replace(":", "%3A")


def action(
    name: str,
) -> Callable[[Callable[Concatenate[Interaction, Arguments], Awaitable[None]]], Action[Arguments]]:
    return Action(name).handled_by


def plays_a_turn(custom_id: str) -> bool:
    found = _ACTIONS.get(custom_id.partition(":")[0])
    return bool(found and found.plays)


async def dispatch(interaction: Interaction) -> None:
    name, *parts = _payload(interaction)["custom_id"].split(":")
    if name not in _ACTIONS:
        raise Refusal("I do not know that control. Run its command again for a fresh one.")
    found = _ACTIONS[name]
    if found.plays and is_second_tap(interaction):
        # In silence, as a refusal would push the first tap's result off a phone's screen.
        await acknowledge(interaction)
        return
    await found.handler(interaction, **found.decode(parts))


def chosen(interaction: Interaction) -> list[str]:
    """The values picked in the menu that was used."""
    return list(_payload(interaction).get("values", ()))


def filled(interaction: Interaction, key: str) -> str:
    """A form's text, or the first pick of its menu; "" if it was left empty."""
    return next(iter(filled_all(interaction, key)), "").strip()


def filled_all(interaction: Interaction, key: str) -> list[str]:
    for field in _fields(_payload(interaction)):
        if field.get("custom_id") == key:
            return list(field.get("values") or filter(None, [field.get("value")]))
    return []


def _payload(interaction: Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def _fields(parent: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for child in parent.get("components") or filter(None, [parent.get("component")]):
        yield child
        yield from _fields(child)
