"""Builds every named game, rewrites tables/digests.tsv and prints the docs' table of results."""

from pathlib import Path

import bw

DIGESTS = Path(__file__).parent.parent / "tables" / "digests.tsv"


def longest_win(tablebase: bw.Tablebase, placing: bool) -> int:
    full = tablebase.game.rules.full
    return max(
        value.plies or 0
        for mine, theirs, value, _ in tablebase._census.rows
        if value.outcome is bw.Outcome.WIN and (mine + theirs < full) == placing
    )


def main() -> None:
    digests = ["game\tdigest\n"]
    print("| game | start | longest win while placing | longest win while moving |")
    print("|---|---|--:|--:|")
    for name in bw.game_names():
        bw.build_table(name)
        with bw.open_tablebase(name) as tablebase:
            digests.append(f"{name}\t{tablebase._table.file.header.digest}\n")
            start = tablebase.probe(bw.Position.start(name))
            placing, moving = longest_win(tablebase, True), longest_win(tablebase, False)
            print(f"| `{name}` | {start} | {placing} | {moving} |", flush=True)
    DIGESTS.write_text("".join(digests))


if __name__ == "__main__":
    main()
