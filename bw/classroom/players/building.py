"""Builds a submission, confined as its games will be, and makes a player of it."""

import errno
import os
import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from bw.classroom.confinement.premises import BINARY_STARTS, PROGRAM_STARTS, Premises, Quarters
from bw.classroom.errors import MissingProgram, Undecided
from bw.classroom.players.choosing import narrowed, undecided_among
from bw.classroom.players.recipes import BUILT, Recipe
from bw.classroom.rubric import Rubric
from bw.classroom.sources import is_named, language_of
from bw.core.game import Game
from bw.referee.lineup import command_player, course_player
from bw.referee.player import Clock, NeverStartedError, Player
from bw.referee.programs.process import Process
from bw.text.reports import some
from tablegen.errors import InputError

STUDENT = "the submission"  # its name as a player, which no opponent can have
MAKES_LAST_WORDS = 5  # lines
LONGEST_COMMAND = 100_000
OUTPUT_LINES, OUTPUT_WIDTH = 30, 300

# As sh, bash and make put it.
_NOT_FOUND = re.compile(
    r"^(?:\S*sh(?:: (?:line )?\d+)?: ([\w.+-]+): (?:command )?not found"
    r"|make(?:\[\d+\])?: ([\w.+-]+): (?:No such file or directory|Command not found))$",
    re.MULTILINE,
)


class NotBuilt(NeverStartedError):
    """The student's to put right."""


def player_of(
    recipe: Recipe, folder: Path, premises: Premises, game: Game, protocol: str
) -> Player:
    """It can play once `folder` has been built. Raises `MissingProgram` and `InputError`."""
    for command in filter(None, (recipe.build, recipe.run)):
        if "/" not in command[0] and not shutil.which(command[0], path=premises.search_path):
            raise MissingProgram(command[0])
        if len(line := " ".join(command)) > LONGEST_COMMAND or "\0" in line:
            raise InputError("its names make a command that cannot be run")
    is_native = any(word in _own_words(recipe) for word in recipe.run[:1])
    if not premises.runs_programs and (is_native or recipe.run[:2] == ["sh", "-c"]):
        raise Undecided(
            f"no program can run from {premises.folder.parent}: set TMPDIR to another folder"
        )
    venue = Quarters(premises, folder, recipe.directory)
    if not recipe.run:
        return course_player(STUDENT, folder / recipe.file, game, venue)
    directory = folder / recipe.directory
    # A whole path lets the referee look into a file that fails, for a hint.
    words = (str(directory / word) if word in _own_words(recipe) else word for word in recipe.run)
    return command_player(STUDENT, list(words), game, protocol, venue)


def _own_words(recipe: Recipe) -> tuple[str, str]:
    return f"./{BUILT}", f"./{PurePosixPath(recipe.file).name}"


def missing_program(output: str, premises: Premises) -> MissingProgram | None:
    """The one that a shell or make could not find, if this machine does lack it."""
    names = ("".join(each) for each in _NOT_FOUND.findall(output))
    missing = (name for name in names if not shutil.which(name, path=premises.search_path))
    return next(map(MissingProgram, missing), None)


def build(recipe: Recipe, folder: Path, premises: Premises, rubric: Rubric, clock: Clock) -> None:
    """Raises `NotBuilt` with the compiler's words, or `Undecided`."""
    venue = Quarters(premises, folder, recipe.directory, keeps_changes=True)
    scripts = {}
    for path in _programs_in(folder) if recipe.finds_program else ():
        if (content := path.read_bytes()).startswith(BINARY_STARTS):
            path.unlink()  # or a build that makes the same again would seem to make nothing
        else:
            scripts[path] = content
    try:
        _run_build(recipe, venue, rubric, clock)
        if not (folder / recipe.directory).is_dir():
            raise NotBuilt(STUDENT, "its build removed its own folder")
        link = folder / recipe.directory / BUILT
        if recipe.finds_program and not os.path.lexists(link):
            made = [path for path in _programs_in(folder) if path.read_bytes() != scripts.get(path)]
            paths = [path.relative_to(folder) for path in made]
            link.symlink_to(folder / _the_program(paths, rubric, recipe.unwanted))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise NotBuilt(STUDENT, f"what it built cannot be read: {error.strerror}") from None


def _run_build(recipe: Recipe, venue: Quarters, rubric: Rubric, clock: Clock) -> None:
    command = ["sh", "-c", 'exec "$@" </dev/null >&2', "sh", *recipe.build]
    with Process(command, venue, clock) as process:
        process.ask(None, rubric.build_time)
        if process.status != 0 or process.broken_limit:
            ending = f"took over {rubric.build_time:g} s"
            if process.has_ended:
                ending = process.describe_ending()
            lines = process.stderr_lines()
            missing = missing_program("\n".join(lines[-MAKES_LAST_WORDS:]), venue.premises)
            raise missing or NotBuilt(STUDENT, f"its build {ending}", _first_errors(lines))


def _first_errors(lines: list[str]) -> str:
    """A compiler's first complaint is the one to read."""
    errors = (number for number, line in enumerate(lines) if "error" in line.lower())
    start = min(max(next(errors, len(lines)) - 2, 0), max(len(lines) - OUTPUT_LINES, 0))
    return "\n".join(line[:OUTPUT_WIDTH] for line in lines[start : start + OUTPUT_LINES])


def _programs_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in sorted(names)):
            if not path.is_symlink():
                with path.open("rb") as file:
                    start = file.read(4)
                if start.startswith(PROGRAM_STARTS) and language_of(PurePosixPath(path), start):
                    yield path


def _the_program(made: list[Path], rubric: Rubric, unwanted: Collection[str]) -> PurePosixPath:
    paths = [PurePosixPath(path) for path in made]
    if not paths:
        raise Undecided("its build made no program: give the rubric a run")
    if not (own := [path for path in paths if path.stem not in unwanted]):
        raise Undecided(f"its build made only starter code: {some(paths)}")
    candidates = narrowed(own, lambda path: is_named(path, rubric.file))
    if len(candidates) > 1:
        raise undecided_among(candidates)
    return candidates[0]
