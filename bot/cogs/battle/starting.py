"""Putting a prepared battle on the tracker."""

from dataclasses import replace

from bot.cogs.battle.loading import SECRET, ReadBattle, open_battle, read_for_game, with_counts
from bot.cogs.character import adopt_rulebook
from bot.cogs.encounter import EncounterEdit, show_arrivals
from bot.cogs.initiative import (
    AUTOMATIC,
    NPC_HIT_POINTS,
    SECRECIES,
    TrackerEdit,
    answer_in_place,
)
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.text import bold, plain
from bot.core.transactions import reading
from bot.play.companies import names_of
from bot.play.editing import editing, log_change
from bot.play.forecasts import START_FOR_CARD
from rules.combat import roster
from rules.combat.battles import BattleGroup, deploy
from rules.refusal import Refusal
from storage.documents.log import SettingStep
from storage.engine.database import Stale
from storage.features.battles import BATTLES
from storage.features.encounters import ENCOUNTERS
from storage.games import change_setting


async def start(edit: TrackerEdit, read: ReadBattle) -> None:
    battle, game = read.battle, edit.viewer.game
    edit.viewer.require_gm(SECRET)
    edit.what = f"starting the battle {read.prepared.name}"
    if edit.stored.book is None:
        await adopt_rulebook(edit, battle.book)
        edit.tell(f"📖 This game now plays by {bold(battle.book.name)}.")
    elif edit.stored.book.text != battle.book.text:
        raise Stale("The rulebook has just changed. Try again.")
    groups = tuple([await _as_they_are_now(edit, group) for group in battle.groups])
    deploy(
        edit.fight, replace(battle, groups=groups), edit.dice, SECRECIES[NPC_HIT_POINTS.of(game)]
    )
    with_counts(edit.fight, read.prepared, edit.dice)
    edit.tracker.ended, edit.show = False, True
    edit.tell("⚔️ A battle begins!")
    if roster.unclaimed(edit.tracker):
        edit.tell("Press **Join** to play one of the heroes.")
    if hidden := [each for each in edit.tracker.combatants.values() if each.hidden]:
        edit.tell(f"🔒 Hidden or still to come: {names_of(hidden, plain)}.", secret=True)


async def _as_they_are_now(edit: TrackerEdit, group: BattleGroup) -> BattleGroup:
    """A character may have been hurt since the battle was read."""
    stored, ids = edit.stored, {join.character_id for join in group.members if join.character_id}
    await stored.read(edit.session, ids)
    if not ids <= stored.characters.keys():
        raise Stale("Someone in that battle has just been deleted. Try again.")
    members = (
        replace(join, sheet=stored.pattern(join.character_id)) if join.character_id else join
        for join in group.members
    )
    return replace(group, members=tuple(members))


@action("battle.start")
async def start_by_id(
    interaction: Interaction, game_id: int, sort: str, piece_id: int, automatic: bool
) -> None:
    prepared = await open_battle(interaction, game_id, sort, piece_id)
    read = await read_for_game(interaction, prepared, game_id)
    async with editing(interaction, TrackerEdit(opening=True), game_id=game_id) as edit:
        session, game = edit.session, edit.viewer.game
        if automatic and not AUTOMATIC.of(game):
            await change_setting(session, game, AUTOMATIC.key, True)
            step = SettingStep(AUTOMATIC.key, game.settings.get(AUTOMATIC.key), True)
            what = f"starting the battle {prepared.name}"
            await log_change(session, edit.viewer, "battle", what, setting=step)
            edit.tell(f"⚙️ {AUTOMATIC.label}, until `/game settings` says otherwise.")
        await start(edit, read)
        if sort == "draft" and not await BATTLES.get(session, game_id, prepared.name):
            await BATTLES.add(session, game_id, prepared, name=prepared.name)
            edit.tell(f"It is saved as {bold(prepared.name)}.", secret=True)
    await answer_in_place(interaction, edit)


@START_FOR_CARD.handled_by
async def _start_for_card(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with reading(interaction, game_id) as (session, viewer):
        name = (await ENCOUNTERS.open(session, viewer, piece_id)).value.battle
        if (piece := await BATTLES.get(session, game_id, name)) is None:
            raise Refusal(f"The battle “{name}” has been deleted.")
    read = await read_for_game(interaction, piece.value, game_id)
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as encounter:
        tracker = await encounter.include(TrackerEdit(opening=True))
        await start(tracker, read)
        encounter.take_creatures(what=tracker.what, typed=True)
    await show_arrivals(interaction, encounter, tracker)
