"""One shot of a ray gun, from the order to the public account and its buttons."""

from dataclasses import replace

from bot.cogs.gear.weapons import battery
from bot.cogs.initiative import (
    ASK_SHOT,
    Account,
    Choices,
    TrackerEdit,
    answer_with_account,
    foes_of,
    follow,
    handle_of,
    keep,
    land_hit,
    note_action,
    picked_targets,
    remember_foe,
    unleash,
    whoever_is_up,
)
from bot.cogs.tactics import defending_tactic, tactic_of
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import button, menu_field, option, text_field
from bot.core.forms import number, number_field, optional_number
from bot.core.replies import Reply, announce, show_form
from bot.core.text import bold, counted, plain, subtext
from bot.core.transactions import reading
from bot.play import percentile
from bot.play.character_panel import open_controlled, peek, tell_undone
from bot.play.editing import PieceEdit, editing, take_back_progress
from bot.play.participants import Participant, Participants
from bot.play.percentile import figures_of
from bot.play.targets import Target, aim_at, target_with_id, with_participant
from rules.kit import gear, tactics
from rules.kit.attacks import MAX_SKILL, MAX_SOAK, Defence
from rules.kit.gear import Shot
from rules.kit.percentile import Check, if_any
from rules.refusal import Refusal
from rules.rulebooks.characters import has_stat
from rules.rulebooks.sheet import Action
from storage.characters import Character
from storage.engine.database import Stale
from storage.features.gear import FIRED_SHOTS, LOADOUTS, FiredShot, FireOrder

MAX_RANGE = 99_999
MAX_CHARGES = 99


async def fire(
    edit: TrackerEdit,
    shooter: Character,
    order: FireOrder,
    skill: int | None = None,
    actor: Participant | None = None,
    how: Choices | None = None,
) -> Reply:
    """A `skill` is remembered for later shots. The `actor` may be a copy of the shooter."""
    session, viewer, people, how = edit.session, edit.viewer, edit.people, how or Choices()
    who = actor or await people.with_character(session, shooter)
    loadout = (await LOADOUTS.load(session, viewer, shooter)).value
    copy = people.as_copy(who)
    in_hand = gear.as_carried_by(loadout, copy) if copy else loadout
    carried = in_hand.carried(order.weapon)
    figures = await figures_of(session, viewer.game)
    at_range = gear.range_parts(carried.weapon, order.distance, figures)
    in_hand = gear.discharge(in_hand, carried, order.charges)
    carried = in_hand.carried(carried.name)
    loadout = gear.spent_by(loadout, copy, carried) if copy else in_hand
    if skill:
        keep_on_sheet(people, shooter, skill=skill)
    skill = skill or people.loadout(who).skill
    if skill is None:
        raise Refusal(f"What is {shooter.name}'s shooting skill? Set it once with /gear stats.")
    loadout = replace(loadout, skill=skill, seen=True)

    ours = await tactic_of(session, viewer, who.name) if shooter.is_npc else None
    volley = tactics.is_volley(ours, "shot")
    target = await aim_at(session, viewer, edit.dice, order.target, at_random=volley)
    if target.character == shooter:
        target = replace(target, loadout=loadout)
    target = await with_participant(session, viewer, people, target)
    theirs = await defending_tactic(session, viewer, target, from_party=not shooter.is_npc)
    parts = tactics.chance_parts(skill, "shot", ours, theirs, climbing=order.climbing)
    parts += at_range + if_any("modifier", order.modifier)
    defence = Defence(
        target.soak.toughness if order.toughness is None else order.toughness,
        target.soak.armour if order.armour is None else order.armour,
    )
    notes = [how.maneuver] if how.maneuver else []
    extra = if_any("momentum", await unleash(edit, who, notes) if how.unleash else 0)
    shot = gear.shoot(edit.dice, carried.weapon, order.charges, parts, defence, figures, extra)

    edit.what, edit.is_public, edit.keeps_tracker = "a shot", True, actor is None
    edit.named_user_ids += (shooter.owner_id,)
    account = Account(Action(carried.name))
    people.put_loadout(shooter, loadout)
    if target.who:
        remember_foe(who, target.who)
    if shot.attack.hit:
        land_hit(edit, account, who, target, percentile.wounds(shot.attack), how.maneuver)
    if account.waits:
        shot = replace(shot, eye_tests=())
    if target.character:
        hurt = target.loadout if account.waits else gear.shot_at(target.loadout, shot)
        people.put_loadout(target.character, replace(hurt, seen=True))
    fired = FiredShot(
        shooter.id,
        replace(order, weapon=carried.name),
        target.character.id if target.character else None,
        eyes_untested=shot.dazzles and not shot.eye_tests,
    )
    piece = await FIRED_SHOTS.add(
        session, viewer.game.id, fired, name=None, owner_id=viewer.user_id
    )

    buttons = [button("Fire again", _fire_again.id(piece.id), "primary")] if actor is None else []
    if fired.eyes_untested:
        buttons.append(button("Test eyes…", _ask_toughness.id(piece.id), "danger"))
    told = _account(
        who,
        carried,
        order,
        target,
        shot,
        defence,
        notes,
        waits=bool(account.maneuver),
        hides_skill=_hides_skill(people, who),
    )
    account.lines = [*told, *account.lines, *filter(None, [battery(carried)])]
    return await keep(edit, account, buttons, lambda entry: button("Undo", _undo_shot.id(entry)))


