"""What a system supplies, beyond its rules, in order to be hosted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

import discord

from bot.core.controls import Control, Row, Style, button, menu
from bot.fight_host import buttons
from bot.pictures.frame import percent
from bot.pictures.picture import Picture
from bot.pictures.views import Scoreboard
from rules.fights.analyst import Analyst, RandomAnalyst
from rules.fights.system import Decision, State, System
from rules.refusal import Refusal
from rules.saved_files import Json
from rules.systems import SYSTEMS
from storage.characters import Character
from storage.engine.database import Session
from storage.features.fights import Fight, FightDetails, Mode
from storage.features.seats import Seat
from storage.viewer import Game, Viewer

DRAFT_MARK = ">"
"""Starts a draft among the tokens of a `move_menu`."""


@dataclass(frozen=True, slots=True)
class Turn(Generic[State, Decision]):
    """A decision waiting to be made, and the means to draw its controls.

    A *token* is a presenter's short text for a decision, and a *draft* its text for a choice half
    made. Both travel in custom ids: keep them under 60 characters and readable by later releases.
    """

    fight_id: int
    revision: int
    state: State
    last_target: str | None
    draft: str
    analyst: Analyst[State, Decision] | None
    """None where the game has turned odds off."""

    def odds(self, decision: Decision) -> str:
        """Such as " 45%", to end a label with."""
        return f" {percent(self.analyst.chance(self.state, decision))}" if self.analyst else ""

    def move_button(self, label: str, token: str, style: Style = "secondary") -> Control:
        return button(label, buttons.MOVE.id(self.fight_id, self.revision, token), style)

    def draft_button(self, label: str, draft: str, style: Style = "secondary") -> Control:
        return button(label, buttons.DRAFT.id(self.fight_id, self.revision, draft), style)

    def move_menu(self, prompt: str, options: Sequence[discord.SelectOption], key: str = "") -> Row:
        """Each value is a token or a marked draft. `key` tells two menus of one board apart."""
        return [menu(prompt, buttons.MOVE_MENU.id(self.fight_id, self.revision, key), options)]

    def draft_menu(
        self, prompt: str, options: Sequence[discord.SelectOption], key: str = ""
    ) -> Row:
        """Each option's value is a draft."""
        return [menu(prompt, buttons.DRAFT_MENU.id(self.fight_id, self.revision, key), options)]


class Presenter(ABC, Generic[State, Decision]):
    """Draws a fight in progress, and reads its controls back."""

    give_up_label: ClassVar[str] = "Concede"
    slow_controls: ClassVar[bool] = False
    """Whether their odds can take so long that `controls` must be called off the event loop."""

    @abstractmethod
    def board(self, state: State) -> list[str]:
        """Markdown on how everyone stands, for when there is no picture. 3,000 characters show."""

    def drawing(self, state: State, score: Scoreboard) -> Callable[[], Picture] | None:
        """A job that draws the board in another process, which loads less if sent only views."""
        return None

    def caption(self, state: State) -> str:
        """One line of Markdown on what `board` says and the picture does not."""
        return ""

    @abstractmethod
    def controls(self, turn: Turn[State, Decision]) -> list[Row]:
        """At most four rows, with only what is legal. The host adds a row of its own."""

    @abstractmethod
    def decision(self, state: State, token: str) -> Decision:
        """The decision that a token of `controls` stands for."""

    def how_won(self, state: State) -> str:
        """Plain words to follow "wins", such as "by knockout"."""
        return ""

    def why_leading(self, state: State, side: str) -> list[str]:
        """Plain clauses on what favours this side, such as "Ann is on top"."""
        return []

    def move_name(self, written: Json) -> str:
        """What players call a decision that is written as in a record."""
        return str(written.get("move", "move")).replace("_", " ").capitalize()

    def is_cornered(self, state: State) -> bool:
        """Whether whoever is up may well give up, so that it belongs among their moves."""
        return False

    def giving_up(self, state: State, fighter: str) -> Decision | None:
        """The system's own way for this fighter to give up, if that is not to concede."""
        return None

    def extra_controls(self, fight_id: int, state: State, *, referee: bool) -> list[Row]:
        """Up to two rows for the private More panel, such as the GM's hand."""
        return []


@dataclass(frozen=True, slots=True)
class Build:
    """A sheet with which someone may enter a fight."""

    sheet: Json
    blurb: str = ""
    irregular: str = ""
    """Why the other side of a challenge must agree to it, if it must."""


