"""The compiled simulator: card play on packed integers, for training and search.

Importing a module here compiles it, or loads it from numba's cache.
"""
