"""One shot of a ray gun, from the order to the public account and its buttons."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cogs.initiative import (
    ASK_SHOT,
    SPARE_SUIT,
    Account,
    Choices,
    TrackerEdit,
    answer_with_account,
    follow,
    handle_of,
    keep,
    may_play,
    offered_moves,
    perform,
    picked_targets,
    whoever_is_up,
)
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import button, menu_field, option, text_field
from bot.core.forms import number, number_field, optional_number
from bot.core.messages import Reply
from bot.core.replies import announce, show_form, whisper
from bot.core.text import bold, subtext
from bot.core.transactions import changing, reading
from bot.play.character_panel import open_controlled, peek, tell_undone
from bot.play.editing import PieceEdit, editing, take_back_progress
from bot.play.fights import load_fight
from bot.play.last_rolls import note_unlogged_roll
from bot.play.percentile import figures_of
from bot.play.telling import battery, eye_lines
from rules.combat import legal
from rules.combat.events import Resolved
from rules.combat.state import Combatant
from rules.kit import gear
from rules.kit.armoury import Shot, yards_between
from rules.kit.attacks import MAX_SKILL, MAX_SOAK
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.characters import has_stat
from storage.characters import Character, open_character
from storage.engine.database import Stale
from storage.features.combat import StoredFight
from storage.features.gear import FIRED_SHOTS, LOADOUTS, FiredShot, FireOrder

MAX_RANGE = 99_999
MAX_CHARGES = 99


async def fire(
    edit: TrackerEdit,
    shooter: Combatant,
    order: FireOrder,
    targets: Sequence[Combatant],
    how: Choices,
    *,
    group: Sequence[Combatant] | None = None,
    on_board: bool = False,
    repeatable: bool = False,
) -> Reply:
    armoury, fight = edit.stored.armoury, edit.fight
    carried = armoury.in_hand(fight, shooter).carried(order.weapon)
    shot = Shot(armoury, carried.name, order.distance, order.charges, order.toughness, order.armour)
    moves = (armoury.gun(fight, shooter, carried, climbing=order.climbing),)
    account = await perform(
        edit, shooter, moves, targets, how, shot=shot, group=group, on_board=on_board
    )
    if shot.target is None or not account.events:  # It waits for an offer's answer.
        return await keep(edit, account)
    if order.toughness is None:
        note_unknown_toughness(edit, account)
    victim_id = None if armoury.is_copy(shot.target) else shot.target.character_id
    order = replace(order, weapon=carried.name)
    fired = FiredShot(shooter.character_id or 0, order, victim_id, shot.eyes_untested)
    fired = replace(fired, shooter=shooter.name if armoury.is_copy(shooter) else "")
    buttons = []
    if repeatable or fired.eyes_untested:
        piece = await FIRED_SHOTS.add(
            edit.session,
            edit.viewer.game.id,
            fired,
            name=None,
            owner_id=edit.viewer.user_id,
            audience="table" if edit.is_public else "gm",
        )
        buttons = [button("Fire again", _fire_again.id(piece.id), "primary")] * repeatable
        if fired.eyes_untested:
            account.remarks.append("👁️ A laser to the head: each eye needs a Toughness test.")
            buttons.append(button("Test eyes…", _ask_toughness.id(piece.id), "danger"))
    return await keep(edit, account, buttons, lambda entry: button("Undo", _undo_shot.id(entry)))


def note_unknown_toughness(edit: TrackerEdit, account: Account) -> None:
    """With no rulebook, say so if the table is shown damage that Toughness has yet to lower."""
    if edit.stored.book or account.is_private:
        return
    struck = (
        event.who for event in account.events if isinstance(event, Resolved) and event.amounts
    )
    armoury = edit.stored.armoury
    if any(who.is_secret or armoury.in_hand(edit.fight, who).toughness is None for who in struck):
        account.remarks.append(subtext("That damage is before Toughness."))


async def fire_by_order(
    edit: TrackerEdit, shooter: Combatant, order: FireOrder, skill: int | None = None
) -> Reply:
    """Fire at a target who was typed. A `skill` is remembered for later shots."""
    stored, cast = edit.stored, edit.cast
    carried = stored.armoury.in_hand(edit.fight, shooter).carried(order.weapon)
    character = stored.characters[shooter.character_id or 0]
    if skill:
        keep_on_sheet(stored, character, edit.dice, skill=skill)
        loadouts = stored.armoury.loadouts
        loadouts[character.id] = replace(loadouts[character.id], skill=skill)
    gun, group = stored.armoury.gun(edit.fight, shooter, carried), None
    if stored.tactics and stored.tactics.is_at_random(edit.fight, shooter, gun):
        group = await cast.packed_group(order.target, shooter)
    targets = group[:1] if group else [await cast.anyone(order.target, foe_of=shooter)]
    how = Choices(order.modifier)
    return await fire(edit, shooter, order, targets, how, group=group, repeatable=True)


async def shooter_for(edit: TrackerEdit, character: Character, name: str = "") -> Combatant:
    """Of a creature's copies, return the one of this name, or who is up, or the first to stand."""
    bodies, acting = await edit.cast.bodies_of(character), edit.tracker.acting
    return min(
        bodies,
        key=lambda each: (each.name != name, each is not acting, not each.is_standing, each.hidden),
    )


