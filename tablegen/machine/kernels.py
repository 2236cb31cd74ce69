"""Which instructions the solvers use."""

import os

from tablegen.errors import InputError
from tablegen.machine._cpu import usable_kernels


def chosen_kernel() -> str:
    """The fastest that runs here, unless BW_KERNEL names another."""
    usable = usable_kernels()
    name = os.environ.get("BW_KERNEL") or usable[0]
    if name not in usable:
        raise InputError(f"BW_KERNEL is {name!r}, but this processor runs: {', '.join(usable)}")
    return name
