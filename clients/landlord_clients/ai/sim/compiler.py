"""One way to compile a function with numba, and the array types that compiled code takes."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bits = NDArray[np.uint8]
Floats = NDArray[np.float32]

Function = TypeVar("Function", bound=Callable[..., Any])

# numba renews a cached function only when its own file changes, though it inlines others.
_SOURCES = zlib.crc32(b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.glob("*.py"))))


def compiled(signature: str, fastmath: bool = False) -> Callable[[Function], Function]:
    """Compile for one signature, and keep the machine code on disk where that is possible."""

    def compile_function(function: Function) -> Function:
        function.__qualname__ += f"_{_SOURCES:08x}"
        options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
        try:
            return cast(Function, numba.njit(signature, cache=True, **options)(function))
        except (RuntimeError, OSError):  # nowhere to write the cache
            return cast(Function, numba.njit(signature, **options)(function))

    return compile_function
