"""Players: guests and accounts, with their tokens, names, histories, ratings and leaderboards."""
