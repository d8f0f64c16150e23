"""Players, and everything that seats them: queues, ratings, tournaments and challenges."""
