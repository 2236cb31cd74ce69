"""Premises that confine, with the strongest walls that this machine turns out to have."""

import compileall
import marshal
import os
import pwd
import random
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from bw.classroom.confinement.closing import Closures, closed_to_others
from bw.classroom.confinement.premises import Limits, Premises, Quarters
from bw.classroom.confinement.view import DEVICES, OUR_PACKAGES, View
from bw.classroom.confinement.walls import Walls, strongest_first
from bw.referee.course import host, unguarded
from bw.referee.player import Clock
from bw.referee.programs.process import ConfinementError, Process
from bw.referee.programs.venue import KEEPER, Launch

if TYPE_CHECKING:
    from bw.classroom.confinement.warden.plan import Plan

SPARE_USERS = range(50_000, 60_000)  # a container may have only the first 65,536
TRIAL_SECONDS = 60

_WARDEN_PATH = [str(Path(__file__).with_name("warden")), str(KEEPER.parent)]
_RUN_WARDEN = f"import sys; sys.path += {_WARDEN_PATH!a}; import warden; warden.main()"
_JAVAS_GREETING = re.compile(r"^Picked up JAVA_TOOL_OPTIONS: .*\n?", re.MULTILINE)
_STAND_IN = 'raise ImportError("a confined player must find its own moves, without {}")\n'


class Prison(Premises):
    """Raises `ConfinementError` with the cause if nothing works here."""

    def __init__(
        self,
        limits: Limits,
        secret: Iterable[Path],
        readable: Iterable[Path] = (),
        tools: Iterable[str] = (),
        choices: Sequence[Walls] = (),
    ) -> None:
        """`secret` is hidden even where it lies among the system's files. See `View`."""
        if sys.platform != "linux":
            raise ConfinementError("that takes Linux, as in a container or a virtual machine")
        super().__init__()
        self.terms = self._limits = limits
        self._closures: Closures | None = None
        try:
            self._public = self._make_public_folder()
            self.view = View([self._public, *readable], secret, tools)
            if self.view.shows(self.store):
                raise ConfinementError(
                    f"all of them could read {self.folder.parent}: set TMPDIR to another folder"
                )
            self.search_path = self.view.search_path
            # Only root can run programs as other users, and listing a campus's users can be slow.
            self._users = cycle(() if os.geteuid() else _spare_users())
            self._choose_walls(choices)
            self.has_shared_memory = self.walls.namespaces or not self.walls.landlock
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        if self._closures:
            self._closures.reopen()
        super().__exit__()

    def _make_public_folder(self) -> Path:
        """It holds what calls a course class, and modules that tell why ours are not there."""
        public = self.folder / "public"
        (public / "stand-ins").mkdir(parents=True)
        for name in OUR_PACKAGES:
            (public / "stand-ins" / f"{name}.py").write_text(_STAND_IN.format(name))
        for module in (host, unguarded):
            shutil.copy(str(module.__file__), public)
        compileall.compile_dir(public, maxlevels=0, quiet=2)
        for path in (public, *public.rglob("*")):
            path.chmod(0o755)
        self.folder.chmod(0o711)
        return public

    def _choose_walls(self, choices: Sequence[Walls]) -> None:
        """Only a trial tells: a container or a security module can forbid what the kernel has."""
        try:
            from bw.classroom.confinement import landlock, system_calls
        except RuntimeError:  # which is how pyseccomp reports it
            raise ConfinementError("libseccomp is missing: install it, as libseccomp2") from None
        version, causes = landlock.version(), []
        if not version:
            causes.append("Landlock is off, or older than that of Linux 6.2")
        for walls in choices or strongest_first(version, os.geteuid() == 0):
            self.walls, self._filter = walls, system_calls.compiled_filter(walls)
            self._rules = landlock.Rules(self.view, walls) if walls.landlock else None
            try:
                self._try_walls()
                return
            except ConfinementError as error:
                causes.append(str(error))
        if os.geteuid():
            causes.append("only root can run them as another user")
        raise ConfinementError("; ".join(dict.fromkeys(causes)))

    def _try_walls(self) -> None:
        if not self.walls.hide_files:
            for needed in (Path(sys.executable), Path(os.__file__), self._public):
                if closed := closed_to_others(needed):
                    raise ConfinementError(
                        f"another user cannot reach {needed}, since {closed} is closed to others"
                    )
            self._closures = Closures(self.view)
        (empty := self.store / "trial").mkdir(exist_ok=True)
        command = sys.executable, "-c", "print('inside')"
        with Process(command, Quarters(self, empty), Clock()) as trial:
            if trial.ask(None, TRIAL_SECONDS).line is None:
                last_words = "".join(trial.stderr_lines(1)) or trial.describe_ending()
                cause = os.strerror(trial.launch_errno) if trial.launch_errno else last_words
                raise ConfinementError(f"Python does not start under {self.walls}: {cause}")

    @contextmanager
    def launching(
        self, work: Path, command: Sequence[str], directory: Path, variables: Mapping[str, str]
    ) -> Iterator[Launch]:
        cell, scratch = work.parent, work.with_name("tmp")
        scratch.mkdir()
        public_host = str(self._public / "host.py")  # the original is out of its sight
        command = [public_host if word == host.__file__ else word for word in command]
        if command[0].startswith("/"):  # a `..` may pass through a folder that it cannot see
            command[0] = os.path.normpath(command[0])
        user = next(self._users) if self.walls.own_user else 0
        if user:
            _hand_over(cell, user)
        self._close_secrets()
        environment = self.view.environment(scratch, self._public / "stand-ins", self._limits)
        with ExitStack() as stack:
            rulesets = []
            if self._rules:
                rulesets.append(stack.enter_context(self._rules.ruleset([work, scratch])))
            plan: Plan = {
                "program": shutil.which(command[0], path=self.search_path) or command[0],
                "directory": str(directory),
                "work": str(work),
                "scratch": str(scratch),
                "memory": self._limits.memory,
                "processes": self._limits.processes,
                "disk": self._limits.disk,
                "user": user,
                "hide_files": self.walls.hide_files,
                "rulesets": rulesets,
                "filter": self._filter,
                "namespaces": self.walls.namespaces,
                "readable": [str(path) for path in (*self.view.roots, *DEVICES)],
                "hidden": [str(path) for path in self.view.hidden],
                "links": {str(path): str(target) for path, target in self.view.links.items()},
            }
            (cell / "plan").write_bytes(marshal.dumps(dict(plan)))
            yield Launch(
                (sys.executable, "-I", "-S", "-c", _RUN_WARDEN, str(cell / "plan")),
                command,
                {**environment, **variables},
                Path("/"),  # until the walls are up, nothing of the program's may be loaded
                rulesets,
                lambda text: _JAVAS_GREETING.sub("", text),
            )

    def _close_secrets(self) -> None:
        try:
            if self._closures:
                self._closures.close()
        except OSError as error:
            cause = f"cannot close {error.filename} to other users: {error.strerror}"
            raise ConfinementError(cause) from None


def _spare_users() -> list[int]:
    """In no fixed order, so that two gradings on one machine seldom use the same at once."""
    spare = list(set(SPARE_USERS) - {each.pw_uid for each in pwd.getpwall()})
    random.SystemRandom().shuffle(spare)
    return spare


def _hand_over(cell: Path, user: int) -> None:
    """The user may pass through the cell, and owns all that is in it."""
    try:
        for path in cell.rglob("*"):
            os.lchown(path, user, user)
        os.chown(cell, -1, user)
    except OSError as error:
        raise ConfinementError(f"cannot give files to another user: {error.strerror}") from None
    cell.chmod(0o710)
