"""Matchmaking: players join a queue, get a ticket, and are seated with strangers."""
