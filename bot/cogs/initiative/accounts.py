"""An act on its way to the engine, and the account of it that the table gets."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bot.cogs.initiative.offers import Choices
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.actions import Action
from bot.core.controls import ROW_LENGTH, Control, Row, Style, button, in_rows
from bot.core.messages import Reply
from bot.core.settings import Setting, switch
from bot.core.text import MESSAGE_LIMIT, fit_lines, listed, mention, width
from bot.play.editing import PieceEdit
from bot.play.telling import summary, tell
from rules.combat.blows import HeldBlow
from rules.combat.budget import Moves
from rules.combat.decisions import Act, EndTurn
from rules.combat.events import FightEvent, Paid, Resolved, Withheld
from rules.combat.plugins import Plugin
from rules.combat.state import Combatant
from rules.kit.armoury import Shot, SuitRuined
from rules.kit.maneuvering import Maneuver
from rules.kit.maneuvers import STANDARD_MANEUVERS, CriticalRule
from rules.kit.unleashing import Unleashing
from storage.documents.log import announced_in, note_roll
from storage.documents.pieces import Piece
from storage.features.momentum import POOLS, dice_in_clashes, free_dice
from storage.features.results import ActionResult, Spending, add_result
from storage.viewer import Game

CONFIRM = switch(
    "initiative.confirm",
    "Initiative",
    "Confirm results",
    "Players' actions change nothing until the GM applies them",
)
CRITICALS: Setting[CriticalRule] = Setting(
    "maneuver.criticals",
    "Maneuvers",
    "Criticals",
    "Whether a critical makes a maneuver happen without the defender's say",
    {"force": "Force it", "confirm": "Need a confirming roll", "never": "Never force it"},
    "force",
)

# Their handlers are in modules that import this one.
ANSWER: Action[[int, int, str]] = Action("action.answer")
ASK_AMENDMENT: Action[[int]] = Action("action.ask_amendment")
UNDO: Action[[int, int]] = Action("action.undo")
SPARE_SUIT: Action[[int]] = Action("gear.spare")

ROOM = MESSAGE_LIMIT - 500
_QUESTIONS = {"choice": "Accept the maneuver, or take the damage?", "unconfirmed": "Apply this?"}
_ANSWERS: dict[str, list[tuple[str, str, Style]]] = {
    "choice": [("Accept Maneuver", "accept", "primary"), ("Take Damage", "apply", "danger")],
    "unconfirmed": [("Apply (GM)", "apply", "primary"), ("Dismiss (GM)", "dismiss", "secondary")],
}


@dataclass(slots=True)
class Account:
    """One press, which may be a whole horde's attacks."""

    events: list[FightEvent] = field(default_factory=list)
    name: str = ""
    maneuver: Maneuver | None = None
    spending: Spending | None = None
    remarks: list[str] = field(default_factory=list)
    """Markdown that goes under the events."""

    def add(self, later: "Account") -> None:
        """Take in another act by the same actor."""
        spending = later.spending
        if self.spending and spending:
            costs = Counter(self.spending.costs) + Counter(spending.costs)
            spending = replace(spending, costs=dict(costs), turn_before=self.spending.turn_before)
        self.events, self.name, self.spending = self.events + later.events, later.name, spending

    @property
    def is_private(self) -> bool:
        acts = (
            each for each in self.events if isinstance(each, Resolved) and each.cause == "action"
        )
        return any(act.secret for act in acts)

    @property
    def held(self) -> list[HeldBlow]:
        return [event.held for event in self.events if isinstance(event, Withheld)]


async def perform(
    edit: TrackerEdit,
    actor: Combatant,
    moves: Moves,
    targets: Sequence[Combatant],
    how: Choices,
    *,
    shot: Shot | None = None,
    group: Sequence[Combatant] | None = None,
    on_board: bool = False,
    private: bool = False,
) -> Account:
    """Make an act. `group` is whom a volley falls among. A press `on_board` may end the turn."""
    game, tracker, account = edit.viewer.game, edit.tracker, Account(name=moves[0].name)
    plugins: list[Plugin] = [shot] if shot else []
    momentum = await _spend_momentum(edit, actor) if how.unleash else 0
    plugins += [Unleashing(momentum)] if how.unleash else []
    if how.maneuver:
        account.maneuver, moves = Maneuver(how.maneuver, CRITICALS.of(game), how.typed), moves[:1]
        plugins.append(account.maneuver)
    turn = tracker.turn if tracker.acting is actor else None
    turn_before = (turn.paid, turn.made, turn.attacks) if turn else None
    waits = CONFIRM.of(game) and not edit.viewer.may_referee
    act = Act(actor, moves, targets, group, how.modifier, how.edge, tuple(plugins), waits, private)
    account.events = edit.play(act)

    costs: Counter[str] = Counter()
    for paid in (each for each in account.events if isinstance(each, Paid) and each.who is actor):
        costs.update(paid.costs)
    weapon, charges = (shot.weapon, shot.charges) if shot else ("", 0)
    account.spending = Spending(
        edit.fight.whom(actor),
        dict(costs),
        momentum,
        weapon,
        charges,
        turn_before,
        tracker.revision,
        on_board,
    )
    # What a combatant has spent is stored apart from the tracker, but is part of the fight.
    edit.is_step |= bool(actor.number and (costs or momentum or shot))
    reached = dict.fromkeys(each.who for each in account.events if isinstance(each, Resolved))
    others = [each.name for each in reached if each is not actor and each.name][:5]
    edit.what = f"{actor.name}'s {account.name}" if actor.name else account.name
    edit.what += f" on {listed(others)}" if others else ""
    edit.is_public = not account.is_private
    edit.named_user_ids += tuple(each.owner_id for each in (actor, *reached))
    if on_board and not account.held:
        edit.rule(EndTurn(if_spent=True))
    return account


