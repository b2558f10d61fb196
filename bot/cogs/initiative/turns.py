"""Playing a turn on the board, and acting by name, on or off turn."""

from bot.cogs.initiative import board, board_message, offers, operations
from bot.cogs.initiative.actions import Account, use_action
from bot.cogs.initiative.offers import Choices, actions_of, foes_of, picked_targets, usual_targets
from bot.cogs.initiative.results import keep
from bot.cogs.initiative.tracker_edit import TrackerEdit, handle_of
from bot.core.actions import chosen
from bot.core.base import Interaction
from bot.core.replies import Reply
from bot.core.text import bold
from bot.play.characters import resolve
from bot.play.editing import editing
from bot.play.participants import Participant, Participants
from bot.play.sheets import played_character, require_rulebook
from rules.groups import split_list
from rules.initiative import order
from rules.initiative.state import Aim
from rules.names import find_named, name_key
from rules.randomness import pick
from rules.refusal import Refusal
from rules.rulebooks.characters import checks_of
from rules.rulebooks.sheet import Action
from rules.tables.creatures import plurals
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.gear import LOADOUTS
from storage.viewer import Viewer

MAX_TARGETS = 50


def whoever_is_up(edit: TrackerEdit, revision: int) -> Participant:
    operations.require_turn(edit, revision)
    if (acting := edit.tracker.acting) is None:
        raise Refusal("It is nobody's turn.")
    return Participant.of(edit.own(acting))


def note_action(edit: TrackerEdit, actor: Participant, times: int | None) -> None:
    """`times` is given for an attack. An NPC's last one ends its turn."""
    tracker = edit.tracker
    tracker.aim = Aim(made=tracker.aim.made + bool(times))
    tracker.revision += 1
    if times and actor.owner_id is None and tracker.aim.made >= times:
        operations.end_turn(edit)


