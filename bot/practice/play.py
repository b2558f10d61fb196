"""What someone in a seat can do: send a line, use a button or a menu, and fill in a form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import simcord
from discord import ComponentType

from bot.core.client import Ringside
from bot.core.text import MESSAGE_LIMIT
from bot.core.traffic import Handling
from bot.practice import command_line
from bot.practice.option_values import Files, value_of
from bot.practice.world import Place, Seat, World, actor_in
from rules.refusal import Refusal

Component = dict[str, Any]
"""As Discord's API describes one."""

PEOPLE_MENUS = (ComponentType.user_select.value, ComponentType.mentionable_select.value)


@dataclass(frozen=True)
class Invocation:
    name: str
    line: str


@dataclass(frozen=True)
class Form:
    seat: Seat
    place: Place
    opened_by: simcord.InteractionResult
    layout: Component


class Play:
    def __init__(self, world: World, bot: Ringside) -> None:
        self.world, self.bot = world, bot
        self.commands = command_line.commands_of(bot.tree)
        self.invocations: dict[int, Invocation] = {}
        """The command that each message answers, which Discord shows above it."""
        self.dismissed: set[int] = set()
        self.done: dict[int, set[str]] = {}
        """The commands and actions that have worked in each channel, by name."""
        self._forms: dict[str, Form] = {}
        bot.traffic.watchers.append(self._note_done)

    def _note_done(self, handling: Handling) -> None:
        if handling.outcome == "done":
            self.done.setdefault(handling.interaction.channel_id or 0, set()).add(handling.name)

    async def send(
        self, seat: Seat, place: Place, text: str, files: Files
    ) -> simcord.InteractionResult | None:
        """Runs a line that starts with a slash, and posts any other as chat."""
        if command_line.is_command(text):
            return await self.run(seat, place, text, files)
        if not 0 < len(text.strip()) <= MESSAGE_LIMIT:
            raise Refusal(f"A message has 1 to {MESSAGE_LIMIT:,} characters, not {len(text):,}.")
        async with self.world.acting(place):
            await (seat.send_dm(text) if place.kind == "direct" else seat.send(place.channel, text))
        return None

    async def run(
        self, seat: Seat, place: Place, text: str, files: Files
    ) -> simcord.InteractionResult:
        if place.kind == "direct":
            raise Refusal(
                f"Commands do not work in direct messages. Go to #{self.world.table.name}."
            )
        line = command_line.read(self.commands, text)
        options = {
            part.option.display_name: value_of(self.world, seat, part.option, part.text, files)
            for part in line.parts
            if part.option
        }
        async with self.world.acting(place):
            result = await seat.slash(place.channel, line.command.qualified_name, **options)
            if result.response:
                self.invocations[result.response.id] = Invocation(seat.name, text.strip())
        return _answered(result)

    async def use(
        self,
        seat: Seat,
        place: Place,
        message_id: str,
        custom_id: str,
        picked: Sequence[str],
        ticks: Mapping[str, Sequence[str]] | None = None,
    ) -> simcord.InteractionResult:
        """Press a button or pick from a menu, after sending the `ticks` in its message's others."""
        async with self.world.acting(place):
            for menu_id, ticked in (ticks or {}).items():
                await self._use(seat, place, message_id, menu_id, ticked)
                self.world.note_changes(place)
            return await self._use(seat, place, message_id, custom_id, picked)

    async def _use(
        self, seat: Seat, place: Place, message_id: str, custom_id: str, picked: Sequence[str]
    ) -> simcord.InteractionResult:
        actor, message = actor_in(place, seat), self.world.message(seat, place, message_id)
        named = (each for each in controls_of(message) if each.get("custom_id") == custom_id)
        control = next(named, None)
        if control is None or control.get("disabled"):
            raise Refusal("That message changed just before your press, so nothing happened.")
        if control["type"] == ComponentType.button.value:
            return _answered(await actor.click(message, custom_id=custom_id))
        values = self._picked(control, picked, "That menu")
        return _answered(await actor.select(message, values, custom_id=custom_id))

    def dismiss(self, seat: Seat, place: Place, message_id: str) -> None:
        message = self.world.message(seat, place, message_id)
        if not message.flags.ephemeral:
            raise Refusal("Only a private answer can be hidden.")
        self.dismissed.add(message.id)
        self.world.note_changes(place)

    def keep_form(self, key: str, form: Form) -> None:
        self._forms[key] = form

    async def submit(
        self, seat: Seat, key: str, given: Mapping[str, Sequence[Any]]
    ) -> simcord.InteractionResult:
        """`given` holds each field's texts, or its files as pairs of a name and contents."""
        form = self._forms.get(key)
        if form is None or form.seat is not seat:
            raise Refusal("This form is no longer open. Copy what you wrote, and open it again.")
        values = {}
        for label, field in fields_of(form.layout):
            if "custom_id" in field:
                value = self._entry(field, given.get(field["custom_id"], ()), label["label"])
                if value is not None:
                    values[field["custom_id"]] = value
        async with self.world.acting(form.place):
            result = await actor_in(form.place, seat).submit_modal(form.opened_by, values)
        self._forms.pop(key, None)
        return _answered(result)

    def _entry(self, field: Component, given: Sequence[Any], label: str) -> object:
        kind = ComponentType(field["type"])
        if kind is ComponentType.checkbox:
            return bool(given)
        if kind is ComponentType.text_input:
            # Browsers send each line break as two characters, but count it as one.
            return "".join(given).replace("\r\n", "\n")
        if not (given := [it for it in given if it]):
            if field.get("required", True):
                raise Refusal(f"“{label}” needs an answer.")
            return None
        if kind is ComponentType.radio_group:
            return given[0]
        return self._picked(field, given, f"“{label}”")

    def _picked(self, menu: Component, picked: Sequence[Any], name: str) -> list[Any]:
        fewest, most = bounds_of(menu)
        if not fewest <= len(picked) <= most:
            wanted = most if fewest == most else f"{fewest} to {most}"
            raise Refusal(f"{name} takes {wanted}, and you picked {len(picked)}.")
        return [self.world.seat(it) if menu["type"] in PEOPLE_MENUS else it for it in picked]


def rows_of(message: Any) -> list[list[Component]]:
    return [[dict(it.to_dict()) for it in row.children] for row in message.components]


def controls_of(message: Any) -> list[Component]:
    return [control for row in rows_of(message) for control in row]


def fields_of(form: Component) -> list[tuple[Component, Component]]:
    """Each field, after whichever part of the form holds its label."""
    fields = [
        (it, it.get("component") or it.get("components", [it])[0]) for it in form["components"]
    ]
    return [(outer if "label" in outer else field, field) for outer, field in fields]


def bounds_of(menu: Component) -> tuple[int, int]:
    is_group = menu["type"] == ComponentType.checkbox_group.value
    fewest = menu.get("min_values")
    most = menu.get("max_values") or (len(menu["options"]) if is_group else 1)
    return 1 if fewest is None else fewest, most


def _answered(result: simcord.InteractionResult) -> simcord.InteractionResult:
    if not result.acknowledged:
        raise Refusal("The bot did not answer. Its terminal may say why.")
    return result
