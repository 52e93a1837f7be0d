"""What Linux tells about a process."""

import os
import resource
from contextlib import suppress
from pathlib import Path


def children(pid: int) -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(_fields(int(stat.parent.name))[1]) == pid:
                found.append(int(stat.parent.name))
    return found


def is_alive(pid: int) -> bool:
    with suppress(OSError):
        return _fields(pid)[0] != "Z"
    return False


def cpu_s(pid: int) -> float:
    """With all its children, living or dead."""
    with suppress(OSError):
        return sum(map(int, _fields(pid)[11:15])) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_s, children(pid)))
    return 0


def memory_mb(pid: int) -> float:
    """Resident now, with its children's."""
    with suppress(OSError):
        return int(_fields(pid)[21]) * resource.getpagesize() / 1e6 + sum(map(memory_mb, children(pid)))
    return 0


def has_loaded(pid: int, library: str) -> bool:
    with suppress(OSError):
        return library in Path(f"/proc/{pid}/maps").read_text()
    return False


def open_files(pid: int) -> list[str]:
    found = []
    for link in Path(f"/proc/{pid}/fd").glob("*"):
        with suppress(OSError):
            found.append(str(link.readlink()))
    return found


def _fields(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
