"""Measures what a program and its descendants use. They are one process group."""

import os
import stat

BLOCK = 4096  # the least that a file or folder is taken to use
UNMEASURABLE = 1 << 62


def threads_of(group: int) -> dict[str, list[str]]:
    """For each process, by its number."""
    family = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            if os.getpgid(int(pid)) == group:
                family[pid] = os.listdir(f"/proc/{pid}/task")
        except OSError:  # it has just ended
            continue
    return family


def memory_of(family: dict[str, list[str]], limit: int) -> int:
    """In bytes. Shared pages are slow to divide fairly, so that is done only above `limit`."""
    # The first thread has no memory to show if it has ended before the others.
    folders = [f"/proc/{pid}/task/{threads[-1]}" for pid, threads in family.items() if threads]
    rough = {each: _sum_of(f"{each}/status", b"RssAnon: RssShmem: VmSwap:") for each in folders}
    if 1024 * sum(rough.values()) <= limit:
        return 1024 * sum(rough.values())
    shares = b"Pss_Anon: Pss_Shmem: SwapPss:"
    return 1024 * sum(_sum_of(f"{each}/smaps_rollup", shares) or rough[each] for each in folders)


def disk_of(folders: list[str], family: dict[str, list[str]]) -> int:
    """In bytes, with the files that were deleted but are still open."""
    total, pending = sum(map(_deleted_bytes, family)), list(folders)
    while pending:
        try:
            for entry in list(os.scandir(pending.pop())):
                total += _bytes_in(entry.path)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # a folder that is locked, or too deep, could hide anything
            return UNMEASURABLE
    return total


def kills_for_memory() -> int:
    """How many processes the system has killed because it ran out."""
    return _sum_of("/proc/vmstat", b"oom_kill")


def _bytes_in(path: str) -> int:
    try:
        return max(os.lstat(path).st_size, BLOCK)
    except FileNotFoundError:
        return 0


def _deleted_bytes(pid: str) -> int:
    try:
        files = [entry.stat() for entry in list(os.scandir(f"/proc/{pid}/fd"))]
    except OSError:
        return 0
    return sum(each.st_size for each in files if stat.S_ISREG(each.st_mode) and not each.st_nlink)


def _sum_of(path: str, labels: bytes) -> int:
    """Of the numbers on the lines with those labels. Sizes are in kilobytes."""
    try:
        with open(path, "rb") as file:
            rows = [line.split() for line in file]
    except OSError:
        return 0
    wanted = labels.split()
    return sum(int(row[1]) for row in rows if row and row[0] in wanted)
