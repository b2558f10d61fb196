"""`python -m tests.bench.speed BENCHMARK`. One that has a target fails if it misses it."""

import argparse
import asyncio
import gc
import math
import sys
from collections import deque
from contextlib import AsyncExitStack
from dataclasses import replace
from statistics import mean, median

from tests.bench.speed import stock
from tests.bench.speed.neighbours import bystander, history
from tests.bench.speed.pace import at_rate, flat_out, one_at_a_time
from tests.bench.speed.rigs import floor, ringside

LATE_SECONDS = 3
MOST_TIMES_THE_FLOOR = 1.5
MOST_GROWTH = 1.2
MOST_MEGABYTES = 350
MOST_SHED = 0.1
MOST_CREEP = 1.05

GAMES = {"bouts": ["bout"], "mixed": [*["bout"] * 8, "spar", "clash"]}

_FEW_CHANNELS = 20
_SPELLS = 10
_USUAL = {"history": 10, "channels": 1000, "timers": 10_000}


async def latency(options):
    async with (
        ringside(_FEW_CHANNELS, ["bout"], database_url=options.database) as bot,
        floor(_FEW_CHANNELS, bot.tables[0].place.board) as bare,
    ):
        await one_at_a_time([bot, bare], 2 * _FEW_CHANNELS)
        ours, least = await one_at_a_time([bot, bare], options.moves)
    ratio = median(_acknowledged(ours)) / median(_acknowledged(least))
    print(f"floor, to the acknowledgement: {_spread(_acknowledged(least))}")
    print(f"move, to the acknowledgement:  {_spread(_acknowledged(ours))}")
    print(f"move, to the next board:       {_spread(_shown(ours))}, {_shed(ours)}")
    print(f"{ratio:.2f} times the floor, with {max(it.calls for it in ours)} calls at most")
    return ratio <= MOST_TIMES_THE_FLOOR