class Matchmaker(Generic[State, Decision]):
    """Gets characters into a fight, and what it did to them back out."""

    sheet_kind: ClassVar[str]
    ready_made: ClassVar[Mapping[str, Build]]
    """By name. The first is the one that people get unless they choose."""
    evenly_matched: ClassVar[Sequence[str]] = ()
    """The ready-made fighters that are picked at random; any of them, if this is empty."""
    beginners_opponent: ClassVar[str] = ""
    """A ready-made fighter whom a newcomer usually beats."""
    kit: ClassVar[Mapping[str, Sequence[str]]] = {}
    """Up to two kinds of equipment that an open fight offers, such as "Weapon"."""
    switches: ClassVar[Mapping[str, str]] = {}
    """House rules that either side of a challenge may propose, by key, with their labels."""

    def terms(self, game: Game, mode: Mode) -> Json:
        """The system's own fields of a new record, with `house_rules` among them."""
        return {"house_rules": {}}

    async def build_of(
        self, session: Session, viewer: Viewer, character: Character, mode: Mode
    ) -> Build:
        """For a character who has a sheet of `sheet_kind`."""
        raise Refusal("Only ready-made fighters can take part in that.")

    def describe(self, sheet: Json) -> str:
        """A line or two of plain text."""
        return ", ".join(f"{key} {value}" for key, value in sheet.items())

    def notes(self, card: FightDetails) -> list[str]:
        """Plain sentences on the terms, and any warning about the match-up."""
        return []

    def kit_of(self, sheet: Json) -> str:
        """A few plain words on what they bring, for a lobby's list."""
        return ""

    def equipped(self, sheet: Json, kit: Mapping[str, str], *, ready_made: bool = False) -> Json:
        """The sheet with one choice from each of some kinds in `kit`.

        A `ready_made` fighter, whose sheet nobody can edit, also gets the skill to use it.
        """
        return sheet

    def shuffles_order(self, mode: Mode) -> bool:
        return True

    def late_entry(self, entrant: Json) -> Decision:
        """The GM's decision that brings one more of a record's fighters into a running fight."""
        raise Refusal("Nobody can join once this has begun.")

    async def set_stage(self, session: Session, game: Game, card: FightDetails) -> None:
        """Write what lasts from earlier fights onto a card: as it opens, and as it begins."""

    async def follow(
        self, session: Session, game: Game, card: FightDetails, before: Json | None
    ) -> None:
        """Runs at every commit, an undo's too, with the state that `card.state` replaces."""

    async def require_undoable(
        self, session: Session, game: Game, fight: Fight, earlier: State
    ) -> None:
        """Refuse to go back to this state, if what has happened outside the fight forbids it."""

    async def settle(
        self, session: Session, game: Game, mode: Mode, seats: Sequence[Seat], state: State
    ) -> Sequence[str] | None:
        """Store what a fight that is over has changed. Gives any plain sentences to tell of it."""
        return None

    async def unsettle(
        self, session: Session, game: Game, mode: Mode, seats: Sequence[Seat], state: State
    ) -> None:
        """Reverse `settle`, given the same state, when the end is undone."""


@dataclass(frozen=True)
class FightType(Generic[State, Decision]):
    """One system of fighting, with all that the host needs of it. Making one registers it."""

    system: System[State, Decision, Any]
    analyst: Analyst[State, Decision] | None
    """With none, no odds are shown and the autopilot plays at random."""
    presenter: Presenter[State, Decision]
    matchmaker: Matchmaker[State, Decision]
    command: str
    """The name of its command group, which is also what one of its fights is called."""
    emoji: str
    open_name: str = ""
    """What an open fight is called, if not by the command's name."""

    def __post_init__(self) -> None:
        FIGHT_TYPES[self.system.name] = self
        # So that its fights can be imported, and a user erased from them.
        SYSTEMS.setdefault(self.system.name, self.system)

    @property
    def autopilot(self) -> Analyst[State, Decision]:
        return self.analyst or RandomAnalyst(self.system)

    @property
    def fighter_noun(self) -> str:
        return self.matchmaker.sheet_kind

    @property
    def rivals(self) -> Sequence[str]:
        """The ready-made fighters to pick from at random."""
        return self.matchmaker.evenly_matched or list(self.matchmaker.ready_made)

    @property
    def open_noun(self) -> str:
        return self.open_name or self.command


AnyFightType = FightType[Any, Any]
FIGHT_TYPES: dict[str, AnyFightType] = {}
