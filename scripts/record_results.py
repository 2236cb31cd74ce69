"""Builds the named games, rewrites tables/digests.tsv and prints the docs' table of results."""

from pathlib import Path

import bw
from bw.tables.statistics import longest_row
from tablegen.index.sectors import Phase
from tablegen.solver.footprint import estimate

DIGESTS = Path(__file__).parent.parent / "tables" / "digests.tsv"


def longest_win(tablebase: bw.Tablebase, phase: Phase) -> int | str:
    row = longest_row(tablebase.table.census.rows, phase, bw.Outcome.WIN)
    return (row and row.value.plies) or "none"


def main() -> None:
    digests = ["game\tdigest\n"]
    print("| game | start | longest win while placing | longest win while moving |")
    print("|---|---|--:|--:|")
    for name in bw.game_names():  # Nine Men's Morris among them, which takes a while
        if estimate(bw.load_game(name).rules).is_vast:
            continue
        bw.build_table(name)
        with bw.open_tablebase(name) as tablebase:
            digests.append(f"{name}\t{tablebase.table.file.header.digest}\n")
            start = tablebase.probe(bw.Position.start(name))
            placing, moving = (
                longest_win(tablebase, "placement"),
                longest_win(tablebase, "movement"),
            )
            print(f"| `{name}` | {start} | {placing} | {moving} |", flush=True)
    DIGESTS.write_text("".join(digests))


if __name__ == "__main__":
    main()
