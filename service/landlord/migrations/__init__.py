"""Converts what earlier releases stored. An engine runs each migration when it starts.

A migration can be interrupted, and several replicas can run it at once.
"""
