"""Plays knockouts: `tables` plays one deal at one table, and `director` moves from round to round.

A knockout has thousands of entrants. So each entrant and each table has a document of its own, and
no step reads them all, except once for each round.
"""
