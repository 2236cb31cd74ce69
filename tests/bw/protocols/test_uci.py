"""`bw engine --protocol uci`, and the referee's side of it."""

import re
import shlex
import subprocess
from random import Random

import pytest
from random_rules import random_game, random_house_game
from support import BW, run_bw

import bw
from bw.protocols.uci_words import Turn, position_command, spellings, turn_in

NINE = "nine-mens-morris"
MILL = "position startpos moves d6 f4 b6 b4 f6"
# It answers as Sanmill's C++ engine does, with the words that it is given, and logs its input.
PARROT = """
import sys
answers, log = sys.argv[2:], open(sys.argv[1], "a")
print("Sanmill by the Sanmill developers", flush=True)
for line in sys.stdin:
    print(line, end="", file=log, flush=True)
    if line.startswith("uci\\n"):
        print("option name SkillLevel type spin default 1 min 0 max 30")
        print("option name MoveTime type spin default 1 min 0 max 60")
        print("option name PiecesCount type spin default 9 min 9 max 12")
        print("option name NMoveRule type spin default 100 min 10 max 200")
        print("uciok", flush=True)
    elif line.startswith("isready"):
        print("readyok", flush=True)
    elif line.startswith("go") and answers:
        print("IDS Time: 0s\\ninfo string no bestmove yet")
        print(f"info score 0 bestmove {answers.pop(0)}\\nDepth: 1", flush=True)
"""


@pytest.fixture
def ask(endgame_tables):
    def run(*lines, game=NINE, options=()):
        arguments = [game, "--protocol", "uci", "--tables", endgame_tables, *options]
        done = run_bw("engine", *arguments, stdin="".join(f"{line}\n" for line in lines))
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


def answers(lines):
    return [line.removeprefix("bestmove ") for line in lines if line.startswith("bestmove")]


def test_a_mill_and_its_removal_are_two_answers(ask):
    win = "position fen *******O/O@@@****/O******* w m s 3 0 3 0 0 0 1"
    lines = ask("uci", "isready", win, "go depth 3", f"{win} moves c5-d5", "go depth 3")
    assert lines[0] == f"id name bw {NINE}"
    assert lines[lines.index("uciok") + 1] == "readyok"
    move, removal = answers(lines)
    assert (move, removal[0]) == ("c5-d5", "x")
    assert re.fullmatch(r"info depth 0 score mate 1 nodes 0 time \d+ pv x..", lines[-2])


def test_it_reports_each_depth_and_scores_for_white(ask):
    ahead = "position fen @*******/@@*@@@@@/O*O*O*O* b m s 4 0 8 0 0 0 1"
    lines = ask(ahead, "go depth 5")
    assert [int(line.split()[2]) for line in lines[:5]] == [1, 2, 3, 4, 5]
    assert all(re.search(r"score (cp|mate) -[1-9]", line) for line in lines[:-1])


def test_stop_ends_a_search_that_would_not_end_and_isready_is_heard_meanwhile(endgame_tables):
    command = [*BW, "engine", NINE, "--protocol", "uci", "--tables", endgame_tables]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-3, text=True, bufsize=1) as engine:

        def exchange(words, ending):
            engine.stdin.write(words)
            lines = []
            while not (line := engine.stdout.readline()).startswith(ending):
                lines.append(line)
                assert line
            return lines

        for position in ("startpos", "fen *******O/O@@@****/O******* w m s 3 0 3 0 0 0 1"):
            exchange(f"position {position}\ngo infinite\n", "info depth")
            assert not answers(exchange("isready\n", "readyok"))
            exchange("stop\n", "bestmove")
        exchange("go movetime 100000000\nstop\n", "bestmove")
        engine.stdin.write("position startpos\ngo infinite\nquit\n")
        assert len(answers(engine.stdout.readlines())) == 1
    assert engine.returncode == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("position startpos moves d6 d6", "action 2, 'd6': that point is taken"),
        (f"{MILL} a1", "a man must now be taken, by one of xb4, xf4"),
        ("position startpos moves d6 xd6", "no mill has been closed"),
        ("position startpos moves d6 f4 b6 b4 f6xb4", "in UCI that move is 'f6 xb4'"),
        ("position fen ********/O@*****O/******** w p r 2 7 1 8 1 0 1", "no move could have"),
        ("position", "position takes startpos or fen"),
        ("setoption name PiecesCount value 12", "in which PiecesCount is 9"),
        ("setoption name OneTimeUseMill value true", "in which OneTimeUseMill is false"),
    ],
)
def test_it_never_moves_in_a_game_that_it_has_not_understood(ask, line, cause):
    error, _, answer = ask(line, "go depth 1")
    assert error.startswith("info string error: ")
    assert cause in error
    assert answer == "bestmove none"


def test_other_faults_are_named_and_it_goes_on(ask):
    lines = ask("hello", "setoption name Hash value 1", "go depth x", "go ponder", "go nodes 1")
    causes = "unknown command 'hello'", "no such option: 'Hash'", "depth is a whole", "not 'ponder'"
    errors = [line for line in lines if "error" in line]
    assert [cause in line for cause, line in zip(causes, errors, strict=True)] == [True] * 4
    assert [len(each) for each in answers(lines)] == [4, 4, 2]


def test_a_clock_that_has_run_over_still_gets_a_move(ask):
    assert [len(each) for each in answers(ask("go wtime -20 btime 1000"))] == [2]