async def change_momentum(edit: TrackerEdit, who: Combatant, gained: int, what: str) -> None:
    pools, game = await edit.include(PieceEdit(POOLS)), edit.viewer.game
    pool = edit.stored.pool_of(who)
    left = pools.value.with_dice(game, pool, pools.value.dice_of(game, pool) + gained)
    edit.stored.pools = replace(left, changed_by_user_id=edit.viewer.user_id)
    pools.change(edit.stored.pools, what)


async def _spend_momentum(edit: TrackerEdit, actor: Combatant) -> int:
    game, stored = edit.viewer.game, edit.stored
    in_clashes, _ = await dice_in_clashes(edit.session, game)
    free = free_dice(game, stored.pools, stored.pool_of(actor), in_clashes)
    await change_momentum(edit, actor, -free, f"{actor.name} unleashing momentum")
    return free


async def keep(
    edit: TrackerEdit,
    account: Account,
    buttons: Row = (),
    undo: Callable[[int], Control] | None = None,
) -> Reply:
    """Store the result, and return the message that tells it.

    `buttons` go under its own. `undo` is given the log's entry, and stands in for the usual button.
    """
    # The entry is written once, if all is known by then.
    if (pressed := edit.interaction.message) and pressed.id == edit.piece.message_id:
        announced_in(edit.session, pressed.id)
    if any(isinstance(each, Resolved) and each.move.kind.name for each in account.events):
        note_roll(edit.session)
    entry_id = await edit.log()
    result = _result_of(edit, account, entry_id)
    piece = None
    if result.journal or result.held:
        piece = await add_result(edit.session, edit.viewer.game.id, result)
    own = controls(piece, edit.viewer.game) if piece else []
    if undo or piece or not edit.tracker.ended:
        own.append(undo(entry_id) if undo else undo_button(entry_id, piece))
    question, deciders = question_of(result, edit.viewer.game)
    ending = "\n".join(filter(None, [*account.remarks, question]))
    text = words_for(edit, account.events, ROOM - width(ending), private=account.is_private)
    pings = [each for each in deciders if each != edit.viewer.user_id]
    rows = [own, *suit_rows(account.events), buttons]
    return Reply(f"{text}\n{ending}".strip(), rows=rows, pings=pings)


def words_for(edit: TrackerEdit, events: list[FightEvent], room: int, *, private: bool) -> str:
    """Tell events in full, or without their workings, or else in brief. The GM gets the rest."""
    telling, is_whole = tell(events), private and edit.viewer.is_gm
    lines = telling.whole if is_whole else telling.table
    if not is_whole:
        edit.for_gm += telling.for_gm
    if width("\n".join(lines)) > room:
        lines = [line for line in lines if not line.startswith("-# ")]
    if width("\n".join(lines)) > room:
        lines = summary(events, is_gm=is_whole)
    return fit_lines(lines, room)


def question_of(result: ActionResult, game: Game) -> tuple[str, tuple[int, ...]]:
    """Return what a result waits for, and who can answer."""
    if not result.waits:
        return "", ()
    defender = result.held[0].target.user_id if result.stage == "choice" else None
    deciders = ((defender,) if defender else game.gm_ids)[:10]
    return " ".join([_QUESTIONS[result.stage], *map(mention, deciders)]), deciders


def controls(piece: Piece[ActionResult], game: Game) -> list[Control]:
    result = piece.value
    answers = list(_ANSWERS.get(result.stage, ()))
    is_made_up = result.maneuver and result.maneuver not in STANDARD_MANEUVERS
    if is_made_up and result.held and game.gm_ids and result.stage in ("choice", "landed"):
        answers.append(("Veto (GM)", "veto", "secondary"))
    own = [
        button(label, ANSWER.id(piece.id, piece.revision, how), style)
        for label, how, style in answers
    ]
    if any(entry.is_result for entry in result.journal) and not result.waits:
        own.append(button("Amend", ASK_AMENDMENT.id(piece.id)))
    return own


def undo_button(entry_id: int, piece: Piece[ActionResult] | None) -> Control:
    return button("Undo (GM)", UNDO.id(entry_id, piece.id if piece else 0))


def suit_rows(events: list[FightEvent]) -> list[Row]:
    wearers = [each.who.character_id for each in events if isinstance(each, SuitRuined)]
    overrules = [
        button("Suit holds (GM)", SPARE_SUIT.id(each or 0)) for each in dict.fromkeys(wearers)
    ]
    return in_rows(overrules[: 2 * ROW_LENGTH])


def _result_of(edit: TrackerEdit, account: Account, entry_id: int) -> ActionResult:
    journal, held = edit.stored.new_entries(), tuple(account.held)
    result = ActionResult(account.name, "landed", journal, held, (entry_id,))
    if held:
        result = replace(result, stage="unconfirmed", spending=account.spending)
    if (maneuver := account.maneuver) and maneuver.ordinary:
        result = replace(result, maneuver=maneuver.name, working=maneuver.working)
        if maneuver.stage == "choice":
            return replace(result, stage="choice")
        if not held and account.spending:
            target = next(each.who for each in account.events if isinstance(each, Resolved))
            ordinary = HeldBlow(account.spending.actor, edit.fight.whom(target), maneuver.ordinary)
            return replace(result, held=(ordinary,))
    return result
