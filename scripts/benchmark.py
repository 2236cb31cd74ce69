"""Measures speed and memory against their targets. Run it on an otherwise idle machine."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import click

from benchmarks import (
    batches,
    beside,
    builds,
    endgames,
    first_game,
    grading,
    limits,
    matches,
    morris,
    probes,
    replies,
    serving,
    solving,
    vast,
    verification,
)
from benchmarks.figure import Figure

SECTIONS: dict[str, Callable[[], Iterable[Figure]]] = {
    "builds": builds.measure,
    "solving": solving.measure,
    "limits": limits.measure,
    "probes": probes.measure,
    "batches": batches.measure,
    "replies": replies.measure,
    "matches": matches.measure,
    "grading": grading.measure,
    "serving": serving.measure,
    "verification": verification.measure,
    "first-game": first_game.measure,
    "endgames": endgames.measure,
    "morris": morris.measure,
    "morris-proof": morris.prove,
    "lasker-morris": partial(vast.measure, "lasker-morris"),
    "morabaraba": partial(vast.measure, "morabaraba"),
}
USUAL = list(SECTIONS)[: list(SECTIONS).index("morris-proof")]  # each of the rest can take an hour
# With --beside, these compare the two checkouts.
COMPARISONS = {
    "first-game": beside.first_games,
    "morris": beside.nine_men,
    "probes": beside.cold_probes,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--against", metavar="COMMAND", help="Time this shell command beside `bw build`.")
@click.option("--game", default="teeko", show_default=True, help="The game that it solves.")
@click.option(
    "--beside",
    "other",
    type=click.Path(exists=True, path_type=Path),
    metavar="CHECKOUT",
    help="Time another checkout, which has been set up, by turns with this one.",
)
def main(names: tuple[str, ...], against: str | None, game: str, other: Path | None) -> None:
    """Run the named sections: by default the usual ones, or none with --against or --beside.

    The exit status is 1 if a target is missed. The targets are for two cores.
    """
    chosen = {name: SECTIONS[name] for name in names or ([] if against or other else USUAL)}
    if against:
        chosen["comparison"] = partial(builds.compare, game, against)
    if other:
        chosen |= {name: partial(COMPARISONS[name], other) for name in names if name in COMPARISONS}
        if not COMPARISONS.keys() & set(names):
            chosen = {"beside": partial(beside.measure, other), **chosen}
    missed = False
    for name, measure in chosen.items():
        click.echo(name)
        try:
            for figure in measure():
                click.echo(f"  {figure}")
                missed |= figure.missed
        except ChildProcessError as error:
            raise click.ClickException(str(error)) from None
    sys.exit(missed)


if __name__ == "__main__":
    main()
