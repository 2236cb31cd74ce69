"""Prints the tables of docs/search-measurements.md, and rewrites its sample games."""

import click

from studies import games, ladder, selective, trees

STUDIES = {
    study.__name__: study
    for study in (
        trees.pruning,
        trees.savings,
        games.evaluations,
        games.strength,
        games.traps,
        games.samples,
        selective.techniques,
        selective.symmetry,
        selective.probing,
        selective.threads,
        selective.kin,
        selective.opinions,
        ladder.levels,
        ladder.perfect,
    )
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(STUDIES)))
def main(names: tuple[str, ...]) -> None:
    """Run the named studies, or all of them."""
    for name in names or STUDIES:
        click.echo(f"\n{name}\n")
        for number, row in enumerate(STUDIES[name]()):
            cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
            click.echo(f"| {' | '.join(cells)} |")
            if number == 0:
                click.echo("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
