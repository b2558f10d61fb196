"""CPU time to read and draw a mystery: `python -m tests.bench.mystery`."""

import statistics
import time

from bot.cogs.mystery.webs import whole_web
from bot.pictures.web import draw_web
from rules.mystery.text_format import read_mystery, write_mystery
from tests.support.mysteries import random_mystery

SIZES = [(10, 20), (60, 200), (75, 400)]
MYSTERIES = 7


def timed(work, argument):
    start = time.process_time()
    result = work(argument)
    return (time.process_time() - start) * 1000, result


def main():
    print(f"{'leads':>6}{'clues':>6}{'read ms':>9}{'draw ms':>9}{'largest kB':>12}")
    for leads, clues in SIZES:
        mysteries = [random_mystery(leads, clues, seed) for seed in range(MYSTERIES)]
        reads = [timed(read_mystery, write_mystery("Web", it).encode()) for it in mysteries]
        draws = [timed(draw_web, whole_web("Web", it)) for it in mysteries]
        read, draw = (statistics.median(ms for ms, _ in runs) for runs in (reads, draws))
        largest = max(len(picture.png) for _, picture in draws) / 1000
        print(f"{leads:>6}{clues:>6}{read:>9.0f}{draw:>9.0f}{largest:>12.0f}")


if __name__ == "__main__":
    main()
