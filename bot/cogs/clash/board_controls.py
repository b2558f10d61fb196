"""The controls of each phase of an exchange, and the decisions that their tokens stand for."""

from dataclasses import replace

from bot.cogs.clash import forms, gm_controls
from bot.cogs.clash.picks import Additions, Pick, answer_additions, ticks_at
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Control, Row, Style, button, menu, option
from bot.core.text import clip
from bot.fight_host.fight_type import Turn
from bot.fight_host.play.turns import redraft
from rules.clash import legality
from rules.clash.arithmetic import dice_count
from rules.clash.decisions import (
    Answer,
    BreakFree,
    Decision,
    DropClaim,
    FullDamage,
    SetStandingAnswer,
)
from rules.clash.state import OUT_AT, Clash, Fighter

ClashTurn = Turn[Clash, Decision]

_ANSWER_BUTTONS = 4
_LABEL_NAME_LIMIT = 28
_ESCAPING = "escaping "
_NO_TRAIT = "none"


def board_controls(turn: ClashTurn) -> list[Row]:
    match turn.state.phase:
        case "answer":
            return _answer_rows(turn)
        case "dispute":
            accept = turn.move_button("Accept the answer", "drop_claim", "primary")
            return [[accept], gm_controls.settling_row(turn.fight_id, turn.revision)]
        case "seize":
            return [_seize_row(turn)]
    pick = Pick.read(turn.state, turn.draft.removeprefix(_ESCAPING), turn.last_target)
    if turn.draft.startswith(_ESCAPING):
        return _escape_rows(turn, pick)
    return _declare_rows(turn, pick)


def decision_of(clash: Clash, token: str) -> Decision:
    move, _, details = token.partition(".")
    match move:
        case "drop_claim":
            return DropClaim()
        case "full_damage":
            return FullDamage()
        case "answer":
            return _answer(clash, details)
        case "always":
            return SetStandingAnswer(clash.defender.name, _answer(clash, details))
        case "break_free":
            place, _, draft = details.partition(".")
            return BreakFree(clash.attacker.held_by[int(place)].name, Pick.read(clash, draft).trait)
    return Pick.read(clash, details).declared(move)


def _declare_rows(turn: ClashTurn, pick: Pick) -> list[Row]:
    clash, attacker = turn.state, turn.state.attacker
    rows: list[Row] = []
    if len(foes := clash.opponents(attacker)) > 1:
        targets = [
            option(
                f"Target: {foe.name}",
                replace(pick, target=foe),
                f"{foe.damage} of {OUT_AT} damage, {dice_count(foe.momentum)} of momentum",
                emoji="🎯",
                chosen=foe is pick.target,
            )
            for foe in foes
        ]
        rows.append(turn.draft_menu("Choose a target", targets, "target"))
    if attacker.usable_traits:
        traits = [
            option(_with_die(attacker, trait), pick.using(trait), chosen=trait == pick.trait)
            for trait in attacker.usable_traits
        ]
        rows.append(turn.draft_menu("Choose a trait", traits, "trait"))
    stem = str(pick).removesuffix(str(pick.additions))
    return [*rows, *_extras_row(turn, pick.additions, stem), _move_buttons(turn, pick)]


def _move_buttons(turn: ClashTurn, pick: Pick) -> Row:
    def move(label: str, name: str, style: Style) -> Control:
        return turn.move_button(label + turn.odds(pick.declared(name)), f"{name}.{pick}", style)

    row = [move("Attack", "attack", "primary"), move("Build", "build", "success")]
    if pick.pool:
        row.append(move(f"Unleash {pick.pool}d6", "unleash", "danger"))
    row.append(button("Stunt…", forms.ask_stunt.id(turn.fight_id, turn.revision, str(pick))))
    match turn.state.attacker.held_by:
        case (only,):
            odds = turn.odds(BreakFree(only.name, pick.trait))
            row.append(turn.move_button(f"Break free{odds}", f"break_free.0.{pick}"))
        case (_, *_):
            row.append(turn.draft_button("Break free…", f"{_ESCAPING}{pick}"))
    return row


