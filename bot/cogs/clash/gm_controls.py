"""The GM's rulings in a clash: settling a claim, overruling a trait and lifting an advantage."""

from collections.abc import Callable

from bot.core.actions import action, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Row, button, menu_field, option
from bot.core.replies import show_form
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import read_as_referee
from bot.fight_host.play.turns import step_in
from rules.clash.decisions import GmRuling, Lift, Overrule, Settle
from rules.clash.state import Clash, Fighter
from rules.refusal import Refusal


def settling_row(fight_id: int, revision: int) -> Row:
    return [
        button("GM: no trait fits", _settle.id(fight_id, revision, True)),
        button("GM: the answer stands", _settle.id(fight_id, revision, False)),
    ]


def gm_row(fight_id: int, clash: Clash) -> Row:
    row = []
    if clash.phase in ("answer", "dispute"):
        row.append(button("Overrule the attacker", _ask_trait.id(fight_id, True)))
        row.append(button("Overrule the defender", _ask_trait.id(fight_id, False)))
    if _advantages(clash):
        row.append(button("Lift an advantage", _ask_advantage.id(fight_id)))
    return row


@action("clash.settle")
async def _settle(interaction: Interaction, fight_id: int, revision: int, upheld: bool) -> None:
    await _rule(interaction, fight_id, revision, "settle a claim", lambda _: Settle(upheld))


@action("clash.ask_overrule")
async def _ask_trait(interaction: Interaction, fight_id: int, attacker: bool) -> None:
    hosted = await read_as_referee(interaction, fight_id, "overrule a trait")
    if hosted.state.phase not in ("answer", "dispute"):
        raise Refusal("Those dice have been rolled. Take them back with /clash undo first.")
    fighter = _roller(hosted.state, attacker)
    traits = [option(trait, place) for place, trait in enumerate(fighter.usable_traits)]
    if not traits:
        raise Refusal(f"{fighter.name} has no working trait to choose.")
    await show_form(
        interaction,
        f"Overrule {fighter.name}",
        _overrule.id(fight_id, hosted.fight.revision, attacker),
        menu_field("The trait to roll; leave empty for d4s", "trait", traits, required=False),
    )


@action("clash.overrule")
async def _overrule(interaction: Interaction, fight_id: int, revision: int, attacker: bool) -> None:
    def ruling(clash: Clash) -> Overrule:
        place = filled(interaction, "trait")
        trait = _roller(clash, attacker).usable_traits[int(place)] if place else None
        return Overrule("attacker" if attacker else "defender", trait)

    await _rule(interaction, fight_id, revision, "overrule a trait", ruling)


@action("clash.ask_lift")
async def _ask_advantage(interaction: Interaction, fight_id: int) -> None:
    hosted = await read_as_referee(interaction, fight_id, "lift an advantage")
    held = [
        option(lift.advantage, place, f"Over {lift.target}")
        for place, lift in enumerate(_advantages(hosted.state))
    ]
    if not held:
        raise Refusal("Nobody holds an advantage now.")
    # A form has room for five menus, and a crowded clash may need several.
    starts = range(0, len(held), MENU_LIMIT)[:5]
    menus = [
        menu_field("Which", f"lift{at}", held[at : at + MENU_LIMIT], required=len(starts) == 1)
        for at in starts
    ]
    custom_id = _lift.id(fight_id, hosted.fight.revision)
    await show_form(interaction, "Lift an advantage", custom_id, *menus)


@action("clash.lift")
async def _lift(interaction: Interaction, fight_id: int, revision: int) -> None:
    def ruling(clash: Clash) -> Lift:
        held = _advantages(clash)
        picks = [filled(interaction, f"lift{at}") for at in range(0, len(held), MENU_LIMIT)]
        match [pick for pick in picks if pick]:
            case [place]:
                return held[int(place)]
        raise Refusal("Pick one advantage to lift.")

    await _rule(interaction, fight_id, revision, "lift an advantage", ruling)


def _advantages(clash: Clash) -> list[Lift]:
    active = (fighter for fighter in clash.fighters if fighter.active)
    return [Lift(fighter.name, held.name) for fighter in active for held in fighter.held_by]


def _roller(clash: Clash, attacker: bool) -> Fighter:
    return clash.attacker if attacker else clash.defender


async def _rule(
    interaction: Interaction,
    fight_id: int,
    revision: int,
    doing: str,
    ruling: Callable[[Clash], GmRuling],
) -> None:
    def decide(hosted: HostedFight) -> GmRuling:
        hosted.require_current(revision)
        return ruling(hosted.state)

    await step_in(interaction, fight_id, doing, decide)
