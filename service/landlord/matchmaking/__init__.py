"""Matchmaking: players join a room's queue, get a ticket, and are seated with strangers."""
