"""Ways into the tracker: a player's Join, the saved party, and the GM's creatures."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.cogs.initiative import board, board_message
from bot.cogs.initiative.tracker_edit import TrackerEdit, current_tracker
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import text_field
from bot.core.replies import show_form
from bot.core.settings import Setting
from bot.core.text import bold, listed
from bot.core.transactions import reading
from bot.play.characters import saved_npcs
from bot.play.editing import editing
from bot.play.sheets import play_as, played_character, sheet_of
from rules.groups import read_group
from rules.initiative import roster
from rules.initiative.sheets import has_points, with_numbers, with_speed
from rules.initiative.state import Combatant
from rules.initiative.stats import MAX_NAME, Stats, fraction_of
from rules.refusal import Refusal
from rules.rulebooks.sheet import Sheet
from storage.characters import Character, characters_for, ensure_character
from storage.engine.database import Session
from storage.features.trackers import PARTIES, TRACKER_ENTRIES, Member, Party
from storage.viewer import Viewer

STAT_OPTIONS = {
    "speed": "Dexterity, REF or the like: highest first. In the rolled modes, the bonus",
    "hp": "Hit points: a number, 4/11, dice, or “none”. In an edit, +5 adds 5",
    "roll": "In the rolled modes, dice or a result of its own, in place of the tracker's",
    "tiebreak": "Breaks ties: highest first",
    "side": "In the sides modes, its side; Players or Foes if left out",
    "last": "Always acts last",
}
HIDE_NPC_HP = Setting(
    "initiative.hide_npc_hp",
    "Initiative",
    "NPC hit points",
    "Whether players see the hit points of NPCs that join the tracker",
    {False: "Shown", True: "Hidden"},
    False,
)


async def saved_entries(session: Session, viewer: Viewer) -> list[Character]:
    """The viewer's own characters who have joined a tracker before."""
    known = await characters_for(session, viewer, sheet=TRACKER_ENTRIES.kind, own=True)
    return [it for it in known if not it.is_npc]


async def stats_of(session: Session, character: Character | None) -> Stats:
    stored = character and await TRACKER_ENTRIES.get(session, character.id)
    return stored.value if stored else Stats()


async def join(edit: TrackerEdit, name: str, **typed: Any) -> None:
    """A player's character joins, and their numbers are kept for the next time."""
    character = await ensure_character(edit.session, edit.viewer, name)
    if roster.has_joined(edit.tracker, character.name, edit.viewer.user_id):
        raise Refusal(
            f"{character.name} is already in the order. Use /initiative edit for changes."
        )
    stats = (await stats_of(edit.session, character)).changed(**typed)
    full = replace(stats, hp=stats.hp.partition("/")[2]) if fraction_of(stats.hp) else stats
    await TRACKER_ENTRIES.put(edit.session, character.id, full)
    await write_numbers(edit, character, stats, typed)
    await play_as(edit.session, edit.viewer, character)
    newcomers = await _add(
        edit, character.name, stats, typed, owner_id=character.owner_id, character_id=character.id
    )
    _welcome(edit, newcomers)


async def write_numbers(
    edit: TrackerEdit, character: Character, stats: Stats, typed: Mapping[str, Any]
) -> None:
    """With a rulebook, what was typed goes on the sheet. A new sheet gets all of `stats`."""
    people = edit.people
    if people.book is None:
        return
    await people.read(edit.session, [character.id])
    old = people.saved_sheet(character.id)
    speed = stats.speed if typed.get("speed") is not None or (old is None and stats.speed) else None
    hp = stats.hp if typed.get("hp") or old is None else None
    rolled = edit.tracker.mode.startswith("rolled") and not character.is_npc
    people.put_sheet(character, with_numbers(people.book, old or Sheet(), speed, hp, rolled=rolled))


async def played_with_sheet(session: Session, viewer: Viewer) -> Character | None:
    played = await played_character(session, viewer)
    return played if played and await sheet_of(session, viewer, played) else None


async def _add(
    edit: TrackerEdit, name: str, stats: Stats, typed: Mapping[str, Any], **how: Any
) -> list[Combatant]:
    """With a sheet, its speed and tracks take the place of any that were not typed now."""
    people, character_id = edit.people, how["character_id"]
    if people.book:
        await people.read(edit.session, [character_id])
        if sheet := people.saved_sheet(character_id):
            if typed.get("speed") is None:
                stats = with_speed(people.book, sheet, stats, edit.dice)
            if has_points(people.book, sheet) and not (typed.get("hp") and not how["owner_id"]):
                stats = replace(stats, hp="")
    newcomers = roster.add(edit.tracker, name, stats, edit.dice, **how)
    for newcomer in newcomers:
        people.seat(newcomer, edit.dice, own_points=bool(typed.get("hp")))
        if newcomer.hp is not None and not stats.hp:
            newcomer.stats = replace(stats, hp=str(newcomer.max_hp))
    return newcomers


