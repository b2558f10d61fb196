"""A hero's sheet."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rules.clash.powers import MAX_ENERGY, Power
from rules.saved_files import Json

TraitDie = Literal[6, 8, 10, 12]
AnyDie = Literal[4, 6, 8, 10, 12]
Form = Literal["brute", "speedy"]
Name = Annotated[str, Field(min_length=1)]

TRAIT_DICE: tuple[TraitDie, ...] = (6, 8, 10, 12)
ANY_DICE: tuple[AnyDie, ...] = (4, *TRAIT_DICE)
NO_TRAIT_DIE = 4
MAX_POOL = 1000


class Hero(BaseModel):
    """Whatever the rules can referee. What a player may save is narrower: see `sheets`."""

    model_config = ConfigDict(frozen=True, strict=True)

    name: Name
    traits: dict[Name, TraitDie] = {}
    knacks: dict[Name, list[Name]] = {}
    external: dict[Name, AnyDie] = {}
    form: Form | None = None
    deadly: bool = False
    speed: int = 0
    energy: int = Field(default=0, ge=0, le=MAX_ENERGY)
    powers: list[Power] = []

    @model_validator(mode="after")
    def _knacks_have_traits(self) -> Self:
        for trait in self.knacks:
            if trait not in self.traits:
                raise ValueError(f"knacks are listed for “{trait}”, which is not a trait")
        return self

    def die(self, trait: str | None) -> int:
        return NO_TRAIT_DIE if trait is None else self.traits[trait]

    def knacks_of(self, trait: str | None) -> list[str]:
        return [] if trait is None else self.knacks.get(trait, [])

    def power(self, name: str | None) -> Power | None:
        return next((power for power in self.powers if power.name == name), None)


class Entrant(Hero):
    """One of a record's fighters."""

    side: Name
    momentum: int = Field(default=0, ge=0, le=MAX_POOL)
    """Carried over from earlier in the scene, like `energy_spent`."""
    energy_spent: int = Field(default=0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return without_nulls(given) if isinstance(given, dict) else given

    @property
    def hero(self) -> Hero:
        return Hero.model_construct(**{name: getattr(self, name) for name in Hero.model_fields})


def without_nulls(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}
