"""The one way in which anyone is hurt or healed, and a suit that a hit has ruined."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import Control, button
from bot.core.replies import announce
from bot.core.text import bold, counted, plain
from bot.core.transactions import changing
from bot.play.participants import Participant, Participants
from rules.initiative import conditions
from rules.initiative.sheets import has_points
from rules.kit.gear import mended
from rules.names import name_key
from rules.randomness import ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.acting import Effect, first_track, moved, reversal
from rules.rulebooks.characters import made
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Action, Gives, Sheet
from rules.rulebooks.typed_attacks import as_repeated
from storage.characters import Character, open_character
from storage.features.gear import LOADOUTS


@dataclass(frozen=True, slots=True)
class Landed:
    """What an effect did, as Markdown."""

    points: str
    """The tracks that moved, as they now stand. Keep this from players if `is_secret`."""
    states: list[str]
    """Conditions, and being down or up again."""
    reversal: Effect

    def told(self, who: Participant) -> list[str]:
        return [self.points, *self.states] if self.points and not who.is_secret else self.states


def land(
    people: Participants,
    who: Participant,
    effect: Effect,
    actor: Participant | None = None,
    action: Action | None = None,
) -> Landed:
    """`actor` and `action` are needed only for a condition whose end depends on them."""
    before = playable_sheet(people, who)
    was_down = people.is_down(who)
    after = moved(people.book, before, effect)
    held = {name_key(it): it for it in before.conditions}
    cleared = [held[key] for it in effect.clears if (key := name_key(it)) in held]
    if who.combatant:
        for name in dict.fromkeys(cleared):
            conditions.lift(people.tracker, who.combatant, name)
        for gives in effect.gives:
            _impose(people, who, gives, actor, action)
    else:
        after = after.with_conditions((it.condition for it in effect.gives), cleared)
    if after != before and (who.combatant or people.saved_sheet(who.character_id)):
        people.put_tracks(who, after)
    if effect.suit:
        people.put_suit(who, effect.suit)
    if who.combatant:
        people.judge(who.combatant)
    is_down = who.combatant.is_down if who.combatant and people.book else people.is_down(who)
    states = [plain(it.condition) + _lasting(it, who) for it in effect.gives]
    states += [f"no longer {plain(it)}" for it in cleared]
    if was_down != is_down:
        states.append(f"{bold(who.name)} is {'up again' if was_down else 'down'}")
    points = _points(people.book, before, after, effect)
    return Landed(points, states, reversal(before, after, effect))


def _points(book: Rulebook | None, before: Sheet, after: Sheet, effect: Effect) -> str:
    """Harm or healing shows the first track even if that did not move."""
    is_aimed = bool(effect.harm or effect.heal)
    first = first_track(book, after)
    points = [
        f"{track} {plain(name)}"
        for name, track in after.tracks.items()
        if track != before.tracks[name] or (is_aimed and name_key(name) == name_key(first or ""))
    ]
    if after.temporary != before.temporary:
        points.append(f"{after.temporary} temporary")
    if book and is_aimed and first is None:
        points.append(f"not counted, as they have no {plain(book.first_track)}")
    return ", ".join(points)


def as_a_hit(people: Participants, who: Participant, effect: Effect) -> Effect:
    """Any hit ruins a suit, even one that does no damage."""
    return replace(effect, suit="ruined") if people.suit_of(who) == "intact" else effect


def playable_sheet(people: Participants, who: Participant) -> Sheet:
    """A saved NPC whose hit points are dice has none until a copy joins the tracker."""
    sheet = people.sheet(who)
    if people.book and not who.combatant and has_points(people.book, sheet):
        with suppress(Refusal):  # Raised for want of dice to roll.
            return made(people.book, sheet, ScriptedDice(()))
    return sheet


def _impose(
    people: Participants,
    who: Participant,
    gives: Gives,
    actor: Participant | None,
    action: Action | None,
) -> None:
    assert who.combatant
    is_saved = gives.until == "saved"
    save = None
    if is_saved and action and people.book:
        save = as_repeated(people.book, action, people.sheet(actor) if actor else Sheet())
    conditions.impose(
        people.tracker,
        who.combatant,
        gives.condition,
        1 if gives.until and not is_saved else gives.rounds,
        whose=actor.combatant if actor and (is_saved or gives.until.startswith("my")) else None,
        at_start=gives.until.endswith("start"),
        save=save,
    )


def _lasting(gives: Gives, who: Participant) -> str:
    if not who.combatant:
        return ""
    if gives.rounds:
        return f" for {counted(gives.rounds, 'round')}"
    return {"": "", "saved": " until saved"}.get(gives.until, " for a turn")


def ruined_suit(wearer: Character) -> tuple[str, Control]:
    """The news, and the button with which the GM overrules it."""
    news = f"🧑‍🚀 {bold(wearer.name)}'s space suit is **ruined**."
    return news, button("Suit holds (GM)", _spare.id(wearer.id))


@action("gear.spare")
async def _spare(interaction: Interaction, character_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        viewer.require_gm("rule that a suit holds")
        wearer = await open_character(session, viewer, character_id)
        loadout = (await LOADOUTS.load(session, viewer, wearer)).value
        await LOADOUTS.record(
            session, viewer, "sparing a suit", {wearer: mended(loadout)}, public=True
        )
    await announce(interaction, f"🧑‍🚀 The GM rules that {bold(wearer.name)}'s suit holds.")
