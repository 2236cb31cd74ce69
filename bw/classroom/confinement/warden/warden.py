"""Starts a program inside its walls, and stops it if it breaks a limit.

    warden PLAN_FILE SOCKET_FD COMMAND...

It writes what any keeper does, or `unconfined CAUSE` if it could not put up a wall. It also
writes `starved` if the system killed the program for want of memory.
"""

from __future__ import annotations

import marshal
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal

    from bw.classroom.confinement.warden import meter, namespaces, rights
    from bw.classroom.confinement.warden.plan import Plan
    from bw.referee.programs.keeper import Keeper
else:
    import _signal as signal

    import meter
    import namespaces
    import rights
    from keeper import Keeper

SECONDS_BETWEEN_CHECKS = 0.025
REST_FOR_A_CHECK = 10  # times its length, so that checking takes little of a core


class Warden(Keeper):
    seconds_between_checks = SECONDS_BETWEEN_CHECKS

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._namespace: int | None = None
        self._folders = [plan["work"], plan["scratch"]]
        self._own_files = meter.disk_of(self._folders, {})
        self._earlier_kills = meter.kills_for_memory()
        self._next_check = self._next_disk_check = time.monotonic() + SECONDS_BETWEEN_CHECKS

    def start(self, command: list[str]) -> int:
        try:
            if self._plan["namespaces"]:
                self._namespace = namespaces.part_processes(self._plan)
        except OSError as error:
            self._refuse(error)
        reader, writer = os.pipe()  # which closes unwritten if the program starts
        if not (pid := os.fork()):
            try:
                self._become(command)
            except OSError as error:
                os.write(writer, str(error.errno).encode())
            finally:
                os._exit(1)
        os.close(writer)
        if number := os.read(reader, 16):
            raise OSError(int(number), "")
        return pid

    def _become(self, command: list[str]) -> None:
        try:
            os.setpgid(0, 0)
            rights.set_backstops(self._plan)
            if self._plan["namespaces"]:
                namespaces.change_root(self._plan)
            os.chdir(self._plan["directory"])
            rights.give_up(self._plan)
        except OSError as error:
            self._refuse(error)
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execv(self._plan["program"], command)

    def _refuse(self, error: OSError) -> None:
        self.tell(f"unconfined {error.filename or 'changing user'} is refused: {error.strerror}")
        os._exit(1)

    def end_orphans(self) -> None:
        """None can have left the process group, which has been killed."""
        if self._namespace is not None:
            os.close(self._namespace)
        try:
            while True:
                os.wait()
        except ChildProcessError:
            pass

    def broken_limit(self, pid: int, status: int | None) -> str:
        plan, now = self._plan, time.monotonic()
        if status is None and now < self._next_check:
            return ""
        self._next_check = now + SECONDS_BETWEEN_CHECKS / 2
        family, memory = meter.threads_of(pid), plan["memory"] * rights.MEGABYTE
        if sum(map(len, family.values())) > plan["processes"]:
            return f"was stopped at its limit of {plan['processes']} processes and threads"
        if meter.memory_of(family, memory) > memory:
            return f"was stopped at its limit of {plan['memory']} MB of memory"
        if status is not None or now >= self._next_disk_check:
            written = meter.disk_of(self._folders, family) - self._own_files
            self._next_disk_check = now + REST_FOR_A_CHECK * (time.monotonic() - now)
            if written > plan["disk"] * rights.MEGABYTE or status == -signal.SIGXFSZ:
                return f"was stopped at its limit of {plan['disk']} MB of disk"
        if status == -signal.SIGKILL and meter.kills_for_memory() > self._earlier_kills:
            self.tell("starved")
            return "was killed when the machine ran out of memory"
        return ""


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        plan = marshal.load(file)
    Warden(plan).main(sys.argv[2:])
