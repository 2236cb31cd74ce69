"""Seeded rules files for small games, between them using every option."""

import json
from contextlib import suppress
from random import Random

import bw

BOARDS = [(3, 3, 1), (3, 3, 2), (3, 3, 3), (3, 3, 4), (4, 3, 2), (2, 5, 3), (4, 4, 2), (7, 1, 2)]
PATTERNS = ["xx", "x.x", "xox", "xo/.x", "x./xx", "ox", "xx/oo", "x../.ox"]


def write_rules(path, **settings):
    lines = (f"{key.replace('_', '-')} = {json.dumps(value)}\n" for key, value in settings.items())
    path.write_text("".join(lines))
    return path


def random_game(seed, directory):
    """With the keys for plain rectangles."""

    def settings(random):
        width, height, pieces = random.choice(BOARDS)
        return {
            "width": width,
            "height": height,
            "pieces": pieces,
            "steps": random.sample(["orthogonal", "king", "knight"], random.choice([1, 1, 2])),
            "jumps": random.random() < 0.5,
            "lines": random.choice([[], [2], [3], [3], [4]]),
            "squares": random.choice([[], [], [2], [2, 3]]),
            "patterns": random.sample(PATTERNS, random.choice([0, 0, 1, 2])),
            "rotate_patterns": random.random() < 0.4,
            "no_centre_opening": random.random() < 0.3,
            "forbidden_openings": random.sample(range(1, 7), random.choice([0, 0, 2])),
            "opponent_picks": [n for n in range(1, pieces + 1) if random.random() < 0.3],
            "notation": random.choice(["grid", "numbers"]),
        }

    return _first_valid(seed, directory, settings)


def random_board_game(seed, directory):
    """With the keys for other boards and moves."""

    def settings(random):
        keys, points = _random_board(random, [(3, 3), (3, 3), (4, 2), (3, 2)])
        listed = [" ".join(random.sample(points, random.randint(2, 3))) for _ in range(3)]
        keys["lines"] = random.choice([[2], [3], [3], listed, "none"])
        keys["opponent_picks"] = random.choice([[], [], [], [2]])
        if random.random() < 0.08:
            return keys | {"pieces": (len(points) + 1) // 2, "full_board": "draw"}
        keys["pieces"] = pieces = random.randint(2, 3)
        keys["steps"] = random.choice([[], ["diagonal"], ["orthogonal"], ["king"], ["anywhere"]])
        if not keys["steps"] or random.random() < 0.2:
            keys["paths"] = _random_paths(random, points)
        if random.random() < 0.3 and 2 * pieces < len(points):
            men = random.sample(points, 2 * pieces)
            keys["start"] = f"W {' '.join(men[:pieces])} / {' '.join(men[pieces:])}"
            keys["notation"] = "points"
        jumps = random.random() < 0.4
        flips = not jumps or random.random() < 0.5
        return keys | {"slides": random.random() < 0.3, "jumps": jumps, "flips": flips}

    return _first_valid(seed, directory, settings)


def random_morris(seed, directory):
    """With captures, and no house rule."""

    def settings(random):
        keys, points = _random_board(random, [(3, 3), (3, 3), (4, 2)])
        listed = [" ".join(random.sample(points, random.randint(2, 3))) for _ in range(4)]
        return keys | {
            "pieces": random.choice([3, 4, 4, 4]),
            "steps": random.choice([[], ["orthogonal"], ["king"], ["anywhere"]]),
            "paths": _random_paths(random, points),
            "lines": random.choice([[2], [3], listed]),
            "captures": True,
            "flying": random.random() < 0.5,
            "take_from_mills": random.random() < 0.3,
            "forbidden_openings": random.choice([[], [1, 2]]),
        }

    return _first_valid(seed, directory, settings, lambda game: not game.rules.can_fill_board)


def random_house_rules(seed, directory):
    """With any of the house rules of Morris. Gives the game and its keys."""
    keys = {}

    def settings(random):
        board, points = _random_board(random, [(3, 3), (4, 2), (4, 2), (3, 2)])
        place_or_move = random.random() < 0.4
        counts = [3, 4, 4] if place_or_move or len(points) > 8 else [3, 4, 4, 5]
        listed = [" ".join(random.sample(points, random.randint(2, 3))) for _ in range(5)]
        keys.clear()
        keys.update(
            board,
            pieces=random.choice([max(counts), random.choices(counts, k=2)]),
            steps=random.choice([[], [], ["orthogonal"], ["king"]]),
            paths=_random_paths(random, points),
            lines=random.choice([[2], [3], listed, listed]),
            captures=True,
            place_or_move=place_or_move,
            double_mills=random.random() < 0.5,
            flying=random.choice([False, False, True, 4]),
            take_from_mills=random.choice([False, True, "never"]),
            blocked=random.choice(["loses", "draws", "passes"]),
            full_board=random.choice(["loses", "draw"]),
            forbidden_openings=random.choice([[], [], [1, 2]]),
        )
        return keys

    return _first_valid(seed, directory, settings), keys


def random_house_game(seed, directory):
    return random_house_rules(seed, directory)[0]


def _first_valid(seed, directory, make_settings, is_wanted=bool):
    random = Random(seed)
    while True:
        path = write_rules(directory / f"random-{seed}.toml", **make_settings(random))
        with suppress(bw.RulesError):
            if is_wanted(game := bw.load_game(path)):
                return game


def _random_board(random, sizes):
    """The keys of a board, and the names of its points."""
    width, height = random.choice(sizes)
    names = [f"{'abcd'[x]}{y + 1}" for x in range(width) for y in range(height)]
    holes = random.sample(names, random.choice([0, 0, 1, 2]))
    points = [name for name in names if name not in holes]
    if random.random() < 0.3:
        return {"points": points}, points
    return {"width": width, "height": height, "holes": holes}, points


def _random_paths(random, points):
    paths = [random.sample(points, random.randint(2, 4)) for _ in range(random.randint(2, 5))]
    return ["-".join(path + path[:1] * (len(path) > 2 and random.random() < 0.3)) for path in paths]
