"""How to build and run a submission, by its language or by the rubric."""

import codecs
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from bw.classroom.downloads.submissions import Submission
from bw.classroom.downloads.unpacking import Files, read_files
from bw.classroom.errors import Undecided
from bw.classroom.players import choosing
from bw.classroom.players.project import Project, Starters
from bw.classroom.rubric import Rubric
from bw.classroom.sources import C_FAMILY, JAVA_MAIN, Language, Source, bare_code, is_named
from bw.text.reports import some

BUILT = ".player"  # the program that a build makes, or a link to it
_CLASSES = ".classes"
_JAVA_TYPE_OR_BRACE = re.compile(r"(\bpublic\s[\w\s]{0,40}?)?\b(?:class|enum|record)\s+(\w+)|[{}]")
_RELATIVE_IMPORT = re.compile(r"^from \.", re.MULTILINE)
_ES_MODULE = re.compile(r"^(?:import[ \t{*]|export[ \t])", re.MULTILINE)


class Recipe(NamedTuple):
    """The commands run in `directory`. A course class has no `run`."""

    file: str  # for the teacher to read
    directory: PurePosixPath
    build: list[str]
    run: list[str]
    mended: Files  # replace the student's files, or are added to them
    finds_program: bool = False  # whether `BUILT` must be linked to what the build makes
    unwanted: Collection[str] = ()  # the stems of starter programs, which a Makefile may build too
    passed_over: Sequence[str] = ()  # the other programs, which lost only by their names


def prepare(submission: Submission, rubric: Rubric, starters: Starters) -> tuple[Files, Recipe]:
    """Raises `InputError` for a fault of the submission's, and `Undecided`."""
    if submission.doubt:
        raise Undecided(submission.doubt)
    files = read_files(submission.entries)
    project = Project(files, starters)
    if project.sources or not files or not rubric.run.strip():  # a rubric may run any kind of file
        choosing.check_for_own_work(project)
    if rubric.run.strip():
        return files, _rubrics_recipe(project, rubric)
    main, passed_over = choosing.choose(project, rubric.file)
    if not is_named(main.path, rubric.file):
        choosing.check_for_unopened(files, but_for=main.path.stem)
    mains = [each for each in project.written_in(*C_FAMILY) if each.plays]
    own = {each.path.stem for each in mains if project.is_own(each)}
    unwanted = {each.path.stem for each in mains} - own if own else ()
    recipe = _usual_recipe(project, rubric, main)
    return files, recipe._replace(unwanted=unwanted, passed_over=passed_over)


def _rubrics_recipe(project: Project, rubric: Rubric) -> Recipe:
    sources, makefiles = project.sources, project.written_in(Language.MAKEFILE)
    directory, named = _what_is_named(f"{rubric.build} {rubric.run}", project)
    if makefiles and not named:
        directory = makefiles[0].path.parent
    code = [each for each in sources if each.path in named]
    copies = {each.path for each in sources if choosing.original_of(each.path) in named} - named
    if copies:
        raise choosing.undecided_among(copies | set(map(choosing.original_of, copies)))
    if code and not any(map(project.calls_own_code, code)):
        raise Undecided(
            f"the rubric would run only its starter code: {some([each.path for each in code])}"
        )
    makes = (_make(each) for each in makefiles if each.path.parent == directory)
    build, mended = _shell(rubric.build) or next(makes, []), _with_unix_endings(project)
    return Recipe(rubric.run, directory, build, _shell(rubric.run), mended)


def _usual_recipe(project: Project, rubric: Rubric, main: Source) -> Recipe:
    """Raises `Undecided` for a language that we cannot run."""
    name, files, mended = f"./{main.path.name}", project.files, _with_unix_endings(project)
    recipe = Recipe(str(main.path), main.path.parent, _shell(rubric.build), [], mended)
    built = recipe._replace(run=[f"./{BUILT}"], finds_program=True)
    match main.language:
        case Language.PYTHON if _is_in_a_package(main, files) and not main.is_class:
            run = [sys.executable, "-m", f"{main.path.parent.name}.{main.path.stem}"]
            return recipe._replace(directory=main.path.parent.parent, run=run)
        case Language.PYTHON:
            return recipe if main.is_class else recipe._replace(run=[sys.executable, name])
        case Language.JAVASCRIPT:
            return recipe._replace(run=["node", name], mended=mended | _as_module(main, files))
        case Language.SCRIPT:
            return recipe._replace(run=[*_interpreter(main), name])
        case Language.JAR:
            return recipe._replace(run=["java", "-jar", name])
        case Language.BINARY:
            return recipe._replace(run=[name])
        case Language.JAVA:
            return _java(recipe, main, project)
        case _ if rubric.build:
            return built
        case Language.MAKEFILE:
            return built._replace(build=_make(main))
        case Language.C | Language.CPP:
            return built._replace(build=_compilation(main, project), finds_program=False)
    raise Undecided(f"there is no usual way to run {main.path}: give the rubric a build or a run")


