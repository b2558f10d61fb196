"""People who play on through every kill. They press again if unanswered, and sometimes twice.

Nobody asks for a board again, so a game goes on only if the bot brings it back by itself.
"""

import asyncio
import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace

import simcord

from tests.support.loopback import until
from tests.support.table import text_of
from tests.support.trackers import write_sheet

HIT_POINTS = 9000
COMBATANTS = ("Ant", "Bee", "Cat")
TIMER_TURNS, TORCH_TURNS = 3, 5
BATTLE_ROUNDS, RAIDERS = 2, 2
_WREN = f"""HP {HIT_POINTS}, DEX 18, Luck {HIT_POINTS}/{HIT_POINTS}
Brace: blocks, amount 1, when I am about to be hit, optional, costs 1 Luck
Ask: Brace"""
_FORD = f"""Battle: The ford
Order: speed
Zones: Ford (narrow 2) - Reeds
Party: Wren at Ford
Enemies: {RAIDERS} Raider at Reeds; uses Spear

# Raider
HP 9, DEX 3
Spear: attack, always hits, damage 1"""
_UNDOS = 0.2
_DOUBLE_CLICKS = 0.25


@dataclass
class Button:
    message: object
    custom_id: str

    @property
    def numbers(self):
        """The id's leading arguments, such as a fight and its revision."""
        return tuple(int(it) for it in self.custom_id.split(":")[1:3] if it.isdecimal())


class Party:
    """One server's people, and what they have seen and done."""

    patience = 2
    """Seconds for which they wait for a new message, before they act again."""

    def __init__(self, fake, random):
        self.table = fake.table()
        self._backend = fake.world.backend
        self._random = random
        self.pressed = {}
        """The button that each interaction pressed, by the interaction's id."""
        self.asked = Counter()
        """The deeds of each kind. A double click is one."""
        self.confirmed = Counter()
        self._backend.subscribers.append(self._note_press)

    async def set_up(self):
        await self._insist("game gm", "GM")

    async def play(self):
        while True:
            seen = self._newest()
            # A message can lose its buttons between a look and a press.
            with suppress(simcord.SetupError):
                await self._act()
            with suppress(TimeoutError):
                await until(lambda seen=seen: self._newest() != seen, self.patience, every=0.1)
            await asyncio.sleep(self._random.uniform(0, 0.3))

    def _newest(self):
        return [it.id for it in self.messages()[-1:]]

    def messages(self):
        """What a spectator can read, in the channel and its threads, oldest first."""
        places = [self.table.channel, *self.table.channel.threads]
        found = [it for place in places for it in self._backend.messages[place.id].values()]
        return sorted((it for it in found if not it.is_ephemeral), key=lambda it: it.id)

    def buttons(self, *actions):
        return [
            Button(message, control["custom_id"])
            for message in self.messages()
            for row in message.components
            for control in row["components"]
            if control["custom_id"].partition(":")[0] in actions
        ]

    def _note_press(self, event, data):
        ours = event == "INTERACTION_CREATE" and data["guild_id"] == str(self.table.guild.id)
        if ours and "custom_id" in data["data"]:
            self.pressed[data["id"]] = Button(None, data["data"]["custom_id"])

    async def _press(self, person, button):
        """Gives the result of each click."""
        clicks = 1 + (self._random.random() < _DOUBLE_CLICKS)
        message = simcord.ResponseMessage(self.table.env, button.message)
        return await asyncio.gather(
            *(person.actor.click(message, custom_id=button.custom_id) for _ in range(clicks))
        )

    async def _type(self, command, person=None, **options):
        """Gives the first answer's text, which is empty if none came."""
        actor = (person or self.table.gm).actor
        result = await actor.slash(self.table.channel, command, **options)
        return result.response.content if result.response else ""

    async def _insist(self, command, wanted, **options):
        await _insist_on(partial(self.table.gm.run, command, **options), wanted)

    async def _count(self, what, command, confirmation, **options):
        self.asked[what] += 1
        self.confirmed[what] += confirmation in await self._type(command, **options)

    async def _count_press(self, what, person, button, confirmation):
        """Gives whether it was confirmed."""
        self.asked[what] += 1
        # Two clicks may have redrawn one message, which then reads the same for both.
        results = await self._press(person, button)
        answers = {it.response.id: it.response for it in results if it.response}
        told = sum(confirmation in text_of(it.message) for it in answers.values())
        self.confirmed[what] += told
        return bool(told)


async def _insist_on(deed, wanted):
    """A busy machine can make the bot miss Discord's deadline."""
    answer = None
    for _ in range(20):
        with suppress(AssertionError):
            if re.search(wanted, answer := (await deed()).text):
                return
    raise AssertionError(f"{deed} never brought {wanted!r}, but {answer!r}")


