"""The right student, the right upload and the right file, without playing."""

import io
import tarfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from bw import InputError
from bw.classroom.downloads import unpacking
from bw.classroom.errors import Undecided
from bw.classroom.intake import Request, take_in
from bw.classroom.players.recipes import prepare
from bw.classroom.results.register import Register
from bw.classroom.rubric import read_rubric

MAIN_C = "int main(void) { return 0; }\n"


def code(owner=""):
    return f"class TeekoPlayer:\n    def make_move(self, state): return {owner!r}\n"


def program(owner=""):
    return f"import sys\nfor line in sys.stdin: print({owner!r})\n"


class Found(dict):
    """Each student's file, or the cause of a zero, or `?` and the cause of no score."""


@pytest.fixture(params=["folder", "zip"])
def download(request, found, packed):
    def find(files):
        if request.param == "folder":
            return found(files)
        return found({"all.zip": packed(files)}, "all.zip")

    return find


@pytest.fixture
def found(lay_out):
    def find(files, *paths, starters=()):
        lay_out(files)
        results, rubric = Found(), read_rubric()
        results.files, results.uploads = {}, {}
        with ExitStack() as stack:
            given = [Path("class", each) for each in paths or ["."]]
            intake = take_in(Request(given, list(map(Path, starters))), rubric, Register(), stack)
            results.remarks = intake.remarks
            for (name, upload, *_), submission in intake.due:
                try:
                    own = unpacking.read_files(submission.entries)
                    results.files[name] = {str(path): text for path, text in own.items()}
                    results.uploads[name] = upload
                    results[name] = prepare(submission, rubric, intake.starters)[1].file
                except InputError as error:
                    results[name] = "? " * isinstance(error, Undecided) + str(error)
        return results

    return find


def test_a_zip_with_a_password(found, packed):
    archive = bytearray(packed({"game.py": code("a")}))
    archive[archive.index(b"PK\x01\x02") + 8] |= 1  # the flag, in the zip's list of files
    results = found({"a.zip": bytes(archive), "b.py": code("b")})
    assert results == {"a": "cannot read game.py: the zip has a password", "b": "b.py"}


def test_a_mixed_folder(found, packed):
    files = {
        "a.py": "import shared\n" + code("a"),
        "a.pdf": "",
        "shared.py": "",
        "b/hw/game.py": code("b"),
        "b/hw/game_old.py": code("old"),
        "b/test.py": "",
        "c.zip": packed({"c\\teeko.py": code("c"), "__MACOSX/c/._teeko.py": "\0"}),
        "d": None,
        "e.zip": "not a zip",
        "f.docx": "",
        "g/main.py": "import aid",
        "g/aid.py": "",
        "h/run": "#!/bin/sh",
        "i.tar.gz": packed({"./i/ai.js": "process.stdin"}, "gz"),
        "j.tgz": "not a tar",
        "README.md": "",
        ".DS_Store": "",
    }
    results = found(files)
    assert results == {
        "a": "a.py",
        "b": "hw/game.py",
        "c": "c/teeko.py",
        "d": "it has no files",
        "e": "cannot unpack e.zip: File is not a zip file",
        "f": "it has no program, only f.docx",
        "g": "main.py",
        "h": "run",
        "i": "i/ai.js",
        "j": "cannot unpack j.tgz: it is not a tar archive",
    }
    assert results.files["a"].keys() == {"a.py", "a.pdf", "shared.py"}


