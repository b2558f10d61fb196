"""The fight club: ratings, the leaderboard and knockout tournaments, for every system."""
