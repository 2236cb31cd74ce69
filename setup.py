"""Compiles the Cython kernels. Set BW_BOUNDS_CHECKS=1 to check every array access."""

import os
import platform
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

if sys.platform == "win32":
    sys.exit("bw does not run on Windows itself. Install it in WSL: run `wsl --install` first.")

CHECKED = os.environ.get("BW_BOUNDS_CHECKS") == "1"
BUILD_DIR = "build/checked" if CHECKED else "build/release"
FLAGS = ["-O3", "-g0", "-fno-strict-aliasing"]  # rows are read as vectors, words and bytes
if CHECKED:
    # Cython checks the memoryviews; the C compiler checks the fixed-size arrays.
    FLAGS += ["-fsanitize=bounds", "-fsanitize-undefined-trap-on-error"]

# Only these modules may use more than the baseline instruction set, and they are imported only
# after the CPU has been asked. A universal macOS build has no single architecture to tune for.
TARGETS_X86 = platform.machine() == "x86_64" and "arm64" not in os.environ.get("ARCHFLAGS", "")
X86_FLAGS = {"_ply_avx2": ["-mavx2", "-mpopcnt"], "_ply_portable": ["-mssse3"]}
# Packing scalars into one vector stalls the search's next load, and slows a gather.
MODULE_FLAGS = {
    "_negamax": ["-fno-tree-slp-vectorize"],
    "_rows": ["-fno-tree-slp-vectorize"],
    **(X86_FLAGS if TARGETS_X86 else {}),
}
# Compiling is most of the wait for a first game, so what is seldom run is compiled in a hurry.
HURRIED = ["-O1", "-g0"]
MODULE_FLAGS |= {"_amendments": HURRIED, "_cpu": HURRIED, "_ply_plain": HURRIED}
SHARED_RUNTIME = "tablegen._cython_runtime"


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["tablegen/board", str(source.parent)],
        depends=[str(header) for header in Path("tablegen").rglob("*.h")],
        define_macros=[("PLAIN_C", "1")] if source.stem == "_ply_plain" else [],
        extra_compile_args=FLAGS + MODULE_FLAGS.get(source.stem, []),
    )


sources = sorted(path for package in ("tablegen", "bw") for path in Path(package).rglob("*.pyx"))
runtime = Extension(SHARED_RUNTIME, [f"{BUILD_DIR}/_cython_runtime.c"], extra_compile_args=HURRIED)
Path(BUILD_DIR).mkdir(parents=True, exist_ok=True)

setup(
    ext_modules=cythonize(
        [runtime, *map(extension, sources)],
        build_dir=BUILD_DIR,
        nthreads=os.cpu_count() or 0,
        shared_utility_qualified_name=SHARED_RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "show_performance_hints": False,
        },
    ),
    options={"build": {"build_base": BUILD_DIR}, "build_ext": {"parallel": os.cpu_count()}},
)
