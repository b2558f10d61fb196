"""Dice that anyone can check afterwards. docs/players/provable-dice.md gives the algorithm."""

import hashlib
import hmac
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StrictInt

from rules.fights.system import Line
from rules.randomness import Dice
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json

SEED_BYTES = 32
_DIGESTS = 2**256

Hex = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Seed(BaseModel):
    commitment: Hex
    secret: Hex | None = None
    """None in anything that leaves the bot while the seed is still in use."""

    @classmethod
    def of(cls, secret: bytes) -> "Seed":
        return cls(commitment=hashlib.sha256(secret).hexdigest(), secret=secret.hex())

    @classmethod
    def rolled(cls, entropy: Dice) -> "Seed":
        return cls.of(bytes(entropy.roll(256) - 1 for _ in range(SEED_BYTES)))

    @property
    def promise(self) -> Line:
        return Line("", f"The dice are sealed. SHA-256 of their seed: {self.commitment}")


class Draw(BaseModel):
    """The dice rolled for one decision, and what they were derived from."""

    seed: Annotated[StrictInt, Field(ge=0)]
    """An index into the fight's seeds."""
    interaction: Annotated[str, Field(pattern=r"^[0-9]{1,20}$")]
    counter: StrictInt
    sides: list[Annotated[StrictInt, Field(ge=1, le=10**9)]]
    faces: list[StrictInt]
    use: Literal["order", "play", "undone"] = "play"
    """`order` settled the joining order, before the record begins."""


class Proof(BaseModel):
    seeds: list[Seed]
    draws: list[Draw]

    @property
    def dice_count(self) -> int:
        return sum(len(draw.faces) for draw in self.draws)


class ProvableDice:
    def __init__(self, secret: str, interaction: str, counter: int) -> None:
        self._key = bytes.fromhex(secret)
        self._interaction = interaction
        self.counter = counter

    def roll(self, sides: int, /) -> int:
        # Digests past the last whole multiple of `sides` would favour low faces.
        fair_below = _DIGESTS - _DIGESTS % sides
        while True:
            message = f"{self._interaction}:{self.counter}".encode()
            self.counter += 1
            number = int.from_bytes(hmac.digest(self._key, message, "sha256"))
            if number < fair_below:
                return number % sides + 1


def verify(record: Json, played: Sequence[tuple[int, int]]) -> Proof:
    """Check a record's proof, given the sides and face of each die that its replay rolled."""
    if "proof" not in record:
        raise Refusal("the record has no proof; only a fight exported from the bot has one")
    with refusing_invalid("proof"):
        proof = Proof.model_validate(record["proof"])
    if proof.seeds and proof.seeds[-1].secret is None:
        raise Refusal(
            f"proof: seed {len(proof.seeds)} is still secret; export the fight once it is over"
        )
    secrets = [_revealed(seed, number) for number, seed in enumerate(proof.seeds, start=1)]

    counters = [0] * len(secrets)
    for number, draw in enumerate(proof.draws, start=1):
        if draw.seed >= len(secrets):
            raise Refusal(f"proof: draw {number} names a seed that is not there")
        if (secret := secrets[draw.seed]) is None:
            continue
        if draw.counter != counters[draw.seed]:
            raise Refusal(f"proof: dice were skipped or used twice before draw {number}")
        dice = ProvableDice(secret, draw.interaction, draw.counter)
        faces = [dice.roll(sides) for sides in draw.sides]
        if faces != draw.faces:
            raise Refusal(f"proof: draw {number} shows {draw.faces}, but the seed gives {faces}")
        counters[draw.seed] = dice.counter

    proved = [
        die
        for draw in proof.draws
        if draw.use == "play"
        for die in zip(draw.sides, draw.faces, strict=True)
    ]
    if proved != list(played):
        pairs = enumerate(zip(proved, played, strict=False))
        first = next(
            (n for n, (one, other) in pairs if one != other), min(len(proved), len(played))
        )
        raise Refusal(f"proof: die {first + 1} of the fight is not the one that the seed gave")
    if unproved := sum(len(draw.faces) for draw in proof.draws if secrets[draw.seed] is None):
        raise Refusal(
            f"proof: {unproved} of the {proof.dice_count} dice cannot be checked, because their "
            "seed stayed behind when the game was moved; the rest are right"
        )
    return proof


def _revealed(seed: Seed, number: int) -> str | None:
    if seed.secret and Seed.of(bytes.fromhex(seed.secret)).commitment != seed.commitment:
        raise Refusal(f"proof: seed {number} does not match the hash that was promised")
    return seed.secret
