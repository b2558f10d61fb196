"""Turns what someone chose, or left unchosen, into a seat."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import discord

from bot.core.controls import MENU_LIMIT, option
from bot.core.members import display_name
from bot.fight_host.fight_type import AnyFightType, Build
from rules.fights.system import MAX_FIGHTERS
from rules.names import clean_name, find_named, name_key, unused_name
from rules.refusal import Refusal
from storage.characters import Character, characters_for
from storage.engine.database import Session
from storage.features.fights import Mode, Seat
from storage.viewer import Viewer

_COUNTED = re.compile(r"(?:(\d{1,4})\s*[x×]?\s+)?(.+)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Choice:
    """A saved character, or else a ready-made fighter."""

    name: str
    character: Character | None = None

    @property
    def key(self) -> str:
        return str(self.character.id) if self.character else self.name


@dataclass(frozen=True, slots=True)
class EntrantPicker:
    """Whom one person can put into one fight."""

    session: Session
    viewer: Viewer
    fight_type: AnyFightType
    mode: Mode

    async def choices(self, *, npcs: bool = False) -> list[Choice]:
        """Their own characters, or with `npcs` the game's, and then the ready-made."""
        matchmaker = self.fight_type.matchmaker
        saved = await characters_for(
            self.session, self.viewer, sheet=matchmaker.sheet_kind, own=True
        )
        own = [Choice(it.name, it) for it in saved if it.is_npc == npcs]
        return own + [Choice(name) for name in matchmaker.ready_made]

    async def options(
        self, *, npcs: bool = False, chosen: Seat | None = None
    ) -> list[discord.SelectOption]:
        ready_made = self.fight_type.matchmaker.ready_made
        key = str(chosen.character_id or chosen.style) if chosen else ""
        return [
            option(
                it.name,
                it.key,
                "Saved" if it.character else ready_made[it.name].blurb,
                chosen=it.key == key,
            )
            for it in (await self.choices(npcs=npcs))[:MENU_LIMIT]
        ]

    async def named(self, typed: str, *, npcs: bool = False) -> Choice:
        hint = "Pick one from the list that appears as you type."
        choices = await self.choices(npcs=npcs)
        return find_named(typed, choices, lambda it: it.name, noun="fighter of yours", hint=hint)

    async def anyone_named(self, typed: str) -> Choice:
        """Among the ready-made and every character that the viewer may see."""
        return find_named(typed, await self.everyone(), lambda it: it.name, noun="fighter")

    async def everyone(self) -> list[Choice]:
        matchmaker = self.fight_type.matchmaker
        saved = await characters_for(self.session, self.viewer, sheet=matchmaker.sheet_kind)
        return [*(Choice(it.name, it) for it in saved), *map(Choice, matchmaker.ready_made)]

    async def picked(self, key: str, *, npcs: bool = False) -> Choice:
        for choice in await self.choices(npcs=npcs):
            if choice.key == key:
                return choice
        raise Refusal("That fighter has been deleted. Pick another.")

    async def usual(self) -> Choice | None:
        """The newest of their own that can fight without special consent."""
        own = [it for it in await self.choices() if it.character]
        for choice in sorted(own, key=lambda it: -int(it.key)):
            try:
                if not (await self.build(choice)).irregular:
                    return choice
            except Refusal:
                continue
        return None

    async def chosen_or_usual(self, typed: str) -> Choice:
        if typed:
            return await self.named(typed)
        return await self.usual() or Choice(next(iter(self.fight_type.matchmaker.ready_made)))

    async def build(self, choice: Choice) -> Build:
        matchmaker = self.fight_type.matchmaker
        if choice.character is None:
            return matchmaker.ready_made[choice.name]
        return await matchmaker.build_of(self.session, self.viewer, choice.character, self.mode)

    async def player_seat(
        self, choice: Choice, user: discord.abc.User, others: Iterable[Seat], side: str = ""
    ) -> Seat:
        """A ready-made fighter goes by the player's own name. With no side, they are their own."""
        name = choice.name if choice.character else display_name(user)
        seat = await self._seat(choice, name, others, side)
        seat.user_id = user.id
        seat.character_id = choice.character.id if choice.character else None
        return seat

    async def npc_seats(
        self, choice: Choice, count: int, others: list[Seat], side: str = ""
    ) -> list[Seat]:
        require_room(others, count)
        seats: list[Seat] = []
        taken = {name_key(seat.name) for seat in others}
        alone = count == 1 and name_key(f"{choice.name} 1") not in taken
        numbered = (f"{choice.name[:96].rstrip()} {n}" for n in range(1, 2 * MAX_FIGHTERS))
        names = [choice.name] if alone else [it for it in numbered if name_key(it) not in taken]
        for name in names[:count]:
            seats.append(await self._seat(choice, name, [*others, *seats], side))
        if alone and choice.character and seats[0].name == choice.name:
            # One of a kind keeps their wounds; copies of a template do not.
            seats[0].character_id = choice.character.id
        return seats

    async def _seat(self, choice: Choice, name: str, others: Iterable[Seat], side: str) -> Seat:
        build = await self.build(choice)
        name = free_name(name, others)
        style = "" if choice.character else choice.name
        return Seat(name, side or name, build.sheet, style=style, irregular=build.irregular)


def free_name(name: str, others: Iterable[Seat]) -> str:
    return unused_name(name, {name_key(seat.name) for seat in others})


def side_named(typed: str, seats: Iterable[Seat]) -> str:
    """An existing side in its own spelling, or else a new one."""
    side = clean_name(typed, limit=40)
    return next((seat.side for seat in seats if name_key(seat.side) == name_key(side)), side)


def counted_names(typed: str) -> list[tuple[int, str]]:
    """Reads "3 Goon, Boss" as three of one and one of the other."""
    matches = filter(None, (_COUNTED.fullmatch(part.strip()) for part in typed.split(",")))
    return [(int(match[1] or 1), match[2]) for match in matches]


def require_room(seats: list[Seat], newcomers: int) -> None:
    if newcomers < 1:
        raise Refusal("Add at least one.")
    if len(seats) + newcomers > MAX_FIGHTERS:
        raise Refusal(
            f"At most {MAX_FIGHTERS} can take part, and {len(seats)} are in already, "
            f"so there is no room for {newcomers} more."
        )
