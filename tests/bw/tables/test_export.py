"""`bw export` and `bw draw`."""

import csv
import io
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from support import run_bw

import bw
from bw.cli import bw as command
from bw.tables import data_sets
from bw.tables.arrays import entries_of
from bw.tables.exporting import Export
from bw.tables.labels import Labelled
from tablegen.progress import silent

SVG = "{http://www.w3.org/2000/svg}"


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_csv_rows_hold_what_the_table_says(small):
    batch = bw.Batch(small.game, *small.sample_masks(60, seed=1))
    parts = [Labelled.of(small.table, part.states, True) for part in (batch[:25], batch[25:])]
    data_sets.write_csv(file := io.BytesIO(), small.game, parts, moves=True)
    text = file.getvalue().decode()
    for row, position in zip(csv.DictReader(io.StringIO(text)), batch, strict=True):
        assert bw.Position.parse(small.game, row["position"]) == position
        assert tuple(int(row[key]) for key in ("mover", "other", "in_hand")) == (
            *position.state[:2],
            position.in_hand,
        )
        value, ranked = small.probe(position), small.moves(position)
        assert bw.Value(row["outcome"], int(row["plies"]) if row["plies"] else None) == value
        expected = [{str(move) for move, after in ranked if after == value}]
        expected += [
            {str(m) for m, after in ranked if after.outcome is each} for each in bw.Outcome
        ]
        assert [set(row[key].split(";")) - {""} for key in data_sets.MOVE_COLUMNS] == expected


def test_an_npz_file_is_the_sample(teeko, tmp_path):
    options = "--count", 300, "--seed", 5, "--plies", "3-9", "--no-mirrors", "--moves"
    assert "Wrote 300 positions." in run("export", "teeko", tmp_path / "a.npz", *options).stderr
    batch = bw.Batch("teeko", *teeko.sample_masks(300, seed=5, plies=range(3, 10), mirrors=False))
    expected = {"planes": batch.planes(), "movers": batch.movers, "others": batch.others}
    expected |= teeko.probe_many(batch)._asdict()
    expected |= zip(("legal", "move_outcome", "move_plies"), teeko.moves_many(batch), strict=True)
    with np.load(tmp_path / "a.npz") as data:
        assert all(np.array_equal(data[name], array) for name, array in expected.items())
        assert (data["game"], data["actions"][25]) == ("teeko", "1 2")


@pytest.mark.parametrize("game", ["teeko", "six-mens-morris"])
@pytest.mark.parametrize("play", [None, "random"])
def test_a_sample_of_many_piles_is_whole_shuffled_and_rightly_labelled(
    game, play, tmp_path, monkeypatch
):
    monkeypatch.setattr("bw.tables.sampling.BOARDS_AT_ONCE", 100)
    monkeypatch.setattr("bw.tables.data_sets.ARRAY_CELLS", 1 << 16)
    bw.build_table(game)
    tablebase = bw.open_tablebase(game)
    run(
        "export",
        game,
        tmp_path / "a.npz",
        "--count=1500",
        "--moves",
        *[f"--play={play}"] * bool(play),
    )
    with np.load(tmp_path / "a.npz") as data:
        masks = data["movers"], data["others"], data["in_hand"]
        assert np.array_equal(tablebase.probe_many(*masks), (data["outcome"], data["plies"]))
        labels = data["legal"], data["move_outcome"], data["move_plies"]
        assert np.array_equal(tablebase.moves_many(*masks), labels)
    assert len(set(zip(*masks, strict=True))) == 1500
    assert np.array_equal(masks[:2], tablebase.sample_masks(1500, seed=0, play=play)[:2])
    entries = entries_of(tablebase.table, bw.Batch(game, *masks).states)
    assert abs(np.corrcoef(entries, np.arange(1500))[0, 1]) < 0.1
    assert [path.name for path in tmp_path.iterdir()] == ["a.npz"]


