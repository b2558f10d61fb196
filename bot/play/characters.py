"""The one resolver, which turns what someone typed into the character whom they mean.

It reads a name, a part of one, a mention or a member's name. Namesakes are told apart as
“Zara @Alice”, “Zara (Alice)” or “Zara (NPC)”. Only pass it what the viewer may see.
"""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from discord import app_commands

from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT
from bot.core.error_handler import unattended
from bot.core.members import display_name, members_called, usernames
from bot.core.slash import Choices
from bot.core.text import listed, mention
from bot.core.transactions import reading
from rules.names import find_named, matching, name_key
from rules.refusal import Refusal
from storage.characters import Character, characters_for, ensure_character
from storage.documents.sheets import character_ids_in
from storage.engine.database import Session
from storage.viewer import Viewer

UNSAVED = 0
"""The id of a ready-made character."""
_QUALIFIED = re.compile(
    r"(?P<name>.*?) ?(?:<@!?(?P<id>[0-9]{15,19})>|\(@?(?P<within>[^()]+)\)|(?<!\S)@(?P<at>[^@]+))"
)
_HANDLE = re.compile(r"@(?!everyone|here)[\w.]{2,32}")
_SAY_WHOSE = "Pick one from the list that appears as you type"


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def owner_id(self) -> int | None: ...


N = TypeVar("N", bound=Named)


@dataclass(frozen=True, slots=True)
class Query:
    """With no name, it asks for the owner's character."""

    name: str
    owner_id: int | None = None
    npc: bool = False

    def fits(self, candidate: Named) -> bool:
        return candidate.owner_id == self.owner_id or not (self.owner_id or self.npc)


def read_query(typed: str, *, members: bool) -> Query:
    """Without `members`, a bare name is never taken for a member's."""
    typed = " ".join(typed.split())
    if found := _QUALIFIED.fullmatch(typed):
        who = found["within"] or found["at"]
        if found["name"] and name_key(found["within"] or "") == "npc":
            return Query(found["name"], npc=True)
        if owner_id := _member_id(who) if who else int(found["id"]):
            return Query(found["name"], owner_id)
    elif members and (owner_id := _member_id(typed)):
        return Query("", owner_id)
    return Query(typed)


def match(
    viewer: Viewer, typed: str, among: Sequence[N], *, likelier: Callable[[N], bool] | None = None
) -> N | None:
    """By whole name or by member. Of namesakes, the viewer's own wins, and then `likelier`."""
    if named := _called(typed, among):
        return _only(viewer, named, likelier)
    query = read_query(typed, members=any(it.owner_id for it in among))
    fitting = [it for it in among if query.fits(it)]
    if query.name:
        named = _called(query.name, fitting)
    elif query.owner_id:
        named = fitting
    return _only(viewer, named, likelier) if named else None


def resolve(
    viewer: Viewer,
    typed: str,
    among: Sequence[N],
    *,
    noun: str,
    hint: str = "",
    likelier: Callable[[N], bool] | None = None,
) -> N:
    """Like `match`, but a part of a name will do, and finding nobody is refused."""
    if found := match(viewer, typed, among, likelier=likelier):
        return found
    query = read_query(typed, members=False)
    if query.owner_id and not query.name:
        raise Refusal(f"That member has no {noun} here. {hint}".strip())
    fitting = [it for it in among if query.fits(it)]
    name = find_named(query.name, (it.name for it in fitting), noun=noun, hint=hint)
    return _only(viewer, _called(name, fitting), likelier)


async def find_character(
    session: Session,
    viewer: Viewer,
    typed: str,
    among: Sequence[Character],
    *,
    noun: str = "character",
    hint: str = "",
    create: bool = False,
) -> Character:
    """With `create`, only a whole name is looked for, and one that is new makes a character."""
    in_game = await character_ids_in(session, viewer.game.id)

    def likelier(character: Character) -> bool:
        return character.id in in_game

    if not create:
        return resolve(viewer, typed, among, noun=noun, hint=hint, likelier=likelier)
    # A player's own new character may well share a name with a member.
    if _called(typed, among) or viewer.is_gm or _QUALIFIED.fullmatch(typed):
        found = match(viewer, typed, among, likelier=likelier)
        return found or await _create(session, viewer, typed)
    return await ensure_character(session, viewer, typed)


