"""Derive the win chances' fitted constants from self-play, and compare them with those shipped.

Run as `python -m tests.bench.fit_constants [duels] [brawls] [--fights N] [--seed N]`.

A fit minimises the Brier score, which is what the calibration benchmarks report. Unlike log loss,
it is bounded, so one upset of a near-certain forecast cannot sway the fit.

Two match-ups in three are fitted to, and the third is held out. Positions from one match-up share
their fighters and often their result, so every margin takes the match-up as its unit.
"""

from argparse import ArgumentParser
from math import log
from random import Random
from time import process_time
from typing import NamedTuple

import numpy as np

from rules.clash.win_chances import CONFIDENCE, duel_chance
from rules.mma.autopilot.brawl import CROWD_EXPONENT, POWER_EXPONENTS, power_of
from rules.mma.autopilot.duel import is_duel
from tests.bench import clash_autopilot, mma_autopilot

# Not a seed of the calibration benchmarks, so that their fights stay unseen.
SEED = 10
FEWEST_FIGHTS = 120
RESAMPLES = 200
# With this many rounds left, the lead on points adds nothing that shows to a brawl's forecast.
CLEAR_OF_THE_BELL = 40


class Sample(NamedTuple):
    """One row for each position."""

    features: np.ndarray
    result: np.ndarray
    matchup: np.ndarray

    def where(self, chosen):
        return Sample(*(column[chosen] for column in self))


def duel_model(constants, features):
    (confidence,), (chance,) = constants, features.T
    own, theirs = chance**confidence, (1 - chance) ** confidence
    return own / (own + theirs)


def brawl_model(constants, features):
    """The crowd exponent stays as shipped, unless it is given as a third constant."""
    dealing, taking, crowd = (*constants, CROWD_EXPONENT)[:3]
    dealing_lead, taking_lead, fighters = features.T
    log_odds = fighters**crowd * (dealing * dealing_lead + taking * taking_lead)
    return (1 + np.tanh(log_odds / 2)) / 2


def fit(model, sample, start, weights=1.0):
    """The constants with the least squared error, by Gauss–Newton steps."""

    def errors(constants):
        return np.sqrt(weights) * (model(constants, sample.features) - sample.result)

    constants, nudge = np.array(start, dtype=float), 1e-6
    for _ in range(200):
        now = errors(constants)
        nudged = constants + nudge * np.eye(len(constants))
        slopes = np.column_stack([(errors(each) - now) / nudge for each in nudged])
        step, _, rank, _ = np.linalg.lstsq(slopes, -now)
        if rank < len(constants):
            break
        # A step too far may leave the model undefined, which counts as no better.
        with np.errstate(all="ignore"):
            while abs(step).max() > nudge and not np.sum(errors(constants + step) ** 2) < now @ now:
                step /= 2
        constants += step
        if abs(step).max() < 1e-4:
            return constants
    raise ValueError("These fights do not settle the constants: play more.")


def intervals(model, sample, fitted):
    """Each constant's 95% interval, from fitting again to match-ups drawn with replacement."""
    rng = np.random.default_rng(0)
    matchups, of_row = np.unique(sample.matchup, return_inverse=True)
    count = len(matchups)
    draws = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)
    refits = [fit(model, sample, fitted, times_drawn[of_row]) for times_drawn in draws]
    return np.percentile(refits, (2.5, 97.5), axis=0).T


def losses(model, constants, sample):
    return (model(constants, sample.features) - sample.result) ** 2


def margin(values, matchup):
    """The 95% margin of error of the values' mean."""
    return 1.96 * np.linalg.norm(np.bincount(matchup, values - values.mean())) / len(values)


def checked_sample(rows, model, shipped):
    """From rows of (*features, the bot's own forecast, result, match-up)."""
    *features, forecast, result, matchup = np.array(rows).T
    sample = Sample(np.column_stack(features), result, matchup.astype(int))
    np.testing.assert_allclose(
        model(shipped, sample.features),
        forecast,
        atol=1e-6,
        err_msg=f"{model.__name__} is no longer the formula that the bot uses",
    )
    return sample


