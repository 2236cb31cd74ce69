"""`bw engine` and `teeko-player`: a position in, a move out."""

from functools import partial
from itertools import chain

import click

from bw.cli.computer import Computer, computer_options
from bw.cli.options import game_argument
from bw.cli.output import complain
from bw.core.game import Game
from bw.core.position import Position
from bw.core.position_input import read_position
from bw.engine.history import History
from bw.protocols import PROTOCOLS
from bw.tables.reports import describe_turn
from bw.text.reading import content_of, input_batches, without_empty_cells
from tablegen.errors import IllegalMoveError, InputError

REMEMBERED_PLIES = 1000
LONGEST_GAME = 1_000_000  # characters, in a line of UCI


@click.command()
@game_argument
@click.option(
    "--protocol",
    type=click.Choice(PROTOCOLS, case_sensitive=False),
    default=PROTOCOLS[0],
    help="Sanmill's uci, or that of WPI's Lasker Morris course, in place of positions.",
)
@computer_options
def command(game: Game, protocol: str, computer: Computer, tables: str | None) -> None:
    """Read a position on each line, and write a move for each.

    Where the opponent picks a drop, the position's letter is the side whose piece it is, and the
    move is the one its opponent would choose.
    """
    speak = {"positions": _answer_positions, "uci": _speak_uci, "cs4341": _speak_cs4341}[protocol]
    speak(game, computer, tables)


def _speak_uci(game: Game, computer: Computer, tables: str | None) -> None:
    from bw.protocols.uci import UciEngine  # the usual protocol starts sooner without it
    from bw.protocols.uci_settings import Settings

    new_agent = partial(computer.agent, game, computer.open_table(game, tables))
    settings = Settings(game, computer.seconds, computer.threads)
    lines = chain.from_iterable(input_batches(LONGEST_GAME))
    UciEngine(game, new_agent, settings, click.echo).serve(map(_uncut, lines))


def _uncut(line: str) -> str:
    """A game that has been cut short must not pass for the whole of it."""
    return line if len(line) <= LONGEST_GAME else "position"


def _speak_cs4341(game: Game, computer: Computer, tables: str | None) -> None:
    from bw.protocols import cs4341

    cs4341.require_suitable(game)
    # That referee's clock starts with the program, so there is no time to build a table.
    tablebase = computer.open_table(game, tables, needed=False)
    lines = chain.from_iterable(input_batches())
    for move in cs4341.play(game, computer.agent(game, tablebase), lines):
        click.echo(move)


def _answer_positions(game: Game, computer: Computer, tables: str | None) -> None:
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
