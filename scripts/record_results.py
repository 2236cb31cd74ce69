"""Builds games, rewrites their rows of tables/digests.tsv and prints the docs' table of results.

Unless it is given some, it takes every named game but Lasker Morris and Morabaraba.
"""

import sys
from pathlib import Path

import bw
from bw.engine.search.weights import PHASES
from bw.tables.statistics import longest_row
from tablegen.index.sectors import Phase
from tablegen.solver.footprint import estimate

DIGESTS = Path(__file__).parent.parent / "tables" / "digests.tsv"


def longest_win(tablebase: bw.Tablebase, phase: Phase) -> int | str:
    row = longest_row(tablebase.table.census.rows, phase, bw.Outcome.WIN)
    return (row and row.value.plies) or "none"


def main() -> None:
    _, *rows = DIGESTS.read_text().splitlines()
    digests = dict(row.split("\t") for row in rows)
    print("| game | start | longest win while placing | longest win while moving |")
    print("|---|---|--:|--:|")
    usual = [name for name in bw.game_names() if not estimate(bw.load_game(name).rules).is_vast]
    for name in sys.argv[1:] or usual:
        bw.build_table(name)
        with bw.open_tablebase(name) as tablebase:
            digests[name] = tablebase.table.file.header.digest
            start = tablebase.probe(bw.Position.start(name))
            placing, moving = (longest_win(tablebase, phase) for phase in PHASES)
            print(f"| `{name}` | {start} | {placing} | {moving} |", flush=True)
    rows = [f"{name}\t{digests[name]}" for name in bw.game_names() if name in digests]
    DIGESTS.write_text("\n".join(["game\tdigest", *rows, ""]))


if __name__ == "__main__":
    main()
