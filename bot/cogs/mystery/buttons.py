"""The controls on the GM's cards. Each one's first argument is the mystery's id."""

from typing import Literal

from bot.core.actions import Action

Page = Literal["desk", "lead", "clue", "list", "web", "warnings", "stuck"]
"""A card; posted buttons call the overview "desk".

The number that goes with it is a lead's id, a clue's id or a page of a list.
"""

LOOK: Action[[int, Page, int]] = Action("mystery.look")
# The number only tells a message's menus apart.
PICK: Action[[int, Page, int]] = Action("mystery.pick")
UNDO: Action[[int, int, Page, int]] = Action("mystery.undo")

BEGIN: Action[[int]] = Action("mystery.begin")
PICK_TO_REVEAL: Action[[int, Page, int]] = Action("mystery.pick_to_reveal")
SET_FOUND: Action[[int, int, bool]] = Action("mystery.set_found")
SET_KNOWN: Action[[int, int, bool]] = Action("mystery.set_known")
DRAW: Action[[int, int]] = Action("mystery.draw")

# The id of a lead or clue that is still to be written is 0.
EDIT_STORY: Action[[int]] = Action("mystery.edit_story")
EDIT_LEAD: Action[[int, int]] = Action("mystery.edit_lead")
EDIT_CLUE: Action[[int, int, int]] = Action("mystery.edit_clue")
DELETE_LEAD: Action[[int, int]] = Action("mystery.delete_lead")
DELETE_CLUE: Action[[int, int]] = Action("mystery.delete_clue")
REMOVE_PICTURE: Action[[int, int]] = Action("mystery.remove_picture")