@board_message.NEXT.handled_by
async def _next(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.require_turn(edit, revision)
        operations.next_turn(edit)


@board_message.BACK.handled_by
async def _back(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.require_turn(edit, revision)
        operations.back(edit)


@board_message.DELAY.handled_by
async def _delay(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.require_turn(edit, revision)
        operations.delay(edit)


@board_message.CLEAR_FALLEN.handled_by
async def _clear_fallen(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), board.answer_on_board) as edit:
        operations.remove_fallen(edit, secrets=False)


@offers.ACT.handled_by
async def _act(interaction: Interaction, revision: int, handle: str) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        actor, people = whoever_is_up(edit, revision), edit.people
        action = next(
            (it for it in actions_of(people, actor) if handle_of(it.name) == handle), None
        )
        if action is None:
            raise Refusal(f"{actor.name} no longer has that action.")
        kind = require_rulebook(people.book, edit.viewer).kind_of(action)
        targets = picked_targets(people) or usual_targets(people, actor, kind)
        account = Account(action)
        await use_action(edit, account, actor, targets, Choices.read(edit.tracker.aim.choices))
        note_action(edit, actor, action.times if kind.is_hostile else None)
        told = await keep(edit, account)
    await board.answer_with_account(interaction, edit, told)


@offers.PICK_ACTION.handled_by
async def _pick_action(interaction: Interaction, revision: int) -> None:
    gun, _, handle = chosen(interaction)[0].rpartition(" ")
    await (offers.ASK_SHOT if gun else offers.ACT).handler(interaction, revision, handle)


@offers.AIM.handled_by
async def _aim(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.redraw) as edit:
        whoever_is_up(edit, revision)
        numbers = {handle_of(it.name): it.number for it in edit.tracker.seen()}
        if not numbers.keys() >= set(chosen(interaction)):
            raise Refusal("That combatant has left the tracker, or goes by another name now.")
        edit.tracker.aim.targets = [numbers[it] for it in chosen(interaction)]


@offers.CHOOSE.handled_by
async def _choose(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), board.redraw) as edit:
        whoever_is_up(edit, revision)
        Choices.read(chosen(interaction))
        edit.tracker.aim.choices = chosen(interaction)


@offers.ALL_ACT.handled_by
async def _all_act(interaction: Interaction, revision: int, attack: bool) -> None:
    async with editing(interaction, TrackerEdit()) as edit:
        leader = whoever_is_up(edit, revision)
        assert leader.combatant
        horde = [
            it
            for it in order.horde_of(edit.tracker, leader.combatant)
            if it is leader.combatant or not edit.people.loses_turn(it)
        ]
        account = await _attack_together(edit, list(map(Participant.of, horde))) if attack else None
        for other in horde[1:]:
            edit.tracker.round.turns[other.number].spent = True
            operations.roll_saves(edit, other)
        operations.end_turn(edit)
        who = f"{len(horde)} × {leader.combatant.kind}"
        edit.what, edit.is_public = f"{who} {'attacking' if attack else 'passing'}", True
        told = await keep(edit, account) if account else Reply(f"{bold(who)} pass.")
    await board.answer_with_account(interaction, edit, told)


async def _attack_together(edit: TrackerEdit, horde: list[Participant]) -> Account:
    people, book = edit.people, require_rulebook(edit.people.book, edit.viewer)
    attacks = [it for it in actions_of(people, horde[0]) if book.kind_of(it).harms]
    if not attacks:
        raise Refusal(f"{horde[0].name} has no attack.")
    account = Account(min(attacks, key=lambda it: it.area or bool(it.costs)))
    how = Choices.read(edit.tracker.aim.choices)
    if how.maneuver or how.unleash:
        raise Refusal("A maneuver or momentum is for one attacker. Clear it, or attack singly.")
    picked, foes = picked_targets(people), foes_of(people, horde[0])
    if not (picked or foes):
        raise Refusal("No foe is standing. Pick a target.")
    leader, *others = horde
    attackers = [leader] * max(account.action.times - edit.tracker.aim.made, 0)
    attackers += [it for it in others for _ in range(account.action.times)]
    for index, actor in enumerate(attackers[: 3 * MAX_TARGETS]):
        if not _standing([actor]):  # Felled by its own earlier attack.
            continue
        among = _standing(foes) or _standing(picked)
        if not among:
            break
        if how.at_random:
            target = pick(edit.dice, among)
        elif how.spread:
            target = among[index % len(among)]
        else:
            target = (_standing(picked) or among)[0]
        await use_action(edit, account, actor, [target], how)
    if not account.lines:
        raise Refusal("No foe is standing.")
    return account


def _standing(among: list[Participant]) -> list[Participant]:
    return [it for it in among if it.combatant and not it.combatant.is_down]


async def known_to(session: Session, viewer: Viewer, people: Participants) -> list[Participant]:
    """A player knows of an NPC outside the tracker only once the table has seen it in a shot."""
    tracked = [Participant.of(it) for it in people.tracker.seen(secrets=viewer.is_gm)]
    geared = await LOADOUTS.in_game(session, viewer.as_gm())
    others = {it for it, stored in geared if viewer.is_gm or it.owner_id or stored.value.seen}
    others |= {it for it, _ in await SHEETS.in_game(session, viewer)}
    present = {it.character_id for it in tracked}
    return tracked + [
        Participant(it.name, it.owner_id, it.id)
        for it in sorted(others, key=lambda it: it.id)
        if it.id not in present
    ]


async def find_actor(
    session: Session, viewer: Viewer, people: Participants, typed: str
) -> Participant:
    """With no name: whoever is up if they are the viewer's, or else whom the viewer plays."""
    acting = people.tracker.acting
    if typed:
        known = await known_to(session, viewer, people)
        actor = resolve(
            viewer, typed, known, noun="character", likelier=lambda it: not it.is_hidden
        )
    elif acting and (acting.owner_id == viewer.user_id or (viewer.is_gm and not acting.owner_id)):
        actor = Participant.of(acting)
    elif played := await played_character(session, viewer):
        actor = await people.with_character(session, played)
    else:
        raise Refusal("Who acts? Name them, or make a character with /character create.")
    if not (viewer.controls(actor.owner_id) or (viewer.may_referee and actor.combatant)):
        allowed = "their player or the GM" if actor.owner_id else "the GM"
        raise Refusal(f"Only {allowed} can act for {actor.name}.")
    await people.read(session, [actor.character_id])
    return actor


async def find_targets(edit: TrackerEdit, typed: str) -> list[Participant]:
    """A creature's plural, such as “Goblins”, is every copy that stands."""
    known = await known_to(edit.session, edit.viewer, edit.people)
    found: list[Participant] = []
    for part in split_list(typed, (it.name for it in known))[: MAX_TARGETS + 1]:
        copies = [it for it in _standing(known) if not it.is_hidden and _is_one_of(it, part)]
        found += copies or [
            resolve(edit.viewer, part, known, noun="target", likelier=lambda it: not it.is_hidden)
        ]
    if len(found) > MAX_TARGETS:
        raise Refusal(f"An action can have at most {MAX_TARGETS} targets.")
    await edit.people.read(edit.session, (it.character_id for it in found))
    return [it for index, it in enumerate(found) if it not in found[:index]]


def _is_one_of(who: Participant, plural: str) -> bool:
    kind = name_key(who.combatant.kind if who.combatant else who.name)
    return name_key(plural) != kind and name_key(plural) in plurals(kind)


def actions_and_checks(people: Participants, actor: Participant) -> list[Action]:
    checks = checks_of(people.book, people.sheet(actor)) if people.book else []
    return [*actions_of(people, actor), *checks]


async def act(
    edit: TrackerEdit,
    actor: Participant,
    name: str | None,
    target: str,
    how: Choices,
    *,
    private: bool = False,
) -> tuple[Reply, bool]:
    """With no `name`, their first attack. Gives the account, and whether it must stay private."""
    people, book = edit.people, require_rulebook(edit.people.book, edit.viewer)
    known = actions_and_checks(people, actor)
    if name is None:
        known = [it for it in known if book.kind_of(it).harms and not it.area][:1]
        if not known:
            raise Refusal(f"{actor.name} has no attack on their sheet. See /character show.")
    action = find_named(
        name or "",
        known,
        lambda it: it.name,
        noun=f"action of {actor.name}'s",
        hint="See /character show.",
    )
    kind = book.kind_of(action)
    targets = (
        await find_targets(edit, target) if target.strip() else usual_targets(people, actor, kind)
    )
    account = Account(action, is_hidden=private)
    await use_action(edit, account, actor, targets, how)
    if (
        actor.combatant
        and actor.combatant is edit.tracker.acting
        and kind.is_hostile
        and not account.is_hidden
    ):
        note_action(edit, actor, action.times)
    return await keep(edit, account), account.is_hidden