@pytest.mark.parametrize(
    ("pattern", "site", "id"),
    [
        ("{name}_{id}_{serial}_{file}", "Canvas", "11"),
        ("{name}_LATE_{id}_{serial}_{file}", "Canvas", "11"),
        ("{name}-late_{id}_{serial}_{file}", "Canvas", "11"),
        ("{name}_{id}_assignsubmission_file/{file}", "Moodle", "11"),
        ("{name}_{id}_assignsubmission_file_/{file}", "Moodle", "11"),
        ("{name}_{id}_assignsubmission_file_{file}", "Moodle", "11"),
        ("Home_work 9_{name}_attempt_2024-04-30-23-59-01_{file}", "Blackboard", "a"),
        ("{id}-5512 - {name} - Apr 30, 2024 1159 PM/{file}", "Brightspace", "11"),
        ("{id}-5512 - {name}- 30 April, 2024 2359 - {file}", "Brightspace", "11"),
        ("export/{name}/{file}", "", ""),
    ],
)
def test_each_sites_names(download, packed, pattern, site, id):
    work = [
        ("a", 11, "game.py", code("a")),
        ("a", 11, "aid - 1.py", ""),
        ("b", 12, "x.zip", packed({"game.py": code("b")})),
    ]
    results = download(
        {
            pattern.format(name=name, id=user, serial=900 + number, file=file): text
            for number, (name, user, file, text) in enumerate(work)
        }
    )
    assert results == {"a": "game.py", "b": "game.py"}
    assert results.files["a"].keys() == {"game.py", "aid - 1.py"}
    upload = results.uploads["a"]
    assert (upload.site, upload.id, upload.is_late) == (site, id, "late" in pattern.lower())


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Apr 9, 2026 900 PM", "Apr 10, 2026 1105 AM"),
        ("Apr 9, 2026 900 AM", "Apr 9, 2026 112 PM"),
        ("Apr 9, 2026 1215 AM", "Apr 9, 2026 100 AM"),
        ("Apr 9, 2026 1159 AM", "Apr 9, 2026 1200\u202fPM"),
        ("Sept 30, 2026 900 PM", "Oct 1, 2026 900 AM"),
        ("Dec 31, 2026 1159 PM", "Jan 1, 2027 1201 AM"),
        ("9 March 2026 612 PM", "05 April 2026 612 PM"),
        ("9 November, 2026 2305", "10 November, 2026 0905"),
    ],
)
def test_the_latest_brightspace_upload_counts(download, packed, earlier, later):
    def bonus(owner):
        return packed({"bonus/player.py": program(owner)})

    results = download(
        {
            f"101-900 - Student A - {earlier} - bonus.zip": bonus("old"),
            f"101-900 - Student A - {later} - bonus.zip": bonus("new"),
            "102-900 - Student B - Apr 9, 2026 815 AM - bonus.zip": bonus("b"),
            "index.html": "",
        }
    )
    assert results == dict.fromkeys(("Student A", "Student B"), "bonus/player.py")
    assert results.files["Student A"] == {"bonus/player.py": program("new").encode()}


def test_an_upload_that_may_not_be_the_one_is_not_graded(download):
    results = download(
        {
            "1-9 - A - 9 avril 2026 2100/game.py": code("old"),
            "1-9 - A - 10 avril 2026 0900/game.py": code("new"),
            "2-9 - B - Apr 9, 2026 900 PM/game.py": code("b"),
            "2-9 - B - Apr 9, 2026 905 PM/report.pdf": "",
            "3-9 - C - 9 avril 2026 2100/game.py": code("c"),
        }
    )
    assert results["A"].startswith("? the order of its uploads cannot be told")
    assert results["B"].startswith("? its latest upload (Apr 9, 2026 905 PM) has no player")
    assert results["C"] == "game.py"


def test_a_students_own_file_name_is_not_another_sites(download):
    names = ("studenta_101_5001", "studentb_102_5002")
    results = download({f"{name}_teeko_attempt_2_final.py": code(name) for name in names})
    assert results == dict.fromkeys(("studenta", "studentb"), "teeko_attempt_2_final.py")


def test_one_scheme_serves_the_whole_download(download):
    files = {
        "a_101_5001_game.py": code("a"),
        "b_102_5002_HW_x_attempt_2026-04-09-21-00-00_game.py": code("b"),
        "c_103_5003_C_7_assignsubmission_file_game.py": code("c"),
        "sent-by-mail.py": code("d"),
    }
    assert list(download(files)) == ["a", "b", "c", "sent-by-mail"]