class Fighters(Party):
    """They fight one fight after another, and now and then the GM takes a move back."""

    pace = "live"

    def __init__(self, fake, random, opening):
        super().__init__(fake, random)
        self.opening = opening
        self._asked = (None, 0)

    async def _act(self):
        shown = self.buttons("fight.accept", "fight.move", "fight.catch_up", "fight.export")
        newest = max((it.numbers[0] for it in shown), default=0)
        shown = [it for it in shown if it.numbers[0] == newest]
        if not shown or shown[-1].custom_id.startswith("fight.export"):
            await self._open(newest)
        elif shown[-1].custom_id.startswith("fight.accept"):
            await self._press(self.table.bob, shown[-1])
        elif moves := [it for it in shown if it.custom_id.startswith("fight.move")]:
            await self._move(moves)

    async def _open(self, last_fight):
        """A start that seemed to fail may yet appear, so they wait a while before another."""
        if self._asked[0] == last_fight and time.monotonic() < self._asked[1] + 5:
            return
        self._asked = (last_fight, time.monotonic())
        options = {"strength": "novice"}
        if "challenge" in self.opening:
            options = {"opponent": self.table.bob.actor, "pace": self.pace}
        await self._type(self.opening, self.table.alice, **options)

    async def _move(self, moves):
        latest = max(it.numbers for it in moves)
        button = self._random.choice([it for it in moves if it.numbers == latest])
        if self._random.random() < 0.08:
            await self._type(f"{self.opening.split()[0]} undo", which=f"#{latest[0]}")
            return
        bobs = f"👉 <@{self.table.bob.id}>" in button.message.content
        await self._press(self.table.bob if bobs else self.table.alice, button)


class Correspondents(Fighters):
    """They fight at the slow pace, and never move until they have been reminded."""

    pace = "slow"

    async def set_up(self):
        """So that even a short evening has a reminder."""
        await super().set_up()
        while not self.buttons("fight.move"):
            with suppress(simcord.SetupError):
                await self._act()
            await asyncio.sleep(0.1)

    def reminders(self):
        return [it for it in self.messages() if it.content.startswith("⏰")]

    async def _move(self, moves):
        if any(it.id > moves[-1].message.id for it in self.reminders()):
            await super()._move(moves)


class Delvers(Party):
    """A GM with a tracker and three timers: one on real time, one on rounds and one on ticks."""

    async def set_up(self):
        await super().set_up()
        for name, clock in (("Rounds", "fight rounds"), ("Ticks", "game time")):
            await self._start_timer(name, clock)
        await self._insist("initiative start", "Initiative")
        for speed, name in enumerate(reversed(COMBATANTS)):
            options = {"name": name, "speed": speed, "hp": str(HIT_POINTS), "hide_hp": False}
            await self._insist("initiative add", name, **options)
        await self._start_timer("Minutes", "real minutes")

    def notes_to_gm(self):
        channel_id = self._backend.dm_channels.get(self.table.gm.id)
        return list(self._backend.messages.get(channel_id, {}).values())

    async def _start_timer(self, name, clock):
        options = {"name": name, "clock": clock, "rule": "1 in 1", "announce": True}
        await self._insist("encounter start", name, **options)

    async def _act(self):
        luck = self._random.random()
        if luck < 0.2:
            await self._count("damage", "initiative damage", "takes 1", name="Cat", amount="1")
        elif luck < 0.35:
            await self._count("tick", "encounter tick", "and then")
        elif luck < 0.4:
            await self._type("encounter resume", name="Minutes")
        elif buttons := self.buttons("initiative.next"):
            await self._press(self.table.gm, max(buttons, key=lambda it: it.numbers))


class Heroes(Party):
    """A hero and an ogre under a rulebook. Each blow does 1 damage, and hers costs a slot."""

    async def set_up(self):
        await super().set_up()
        gm, alice = self.table.gm, self.table.alice
        blow = "DEX save, DC 100, damage 1"
        hero = f"HP {HIT_POINTS}, DEX 18, Slots {HIT_POINTS}/{HIT_POINTS}"
        await self._insist("game rulebook", "d20", name="d20")
        await _insist_on(
            partial(write_sheet, alice, "Mira", f"{hero}\nSmite: {blow}, costs 1 Slots"), "Mira"
        )
        await _insist_on(
            partial(write_sheet, gm, "Ogre", f"HP {HIT_POINTS}\nClub: {blow}", npc=True), "Ogre"
        )
        await self._insist("initiative start", "Initiative")
        await _insist_on(partial(alice.run, "initiative join"), "Mira")
        await self._insist("npc add", "Ogre", name="Ogre")

    async def _act(self):
        if not (turns := self.buttons("initiative.next")):
            return
        gm, turn = self.table.gm, max(turns, key=lambda it: (it.numbers, it.message.id))
        blows = [it for it in self.buttons("initiative.act") if it.message is turn.message]
        hers = "**Mira**" in turn.message.embeds[0]["description"]
        if not blows or (hers and self._random.random() < 0.4):
            await self._press(gm, turn)
            return
        person = self.table.alice if hers else gm
        landed = await self._count_press("blow", person, blows[0], "**1** damage")
        if landed and self._random.random() < _UNDOS:
            await self._count("undo", "undo", "Took back")


