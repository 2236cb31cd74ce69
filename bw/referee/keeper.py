"""Runs one program, and ends it and all its descendants when the referee hangs up.

    keeper.py SOCKET_FD COMMAND...

It is a process of its own so that this happens however the referee ends, even by SIGKILL. Its last
act is to write `exit STATUS` to the socket, or `error ERRNO` if the command could not be run.
"""

import os
import signal
import sys
import threading
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36


def keep(referee: int, command: list[str]) -> str:
    os.set_inheritable(referee, False)
    _adopt_orphans()
    try:
        # Python ignores SIGPIPE, and the program should not inherit that.
        pid = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE]
        )
    except OSError as error:
        return f"error {error.errno}"

    def end_on_hang_up() -> None:
        with suppress(OSError):
            os.read(referee, 1)
        _kill(pid)

    threading.Thread(target=end_on_hang_up, daemon=True).start()
    while (ended := os.wait())[0] != pid:
        pass
    _kill(-pid)
    _end_orphans()
    return f"exit {os.waitstatus_to_exitcode(ended[1])}"


def _kill(pid_or_minus_group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid_or_minus_group, signal.SIGKILL)


def _adopt_orphans() -> None:
    """On Linux, even a descendant that leaves the process group comes back as our child."""
    if sys.platform == "linux":
        with suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))


def _end_orphans() -> None:
    with suppress(ChildProcessError, FileNotFoundError):  # no children left, or no /proc
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in filter(_is_child, os.listdir("/proc")):  # noqa: PTH208 (slow import)
                    _kill(int(child))
                os.wait()


def _is_child(entry: str) -> bool:
    with suppress(OSError, IndexError), open(f"/proc/{entry}/stat", "rb") as stat:  # noqa: PTH123
        return entry.isdigit() and int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid()
    return False


if __name__ == "__main__":
    report = keep(int(sys.argv[1]), sys.argv[2:])
    with suppress(OSError):
        os.write(int(sys.argv[1]), report.encode())