async def fire_as_action(
    edit: TrackerEdit,
    actor: Participant,
    weapon: str,
    targets: list[Participant],
    how: Choices,
    distance: int | None,
    charges: int,
) -> Reply:
    if len(targets) != 1:
        raise Refusal("A shot needs one target.")
    if edit.people.is_down(actor):
        raise Refusal(f"{actor.name} is down.")
    carried = edit.people.loadout(actor).carried(weapon)
    distance = carried.weapon.short if distance is None else distance
    order = FireOrder(carried.name, distance, targets[0].name, charges, how.modifier)
    if actor.is_hidden or targets[0].is_hidden:
        raise Refusal("A shot is told to the table, so reveal whoever is hidden first.")
    told = await fire(
        edit, edit.people.characters[actor.character_id or 0], order, None, actor, how
    )
    if actor.combatant and actor.combatant is edit.tracker.acting:
        note_action(edit, actor, 1)
    return told


def _hides_skill(people: Participants, shooter: Participant) -> bool:
    """An NPC that fires under its creature's name has the skill of any copy on the tracker."""
    if shooter.combatant:
        return shooter.is_secret
    return any(it.is_secret for it in people.in_view() if it.character_id == shooter.character_id)


def _account(
    shooter: Participant,
    carried: gear.Carried,
    order: FireOrder,
    target: Target,
    shot: Shot,
    defence: Defence,
    notes: list[str],
    *,
    waits: bool,
    hides_skill: bool,
) -> list[str]:
    """The damage stays unseen while it `waits` for the defender's choice."""
    is_secret = target.is_secret and None in (order.toughness, order.armour)
    attack = percentile.unsoaked(shot.attack) if is_secret else shot.attack
    if waits and attack.hit:
        attack = replace(attack, hit=replace(attack.hit, damage=None))
    hit = attack.hit
    at = f" at {bold(target.name)}" if target.name else ""
    power = f", {counted(order.charges, 'charge')}" if carried.weapon.battery else ""
    if notes:
        at += f" ({plain(', '.join(notes))})"
    lines = [
        f"🔫 {bold(shooter.name)} fires{at}: {percentile.outcome(attack)}.",
        subtext(f"{plain(carried.name)}, range {order.distance}{power}"),
    ]
    if not hides_skill:
        working = f"To hit: {percentile.rolled(attack.check)} ({percentile.chance_sum(attack)})"
        lines.append(subtext(working))
    if hit and hit.damage:
        unknown = ", before Toughness" if defence.toughness is None or is_secret else ""
        working = (
            f"Location {hit.location_roll} · damage {percentile.damage_sum(hit.damage)}{unknown}"
        )
        lines.append(subtext(working))
    lines += _eye_lines(shot.eye_tests, is_secret=is_secret)
    if shot.dazzles and not shot.eye_tests:
        lines.append("👁️ A laser to the head: each eye needs a Toughness test.")
    return lines


def _eye_lines(tests: tuple[Check, ...], *, is_secret: bool = False) -> list[str]:
    return [
        f"👁️ {eye.title()} eye {'unharmed' if it.passed else '**blinded**'}"
        + ("" if is_secret else f": {percentile.rolled(it)}")
        for eye, it in zip(gear.EYES, tests, strict=False)
    ]


@action("gear.again")
async def _fire_again(interaction: Interaction, shot_id: int) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        piece = await FIRED_SHOTS.open(session, viewer, shot_id)
        shooter = await open_controlled(session, viewer, piece.value.character_id)
        if piece.value.repeated:
            raise Refusal("That shot has been repeated already. Use the button on the newest.")
        await FIRED_SHOTS.save(session, piece, replace(piece.value, repeated=True))
        account = await fire(edit, shooter, piece.value.order)
    await announce(interaction, account)
    await follow(interaction, edit)


