"""Analyses a position, and explains why one move is better than another."""
