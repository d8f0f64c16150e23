"""A Windows job object, which kills a process's children when that process ends."""

import ctypes
import struct
import sys

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_THIS_PROCESS = ctypes.c_void_p(-1)


def end_children_with_this_process() -> None:
    """Makes Windows kill all future children of this process when it ends, even in a crash."""
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        # Windows closes this handle, the job's only one, when the process ends.
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # A 64-bit JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only its LimitFlags set.
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
        if not (
            kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, len(limits))
            and kernel.AssignProcessToJobObject(job, _THIS_PROCESS)
        ):
            raise ctypes.WinError(ctypes.get_last_error())
