"""Rulebooks: how one game settles an action, and the sheets of the characters who play it."""
