"""Submissions that must be built, or are not in Python. Each drops on the first free square."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from bw.classroom.players import building

C_CHOICE = """
int choose(const int *taken) { int square = 1; while (taken[square]) square++; return square; }
"""
C_MAIN = r"""#include <stdio.h>
int choose(const int *taken);
int main(void) {
    char side;
    while (scanf(" %c", &side) == 1) {
        int taken[27] = {0}, square;
        for (int n = 0; n < 8 && scanf("%d", &square) == 1; n++) taken[square] = 1;
        printf("0 %d\n", choose(taken));
        fflush(stdout);
    }
}
"""
JAVA = """\ufeffpackage hw.teeko;
import java.util.*;
class Aid { String brace = "{"; }
public class Player { // café
    static class Node {}
    public static void main(String[] arguments) {
        for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
            List<String> taken = Arrays.asList(lines.nextLine().split(" "));
            int square = 1;
            while (taken.contains("" + square)) square++;
            System.out.println("0 " + square);
        }
    }
}
"""
JAVASCRIPT = """
readline.createInterface({input: process.stdin}).on("line", line => {
    let square = 1;
    while (line.split(" ").includes(String(square))) square++;
    console.log(0, square);
});
"""
SHELL = """#!/opt/elsewhere/bin/sh
while read line; do
    for n in 1 2 3 4 5 6 7 8; do case "$line " in *" $n "*) ;; *) echo 0 $n; break;; esac; done
