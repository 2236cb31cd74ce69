import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import reference, run_bw

TEEKO_START = "B 0 0 0 0 0 0 0 0"


def test_probe_writes_what_the_command_writes(server):
    positions = [TEEKO_START, *(row["position"] for row in reference("positions-teeko")[::20])]
    lines = run_bw("probe", "teeko", "--json", stdin="\n".join(positions)).stdout.splitlines()
    assert [server.probe("teeko", position).text for position in positions] == lines


def test_probe_of_a_rules_file_says_who_chooses(server):
    rules, tables = server.directory / "picky.toml", server.directory
    done = run_bw("probe", rules, TEEKO_START, "--json", "--tables", tables)
    answer = server.probe("picky", TEEKO_START).json()
    assert answer == json.loads(done.stdout)
    assert answer["chooser"] == "R"


def test_games_lists_the_given_games_and_then_the_named_ones(server):
    rows = server.http.get("/api/games").json()
    named = json.loads(run_bw("games", "--json", "--tables", server.directory).stdout)
    assert [row["name"] for row in rows[:8]] == [
        "teeko",
        "picky",
        "gaps",
        "dark",
        "unbuilt",
        "holed",
        "flyers",
        "house",
    ]
    assert sorted([rows[0], *rows[8:]], key=lambda row: row["name"]) == named


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("", "starts with the side to move"),
        ("B 1 2 3", "expected 8 squares"),
        ("B 1 1 0 0 2 3 0 0", "two pieces are on square 1"),
        ("B 1 2 3 4 11 13 15 25", "ended earlier"),
    ],
)
def test_a_bad_position_is_400_with_the_cause(server, position, cause):
    response = server.probe("teeko", position)
    assert response.status_code == 400
    assert cause in response.json()["error"]


@pytest.mark.parametrize("query", ["", "?position=a&position=b"])
def test_probe_takes_exactly_one_position(server, query):
    response = server.http.get(f"/api/teeko/probe{query}")
    assert response.status_code == 400
    assert "give one position" in response.json()["error"]


@settings(max_examples=80)
@given(
    game=st.sampled_from(["teeko", "black-white-4x4"]), turn=st.sampled_from("BRW"), rest=st.text()
)
def test_any_text_gets_a_value_or_a_cause(server, game, turn, rest):
    response = server.probe(game, turn + rest)
    assert {200: "outcome", 400: "error"}[response.status_code] in response.json()


@pytest.mark.parametrize("name", ["chess", "teeko.toml", "%00", "teeko-6x6-no-centre-opening"])
def test_an_unknown_game_is_404(server, name):
    response = server.probe(name, TEEKO_START)
    assert response.status_code == 404
    assert "unknown game" in response.json()["error"]


@pytest.mark.parametrize("name", ["Teeko", "PICKY"])
def test_a_games_name_may_be_in_any_case(server, name):
    assert server.probe(name, TEEKO_START).json()["game"] == name.lower()


def test_a_request_cannot_name_a_rules_file(server):
    path = str(server.directory / "picky.toml")
    for name in (path, path.replace("/", "%2F")):
        assert server.probe(name, TEEKO_START).status_code == 404


def test_probe_follows_the_table_file(bare_server, tmp_path, tables, movement_only_tables):
    def after_installing(content):
        (tmp_path / "new").write_bytes(content)
        (tmp_path / "new").replace(tmp_path / "teeko.lmdb")
        return bare_server.probe("teeko", TEEKO_START)

    missing = bare_server.probe("teeko", TEEKO_START)
    assert (missing.status_code, "bw build teeko" in missing.text) == (404, True)
    partial = after_installing((movement_only_tables / "teeko.lmdb").read_bytes())
    assert (partial.status_code, "only the movement phase" in partial.text) == (404, True)
    assert bare_server.http.get("/private/teeko/table").json()["state"] == "movement only"
    assert after_installing((tables / "teeko.lmdb").read_bytes()).json()["outcome"] == "draw"
    damaged = after_installing(b"not a table")
    assert (damaged.status_code, "is damaged" in damaged.text) == (503, True)
    assert bare_server.http.get("/private/teeko/table").json()["state"] == "unusable"
    (tmp_path / "teeko.lmdb").unlink()
    assert bare_server.probe("teeko", TEEKO_START).status_code == 404
