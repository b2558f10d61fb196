"""What people read: the board, the story, advice, results and records."""