class Defenders(Party):
    """Wren holds a ford against two raiders who play themselves, in a prepared battle with zones.

    Each of their blows brings her an offer to block it. After two rounds the GM starts it afresh.
    """

    patience = 0.3

    def __init__(self, fake, random):
        super().__init__(fake, random)
        self._settled_serial = 0
        self._last_revision, self._is_over = -1, True
        """Of the latest battle that has had its rounds. A kill can leave older boards about."""

    async def set_up(self):
        await super().set_up()
        gm, alice = self.table.gm, self.table.alice
        await self._insist("game rulebook", "d20", name="d20")
        await _insist_on(partial(write_sheet, alice, "Wren", _WREN), "Wren")

        async def start():
            preview = await gm.run("battle import", file=("ford.txt", _FORD.encode()))
            return await gm.press(preview, "Start, with NPCs playing themselves")

        await _insist_on(start, "A battle begins|no NPCs")

    def newest_board(self):
        boards = self.buttons("initiative.next")
        return max(boards, key=lambda board: (board.numbers, board.message.id), default=None)

    async def _act(self):
        offers = [
            each for each in self.buttons("offer.take") if each.numbers[1] > self._settled_serial
        ]
        board = self.newest_board()
        if offers:
            await self._answer(offers)
        elif not board or board.numbers[0] <= self._last_revision:
            await self._start_afresh()
        elif waiting := [
            each for each in self.buttons("initiative.play_npcs") if each.message is board.message
        ]:
            # A kill between her change and the autopilot's leaves the board waiting like this.
            if self._random.random() < 0.5:
                await self._press(self.table.gm, waiting[0])
        elif f"Round {BATTLE_ROUNDS + 1}" not in board.message.embeds[0]["title"]:
            await self._press(self.table.gm, board)
        else:
            self._last_revision, self._is_over = board.numbers[0], False

    async def _start_afresh(self):
        if not self._is_over:
            answer = await self._type("initiative end")
            self._is_over = bool(re.search("is over|no initiative tracker", answer))
        if self._is_over:
            await self._type("battle start", name="The ford")

    async def _answer(self, offers):
        serial = max(each.numbers[1] for each in offers)
        button = self._random.choice([each for each in offers if each.numbers[1] == serial])
        results = await self._press(self.table.alice, button)
        if any(each.response and "no longer open" in each.response.content for each in results):
            self._settled_serial = serial


class Travellers(Party):
    """A GM who passes time from the screen, with a timer and a supply on the game's clock."""

    patience = 0.2
    _screen = None

    def __init__(self, fake, random):
        super().__init__(fake, random)
        self.posted = []
        """Each message as it was posted, since an undo deletes an encounter's."""
        self._backend.subscribers.append(self._note_post)

    def _note_post(self, event, data):
        if event == "MESSAGE_CREATE" and data["channel_id"] == str(self.table.channel.id):
            self.posted.append(SimpleNamespace(content=data["content"], embeds=data["embeds"]))

    async def set_up(self):
        await super().set_up()
        timer = {"name": "Wolves", "rule": f"1 in 1, every {TIMER_TURNS} turns", "announce": True}
        await self._insist("encounter start", "Wolves", **timer)
        torches = {"name": "Torches", "die": "d20", "burns": f"{TORCH_TURNS} turns"}
        await self._insist("supply add", "Torches", **torches)

    async def _act(self):
        gm = self.table.gm
        screen, self._screen = self._screen, None
        if not screen:
            if not (shown := (await gm.actor.slash(self.table.channel, "screen")).response):
                return
            screen = self._backend.messages[self.table.channel.id][shown.id]
        torches = re.search(r"\*\*Torches\*\* · \S+", str(screen.embeds))[0]
        if not await self._count_press("wait", gm, _button_on(screen, "+1 turn"), "1 turn passes"):
            return
        luck = self._random.random()
        # An undo also cancels any news of the supply that has yet to be posted.
        if luck > _UNDOS or not any(torches in it.content for it in self.messages()):
            self._screen = screen
        elif luck > _UNDOS / 2:
            await self._count("undo", "undo", "Took back")
        else:
            await self._count_press("undo", gm, _button_on(screen, "Undo"), "Took back")


def _button_on(message, label):
    controls = (it for row in message.components for it in row["components"])
    return Button(message, next(it["custom_id"] for it in controls if it.get("label") == label))
