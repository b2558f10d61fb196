"""What a fighter carries out of one brawl and into the next, and how it heals."""

from typing import Annotated, TypeVar

from pydantic import Field, StrictInt, field_validator

from rules.mma.sheet import Frozen
from rules.mma.tables import MOST_LETHAL_SURVIVED, Eye, Limb, spoken
from rules.refusal import Refusal

MAX_DAMAGE = 9999

Part = TypeVar("Part")
Damage = Annotated[StrictInt, Field(ge=0, le=MAX_DAMAGE)]


def wound_penalty(damage: int) -> int:
    return max(0, (damage - 1) // 4)


class Wounds(Frozen):
    lethal: Damage = 0
    nonlethal: Damage = 0
    broken: tuple[Limb, ...] = ()
    blinded: tuple[Eye, ...] = ()

    @field_validator("broken", "blinded")
    @classmethod
    def _each_once(cls, parts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(parts)))

    def __bool__(self) -> bool:
        return bool(self.lethal or self.nonlethal or self.broken or self.blinded)

    def __str__(self) -> str:
        parts = [f"{self.lethal} lethal"] if self.lethal else []
        parts += [f"{self.nonlethal} non-lethal"] if self.nonlethal else []
        parts += [f"broken {spoken(limb)}" for limb in self.broken]
        parts += [f"blind {eye} eye" for eye in self.blinded]
        return ", ".join(parts) or "unhurt"

    @property
    def penalty(self) -> int:
        return wound_penalty(self.lethal + self.nonlethal)

    @property
    def fatal(self) -> bool:
        return self.lethal > MOST_LETHAL_SURVIVED

    def rested(self, hours: int) -> "Wounds":
        """Each hour removes one point of non-lethal damage and nothing else."""
        if hours < 0:
            raise Refusal("Hours of rest cannot be negative.")
        return self.model_copy(update={"nonlethal": max(0, self.nonlethal - hours)})

    def treated(
        self, lethal: int = 0, limbs: tuple[Limb, ...] = (), eyes: tuple[Eye, ...] = ()
    ) -> "Wounds":
        """After the GM removes this much lethal damage and mends these limbs and eyes."""
        if lethal < 0:
            raise Refusal("The lethal damage treated cannot be negative.")
        return Wounds(
            lethal=max(0, self.lethal - lethal),
            nonlethal=self.nonlethal,
            broken=tuple(limb for limb in self.broken if limb not in limbs),
            blinded=tuple(eye for eye in self.blinded if eye not in eyes),
        )

    def shifted(self, old: "Wounds", new: "Wounds") -> "Wounds":
        """These wounds, changed by the difference between two others."""
        return Wounds(
            lethal=min(MAX_DAMAGE, max(0, self.lethal + new.lethal - old.lethal)),
            nonlethal=min(MAX_DAMAGE, max(0, self.nonlethal + new.nonlethal - old.nonlethal)),
            broken=_shifted(self.broken, old.broken, new.broken),
            blinded=_shifted(self.blinded, old.blinded, new.blinded),
        )


def _shifted(
    parts: tuple[Part, ...], old: tuple[Part, ...], new: tuple[Part, ...]
) -> tuple[Part, ...]:
    mended, injured = set(old) - set(new), set(new) - set(old)
    return tuple(set(parts) - mended | injured)


UNHURT = Wounds()
