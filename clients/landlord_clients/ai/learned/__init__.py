"""The bots that play by trained networks, in numpy and numba alone."""
