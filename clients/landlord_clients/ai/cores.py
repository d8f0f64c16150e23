"""How the bots' commands use the CPU."""

import os


def usable_cores() -> int:
    """The cores that this process may run on, within what a process pool allows everywhere."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, 61)


def limit_blas_threads() -> None:
    """Call before numpy loads: the matrices are small, and its idle threads spin."""
    for name in "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ.setdefault(name, "1")