def _is_in_a_package(main: Source, files: Files) -> bool:
    """Whether it imports the files beside it in a way that works only from the folder above."""
    package = main.path.parent.name
    is_shadowed = any(
        main.path.parent / name in (path, *path.parents)
        for path in files
        for name in (package, f"{package}.py")
    )
    by_name = package in main.imports and not is_shadowed
    return bool(package) and (by_name or bool(_RELATIVE_IMPORT.search(main.text)))


def _compilation(main: Source, project: Project) -> list[str]:
    compiler, language = ("cc", "c") if main.language is Language.C else ("c++", "c++")
    names = [_seen_from(main, each.path) for each in (main, *project.linked_with(main))]
    headers = {each.path.parent for each in project.written_in(Language.HEADER)}
    includes = [f"-I{_seen_from(main, each)}" for each in (main.path.parent, *sorted(headers))]
    return [compiler, "-O2", "-pthread", *includes, "-o", BUILT, "-x", language, *names, "-lm"]


def _seen_from(main: Source, path: PurePosixPath) -> str:
    """It starts with a dot, so that no command takes it for an option."""
    return "./" + os.path.relpath(f"/{path}", f"/{main.path.parent}")


def _shell(command: str) -> list[str]:
    return ["sh", "-c", command] if command.strip() else []


def _make(makefile: Source) -> list[str]:
    """Unpacking loses the dates by which make would tell a stale file from a fresh one."""
    return ["make", "--always-make", "--file", makefile.path.name]


def _what_is_named(commands: str, project: Project) -> tuple[PurePosixPath, set[PurePosixPath]]:
    """The topmost folder in which the commands name files, and those; or else that of its code."""
    words = (PurePosixPath(word) for word in re.findall(r"[\w.*/+-]*[\w*]", commands))
    named = defaultdict(set)
    for word in (each for each in words if not each.is_absolute()):
        for path in (each for each in project.files if each.match(str(word))):
            named[path.parents[len(word.parts) - 1]].add(path)
    if not named:
        paths = [each.path for each in project.sources] or project.files
        return PurePosixPath(os.path.commonpath([path.parent for path in paths])), set()
    depth = min(len(folder.parts) for folder in named)
    folder, *rivals = (each for each in named if len(each.parts) == depth)
    if rivals:
        raise choosing.undecided_among(path for each in (folder, *rivals) for path in named[each])
    return folder, named[folder]


def _with_unix_endings(project: Project) -> Files:
    """A shell or make takes a carriage return for part of a word."""
    return {
        each.path: project.files[each.path].removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        for each in project.sources
        if each.language in (Language.SCRIPT, Language.MAKEFILE) or each.text.startswith("#!")
    }


def _interpreter(script: Source) -> list[str]:
    """By its bare name, since the student's machine may have kept it elsewhere."""
    first_line = script.text.partition("\n")[0].replace("\0", "")
    words = first_line[2:].split() if first_line.startswith("#!") else []
    if words and PurePosixPath(words[0]).name == "env":
        words = [word for word in words[1:] if word != "-S"]
    return [PurePosixPath(words[0]).name, *words[1:]] if words else ["bash"]


def _as_module(main: Source, files: Files) -> Files:
    """Before version 22, Node.js must be told that a .js file uses `import`."""
    if not _ES_MODULE.search(main.text) or any(path.name == "package.json" for path in files):
        return {}
    return {main.path.with_name("package.json"): json.dumps({"type": "module"}).encode()}


def _java(recipe: Recipe, main: Source, project: Project) -> Recipe:
    """javac wants a file named after its public class, and a download may have renamed it."""
    code = bare_code(main.text)
    public, holder = _java_classes(code, main.path.stem)
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    prefix = f"{package[1]}." if package else ""
    depth = min(prefix.count("."), len(main.path.parent.parts))
    # It also refuses a byte order mark, and bytes that are not UTF-8 even in a comment.
    texts = {each.path: each.text.encode() for each in project.written_in(Language.JAVA)}
    texts[main.path.with_name(f"{public}.java")] = main.text.encode()
    options = ["-encoding", "UTF-8", "-d", _CLASSES, "-sourcepath", "./" + "../" * depth]
    return recipe._replace(
        build=recipe.build or ["javac", *options, f"./{public}.java"],
        run=["java", "-cp", f"{_CLASSES}:.:./{'../' * depth}", prefix + holder],
        mended=recipe.mended | texts,
    )


def _java_classes(code: str, default: str) -> tuple[str, str]:
    """The names of the public class, and of the one that has `main`."""
    main = JAVA_MAIN.search(code)
    public, holder, depth = default, default, 0
    for found in _JAVA_TYPE_OR_BRACE.finditer(code):
        depth += (found[0] == "{") - (found[0] == "}")
        if found[2] and not depth:
            public = found[2] if found[1] else public
            holder = found[2] if main and found.start() < main.start() else holder
    return public, holder
