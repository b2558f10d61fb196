"""One database, nine parties, and a bot that is killed again and again."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from random import Random

from tests.support.kills.audit import take_stock
from tests.support.kills.crowd import (
    Correspondents,
    Defenders,
    Delvers,
    Fighters,
    Heroes,
    Travellers,
)
from tests.support.loopback import FakeDiscord, until

_OPENINGS = ("fight challenge", "fight spar", "clash spar", "fight exhibition")
_EARLY_KILLS, _PATIENT_KILLS = 0.15, 0.25
_WITH_PROCESSES = 0.1
_START_SECONDS, _PLAY_SECONDS = 1, 2.5
_PATIENCE_SECONDS = 120


@dataclass
class Report:
    counts: Counter = field(default_factory=Counter)
    recoveries: list = field(default_factory=list)
    """Seconds from the bot being ready until it had shown all that a kill left unshown."""
    faults: list = field(default_factory=list)


class Evening:
    def __init__(self, fake, seed, flaw, report):
        self._fake = fake
        self._flaw = flaw
        self._random = Random(seed)
        self._parties = [Fighters(fake, Random(f"{seed} {it}"), it) for it in _OPENINGS]
        self._parties.append(Correspondents(fake, Random(f"{seed} slow"), "fight challenge"))
        for kind in (Delvers, Heroes, Defenders, Travellers):
            self._parties.append(kind(fake, Random(f"{seed} {kind.__name__}")))
        self._stock = []
        self.report = report

    async def play(self, kills):
        bot = await self._start()
        await bot.says("Ready as")
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await asyncio.gather(*(party.set_up() for party in self._parties))
        for _ in range(kills):
            async with self._playing():
                await self._wait_for_a_moment(bot)
                await bot.kill()
            await self._audit(bot)
            self.report.counts["kills"] += 1
            self.report.counts["kills that left something unshown"] += bool(self._unshown())
            if self.report.faults:
                return
            bot = await self._start()
        await self._see_that_every_game_goes_on(bot)

    async def _start(self):
        processes = self._random.random() < _WITH_PROCESSES or None
        return await self._fake.start(
            "tests.support.kills.victim", forked=True, FLAW=self._flaw, PROCESSES=processes
        )

    @asynccontextmanager
    async def _playing(self):
        async def play(party):
            await until(lambda: self._fake.gateway.connected, every=0.05)
            await party.play()

        async with asyncio.TaskGroup() as group:
            players = [group.create_task(play(party)) for party in self._parties]
            yield
            for player in players:
                player.cancel()

    async def _wait_for_a_moment(self, bot):
        """A kill comes during the start, during play, or once the last one is made up for."""
        luck = self._random.random()
        if luck > 1 - _PATIENT_KILLS:
            await self._recovery(bot)
        elif luck > _EARLY_KILLS:
            await bot.says("Ready as")
        longest = _PLAY_SECONDS if luck > _EARLY_KILLS else _START_SECONDS
        await asyncio.sleep(self._random.uniform(0, longest))

    async def _recovery(self, bot):
        await bot.says("Ready as")
        began = time.perf_counter()
        if await _comes_true(lambda: not self._unshown()):
            self.report.recoveries.append(time.perf_counter() - began)
        else:
            self.report.faults.append(f"stored but never shown: {self._unshown()}")

    def _unshown(self):
        return [thing for game in self._stock for thing in game.unshown()]

    async def _audit(self, bot):
        await asyncio.sleep(0.1)  # The bot's last calls may still be on their way.
        stock = await take_stock(self._fake.folder, self._parties)
        for game, earlier in zip(stock, self._stock or stock, strict=True):
            self.report.faults += game.faults(earlier)
        self.report.counts += _counts_of(stock) - _counts_of(self._stock)
        self._stock = stock
        if self.report.faults or "ERROR" in bot.output or "Traceback" in bot.output:
            self.report.faults.append(f"The bot's log:\n{bot.output}")

    async def _see_that_every_game_goes_on(self, bot):
        before = self._stock
        async with self._playing():
            await self._recovery(bot)
            await _comes_true(lambda: all(game.gone_on() for game in before))
        await bot.stop()
        self.report.faults += [f"{game} cannot go on" for game in before if not game.gone_on()]
        await self._audit(bot)


def _counts_of(stock):
    return sum((game.counts for game in stock), Counter())


async def _comes_true(condition):
    with suppress(TimeoutError):
        return await until(condition, _PATIENCE_SECONDS, every=0.2)
    return False


async def evening_of_kills(folder, kills, seed, flaw=None, report=None):
    """Adds to `report` as it goes."""
    async with FakeDiscord(folder, linger=0.05) as fake:
        evening = Evening(fake, seed, flaw, report or Report())
        await evening.play(kills)
    return evening.report
