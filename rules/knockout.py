"""A knockout draw, and Elo ratings. Entrants are numbered from 0, best seed first."""

from dataclasses import dataclass

from rules.refusal import Refusal

MAX_ENTRANTS = 32
STARTING_RATING = 1500
_MOST_POINTS_AT_STAKE = 32


def rating_change(own: float, opponent: float, score: float, repeats: int = 0) -> float:
    """What a win (1), a draw (0.5) or a loss (0) is worth. The opponent's is its negative.

    It halves for each of the `repeats`, the recent bouts in which the same one of the two gained.
    """
    expected: float = 1 / (1 + 10 ** ((opponent - own) / 400))
    return _MOST_POINTS_AT_STAKE * (score - expected) * 0.5**repeats


def pick_points(chance: float, correct: bool) -> float:
    """What a spectator's pick is worth. Guessing, or backing a sure thing, gains nothing."""
    return 100 * (correct - chance)


@dataclass(frozen=True, slots=True)
class Match:
    round: int
    number: int
    entrants: tuple[int, int]


@dataclass(slots=True)
class Knockout:
    places: list[int | None]
    """Neighbours meet in the first round, and None is a bye."""
    winners: list[list[int | None]]
    """By round and match; None until it is decided."""

    @classmethod
    def drawn(cls, entrants: int) -> "Knockout":
        """The best seeds get the byes, and meet each other as late as they can."""
        if not 2 <= entrants <= MAX_ENTRANTS:
            raise Refusal(f"A tournament takes 2 to {MAX_ENTRANTS} entrants, not {entrants}.")
        seeds = [0]
        while len(seeds) < entrants:
            seeds = [seed for top in seeds for seed in (top, 2 * len(seeds) - 1 - top)]
        places = [seed if seed < entrants else None for seed in seeds]
        winners: list[list[int | None]] = [
            [None] * (len(places) >> depth) for depth in range(1, len(places).bit_length())
        ]
        for number in range(len(places) // 2):
            if places[2 * number + 1] is None:
                winners[0][number] = places[2 * number]
        return cls(places, winners)

    @property
    def champion(self) -> int | None:
        return self.winners[-1][0]

    @property
    def ready(self) -> list[Match]:
        """The undecided matches whose two entrants are known."""
        return [
            Match(round_, number, (first, second))
            for round_, entering in enumerate([self.places, *self.winners[:-1]])
            for number, (first, second) in enumerate(
                zip(entering[::2], entering[1::2], strict=True)
            )
            if first is not None and second is not None and self.winners[round_][number] is None
        ]

    def decide(self, match: Match, winner: int) -> None:
        if match not in self.ready or winner not in match.entrants:
            raise Refusal("That match is not waiting to be decided.")
        self.winners[match.round][match.number] = winner

    def reopen(self, match: Match) -> None:
        later = self.winners[match.round + 1 :]
        if later and later[0][match.number // 2] is not None:
            raise Refusal("The tournament has moved on from that match, so its result stands.")
        self.winners[match.round][match.number] = None
