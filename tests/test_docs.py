"""The manual's examples give what they show, and its links lead somewhere.

A `pycon` block is a doctest. A `console` block is run, and `...` in its output matches anything.
Every command in it must succeed, unless it is among the `REFUSED`. A `toml` block that opens with a
comment is first saved under that name.
"""

import doctest
import io
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pexpect
import pytest
from support import ROOT

import bw

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
SHELL = ["bash", "-e", "-o", "pipefail", "-c"]
# The examples that show what bad input does. Their exit status is 2.
REFUSED = {
    "bw build typo.toml 2>&1",
    r"printf 'B 7 8 12 0 1 2 3 0\nB 7 7 0 0 1 2 0 0\n' | bw probe teeko --json",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def console_examples():
    for page in PAGES:
        for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            marks = [pytest.mark.full] if "black-white" in command else []
            yield pytest.param(page, command, shown, id=f"{page.name}: {command}", marks=marks)


def transcript(command, typed):
    """What a terminal shows when each prompt is given its answer, and the exit status."""
    with pexpect.spawn(SHELL[0], [*SHELL[1:], command], encoding="utf-8", timeout=600) as terminal:
        terminal.logfile_read = screen = io.StringIO()
        for prompt, answer in typed:
            terminal.expect_exact(prompt)
            terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
        status = terminal.wait()
    return screen.getvalue(), status


@pytest.mark.parametrize(("page", "command", "shown"), list(console_examples()))
def test_console_example(page, command, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("NO_COLOR", "1")
    for rules in blocks(page, "toml"):
        if rules.startswith("# "):
            Path(rules.split()[1]).write_text(rules)
    if "black-white" in command:
        bw.build_table("black-white")

    if command.startswith("bw play"):
        typed = re.findall(r"^(\w+ to \w+: )(.*)$", shown, re.MULTILINE)
        output, status = transcript(command, typed)
    else:
        done = subprocess.run([*SHELL, command], stdout=subprocess.PIPE, text=True)
        output, status = done.stdout, done.returncode
    assert doctest.OutputChecker().check_output(shown, output, FLAGS), output
    assert status == (2 if command in REFUSED else 0)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("".join(blocks(page, "pycon")), {}, "", "", 0)
    failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert tried
    assert not failed


@pytest.mark.parametrize("module", ["bw.core.position", "bw.tables.tablebase", "tablegen.values"])
def test_docstring_examples(module):
    failed, tried = doctest.testmod(import_module(module))
    assert tried
    assert not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "python-api.md").read_text()
    assert [name for name in bw.__all__ if not re.search(rf"\b{name}\b", page)] == []
