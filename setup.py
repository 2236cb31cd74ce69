"""Compiles the Cython kernels.

BW_BOUNDS_CHECKS=1 checks every array access. BW_COMPILE lets the Makefile compile less than `all`:
what a `first-game` needs on this processor, what is needed `later`, or `none`.
"""

import gc
import os
import platform
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup

if sys.platform == "win32":
    sys.exit("bw does not run on Windows itself. Install it in WSL: run `wsl --install` first.")

COMPILE = os.environ.get("BW_COMPILE", "all")
CHECKED = os.environ.get("BW_BOUNDS_CHECKS") == "1"
BUILD_DIR = "build/checked" if CHECKED else "build/release"
HEADER_DIRS = ["tablegen/board", "tablegen/index", "tablegen/solver/rows"]
HEADERS = [path for package in ("bw", "tablegen") for path in Path(package).rglob("*.h")]
FLAGS = ["-O3", "-g0", "-fno-strict-aliasing"]  # rows are read as vectors, words and bytes
if CHECKED:
    # Cython checks the memoryviews; the C compiler checks the fixed-size arrays.
    FLAGS += ["-fsanitize=bounds", "-fsanitize-undefined-trap-on-error"]

# Only these modules may use more than the baseline instruction set, and they are imported only
# after the CPU has been asked. A universal macOS build has no single architecture to tune for.
TARGETS_X86 = platform.machine() == "x86_64" and "arm64" not in os.environ.get("ARCHFLAGS", "")
WAVES = "tablegen.solver.sliced.waves"
AVX2 = ["avx2", "bmi", "bmi2", "popcnt"]
X86_FEATURES = {  # the fastest first, as in `_cpu.pyx`
    f"{WAVES}._avx512": [*AVX2, "avx512bw", "avx512vl", "avx512vbmi", "avx512vbmi2", "gfni"],
    f"{WAVES}._avx2": AVX2,
    f"{WAVES}._portable": ["ssse3"],
}
# Compiling is most of the wait for a first game, so what has no hot loop is compiled in a hurry.
HURRIED, COLD = ["-O1", "-g0"], ["-O0", "-g0"]
MODULE_FLAGS = {
    # Packing scalars into one vector stalls the search's next load.
    "bw.engine.search._negamax": ["-fno-tree-vectorize"],
    "bw.engine.search._tree": COLD,
    "bw.engine.search._evaluate": HURRIED,  # the search has its own copy of the counting
    "bw.engine._amendments": HURRIED,
    "tablegen.board._board": HURRIED,  # as each kernel has of the rules
    "tablegen.index._index": ["-O2"],
    "tablegen.machine._cpu": [*COLD, "-DTARGETS_X86"] if TARGETS_X86 else COLD,
    f"{WAVES}._plain": [*HURRIED, "-DPLAIN_C"],
    **{name: [f"-m{each}" for each in X86_FEATURES[name]] for name in X86_FEATURES if TARGETS_X86},
}
# Playing Black & White or Teeko calls none of these.
LATER = {
    "bw.engine.search._network",
    "bw.engine.search._selective",
    "tablegen.index._scan",
    "tablegen.query._batch",
    "tablegen.query._moves",
    "tablegen.query._verify",
    "tablegen.solver.sectored._retrograde",
    "tablegen.storage._coder",
}
SHARED_RUNTIME = "tablegen._cython_runtime"


def waves_for_this_machine() -> str | None:
    """The module that it will choose, if the compiler can tell."""
    if not TARGETS_X86:
        return f"{WAVES}._portable"
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    question = [*compiler, "-march=native", "-dM", "-E", "-"]
    macros = subprocess.run(question, input="", capture_output=True, text=True).stdout.split()
    for name, features in X86_FEATURES.items():
        if all(f"__{each.upper()}__" in macros for each in features):
            return name
    return None


def find_sources() -> dict[str, Path]:
    paths = [path for package in ("bw", "tablegen") for path in Path(package).rglob("*.pyx")]
    sources = {".".join(path.with_suffix("").parts): path for path in sorted(paths)}
    assert {*MODULE_FLAGS, *LATER} <= sources.keys(), "a module that is named here has moved"
    if not TARGETS_X86:
        del sources[f"{WAVES}._avx512"], sources[f"{WAVES}._avx2"]
    if COMPILE == "all":
        return sources
    if COMPILE == "later":
        return {name: sources[name] for name in LATER}
    if chosen := waves_for_this_machine():
        for name in {name for name in sources if name.startswith(WAVES)} - {chosen}:
            if not any(Path().glob(f"{name.replace('.', '/')}.*.so")):  # or it would go stale
                del sources[name]
    return {name: path for name, path in sources.items() if name not in LATER}


def extension(name: str, source: Path) -> Extension:
    return Extension(
        name,
        [str(source)],
        include_dirs=[*HEADER_DIRS, str(source.parent)],
        depends=["setup.py", *map(str, HEADERS)],
        extra_compile_args=FLAGS + MODULE_FLAGS.get(name, []),
    )


def kernels() -> list[Extension]:
    gc.disable()  # it would take a quarter of Cython's time
    from Cython.Build import cythonize

    runtime_source = f"{BUILD_DIR}/_cython_runtime.c"
    runtime = Extension(SHARED_RUNTIME, [runtime_source], extra_compile_args=COLD)
    Path(BUILD_DIR).mkdir(parents=True, exist_ok=True)
    extensions = cythonize(
        [runtime, *(extension(*each) for each in find_sources().items())],
        build_dir=BUILD_DIR,
        nthreads=os.cpu_count() or 0,
        quiet=True,
        shared_utility_qualified_name=SHARED_RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "binding": False,  # plain builtin functions take a sixth less time to compile
            "show_performance_hints": False,
        },
    )
    if COMPILE == "later":  # a game that is under way has loaded the runtime
        extensions = [each for each in extensions if each.name in LATER]
    # The largest go first, so that no core is left with one at the end.
    return sorted(extensions, key=lambda each: -Path(each.sources[0]).stat().st_size)


setup(
    ext_modules=[] if COMPILE == "none" else kernels(),
    options={"build": {"build_base": BUILD_DIR}, "build_ext": {"parallel": os.cpu_count()}},
)
