"""Turns what someone chose, or left unchosen, into a seat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import discord

from bot.core.controls import MENU_LIMIT, option
from bot.core.members import display_name
from bot.core.text import clip, plain
from bot.fight_host.fight_type import AnyFightType, Build
from bot.play.characters import UNSAVED, ready_made, resolve
from rules.fights.system import MAX_FIGHTERS
from rules.groups import read_group, split_list
from rules.names import clean_name, name_key, unused_name
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.sides import side_key, side_name
from storage.characters import Character, characters_for, open_character, sheet_kinds
from storage.documents.references import NO_ROW
from storage.engine.database import Session
from storage.features.fights import Mode
from storage.features.seats import Seat
from storage.viewer import Game, Viewer

Wanted = Sequence[tuple[int | None, str]]
"""How many of which NPCs. With no number, the text may hold some: “2d4 Goons, Boss”."""
_HINT = "Pick one from the list that appears as you type."


def key_of(choice: Character) -> str:
    """How a menu names a saved character or a ready-made fighter."""
    return choice.name if choice.id == UNSAVED else str(choice.id)


@dataclass(frozen=True, slots=True)
class EntrantPicker:
    """Whom one person can put into one fight."""

    session: Session
    viewer: Viewer
    fight_type: AnyFightType
    mode: Mode

    async def choices(self, *, npcs: bool = False, anyone: bool = False) -> list[Character]:
        """Their own characters, or the game's `npcs`, or `anyone` in view; then the ready-made."""
        matchmaker = self.fight_type.matchmaker
        saved = await characters_for(
            self.session, self.viewer, sheet=matchmaker.sheet_kind, own=not anyone
        )
        saved = [it for it in saved if anyone or it.is_npc == npcs]
        return [*saved, *map(ready_made, matchmaker.ready_made)]

    async def options(
        self, *, npcs: bool = False, chosen: Seat | None = None
    ) -> list[discord.SelectOption]:
        builds = self.fight_type.matchmaker.ready_made
        key = str(chosen.character_id or chosen.style) if chosen else ""
        return [
            option(
                it.name,
                key_of(it),
                "Saved" if it.id else builds[it.name].blurb,
                chosen=key_of(it) == key,
            )
            for it in (await self.choices(npcs=npcs))[:MENU_LIMIT]
        ]

    async def named(self, typed: str, *, npcs: bool = False) -> Character:
        noun = self.fight_type.fighter_noun + ("" if npcs else " of yours")
        return resolve(self.viewer, typed, await self.choices(npcs=npcs), noun=noun, hint=_HINT)

    async def groups(
        self, wanted: Wanted, dice: Dice, *, anyone: bool = False
    ) -> list[tuple[int, Character]]:
        """NPCs, unless `anyone`, each with their number."""
        among, found = await self.choices(npcs=True, anyone=anyone), []
        names, noun = [it.name for it in among], self.fight_type.fighter_noun
        for given, typed in wanted:
            for part in split_list(typed, names):
                count, name = read_group(part, dice, names, given)
                found.append((count, resolve(self.viewer, name, among, noun=noun, hint=_HINT)))
        return found

    async def picked(self, key: str, *, npcs: bool = False) -> Character:
        for choice in await self.choices(npcs=npcs):
            if key_of(choice) == key:
                return choice
        raise Refusal(f"That {self.fight_type.fighter_noun} has been deleted. Pick another.")

    async def usual(self) -> Character | None:
        """The newest of their own that can fight without special consent."""
        for choice in await self._own_newest_first():
            if not await self._obstacle_to(choice):
                return choice
        return None

    async def stand_in_note(self, seat: Seat) -> str:
        """Markdown on why their newest was passed over for this seat; "" if it was not."""
        for newest in (await self._own_newest_first())[:1]:
            if newest.id != seat.character_id and (obstacle := await self._obstacle_to(newest)):
                stand_in = clip(seat.style or seat.name, 100)
                return plain(f"⚠️ {clip(obstacle, 300)} In their place: {stand_in}.")
        return ""

    async def _own_newest_first(self) -> list[Character]:
        saved = (choice for choice in await self.choices() if choice.id)
        return sorted(saved, key=lambda choice: -choice.id)

    async def _obstacle_to(self, choice: Character) -> str:
        try:
            irregular = (await self.build(choice)).irregular
        except Refusal as refusal:
            return str(refusal)
        return irregular and f"{choice.name} is {irregular}"

    @property
    def default(self) -> Character:
        return ready_made(next(iter(self.fight_type.matchmaker.ready_made)))

    async def chosen_or_usual(self, typed: str) -> Character:
        if typed:
            return await self.named(typed)
        return await self.usual() or self.default

    async def build(self, choice: Character) -> Build:
        matchmaker = self.fight_type.matchmaker
        if choice.id == UNSAVED:
            return matchmaker.ready_made[choice.name]
        return await matchmaker.build_of(self.session, self.viewer, choice, self.mode)

    async def player_seat(
        self, choice: Character, user: discord.abc.User, others: Iterable[Seat], side: str = ""
    ) -> Seat:
        """A ready-made fighter goes by the player's own name. With no side, they are their own."""
        name = choice.name if choice.id else display_name(user)
        seat = await self._seat(choice, name, others, side)
        seat.user_id = user.id
        seat.character_id = choice.id or None
        return seat

    async def npc_seats(
        self, choice: Character, count: int, others: list[Seat], side: str = ""
    ) -> list[Seat]:
        require_room(others, count)
        seats: list[Seat] = []
        taken = {name_key(seat.name) for seat in others}
        alone = count == 1 and name_key(f"{choice.name} 1") not in taken
        numbered = (f"{choice.name[:96].rstrip()} {n}" for n in range(1, 2 * MAX_FIGHTERS))
        names = [choice.name] if alone else [it for it in numbered if name_key(it) not in taken]
        for name in names[:count]:
            seats.append(await self._seat(choice, name, [*others, *seats], side))
        if alone and choice.id and seats[0].name == choice.name:
            # One of a kind keeps their wounds; copies of a template do not.
            seats[0].character_id = choice.id
        else:
            for seat in seats:
                seat.template_character_id = choice.id or None
        return seats

    async def _seat(self, choice: Character, name: str, others: Iterable[Seat], side: str) -> Seat:
        build = await self.build(choice)
        name = free_name(name, others)
        style = "" if choice.id else choice.name
        return Seat(name, side or name, build.sheet, style=style, irregular=build.irregular)


