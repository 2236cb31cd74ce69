import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_rules import write_rules
from support import run_bw

import bw


@pytest.mark.parametrize(
    ("game", "shapes"),
    [
        ("black-white", 12),
        ("teeko", 44),
        ("teeko-advanced", 58),
        ("teeko-corners", 37),
        ("teeko-diamond", 37),
    ],
)
def test_the_named_games_have_their_shapes(game, shapes):
    assert len(bw.load_game(game).rules.shapes) == shapes


@pytest.mark.parametrize(
    ("variant", "choosers"),
    [
        ("teeko", "BRBRBRBR"),
        ("teeko-alternate", "RBRBRBRB"),
        ("teeko-two-move-alternate", "RBRBBRBR"),
        ("teeko-advanced-one-move-standard", "BRRBRBRB"),
    ],
)
def test_who_chooses_each_drop(variant, choosers):
    position, found = bw.Position.start(variant), ""
    for square in (1, 2, 3, 4, 21, 22, 23, 24):
        found += "BR"[position.chooser]
        position = position.play(str(square))
    assert (found, position.chooser) == (choosers, position.turn)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('base = "teeko"\npeices = 3', "unknown key 'peices'; did you mean 'pieces'"),
        ('base = "teko"', "base: unknown game 'teko'; did you mean 'teeko'"),
        ('base = "mine.toml"', "leads back to this file"),
        ('base = "teeko"\nwidth = "5"', "width: expected a whole number"),
        ('base = "teeko"\nwidth = true', "width: expected a whole number"),
        ('base = "teeko"\njumps = 1', "jumps: expected true or false"),
        ('base = "teeko"\nwidth = 8', "8x5 is more than the limit of 36"),
        ('base = "teeko"\npieces = 10', "pieces: must be 1 to 9"),
        ('base = "teeko"\npieces = 3', "lines: 4 takes 4 pieces, but a side never has more than 3"),
        ('base = "teeko"\nlines = 6', "lines: must be 2 to 5"),
        ('base = "teeko"\npatterns = "x....x"', "patterns: .* cannot fit"),
        ('base = "teeko"\npatterns = "xq"', "patterns: 'q' is none of"),
        ('base = "teeko"\nsteps = "kinght"', "steps: unknown choice 'kinght'; did you mean"),
        ('base = "teeko"\nopponent-picks = [5]', "opponent-picks: there is no round 5"),
        ('base = "teeko-6x6"\nno-centre-opening = true', "no-centre-opening: .* no centre"),
        ('base = "teeko"\nlines = []\nsquares = []', "one must be set"),
        ("height = 3\npieces = 2\nlines = 2", "width: is missing"),
        ("base = teeko", "line 1"),
        pytest.param(f'base = "teeko"\npieces = 0x{"f" * 5000}', "too long", id="a huge number"),
    ],
)
def test_a_mistake_is_named_by_its_key(text, cause, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(text + "\n")
    with pytest.raises(bw.RulesError, match=f"mine.toml: .*{cause}"):
        bw.load_game(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(encoding, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(
        'base = "teeko"\r\nsquares = []\r\npatterns = """\r\nx.x\r\n.o.\r\nx.x\r\n"""'.encode(
            encoding
        )
    )
    assert bw.load_game(path).rules == bw.load_game("teeko-corners").rules


KEYS = ["width", "pieces", "steps", "lines", "squares", "patterns", "opponent-picks", "players"]
SCALARS = st.integers(-2, 8) | st.booleans() | st.text("xo./ ", max_size=8) | st.just("knight")


@given(st.dictionaries(st.sampled_from(KEYS), SCALARS | st.lists(SCALARS, max_size=2), max_size=2))
def test_any_settings_give_a_game_or_name_a_key(tmp_path_factory, settings):
    path = write_rules(tmp_path_factory.getbasetemp() / "any.toml", base="teeko", **settings)
    try:
        assert bw.Position.start(path).legal_moves()
    except bw.RulesError as error:
        assert str(error).split(": ")[1].split()[0].strip(",") in KEYS  # noqa: PT017


def test_every_command_takes_a_file_and_never_a_stale_table(tmp_path):
    path = write_rules(tmp_path / "my game.toml", width=4, height=3, pieces=3, lines=3)
    start = "W ..../..../...."
    assert "start: win in 9" in run_bw("build", path).stdout
    assert json.loads(run_bw("probe", path, start, "--json").stdout)["plies"] == 9
    assert json.loads(run_bw("stats", path, "--json").stdout)["start"]["plies"] == 9
    assert run_bw("verify", path).returncode == 0
    assert len(run_bw("engine", path, stdin=start).stdout) == 3
    assert "Game over: White wins" in run_bw("play", path, "--human", "none").stdout

    write_rules(path, width=4, height=3, pieces=3, lines=3, steps="knight")
    stale = run_bw("probe", path, start)
    assert (stale.returncode, stale.stdout) == (1, "")
    assert f"bw build '{path}'" in stale.stderr


def test_an_unknown_game_lists_the_known_ones():
    done = run_bw("build", "chess")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert all(name in done.stderr for name in bw.game_names())


def test_games_says_which_are_built(movement_only_tables):
    rows = json.loads(run_bw("games", "--json", "--tables", movement_only_tables).stdout)
    states = {row["name"]: row["table"] for row in rows}
    assert (len(states), states["teeko"], states["black-white"]) == (
        33,
        "movement only",
        "not built",
    )


def test_a_base_can_be_named_in_any_case(tmp_path):
    path = tmp_path / "same.toml"
    path.write_text('base = "Teeko"')
    assert bw.load_game(path).rules == bw.load_game("teeko").rules


@pytest.mark.parametrize(("typed", "meant"), [("teko", "teeko"), ("mine", "mine.toml")])
def test_an_unknown_game_gets_a_suggestion(typed, meant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").touch()
    with pytest.raises(bw.RulesError, match=f"did you mean '{meant}'"):
        bw.load_game(typed)
