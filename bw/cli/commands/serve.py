"""`bw serve`."""

import click

from bw.cli.options import tables_option
from bw.core.games import load_game

PORTS = click.IntRange(0, 65535)


@click.command()
@click.argument("games", metavar="[GAME]...", nargs=-1)
@click.option("--port", type=PORTS, metavar="N", default=8000, help="0 takes any free port.")
@click.option("--host", metavar="HOST", default="127.0.0.1", help="The address to listen on.")
@tables_option
def command(games: tuple[str, ...], port: int, host: str, tables: str | None) -> None:
    """Explore, play and solve puzzles in a browser.

    The page lists each GAME, such as a rules file, ahead of the named games, and opens on the
    first. With none, it opens on the game that you last used, or else on Black & White.
    """
    from bw.explorer import server  # `bw --help` should not pay for the web server
    from bw.explorer.library import Library

    library = Library([load_game(game) for game in games], tables)
    with server.listen(host, port) as listener:
        if not server.is_loopback(listener):
            click.echo("Anyone who can reach this port can use it, and start builds.", err=True)
        click.echo(server.url_of(listener))
        click.echo("Open that address in a browser. Ctrl-C stops the server.", err=True)
        server.serve(library, listener, host)
