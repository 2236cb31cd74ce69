"""Says what is wrong with a position or a move, in a player's words."""

from bw.core.game import Game, Side, in_turn
from bw.notation.base import MoveRequest, men_in
from bw.notation.grid import DIRECTION_NAMES
from tablegen.board._board import Fault
from tablegen.board.moves import move_table
from tablegen.board.rules import Hands, State, squares_of


def explain_invalid_position(game: Game, turn: Side, state: State) -> str | None:
    """None if there is nothing wrong. The board is the judge, and this puts its faults in words."""
    fault = game.board.fault(*state)
    if fault is None and turn in game.rules.turns_in(state):
        return ended_earlier(game, turn) if game.board.ended_earlier(state[0], state[1]) else None
    if fault is Fault.OFF_THE_BOARD:
        return "a piece is off the board"
    if fault is Fault.SHARED_SQUARE:
        shared = (state[0] & state[1]).bit_length() - 1
        return f"two pieces are on square {game.notation.square_name(shared)}"
    if game.rules.captures:
        return _explain_men(game, turn, state, fault)
    return _explain_counts(game, turn, state)


def _explain_counts(game: Game, turn: Side, state: State) -> str:
    """Without captures, the men on the board tell the hands and the turn."""
    rules, in_hand = game.rules, sum(state[2:])
    firsts, seconds = (mask.bit_count() for mask in in_turn(turn, state[:2]))
    lead, on_board = firsts - seconds, firsts + seconds
    word = game.notation.piece_word if firsts == 1 else game.notation.pieces_word
    counts = f"{game.players[0]} has {firsts} {word} and {game.players[1]} has {seconds}"
    if on_board > rules.full:
        return f"{counts}, but the game has only {rules.full} in all"
    if in_hand != rules.full - on_board:
        return f"{on_board} on the board leave {rules.full - on_board} in hand, not {in_hand}"
    if rules.start:
        return f"{counts}, but each side has {rules.pieces} from the start"
    if lead in (0, 1):
        return f"{counts}, so it is {game.players[lead]}'s turn to place"
    return f"{counts}, but they are placed in turn, {game.players[0]} first"


def _explain_men(game: Game, turn: Side, state: State, fault: Fault | None) -> str:
    players, hands, most = game.players, in_turn(turn, state[2:]), game.rules.pieces_each
    men = [mask.bit_count() for mask in in_turn(turn, state[:2])]

    def has(side: Side) -> str:
        in_hand = f" and {hands[side]} in hand" if hands[side] else ""
        return f"{players[side]} has {men[side]} on the board{in_hand}"

    # Hands that do not fit the turn may have been swapped, so the sides' totals mean nothing.
    if turn not in game.rules.turns.get(state[2:], ()):
        return _explain_hands(game, turn, hands)
    sides = turn.opponent, turn
    richer = max(sides, key=lambda side: men[side] + hands[side] - most[side])
    if men[richer] + hands[richer] > most[richer]:
        whose = "it" if game.rules.handicap else "a side"
        return f"{has(richer)}, but {whose} has only {most[richer]} men"
    if fault is Fault.LAST_DROP_MISSING:
        return f"{players[turn.opponent]} has just placed a man, but has none on the board"
    return f"{has(min(sides, key=lambda side: men[side] + hands[side]))}: that game ended earlier"


def _explain_hands(game: Game, turn: Side, hands: Hands) -> str:
    rules, players, given = game.rules, game.players, f"not {hands[0]} and {hands[1]}"
    if sum(hands) > rules.most_in_hand:
        return f"the hands hold 0 to {rules.most_in_hand} men between them, not {sum(hands)}"
    if rules.place_or_move:
        return f"the hands hold at most {' and '.join(map(str, rules.first_hands))} men, {given}"
    if rules.handicap:
        pairs = [in_turn(turn, pair) for pair, turns in rules.turns.items() if turn in turns]
        listed = ", ".join(f"{first} {second}" for first, second in pairs)
        return f"on {players[turn]}'s turn the hands are one of {listed}; {given}"
    shares = "the hands are equal", f"{players[1]} has one more in hand than {players[0]}"
    return f"with {players[turn]} to place {shares[turn]}, {given}"


def explain_total(game: Game) -> str:
    return f"in {game.name} the men in hand do not tell how many each side has"


def ended_earlier(game: Game, turn: Side) -> str:
    player = game.players[turn]
    return f"{player} is to move but already holds a winning shape: that game ended earlier"


