from random import Random

import pytest
from game_oracle import DRAW, SMALL_GAMES, move_values, record_of, table_of, wandering_game

import bw
from bw import Position, Side
from bw.engine.agent import LEVELS, Agent
from bw.engine.history import History
from bw.engine.levels import level_named, skill_of
from bw.engine.opponents import semi_random_move
from bw.engine.search import SearchOptions
from bw.records.hints import hint
from bw.records.record import GameRecord
from bw.records.review import Review

MORRIS = "six-mens-morris"


@pytest.fixture(scope="module", params=["teeko", MORRIS])
def tablebase(request):
    bw.build_table(request.param)
    return bw.open_tablebase(request.param)


def play_out(game, agent, opponent, side):
    """`opponent` is an agent, or a seeded generator for the semi-random player."""
    record = GameRecord(Position.start(game))
    while not record.result():
        player = agent if record.position.chooser == side else opponent
        if isinstance(player, Random):
            record.push(semi_random_move(record.position, player))
        else:
            record.push(player.choose(record).move)
    return record


@pytest.mark.parametrize(
    "game",
    ["teeko", "black-white-4x4", "teeko-advanced-one-move-standard", "teeko-diamond", MORRIS],
)
def test_the_default_agent_always_makes_a_best_move(game):
    bw.build_table(game)
    tablebase = bw.open_tablebase(game)
    for seed in range(10):
        side = Side(seed % 2)
        record = play_out(game, Agent(tablebase.game, tablebase, seed=seed), Random(seed), side)
        own = [grade for grade in Review(tablebase, record).grades if grade.side == side]
        assert own
        assert all(grade.move in grade.best_moves for grade in own)


@pytest.mark.parametrize("table", ["movement-only", "none"])
def test_search_plays_where_no_table_does(table, movement_only_tables):
    game = bw.load_game("teeko")
    tablebase = bw.open_tablebase(game, movement_only_tables) if table != "none" else None
    for seed in range(4):
        agent = Agent(game, tablebase, search=SearchOptions(depth=6), seed=seed)
        assert play_out(game, agent, Random(seed), Side(seed % 2)).result().winner == seed % 2
    moving = Position.parse(game, "R 3 8 13 24 2 4 5 10")
    assert agent.choose(History([Position.start(game)])).source == "search"
    assert agent.choose(History([moving])).source == ("table" if tablebase else "search")


@pytest.mark.parametrize("name", [MORRIS, "nine-mens-morris"])
def test_search_alone_wins_at_morris(name):
    game = bw.load_game(name)
    for seed in range(4):
        agent = Agent(game, search=SearchOptions(depth=5), seed=seed)
        assert play_out(game, agent, Random(seed), Side(seed % 2)).result().winner == seed % 2


def test_traps_catch_a_searching_opponent(teeko):
    for seed in range(6):
        opponent = Agent(teeko.game, search=SearchOptions(depth=4), seed=seed)
        record = play_out("teeko", Agent(teeko.game, teeko, seed=seed), opponent, Side(seed % 2))
        assert record.result().winner == seed % 2


def test_the_player_and_a_hint_avoid_repetition_while_another_move_draws(tablebase):
    for position in tablebase.sample(30, outcome="draw", phase="movement", seed=1):
        *met, new = [move for move, value in tablebase.moves(position) if value == DRAW]
        earlier = [position.play(move) for move in met]
        agent = Agent(tablebase.game, tablebase, seconds=0.02)
        assert agent.choose(History([*earlier, position])).move == new
        record = GameRecord(position)
        record.positions[:0] = earlier
        assert hint(record, tablebase).move == new


def test_a_seed_repeats_a_game_and_seeds_vary(tablebase):
    def moves(seed):
        agent = Agent(tablebase.game, tablebase, seed=seed)
        return tuple(play_out(tablebase.game, agent, Random(0), Side.FIRST).moves)

    assert moves(1) == moves(1)
    assert len(set(map(moves, range(8)))) > 2