async def add_combatants(
    edit: TrackerEdit,
    name: str,
    count: int | None = None,
    *,
    owner_id: int | None = None,
    hidden: bool = False,
    hide_hp: bool | None = None,
    **typed: Any,
) -> None:
    """A saved NPC's name brings its numbers. With no `count`, the name may hold one: "6 Goon"."""
    edit.viewer.require_referee("add to the tracker; players press Join")
    if hidden or hide_hp:
        edit.viewer.require_gm("hide things in the tracker")
    npcs = await saved_npcs(edit.session, edit.viewer)
    count, name = read_group(name, edit.dice, (it.name for it in npcs), count)
    npc = next((it for it in npcs if it.name == name), None)
    if hide_hp is None:
        hide_hp = owner_id is None and edit.viewer.is_gm and HIDE_NPC_HP.of(edit.viewer.game)
    newcomers = await _add(
        edit,
        name[:MAX_NAME] if npc else name,
        (await stats_of(edit.session, npc)).changed(**typed),
        typed,
        count=count,
        owner_id=owner_id,
        hidden=hidden,
        hp_hidden=hide_hp,
        character_id=npc.id if npc else None,
    )
    _welcome(edit, newcomers)


async def bring_party(edit: TrackerEdit) -> None:
    party = await PARTIES.get(edit.session, edit.viewer.game.id)
    if party is None:
        raise Refusal(
            "No party is saved. Once everyone has joined, use /initiative party action: save."
        )
    members = party.value.members
    if all(it.owner_user_id != edit.viewer.user_id for it in members):
        edit.viewer.require_referee("bring in a party that they are not in")
    absent = [
        it for it in members if not roster.has_joined(edit.tracker, it.name, it.owner_user_id)
    ]
    if not absent:
        raise Refusal("The whole party is already in the order.")
    newcomers = []
    for it in absent:
        newcomers += await _add(
            edit,
            it.name,
            it.stats,
            {},
            owner_id=it.owner_user_id,
            hp_hidden=it.hp_hidden,
            character_id=it.character_id,
        )
    edit.what = "the party joining"
    edit.tell(f"The party joins: {listed([bold(it.name) for it in newcomers])}.")


async def save_party(session: Session, viewer: Viewer) -> Party:
    """Every player's combatant in the tracker."""
    tracker = (await current_tracker(session, viewer)).value
    players = [it for it in tracker.seen() if it.owner_user_id is not None]
    if not players:
        raise Refusal("No player is in the order yet. Have them press Join first.")
    party = Party(
        tuple(
            Member(it.kind, it.stats, it.owner_user_id, it.hp_hidden, it.character_id)
            for it in players
        )
    )
    await PARTIES.put(session, viewer.game.id, party)
    return party


def _welcome(edit: TrackerEdit, newcomers: list[Combatant]) -> None:
    first = newcomers[0]
    who = first.label if len(newcomers) == 1 else f"{len(newcomers)} × {first.kind}"
    verb = "joins" if len(newcomers) == 1 else "join"
    late = ", from the next round" if first.number not in edit.tracker.round.turns else ""
    edit.what = f"adding {who}"
    edit.tell(f"{bold(who)} {verb}{late if len(newcomers) == 1 else ''}.", secret=first.hidden)
    if first.hidden:
        edit.receipt[-1] += " 🔒 Hidden: the table has been told nothing."


@action(board_message.JOIN)
async def _open_form(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        tracker = (await current_tracker(session, viewer)).value
        played = await played_with_sheet(session, viewer)
        absent = [
            it
            for it in await saved_entries(session, viewer)
            if not roster.has_joined(tracker, it.name, viewer.user_id)
        ]
        newest = max(absent, key=lambda it: it.id, default=None)
        stats = await stats_of(session, newest)
    if played and not roster.has_joined(tracker, played.name, viewer.user_id):
        async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
            await join(edit, played.name)
        return
    name = newest.name if newest else interaction.user.display_name
    rolled = tracker.mode.startswith("rolled")
    fields = [
        text_field("Name", "name", name, limit=MAX_NAME),
        text_field(
            f"Speed, added to {tracker.dice}" if rolled else "Speed",
            "speed",
            str(stats.speed or ""),
            hint="Dexterity, REF, or whatever your game has",
            limit=8,
            required=False,
        ),
        text_field("Hit points", "hp", stats.hp, hint="Optional", required=False),
    ]
    if rolled:
        hint = "Optional: your own dice, such as 2d6+1, or what you rolled"
        fields.append(text_field("Initiative roll", "roll", stats.roll, hint=hint, required=False))
    await show_form(interaction, "Join the order", _submit_form.id(rolled), *fields)


@action("initiative.joined")
async def _submit_form(interaction: Interaction, rolled: bool) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        await join(
            edit,
            filled(interaction, "name"),
            speed=filled(interaction, "speed") or (None if edit.people.book else 0),
            hp=filled(interaction, "hp"),
            roll=filled(interaction, "roll") if rolled else None,
        )


@action(board_message.PARTY)
async def _party(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        await bring_party(edit)
