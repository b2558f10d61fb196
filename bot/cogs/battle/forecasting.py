"""The GM's private forecast: of the fight on the tracker, a prepared battle or an encounter."""

from dataclasses import replace

from bot.cogs.battle import cards
from bot.cogs.battle.forecast_message import TAKE_NUMBER, TAKE_TACTIC, VARY, Subject, told
from bot.cogs.battle.loading import SECRET, STORES, known_to, open_battle, read_for_game
from bot.cogs.encounter import EncounterEdit, encounter_card
from bot.cogs.initiative import (
    TrackerEdit,
    answer_in_private,
    current_fight,
    handle_of,
)
from bot.cogs.tactics import SidePlanEdit
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import text_field
from bot.core.replies import show_form, update, whisper
from bot.core.text import bold, plain
from bot.core.transactions import reading
from bot.play.editing import PieceEdit, editing
from bot.play.fights import load_fight
from bot.play.forecasts import FORECAST, work_on
from bot.play.sheets import require_rulebook
from rules.autopilot.forecast import Forecast
from rules.combat.battles import Battle, BattleGroup, staged
from rules.combat.engine import decide
from rules.combat.fight import Fight
from rules.combat.orders import NO_ORDERS
from rules.combat.resizing import resize
from rules.kit import tactics
from rules.kit.playbook import BY_KEY
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.sides import ENEMIES, PARTY
from storage.engine import workers
from storage.engine.database import Stale
from storage.features.battles import BATTLES
from storage.features.encounters import ENCOUNTERS

_DUE = "forecast due"
"""The key in `Interaction.extras` of what is to be forecast, once the request has its answer."""
_FIRST_SECONDS = 0.3
_BUSY_USERS: set[int] = set()


async def ask_what_to_forecast(interaction: Interaction) -> None:
    """Forecast the fight on the tracker, or else ask for some foes."""
    async with reading(interaction) as (session, viewer):
        viewer.require_gm(SECRET)
        tracker = (await load_fight(session, viewer.game)).tracker
    if any(not each.owner_user_id for each in tracker.combatants.values()):
        await FORECAST.handler(interaction, viewer.game.id, "fight", tracker.fight, "")
        return
    field = text_field(
        "The party's foes", "groups", hint="4 Wolf\nOgre", limit=1000, paragraph=True
    )
    await show_form(interaction, "Forecast", _forecast_typed.id(viewer.game.id), field)


@action("battle.forecast_typed")
async def _forecast_typed(interaction: Interaction, game_id: int) -> None:
    typed = filled(interaction, "groups")
    draft_id, _ = await cards.draft(
        interaction, f"{ENEMIES}: {typed}", "", typed.partition("\n")[0]
    )
    await FORECAST.handler(interaction, game_id, "draft", draft_id, "")


@VARY.handled_by
async def _vary(interaction: Interaction, game_id: int, sort: str, number: int) -> None:
    await FORECAST.handler(interaction, game_id, sort, number, chosen(interaction)[0])


@FORECAST.handled_by
async def _forecast(
    interaction: Interaction, game_id: int, sort: str, number: int, handle: str
) -> None:
    async with reading(interaction, game_id) as (session, viewer):
        viewer.require_gm("see a forecast")
        named = sort == "card" and (await ENCOUNTERS.open(session, viewer, number)).value.battle
        if named:
            sort, number = "battle", (await BATTLES.find(session, viewer, named)).id
    if interaction.user.id in _BUSY_USERS:
        raise Refusal("Your last forecast is still running. Wait for its result.")
    await whisper(interaction, "🔮 Playing it out…")
    interaction.extras[_DUE] = Subject(game_id, sort, number), handle


async def refine_if_due(interaction: Interaction) -> None:
    """This takes seconds, so it follows the answer, and the GM's next request does not wait."""
    if _DUE not in interaction.extras:
        return
    subject, handle = interaction.extras.pop(_DUE)
    _BUSY_USERS.add(interaction.user.id)
    try:
        forecast = await work_on(
            await _begin(interaction, subject, handle), "chance", _FIRST_SECONDS
        )
        for question in ("chance", "numbers", "tactics"):
            await update(interaction, await told(forecast, subject, question))
            forecast = await work_on(forecast, question)
        await update(interaction, await told(forecast, subject, None))
    except Refusal as refusal:
        await update(interaction, plain(str(refusal)))
    finally:
        _BUSY_USERS.discard(interaction.user.id)