@action("gear.again")
async def _fire_again(interaction: Interaction, shot_id: int) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        piece = await FIRED_SHOTS.open(session, viewer, shot_id)
        shooter = await open_controlled(session, viewer, piece.value.character_id)
        if piece.value.repeated:
            raise Refusal("That shot has been repeated already. Use the button on the newest.")
        await FIRED_SHOTS.save(session, piece, replace(piece.value, repeated=True))
        who = await shooter_for(edit, shooter, piece.value.shooter)
        account = await fire_by_order(edit, who, piece.value.order)
    await answer_with_account(interaction, edit, account)


@action("gear.undo_shot")
async def _undo_shot(interaction: Interaction, entry_id: int) -> None:
    await undo_gear(interaction, entry_id)


async def undo_gear(interaction: Interaction, entry_id: int = 0) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        undone = await take_back_progress(edit, LOADOUTS, entry_id)
        edit.was_undone = True
    await tell_undone(interaction, edit.viewer, undone, pressed=bool(entry_id))
    await follow(interaction, edit)


def keep_on_sheet(
    stored: StoredFight, character: Character, dice: Dice, **numbers: int | None
) -> None:
    """Write a shot's numbers on a sheet, in a game whose rulebook or sheet has those stats."""
    if stored.book and stored.pattern(character.id):
        old = sheet = stored.sheet(character)
        for field, stat in gear.SHEET_STATS.items():
            if numbers.get(field) is not None and has_stat(stored.book, sheet, stat):
                sheet = sheet.with_stat(stat, str(numbers[field]))
        if sheet != old:
            stored.put_sheet(character, sheet, dice)


@ASK_SHOT.handled_by
async def _ask_on_board(interaction: Interaction, revision: int, handle: str) -> None:
    async with reading(interaction) as (session, viewer):
        stored = await load_fight(session, viewer.game)
    acting = stored.tracker.acting
    if acting is None or revision != stored.tracker.revision:
        raise Stale
    if not may_play(viewer, stored.tracker, acting):
        raise Refusal(f"Only the GM or {acting.name}'s player can do that.")
    weapons = stored.armoury.in_hand(stored.fight, acting).weapons
    carried = next((each for each in weapons if handle_of(each.name) == handle), None)
    if carried is None:
        raise Refusal(f"{acting.name} no longer carries that.")
    fields = [] if stored.tracker.ground else [number_field("Range", "range", carried.weapon.short)]
    if carried.weapon.most_charges > 1:
        fields.append(number_field(f"Charges, of {carried.charges} left", "charges", 1))
    if fields:
        await show_form(interaction, carried.name, _fire_on_board.id(revision, handle), *fields)
    else:
        await _fire_on_board.handler(interaction, revision, handle)