def test_canvas_numbers_repeated_names_and_marks_late_work(download, packed):
    results = download(
        {
            "studenta_LATE_101_5001_game-1.py": code("a") + "open('weights.txt')",
            "studenta_LATE_101_5002_weights-1.txt": "",
            "studentb_102_text.html": "",
            "c_103_5003_hw-2.tar.gz": packed({"game.py": code("c")}, "gz"),
            "d_104_5004_game.py": code("old"),
            "d_104_5009_game-1.py": code("new") + "open('book-2.txt')",
            "d_104_5010_book-2.txt": "",
            "e_105_5005_game.py": code("on time"),
            "e_LATE_105_5011_game-1.py": code("late"),
        }
    )
    assert results.pop("studentb") == "it has no program, only text.html"
    assert results == dict.fromkeys(("c", "d", "e", "studenta"), "game.py")
    assert results.files["studenta"].keys() == {"game.py", "weights.txt"}
    assert results.files["d"].keys() == {"game.py", "book-2.txt"}
    assert b"new" in results.files["d"]["game.py"]
    assert results.files["e"] == {"game.py": code("late").encode()}
    assert [name for name, each in results.uploads.items() if each.is_late] == ["e", "studenta"]


def test_anonymous_canvas_work(download):
    files = {"anon_3xY7k_5001_game.py": code("a"), "LATE_anon_9bQ2m_5002_game.py": code("b")}
    assert list(download(files)) == ["anon_3xY7k", "anon_9bQ2m"]


@pytest.mark.parametrize(("users", "receipts"), [("ab", True), ("ab", False), ("a", True)])
def test_a_blackboard_user_may_have_an_underscore(download, users, receipts):
    files = {}
    for user in (f"{letter}_smith" for letter in users):
        for hour in (19, 21):
            stem = f"HW_9_{user}_attempt_2026-04-09-{hour}-00-00"
            files[f"{stem}_game.py"] = code(f"{user} {hour}")
            if receipts:
                files[f"{stem}.txt"] = f"Name: Al (Ex) Smith ({user})\r\nAssignment: HW_9\r\n"
    results = download(files)
    assert results == {f"{letter}_smith": "game.py" for letter in users}
    assert results.files["a_smith"] == {"game.py": code("a_smith 21").encode()}


def test_a_blackboard_file_stays_with_who_sent_it(download):
    files = {
        "HW 9_usera_attempt_2026-04-09-21-00-00_game.py": code("a"),
        "HW 9_userb_attempt_2026-04-09-22-00-00_x_usera_attempt_1_game.py": code("b"),
    }
    assert download(files) == {"usera": "game.py", "userb": "x_usera_attempt_1_game.py"}


@pytest.mark.parametrize(
    "stems",
    [
        ("cs_540_2026_a", "cs_540_2026_b"),
        ("ann_2026_1_game", "bob_2026_2_game"),
        ("hw9_2026_1001_ann", "hw9_2026_1002_bob", "hw9_2026_1003_cy"),
        ("a", "b", "hw_9_2026_smith"),
    ],
)
def test_names_that_fit_no_scheme_stand_as_they_are(download, stems):
    files = {f"{stem}.py": code(stem) for stem in stems}
    assert download(files) == {stem: f"{stem}.py" for stem in stems}


def test_namesakes_stay_apart(found):
    results = found({"lee_1_7_game-1.py": code(1), "lee_2_8_game.py": code(2)})
    assert results == {"lee (1)": "game.py", "lee (2)": "game.py"}


@pytest.mark.parametrize(
    ("starter", "own"),
    [
        ("starter.py", "teeko_ai.py"),
        ("game.py", "teeko_ai.py"),
        ("random-player.py", "player.c"),
        ("random-player.py", "ai.c"),
        ("random-player.py", "src/player.py"),
    ],
)
@pytest.mark.parametrize("paths", [(), ("a", "b", "c")])
def test_the_file_that_most_have_is_starter_code(found, starter, own, paths):
    files = {}
    for name, ending in zip("abc", ("\n", "\r\n", " \n"), strict=True):
        files[f"{name}/{starter}"] = code("starter").replace("\n", ending)
        files[f"{name}/{own}"] = f"// {name}\n{MAIN_C}" if own.endswith(".c") else code(name)
    results = found(files, *paths)
    assert results == dict.fromkeys("abc", own)
    assert results.remarks == [f"{starter} is taken for starter code: most submissions have it"]


