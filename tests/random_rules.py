"""Seeded rules files for small games, between them using every option."""

import json
from random import Random

import bw

BOARDS = [(3, 3, 1), (3, 3, 2), (3, 3, 3), (3, 3, 4), (4, 3, 2), (2, 5, 3), (4, 4, 2), (7, 1, 2)]
PATTERNS = ["xx", "x.x", "xox", "xo/.x", "x./xx", "ox", "xx/oo", "x../.ox"]


def write_rules(path, **settings):
    lines = (f"{key.replace('_', '-')} = {json.dumps(value)}\n" for key, value in settings.items())
    path.write_text("".join(lines))
    return path


def random_game(seed, directory):
    random = Random(seed)
    while True:
        width, height, pieces = random.choice(BOARDS)
        path = write_rules(
            directory / f"random-{seed}.toml",
            width=width,
            height=height,
            pieces=pieces,
            steps=random.sample(["orthogonal", "king", "knight"], random.choice([1, 1, 2])),
            jumps=random.random() < 0.5,
            lines=random.choice([[], [2], [3], [3], [4]]),
            squares=random.choice([[], [], [2], [2, 3]]),
            patterns=random.sample(PATTERNS, random.choice([0, 0, 1, 2])),
            rotate_patterns=random.random() < 0.4,
            no_centre_opening=random.random() < 0.3,
            forbidden_openings=random.sample(range(1, 7), random.choice([0, 0, 2])),
            opponent_picks=[n for n in range(1, pieces + 1) if random.random() < 0.3],
            notation=random.choice(["grid", "numbers"]),
        )
        try:
            return bw.load_game(path)
        except bw.RulesError:
            continue
