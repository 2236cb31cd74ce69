"""What a confined program may read, and the environment that it gets."""

import json
import os
import shutil
import site
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bw.classroom.confinement.premises import Limits

OUR_PACKAGES = ("bw", "tablegen")
DEVICES = [Path("/dev", name) for name in ("null", "zero", "random", "urandom")]

_INSTALLED_IN = Path(__file__).resolve().parents[3]
_USUAL_TOOLS = ("cc", "c++", "gcc", "g++", "make", "javac", "java", "node")
_USUAL_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# The parts of a prefix, such as /usr, that hold programs and libraries. `src` is not among them,
# since containers keep their users' work there.
_INSTALLED = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "conf")
_ALSO_INSTALLED = ("pyvenv.cfg", "*-linux-gnu")
_SETTINGS = ("alternatives", "java*", "ld.so.*", "localtime", "python*", "ssl/openssl.cnf")
_MACHINE_FACTS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")
_PASSED_ON = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class View:
    """All under `roots` is readable, but for what is `hidden` inside them."""

    def __init__(self, readable: Iterable[Path], secret: Iterable[Path], tools: Iterable[str]):
        """`readable` adds to the system. `tools` are commands, whose installations do too."""
        commands = [sys.executable, *filter(None, map(shutil.which, (*_USUAL_TOOLS, *tools)))]
        wanted = list(map(Path.absolute, filter(os.path.exists, (*_system(commands), *readable))))
        editable = dict(_editable_projects())
        needed = [path.resolve() for path in (*wanted, *chain(*editable.values()))]
        self.roots = _outermost([*needed, *editable])
        existing = filter(os.path.exists, (*secret, *_ours(self)))
        self.secret = sorted({path.resolve() for path in existing})
        # Python must list a project's folder to import from it, but may read only its packages.
        closed = [*filter(self._is_inside, self.secret), *editable]
        self.hidden = _outermost(each for path in closed for each in all_but(path, needed))
        # A venv's python is a link, and the path that it names may pass through other links.
        named = [*wanted, *(each.parent / each.readlink() for each in _links(commands))]
        self.links = {
            path: path.resolve()
            for path in _outermost(Path(os.path.normpath(each)) for each in named)
            if path != path.resolve() and not self._is_inside(path)
        }
        folders = [
            Path(os.path.normpath(sys.executable)).parent,
            *map(Path, os.environ.get("PATH", "").split(os.pathsep)),
            *(Path(each).resolve().parent for each in commands),
            *map(Path, _USUAL_PATH),
        ]
        seen = (each for each in folders if each.is_absolute() and self.shows(each))
        self.search_path = os.pathsep.join(dict.fromkeys(map(str, seen)))

    def shows(self, path: Path) -> bool:
        """Whether a program can read it by that name."""
        return (
            _is_within(path, [*self.roots, *self.links])
            and _is_within(path.resolve(), self.roots)
            and not _is_within(path.resolve(), self.hidden)
        )

    def _is_inside(self, path: Path) -> bool:
        return _is_within(path.parent, self.roots)

    def environment(self, scratch: Path, stand_ins: Path, limits: Limits) -> dict[str, str]:
        """Runtimes size their heaps and pools by the whole machine unless they are told."""
        heap = f"-XX:MaxRAM={limits.memory}m -XX:MaxRAMPercentage=60"
        return {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **({"LD_LIBRARY_PATH": ":".join(_library_path())} if _library_path() else {}),
            "PATH": self.search_path,
            "HOME": str(scratch),
            "TMPDIR": str(scratch),
            "USER": "player",
            "LANG": "C.UTF-8",
            "PYTHONPATH": str(stand_ins),
            "PYTHONUSERBASE": site.getuserbase(),
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "JAVA_TOOL_OPTIONS": (
                f"{heap} -XX:ActiveProcessorCount=1 -XX:-UsePerfData '-Djava.io.tmpdir={scratch}'"
            ),
            "NODE_OPTIONS": f"--max-old-space-size={limits.memory}",
        }


def all_but(path: Path, left_out: Sequence[Path]) -> Iterator[Path]:
    """The fewest files and folders that cover `path` and nothing of `left_out`."""
    if not any(each.is_relative_to(path) for each in left_out):
        yield path
    elif path not in left_out:
        for child in sorted(path.iterdir()):
            if not child.is_symlink():
                yield from all_but(child, left_out)


def _system(commands: Sequence[str]) -> Iterator[Path]:
    prefixes = {Path(each) for each in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)}
    home = Path(os.path.realpath(os.path.expanduser("~")))
    for command in (Path(each).resolve() for each in commands):
        yield command
        prefix = command.parent.parent
        if command.parent.name == "bin" and prefix not in (home, home / ".local"):
            prefixes.add(prefix)
    for prefix in prefixes:
        yield from (prefix / name for name in _INSTALLED)
        yield from (path for pattern in _ALSO_INSTALLED for path in prefix.glob(pattern))
    yield from (path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    yield from map(Path, (*_MACHINE_FACTS, *site.getsitepackages()))
    yield from map(Path, _library_path())
    if site.ENABLE_USER_SITE:
        yield Path(site.getusersitepackages())


def _library_path() -> list[str]:
    """An empty or relative entry would lead into the program's own folder."""
    return [each for each in os.environ.get("LD_LIBRARY_PATH", "").split(":") if each[:1] == "/"]


def _editable_projects() -> Iterator[tuple[Path, list[Path]]]:
    """The others that `pip install --editable` left in place, and their packages."""
    for distribution in distributions():
        with suppress(ValueError, KeyError, ImportError):
            origin = json.loads(distribution.read_text("direct_url.json") or "")
            if origin["dir_info"]["editable"] and distribution.name != "bw-tablebase":
                project = Path(unquote(urlsplit(origin["url"]).path)).resolve()
                if packages := list(filter(os.path.exists, _packages_of(distribution))):
                    yield project, packages


def _packages_of(distribution: Distribution) -> Iterator[Path]:
    """Only setuptools lists them, and other tools name the package after the project."""
    names = distribution.read_text("top_level.txt") or distribution.name.replace("-", "_")
    for spec in filter(None, map(find_spec, names.split())):
        yield from map(Path, spec.submodule_search_locations or filter(None, [spec.origin]))


def _ours(view: View) -> Iterator[Path]:
    """Every copy of this program that we know of."""
    if (_INSTALLED_IN / "setup.py").is_file():
        yield _INSTALLED_IN
    # The hook that leads to a checkout is of no use inside, and would slow every start of Python.
    for folder in map(Path, site.getsitepackages()):
        yield from folder.glob("__editable__.bw_tablebase-*.pth")
    patterns = ("python*/*-packages", "python*/*/*-packages")
    others = (path for root in view.roots for pattern in patterns for path in root.glob(pattern))
    for folder in (_INSTALLED_IN, *view.roots, *others):
        if os.path.exists(folder / "tablegen"):
            yield from (folder / name for name in OUR_PACKAGES)


def _links(commands: Iterable[str]) -> Iterator[Path]:
    for path in map(Path, commands):
        while path.is_symlink():
            yield path
            path = path.parent / path.readlink()


def _is_within(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not _is_within(path, kept):
            kept.append(path)
    return kept
