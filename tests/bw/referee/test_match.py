from collections import Counter
from functools import partial

import pytest
from one_record import read_record
from support import ROOT, run_bw

from bw import InputError, Outcome
from bw.engine.agent import Agent
from bw.referee.builtin import AgentPlayer
from bw.referee.lineup import BUILT_IN, find_player
from bw.referee.match import Match
from bw.referee.player import Clock
from bw.referee.ratings import wilson_interval


@pytest.fixture
def run_match(report_of):
    return partial(report_of, "match")


def saved_games(directory):
    return [read_record(path) for path in sorted(directory.iterdir())]


def test_the_report_agrees_with_the_saved_games(teeko, tmp_path, run_match):
    report = run_match("teeko", "semi-random", "random", "--ply-cap=20", "--save", tmp_path)
    records, counts = saved_games(tmp_path), Counter()
    for number, (record, row) in enumerate(zip(records, report["results"], strict=True)):
        side, (winner, reason) = number % 2, record.result()
        assert (record.names[side], row["first"]) == ("semi-random", side)
        assert (row["reason"], row["plies"]) == (reason, len(record.moves))
        assert row["winner"] == (None if winner is None else winner != side)
        counts["draws" if winner is None else "wins" if winner == side else "losses"] += 1
        for ply in range(2 + side, len(record.moves), 2):
            ranked = teeko.moves(record.positions[ply])
            outcomes = {
                move: value.outcome if ply + (value.plies or 0) <= 20 else Outcome.DRAW
                for move, value in ranked
            }
            best, played = outcomes[ranked[0].move], outcomes[record.moves[ply]]
            counts["moves"] += 1
            if len(set(outcomes.values())) > 1:
                counts["decisions"] += 1
                thrown = "wins_missed" if best is Outcome.WIN else "draws_thrown"
                counts["kept" if played is best else thrown] += 1
    player = report["players"][0]
    assert {key: player[key] for key in counts} == counts
    assert min(counts["draws"], counts["wins_missed"], counts["draws_thrown"]) > 0
    assert player["accuracy"] == counts["kept"] / counts["decisions"]
    assert player["score"] == (counts["wins"] + counts["draws"] / 2) / 20
    assert len(player["worst_mistakes"]) == 5
    worst = player["worst_mistakes"][0]
    assert (worst["before"]["outcome"], worst["after"]["outcome"]) == ("win", "loss")
    assert str(records[worst["number"] - 1].positions[worst["ply"] - 1]) == worst["position"]


def test_openings_are_drawn_and_played_with_both_colours(teeko):
    players = tuple(find_player(name, teeko.game, None) for name in ("random", "semi-random"))
    match = Match(teeko, players, Clock(), opening_plies=6, ply_cap=7)
    records = [match.play(number).record for number in range(1, 21)]
    openings = [record.positions[6] for record in records]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 10
    assert {teeko.probe(opening).outcome for opening in openings} == {Outcome.DRAW}
    assert records[0].names == records[1].names[::-1]


def test_our_own_players_are_told_the_ply_cap(teeko):
    told = set()

    class Listener(Agent):
        def choose(self, history):
            told.add((len(history.positions) - 1, history.ply_cap))
            return super().choose(history)

    player = AgentPlayer("listener", partial(Listener, teeko.game, teeko))
    Match(teeko, (player, player), Clock(), ply_cap=5).play(1)
    assert told == {(2, 5), (3, 5), (4, 5)}


def test_a_seed_repeats_a_match_at_any_concurrency(tmp_path, python_command, run_match):
    script = python_command(ROOT / "scripts" / "semi-random-player.py")

    def moves(seed, concurrency):
        directory = tmp_path / f"{seed}-{concurrency}"
        options = [f"--seed={seed}", f"--concurrency={concurrency}", "--save", directory]
        run_match("teeko", script, "easy", "--games=4", *options)
        return [record.moves for record in saved_games(directory)]

    assert moves(1, 1) == moves(1, 3) != moves(2, 3)


@pytest.mark.parametrize("game", ["black-white-4x4", "teeko-alternate", "rules file"])
def test_our_engine_is_flawless_over_the_protocol(game, tmp_path, python_command, run_match):
    if game == "rules file":
        game = tmp_path / "picked.toml"
        game.write_text('base = "black-white-4x4"\nopponent-picks = [1, 4]\n')
    engine = python_command("-m", "bw", "engine", game)
    options = ["--games=2", "--ply-cap=30", "--save", tmp_path / "games"]
    ours, theirs = run_match(game, engine, "random", *options)["players"]
    assert (ours["accuracy"], ours["forfeits"]) == (1, [])
    assert theirs["accuracy"] < 1
    assert run_bw("review", game, tmp_path / "games" / "game-0001.txt").returncode == 0


@pytest.mark.parametrize("name", [*BUILT_IN, "search:depth=2,eval=simple,algorithm=minimax"])
def test_every_built_in_plays(play, name):
    record, forfeit = play(name, seconds=0.02)
    assert forfeit is None
    assert record.result()


def test_the_readable_report():
    lines = run_bw("match", "teeko", "perfect", "perfect", "--games=2", "--ply-cap=8").stdout
    rows = [" ".join(line.split()) for line in lines.splitlines()]
    assert rows[2:5] == [
        "perfect (1) perfect (2)",
        "wins, draws, losses 0, 2, 0 0, 2, 0",
        "score 50.0% 50.0%",
    ]
    assert rows[-1] == "Endings: ply cap 2"


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(0, 10, [0, 0.2775]), (50, 100, [0.4038, 0.5962]), (20, 20, [0.8389, 1])],
)
def test_wilson_interval(wins, games, interval):
    assert wilson_interval(wins / games, games) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prefect", "no file or command 'prefect'; the built-in players are"),
        (" ", "cannot be empty"),
        ("python 'unclosed", "cannot read the command"),
        ("search:deep=3", "no option 'deep'"),
        ("search:depth=0", "depth is 1 to"),
        ("search:eval=smart", "heuristic or simple"),
    ],
)
def test_bad_players(teeko, text, message):
    with pytest.raises(InputError, match=message):
        find_player(text, teeko.game, None)


def test_a_name_that_is_not_utf8_can_be_printed(teeko):
    assert find_player("cat caf\udce9", teeko.game, None).name == "cat caf\ufffd"


def test_saved_games_are_never_overwritten(tmp_path):
    (tmp_path / "game-0001.txt").write_text("precious")
    done = run_bw("match", "teeko", "random", "random", "--save", tmp_path)
    assert (done.returncode, (tmp_path / "game-0001.txt").read_text()) == (2, "precious")