@pytest.mark.parametrize("name", ["a.csv", "a.npz"])
def test_memory_does_not_grow_with_an_export(name, teeko, tmp_path, monkeypatch):
    monkeypatch.setattr("bw.tables.sampling.BOARDS_AT_ONCE", 2000)
    monkeypatch.setattr("bw.tables.data_sets.CSV_ROWS", 500)

    def peak(count):
        """Of a table that is open already, so that only the export is counted."""
        export = Export(teeko, {}, count, 0, None, None, tmp_path)
        tracemalloc.start()
        try:
            export.save(tmp_path / name, name.endswith("csv"), silent)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)  # imports
    # Both counts fill their piles to the limit. The trace also takes in whatever else this process
    # happens to allocate, so the larger export gets a second try.
    limit = 1.5 * peak(5990)
    assert peak(47_990) < limit or peak(47_990) < limit


def test_an_export_reports_each_stage_and_a_stop_keeps_the_earlier_file(teeko, tmp_path):
    def export(report):
        Export(teeko, {}, 500, 0, None, None, tmp_path).save(tmp_path / "a.npz", False, report)

    def stop(progress):
        if progress.stage == "compressing":
            raise KeyboardInterrupt

    export((reports := []).append)
    assert {each.stage for each in reports} == {"reading", "writing", "compressing"}
    assert reports[-1].fraction == 1
    earlier = (tmp_path / "a.npz").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        export(stop)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


def test_without_a_count_every_match_is_written(teeko, tmp_path):
    run("export", "teeko", tmp_path / "a.CSV", "--plies", 39)
    piped = run_bw("export", "teeko", "-", "--plies", 39).stdout
    assert piped == (tmp_path / "a.CSV").read_text()
    assert len(piped.splitlines()) == 1 + len(teeko.sample(10**6, plies=39))
    assert "0 positions; no more match" in run("export", "teeko", "-", "--plies", 200).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("export", "teeko", "a.txt"), r"\.csv or \.npz"),
        (("export", "teeko", "a.csv"), r"about [\d,]+ positions would take .*--count"),
        (("export", "teeko", "a.csv", "--play", "random"), "needs --count"),
        (("export", "teeko", "a.csv", "--play", "2", "--count", 1), "0 to 1"),
        (("export", "teeko", "no/a.csv", "--count", 1), "no directory"),
        (("draw", "teeko", "-o", "a.png"), "a.svg"),
        (("draw", "teeko", "--histogram", "--values"), "takes no position"),
    ],
)
def test_refusals_write_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(bw.InputError, match=cause):
        run(*arguments)
    assert not list(tmp_path.iterdir())


def test_a_drawing_has_every_piece_and_every_move_s_value(small):
    for position in small.sample(5, seed=1):
        ranked = small.moves(position)
        root = ElementTree.fromstring(position.svg(ranked))
        pieces = root.findall(f"{SVG}circle[@r='23']")
        assert len(pieces) == (position.mover | position.other).bit_count()
        tips = [tip for each in root.findall(f"{SVG}g/{SVG}title") for tip in each.text.split("; ")]
        assert sorted(tips) == sorted(f"{move}: {value}" for move, value in ranked)
        assert position._repr_svg_() == position.svg()._repr_svg_()


def test_a_histogram_has_a_bar_for_each_value(small):
    bars = ElementTree.fromstring(small.histogram()).findall(f"{SVG}rect/{SVG}title")
    decisive = sum(int(np.sum(values.outcome != 0)) for _, values in small.scan())
    assert sum(int(bar.text.split()[-1].replace(",", "")) for bar in bars) == decisive


def test_drawings_from_the_command_line(teeko, tmp_path):
    position = bw.Position.parse("teeko", "B 7 8 12 0 1 2 3 0")
    assert run("draw", "teeko", *str(position).split()).stdout == position.svg() + "\n"
    run("draw", "teeko", position, "--values", "-o", tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == position.svg(teeko.moves(position)) + "\n"
    assert run("draw", "teeko", "--histogram").stdout == teeko.histogram() + "\n"
    with pytest.raises(bw.InputError, match="is not a move of"):
        position.svg(teeko.moves(bw.Position.start("teeko")))


def test_a_title_stays_text(tmp_path):
    (rules := tmp_path / "a.toml").write_text('base = "tic-tac-toe"\ntitle = "<b>X & O</b>"\n')
    bw.build_table(rules, tmp_path)
    root = ElementTree.fromstring(bw.open_tablebase(rules, tmp_path).histogram())
    assert root.find(f"{SVG}text").text == "<b>X & O</b>"
