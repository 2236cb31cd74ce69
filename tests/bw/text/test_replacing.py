"""No command replaces a file of another kind than it writes, or with nothing."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import BW, ROOT


def own_arrays():
    np.savez(file := io.BytesIO(), planes=[1], labels=[2])
    return file.getvalue()


OTHERS = {
    "program": b"print('mine')\n",
    "rules": b'base = "teeko"\n',
    "table": next((ROOT / "tests" / "fixtures").glob("format-1-*.lmdb")).read_bytes(),
    "artwork": b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path/></svg>',
    "data": b"position,score\n1,2\n",
    "annotated": b"position,mover,other,in_hand,outcome,plies,my notes\n",
    "arrays": own_arrays(),
    "half a zip": own_arrays()[:100],
}
COMMANDS = {
    "a.svg": ("draw", "teeko", "--values", "-o"),
    "a.csv": ("export", "teeko", "--count=3"),
    "a.npz": ("export", "teeko", "--count=3"),
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("other", OTHERS)
@pytest.mark.parametrize("name", COMMANDS)
def test_another_kind_is_refused_before_the_table_is_opened(bw_here, name, other):
    Path(name).write_bytes(OTHERS[other])
    status, _, errors = bw_here(*COMMANDS[name], name, "--tables=none")
    assert (status, Path(name).read_bytes()) == (2, OTHERS[other])
    assert errors.startswith(f"bw: {name} is not a")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_link_to_another_kind_or_a_folder_is_refused(bw_here, name):
    Path("mine.py").write_text("mine")
    Path(name).symlink_to("mine.py")
    assert (bw_here(*COMMANDS[name], name)[0], Path("mine.py").read_text()) == (2, "mine")
    Path(f"folder-{name}").mkdir()
    assert bw_here(*COMMANDS[name], f"folder-{name}")[0] == 2


@pytest.mark.parametrize("name", COMMANDS)
def test_an_empty_file_and_then_each_earlier_output_is_replaced(bw_here, name):
    Path(name).touch()
    other = "B 7 8 12 0 1 2 3 0" if name == "a.svg" else "--moves"
    contents = []
    for options in ([], [other], []):
        assert bw_here(*COMMANDS[name], name, *options)[0] == 0
        contents.append(Path(name).read_bytes())
    assert b"" != contents[0] != contents[1] != contents[2]


def test_a_histogram_and_a_board_are_one_kind(bw_here):
    for options in (["--histogram"], [], ["--histogram"]):
        assert bw_here("draw", "teeko", "-o", "figure", *options)[0] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_a_spreadsheet_saved_again_is_still_one(bw_here, encoding):
    bw_here(*COMMANDS["a.csv"], "a.csv")
    clean = Path("a.csv").read_text()
    Path("a.csv").write_text(clean.replace(",", ";"), encoding, newline="\r\n")
    assert (bw_here(*COMMANDS["a.csv"], "a.csv")[0], Path("a.csv").read_text()) == (0, clean)


@pytest.mark.parametrize("nothing", ["--plies=200", "--count=0"])
@pytest.mark.parametrize("name", ["a.csv", "a.npz"])
def test_an_export_of_nothing_replaces_nothing(bw_here, name, nothing):
    for _ in range(2):  # there is nothing to lose yet
        assert bw_here("export", "teeko", name, nothing)[0] == 0
    bw_here(*COMMANDS[name], name)
    good = Path(name).read_bytes()
    status, _, errors = bw_here("export", "teeko", name, nothing)
    assert (status, Path(name).read_bytes()) == (2, good)
    assert f"no position was selected, so {name} is kept" in errors


def test_pipes_and_standard_output_are_written_to_unread(bw_here):
    os.mkfifo("pipe.csv")
    with os.fdopen(os.open("pipe.csv", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert bw_here("export", "teeko", "pipe.csv", "--plies=200")[0] == 0
        assert pipe.read().startswith("position,")
    Path("page.html").write_text("<p>")
    with Path("page.html").open("a") as page:
        subprocess.run([*BW, "draw", "teeko", "-o", "/dev/stdout"], stdout=page, check=True)
    assert Path("page.html").read_text().startswith("<p><svg")