def test_starter_code_that_is_named(found, lay_out, packed):
    handed_out = {"game.py": code("starter"), "main.py": "import ai\ninput()"}
    lay_out({"hw.zip": packed(handed_out)}, "course")
    files = {
        "a/game.py": code("starter"),
        "a/mine.py": code("a"),
        "b/game.py": code("starter"),
        "c/game.py": code("c"),
        "d/main.py": handed_out["main.py"],
        "d/ai.py": "",
        "e/game.py": code("e"),
    }
    assert found(files, starters=["course/hw.zip"]) == {
        "a": "mine.py",
        "b": "? it has only starter code: game.py",
        "c": "game.py",
        "d": "main.py",  # it calls the student's code
        "e": "game.py",
    }
    with pytest.raises(InputError, match=r"--starter gone\.py: cannot read"):
        found({}, starters=["gone.py"])


def test_a_class_that_sent_one_file_is_still_graded(found):
    results = found({"a.py": code(), "b.py": code()})
    assert results == {"a": "a.py", "b": "b.py"}
    assert "use --starter" in results.remarks[0]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"x.py": code(1), "y.py": code(2)}, "? it has more than one program: x.py, y.py"),
        ({"x.py": code(1), "y.c": MAIN_C}, "? it has more than one program: x.py, y.c"),
        (
            {"game.py": code(1), "old/game.py": code(2)},
            "? it has more than one program: game.py, old/game.py",
        ),
        ({"game.py": code(1), "copy/game.py": code(1)}, "game.py"),
        ({"x.py": code(), "test.py": "import x\ninput()"}, "x.py"),
        ({"x.py": code(), "game.py": "SIZE = 5"}, "x.py"),
        ({"x.py": program(), "plot.py": ""}, "x.py"),
        ({"x.py": "import lib.io", "lib/io.py": program()}, "x.py"),
        ({"x.c": MAIN_C, "y.c": "// main()", "y.h": "", "x": b"\x7fELF"}, "x.c"),
        ({"x.c": MAIN_C, "y.c": MAIN_C + "\n//", "Makefile": ""}, "Makefile"),
        ({"player.x": "#!/usr/bin/perl", "random-player.py": program()}, "player.x"),
        (
            {"game.py": code(1), "game (1).py": code(2)},
            "? it has more than one program: game (1).py, game.py",
        ),
        (
            {
                "x.py": "from base import *\nclass TeekoPlayer(Base): pass",
                "base.py": "def make_move(): input()",
            },
            "x.py",
        ),
        ({"y.h": ""}, "it has no program, only y.h"),
        (
            {"player.rs": "", "random-player.py": program()},
            "? there is no usual way to run player.rs: give the rubric a build or a run",
        ),
    ],
)
def test_which_file_is_the_player(found, files, expected):
    own = {f"a/{name}": content for name, content in files.items()}
    assert found(own | {"b/game.py": code("b")})["a"] == expected


@pytest.mark.parametrize("path", ["bonus.zip", "bonus"])
def test_one_students_archive_is_not_a_class(found, packed, path):
    names = ("player.py", "random-player.py", "semi-random-player.py")
    files = {f"bonus/{name}": program(name) for name in names} | {"bonus/README": ""}
    results = found(files | {"bonus.zip": packed(files)}, path)
    assert results == {"bonus": "bonus/player.py" if path == "bonus.zip" else "player.py"}
    assert "taken for one student's work" in results.remarks[0]


@pytest.mark.parametrize("paths", [(), ("526-A1-1001.tgz", "526-A1-1002.tgz")])
def test_tar_archives_with_makefiles(found, packed, paths):
    files = {
        f"526-A1-{number}.tgz": packed({"a1/Makefile": "", "a1/ai.c": f"{MAIN_C}//{number}"}, "gz")
        for number in (1001, 1002)
    }
    assert found(files, *paths) == dict.fromkeys(("526-A1-1001", "526-A1-1002"), "a1/Makefile")


