"""Plays one game twice, the second time among secrets that nothing touches.

The players choose alike for as long as they are shown the same, so any difference is a leak.
"""

import re
from dataclasses import replace
from hashlib import sha256
from itertools import zip_longest

from tests.support.browser import scripted_table
from tests.support.monkey.openings import IN_THE_OPEN
from tests.support.monkey.play import Monkey
from tests.support.monkey.secrets import GUESS, PLANTS
from tests.support.monkey.watch import Fault

# Discord's ids, the time, and the ids of controls, which count rows that nobody is shown.
_INCIDENTAL = re.compile(r"\d{16,}|<t:\d+|'(custom_id|value|url|proxy_url|id|size)': ('.*?'|\d+)")
_UNTOUCHED = ("combatant", "roll", "table", "battle", "creature")
_NEAR_SECRETS = re.compile(r"/(undo|recap|screen|action|initiative|npc|table|encounter|battle)\b")
_GMS_DEEDS = [
    ("/initiative next", {}),
    ("/initiative next", {}),
    ("/initiative show", {}),
    ("/initiative add", {"name": "Wolf", "hp": "7", "speed": 5}),
    ("/initiative damage", {"name": "Wolf", "amount": "1"}),
]


class Twin(Monkey):
    """Only the players act at random. The GM keeps to what is the same in both games."""

    def __init__(self, table, seed, *, has_secrets):
        super().__init__(table, seed)
        self._seed, self._has_secrets = seed, has_secrets
        self._players = self._people[1:]
        self.transcript = []
        """Each step, with all that the players were shown."""

    async def play(self, rounds):
        deeds = {
            self._open: 1,
            self._type_something: 8,
            self._try_a_completion: 4,
            self._press_a_rare_control: 4,
            self._be_the_gm: 3,
            self._change_and_think_again: 2,
        }
        with self.playing():
            await self._open()
            for _ in range(rounds):
                self._people = self._players
                await self._pick(deeds)()
                if self._chance(0.15):
                    await self._keep_a_secret()

    async def _open(self):
        self._people = [self._table.gm, *self._players]
        await self.play_moves(self._random.choice(IN_THE_OPEN)(self._inputs.name))

    async def _type_something(self):
        # A bout's provable dice depend on Discord's ids, which the two games do not share.
        names = [name for name in self.commands if not name.startswith(("/fight ", "/clash "))]
        name = self._pick_from(names, lambda name: 1 + 9 * bool(_NEAR_SECRETS.match(name)))
        await self._try_command(name, self._someone())

    async def _be_the_gm(self):
        name, options = self._random.choice(_GMS_DEEDS)
        await self._run(name, self._table.gm, self._table.channel, options)

    async def _change_and_think_again(self):
        table = self._table
        await self._run(
            "/initiative join", table.bob, table.channel, {"name": self._inputs.name()[:30]}
        )
        await self._keep_a_secret("combatant")
        await self.undo_and_redo(table.bob)

    async def _keep_a_secret(self, kind=None):
        kind, table = kind or self._random.choice(_UNTOUCHED), self._table
        if not self._has_secrets:
            return
        mark = self.watch.secrets.mark(kind, table.channel.id, table.gm.id)
        async with self.watch.step(f"planting a secret {kind}", table.gm) as step:
            if kind == "creature":
                await table.gm.run("npc save", name=f"{GUESS} beast", hp=mark)
            else:
                await PLANTS[kind](table.gm, mark)
        if shown := self._shown_to_players(step):
            self.transcript.append((str(step), shown))

    async def _act(self, *about, **more):
        self._table.dice.reseed(f"{self._seed} {len(self.transcript)}")
        step, result = await super()._act(*about, **more)
        offered = result if isinstance(result, list) else result.modal
        shown = self._shown_to_players(step)
        shown += [_INCIDENTAL.sub("", str(offered))] * (step.person in self._players)
        self.transcript.append((str(step), shown))
        return step, result

    def _shown_to_players(self, step):
        shown = []
        for message in step.sent:
            if readers := [each.name for each in self._players if self._sees(each, message)]:
                pictures = [
                    sha256(self._backend.cdn.get(file["url"]) or b"").hexdigest()
                    for file in message.attachments
                    if file["filename"].endswith(".png")
                ]
                parts = [readers, message.content, message.embeds, *message.components, pictures]
                shown += [_INCIDENTAL.sub("", str(part)) for part in parts]
        return shown

    def _remember(self, step):
        if step.person in self._players:
            super()._remember(replace(step, sent=self._seen(step.sent)))
        else:
            super()._remember(replace(step, sent=self._seen(step.sent), options={}, files=[]))

    def _controls_in(self, step):
        return super()._controls_in(replace(step, sent=self._seen(step.sent, self._people)))

    def _seen(self, messages, people=None):
        people = people or self._players
        return [each for each in messages if any(self._sees(person, each) for person in people)]

    def _someone(self):
        return self._random.choices(self._players, [4, 3, 1])[0]


async def play_twins(seed, rounds):
    """Return the faults, and the number of interactions that both games took."""
    twins = []
    for has_secrets in (False, True):
        async with scripted_table() as table:
            twins.append(twin := Twin(table, seed, has_secrets=has_secrets))
            await twin.play(rounds)
    faults = [fault for twin in twins for fault in twin.faults]
    pairs = zip_longest(*(twin.transcript for twin in twins), fillvalue=("nothing", []))
    for number, ((_, plain), (step, among_secrets)) in enumerate(pairs):
        if plain != among_secrets:
            texts = "\n".join(plain), "\n".join(among_secrets)
            start = max(next(n for n, (a, b) in enumerate(zip_longest(*texts)) if a != b) - 150, 0)
            detail = "{!r}\n    but among secrets {!r}".format(
                *(text[start:][:400] for text in texts)
            )
            faults.append(Fault("twins", detail, f"step {number} of the twins {seed!r}: {step}"))
            break
    return faults, sum(twin.watch.interactions for twin in twins)
