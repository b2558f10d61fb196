"""How the time to read a bestiary grows, and a long fuzzing of the file readers."""

import sys
import time
from random import Random
from statistics import median

from rules.creatures import read_creatures
from tests.rules.creatures import fuzzing as creatures
from tests.rules.tables import fuzzing as tables


def seconds_to_read(count):
    block = (creatures.FOLDER / "pasted-from-a-pdf.txt").read_text("utf-8")
    content = "\n".join(block.replace("MARSH", f"MARSH {n}") for n in range(count)).encode()
    times = []
    for _ in range(3):
        start = time.process_time()
        assert len(read_creatures(content).creatures) == count
        times.append(time.process_time() - start)
    return median(times)


if __name__ == "__main__":
    few, many = seconds_to_read(300), seconds_to_read(3000)
    print(f"300 creatures: {few:.2f} s; 3,000: {many:.2f} s; {many / few:.1f} times as long")
    rounds, rng = int(sys.argv[1]) if sys.argv[1:] else 5000, Random(2)
    read = sum(creatures.check(creatures.damaged(rng)) for _ in range(rounds))
    print(f"{rounds:,} damaged stat blocks: {read:,} read, the rest refused")
    read = sum(tables.check(*tables.damaged(rng)) for _ in range(rounds))
    print(f"{rounds:,} damaged tables: {read:,} read, the rest refused")
