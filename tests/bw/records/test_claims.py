"""Reads each sentence of advice as a learner would, and checks it against the game solved again.

A sentence that is not understood here fails, so new wording needs a new check.
"""

import re
from collections import Counter
from random import Random

import pytest
from game_oracle import (
    DRAW,
    SMALL_GAMES,
    can_solve_again,
    game_so_far,
    move_values,
    record_of,
    seen_by,
    table_of,
    wandering_game,
)

import bw
from bw import Outcome, Position, Reason, Value
from bw.records import hints
from bw.records.coach import Verdict, coach
from bw.records.review import Review

# In these the games do not repeat a position, so the table and the cap are the whole truth.
LARGE = ["teeko", "teeko-alternate", "teeko-diamond", "black-white-4x4", "six-mens-morris"]

MOVE = r"(?:(?:a |The )?drop on )?([0-9a-g][0-9a-gxNESW -]*?)"
VALUE = r"(draw|(?:win|loss) in \d+)"
WHEN = r"(at once|in \d+ pl\w+)"
WIN_NOW = Value(Outcome.WIN, 1)
checks, checked = {}, Counter()


def claim(pattern):
    return lambda check: checks.setdefault(pattern, check)


def check_all(words, scene):
    for sentence in filter(None, re.split(r"(?<=\.) (?=[A-Z0-9a-g])", words)):
        known = [(each, found) for each in checks if (found := re.fullmatch(each, sentence))]
        assert len(known) == 1, f"{sentence!r} fits {len(known)} checks"
        pattern, found = known[0]
        assert checks[pattern](scene, *found.groups()), (sentence, scene.record.positions)
        checked[pattern] += 1


class Scene:
    """A game, and the move that is being talked about."""

    def __init__(self, tablebase, record, move):
        self.tablebase, self.record, self.move = tablebase, record, move
        self.position = position = record.position
        self.after = position.play(move)
        self.values = self.values_after()
        self.value, self.best = self.values[move], max(self.values.values())
        self.by_table = {
            each: seen_by(position.chooser, position, value)
            for each, value in tablebase.moves(position)
        }
        self.opponent = position.game.players[position.chooser.opponent]
        self.repeats = record.positions.count(self.after) == 2

    def values_after(self, *positions):
        return move_values(
            self.tablebase, [*self.record.positions, *positions], self.record.ply_cap
        )

    def count(self, outcome):
        return sum(value.outcome == outcome for value in self.values.values())

    def named(self, text):
        return self.position.parse_move(text)


def win(when):
    return Value(Outcome.WIN, int(re.sub(r"\D", "", when) or 1))


@claim(rf"Try {MOVE}\.")
def _(scene, move):
    return scene.named(move) == scene.move and (scene.is_guess or scene.value == scene.best)


@claim(rf"It wins {WHEN}\.")
def _(scene, when):
    return scene.value == win(when)


@claim(r"No other move wins\.")
def _(scene):
    return scene.count("win") == 1


@claim(r"Every move loses to best play; none holds out longer than its (\d+) pl\w+\.")
def _(scene, plies):
    return scene.value == scene.best == Value(Outcome.LOSS, int(plies))


@claim(r"(It wins|Every move loses to best play,) within (\d+) pl\w+\.")
def _(scene, words, plies):
    value = scene.value if words == "It wins" else scene.best
    outcome = Outcome.WIN if words == "It wins" else Outcome.LOSS
    return value.outcome is outcome and value.plies <= int(plies)


@claim(r"It is (?:the only move that holds|one of (\d+) moves that hold) the draw\.")
def _(scene, count):
    return scene.best == DRAW and scene.count("draw") == int(count or 1)


@claim(r"Every move holds the draw\.")
def _(scene):
    return scene.count("draw") == len(scene.values)


@claim(r"After it, (\d+) of (\w+)'s (\d+) repl\w+ would lose\.")
def _(scene, losing, player, legal):
    replies = [value.outcome for value in scene.values_after(scene.after).values()]
    chooser = scene.position.game.players[scene.after.chooser]
    return (replies.count("loss"), chooser, len(replies)) == (int(losing), player, int(legal))


@claim(rf"It stops (\w+)'s threat of {MOVE}, which would win {WHEN}\.")
def _(scene, player, move, when):
    now = scene.position
    passed = Position.from_masks(now.game, now.other, now.mover, now.turn.opponent, now.in_hand)
    probed = dict(scene.tablebase.moves(passed))[passed.parse_move(move)]
    is_in_time = probed.plies <= scene.record.plies_left
    return (player, probed, scene.value) == (scene.opponent, win(when), DRAW) and is_in_time