async def thinking(options):
    """More match-ups than are kept solved, so that the autopilot has always one to work on."""
    async with ringside(50 * _FEW_CHANNELS, ["bout", *["spar"] * 49]) as bot:
        bouts, spars = (
            replace(bot, tables=[it for it in bot.tables if it.game == game])
            for game in ("bout", "spar")
        )
        await one_at_a_time([bouts], _FEW_CHANNELS)
        calm, busy, stop, idle = [], [], asyncio.Event(), deque(spars.tables)

        async def spar():
            while not stop.is_set():
                await (players := idle.popleft()).act()
                idle.append(players)

        for _ in range(_SPELLS):  # By turns, since a shared machine's speed drifts.
            calm += (await one_at_a_time([bouts], options.moves // _SPELLS))[0]
            stop.clear()
            sparring = asyncio.gather(spar(), spar())
            busy += (await one_at_a_time([bouts], options.moves // _SPELLS))[0]
            stop.set()
            await sparring
    ratio = median(_acknowledged(busy)) / median(_acknowledged(calm))
    print(f"autopilot idle:     {_spread(_acknowledged(calm))}")
    print(f"autopilot thinking: {_spread(_acknowledged(busy))}")
    print(f"{ratio:.2f} times as long")
    return True  # It has no target.


async def load(options):
    async with ringside(
        options.channels, GAMES[options.games], database_url=options.database
    ) as bot:
        # So that fights are at every stage, and some are always ending.
        await flat_out(bot, options.warm_up)
        async with floor(options.channels, _a_board(bot)) as bare:
            await flat_out(bare, options.channels)
            held = []
            for _ in range(options.rounds):
                held.append(await _holds(bot, bare, 1 / 6, options.seconds, MOST_SHED))
                held.append(await _holds(bot, bare, 1 / 4, options.seconds))
            for share in options.shares:
                await _holds(bot, bare, share, options.seconds)
        made, stored = sum(it.moves for it in bot.tables), await bot.moves_stored()
    print(f"{made:,} moves were made and {stored:,} stored.")
    return all(held) and made == stored


async def _holds(bot, bare, share, seconds, most_shed=1):
    """The floor's peak is taken afresh each time, since a shared machine's speed drifts."""
    gc.freeze()  # The fake's own pauses would be put down to the bot.
    peak = max([(await flat_out(bare, 1000, at_once))[1] for at_once in (5, 20, 50)])
    rate = share * peak
    before = bot.cpu_seconds
    presses = await at_rate(bot, rate, seconds)
    answered = [it for it in presses if it and it.shown]
    lost = len(presses) - len(answered)
    late = sum(it.deferred or it.shown > LATE_SECONDS for it in answered)
    print(
        f"{rate:.0f} a second, {share:.0%} of the floor's {peak:.0f}: "
        f"{len(presses):,} sent, {late} late, {lost} lost, {_shed(answered)}, "
        f"CPU {(bot.cpu_seconds - before) / seconds:.0%}, {bot.megabytes():.0f} MB\n"
        f"  acknowledged {_spread(_acknowledged(answered))}; shown {_spread(_shown(answered))}"
    )
    return not late and not lost and _share_shed(answered) <= most_shed


async def growth(options):
    sizes = {"usual": _USUAL} | {name: _USUAL | {name: 10 * _USUAL[name]} for name in _USUAL}
    async with AsyncExitStack() as stack:
        bots = []
        for size in sizes.values():
            bot = await stack.enter_async_context(ringside(_FEW_CHANNELS, ["bout"]))
            await one_at_a_time([bot], 2 * _FEW_CHANNELS)
            await bot.at_rest()  # Stocking holds the lock for longer than the bot will wait.
            in_play = [it.place.channel_id for it in bot.tables]
            await stock.add_history(bot.database, in_play, size["history"])
            await stock.add_channels(bot.database, size["channels"])
            await stock.add_timers(bot.database, size["timers"])
            bots.append(bot)
        await one_at_a_time(bots, _FEW_CHANNELS)
        presses = await one_at_a_time(bots, options.moves)
    times = [(median(_acknowledged(own)), median(_shown(own))) for own in presses]
    worst = 0
    for name, (acknowledged, shown) in zip(sizes, times, strict=True):
        ratios = acknowledged / times[0][0], shown / times[0][1]
        worst = max(worst, *ratios)
        print(
            f"{name:<9} acknowledged {acknowledged:.2f} ms ({ratios[0]:.2f}×), "
            f"shown {shown:.2f} ms ({ratios[1]:.2f}×)"
        )
    return worst <= MOST_GROWTH


async def memory(options):
    tenth, sizes = options.interactions // 10, []
    async with ringside(options.channels, GAMES[options.games]) as bot:
        for done in range(tenth, options.interactions + 1, tenth):
            # A lull, in which pictures are drawn and match-ups solved, and then a rush.
            lull, _ = await flat_out(bot, tenth // 50, at_once=1)
            rush, _ = await flat_out(bot, tenth - len(lull))
            assert all(it.shown for it in lull + rush)
            sizes.append(bot.megabytes())
            print(f"{done:>7,} interactions: {sizes[-1]:.1f} MB, {_shed(lull + rush)}", flush=True)
        peak = bot.megabytes("VmHWM")
    creep = max(sizes[5:]) / max(sizes[:5])
    print(f"The peak was {peak:.1f} MB, and the second half's most was {creep:.3f}× the first's.")
    return peak < MOST_MEGABYTES and creep <= MOST_CREEP


def _a_board(bot):
    return next(it.place.board for it in bot.tables if it.fighting)


def _acknowledged(presses):
    return [1000 * it.acknowledged for it in presses]


def _shown(presses):
    return [1000 * it.shown for it in presses]


def _spread(milliseconds):
    ordered = sorted(milliseconds)
    p99 = ordered[math.ceil(0.99 * len(ordered)) - 1]
    return f"p50 {median(ordered):.1f}, p99 {p99:.1f}, worst {ordered[-1]:.1f} ms"


def _share_shed(presses):
    boards = [it for it in presses if it.board_due]
    return sum(not it.pictured for it in boards) / len(boards)


def _shed(presses):
    without = mean(not it.with_chances for it in presses if it.with_chances is not None)
    return f"{_share_shed(presses):.0%} of pictures and {without:.0%} of win chances shed"


def main():
    benchmarks = {
        it.__name__: it for it in (latency, thinking, load, growth, memory, bystander, history)
    }
    parser = argparse.ArgumentParser(prog="python -m tests.bench.speed")
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--moves", type=int, default=500, help="for latency, thinking and growth")
    parser.add_argument("--channels", type=int, default=1000, help="for load and memory")
    parser.add_argument("--games", choices=GAMES, default="mixed", help="for load and memory")
    parser.add_argument("--warm-up", type=int, default=3000, help="interactions before a load")
    parser.add_argument("--seconds", type=float, default=30, help="for each round of a load")
    parser.add_argument("--rounds", type=int, default=3, help="of a load, at each of its two rates")
    parser.add_argument("--shares", type=float, nargs="*", default=[], help="more loads to try")
    parser.add_argument("--interactions", type=int, default=100_000, help="for memory")
    parser.add_argument("--database", help="an empty PostgreSQL database, for latency and load")
    options = parser.parse_args()
    return 0 if asyncio.run(benchmarks[options.benchmark](options)) else 1


if __name__ == "__main__":
    sys.exit(main())
