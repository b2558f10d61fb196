"""The monkey's choices: who does what next. It leans towards whatever has worked least often."""

import re
from collections import Counter, defaultdict, deque
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from random import Random
from unittest.mock import patch

from discord import AppCommandOptionType as Kind
from discord import AppCommandType, ButtonStyle, app_commands
from simcord.actors import _component_interaction
from simcord.backend.access import message_accessible
from simcord.components import walk_components

from bot.core.actions import _ACTIONS
from bot.play import forecasts
from storage.features.character_sheets import SHEETS
from tests.support.monkey.inputs import Inputs
from tests.support.monkey.openings import OPENINGS, ambush, claiming, linking
from tests.support.monkey.secrets import PLANTS, marks_in
from tests.support.monkey.venue import Venue
from tests.support.monkey.watch import Watch, readable
from tests.support.permissions import let_in

_EVENING = 500
_AWKWARD = 0.3
_SECOND_THOUGHTS = 0.15
_WAITS = [20, 90, 600, 1000, 4000, 90_000]
_TEXT_INPUT = 4
_BY_STYLE = {
    ButtonStyle.primary.value: 3,
    ButtonStyle.success.value: 3,
    ButtonStyle.danger.value: 0.3,
}


@dataclass
class Control:
    """A button or menu as it was drawn. A slow client still shows it after an edit."""

    message: object
    spec: dict

    @property
    def action(self):
        return self.spec["custom_id"].partition(":")[0]

    @property
    def shape(self):
        """The same for two controls that differ only in ids and revisions."""
        return re.sub(r":[\da-f-]+\b", "", self.spec["custom_id"])


