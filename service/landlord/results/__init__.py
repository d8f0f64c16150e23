"""Settles ended games, and serves the operator: matches, purses and the feed of results."""