async def refresh(
    session: Session, game: Game, fight_type: AnyFightType, mode: Mode, seats: Sequence[Seat]
) -> None:
    """Bring each seat up to date with its character, unless that has been deleted."""
    matchmaker, gm = fight_type.matchmaker, Viewer(0, game).as_gm()
    for seat in seats:
        try:
            character_id = seat.character_id or seat.template_character_id or NO_ROW
            character = await open_character(session, gm, character_id)
        except Refusal:
            continue
        if matchmaker.sheet_kind not in await sheet_kinds(session, character):
            continue
        viewer = Viewer(seat.user_id, game) if seat.user_id else gm
        build = await matchmaker.build_of(session, viewer, character, mode)
        seat.sheet, seat.irregular = matchmaker.equipped(build.sheet, seat.kit), build.irregular
        if seat.user_id:
            name = free_name(character.name, (it for it in seats if it is not seat))
            seat.name, seat.side = name, seat.side if mode == "open" else name


def free_name(name: str, others: Iterable[Seat]) -> str:
    return unused_name(name, {name_key(seat.name) for seat in others})


def side_named(typed: str, seats: Iterable[Seat]) -> str:
    """An existing side in its own spelling, or else a new one."""
    side = side_name(clean_name(typed, limit=40))
    return next((seat.side for seat in seats if side_key(seat.side) == side_key(side)), side)


def require_room(seats: list[Seat], newcomers: int) -> None:
    if newcomers < 1:
        raise Refusal("Add at least one.")
    if len(seats) + newcomers > MAX_FIGHTERS:
        raise Refusal(
            f"At most {MAX_FIGHTERS} can take part, and {len(seats)} are in already, "
            f"so there is no room for {newcomers} more."
        )