def duel_sample(fights, seed):
    rows = []
    played = clash_autopilot.self_play(Random(seed), (2,), fights)
    for number, (winner, positions) in enumerate(played):
        matchup = number // clash_autopilot.CLASHES_A_MATCH_UP
        for clash in positions:
            mover = clash.attacker
            (other,) = clash.opponents(mover)
            forecast = clash_autopilot.ANALYST.win_chances(clash)[mover.side]
            rows.append((duel_chance(clash, mover, other), forecast, winner == mover.side, matchup))
    return checked_sample(rows, duel_model, [CONFIDENCE])


def brawl_note(fight):
    """Red's lead in each half of power, the crowd and the forecast, if power alone decides it."""
    if is_duel(fight) or fight.rules.round_limit - fight.round < CLEAR_OF_THE_BELL:
        return None
    red, blue = (
        [each for each in fight.fighters if each.in_fight and each.side == side]
        for side in ("Red", "Blue")
    )
    leads = (
        log(power_of(fight, red, one_half) / power_of(fight, blue, one_half))
        for one_half in ((1, 0), (0, 1))
    )
    return (*leads, len(red + blue), mma_autopilot.red_chance(fight))


def brawl_sample(fights, seed):
    each = mma_autopilot.BRAWLS_A_MATCHUP
    played = mma_autopilot.self_play(fights, mma_autopilot.BRAWL_SIZES, each, seed, brawl_note)
    rows = [
        (*note, result, number // each)
        for number, (notes, result) in enumerate(played)
        for note in notes
        if note
    ]
    return checked_sample(rows, brawl_model, POWER_EXPONENTS)


def report(title, model, sample, shipped):
    kept_back = sample.matchup % 3 == 2
    training, held_out = sample.where(~kept_back), sample.where(kept_back)
    # Exponents of 1 leave the formula uncorrected, and owe nothing to the shipped values.
    start = np.ones(len(shipped))
    fitted = fit(model, training, start)
    print(title)
    for label, part in (("Fitted to", training), ("Held out:", held_out)):
        print(f"  {label} {len(part.result):,} positions of {len(set(part.matchup)):,} match-ups")
    for (name, value), found, (low, high) in zip(
        shipped.items(), fitted, intervals(model, training, fitted), strict=True
    ):
        print(
            f"  {name:17} shipped {value:.2f}, fitted {found:.2f} (95%: {low:.2f} to {high:.2f})"
            + ("" if low <= value <= high else "; the shipped value is outside")
        )
    plain, old, new = (
        losses(model, constants, held_out) for constants in (start, [*shipped.values()], fitted)
    )
    print(
        f"  Held-out Brier score: shipped {old.mean():.4f}, fitted {new.mean():.4f} "
        f"(change {np.mean(new - old):+.5f} ±{margin(new - old, held_out.matchup):.5f}), "
        f"all at 1 {plain.mean():.4f}"
    )


def duels(fights, seed):
    fights = fights or 9000
    sample = duel_sample(fights, seed)
    report(f"{fights:,} clash duels", duel_model, sample, {"confidence": CONFIDENCE})


def brawls(fights, seed):
    fights = fights or 4500
    sample = brawl_sample(fights, seed)
    shipped = dict(zip(("dealing exponent", "taking exponent"), POWER_EXPONENTS, strict=True))
    report(f"{fights:,} MMA brawls", brawl_model, sample, shipped)
    title = "The same brawls, also fitting the crowd exponent, which was chosen by judgement"
    report(title, brawl_model, sample, shipped | {"crowd exponent": CROWD_EXPONENT})


PARTS = {part.__name__: part for part in (duels, brawls)}


def main():
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help="duels or brawls; by default both")
    parser.add_argument("--fights", type=int, help="how many to play for each part")
    parser.add_argument("--seed", type=int, default=SEED)
    given = parser.parse_args()
    if not set(given.parts) <= set(PARTS):
        parser.error(f"the parts are {' and '.join(PARTS)}")
    if given.fights is not None and given.fights < FEWEST_FIGHTS:
        parser.error(f"a fit needs at least {FEWEST_FIGHTS} fights")
    for name in given.parts or PARTS:
        PARTS[name](given.fights, given.seed)
    print(f"{process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