def test_draws_and_finished_games(ask):
    start = "position fen O*O*O*O*/********/@*@*@*@* w m s 4 0 4 0 0 0 1 moves"
    round_trip = "d5-e5 d7-g7 e5-d5 g7-d7"
    twice, go = f"{start} {round_trip} {round_trip}", "go depth 1"
    lines = ask(
        *(twice, go),
        *("setoption name ThreefoldRepetitionRule value false", go),
        *("setoption name NMoveRule value 4", f"{start} {round_trip}", go),
        *("position fen OO******/********/@*@*@*@* w m s 2 0 4 0 0 0 1", go),
        f"{start}{f' {round_trip}' * 500}",  # far longer than any other line that we read
    )
    drawn, played, capped, over = answers(lines)
    assert (drawn, len(played), capped, over) == ("draw", 5, "draw", "none")
    assert not [line for line in lines if "error" in line]


def test_a_table_and_a_level_pick_a_removal_for_a_mill_that_they_would_not_close(ask):
    position = "position fen *******O/O@@@****/O*****@O w m s 4 0 4 0 0 0 1 moves c5-d5"
    for options in ([], ["--level", "novice"], ["--level", "easy"]):
        assert answers(ask(position, "go", options=options))[0][0] == "x"


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("make", [random_game, random_house_game])
def test_every_game_can_be_spelt_and_read_back(make, seed, tmp_path):
    position, random = bw.Position.start(make(seed, tmp_path)), Random(seed)
    for _ in range(60):
        if not (moves := position.legal_moves()):
            break
        for move in moves:
            assert spellings(position, move)
            for actions in filter(None, spellings(position, move)):
                step = Turn(position)
                for action in actions:
                    step = step.after(action)
                assert step == move
        position = position.play(random.choice(moves))


def test_two_men_are_taken_only_in_an_order_that_the_rules_allow(tmp_path):
    (rules := tmp_path / "double.toml").write_text(f'base = "{NINE}"\ndouble-mills = true')
    position = bw.Position.parse(rules, "W a4 a7 d1 g1 / b2 b4 b6 g7 / 5 5")
    after = position.play("a1xb2xg7")
    assert position_command([position, after]).endswith("moves a1 xg7 xb2")
    waiting = turn_in(position.game, "********/*****@@@/*@*OOOOO w p r 5 4 4 5 2 0 1")
    assert {waiting.position.play(move) for move in waiting.endings().values()} == {
        position.play(move) for move in position.legal_moves() if move.taken
    }


@pytest.mark.parametrize("game", ["six-mens-morris", "black-white-4x4", "teeko"])
def test_our_engine_is_perfect_under_our_referee(game, report_of):
    engine = "uci:" + shlex.join([*BW, "engine", game, "--protocol=uci"])
    ours = report_of("match", game, engine, "random", "--games=2", "--time=60")["players"][0]
    assert (ours["wins"], ours["value_kept"]) == (2, 1)
    exam = report_of("exam", game, engine, "--depth=2", "--positions=1", "--time=60")
    assert exam["right"] == exam["asked"] == 2


@pytest.fixture
def parrot(program, tmp_path, bw_here):
    def play(words, prefix="uci", options=()):
        command = shlex.join([program(PARROT), str(tmp_path / "log"), *words.split()])
        arguments = ["--games=1", "--opening-plies=0", "--tables", tmp_path, *options]
        status, output, errors = bw_here(
            "match", "lasker-morris", f"{prefix}:{command}", "novice", *arguments
        )
        return status, output + errors, (tmp_path / "log").read_text().splitlines()

    return play


@pytest.mark.parametrize("claim", ["draw", "none"])
def test_an_engine_is_given_the_rules_and_may_claim_an_end_that_is_none(claim, parrot):
    status, told, log = parrot(
        f"d2 {claim} a1 nonsense", "uci,SkillLevel=30,MoveTime=2", ["--time=30"]
    )
    assert status == 0
    assert log[:8] == [
        "uci",
        "setoption name PiecesCount value 10",
        "setoption name MoveTime value 10",
        "setoption name NMoveRule value 200",
        "setoption name SkillLevel value 30",
        "setoption name MoveTime value 2",
        "ucinewgame",
        "isready",
    ]
    assert log[8:10] == ["position startpos", "go movetime 10000"]
    assert log[10].startswith("position startpos moves d2 ")
    assert log[12].startswith("position fen ")
    assert re.search(r"answered '(a1|nonsense)': ", told)
    assert log[-1] == "quit"


def test_an_engine_that_is_silent_or_lacks_an_option(parrot):
    assert "gave no bestmove in 0.2 s" in parrot("", options=["--time=0.2"])[1]
    status, told, _ = parrot("", "uci,Skill=3")
    assert status == 2
    assert "never started: it has no option 'Skill'" in told


def test_an_engine_of_another_game_is_quoted(bw_here, tmp_path):
    engine = "uci:" + shlex.join([*BW, "engine", "lasker-morris", "--protocol=uci", "--no-table"])
    _, output, errors = bw_here("match", NINE, engine, "random", "--games=1", "--tables", tmp_path)
    assert "answered 'none': that is no move, but the game goes on" in output + errors
    assert "it said: error: this engine plays lasker-morris" in output + errors


def test_a_program_that_does_not_speak_it(program, bw_here):
    status, _, errors = bw_here("match", "teeko", f"uci:{program('input()')}", "random")
    assert status == 2
    assert "where uciok was due" in errors
    assert "NAME=VALUE" in bw_here("match", "teeko", "uci,Skill:true", "random")[2]
