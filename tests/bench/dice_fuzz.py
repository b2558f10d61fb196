"""A long fuzz of the dice reader and its odds: `python -m tests.bench.dice_fuzz [TEXTS [ODDS]]`."""

import sys
from random import Random
from time import process_time

from bot.cogs.roll.chart import draw_odds
from rules.dice.odds import odds_of
from rules.randomness import RandomDice
from tests.rules.dice.fuzzing import checked, garbled, sound


def timed(work, subject):
    start = process_time()
    try:
        return work(subject), (process_time() - start, str(subject))
    except Exception as fault:
        fault.add_note(f"on {str(subject)!r}")
        raise


def charted(expression):
    odds = odds_of(expression)
    draw_odds(str(expression), odds)
    return odds


def main(texts=100_000, questions=300):
    random, dice = Random(3), RandomDice.seeded(3)
    read, slowest = [], (0, "")
    for number in range(texts):
        typed = (sound, garbled)[number % 2](random)
        expressions, took = timed(lambda text: checked(text, dice), typed)
        read += expressions[:1]
        slowest = max(slowest, took)
    print(f"{texts:,} texts, {len(read):,} read; slowest {slowest[0]:.3f} s: {slowest[1][:60]!r}")
    answers = [timed(charted, it) for it in random.sample(read, questions)]
    exact = sum(odds.samples is None for odds, _ in answers)
    slowest = max(took for _, took in answers)
    print(f"{questions} odds, {exact} exact; slowest {slowest[0]:.2f} s: {slowest[1][:60]!r}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