done
"""
PYTHON = "while True: print(0, min({*'123456'} - {*input().split()}), flush=True)"
MAKEFILE = "ai: ai.o choice.o\n\t$(CC) -o ai ai.o choice.o\n"
SOURCES = {"ai.c": C_MAIN, "choice.c": C_CHOICE}
# The games end before anyone can win, or must slide.
RUBRIC = 'ply-cap = 6\n[exam]\npositions = 0\n[[opponents]]\nplayer = "random"\ngames = 1\n'


def crlf(text):
    return text.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("name", "source", "needs"),
    [
        ("a.c", C_MAIN + C_CHOICE, "cc"),
        ("a.cpp", f"#include <vector>\n{C_MAIN}{C_CHOICE}", "c++"),
        ("a.java", JAVA, "javac"),
        ("a.js", f'const readline = require("readline");{JAVASCRIPT}', "node"),
        ("a.js", f'#!/usr/bin/env node\nimport readline from "readline";{JAVASCRIPT}', "node"),
        ("a.x", SHELL, "sh"),
    ],
    ids=["C", "C++", "Java", "JavaScript", "module", "shell"],
)
def test_a_lone_file_with_windows_line_endings(grade, name, source, needs):
    if not shutil.which(needs):
        pytest.skip(f"{needs} is not installed")
    row = grade({name: crlf(source)}, rubric=RUBRIC)["a"]
    assert (row["score"], row["file"], row["problem"]) == ("60", name, "")


def test_a_makefile_builds_once(grade, packed, monkeypatch):
    builds, run_build = [], building._run_build
    monkeypatch.setattr(building, "_run_build", lambda *given: builds.append(run_build(*given)))
    stale = {"ai": b"\x7fELF for another machine", "ai.o": "", "Makefile": crlf(MAKEFILE)}
    files = {f"a1/{name}": content for name, content in (SOURCES | stale).items()}
    for _ in range(2):
        row = grade({"526-A1-1001.tgz": packed(files, "gz")}, rubric=RUBRIC)["526-A1-1001"]
        assert (row["score"], row["file"], len(builds)) == ("60", "a1/Makefile", 1)


def test_a_makefile_that_builds_several_programs(grade, lay_out):
    def work(owner, *programs):
        sources = {f"{owner}/{name}.c": f"{C_MAIN}{C_CHOICE}// {owner} {name}" for name in programs}
        starter = {f"{owner}/dull.c": "int main(void) { return 1; }"}
        return sources | starter | {f"{owner}/Makefile": f"all: dull {' '.join(programs)}"}

    rows = grade(work("a", "ai") | work("b", "x", "y") | work("c", "x", "player"), rubric=RUBRIC)
    assert rows.column("score") == {"a": "60", "b": "", "c": "60"}
    assert rows["b"]["problem"] == "Not graded. It has more than one program: x, y."


@pytest.mark.parametrize(
    "keys",
    ["", 'build = "cc -o mine *.c"', 'build = "cc -o mine ai.c choice.c"\nrun = "./mine --fast"'],
)
def test_several_files_with_the_rubrics_commands_or_the_usual(grade, packed, keys):
    archive = packed({f"bonus/{name}": source for name, source in SOURCES.items()})
    assert grade({"a.zip": archive}, keys=keys, rubric=RUBRIC)["a"]["score"] == "60"


def test_a_compilers_error_is_the_students_report(grade):
    row = grade({"a.c": C_MAIN.replace("char side;", "char side")}, rubric=RUBRIC)["a"]
    assert row["score"] == "0"
    assert row["problem"].startswith("Does not build. Its build exited with status 1. ./a.c:")
    assert "error: expected" in Path("out/students/a.html").read_text()


def test_a_build_is_confined_and_limited(grade, lay_out):
    lay_out({"answers.h": "#error the teacher's answers"}, "course")
    files = {
        "a.c": f'#include "{Path("course/answers.h").absolute()}"\n{C_MAIN}{C_CHOICE}',
        "b/Makefile": "all:\n\tsleep 999",
        "b/ai.c": C_MAIN,
    }
    rows = grade(files, keys="limits.build-time = 0.5", rubric=RUBRIC)
    assert rows.column("score") == {"a": "0", "b": "0"}
    assert "answers.h" in rows["a"]["problem"]
    assert "teacher" not in Path("out/students/a.html").read_text()
    assert "Its build took over 0.5 s" in rows["b"]["problem"]


@pytest.mark.parametrize(
    ("files", "keys"),
    [
        ({"a/Makefile": "all:\n\tcc-99 ai.c", "a/ai.c": C_MAIN}, ""),
        ({"a/Makefile": "all:\n\tcc-99 *.c", "a/ai.c": C_MAIN}, ""),
        ({"a.c": C_MAIN}, 'build = "cc-99 a.c"'),
        ({"a.lisp": ""}, 'run = "cc-99 a.lisp"'),
        ({"a.x": "#!/usr/bin/env cc-99"}, ""),
    ],
)
def test_a_missing_compiler_is_the_teachers_error(grade, files, keys):
    rows = grade(files | {"b.zip": ""}, keys=keys, rubric=RUBRIC, status=1)
    assert rows.column("score") == {"a": "", "b": "0"}
    assert "need cc-99: install that" in rows.told


def test_a_package_and_a_folder_of_headers(grade):
    files = {
        "a/ai/__main__.py": "from . import core",
        "a/ai/core.py": PYTHON,
        "b/src/ai.c": f'#include "choice.h"\n{C_MAIN}',
        "b/include/choice.h": C_CHOICE,
    }
    assert grade(files, rubric=RUBRIC).column("score") == {"a": "60", "b": "60"}


def test_the_rubrics_command_runs_the_students_own_file(grade, lay_out):
    lay_out({"player.sh": "exit"}, "course")
    files = {
        "a/bonus/player.sh": SHELL,
        "a/docs/Makefile": "all:\n\tfalse",
        "c/player.sh": SHELL + "# old",
        "c/player (1).sh": SHELL + "# new",
        "b/player.sh": "exit",
        "b/mine.sh": SHELL + "#",
    }
    rows = grade(files, "--starter=course", keys='run = "sh player.sh"', rubric=RUBRIC)
    assert rows.column("score") == {"a": "60", "b": "", "c": ""}
    assert "would run only its starter code: player.sh" in rows["b"]["problem"]


def test_a_build_that_wrecks_its_folder_harms_nobody_else(grade):
    commands = {"a": "mkdir -p " + "d/" * 1200, "b": "cd .. && rm -r hw && touch hw"}
    files = {f"{name}/hw/Makefile": f"all:\n\t{command}" for name, command in commands.items()}
    files |= {f"{name}/hw/ai.c": f"{C_MAIN}//{name}" for name in commands}
    rows = grade(files | {"c.sh": "#!/bin/sh " + "x" * 200_000, "d.sh": SHELL}, rubric=RUBRIC)
    assert rows.column("score") == {"a": "0", "b": "0", "c": "0", "d": "60"}


def test_a_command_that_it_can_do_without_is_not_missing(grade, student):
    rows = grade({"a.py": student(start="__import__('os').system('cls'); 1 / 0")})
    assert rows["a"]["score"] == "0"


def test_a_temporary_folder_that_forbids_programs_is_no_zero(grade, monkeypatch):
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=-1))
    rows = grade({"a.c": C_MAIN + C_CHOICE, "b.sh": SHELL}, rubric=RUBRIC)
    assert rows.column("score") == {"a": "", "b": "60"}
    assert "set TMPDIR" in rows["a"]["problem"]


def test_backups_and_packages_do_not_break_a_player(grade):
    files = {f"a/{name}": source for name, source in SOURCES.items()}
    files |= {"a/old/choice.c": C_CHOICE, "b/teeko/aid.py": ""}
    files["b/teeko/main.py"] = f"from teeko import aid\n{PYTHON}"
    assert grade(files, rubric=RUBRIC).column("score") == {"a": "60", "b": "60"}


def test_a_file_that_won_by_its_name_but_cannot_play(grade):
    rows = grade({"a/player.py": "input('Your move?')", "a/bot.py": PYTHON}, rubric=RUBRIC)
    assert rows["a"]["score"] == ""
    assert "makes no legal move, and its player may be bot.py" in rows["a"]["problem"]
