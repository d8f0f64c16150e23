"""Controls how many cores and threads the bots' commands use."""

import os


def usable_cores() -> int:
    """Returns how many cores this process may use, but at most 61.

    Windows allows no more workers than that in a process pool.
    """
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, 61)


def limit_blas_threads() -> None:
    """Limits numpy's matrix library to one thread. Call this before numpy is imported.

    The matrices are too small to gain from more threads, and idle threads would waste CPU time.
    """
    for name in "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ.setdefault(name, "1")
