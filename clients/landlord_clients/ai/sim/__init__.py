"""The compiled simulator: card play on packed integers, for training and search.

Its functions are compiled, or loaded from numba's cache, when one of them is first called.
"""
