"""The buttons and menus that offer a fighter's legal moves, and the tokens that they carry."""

import zlib

from bot.core.controls import MENU_LIMIT, Control, Row, Style, in_rows, option, page_count
from bot.fight_host.fight_type import DRAFT_MARK, Turn
from rules.mma.commentary import label_of
from rules.mma.contests import CONTESTED
from rules.mma.decisions import AnyDecision, Decision
from rules.mma.moves import FORCEABLE, legal_moves, variants
from rules.mma.state import Fight, Fighter
from rules.mma.tables import Move, spoken
from rules.refusal import Refusal

MmaTurn = Turn[Fight, AnyDecision]

_ARMED = ("weapon", "shoot")
_MOST_BUTTONS = 10
_GRAPPLES: tuple[Move, ...] = ("clinch", "takedown", "improve", "lock", "choke", "pin", "keep")
_QUIET: tuple[Move, ...] = ("defend", "release", "escape", "draw", "pick_up")


def move_controls(turn: MmaTurn) -> list[Row]:
    """A draft is the seat aimed at, any hold that is being chosen and the menu's page."""
    fight = turn.state
    seat, hold, page, *_ = f"{turn.draft}..".split(".")
    legal = [decision for decision in legal_moves(fight) if decision.move != "tap"]
    targets = [it for it in fight.fighters if any(move.target == it.name for move in legal)]
    target = _aimed_at(targets, seat, turn.last_target)
    offered = [it for it in legal if it.target is None or (target and it.target == target.name)]
    aim = str(target.seat) if target else ""

    if hold:
        return [_force_or_hold(turn, [it for it in offered if it.move == hold], aim)]

    plain = [it for it in offered if not it.force and it.move != "flee"]
    special = [*plain[_MOST_BUTTONS:], *(it for it in offered if it.move == "flee")]
    weapons_first = sorted(plain, key=lambda decision: decision.move not in _ARMED)
    special += [variant for decision in weapons_first for variant in variants(fight, decision)]
    rows = [_target_menu(turn, targets, target)] if len(targets) > 1 else []
    rows += in_rows(_move_button(turn, it, aim) for it in plain[:_MOST_BUTTONS])
    if special:
        rows.append(_special_menu(turn, special, aim, int(page or 0)))
    return rows


def token_of(fight: Fight, decision: Decision) -> str:
    target = str(fight.named(decision.target).seat) if decision.target else ""
    weapon = f"{zlib.crc32(decision.weapon.encode()):x}" if decision.weapon else ""
    manner = "force" if decision.force else "disarm" if decision.disarm else ""
    details = (manner, decision.location, decision.eye, decision.range, weapon)
    return ".".join([decision.move, target, *filter(None, details)])


def decision_of(fight: Fight, token: str) -> Decision:
    move = token.partition(".")[0]
    candidates = [decision for decision in legal_moves(fight) if decision.move == move]
    for decision in candidates:
        if token_of(fight, decision) == token:
            return decision
    for decision in candidates:
        for variant in variants(fight, decision):
            if token_of(fight, variant) == token:
                return variant
    raise Refusal("That move is not open now. /fight board shows the ones that are.")


def _aimed_at(targets: list[Fighter], seat: str, last_target: str | None) -> Fighter | None:
    chosen = [it for it in targets if str(it.seat) == seat]
    remembered = [it for it in targets if it.name == last_target]
    return next(iter(chosen or remembered or targets), None)


def _target_menu(turn: MmaTurn, targets: list[Fighter], target: Fighter | None) -> Row:
    options = [
        option(
            f"Target: {it.name}",
            it.seat,
            f"{spoken(it.state)}, {it.shown_position}, {it.damage} damage",
            emoji="🎯",
            chosen=it is target,
        )
        for it in targets
    ]
    return turn.draft_menu("Choose a target", options)


def _special_menu(turn: MmaTurn, moves: list[Decision], aim: str, page: int) -> Row:
    per_page = MENU_LIMIT - (len(moves) > MENU_LIMIT)
    pages = page_count(len(moves), per_page)
    shown = moves[page * per_page :][:per_page]
    options = [option(_label(turn, move), token_of(turn.state, move)) for move in shown]
    if pages > 1:
        following = (page + 1) % pages
        label = f"Other moves ({following + 1}/{pages})…"
        options.append(option(label, f"{DRAFT_MARK}{aim}..{following}"))
    return turn.move_menu("Called shots and other moves…", options)


def _move_button(turn: MmaTurn, decision: Decision, aim: str) -> Control:
    style: Style = "primary"
    if decision.move in _GRAPPLES:
        style = "success"
    elif decision.move in _QUIET:
        style = "secondary"
    if decision.move in FORCEABLE:
        label = decision.move.capitalize() + _odds(turn, decision)
        return turn.draft_button(label, f"{aim}.{decision.move}", style)
    return turn.move_button(_label(turn, decision), token_of(turn.state, decision), style)


def _force_or_hold(turn: MmaTurn, ways: list[Decision], aim: str) -> Row:
    row = [
        turn.move_button(
            _label(turn, way),
            token_of(turn.state, way),
            "danger" if way.force else "success",
        )
        for way in sorted(ways, key=lambda way: not way.force)
    ]
    return [*row, turn.draft_button("Back", aim)]


def _odds(turn: MmaTurn, decision: Decision) -> str:
    return turn.odds(decision) if decision.move in CONTESTED or decision.move == "shoot" else ""


def _label(turn: MmaTurn, decision: Decision) -> str:
    return label_of(turn.state, decision) + _odds(turn, decision)
