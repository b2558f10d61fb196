"""People's data: moving or deleting a game, and finding, exporting or erasing a user."""
