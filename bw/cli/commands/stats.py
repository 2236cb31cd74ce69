"""`bw stats`."""

import json
from collections import Counter
from typing import TypedDict

import click

from bw.cli.options import game_argument, json_option
from bw.cli.output import say
from bw.cli.progress import showing_progress
from bw.core.game import Game
from bw.tables import studies
from bw.tables.reports import value_from
from bw.tables.statistics import (
    CensusFields,
    Material,
    Statistics,
    by_material,
    gather_statistics,
)
from bw.tables.tablebase import Tablebase, open_tablebase
from bw.text.reports import percent, table
from tablegen.solver.footprint import format_size
from tablegen.values import Outcome, Value

HISTOGRAM_ROWS = 20
BAR_WIDTH = 40
OPENINGS_SHOWN = 100
PLIES = click.IntRange(1, 100)


class Studies(TypedDict, total=False):
    material: list[Material]
    book: studies.Openings
    reachable: studies.Reachable
    zugzwangs: list[studies.Zugzwangs]


@click.command()
@game_argument
@click.option("--material", is_flag=True, help="Count the outcomes for each number of pieces.")
@click.option("--mirrors/--no-mirrors", default=True, help="Count mirror images apart, or as one.")
@click.option("--reachable", is_flag=True, help="Count the positions that a game can reach.")
@click.option("--openings", type=PLIES, metavar="PLIES", help="Value the openings of this length.")
@click.option("--zugzwangs", is_flag=True, help="Count the boards where a pass would be better.")
@click.option("--force", is_flag=True, help="Count even if it takes over a minute or 1 GB.")
@json_option
def command(
    game: Game,
    material: bool,
    mirrors: bool,
    reachable: bool,
    openings: int | None,
    zugzwangs: bool,
    force: bool,
    as_json: bool,
    tables: str | None,
) -> None:
    """Describe a table: its start value, openings, longest lines and distances."""
    found: Studies = {}
    with open_tablebase(game, tables) as tablebase, showing_progress(game.name) as report:
        if openings:
            found["book"] = studies.list_openings(tablebase, openings, force)
        if zugzwangs:  # so that no refusal comes after a long wait
            studies.afford_zugzwangs(tablebase, force)
        if reachable:
            found["reachable"] = studies.count_reachable(game, force, report)
        if zugzwangs:
            found["zugzwangs"] = studies.count_zugzwangs(tablebase, force, report)
        census = tablebase.table.census
        rows = census.rows if mirrors else census.rows_without_mirrors(report)
        stats = gather_statistics(tablebase, rows)
    if material:
        found["material"] = by_material(rows)
    if as_json:
        say(json.dumps({**stats, **found}))
    else:
        say(*_describe(tablebase, stats, mirrors), *_studies(game, found))


def _describe(tablebase: Tablebase, stats: Statistics, mirrors: bool) -> list[str]:
    game = tablebase.game
    extent = tablebase.extent
    covered = f"only {extent}" if extent.men or extent.more else " and ".join(stats["phases"])
    lines = [
        game.name if game.title == game.name else f"{game.title} ({game.name})",
        f"Table:    {stats['path']}, {format_size(stats['bytes'])}",
        f"Digest:   {stats['digest']}",
        f"Covers:   {covered}; "
        f"{stats['boards']:,} boards{'' if mirrors else ', less mirror images,'} "
        f"in {stats['entries']:,} entries",
    ]
    outcomes: Counter[str] = Counter()
    for row in stats["census"]:
        outcomes[row["outcome"]] += row["boards"]
    shares = (f"{outcome} {outcomes[outcome] / stats['boards']:.1%}" for outcome in Outcome)
    lines.append(f"Outcomes: {', '.join(shares)}, for the side to move")

    if stats["start"]:
        lines += [f"Start:    {value_from(stats['start'])} for {game.players[0]}", "", "Openings:"]
        openings: dict[Value, list[str]] = {}
        for opening in stats["openings"]:
            openings.setdefault(value_from(opening), []).append(opening["move"])
        lines += [f"  {value}: {', '.join(moves)}" for value, moves in openings.items()]

    lines += ["", "Longest forced lines:"]
    lines += [
        f"  {each['phase']:11}{value_from(each)!s:13}{each['position']}"
        for each in stats["longest"]
    ]
    return [*lines, "", "Boards by plies to the end:", *_histogram(stats["census"])]


def _studies(game: Game, found: Studies) -> list[str]:
    lines = []
    if material := found.get("material"):
        heading = ["on board", "in hand", "boards", *Outcome, "longest"]
        lines += ["", "Outcomes by material, with the side to move first:"]
        lines += [f"  {row}" for row in table([heading, *map(_material_cells, material)])]
    if counts := found.get("reachable"):
        lines += ["", f"Reachable from the start: {counts['positions']:,} positions"]
        lines += [f"  {phase:11}{counts[phase]:>15,}" for phase in ("placement", "movement")]
    if book := found.get("book"):
        lines += ["", f"Openings less mirror images, valued for {game.players[0]}:"]
        rows = [list(studies.PlyCounts.__annotations__)]
        rows += [[f"{count:,}" for count in each.values()] for each in book["plies"]]
        lines += [*(f"  {row}" for row in table(rows)), ""]
        lines += [
            f"  {value_from(each)!s:13}{', '.join(each['moves'])}"
            for each in book["lines"][:OPENINGS_SHOWN]
        ]
        if (more := len(book["lines"]) - OPENINGS_SHOWN) > 0:
            lines.append(f"  and {more:,} more, which --json lists")
    if kinds := found.get("zugzwangs"):
        lines += ["", f"Zugzwangs: {sum(kind['boards'] for kind in kinds):,} boards"]
        rows = [
            [kind["outcome"], kind["after_pass"], f"{kind['boards']:,}", kind["position"] or ""]
            for kind in kinds
        ]
        heading = ["to move", "after a pass", "boards", "one"]
        lines += [f"  {row}" for row in table([heading, *rows])]
    return lines


def _material_cells(row: Material) -> list[object]:
    counts = row["win"], row["draw"], row["loss"]
    return [
        f"{row['mover_pieces']} v {row['other_pieces']}",
        f"{row['mover_hand']} v {row['other_hand']}",
        f"{sum(counts):,}",
        *(f"{count:,} ({percent(count / sum(counts))})" if count else 0 for count in counts),
        "" if row["longest"] is None else row["longest"],
    ]


def _histogram(census: list[CensusFields]) -> list[str]:
    decisive = [(row["plies"], row["boards"]) for row in census if row["plies"] is not None]
    step = max((plies for plies, _ in decisive), default=0) // HISTOGRAM_ROWS + 1
    bins: Counter[int] = Counter()
    for plies, boards in decisive:
        bins[plies // step * step] += boards
    return [
        f"  {low if step == 1 else f'{low}-{low + step - 1}':>7} {boards:>15,} "
        + "#" * -(-BAR_WIDTH * boards // max(bins.values()))
        for low, boards in sorted(bins.items())
    ]
