"""A small game of each kind, for checking what puzzles claim."""

import bw

KINDS = {
    "drops-and-steps": 'base = "teeko"\nwidth = 4\nheight = 4',
    "jumps-and-flips": 'base = "black-white-4x4"',
    "slides": "width = 4\nheight = 4\npieces = 3\nlines = 3\nslides = true",
    "picked-drops": 'base = "teeko"\nwidth = 4\nheight = 4\nopponent-picks = [1, 2]',
    "fills": 'base = "tic-tac-toe"',
    "fills-with-picked-drops": 'base = "tic-tac-toe"\nopponent-picks = [2, 3]',
    "uncovers": 'base = "teeko-corners"\nwidth = 4\nheight = 3',
    "blocks": 'base = "pong-hau-ki"',
    "captures": 'base = "six-mens-morris"',
    "flies": 'base = "six-mens-morris"\npieces = 4\nflying = true',
}
WIN_LENGTHS = (1, 3, 5, 7, 9, 11, 15)  # those that the page offers


def built(kind, directory):
    """Writes the kind's rules file and its table, and opens that."""
    path = directory / f"{kind}.toml"
    path.write_text(KINDS[kind])
    bw.build_table(path, directory)
    return bw.open_tablebase(path, directory)


def choices(tablebase, position):
    """Each legal move's value to the side that picks it, found from the position after it."""
    values = {}
    for move in position.legal_moves():
        after = position.play(move)
        if result := after.result():
            winner, plies = result.winner, 0
        else:
            value = tablebase.probe(after)
            winners = {"win": after.turn, "loss": after.turn.opponent, "draw": None}
            winner, plies = winners[value.outcome], value.plies
        outcome = "win" if winner == position.chooser else "loss"
        values[move] = ("draw", None) if winner is None else (outcome, plies + 1)
    return values


def quickest_win(values):
    return min((plies for outcome, plies in values.values() if outcome == "win"), default=None)
