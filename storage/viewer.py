"""Who is asking, and the one place that decides what they may see and do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from rules.refusal import Refusal

SettingValue = bool | int | str

Audience = Literal["table", "gm", "owner", "owner_and_gm"]


@dataclass(frozen=True, slots=True)
class Game:
    id: int
    """The id of the game's own channel."""
    guild_id: int
    gm_ids: tuple[int, ...]
    settings: Mapping[str, SettingValue]


@dataclass(frozen=True, slots=True)
class Viewer:
    user_id: int
    game: Game

    @property
    def is_gm(self) -> bool:
        return self.user_id in self.game.gm_ids

    def require_gm(self, doing: str) -> None:
        """`doing` completes "Only the GM can …"."""
        if not self.is_gm:
            advice = (
                " This game has none yet: claim it with /game gm. If you run a game in another "
                "channel, type /screen here to link this one to it."
            )
            raise Refusal(f"Only the GM can {doing}.{'' if self.game.gm_ids else advice}")

    @property
    def may_referee(self) -> bool:
        """In a game with no GM, everyone shares the GM's chores, though not the secrets."""
        return self.is_gm or not self.game.gm_ids

    def require_referee(self, doing: str) -> None:
        if not self.may_referee:
            self.require_gm(doing)

    def controls(self, owner_id: int | None) -> bool:
        """Whether the viewer may act for a thing with this owner. An NPC has none."""
        return self.user_id == owner_id or self.is_gm

    def may_see(self, audience: Audience, owner_id: int | None = None) -> bool:
        match audience:
            case "table":
                return True
            case "gm":
                return self.is_gm
            case "owner":
                return self.user_id == owner_id
            case "owner_and_gm":
                return self.controls(owner_id)

    def as_table(self) -> "Viewer":
        """A viewer with no secrets, for drawing anything that is posted in public."""
        return Viewer(0, self.game)

    def as_gm(self) -> "Viewer":
        """A viewer who sees the GM's things, for what the bot does on the GM's behalf."""
        return Viewer(0, replace(self.game, gm_ids=(0,)))
