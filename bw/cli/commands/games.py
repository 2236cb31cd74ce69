"""`bw games`."""

import json
from itertools import groupby

import click

from bw.cli.options import json_option, tables_option
from bw.core.games import game_names, games_by_family, load_game
from bw.tables.reports import game_entry


@click.command()
@json_option
@tables_option
def command(as_json: bool, tables: str | None) -> None:
    """List the named games by family, and which are built."""
    if as_json:
        click.echo(json.dumps([game_entry(load_game(name), tables) for name in game_names()]))
        return
    rows = [game_entry(game, tables) for game in games_by_family()]
    names, states = max(len(row["name"]) for row in rows), max(len(row["table"]) for row in rows)
    for family, members in groupby(rows, lambda row: row["family"]):
        click.echo(f"{family}:")
        for row in members:
            click.echo(f"  {row['name']:{names}}  {row['table']:{states}}  {row['title']}")
