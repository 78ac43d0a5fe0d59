"""Making the system forget its copy of a file, so that reading it back really reads the drive."""

import os
import sys
from pathlib import Path

if sys.platform == "win32":
    import _winapi

    _SHARE_ALL, _NO_BUFFERING = 7, 0x20000000

    def forget(path: Path) -> None:
        """Opening a file unbuffered purges it from the cache."""
        access, existing = _winapi.GENERIC_READ, _winapi.OPEN_EXISTING
        _winapi.CloseHandle(_winapi.CreateFile(str(path), access, _SHARE_ALL, 0, existing, _NO_BUFFERING, 0))

elif sys.platform == "darwin":
    import ctypes
    import mmap

    _MS_INVALIDATE = 2

    def forget(path: Path) -> None:
        """Invalidating a mapping of a file drops its pages from the cache."""
        if size := path.stat().st_size:
            with path.open("rb+") as file, mmap.mmap(file.fileno(), size) as mapped:
                start = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(mapped)))
                ctypes.CDLL(None).msync(start, ctypes.c_size_t(size), _MS_INVALIDATE)

else:

    def forget(path: Path) -> None:
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
