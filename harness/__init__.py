"""Runs real servers and Redis on loopback, for the tests and the benchmarks."""