def test_paths_given_one_by_one(found):
    files = {"a/game.py": code(1), "a/old.py": code(2), "b/game.py": code(3), "c/game.py": code(4)}
    assert found(files, "a", "b/game.py", "c/game.py", "gone.py") == {
        "a": "game.py",
        "game (b)": "game.py",
        "game (c)": "game.py",
        "gone": "cannot read gone.py: No such file or directory",
    }


@pytest.mark.parametrize("paths", [(), ("a.py",)])
def test_naming_a_classmates_file_does_not_get_it(found, paths):
    wishes = "import b, aid\n'b.txt', 'c.zip', 'teeko.lmdb', 'book.txt'\n"
    files = dict.fromkeys(("b.txt", "c.zip", "teeko.lmdb", "book.txt", "aid.py"), "")
    results = found(files | {"a.py": wishes + code("a"), "b.py": code("b")}, *paths)
    assert results.files["a"].keys() == {"a.py", "aid.py", "book.txt"}


def test_nor_does_a_link_to_it(found, lay_out):
    lay_out({"a/game.py": code("a"), "b/game.py": code("b")})
    Path("class/a/theirs.txt").symlink_to("../b/game.py")
    Path("class/a/mine.txt").symlink_to("game.py")
    assert found({}).files["a"].keys() == {"game.py", "mine.txt"}


def test_utf8_names_in_a_zip_that_does_not_say_so(found, packed):
    archive = packed({"Zo??/game.py": code("a"), "Rene??/game.py": code("b"), "J?/game.py": code()})
    for old, new in ((b"Zo??", "Zoë".encode()), (b"Rene??", "Rene\u0301".encode())):
        archive = archive.replace(old, new)
    archive = archive.replace(b"J?/", "Jö/".encode("cp437"))
    assert list(found({"all.zip": archive}, "all.zip")) == ["Jö", "René", "Zoë"]


def test_unpacking_keeps_within_its_folder_and_limits(found, packed, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1_000_000)
    monkeypatch.setattr(unpacking, "MAX_FILES", 10)
    link, tar_link = zipfile.ZipInfo("link.py"), tarfile.TarInfo("link.py")
    link.external_attr = 0o120777 << 16
    tar_link.type, tar_link.linkname = tarfile.SYMTYPE, "/etc/passwd"
    files = {
        "big.zip": packed({"game.py": " " * 1_000_001}),
        "climbs.zip": packed({"../../game.py": code(1), "/root.txt": "", link: "game.py"}),
        "deep.zip": packed({"a.tar": packed({"b.zip": packed({"game.py": code()})}, "")}),
        "many.tbz": packed(dict.fromkeys("abcdefghijk", ""), "bz2"),
        "spoilt.zip": packed({"game.py": code()}).replace(b"game.py", b"game.px", 1),
        "tar.txz": packed({"../../game.py": code(2), "/root.txt": "", tar_link: ""}, "xz"),
        "wordy.tgz": packed({"game.py": code(), "x" * 200_000: ""}, "gz"),
    }
    results = found(files)
    assert results.pop("spoilt").startswith("cannot read game.py")
    assert results == {
        "big": "it unpacks to over 1 MB",
        "climbs": "game.py",
        "deep": "it has archives over 2 deep",
        "many": "it has over 10 files",
        "tar": "game.py",
        "wordy": "cannot unpack wordy.tgz: it has a header of impossible size",
    }
    assert results.files["climbs"].keys() == results.files["tar"].keys() == {"game.py", "root.txt"}


def test_a_dry_run_shows_the_plan_and_writes_nothing(lay_out, bw_here):
    lay_out(
        {
            "a_LATE_101_5001_game-1.py": code(),
            "b_102_5002_x.py": code(1),
            "b_102_5003_y.py": code(2),
        }
    )
    status, output, _ = bw_here("grade", "nine-mens-morris", "class", "--dry-run", "--out=out")
    assert [" ".join(line.split()) for line in output.splitlines()] == [
        "student id upload file",
        "a 101 attachment 5001, late game.py",
        "b 102 attachment 5003 none: it has more than one program: x.py, y.py",
    ]
    assert (status, [path.name for path in Path().iterdir()]) == (0, ["class"])