@action("gear.undo_shot")
async def _undo_shot(interaction: Interaction, entry_id: int) -> None:
    await undo_gear(interaction, entry_id)


async def undo_gear(interaction: Interaction, entry_id: int = 0) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        undone = await take_back_progress(edit, LOADOUTS, entry_id)
        edit.keeps_tracker = True
    await tell_undone(interaction, edit.viewer, undone, pressed=bool(entry_id))
    await follow(interaction, edit)


def keep_on_sheet(people: Participants, character: Character, **numbers: int | None) -> None:
    """In a game whose rulebook or sheet has these stats."""
    if book := people.book:
        old = sheet = people.kept_sheet(character)
        for field, stat in gear.SHEET_STATS.items():
            if numbers.get(field) is not None and has_stat(book, sheet, stat):
                sheet = sheet.with_stat(stat, str(numbers[field]))
        if sheet != old and people.saved_sheet(character.id):
            people.put_sheet(character, sheet)


@ASK_SHOT.handled_by
async def _ask_on_board(interaction: Interaction, revision: int, handle: str) -> None:
    async with reading(interaction) as (session, viewer):
        people = await Participants.load(session, viewer.game)
    acting = people.tracker.acting
    if acting is None or revision != people.tracker.revision:
        raise Stale
    if not viewer.controls(acting.owner_id):
        raise Refusal(f"Only the GM or {acting.name}'s player can do that.")
    carried = _in_hand(people, Participant.of(acting), handle)
    fields = [number_field("Range", "range", carried.weapon.short)]
    if carried.weapon.most_charges > 1:
        fields.append(number_field(f"Charges, of {carried.charges} left", "charges", 1))
    await show_form(interaction, carried.name, _fire_on_board.id(revision, handle), *fields)


def _in_hand(people: Participants, who: Participant, handle: str) -> gear.Carried:
    for carried in people.weapons(who):
        if handle_of(carried.name) == handle:
            return carried
    raise Refusal(f"{who.name} no longer carries that.")


@action("gear.fire_on_board")
async def _fire_on_board(interaction: Interaction, revision: int, handle: str) -> None:
    distance = number(interaction, "range", 0, MAX_RANGE)
    charges = optional_number(interaction, "charges", 1, MAX_CHARGES) or 1
    async with editing(interaction, TrackerEdit()) as edit:
        actor, people = whoever_is_up(edit, revision), edit.people
        weapon = _in_hand(people, actor, handle).name
        targets = picked_targets(people) or foes_of(people, actor)[:1]
        how = Choices.read(edit.tracker.aim.choices)
        account = await fire_as_action(edit, actor, weapon, targets, how, distance, charges)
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
        account = await fire(edit, shooter, order, skill)
    await announce(interaction, account)
    await follow(interaction, edit)


@action("gear.ask_toughness")
async def _ask_toughness(interaction: Interaction, shot_id: int) -> None:
    field = number_field("The target's Toughness", "toughness")
    await show_form(interaction, "Test each eye", _test_eyes.id(shot_id), field)


@action("gear.eyes")
async def _test_eyes(interaction: Interaction, shot_id: int) -> None:
    toughness = number(interaction, "toughness", 0, MAX_SOAK)
    async with editing(interaction, PieceEdit(FIRED_SHOTS, shot_id)) as edit:
        session, viewer, piece = edit.session, edit.viewer, edit.piece
        target = await target_with_id(session, viewer, piece.value.target_character_id)
        victim = target.character
        if not viewer.controls(piece.owner_id) and not (
            victim and viewer.controls(victim.owner_id)
        ):
            raise Refusal("Only the shooter, the target or the GM can roll those tests.")
        if not piece.value.eyes_untested:
            raise Refusal("Those eyes have been tested already.")
        edit.change(replace(piece.value, eyes_untested=False))
        figures = await figures_of(session, viewer.game)
        tests = gear.eye_tests(interaction.client.dice, toughness, figures)
        changed = {victim: gear.blinded(target.loadout, tests)} if victim else {}
        await LOADOUTS.record(session, viewer, "eye tests", changed, public=True, rolled=True)
    name = target.name or piece.value.order.target or "The target"
    heading = f"{bold(name)} tests Toughness {toughness}."
    await announce(interaction, "\n".join([heading, *_eye_lines(tests)]))
