"""The decorator that compiles a function with numba, and the array types of compiled code.

Nothing is compiled until a function is called, and the first compilation takes many seconds. A
caller with little work can use `compile_in_background` instead of waiting. The code then runs as
plain Python until it is compiled.
"""

import atexit
import os
import sys
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bits = NDArray[np.uint8]
Floats = NDArray[np.float32]

Function = TypeVar("Function", bound=Callable[..., Any])

# numba recompiles a cached function only when that function's own file changes. But it also inlines
# functions from other files, and would miss a change to those. So each function's cached name
# includes a hash of the whole package.
_SOURCE_HASH = zlib.crc32(
    b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.glob("*.py")))
)

_pending: deque["_Compiled"] = deque()
"""The functions still to compile. Each is defined, and so listed, after the functions it calls."""
_compiling, _exiting = threading.Lock(), threading.Event()
_may_run_uncompiled = ContextVar("may_run_uncompiled", default=False)


class _Compiled:
    """A function that is compiled on first use, and runs its fallback if the caller cannot wait."""

    def __init__(
        self,
        function: Callable[..., Any],
        signature: str,
        fastmath: bool,
        fallback: Callable[..., Any],
    ) -> None:
        self._function, self._signature, self._fastmath = function, signature, fastmath
        self._fallback = fallback
        self._machine_code: Any = None
        _pending.append(self)

    def __call__(self, *arguments: Any) -> Any:
        if self._machine_code is None and not _may_run_uncompiled.get():
            compile_all()
        return (self._machine_code or self._fallback)(*arguments)

    def compile(self) -> None:
        """Compiles the function, and caches the machine code on disk where that is possible."""
        self._function.__qualname__ += f"_{_SOURCE_HASH:08x}"
        options: dict[str, Any] = {
            "nogil": True,
            "forceinline": True,  # a call that passes an array must count references to it
            "error_model": "numpy",
            "fastmath": self._fastmath,
        }
        try:
            code = numba.njit(self._signature, cache=True, **options)(self._function)
        except (RuntimeError, OSError):  # nowhere to write the cache
            code = numba.njit(self._signature, **options)(self._function)
        # numba reads this attribute when another compiled function calls this one.
        self._numba_type_, self._machine_code = code._numba_type_, code


def compiled(
    signature: str, fastmath: bool = False, fallback: Callable[..., Any] | None = None
) -> Callable[[Function], Function]:
    """Returns a decorator that compiles a function for one numba signature.

    `fallback` runs until the code is compiled, for a function that is too slow as plain Python.
    """

    def defer(function: Function) -> Function:
        return cast(Function, _Compiled(function, signature, fastmath, fallback or function))

    return defer


def compile_all() -> None:
    """Compiles every function imported so far. If another thread is compiling, waits for it."""
    while _pending and not _exiting.is_set():
        with _compiling:
            if _pending:
                _pending[0].compile()
                _pending.popleft()


def is_compiled() -> bool:
    return not _pending


@contextmanager
def compile_in_background() -> Iterator[None]:
    """Lets uncompiled functions run as plain Python inside the `with` block.

    When the block ends, a background thread compiles them.
    """
    token = _may_run_uncompiled.set(True)
    try:
        yield
    finally:
        _may_run_uncompiled.reset(token)
        if _pending and not _compiling.locked():
            _finish_before_forks()
            threading.Thread(target=compile_all, name="compiling", daemon=True).start()


# Neither a fork nor an exit is safe while a thread is inside the compiler.
@cache
def _finish_before_forks() -> None:
    if sys.platform != "win32":
        os.register_at_fork(before=compile_all)


@atexit.register
def _stop_compiling() -> None:
    _exiting.set()
    with _compiling:
        pass
