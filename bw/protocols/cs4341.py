"""The protocol of the Lasker Morris referee of WPI's course CS 4341.

A player is told its colour, then each of its opponent's moves, and last `END`. A move is three
words: where the man comes from, where it goes, and the man that it takes.

    h1 d1 r0    blue, who begins, places on d1 and takes nothing
    a4 a7 g1    a man moves from a4 to a7, and takes the one on g1
"""

from collections.abc import Iterable, Iterator

from bw.core.game import Game, Side
from bw.core.position import Move, Position
from bw.engine.agent import Agent
from bw.engine.history import History
from bw.text.quoting import quoted
from bw.text.reading import blaming
from tablegen.errors import IllegalMoveError, InputError

COLOURS, HANDS = ("blue", "orange"), ("h1", "h2")
NOTHING, END = "r0", "END"
CAPTURE_CAP = 20  # that referee draws a game after so many plies with no capture


def require_suitable(game: Game) -> None:
    rules = game.rules
    if not rules.captures or game.style != "points":
        raise InputError(f"the cs4341 protocol is for lasker-morris and its kin, not {game.name}")
    if rules.double_mills or rules.blocked == "passes":
        raise InputError(f"the cs4341 protocol cannot spell {game.name}'s passes or double mills")


def spelt(position: Position, move: Move) -> str:
    assert move.target is not None
    name = position.game.notation.square_name
    source = HANDS[position.turn] if move.origin is None else name(move.origin)
    return f"{source} {name(move.target)} {name(move.taken[0]) if move.taken else NOTHING}"


def read_move(position: Position, text: str) -> Move:
    """Raises `IllegalMoveError` with the cause."""
    if len(words := text.split()) != 3:
        example = spelt(position, position.legal_moves()[0])
        raise IllegalMoveError(f"a move is three words, as in '{example}'")
    source, target, taken = words
    own_hand = HANDS[position.turn]
    if source in HANDS and source != own_hand:
        raise IllegalMoveError(f"{COLOURS[position.turn]}'s hand is {own_hand}, not {source}")
    way = target if source == own_hand else f"{source}-{target}"
    move = position.parse_move(way if taken == NOTHING else f"{way}x{taken}")
    # People may type a move in many ways, but that referee takes only this one.
    if spelt(position, move).split() != words:
        raise IllegalMoveError(f"that move is spelt '{spelt(position, move)}'")
    return move


def play(game: Game, agent: Agent, lines: Iterable[str]) -> Iterator[str]:
    """Gives each of our moves in one game. After a bad line the board is unknown, so it stops."""
    history = History([Position.start(game)], capture_cap=CAPTURE_CAP)
    side: Side | None = None
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(END):
            return
        if not line:
            continue
        with blaming(f"line {number}, {quoted(line)}"):
            if side is None:
                side = _side_called(line)
            elif history.position.result():
                raise IllegalMoveError("the game is over")
            else:
                history.advance(history.position.play(read_move(history.position, line)))
        position = history.position
        if position.turn == side and not position.result():
            if history.plies_to_capture() <= 0:
                # Either the game is over and nobody will read the answer, or it has a longer cap.
                history.capture_cap = None
            move = agent.choose(history).move
            history.advance(position.play(move))
            yield spelt(position, move)


def _side_called(colour: str) -> Side:
    if colour not in COLOURS:
        raise InputError(f"the first line is our colour, {' or '.join(COLOURS)}")
    return Side(COLOURS.index(colour))
