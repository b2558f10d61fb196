"""The controls of a hosted fight. Each one's first argument is the fight's id."""

from bot.core.actions import Action

# On the board; the second argument is the revision, and the third a presenter's own text.
MOVE: Action[[int, int, str]] = Action("fight.move", plays=True)
MOVE_MENU: Action[[int, int, str]] = Action("fight.move_menu")
DRAFT: Action[[int, int, str]] = Action("fight.draft")
DRAFT_MENU: Action[[int, int, str]] = Action("fight.draft_menu")

GIVE_UP: Action[[int]] = Action("fight.give_up")
COACH: Action[[int]] = Action("fight.coach")
CATCH_UP: Action[[int]] = Action("fight.catch_up")
MORE: Action[[int]] = Action("fight.more")
EXPORT: Action[[int]] = Action("fight.export")
REMATCH: Action[[int]] = Action("fight.rematch", plays=True)
HARDER: Action[[int]] = Action("fight.harder", plays=True)

# In a lobby. Accept carries the revision, so that nobody agrees to terms unseen.
ACCEPT: Action[[int, int]] = Action("fight.accept")
DECLINE: Action[[int]] = Action("fight.decline")
PICK_FIGHTER: Action[[int]] = Action("fight.pick_fighter")
TOGGLE_TERM: Action[[int, str]] = Action("fight.toggle_term")
TOGGLE_PACE: Action[[int]] = Action("fight.toggle_pace")
JOIN: Action[[int]] = Action("fight.join")
CHANGE_ENTRY: Action[[int]] = Action("fight.change_entry")
LEAVE: Action[[int]] = Action("fight.leave")
ADD_NPCS: Action[[int]] = Action("fight.add_npcs")
REMOVE_ENTRANT: Action[[int]] = Action("fight.remove_entrant")
START: Action[[int]] = Action("fight.start")
CANCEL: Action[[int]] = Action("fight.cancel")