@claim(rf"After (any other|\d+ of the others), (\w+) wins at once with {MOVE}\.")
def _(scene, others, player, reply):
    count = 0
    for after in map(scene.position.play, scene.values):
        for each in after.legal_moves() if after.chooser != scene.position.chooser else ():
            if after.game.notation.as_said(each) == reply.removeprefix("0 "):
                count += scene.values_after(after)[each] == WIN_NOW
    said = len(scene.values) - 1 if others == "any other" else int(others.split()[0])
    return (player, count) == (scene.opponent, said)


def is_obstacle(scene, value, obstacle):
    return (value.plies > scene.record.plies_left) == ("cap" in obstacle)


@claim(rf"No move wins: the table's {VALUE} (comes after the ply cap|runs into a repetition)\.")
def _(scene, value, obstacle):
    quickest = max(scene.by_table.values())
    return scene.best == DRAW and str(quickest) == value and is_obstacle(scene, quickest, obstacle)


@claim(rf"The table's {VALUE} (comes after the ply cap|runs into a repetition)\.")
def _(scene, value, obstacle):
    own = scene.by_table[scene.move]
    return scene.value == DRAW and str(own) == value and is_obstacle(scene, own, obstacle)


@claim(rf"Its {VALUE} would come after the ply cap\.")
def _(scene, value):
    own = scene.by_table[scene.move]
    return (
        scene.value == scene.best == DRAW
        and int(value.split()[-1]) > scene.record.plies_left
        and (str(own) == value or scene.record.has_repeated)
    )


@claim(r"It draws at once by repetition\.|The game is drawn by repetition: .*")
def _(scene):
    return scene.repeats


@claim(r"The game is drawn (by the ply cap of \d+|with the board full)\.")
def _(scene, how):
    if "full" in how:
        return scene.after.result().reason is Reason.FULL_BOARD
    return scene.record.plies_left == 1 and how.endswith(f" {scene.record.ply_cap}")


@claim(r"It can hold out until the ply cap\.")
def _(scene):
    return scene.value == DRAW and scene.by_table[scene.move].plies > scene.record.plies_left


@claim(r"(\w+)'s quickest win would then run into a repetition\.")
def _(scene, player):
    own = scene.by_table[scene.move]
    is_saved = own.outcome == "loss" and scene.value == DRAW
    return player == scene.opponent and is_saved and own.plies <= scene.record.plies_left


@claim(r"It looks best \d+ pl\w+ ahead; only a table could be sure\.")
def _(scene):
    return scene.is_guess


@claim(rf"{MOVE} turns a {VALUE} into a {VALUE}\.")
def _(scene, move, before, after):
    return (scene.named(move), before, after) == (scene.move, str(scene.best), str(scene.value))


@claim(rf"{MOVE} still wins, in (\d+) plies, but {MOVE} would have won at once\.")
def _(scene, move, plies, quicker):
    said = scene.values[scene.named(move)], scene.values[scene.named(quicker)]
    return scene.named(move) == scene.move and said == (win(plies), WIN_NOW)


@claim(rf"(\w+) holds the draw with {MOVE}\.")
def _(scene, player, reply):
    value = scene.values_after(scene.after)[scene.after.parse_move(reply)]
    return (player, value) == (scene.position.game.players[scene.after.chooser], DRAW)


@claim(r"It gives (\w+) the game at once\.")
def _(scene, player):
    return (player, scene.value) == (scene.opponent, Value(Outcome.LOSS, 1))


@claim(r"(\w+) wins by (?:a drop on |drops on )?(.*?)( and so on)?\.")
def _(scene, player, line, goes_on):
    positions = [scene.after]
    for text in re.split(", (?:then )?", line):
        move = positions[-1].parse_move(text)
        if can_solve_again(scene.position.game.rules):
            values = scene.values_after(*positions)
        else:
            # The line may pass an earlier position, but a winner who hurries never returns to it.
            values = move_values(scene.tablebase, positions[-1:], scene.record.ply_cap)
        assert values[move] == max(values.values())
        positions.append(positions[-1].play(move))
    is_whole = len(positions) == scene.value.plies
    return player == scene.opponent and scene.value.outcome == "loss" and is_whole != bool(goes_on)