def ready_made(name: str) -> Character:
    return Character(UNSAVED, name, None)


def with_ready_made(saved: Sequence[Character], names: Iterable[str]) -> list[Character]:
    """A saved character wins a tie with a ready-made one."""
    return [*saved, *(ready_made(it) for it in names if not _called(it, saved))]


def suggesting_characters(
    candidates: Callable[[Session, Viewer], Awaitable[Sequence[Named]]],
) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    """An autocomplete callback that says whose each namesake is."""

    async def complete(interaction: Interaction, typed: str) -> Choices:
        async with unattended("autocomplete"):
            async with reading(interaction) as (session, viewer):
                found = matching(typed, await candidates(session, viewer), lambda it: it.name)
            distinct = {(name_key(it.name), it.owner_id): it for it in reversed(found)}
            counts = Counter(key for key, _ in distinct)
            unique = [it for it in found if distinct[name_key(it.name), it.owner_id] is it]
            shown = unique[:MENU_LIMIT]
            namesakes = [it for it in shown if counts[name_key(it.name)] > 1]
            owners = await usernames(interaction, {it.owner_id for it in namesakes if it.owner_id})
            return [_choice(it, owners if it in namesakes else None) for it in shown]
        return []

    return complete


def _choice(candidate: Named, owners: Mapping[int, str] | None) -> app_commands.Choice[str]:
    name, owner_id = candidate.name[:100], candidate.owner_id
    if owners is None:
        return app_commands.Choice(name=name, value=name)
    if owner_id is None:
        return app_commands.Choice(name=f"{name[:94]} (NPC)", value=f"{name[:94]} (NPC)")
    label = f"{name[:64]} (@{owners.get(owner_id, owner_id)})"
    return app_commands.Choice(name=label, value=f"{name[:76]} {mention(owner_id)}")


async def _create(session: Session, viewer: Viewer, typed: str) -> Character:
    """A member's name makes a character for that member. A GM's other new names are NPCs."""
    query = read_query(typed, members=viewer.is_gm)
    if query.owner_id is None:
        if _HANDLE.fullmatch(typed):
            raise Refusal(f"This server has no member called “{typed[1:]}”.")
        return await ensure_character(session, viewer, query.name, npc=viewer.is_gm or query.npc)
    if not viewer.controls(query.owner_id):
        raise Refusal("Only that player or the GM can make a character for them.")
    for member in members_called(str(query.owner_id)):
        name = query.name or display_name(member)
        return await ensure_character(session, Viewer(member.id, viewer.game), name)
    raise Refusal("That is not a person in this server.")


def _called(name: str, among: Sequence[N]) -> list[N]:
    return [it for it in among if name_key(it.name) == name_key(name)]


def _member_id(name: str) -> int | None:
    members = members_called(name)
    exact = [it for it in members if name_key(it.name) == name_key(name)] or members
    if len(exact) > 1:
        raise Refusal(f"Several members are called “{name}”. Mention the one whom you mean.")
    return exact[0].id if exact else None


def _only(viewer: Viewer, found: list[N], likelier: Callable[[N], bool] | None) -> N:
    """Never guesses between namesakes, or between one member's characters."""
    found = [it for it in found if it.owner_id == viewer.user_id] or found
    found = [it for it in found if likelier and likelier(it)] or found
    name, owners = found[0].name, {it.owner_id for it in found}
    if len(_called(name, found)) < len(found):
        names = listed([it.name for it in found[:5]], "or")
        raise Refusal(f"That member has several characters. Name one: {names}.")
    if len(owners) == 1:
        return found[0]
    if None in owners:
        raise Refusal(
            f"“{name}” is both an NPC and a player's character. {_SAY_WHOSE}, "
            f"or type “{name} (NPC)” or “{name} @player”."
        )
    raise Refusal(
        f"Several players have a “{name}”. {_SAY_WHOSE}, type “{name} @player”, "
        "or add the player option if the command has one."
    )


async def saved_npcs(session: Session, viewer: Viewer) -> list[Character]:
    return [it for it in await characters_for(session, viewer, own=True) if it.is_npc]


npc_names = suggesting_characters(saved_npcs)