class MoveFault:
    """Why a move that is not among the legal ones is not."""

    def __init__(self, game: Game, turn: Side, state: State) -> None:
        self._game, self._turn, self._state = game, turn, state
        self._mover, self._other, self._mover_hand, _ = state
        self._name, self._player = game.notation.square_name, game.players[turn]
        self._word, self._words = game.notation.piece_word, game.notation.pieces_word

    def explain(self, request: MoveRequest) -> str:
        notation, (origin, target, direction, captured) = self._game.notation, request
        children = self._game.board.moves(*self._state)
        if origin is None and target is None:
            return self._pass()
        if children[0].target is None:
            return f"{self._player} has no move, and must pass"
        alike = [each for each in children if (each.origin, each.target) == (origin, target)]
        if alike and target is not None:
            move = notation.format_move(origin, target, None)
            closes_mill = bool(self._game.rules.mills_through(target, alike[0].state[1]))
            takings = [men_in(each.captured) for each in alike]
            return self._removal(move, takings, men_in(captured), closes_mill)
        if self._mover_hand and not (self._game.rules.place_or_move and origin is not None):
            return self._drop(origin, target)
        if origin is None and self._state[3]:
            advice = f"move one, as in {notation.example_move}"
            return f"{self._player} has no {self._words} in hand: {advice}"
        if origin is None:
            return f"all the {self._words} are down: move one, as in {notation.example_move}"
        if not self._is_taken(origin):
            return f"no {self._word} on {self._name(origin)}"
        if self._other >> origin & 1:
            return f"that is {self._occupant(origin)}, and {self._player} is to move"
        return self._towards(origin, direction) if target is None else self._to(origin, target)

    def _is_taken(self, square: int) -> bool:
        return bool((self._mover | self._other) >> square & 1)

    def _occupant(self, square: int) -> str:
        owner = self._turn if self._mover >> square & 1 else self._turn.opponent
        return f"{self._game.players[owner]}'s {self._word} on {self._name(square)}"

    def _blocked(self, square: int) -> str:
        return f"blocked by {self._occupant(square)}"

    def _drop(self, origin: int | None, target: int | None) -> str:
        notation = self._game.notation
        if origin is not None or target is None:
            advice = f"give one {notation.square_word}, as in {notation.example_drop}"
            return f"{self._words} are still being placed: {advice}"
        if self._is_taken(target):
            return f"that {notation.square_word} is taken by {self._occupant(target)}"
        return f"this game forbids opening on {self._name(target)}"

    def _pass(self) -> str:
        if self._game.rules.blocked == "passes":
            return f"{self._player} has a move, and may pass only when it has none"
        return "this game has no passing"

    def _removal(
        self, move: str, takings: list[tuple[int, ...]], named: tuple[int, ...], closes_mill: bool
    ) -> str:
        """`takings` are what the move can take, and `named` is what it was asked to."""
        names_of, enemy = self._game.notation.names_of, self._game.players[self._turn.opponent]
        if not takings[0]:
            if closes_mill:
                return f"{enemy} has no man that can be taken, so {move} takes nothing"
            lacks = "closes no mill" if self._game.rules.captures else "is the whole move"
            return f"{move} {lacks}, so it takes nothing"
        victims = {man for taking in takings for man in taking}
        example = "x".join([move, *names_of(takings[0])])
        choices = f"as in {example}; you can take {', '.join(names_of(victims))}"
        if len(named) != len(takings[0]):
            if len(takings[0]) == 2:
                return f"{move} closes two mills: add the two men that it takes, {choices}"
            if named:
                return f"{move} takes only one man, {choices}"
            return f"{move} closes a mill: add the man that it takes, {choices}"
        if len(set(named)) < len(named):
            return f"{move} takes two different men, {choices}"
        for man in named:
            if not self._other >> man & 1:
                return f"{enemy} has no man on {self._name(man)}: name one, {choices}"
        for man in named:
            if man not in victims:
                return f"{self._occupant(man)} is in a mill: name one that is not, {choices}"
        return f"men outside mills must be taken first, as in {example}"

    def _to(self, origin: int, target: int) -> str:
        rules, name, word = self._game.rules, self._name, self._word
        ways = [way for way in move_table(rules) if (way.origin, way.target) == (origin, target)]
        if not ways and self._mover.bit_count() + self._mover_hand > rules.flying:
            reach = "in line with" if rules.slides else "one step from"
            return f"{name(target)} is not {reach} {name(origin)}"
        if self._is_taken(target):
            return self._blocked(target)
        if all(way.jumped is not None for way in ways):
            return f"there is no enemy {word} to jump between {name(origin)} and {name(target)}"
        slide = next(way for way in ways if way.jumped is None)
        for square in filter(self._is_taken, squares_of(slide.empty)):
            return self._blocked(square)
        return f"a {word} slides until it is stopped, and nothing stops it on {name(target)}"

    def _towards(self, origin: int, direction: tuple[int, int] | None) -> str:
        rules = self._game.rules
        if direction not in rules.steps:
            allowed = [text for step, text in DIRECTION_NAMES.items() if step in rules.steps]
            return f"a {self._word} moves only {', '.join(allowed)}"
        near = rules.shifted(origin, *direction)
        if near is None:
            return f"that takes the {self._word} on {self._name(origin)} off the board"
        if self._mover >> near & 1 or not rules.jumps:
            return self._blocked(near)
        for way in move_table(rules):
            if (way.origin, way.jumped) == (origin, near):
                return f"the jump over {self._name(near)} is {self._blocked(way.target)}"
        return f"jumping {self._occupant(near)} would land off the board"
