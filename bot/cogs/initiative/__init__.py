"""`/initiative`: the turn tracker."""

from bot.cogs.initiative import answering  # noqa: F401  It handles the offers' controls.
from bot.cogs.initiative.accounts import (
    CONFIRM,
    CRITICALS,
    SPARE_SUIT,
    Account,
    keep,
    perform,
    undo_button,
)
from bot.cogs.initiative.action_menu import ASK_SHOT, is_gun
from bot.cogs.initiative.asking import UNPUT
from bot.cogs.initiative.autopilot import play_if_due
from bot.cogs.initiative.board import (
    answer_in_place,
    answer_in_private,
    answer_with_account,
    follow,
    post_apart,
    post_unshown,
    publish,
    put_unput_offer,
    receipt,
    tell_table,
)
from bot.cogs.initiative.board_message import AWARD
from bot.cogs.initiative.choices import Choices, picked_targets
from bot.cogs.initiative.cog import InitiativeCommands
from bot.cogs.initiative.from_outside import PoolsEdit, run_down_conditions
from bot.cogs.initiative.gm_controls import ACT_FOR, PICK_FOR
from bot.cogs.initiative.joining import (
    NPC_HIT_POINTS,
    SECRECIES,
    STAT_OPTIONS,
    add_combatants,
    ask_if_misspelt,
    party_of,
    players_characters,
    stats_of,
    write_numbers,
)
from bot.cogs.initiative.naming import family_of, handle_of, name_of
from bot.cogs.initiative.offers import most_targets
from bot.cogs.initiative.operations import end as end_tracker
from bot.cogs.initiative.operations import start as start_tracker
from bot.cogs.initiative.results import GM_TOOK_BACK, account_rows
from bot.cogs.initiative.tracker_edit import (
    AUTOMATIC,
    TrackerEdit,
    current_fight,
    may_play,
    with_handle,
)
from bot.cogs.initiative.turns import offered_moves, whoever_is_up
from bot.core.base import Feature, Topic
from bot.play.outbox import delivery
from storage.features.trackers import TRACKERS

__all__ = [
    "ACT_FOR",
    "ASK_SHOT",
    "AUTOMATIC",
    "AWARD",
    "CRITICALS",
    "FEATURE",
    "GM_TOOK_BACK",
    "NPC_HIT_POINTS",
    "PICK_FOR",
    "SECRECIES",
    "SPARE_SUIT",
    "STAT_OPTIONS",
    "Account",
    "Choices",
    "PoolsEdit",
    "TrackerEdit",
    "account_rows",
    "add_combatants",
    "answer_in_place",
    "answer_in_private",
    "answer_with_account",
    "ask_if_misspelt",
    "current_fight",
    "end_tracker",
    "family_of",
    "follow",
    "handle_of",
    "is_gun",
    "keep",
    "may_play",
    "most_targets",
    "name_of",
    "offered_moves",
    "party_of",
    "perform",
    "picked_targets",
    "players_characters",
    "post_apart",
    "publish",
    "receipt",
    "run_down_conditions",
    "start_tracker",
    "stats_of",
    "tell_table",
    "undo_button",
    "whoever_is_up",
    "with_handle",
    "write_numbers",
]

FEATURE = Feature(
    cogs=[InitiativeCommands],
    topic=Topic(
        "Initiative and NPCs",
        "⏱️",
        "Turn order, hit points, conditions and saved creatures",
        "`/initiative start` posts a tracker. Players press **Join**, the GM adds foes with "
        "`/initiative add name: 6 Goon`, and **Next** passes the turn. **Details** opens a "
        "private panel, where the GM also sees hidden combatants. With a `/game rulebook`, "
        "the tracker offers the actions of whoever is up, and one press settles each. "
        "A reaction such as Shield is asked about when it could help. "
        "**Play NPCs** has the autopilot play every NPC up to the next player's turn.",
    ),
    settings=[NPC_HIT_POINTS, CONFIRM, AUTOMATIC],
    after_answer=play_if_due,
    alarms=delivery(TRACKERS, post_unshown, "`/initiative show` in that game posts it.")
    | {UNPUT: put_unput_offer},
)
