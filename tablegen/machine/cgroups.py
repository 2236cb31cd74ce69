"""The limits that Linux's control groups put on this process, as in a container or a batch job."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CGROUP_ROOT, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_VERSION_2 = ""  # its one hierarchy is listed with no controller's name


def memory_limits() -> Iterator[int]:
    """In bytes, for each group that has one."""
    for controller, name in ((_VERSION_2, "memory.max"), ("memory", "memory.limit_in_bytes")):
        for group in _enclosing_groups(controller):
            yield from _numbers_in(group, name)


def cpu_quotas() -> Iterator[float]:
    """In cores, for each group that has one: the CPU time that it may use, over the period."""
    for controller, names in (
        (_VERSION_2, ["cpu.max"]),
        ("cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]),
    ):
        for group in _enclosing_groups(controller):
            match _numbers_in(group, *names):
                case [quota, period] if quota > 0 and period > 0:  # version 1 has -1 for none
                    yield quota / period


def _numbers_in(group: Path, *names: str) -> list[int]:
    try:
        return [int(word) for name in names for word in (group / name).read_bytes().split()]
    except (OSError, ValueError):  # no such controller, or "max"
        return []


def _enclosing_groups(controller: str) -> list[Path]:
    """This process's group and every group above it. A container may show only the topmost."""
    own = Path()
    with suppress(OSError, ValueError):
        for line in OWN_CGROUPS.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controller in controllers.split(","):
                own = Path(group.lstrip("/"))
    return [CGROUP_ROOT / controller / group for group in (own, *own.parents)]
