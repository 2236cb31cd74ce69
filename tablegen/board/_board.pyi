from tablegen.board.rules import Rules, State

class Ply:
    origin: int | None
    target: int
    jumped: int | None
    captured: int | None
    state: State

class Board:
    def __init__(self, rules: Rules) -> None: ...
    def holds_shape(self, mine: int, occupied: int) -> bool: ...
    def in_mills(self, men: int) -> int: ...
    def moves(self, mover: int, other: int, in_hand: int) -> list[Ply]: ...
