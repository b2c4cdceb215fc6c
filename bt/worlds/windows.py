"""Windows has no process group to kill. A job does the same work, and also ends its processes if Python is killed."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_size_t, c_uint32, c_uint64, c_void_p

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0100 | 0x0001


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = [
        ("times", c_uint64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("io", c_uint64 * 6),
        ("memory", c_size_t * 4),
    ]


def put_in_job(pid: int) -> Callable[[], object]:
    """Gives a function that ends all that the process starts from now on. Call it once."""
    if sys.platform == "win32":
        kernel, limits = ctypes.WinDLL("kernel32"), _Limits(flags=_KILL_ON_CLOSE)
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = c_void_p
        job = c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
        process = c_void_p(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(job, process)  # it fails if the game has ended, which its reader finds
        kernel.CloseHandle(process)
        return lambda: kernel.CloseHandle(job)
    raise NotImplementedError