def test_a_later_upload_may_be_only_part_of_the_work(download):
    results = download(
        {
            "1-9 - A - Apr 9, 2026 900 PM - game.py": "import aid\n" + code("a"),
            "1-9 - A - Apr 9, 2026 902 PM - aid.py": "",
            "2-9 - B - Apr 9, 2026 900 PM - teeko.py": code("old"),
            "2-9 - B - Apr 9, 2026 900 PM - aid.py": "",
            "2-9 - B - Apr 9, 2026 930 PM - game.py": "import aid\n" + code("new"),
        }
    )
    assert results["A"].startswith("? its latest upload (Apr 9, 2026 902 PM) has no player")
    assert results.files["B"].keys() == {"game.py", "aid.py"}


def test_blackboards_own_name_for_a_download(found, packed):
    name = "gradebook_202610_12345_HW9_2026-04-10-12-00-00.zip"
    files = {f"HW9_{user}_attempt_2026-04-09-21-00-00_game.py": code(user) for user in "ab"}
    assert list(found({name: packed(files)}, name)) == ["a", "b"]


def test_the_teacher_can_say_that_no_site_made_the_names(lay_out, bw_here):
    lay_out({"hw_2026_1_ann.py": code(1), "hw_2026_2_bob.py": code(2)})
    assert (
        "names are read as Canvas's; --site" in bw_here("grade", "teeko", "class", "--dry-run")[2]
    )
    output = bw_here("grade", "teeko", "class", "--dry-run", "--site=none")[1]
    assert [line.split()[0] for line in output.splitlines()[1:]] == [
        "hw_2026_1_ann",
        "hw_2026_2_bob",
    ]


def test_a_folder_of_late_work_beside_the_class(found):
    files = {"all/a.py": code(1), "all/b.py": code(2), "late/c.py": code(3), "d/game.py": code(4)}
    assert list(found(files, "all", "late", "d")) == ["a", "b", "c", "d"]


def test_one_file_that_was_never_renamed_does_not_hide_the_class(download, packed):
    files = {"a.zip": packed({"x.py": code(1)}), "b.py": code(2), "game.py": code(3)}
    assert list(download(files)) == ["a", "b", "game"]


def test_a_file_that_a_few_share_does_not_win_by_its_name(found):
    files = {f"{name}/ai.py": code(name) for name in "abcde"}
    results = found(files | dict.fromkeys(("a/game.py", "b/game.py"), code("starter")))
    assert results["a"] == results["b"] == "? it has more than one program: ai.py, game.py"


def test_what_is_packed_or_cannot_be_opened(found, packed):
    with zipfile.ZipFile(unusual := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("game.py", code())
    files = {
        "a/hw.zip": packed({"game.py": code("a")}),
        "a/notes.py": "",
        "b.rar": "",
        "c.zip": unusual.getvalue(),
        "d/ai.py": code("d"),
        "d/env/pyvenv.cfg": "",
        "d/env/bin/tool.py": program(),
        "f/hw.zip": packed({"hw/player.py": program("f")}),
        "f/random-player.py": program(),
        "g/game.ipynb": "def make_move",
        "g/random-player.py": program("g"),
        "h/ai.py": code("h"),
        "h/book.zip": packed({"book.txt": ""}),
        "h/plots.ipynb": "",
        "e.zip": packed({"x/" * 300 + "game.py": code("e")}),
    }
    assert found(files) == {
        "a": "game.py",
        "b": "? its program may be in b.rar, which bw cannot open",
        "c": "? its zip has an unusual compression: unpack it, and grade that",
        "d": "ai.py",
        "f": "hw.zip unpacked/hw/player.py",
        "g": "? its program may be in game.ipynb, which bw cannot open",
        "h": "ai.py",
        "e": "it has a path of over 500 characters",
    }


def test_a_class_of_one_with_starter_code(found):
    results = found({"a/starter.py": code("starter"), "a/teeko_ai.py": code("a")})
    assert results == {"a": "? it has more than one program: starter.py, teeko_ai.py"}
