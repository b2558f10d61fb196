"""`/maneuver`: the attacker rolls, and the defender chooses by button."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.initiative import CRITICALS, TrackerEdit, act, answer_with_account, find_actor, follow
from bot.cogs.initiative import Choices as ActionChoices
from bot.cogs.roll.reports import working
from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import Control, button
from bot.core.replies import Reply, announce, update, whisper
from bot.core.settings import switch
from bot.core.slash import Choices, choices, command
from bot.core.text import bold, clip, mention, plain, subtext
from bot.play.editing import editing
from bot.play.harm import land
from bot.play.named_dice import named_dice, named_formula
from bot.play.participants import Participant
from bot.play.sheets import played_character
from rules.dice import parse_single
from rules.maneuvers import STANDARD_MANEUVERS, Attack, Attempt, condition_of, read_maneuver
from rules.names import clean_name, name_key
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.acting import Effect
from rules.rulebooks.typed_attacks import TypedAttack
from storage.documents.pieces import Piece
from storage.features.rolls import MANEUVERS, Maneuver, Stage
from storage.viewer import Viewer

__all__ = ["CRITICALS", "LIST_ONLY", "ManeuverCommand"]

LIST_ONLY = switch(
    "maneuver.list_only", "Maneuvers", "Standard list only", "Players cannot make up maneuvers"
)

_ANSWERS: dict[str, Stage] = {"accept": "accepted", "damage": "damaged", "veto": "vetoed"}
_HAPPENED = ("forced", "accepted")
_WORKING_ROOM = 250
_NAME_LENGTH = 50


async def _suggest(interaction: Interaction, typed: str) -> Choices:
    return choices(typed, STANDARD_MANEUVERS)


class ManeuverCommand(commands.Cog):
    @command("Try to disarm, trip or shove: on a hit, the defender accepts it or takes damage")
    @app_commands.describe(
        maneuver="One from the list, or your own",
        attack="Your ordinary attack roll, such as 1d20+5; from your sheet if left out",
        to_hit="The number that the attack must reach; from the sheets if left out",
        damage="Your ordinary damage roll, such as 1d8+3; from your sheet if left out",
        defender="The player who chooses; if left out, the GM answers for an NPC",
        npc="The name of the NPC who defends",
        critical="Where criticals start on the dice, such as 19; the best roll if left out",
        roll_under="Whether attacks in this game roll low to hit",
        attacker="The name of the character or NPC who attacks",
    )
    @app_commands.autocomplete(maneuver=_suggest)
    async def maneuver(
        self,
        interaction: Interaction,
        maneuver: str,
        attack: str | None = None,
        to_hit: int | None = None,
        damage: str | None = None,
        defender: discord.Member | None = None,
        npc: str | None = None,
        critical: int | None = None,
        roll_under: bool = False,
        attacker: str | None = None,
    ) -> None:
        if attack is None or to_hit is None or damage is None:
            typed = TypedAttack(attack or "", to_hit, damage or "", critical, roll_under)
            target = mention(defender.id) if defender else npc or ""
            await _from_sheets(interaction, maneuver, attacker or "", target, typed)
            return
        async with editing(interaction, TrackerEdit(optional=True)) as edit:
            session, viewer = edit.session, edit.viewer
            attack, damage = [
                (await named_dice(session, viewer, it)).typed for it in (attack, damage)
            ]
            blow = Attack(parse_single(attack).expression, to_hit, critical, roll_under)
            parse_single(damage)
            name = read_maneuver(maneuver, list_only=LIST_ONLY.of(viewer.game))
            _check_defender(viewer, defender, npc)
            attempt = blow.attempt(interaction.client.dice, CRITICALS.of(viewer.game))
            declared = Maneuver(
                name=name,
                attacker_user_id=viewer.user_id,
                attacker_name=clean_name(attacker, limit=_NAME_LENGTH) if attacker else "",
                defender_user_id=defender.id if defender else None,
                defender_name="" if defender else clean_name(npc or "an NPC", limit=_NAME_LENGTH),
                damage=damage,
                stage=attempt.outcome,
                attack_markdown=_tell_attack(blow, attempt),
            )
            piece = await MANEUVERS.add(session, viewer.game.id, declared, name=None)
            told = await _land(edit, declared, None, 0)
        await announce(interaction, _card(piece, viewer, told))
        await follow(interaction, edit)


async def _from_sheets(
    interaction: Interaction, maneuver: str, attacker: str, target: str, typed: TypedAttack
) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        if edit.people.book is None:
            raise Refusal(
                "Give attack, to_hit and damage. With a /game rulebook, they come from the sheets."
            )
        attack, damage = [
            it and await named_formula(session, viewer, it) for it in (typed.attack, typed.damage)
        ]
        how = ActionChoices(
            maneuver=read_maneuver(maneuver, list_only=LIST_ONLY.of(viewer.game)),
            typed=replace(typed, attack=attack, damage=damage),
        )
        actor = await find_actor(session, viewer, edit.people, attacker)
        account, is_hidden = await act(edit, actor, None, target, how)
    await answer_with_account(interaction, edit, account, private=is_hidden)


async def _land(
    edit: TrackerEdit, maneuver: Maneuver, before: Stage | None, harm: int
) -> list[str]:
    """On the defender, if they are in view in the tracker or have a sheet."""
    edit.keeps_tracker = True
    found = await _defenders(edit, maneuver)
    gives = condition_of(maneuver.name)
    effect = Effect(
        harm,
        gives=(gives,) if maneuver.stage in _HAPPENED else (),
        clears=(gives.condition,) if before in _HAPPENED else (),
    )
    if len(found) != 1 or effect == Effect():
        return []
    edit.what = "a maneuver"
    edit.is_public, edit.keeps_tracker = True, False
    told = land(edit.people, found[0], effect).told(found[0])
    return [f"{bold(found[0].name)}: {' · '.join(told)}"] if told else []


async def _defenders(edit: TrackerEdit, maneuver: Maneuver) -> list[Participant]:
    people, user_id = edit.people, maneuver.defender_user_id
    if not user_id:
        name = name_key(maneuver.defender_name)
        return [it for it in people.in_view() if name_key(it.name) == name]
    found = [it for it in people.in_view() if it.owner_id == user_id]
    if found or people.book is None:
        return found
    played = await played_character(edit.session, Viewer(user_id, edit.viewer.game))
    return [await people.with_character(edit.session, played)] if played else []


def _check_defender(viewer: Viewer, defender: discord.Member | None, npc: str | None) -> None:
    if defender is None:
        if not viewer.game.gm_ids:
            raise Refusal("Name a defender, or have someone answer for NPCs with /game gm.")
    elif npc:
        raise Refusal("Give either a defender or an npc, not both.")
    elif defender.bot or defender.id == viewer.user_id:
        raise Refusal("The defender must be another player. For an NPC, use the npc option.")


@action("maneuver.answer")
async def _answer(interaction: Interaction, maneuver_id: int, revision: int, answer: str) -> None:
    stage = _ANSWERS[answer]
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        edit.keeps_tracker = True
        told: list[str] = []
        piece = await MANEUVERS.open(session, viewer, maneuver_id)
        _check_answerer(viewer, piece.value, stage)
        is_current = revision == piece.revision
        if is_current:
            answered, harm = _answered(piece.value, stage, interaction.client.dice)
            told = await _land(edit, answered, piece.value.stage, harm)
            piece = await MANEUVERS.save(session, piece, answered)
    # An old button redraws the message too, in case Discord lost the last edit.
    await update(interaction, _card(piece, viewer, told))
    await follow(interaction, edit)
    if not is_current:
        await whisper(interaction, "That maneuver had already been answered, so nothing changed.")


def _check_answerer(viewer: Viewer, maneuver: Maneuver, stage: Stage) -> None:
    if stage == "vetoed":
        viewer.require_gm("veto a maneuver")
    elif maneuver.defender_name:
        viewer.require_gm("answer for an NPC")
    elif viewer.user_id != maneuver.defender_user_id:
        raise Refusal("Only the defender can choose.")


def _answered(maneuver: Maneuver, stage: Stage, dice: Dice) -> tuple[Maneuver, int]:
    if stage == "accepted":
        return replace(maneuver, stage=stage), 0
    roll = parse_single(maneuver.damage).expression.roll(dice)
    answered = replace(maneuver, stage=stage, damage_markdown=working(roll, _WORKING_ROOM))
    return answered, max(roll.total, 0)


def _tell_attack(attack: Attack, attempt: Attempt) -> str:
    verdict = "a critical" if attempt.is_critical else "a hit"
    if attempt.outcome == "miss":
        verdict = "a miss"
    needed = f"{attack.to_hit:,}{' or less' if attack.roll_under else ''}"
    lines = [f"{working(attempt.roll, _WORKING_ROOM)}, needing {needed}: {verdict}"]
    if attempt.confirmation:
        verdict = "confirmed" if attempt.outcome == "forced" else "not confirmed"
        lines.append(f"{working(attempt.confirmation, _WORKING_ROOM)}: {verdict}")
    elif attempt.is_critical and attempt.outcome == "choice":
        lines.append(subtext("In this game a critical never forces a maneuver."))
    return "\n".join(lines)


def _card(piece: Piece[Maneuver], viewer: Viewer, told: list[str]) -> Reply:
    maneuver = piece.value
    attacker = _who(maneuver.attacker_name, maneuver.attacker_user_id)
    defender = _who(maneuver.defender_name, maneuver.defender_user_id)
    chooser_ids = [maneuver.defender_user_id] if maneuver.defender_user_id else viewer.game.gm_ids
    choosers = ", ".join(map(mention, chooser_ids))
    damage = f"Damage: {maneuver.damage_markdown}"
    ending = {
        "miss": "❌ Nothing happens.",
        "choice": f"{choosers}, accept it or take {clip(plain(maneuver.damage), 100)} damage?",
        "forced": "💥 **The maneuver happens**, in place of the critical's usual effect.",
        "accepted": "✅ The defender accepts: **the maneuver happens**, with no damage.",
        "damaged": f"🩸 The defender takes the blow instead.\n{damage}",
        "vetoed": f"🚫 The GM vetoes the maneuver, so this is an ordinary hit.\n{damage}",
    }[maneuver.stage]
    heading = f"⚔️ {attacker} tries {bold(maneuver.name)} on {defender}"
    buttons = _buttons(piece, has_gm=bool(viewer.game.gm_ids))
    return Reply(
        "\n".join([heading, maneuver.attack_markdown, ending, *told]),
        rows=[buttons] if buttons else [],
        pings=[it for it in chooser_ids if it != viewer.user_id and maneuver.stage == "choice"],
    )


def _who(name: str, user_id: int | None) -> str:
    if name:
        return bold(name)
    return mention(user_id) if user_id else "someone"


def _buttons(piece: Piece[Maneuver], has_gm: bool) -> list[Control]:
    maneuver, buttons = piece.value, []
    if maneuver.stage == "choice":
        buttons += [
            button("Accept Maneuver", _answer.id(piece.id, piece.revision, "accept"), "primary"),
            button("Take Damage", _answer.id(piece.id, piece.revision, "damage"), "danger"),
        ]
    may_happen = maneuver.stage in ("choice", "forced", "accepted")
    if has_gm and may_happen and maneuver.name not in STANDARD_MANEUVERS:
        buttons.append(button("Veto (GM)", _answer.id(piece.id, piece.revision, "veto")))
    return buttons
