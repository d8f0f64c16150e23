"""Adapters between our bots and the agents of RLCard, DouZero and Botzone, in both directions.

Those engines number seats by *role*: 0 is the landlord, 1 plays after the landlord, and 2 plays
before the landlord. A *chooser* is a function from a view to an answer that is not yet checked.
"""
