"""Ways into the tracker: a player's Join, the saved party, and the GM's creatures."""

from typing import Any

from bot.cogs.initiative import board
from bot.cogs.initiative.editing import TrackerEdit, changing_tracker, current_tracker
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import text_field
from bot.core.replies import show_form
from bot.core.settings import Setting
from bot.core.text import bold, listed
from bot.core.transactions import reading
from rules.initiative import roster
from rules.initiative.state import Combatant
from rules.initiative.stats import MAX_NAME, Stats, group_of
from rules.names import name_key
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.tables.creatures import plurals
from storage.characters import Character, characters_for, ensure_character
from storage.engine.database import Session
from storage.features.trackers import PARTIES, TRACKER_ENTRIES, Member, Party
from storage.viewer import Viewer

HIDE_NPC_HP = Setting(
    "initiative.hide_npc_hp",
    "Initiative",
    "NPC hit points",
    "Whether players see the hit points of NPCs that join the tracker",
    {False: "Shown", True: "Hidden"},
    False,
)


async def saved_npcs(session: Session, viewer: Viewer) -> list[Character]:
    return [it for it in await characters_for(session, viewer, own=True) if it.is_npc]


async def saved_entries(session: Session, viewer: Viewer) -> list[Character]:
    """The viewer's own characters who have joined a tracker before."""
    known = await characters_for(session, viewer, sheet=TRACKER_ENTRIES.kind, own=True)
    return [it for it in known if not it.is_npc]


async def stats_of(session: Session, character: Character | None) -> Stats:
    stored = character and await TRACKER_ENTRIES.get(session, character.id)
    return stored.value if stored else Stats()


def group_among(
    npcs: list[Character], typed: str, count: int | None, dice: Dice
) -> tuple[Character | None, str, int]:
    """Read "6 Goons" as the saved creature of that whole name, if any, the name and the number."""
    known = {name_key(it.name): it for it in npcs}
    if count is None:
        count, typed = group_of(typed, dice, known)
    known = {plural: it for key, it in known.items() for plural in plurals(key)} | known
    return known.get(name_key(typed)), typed, count


async def join(change: TrackerEdit, name: str, **typed: Any) -> None:
    """A player's character joins, and their numbers are kept for the next time."""
    character = await ensure_character(change.session, change.viewer, name)
    if roster.has_joined(change.tracker, character.name, change.viewer.user_id):
        raise Refusal(
            f"{character.name} is already in the order. Use /initiative edit for changes."
        )
    stats = (await stats_of(change.session, character)).changed(**typed)
    await TRACKER_ENTRIES.put(change.session, character.id, stats)
    owner_id = change.viewer.user_id
    _welcome(
        change, roster.add(change.tracker, character.name, stats, change.dice, owner_id=owner_id)
    )


async def add(
    change: TrackerEdit,
    name: str,
    count: int | None = None,
    *,
    owner_id: int | None = None,
    hidden: bool = False,
    hide_hp: bool | None = None,
    **typed: Any,
) -> None:
    """A saved NPC's name brings its numbers. With no `count`, the name may hold one: "6 Goon"."""
    change.require_referee("add to the tracker; players press Join")
    if hidden or hide_hp:
        change.viewer.require_gm("hide things in the tracker")
    npcs = await saved_npcs(change.session, change.viewer)
    npc, name, count = group_among(npcs, name, count, change.dice)
    if hide_hp is None:
        hide_hp = owner_id is None and change.viewer.is_gm and HIDE_NPC_HP.of(change.viewer.game)
    newcomers = roster.add(
        change.tracker,
        npc.name[:MAX_NAME] if npc else name,
        (await stats_of(change.session, npc)).changed(**typed),
        change.dice,
        count=count,
        owner_id=owner_id,
        hidden=hidden,
        hp_hidden=hide_hp,
    )
    _welcome(change, newcomers)


async def bring_party(change: TrackerEdit) -> None:
    party = await PARTIES.get(change.session, change.viewer.game.id)
    if party is None:
        raise Refusal(
            "No party is saved. Once everyone has joined, use /initiative party action: save."
        )
    members = party.value.members
    if all(it.owner_user_id != change.viewer.user_id for it in members):
        change.require_referee("bring in a party that they are not in")
    absent = [
        it for it in members if not roster.has_joined(change.tracker, it.name, it.owner_user_id)
    ]
    if not absent:
        raise Refusal("The whole party is already in the order.")
    newcomers = []
    for it in absent:
        newcomers += roster.add(
            change.tracker,
            it.name,
            it.stats,
            change.dice,
            owner_id=it.owner_user_id,
            hp_hidden=it.hp_hidden,
        )
    change.name = "the party joining"
    change.tell(f"The party joins: {listed([bold(it.name) for it in newcomers])}.")


async def save_party(session: Session, viewer: Viewer) -> Party:
    """Every player's combatant in the tracker."""
    tracker = (await current_tracker(session, viewer)).value
    players = [it for it in tracker.seen() if it.owner_user_id is not None]
    if not players:
        raise Refusal("No player is in the order yet. Have them press Join first.")
    party = Party(
        tuple(Member(it.kind, it.stats, it.owner_user_id, it.hp_hidden) for it in players)
    )
    await PARTIES.put(session, viewer.game.id, party, audience="gm")
    return party


def _welcome(change: TrackerEdit, newcomers: list[Combatant]) -> None:
    first = newcomers[0]
    who = first.label if len(newcomers) == 1 else f"{len(newcomers)} × {first.kind}"
    verb = "joins" if len(newcomers) == 1 else "join"
    late = ", from the next round" if first.number not in change.tracker.round.turns else ""
    change.name = f"adding {who}"
    change.tell(f"{bold(who)} {verb}{late if len(newcomers) == 1 else ''}.", secret=first.hidden)


@action(board.JOIN)
async def _open_form(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        tracker = (await current_tracker(session, viewer)).value
        absent = [
            it
            for it in await saved_entries(session, viewer)
            if not roster.has_joined(tracker, it.name, viewer.user_id)
        ]
        newest = max(absent, key=lambda it: it.id, default=None)
        stats = await stats_of(session, newest)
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
    async with changing_tracker(interaction) as change:
        await join(
            change,
            filled(interaction, "name"),
            speed=filled(interaction, "speed") or 0,
            hp=filled(interaction, "hp"),
            roll=filled(interaction, "roll") if rolled else None,
        )
    await board.answer_on_board(interaction, change)


@action(board.PARTY)
async def _party(interaction: Interaction) -> None:
    async with changing_tracker(interaction) as change:
        await bring_party(change)
    await board.answer_on_board(interaction, change)