def _escape_rows(turn: ClashTurn, pick: Pick) -> list[Row]:
    holds = [
        option(
            clip(hold.name, 90) + turn.odds(BreakFree(hold.name, pick.trait)),
            f"break_free.{place}.{pick}",
            f"Frees {', '.join(hold.shuts_off)}",
        )
        for place, hold in enumerate(turn.state.attacker.held_by[:MENU_LIMIT])
    ]
    return [turn.move_menu("Break free of…", holds), [turn.draft_button("Back", str(pick))]]


def _extras_row(turn: ClashTurn, additions: Additions, stem: str) -> list[Row]:
    extras = [
        option(f"{clip(it.name, 60)} {it.effect}", place, it.detail, chosen=additions.ticked(place))
        for place, it in enumerate(additions.offered)
    ]
    custom_id = _tick_extras.id(turn.fight_id, turn.revision, stem)
    prompt = "Add to the roll…"
    return [[menu(prompt, custom_id, extras, fewest=0, most=len(extras))]] if extras else []


@action("clash.extras")
async def _tick_extras(interaction: Interaction, fight_id: int, revision: int, stem: str) -> None:
    draft = f"{stem}{ticks_at(map(int, chosen(interaction))):x}"
    clash = await forms.clash_on_turn(interaction, fight_id, revision)
    if clash.phase == "declare":
        legality.check(clash, Pick.read(clash, draft).declared("attack"))
    await redraft(interaction, fight_id, revision, draft)


def _answer_rows(turn: ClashTurn) -> list[Row]:
    clash, defender = turn.state, turn.state.defender
    additions = answer_additions(defender, turn.draft)
    claimed = clash.open_exchange.declared.claim
    details = {trait: f"{at}.{additions}" for at, trait in enumerate(defender.usable_traits)}

    def label(trait: str, limit: int) -> str:
        return _with_die(defender, trait, limit) + turn.odds(additions.effort(trait))

    traits = list(details)
    buttons = [
        turn.move_button(label(trait, _LABEL_NAME_LIMIT), f"answer.{details[trait]}", "primary")
        for trait in traits[:_ANSWER_BUTTONS]
    ]
    bare = f"{_NO_TRAIT}.{0 if claimed else additions}"
    no_trait = ("None of them fits" if claimed else "No trait") + turn.odds(_answer(clash, bare))
    rows = [
        *_extras_row(turn, additions, ""),
        [*buttons, turn.move_button(no_trait, f"answer.{bare}")],
    ]
    if others := traits[_ANSWER_BUTTONS:]:
        options = [option(label(trait, 80), f"answer.{details[trait]}") for trait in others]
        rows.append(turn.move_menu("Answer with another trait…", options, "other"))
    if traits and not claimed:
        options = [option(_with_die(defender, it), f"always.{details[it]}") for it in traits]
        rows.append(turn.move_menu("Always answer with…", options, "always"))
    return rows


def _answer(clash: Clash, details: str) -> Answer:
    place, _, ticks = details.partition(".")
    trait = None if place == _NO_TRAIT else clash.defender.usable_traits[int(place)]
    return answer_additions(clash.defender, ticks).effort(trait)


def _seize_row(turn: ClashTurn) -> Row:
    damage = turn.state.open_exchange.damage
    finish = " and finish it" if turn.state.defender.damage + damage >= OUT_AT else ""
    return [
        turn.move_button(f"Deal {damage} damage{finish}", "full_damage", "primary"),
        button(
            f"Seize control and deal {damage - 1}…" if damage > 1 else "Seize control instead…",
            forms.ask_advantage.id(turn.fight_id, turn.revision),
        ),
    ]


def _with_die(fighter: Fighter, trait: str, limit: int = 90) -> str:
    return f"{clip(trait, limit)} d{fighter.hero.die(trait)}"