class Monkey:
    def __init__(self, table, seed):
        self._table, self._backend, self._random = table, table.env.backend, Random(seed)
        self._people = [table.gm, table.alice, table.bob, table.spectator]
        self.watch = Watch(table, self._people)
        self._inputs = Inputs(self._random, self.watch.mentions)
        self._venue = Venue(table, self._random)
        self.commands = {
            f"/{it.qualified_name}": it
            for it in table.bot.tree.walk_commands()
            if isinstance(it, app_commands.Command)
        }
        self._menus = [it.name for it in table.bot.tree.get_commands(type=AppCommandType.user)]
        self.tried, self.done = Counter(), Counter()
        self._controls = defaultdict(lambda: deque(maxlen=12))
        self._old_forms = deque(maxlen=5)
        self._accepted = defaultdict(lambda: deque(maxlen=8))
        self.refusals = {}
        """The latest for each target."""
        self._worked = {}
        self._handling = None

    @property
    def faults(self):
        return self.watch.faults

    @property
    def targets(self):
        """Every command, context menu, autocomplete and action that the bot has."""
        completions = [
            f"{name} {option.display_name}?"
            for name, command in self.commands.items()
            for option in command.parameters
            if option.autocomplete
        ]
        actions = [it.name for it in _ACTIONS.values() if it.handler.__module__.startswith("bot.")]
        return [*self.commands, *self._menus, *completions, *sorted(actions)]

    def never_tried(self):
        return [it for it in self.targets if not self.tried[it]]

    def always_refused(self):
        return [it for it in self.targets if self.tried[it] and not self.done[it]]

    async def play(self, interactions, on_fault=lambda fault: None, on_evening=lambda: None):
        self.watch.on_fault = on_fault
        deeds = {
            self._use_a_feature: 30,
            self._play_an_opening: 8,
            self._press_a_rare_control: 24,
            self._press_an_old_control: 8,
            self._try_a_completion: 20,
            self._use_a_context_menu: 1,
            self.stage_an_ambush: 0.6,
            self._send_an_old_form: 1,
            self._delete_a_message: 2,
            self._close_a_thread: 0.5,
            self._rename_someone: 1,
            self._let_a_stranger_into_prep: 0.6,
            self._wait: 2,
            self._plant_secrets: 1.5,
            self._restart: 1,
            self.check_the_export: 1,
            self.look_at_a_card: 3,
        }
        with self.playing():
            await self._plant_secrets()
            evening_began = 0
            while self.watch.interactions < interactions:
                if self.watch.interactions - evening_began > _EVENING:
                    evening_began = self.watch.interactions
                    on_evening()
                    await self.check_the_export()
                    await self._begin_a_game()
                await self._pick(deeds)()
            # However short the run, no command is left out.
            for name in self.commands:
                if not self.tried[name]:
                    await self._try_command(name, self._table.gm)
            for name in self._menus:
                if not self.tried[name]:
                    await self._use_a_context_menu(name)
            await self.check_the_export()

    @contextmanager
    def playing(self):
        """Simulations and forecasts are cut short, or they would take up most of a run."""
        self._listen()
        with (
            self.watch.watching(),
            self._venue.enforcing(),
            patch("bot.fight_host.club.simulation._MOST_SECONDS", 0.2),
            patch.object(forecasts, "SECONDS", dict.fromkeys(forecasts.SECONDS, 0)),
        ):
            yield

    # What gives the checks on results something to compare

    async def check_the_export(self):
        await self.watch.check_export(self._table.channel.id)

    async def look_at_a_card(self):
        state, table = await self.watch.results.ledger.state(), self._table
        people = {person.id: person for person in self._people}
        cast = [
            state["character"][row["character_id"],]
            for row in state["progress"].values()
            if (row["game_id"], row["kind"]) == (table.channel.id, SHEETS.kind)
        ]
        if cast := [row for row in cast if row["owner_id"] in people and not row["removed"]]:
            row = self._random.choice(cast[-3:])
            step, _ = await self._run(
                "/character show", people[row["owner_id"]], table.channel, {"name": row["name"]}
            )
            for spec in (control.spec for control in self._controls_in(step)):
                if spec["custom_id"] == f"character.edit:{row['id']}":
                    await self.watch.check_card(step.sent[-1], table.channel.id, row["id"])

    async def undo_and_redo(self, person):
        """Return the last step."""
        step, _ = await self._run("/undo", person, self._table.channel, {})
        for label, who in (("undo.confirm", person), ("Allow", self._table.gm), ("Redo", person)):
            if found := self._labelled(label, self._controls_in(step), who):
                step, _ = await self._press(found, who)
        return step

    async def _have_second_thoughts(self, step):
        """Now and then, redo an undo or undo a change. Return any controls that this brings."""
        if not step.person:
            return []
        redo = self._labelled("undo.redo", self._controls_in(step), step.person)
        if redo and self._chance(0.5):
            return self._controls_in((await self._press(redo, step.person))[0])
        if self.watch.results.was_logged and self._chance(_SECOND_THOUGHTS):
            return self._controls_in(await self.undo_and_redo(step.person))
        return []

    # What happens around the table

    async def _begin_a_game(self):
        """Old games go on beside it, and the players keep their characters."""
        table, old_id = self._table, self._table.channel.id
        exported, _ = await self._run("/game export", table.gm, table.channel, {})
        await self._venue.open_channel()
        if self._chance(0.1):
            return
        await self.play_moves(claiming())
        if self._chance(0.5):
            async with self.watch.step("linking a private channel", table.gm):
                self._venue.prep = await table.link_gm_channel()
        if exported.files and self._chance(0.3):
            # What was secret in the old channel must be so in the new one.
            self.watch.secrets.copy(old_id, table.channel.id)
            await self._run("/game import", table.gm, table.channel, {"file": exported.files[0]})
        await self._plant_secrets()

    async def _let_a_stranger_into_prep(self):
        """From then on, no secret may be posted there unless a GM has agreed to this reader."""
        venue, is_new = self._venue, self._venue.prep is None
        if is_new:
            await venue.open_private_channel()
        await let_in(self._table, venue.prep, self.watch.bystander)
        if is_new:
            await self.play_moves(linking(venue.prep, agreeing=self._chance(0.5)))

    async def stage_an_ambush(self):
        """Its secret lasts for the scene, in which the GM gives nothing away."""
        table, secrets = self._table, self.watch.secrets
        if table.gm.id in await self.watch.gms_of(table.channel.id):
            mark = secrets.mark("stat block", table.channel.id, table.gm.id)
            await self.play_moves(ambush(mark, self._random.choice(["d20", "percentile"])))
            secrets.kept.pop(mark, None)

    async def _plant_secrets(self):
        gm, game_id, secrets = self._table.gm, self._table.channel.id, self.watch.secrets
        if gm.id not in await self.watch.gms_of(game_id):
            await self._run("/game gm", gm, self._table.channel, {})
            return
        for kind in secrets.missing(game_id):
            mark = secrets.mark(kind, game_id, gm.id)
            async with self.watch.step(f"planting a secret {kind}", gm) as step:
                await PLANTS[kind](gm, mark)
            self._remember(step)

    async def _wait(self, seconds=None):
        seconds = seconds or self._random.choice(_WAITS)
        async with self.watch.step(f"waiting {seconds} s") as step:
            await self._table.env.advance_time(seconds)
        self._remember(step)
        return step

    async def _restart(self):
        async with self.watch.step("restarting") as step:
            await self._table.restart()
        self._listen()
        self._remember(step)

    async def _delete_a_message(self):
        place = self._place(self._table.alice)
        recent = list(self._backend.messages[place.id].values())[-8:]
        if recent:
            self._backend.delete_message(place.id, self._random.choice(recent).id)
            await self._table.env.settle()

    async def _close_a_thread(self):
        await self._venue.close_a_thread()

    async def _rename_someone(self):
        members = self._backend.get_guild(self._table.guild.id).members
        nick = self._inputs.awkward_text(longest=32).strip() if self._chance(0.6) else None
        members[self._random.choice(self._people).id].nick = nick or None

    # Commands

    async def _play_an_opening(self):
        opening = self._pick_from(OPENINGS, lambda it: self._appeal(it) ** 2)
        self._count(opening, "done")
        await self.open_with(opening)

    async def open_with(self, opening):
        step, result, offered, family = await self.play_moves(opening(self._inputs.name))
        await self._follow(step, result, self._random.choice([5, 15, 50]), offered)
        await self.look_at_a_card()
        await self._use_a_feature(family)

    async def play_moves(self, moves):
        table, offered, family = self._table, [], ""
        for who, deed, options in moves:
            if who is None:
                offered = self._controls_in(await self._wait(**options)) + offered
                continue
            person = getattr(table, who)
            if deed.startswith("/"):
                family, parameters = _family_of(deed), self.commands[deed].parameters
                for key in {it.display_name for it in parameters if it.type is Kind.user}:
                    options |= {key: getattr(table, options[key]).actor} if key in options else {}
                given = options.pop("form", None)
                step, result = await self._run(deed, person, table.channel, options)
            elif found := self._labelled(deed, offered, person):
                step, result = await self._press(found, person, options.pop("pick", None))
                given = options
            else:
                continue
            if result.modal and given is not None:
                step, result = await self._send_form(person, result, given)
            offered = self._controls_in(step) + offered
        return step, result, offered, family

    def _labelled(self, start, offered, person):
        for it in offered:
            usable = self._is_there(it) and self._is_current(it) and self._sees(person, it.message)
            if usable and any(
                it.spec.get(key, "").startswith(start) for key in ("label", "custom_id")
            ):
                return it
        return None

    async def _use_a_feature(self, family=""):
        """A few commands of one group, mostly by one person, since each builds on the last."""
        family = family or _family_of(self._pick_from(list(self.commands), self._appeal))
        names, person = [it for it in self.commands if _family_of(it) == family], self._someone()
        for _ in range(self._random.randint(1, len(names) + 1)):
            name = self._pick_from(names, self._appeal)
            done_before = self.done[name]
            await self._try_command(name, person if self._chance(0.7) else self._someone())
            for _ in range(2):
                if self.done[name] == done_before and self._chance(1 / (1 + done_before)):
                    await self._try_command(name, self._table.gm)

    async def _try_command(self, name, person):
        place, parameters = self._place(person), self.commands[name].parameters
        # Changing one option of what has worked gets awkward input past the other checks.
        options = dict(self._worked.get(name, {})) if self._chance(0.3) else {}
        wanted = [
            it
            for it in parameters
            if (it.required and it.display_name not in options)
            or self._chance(1.2 / (len(parameters) + 1) + 0.3 * it.autocomplete)
        ]
        odd = self._some_of(wanted)
        for it in wanted:
            options.pop(it.display_name, None)
            value = await self._value(person, place, name, it, it in odd, options)
            options |= {} if value is None else {it.display_name: value}
        await self._follow(*await self._run(name, person, place, options))

    async def _use_a_context_menu(self, name=None):
        name, person = name or self._random.choice(self._menus), self._someone()
        place, member = self._place(person), self._random.choice(self._people).actor
        using = partial(person.actor.context_menu, place, name, member)
        await self._follow(*await self._act(name, person, {"member": member}, place.id, using))

    async def _run(self, name, person, place, options):
        step, result = await self._act(
            name, person, options, place.id, lambda: person.actor.slash(place, name[1:], **options)
        )
        if step.outcome == "done" and not marks_in(repr(options)):
            # A channel may be one that the next person cannot see, and a file may hold a secret.
            self._worked[name] = {
                key: it for key, it in options.items() if key not in ("channel", "file")
            }
        return step, result

    async def _value(self, person, place, name, option, awkward, filled):
        """None leaves the option out."""
        if option.type is not Kind.string or option.choices:
            return self._picked_value(person, name, option, awkward)
        bounds = option.min_value or 1, option.max_value
        if awkward:
            return self._inputs.awkward_text(*bounds)
        if option.autocomplete and self._chance(0.85):
            if found := await self._complete(person, place, name, option, "", filled):
                return self._random.choice(found)["value"]
            if not option.required and self._chance(0.7):
                return None
        return self._text(option.display_name, option.description, *bounds)

    def _picked_value(self, person, name, option, awkward):
        choice, inputs = self._random.choice, self._inputs
        if option.choices:
            return choice(option.choices).value
        match option.type:
            case Kind.boolean:
                return self._chance(0.6)
            case Kind.integer:
                return inputs.number(option.min_value, option.max_value, awkward)
            case Kind.number:
                return inputs.number(option.min_value, option.max_value, awkward) / choice([1, 3])
            case Kind.user:
                return choice(self._people if awkward else self._people[:3]).actor
            case Kind.channel:
                return self._a_channel(person)
            case Kind.attachment:
                return inputs.file(_family_of(name), awkward or self._chance(0.4))
        raise NotImplementedError(f"the monkey cannot fill in a {option.type.name} option")

    def _text(self, key, hint, shortest, longest):
        """What this was given when it last worked, so that awkward names are looked up again."""
        if self._accepted[key] and self._chance(0.3):
            return self._random.choice(self._accepted[key])[:longest].ljust(shortest, "x")
        return self._inputs.sensible_text(key, hint, shortest, longest)

    def _a_channel(self, person):
        channels = [self._table.channel, self._venue.side, self._venue.unused_channel()]
        channels += [self._venue.prep] if self._venue.prep and person is self._table.gm else []
        return self._random.choice(channels)

    async def _try_a_completion(self):
        targets = [it for it in self.targets if it.endswith("?")]
        name, _, key = self._pick({it: self._appeal(it) for it in targets})[:-1].rpartition(" ")
        option = next(it for it in self.commands[name].parameters if it.display_name == key)
        person = self._random.choice(self._people)
        typed = self._inputs.awkward_text(longest=option.max_value)
        await self._complete(person, self._place(person), name, option, typed, {})

    async def _complete(self, person, place, name, option, typed, filled):
        key = option.display_name
        filled = {it: value for it, value in filled.items() if not isinstance(value, tuple)}
        _, found = await self._act(
            f"{name} {key}?",
            person,
            filled | {key: typed},
            place.id,
            lambda: person.actor.autocomplete(place, name[1:], key, typed, **filled),
        )
        return found

    # Buttons, menus and forms

    async def _follow(self, step, result, presses=0, offered=()):
        """Go on from an answer for a while, as through a fight or down a panel."""
        for _ in range(presses or self._random.choice([1, 1, 2, 4, 10])):
            if result.modal and self._chance(0.1):
                self._old_forms.append((step.person, result))
            elif result.modal:
                step, result = await self._send_form(step.person, result)
            offered = [
                *await self._have_second_thoughts(step),
                *self._controls_in(step),
                *offered[:25],
            ]
            offered = [it for it in offered if self._is_there(it) and self._is_current(it)]
            if not offered:
                return
            control = self._pick_from(offered, partial(self._pull, newest=step.sent))
            step, result = await self._press(control, self._presser(control, step.person))
        if result.modal:
            await self._send_form(step.person, result)

    def _pull(self, control, newest):
        """The newest message matters most, and a button that ends things is left for later."""
        appeal = self._appeal(control.shape) + self._appeal(control.action) + 0.02
        style = _BY_STYLE.get(control.spec.get("style"), 1)
        return appeal * style * (1 if control.message in newest else 0.2)

    async def _press_a_rare_control(self):
        newest = [it[-1] for it in self._controls.values() if self._is_there(it[-1])]
        if newest:
            control = self._pick_from(newest, lambda it: self._appeal(it.action) ** 2)
            await self._follow(*await self._press(control, self._presser(control)))

    async def _press_an_old_control(self):
        there = [it for drawn in self._controls.values() for it in drawn if self._is_there(it)]
        if there:
            control = self._random.choice(there)
            await self._follow(*await self._press(control, self._presser(control)))

    async def _press(self, control, person, pick=None):
        message, spec = control.message, control.spec
        data = {"custom_id": spec["custom_id"], "component_type": spec["type"]}
        if "options" in spec:
            wanted = [it["value"] for it in spec["options"] if pick and pick in it["label"]]
            data["values"] = wanted[:1] or self._picks(spec)
        in_server = self._backend.get_channel(message.channel_id).guild_id
        actor = person.actor if in_server else person.actor.user
        step, result = await self._act(
            control.action,
            person,
            data,
            message.channel_id,
            lambda: _component_interaction(actor, message, data),
            pressed=message,
        )
        if control.action == "game.readers" and step.outcome == "done":
            self.watch.opened_ids.add(int(spec["custom_id"].split(":")[1]))
        if control.shape != control.action:
            self._count(control.shape, step.outcome)
        return step, result

    def _presser(self, control, last_person=None):
        def likelihood(person):
            if not self._sees(person, control.message):
                return 0
            asked = f"<@{person.id}>" in control.message.content
            return 1 + 12 * asked + 3 * (person is last_person) + 3 * (person is self._table.gm)

        return self._pick_from(self._people, likelihood)

    def _sees(self, person, message):
        return message_accessible(self._backend, message.channel_id, message, person.id)

    def _picks(self, menu):
        count = self._random.randint(menu.get("min_values", 1), menu.get("max_values", 1))
        return [it["value"] for it in self._random.sample(menu["options"], count)]

    async def _send_an_old_form(self):
        if self._old_forms:
            person, opened = self._old_forms.pop()
            record = opened._interaction
            if self._venue.admits(record.channel_id) and (
                record.source_message_id in (None, *self._backend.messages[record.channel_id])
            ):
                await self._follow(*await self._send_form(person, opened))

    async def _send_form(self, person, opened, given=None):
        record, fields = opened._interaction, [it["component"] for it in opened.modal["components"]]
        odd, values = [] if given else self._some_of(fields), {}
        for spec in fields:
            key, required = spec["custom_id"], spec.get("required", True)
            bounds = spec.get("min_length") or 1, spec.get("max_length") or 4000
            if spec["type"] != _TEXT_INPUT:
                values[key] = self._picks(spec)
            elif spec in odd:
                values[key] = self._inputs.awkward_text(*bounds)
            elif spec.get("value") and self._chance(0.8):
                values[key] = spec["value"]
            elif required or self._chance(0.5):
                values[key] = self._text(key, spec.get("placeholder") or "", *bounds)
        values |= {
            it["custom_id"]: given[it["custom_id"]]
            for it in fields
            if it["custom_id"] in (given or ())
        }
        actor = person.actor if record.guild_id else person.actor.user
        return await self._act(
            opened.modal["custom_id"].partition(":")[0],
            person,
            values,
            record.channel_id,
            lambda: actor.submit_modal(opened, values),
            pressed=self._backend.messages[record.channel_id].get(record.source_message_id),
        )

    def _is_there(self, control):
        message = control.message
        return (
            self._venue.admits(message.channel_id)
            and message.id in self._backend.messages[message.channel_id]
        )

    def _is_current(self, control):
        return control.spec in walk_components(control.message.components)

    def _controls_in(self, step):
        return [
            Control(message, spec)
            for message in {it.id: it for it in step.sent}.values()
            for spec in walk_components(message.components)
            if "custom_id" in spec and not spec.get("disabled")
        ]

    # Every interaction

    async def _act(self, deed, person, options, channel_id, acting, pressed=None):
        self._venue.enter(channel_id)
        self._handling = None
        async with self.watch.step(deed, person, options, pressed) as step:
            result = await acting()
            step.outcome = self._handling.outcome if self._handling else "done"
        if step.outcome == "refused":
            self.refusals[deed] = str(self._handling.fault)
        self._count(deed, step.outcome)
        self._remember(step)
        return step, result

    def _listen(self):
        def note(handling):
            self._handling = handling

        self._table.bot.traffic.watchers.append(note)

    def _count(self, target, outcome):
        self.tried[target] += 1
        self.done[target] += outcome == "done"

    def _remember(self, step):
        for control in self._controls_in(step):
            self._controls[control.action].append(control)
        if step.outcome == "done" and not step.deed.endswith("?"):
            for key, value in step.options.items():
                if isinstance(value, str) and not marks_in(value):
                    self._accepted[key].append(value)
        for filename, content in step.files:
            # The monkey itself must not hand a secret on.
            if not filename.endswith(".png") and not marks_in(
                filename + readable(filename, content)
            ):
                self._inputs.keep_file(_family_of(step.deed), filename, content)

    # Chance

    def _appeal(self, target):
        return 1 / (0.1 + self.done[target] + self.tried[target] / 4) ** 1.5

    def _someone(self):
        return self._random.choices(self._people, [10, 4, 3, 1])[0]

    def _place(self, person):
        places = [self._venue.side, *self._venue.open_threads()[-3:]]
        places += [self._venue.prep] if self._venue.prep and person is self._table.gm else []
        return self._random.choice(places) if self._chance(0.15) else self._table.channel

    def _some_of(self, inputs):
        """Usually none. One at a time is best, as the first that is refused hides the rest."""
        if not inputs or not self._chance(_AWKWARD):
            return []
        return inputs if self._chance(0.15) else [self._random.choice(inputs)]

    def _chance(self, probability):
        return self._random.random() < probability

    def _pick(self, weights):
        return self._pick_from(list(weights), weights.get)

    def _pick_from(self, items, weight_of):
        return self._random.choices(items, [weight_of(it) for it in items])[0]


def _family_of(deed):
    return re.match(r"/?(\w+)", deed)[1]