def check_review(review, record, scenes):
    told = [(each.before, each.after, set(each.best_moves)) for each in review.grades]
    assert told == [
        (each.best, each.value, {move for move in each.values if each.values[move] == each.best})
        for each in scenes
    ]
    erring = [n for n, each in enumerate(scenes, 1) if each.value.outcome != each.best.outcome]
    headline, result, players = review.headline, record.result(), record.game.players
    if found := re.search(r"ply (\d+), (?:in .*\. )?(\w+)'s (.*) turned (.*)", headline):
        scene = scenes[erring[-1] - 1]
        assert (int(found[1]), found[2]) == (erring[-1], players[scene.position.chooser])
        check_all(f"{found[3]} turns {found[4]}", scene)
    if headline.startswith("Deciding move"):
        assert result.winner == scene.position.chooser.opponent
        assert f"in {scene.position}. " in headline
    elif found := re.search(r"changed (\d+) time", headline):
        assert int(found[1]) == len(erring)
        assert ("not decided yet" in headline) == (result is None)
    elif found := re.search(
        r"ended by (.*) while (?:(\w+) had a win in (\d+)|.* a draw)", headline
    ):
        cap = 10**6 if result.reason is Reason.PLY_CAP else record.ply_cap
        value = max(move_values(scenes[0].tablebase, record.positions, cap).values())
        leader = record.position.chooser if value > DRAW else record.position.chooser.opponent
        truth = (None, None) if value == DRAW else (players[leader], str(value.plies))
        assert found.groups() == (result.reason, *truth)
    else:
        assert (headline, erring) == ("No move changed the outcome.", [])


def check_game(tablebase, record, random):
    name, scenes = random.choice([str, record.game.notation.as_said]), []
    for ply, move in enumerate(record.moves):
        before = game_so_far(record, ply)
        for table in (tablebase, None):
            hint = hints.hint(before, table, name)
            scene = Scene(tablebase, before, hint.move)
            scene.is_guess = hint.value is None and table is None
            check_all(hint.words, scene)
            assert hint.value == (None if scene.is_guess else scene.value)
        scenes.append(scene := Scene(tablebase, before, move))
        said = coach(game_so_far(record, ply + 1), tablebase, name)
        assert isinstance(said, Verdict) == (scene.value.outcome != scene.best.outcome)
        if isinstance(said, Verdict):
            check_all(f"{said.headline} {said.punishment}", scene)
        else:
            assert bool(said) == (scene.value < scene.best == WIN_NOW)
            check_all(said, scene)
    check_review(Review(tablebase, record, name), record, scenes)
    unfinished = game_so_far(record, max(len(record.moves) // 2, 1))
    if not unfinished.result():
        if random.random() < 0.7:
            unfinished.forfeit(random.choice(list(bw.Side)), Reason.RESIGNATION)
        check_review(Review(tablebase, unfinished), unfinished, scenes[: len(unfinished.moves)])


def test_every_claim_is_true(tmp_path, monkeypatch):
    """One test for all games, so that it can also show that no check has gone unused."""
    monkeypatch.setattr(hints, "HINT_LIMIT", bw.Limit(nodes=3000, best_only=True))
    for game in (*SMALL_GAMES, *LARGE):
        tablebase, random = table_of(game, tmp_path), Random(1)
        for _ in range(6):
            check_game(tablebase, wandering_game(tablebase, random, game not in LARGE), random)
    # Chance seldom gives a lost side a move after which the only win repeats a position.
    moves = "b2-c1, a3-b3, c1-b2, b3-a3, b2-c1, a3-b3, c1-b2"
    escape = record_of("three-mens-morris", "B a1 a3 c3 / b1 b2 c2", moves)
    check_game(bw.open_tablebase(escape.game), escape, random)
    # Nor does it often uncover the opponent's shape in a position that was not lost.
    tablebase = table_of("uncovers", tmp_path)
    for position in tablebase.sample(300, finished=False, phase="movement", seed=1):
        worst, value = tablebase.moves(position)[-1]
        if value == Value("loss", 1) and tablebase.probe(position) >= DRAW:
            check_game(tablebase, record_of(tablebase.game, str(position), worst.text), random)
    assert set(checks) == set(checked)


@pytest.mark.full
def test_every_claim_is_true_of_black_and_white(monkeypatch):
    monkeypatch.setattr(hints, "HINT_LIMIT", bw.Limit(nodes=3000, best_only=True))
    bw.build_table("black-white")
    tablebase, random = bw.open_tablebase("black-white"), Random(1)
    for _ in range(60):
        check_game(tablebase, wandering_game(tablebase, random, repeats=False), random)
