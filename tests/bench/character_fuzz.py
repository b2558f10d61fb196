"""Feeds damaged and huge files to the readers of other sites' characters.

`python -m tests.bench.character_fuzz [COUNT [FILE...]]` also damages the JSON files given.
"""

import json
import sys
from pathlib import Path
from random import Random
from time import process_time

from tests.rules.character_files.fuzzing import DOCUMENTS, check, damaged
from tests.rules.character_files.test_limits import HUGE


def timed(content):
    """Return whether it was read, and the seconds that took."""
    started = process_time()
    return check(content), process_time() - started


def main():
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    documents = DOCUMENTS + [json.loads(Path(name).read_bytes()) for name in sys.argv[2:]]
    results = []
    for seed in range(count):
        try:
            results.append(timed(damaged(Random(seed), documents)))
        except Exception:
            print(f"Failed with seed {seed}")
            raise
    print(f"{count:,} damaged files: {sum(read for read, _ in results):,} read, the rest refused")
    print(f"  slowest: {max(seconds for _, seconds in results):.2f} s")
    for kind, make in HUGE.items():
        is_read, seconds = timed(make())
        print(f"{kind}: {'read' if is_read else 'refused'} in {seconds:.2f} s")


if __name__ == "__main__":
    main()
