"""Percentile attacks with any weapon, under both sides' tactics."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.cogs.initiative import (
    Account,
    TrackerEdit,
    actions_of,
    conclude,
    find_actor,
    foes_of,
    follow,
    land_hit,
)
from bot.cogs.tactics.sides import defending_tactic, find_plan, plan_for, usual_plan
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.replies import Reply, announce, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, paginate, subtext
from bot.play import percentile
from bot.play.editing import PieceEdit, editing
from bot.play.percentile import figures_of
from bot.play.sheets import require_rulebook
from bot.play.targets import Target, aim_at, with_participant
from rules.dice import parse
from rules.kit import tactics
from rules.kit.attacks import Attack, attack
from rules.kit.percentile import if_any
from rules.kit.playbook import Tactic
from rules.kit.tactics import Plan
from rules.refusal import Refusal
from rules.rulebooks.characters import has_stat, value_of
from rules.rulebooks.sheet import Action
from rules.rulebooks.tactics import attack_kind
from rules.rulebooks.typed_attacks import value_as_dice
from rules.sides import PARTY, side_name
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.tactics import ATTACK_ORDERS, PLANS, AttackOrder
from storage.viewer import Viewer

MAX_ATTACKERS = 10

_VERBS = {"shot": "🏹 Shot", "melee": "⚔️ Blow", "boulder": "🪨 Boulder"}
_SKILLS = {"shot": "BS", "melee": "WS", "boulder": "BS"}


@dataclass(frozen=True, slots=True)
class _Rolled:
    account: list[Reply]
    receipt: Reply | None
    """For the GM alone, when NPCs attack."""


async def make_attacks(interaction: Interaction, order: AttackOrder) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        if edit.people.book and not (order.skill and order.damage):
            with suppress(Refusal):  # With no sheet to hand, the typed numbers must do.
                order = await _from_sheet(edit, order)
        if not order.skill:
            stat = _SKILLS[order.kind]
            raise Refusal(f"Give the skill, as there is no sheet with a {stat} to take it from.")
        piece = await ATTACK_ORDERS.add(
            session, viewer.game.id, order, name=None, audience="owner", owner_id=viewer.user_id
        )
        rolled = await _roll(edit, piece)
    if rolled.receipt:
        await whisper(interaction, rolled.receipt)
    for page in rolled.account:
        await announce(interaction, page)
    await follow(interaction, edit)


async def _from_sheet(edit: TrackerEdit, order: AttackOrder) -> AttackOrder:
    """What was left out is that of whoever is up, or of the viewer's own character."""
    people, book = edit.people, require_rulebook(edit.people.book, edit.viewer)
    actor = await find_actor(edit.session, edit.viewer, people, "")
    sheet, stat = people.sheet(actor), _SKILLS[order.kind]
    if not has_stat(book, sheet, stat):
        return order
    skill, damage = value_of(book, sheet, stat, edit.dice), ""
    for weapon in actions_of(people, actor):
        if book.kind_of(weapon).harms and attack_kind(weapon) == order.kind:
            skill = parse(value_as_dice(book, weapon, sheet, "skill") or str(skill)).total(
                edit.dice
            )
            damage = value_as_dice(book, weapon, sheet, "damage")
            break
    foes = [] if order.skill else [it.name for it in foes_of(people, actor)[:1]]
    return replace(
        order,
        skill=order.skill or skill,
        damage=order.damage or damage,
        target=order.target or "".join(foes),
        is_secret=actor.is_secret,
    )


@action("tactics.again")
async def _attack_again(interaction: Interaction, order_id: int, revision: int) -> None:
    edit = PieceEdit(ATTACK_ORDERS, order_id, revision, gm_only="attack for the NPCs")
    async with editing(interaction, edit):
        saved = replace(edit.piece, revision=revision + 1)
        tracker = await edit.include(TrackerEdit(optional=True))
        rolled = await _roll(tracker, saved)
    await update(interaction, rolled.receipt or "Rolled.")
    for page in rolled.account:
        await announce(interaction, page)
    await follow(interaction, tracker)


async def _roll(edit: TrackerEdit, piece: Piece[AttackOrder]) -> _Rolled:
    session, viewer, dice, order = edit.session, edit.viewer, edit.dice, piece.value
    edit.keeps_tracker = True
    plans = await PLANS.visible(session, viewer)
    # The party's own NPCs may have a plan.
    is_party = side_name(order.side) == PARTY and not plan_for(plans, PARTY)
    is_party = is_party or not (order.side or viewer.is_gm)
    ours = None if is_party else await _tactic_of_side(session, viewer, order.side, plans)
    figures = await figures_of(session, viewer.game)
    volley = tactics.is_volley(ours, order.kind)
    account = Account(Action("an attack"))
    for _ in range(order.attackers):
        target = await aim_at(session, viewer, dice, order.target, at_random=volley)
        target = await with_participant(session, viewer, edit.people, target)
        theirs = await defending_tactic(session, viewer, target, from_party=is_party)
        parts = tactics.chance_parts(order.skill, order.kind, ours, theirs, climbing=order.climbing)
        made = attack(
            dice,
            parts + if_any("modifier", order.modifier),
            figures,
            damage=order.damage,
            extra_damage=tactics.damage_parts(order.kind, ours),
            defence=target.soak,
        )
        account.lines.append(_result(order, target, made, ours))
        if made.hit:
            land_hit(edit, account, None, target, percentile.wounds(made))
    ending = await conclude(edit, account)
    *first, last = map(
        "\n".join, paginate([*account.lines, *ending.text.splitlines()], MESSAGE_LIMIT)
    )
    pages = [*map(Reply, first), replace(ending, text=last)]
    return _Rolled(pages, None if is_party else _receipt(piece, ours))


async def _tactic_of_side(
    session: Session, viewer: Viewer, side: str, plans: list[Piece[Plan]]
) -> Tactic | None:
    viewer.require_gm("attack for the NPCs")
    plan = await find_plan(session, viewer, side) if side else usual_plan(plans)
    return plan.value.tactic if plan else None


def _result(order: AttackOrder, target: Target, made: Attack, tactic: Tactic | None) -> str:
    made = percentile.unsoaked(made) if target.is_secret else made
    at = f" at {bold(target.name)}" if target.name else ""
    working = f"To hit: {percentile.rolled(made.check)} ({percentile.chance_sum(made)})"
    if made.hit and made.hit.damage:
        working += f" · damage {percentile.damage_sum(made.hit.damage)}"
        if target.is_secret or target.soak.toughness is None:
            working += ", before Toughness"
    elif made.hit:
        working += "".join(
            f" · +{it.value} damage" for it in tactics.damage_parts(order.kind, tactic)
        )
    told = f"{_VERBS[order.kind]}{at}: {percentile.outcome(made)}."
    return told if order.is_secret else f"{told}\n{subtext(working)}"


def _receipt(piece: Piece[AttackOrder], tactic: Tactic | None) -> Reply:
    text = f"Rolled under {bold(tactic.name)}." if tactic else "Rolled with no tactic."
    again = button("Attack again", _attack_again.id(piece.id, piece.revision), "primary")
    return Reply(text, rows=[[again]])
