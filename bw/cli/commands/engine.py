"""`bw engine` and `teeko-player`: a position in, a move out."""

from itertools import chain

import click

from bw.cli.computer import Computer, computer_options
from bw.cli.options import game_argument
from bw.cli.output import complain
from bw.core.game import Game
from bw.core.position import Position
from bw.core.position_input import read_position
from bw.engine.history import History
from bw.tables.reports import describe_turn
from bw.text.reading import content_of, input_batches, without_empty_cells
from tablegen.errors import IllegalMoveError, InputError

REMEMBERED_PLIES = 1000


@click.command()
@game_argument
@computer_options
def command(game: Game, computer: Computer, tables: str | None) -> None:
    """Read a position on each line, and write a move for each.

    Where the opponent picks a drop, the position's letter is the side whose piece it is, and the
    move is the one its opponent would choose.
    """
    agent = computer.agent(game, computer.open_table(game, tables))
    played: list[Position] = []
    for number, line in enumerate(chain.from_iterable(input_batches()), 1):
        try:
            if not without_empty_cells(text := content_of(line)):
                continue
            position = read_position(game, text)
            _refuse_if_over(position)
        except InputError as error:
            complain(f"line {number}: {error}")
            continue
        earlier = _leading_to(position, played)
        choice = agent.choose(History([*earlier, position]))
        played = [*earlier[-REMEMBERED_PLIES:], position, position.play(choice.move)]
        click.echo(choice.move)
        if computer.verbose:
            click.echo(f"{describe_turn(position)}: {choice.move} ({choice.describe()})", err=True)


def _refuse_if_over(position: Position) -> None:
    if result := position.result():
        if result.winner is None:
            raise IllegalMoveError(f"the game is over: it is a draw ({result.reason})")
        winner = position.game.players[result.winner]
        raise IllegalMoveError(f"the game is over: {winner} has won ({result.reason})")


def _leading_to(position: Position, played: list[Position]) -> list[Position]:
    """Each line stands alone. Lines that continue a game only help it to avoid repetition."""
    if not played or played[-1] == position:
        return played[:-1]
    return played if position in map(played[-1].play, played[-1].legal_moves()) else []