@action("gear.fire_on_board")
async def _fire_on_board(interaction: Interaction, revision: int, handle: str) -> None:
    distance = optional_number(interaction, "range", 0, MAX_RANGE)
    charges = optional_number(interaction, "charges", 1, MAX_CHARGES) or 1
    async with editing(interaction, TrackerEdit()) as edit:
        actor, tracker = whoever_is_up(edit, revision), edit.tracker
        gun, how = offered_moves(edit, actor, handle)[0], Choices.on_board(tracker)
        targets = picked_targets(tracker) or legal.usual_targets(edit.fight, actor, gun)
        if distance is None:
            distance = yards_between(tracker, actor, targets[0]) if targets else 0
        order = FireOrder(gun.name, distance, "", charges)
        account = await fire(edit, actor, order, targets, how, on_board=True)
    await answer_with_account(interaction, edit, account)


@action("gear.ask_shot")
async def ask_shot(interaction: Interaction, character_id: int) -> None:
    loadout = (await peek(interaction, LOADOUTS, character_id)).value
    ready = loadout.carried()
    weapons = [option(it.name, it.name, battery(it), chosen=it is ready) for it in loadout.weapons]
    await show_form(
        interaction,
        "Fire",
        _fire_from_form.id(character_id),
        menu_field("Weapon", "weapon", weapons),
        text_field("Target", "target", required=False),
        number_field("Range", "range"),
        number_field("Charges", "charges", 1),
        number_field("Shooting skill, out of 100", "skill", loadout.skill),
    )


@action("gear.fire")
async def _fire_from_form(interaction: Interaction, character_id: int) -> None:
    order = FireOrder(
        filled(interaction, "weapon"),
        number(interaction, "range", 0, MAX_RANGE),
        filled(interaction, "target"),
        number(interaction, "charges", 1, MAX_CHARGES),
    )
    skill = number(interaction, "skill", 1, MAX_SKILL)
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        shooter = await open_controlled(edit.session, edit.viewer, character_id)
        account = await fire_by_order(edit, await shooter_for(edit, shooter), order, skill)
    await answer_with_account(interaction, edit, account)


@action("gear.ask_toughness")
async def _ask_toughness(interaction: Interaction, shot_id: int) -> None:
    field = number_field("The target's Toughness", "toughness")
    await show_form(interaction, "Test each eye", _test_eyes.id(shot_id), field)


@action("gear.eyes")
async def _test_eyes(interaction: Interaction, shot_id: int) -> None:
    toughness = number(interaction, "toughness", 0, MAX_SOAK)
    async with editing(interaction, PieceEdit(FIRED_SHOTS, shot_id)) as edit:
        session, viewer, piece = edit.session, edit.viewer, edit.piece
        geared = await LOADOUTS.in_game(session, viewer.as_gm())
        victims = {
            each: kept for each, kept in geared if each.id == piece.value.target_character_id
        }
        victim = next(iter(victims), None)
        if not viewer.controls(piece.owner_id) and not (
            victim and viewer.controls(victim.owner_id)
        ):
            raise Refusal("Only the shooter, the target or the GM can roll those tests.")
        if not piece.value.eyes_untested:
            raise Refusal("Those eyes have been tested already.")
        edit.change(replace(piece.value, eyes_untested=False))
        figures = figures_of(viewer.game)
        note_unlogged_roll(interaction)
        tests = gear.eye_tests(interaction.client.dice, toughness, figures)
        changed = {each: gear.blinded(kept.value, tests) for each, kept in victims.items()}
        # A secret shot stays one, unless it is a player's character whose eyes are at stake.
        public = piece.audience == "table" or bool(victim and not victim.is_npc)
        await LOADOUTS.record(session, viewer, "eye tests", changed, public=public, rolled=True)
    name = (victim and victim.name) or piece.value.order.target or "The target"
    heading = f"{bold(name)} tests Toughness {toughness}."
    await (announce if public else whisper)(interaction, "\n".join([heading, *eye_lines(tests)]))


@SPARE_SUIT.handled_by
async def _spare(interaction: Interaction, character_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("rule that a suit holds")
        wearer = await open_character(session, viewer, character_id)
        mended = {wearer: gear.mended((await LOADOUTS.load(session, viewer, wearer)).value)}
        is_public = not (interaction.message and interaction.message.flags.ephemeral)
        await LOADOUTS.record(session, viewer, "sparing a suit", mended, public=is_public)
    news = f"🧑‍🚀 The GM rules that {bold(wearer.name)}'s suit holds."
    await (announce if is_public else whisper)(interaction, news)
