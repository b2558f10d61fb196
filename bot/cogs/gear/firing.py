"""One shot of a ray gun, from the order to the public account and its buttons."""

from dataclasses import replace

from bot.cogs.gear.weapons import battery
from bot.cogs.tactics import defending_tactic, tactic_of
from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import button, menu_field, option, text_field
from bot.core.forms import number, number_field
from bot.core.replies import Reply, announce, show_form
from bot.core.text import bold, counted, plain, subtext
from bot.core.transactions import changing
from bot.play import percentile
from bot.play.character_panel import open_controlled, peek, take_back
from bot.play.editing import PieceEdit, editing
from bot.play.harm import ruined_suit
from bot.play.percentile import figures_of
from bot.play.targets import Target, aim_at, target_with_id
from rules.kit import gear, tactics
from rules.kit.attacks import MAX_SKILL, MAX_SOAK, Defence
from rules.kit.gear import Loadout, Shot
from rules.kit.percentile import Check, if_any
from rules.randomness import Dice
from rules.refusal import Refusal
from storage.characters import Character
from storage.engine.database import Session
from storage.features.gear import FIRED_SHOTS, LOADOUTS, FiredShot, FireOrder
from storage.viewer import Viewer

MAX_RANGE = 99_999
MAX_CHARGES = 99


async def fire(
    session: Session,
    viewer: Viewer,
    dice: Dice,
    shooter: Character,
    order: FireOrder,
    skill: int | None = None,
) -> Reply:
    """A `skill` is remembered for the shooter's later shots."""
    loadout = (await LOADOUTS.load(session, viewer, shooter)).value
    carried = loadout.carried(order.weapon)
    figures = await figures_of(session, viewer.game)
    at_range = gear.range_parts(carried.weapon, order.distance, figures)
    loadout = gear.discharge(loadout, carried, order.charges)
    skill = skill or loadout.skill
    if skill is None:
        raise Refusal(f"What is {shooter.name}'s shooting skill? Give the skill option once.")
    loadout = replace(loadout, skill=skill, seen=True)

    ours = await tactic_of(session, viewer, shooter.name) if shooter.is_npc else None
    volley = tactics.is_volley(ours, "shot")
    target = await aim_at(session, viewer, dice, order.target, at_random=volley)
    if target.character == shooter:
        target = replace(target, loadout=loadout)
    theirs = await defending_tactic(session, viewer, target, from_party=not shooter.is_npc)
    parts = tactics.chance_parts(skill, "shot", ours, theirs, climbing=order.climbing)
    parts += at_range + if_any("modifier", order.modifier)
    defence = Defence(
        target.loadout.toughness if order.toughness is None else order.toughness,
        target.loadout.armour if order.armour is None else order.armour,
    )
    shot = gear.shoot(dice, carried.weapon, order.charges, parts, defence, figures)

    changed = {shooter: loadout}
    if target.character:
        changed[target.character] = gear.shot_at(target.loadout, shot)
    entry_id = await LOADOUTS.record(session, viewer, "a shot", changed, public=True, rolled=True)
    fired = FiredShot(
        shooter.id,
        replace(order, weapon=carried.name),
        target.character.id if target.character else None,
        eyes_untested=shot.dazzles and not shot.eye_tests,
    )
    piece = await FIRED_SHOTS.add(
        session, viewer.game.id, fired, name=None, owner_id=viewer.user_id
    )

    buttons = [button("Fire again", _fire_again.id(piece.id), "primary")]
    if fired.eyes_untested:
        buttons.append(button("Test eyes…", _ask_toughness.id(piece.id), "danger"))
    lines = _account(shooter, loadout, order, target, shot, defence)
    if target.character and shot.attack.hit and target.loadout.suit == "intact":
        news, overrule = ruined_suit(target.character)
        lines.append(news)
        buttons.append(overrule)
    lines.append(battery(loadout.carried()))
    return Reply("\n".join(lines), rows=[[*buttons, button("Undo", _undo_shot.id(entry_id))]])


def _account(
    shooter: Character,
    loadout: Loadout,
    order: FireOrder,
    target: Target,
    shot: Shot,
    defence: Defence,
) -> list[str]:
    carried, attack, hit = loadout.carried(), shot.attack, shot.attack.hit
    at = f" at {bold(target.name)}" if target.name else ""
    power = f", {counted(order.charges, 'charge')}" if carried.weapon.battery else ""
    lines = [
        f"🔫 {bold(shooter.name)} fires{at}: {percentile.outcome(attack)}.",
        subtext(f"{plain(carried.name)}, range {order.distance}{power}"),
        subtext(f"To hit: {percentile.rolled(attack.check)} ({percentile.chance_sum(attack)})"),
    ]
    if hit and hit.damage:
        unknown = "; take Toughness off that" if defence.toughness is None else ""
        working = (
            f"Location {hit.location_roll} · damage {percentile.damage_sum(hit.damage)}{unknown}"
        )
        lines.append(subtext(working))
    lines += _eye_lines(shot.eye_tests)
    if shot.dazzles and not shot.eye_tests:
        lines.append("👁️ A laser to the head: each eye needs a Toughness test.")
    return lines


def _eye_lines(tests: tuple[Check, ...]) -> list[str]:
    return [
        f"👁️ {eye.title()} eye {'unharmed' if it.passed else '**blinded**'}: {percentile.rolled(it)}"
        for eye, it in zip(gear.EYES, tests, strict=False)
    ]


@action("gear.again")
async def _fire_again(interaction: Interaction, shot_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        piece = await FIRED_SHOTS.open(session, viewer, shot_id)
        shooter = await open_controlled(session, viewer, piece.value.character_id)
        if piece.value.repeated:
            raise Refusal("That shot has been repeated already. Use the button on the newest.")
        await FIRED_SHOTS.save(session, piece, replace(piece.value, repeated=True))
        account = await fire(session, viewer, interaction.client.dice, shooter, piece.value.order)
    await announce(interaction, account)


@action("gear.undo_shot")
async def _undo_shot(interaction: Interaction, entry_id: int) -> None:
    await take_back(interaction, LOADOUTS, entry_id)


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
    async with changing(interaction) as (session, viewer):
        shooter = await open_controlled(session, viewer, character_id)
        account = await fire(session, viewer, interaction.client.dice, shooter, order, skill)
    await announce(interaction, account)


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