async def _begin(interaction: Interaction, subject: Subject, handle: str) -> Forecast:
    game_id, sort, number = subject
    if sort in STORES:
        prepared = await open_battle(interaction, *subject)
        fight = (await read_for_game(interaction, prepared, game_id)).rehearsal
        unrolled = list(fight.tracker.combatants)
    else:
        load = _fight_on_tracker if sort == "fight" else _fight_of_card
        fight, unrolled = await load(interaction, game_id, number)
    seed = interaction.client.dice.roll(2**32)
    return await workers.GENERAL.run(Forecast, fight, unrolled, seed, _kind_in(fight, handle))


async def _fight_on_tracker(
    interaction: Interaction, game_id: int, number: int
) -> tuple[Fight, list[int]]:
    """The party is taken to join it, if none of them has yet."""
    async with reading(interaction, game_id) as (session, viewer):
        stored = await current_fight(session, viewer)
        fight, joined = stored.fight, stored.tracker.joined
        if fight.tracker.fight != number:
            raise Stale("That fight is over.")
        if not any(e.owner_user_id or e.side == PARTY for e in fight.tracker.combatants.values()):
            for join in await known_to(session, viewer, stored, ""):
                if join.owner_id:
                    decide(fight, join, RandomDice.seeded(0))
    return fight, [each for each in fight.tracker.combatants if each > joined]


async def _fight_of_card(
    interaction: Interaction, game_id: int, piece_id: int
) -> tuple[Fight, list[int]]:
    async with reading(interaction, game_id) as (session, viewer):
        creatures = (await ENCOUNTERS.open(session, viewer, piece_id)).value.creatures
        stored = await load_fight(session, viewer.game)
        known = await known_to(session, viewer, stored, " ".join(creatures))
    party = tuple(join for join in known if join.owner_id)
    foes = tuple(
        replace(join, count=count)
        for join in known
        if not join.owner_id and (count := creatures.get(join.name))
    )
    if not (party and foes):
        raise Refusal("That needs a player's character in this game, and creatures on the card.")
    groups = BattleGroup(1, PARTY, party, NO_ORDERS), BattleGroup(2, ENEMIES, foes, NO_ORDERS)
    battle = Battle("", require_rulebook(stored.book, viewer), None, None, groups)
    fight = await workers.GENERAL.run(staged, battle, stored.fight)
    return fight, list(fight.tracker.combatants)


def _kind_in(fight: Fight, handle: str) -> str:
    kinds = (each.kind for each in fight.tracker.combatants.values())
    return next((kind for kind in kinds if handle_of(kind) == handle), "")


@TAKE_NUMBER.handled_by
async def _take_number(
    interaction: Interaction, game_id: int, sort: str, number: int, handle: str, count: int
) -> None:
    if sort == "fight":
        await _resize_fight(interaction, game_id, number, handle, count)
    elif sort == "card":
        async with editing(interaction, EncounterEdit(number), game_id=game_id) as edit:
            creatures = edit.value.creatures
            if not (kinds := [name for name in creatures if handle_of(name) == handle]):
                raise Refusal("Those creatures are no longer on the card.")
            changed = replace(edit.value, creatures=creatures | {kinds[0]: count})
            edit.change(changed, f"making that {count} × {kinds[0]}")
        await whisper(interaction, encounter_card(edit.piece))
    else:
        prepared = await open_battle(interaction, game_id, sort, number)
        read = await read_for_game(interaction, prepared, game_id)
        if not (kind := _kind_in(read.rehearsal, handle)):
            raise Refusal("That creature is no longer in the battle.")
        prepared = replace(prepared, counts=prepared.counts | {kind: count})
        read = await read_for_game(interaction, prepared, game_id)
        async with editing(interaction, PieceEdit(STORES[sort], number), game_id=game_id) as kept:
            kept.change(prepared, f"making that {count} × {kind}" * (sort == "battle"))
        await whisper(interaction, await cards.card(interaction, sort, number, read))


async def _resize_fight(
    interaction: Interaction, game_id: int, number: int, handle: str, count: int
) -> None:
    async with editing(interaction, TrackerEdit(), answer_in_private, game_id=game_id) as edit:
        edit.viewer.require_gm("change the numbers of a fight")
        if edit.tracker.fight != number or not (kind := _kind_in(edit.fight, handle)):
            raise Stale("That fight is over, or that creature has left it.")
        edit.report(resize(edit.fight, kind, count, edit.dice))
        edit.what = f"making that {count} × {kind}"
        edit.tell(f"That makes {bold(f'{count} × {kind}')}, with any who are hidden.", secret=True)


@TAKE_TACTIC.handled_by
async def _take_tactic(interaction: Interaction, game_id: int, key: str, side: str) -> None:
    async with editing(interaction, SidePlanEdit(side), game_id=game_id) as edit:
        edit.change(tactics.choose(edit.value, BY_KEY[key]), BY_KEY[key].name)
    await whisper(interaction, f"♟️ {bold(edit.piece.name)} now use {bold(BY_KEY[key].name)}.")