@pytest.mark.parametrize("level", ["beginner", "hard", "perfect"])
def test_only_advanced_teeko_opens_in_the_centre(level):
    def openings(game):
        tablebase = bw.open_tablebase(game)
        agents = (Agent(tablebase.game, tablebase, level, seed=seed) for seed in range(6))
        return {str(agent.choose(History([Position.start(game)])).move) for agent in agents}

    assert "0 13" not in openings("teeko")
    assert openings("teeko-advanced") == {"0 13"}


@pytest.mark.parametrize("level", ["novice-3", "beginner", "medium"])
def test_a_weak_level_errs_only_beyond_its_sight(tablebase, level):
    agent, errors = Agent(tablebase.game, tablebase, level, seed=0), 0
    for position in tablebase.sample(400, outcome="draw", seed=2):
        choice = agent.choose(History([position]))
        if plies := dict(tablebase.moves(position))[choice.move].plies:
            assert plies > choice.depth >= int(skill_of(level_named(level), position.game).sight)
            errors += 1
    assert errors


@pytest.mark.parametrize("name", ["teeko", "black-white"])
def test_novice_is_an_even_match_for_semi_random(name):
    game, points = bw.load_game(name), 0
    for seed in range(60):
        side, agent = Side(seed % 2), Agent(game, None, "novice", seed=seed)
        winner = play_out(game, agent, Random(-seed - 1), side).result().winner
        points += 0.5 if winner is None else winner == side
    assert 0.3 <= points / 60 <= 0.7


def test_a_novice_takes_a_man_when_it_can():
    position = Position.parse("nine-mens-morris", "W a1 d1 / b4 f6 / 7 7")
    agent = Agent(position.game, None, "novice", seed=0)
    assert {str(agent.choose(History([position])).move) for _ in range(20)} <= {"g1xb4", "g1xf6"}


def test_each_step_overlooks_fewer_threats_and_none_misses_a_win():
    threatened = Position.parse("teeko", "R 7 8 12 0 1 2 0 0")
    won = Position.parse("teeko", "B 7 8 12 0 1 2 3 0")
    oversights = []
    for level in LEVELS[: LEVELS.index("novice-3") + 1]:
        agent = Agent(won.game, None, level, seed=0)
        oversights.append(
            sum(str(agent.choose(History([threatened])).move) != "0 13" for _ in range(200))
        )
        assert {str(agent.choose(History([won])).move) for _ in range(10)} == {"0 13"}
    assert oversights == sorted(set(oversights), reverse=True)
    assert oversights[0] > 100 > oversights[1] > 30


@pytest.mark.parametrize("game", SMALL_GAMES)
def test_the_perfect_player_is_perfect_whatever_has_gone_before(game, tmp_path):
    tablebase, random = table_of(game, tmp_path), Random(1)
    agent = Agent(tablebase.game, tablebase, seed=1, seconds=1)
    for _ in range(4):
        record = wandering_game(tablebase, random)
        for ply, position in enumerate(record.positions[:-1]):
            values = move_values(tablebase, record.positions[: ply + 1], record.ply_cap)
            if tablebase.probe(position) != DRAW:
                choice = agent.choose(record.history(ply))
                assert values[choice.move] == choice.value == max(values.values())


@pytest.mark.parametrize("has_table", [True, False])
def test_it_avoids_a_repetition_when_winning_and_claims_one_when_lost(teeko, has_table):
    won = record_of("teeko", "R 2 13 15 25 4 5 10 21", "4 3, 13 12, 3 4, 12 13, 4 3, 13 12, 3 4")
    lost = record_of("teeko", "B 3 8 13 24 2 4 5 9", "24 25, 9 10, 25 24, 10 9, 24 25, 9 10, 25 24")
    for seed in range(4):
        agent = Agent(teeko.game, teeko if has_table else None, seed=seed, seconds=0.2)
        assert str(agent.choose(won).move) != "12 13"
        assert str(agent.choose(lost).move) == "10 9"


def test_it_opens_where_it_was_asked_not_to_if_nothing_else_wins(tmp_path):
    rules = tmp_path / "shy.toml"
    rules.write_text('base = "three-mens-morris"\navoid-openings = "b2"')
    bw.build_table(rules, tmp_path)
    tablebase = bw.open_tablebase(rules, tmp_path)
    start = History([bw.Position.start(rules)])
    assert str(Agent(tablebase.game, tablebase).choose(start).move) == "b2"
