"""The reports of a match, a review and an exam for people to read, made from their JSON forms."""

from collections.abc import Sequence
from typing import Any

from bw.referee.player import quote_stderr
from tablegen.values import Outcome, Value

Fields = dict[str, Any]
MOVES_SHOWN = 3


def describe_match(report: Fields) -> list[str]:
    players = report["players"]
    names = [player["name"] for player in players]
    if names[0] == names[1]:
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    columns = [_column(player) for player in players]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    endings = ", ".join(f"{reason} {count}" for reason, count in report["reasons"].items())
    lines = [
        f"{report['game']}: {_counted(report['games'], 'game')}, seed {report['seed']}",
        "",
        *_table([["", *names], *rows]),
        "",
        f"Endings: {endings}",
    ]
    for name, player in zip(names, players, strict=True):
        if player["worst_mistakes"]:
            rows = [
                [each["number"], each["ply"], each["position"], *_verdict(each)]
                for each in player["worst_mistakes"]
            ]
            heading = ["game", "ply", "position", "played", "before", "after", "better"]
            lines += ["", f"Worst mistakes of {name}:", *_table([heading, *rows])]
        lines += _forfeits(name, player["forfeits"], "game")
    return lines


def _column(player: Fields) -> dict[str, object]:
    low, high = player["score_interval"]
    kept = times = "-"
    if player["decisions"]:
        kept = f"{_percent(player['accuracy'])} ({player['kept']} of {player['decisions']})"
    if player["moves"]:
        times = f"{player['mean_seconds']:.3f} s, {player['max_seconds']:.3f} s"
    return {
        "wins, draws, losses": f"{player['wins']}, {player['draws']}, {player['losses']}",
        "score": _percent(player["score"]),
        "95% interval": f"{_percent(low)} to {_percent(high)}",
        "value kept": kept,
        "wins missed": player["wins_missed"],
        "draws thrown": player["draws_thrown"],
        "move time: mean, max": times,
    }


def describe_review(report: Fields, ending: str) -> list[str]:
    rows = [[each["ply"], each["side"], *_verdict(each)] for each in report["moves"]]
    lines = [
        f"{report['game']}, from {report['start']}",
        "",
        *_table([["ply", "side", "played", "before", "after", "better"], *rows]),
        "",
        f"Result: {ending}.",
    ]
    if report["deciding_ply"] is None:
        return [*lines, "No move changed the outcome."]
    move = report["moves"][report["deciding_ply"] - 1]
    return [
        *lines,
        f"Deciding move: ply {move['ply']}, in {move['position']}. "
        f"{move['side']}'s {move['move']} turned a {_value(move['before'])} "
        f"into a {_value(move['after'])}.",
    ]


def describe_exam(report: Fields) -> list[str]:
    rows = [["task", "right", "first missed", "played", "better"]]
    for section in report["sections"]:
        task = "win in" if section["task"] == "win" else "avoid a loss in"
        rows.append([f"{task} {section['depth']}", f"{section['right']} of {section['asked']}"])
        for missed in section["missed"][:1]:
            rows[-1] += [missed["position"], missed["move"] or "-", _some(missed["best_moves"])]
    verdict = f"Score: {_percent(report['score'])} ({report['right']} of {report['asked']})."
    if report["pass_mark"]:
        passed = "Passed" if report["passed"] else "Failed"
        verdict += f" {passed}: the pass mark is {report['pass_mark'] * 100:g}%."
    reach = "at least " if report["sees"] == report["sections"][-1]["depth"] else ""
    return [
        f"{report['game']}: {report['player']}, seed {report['seed']}",
        "",
        *_table(rows),
        *_forfeits(report["player"], report["forfeits"], "position"),
        "",
        f"Sees {reach}{_counted(report['sees'], 'ply', 'plies')} ahead.",
        verdict,
    ]


def _verdict(grade: Fields) -> list[str]:
    better = "" if grade["move"] in grade["best_moves"] else _some(grade["best_moves"])
    played = grade["move"] + (" ?" if grade["mistake"] else "")
    return [played, _value(grade["before"]), _value(grade["after"]), better]


def _forfeits(name: str, forfeits: list[Fields], unit: str) -> list[str]:
    return [
        line
        for each in forfeits
        for line in (
            "",
            f"{name} forfeited {_counted(each['count'], unit)} ({each['reason']}), "
            f"first in {each['position']}:",
            f"It {each['cause']}.",
            *quote_stderr(each["stderr"]),
        )
    ]


def _table(rows: Sequence[Sequence[object]]) -> list[str]:
    """A row may stop short of the heading's last column."""
    widths = [max(len(str(row[n])) for row in rows if n < len(row)) for n in range(len(rows[0]))]
    return ["   ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]


def _value(fields: Fields) -> str:
    return str(Value(Outcome(fields["outcome"]), fields["plies"]))


def _some(moves: list[str]) -> str:
    more = f" and {len(moves) - MOVES_SHOWN} more" if len(moves) > MOVES_SHOWN else ""
    return ", ".join(moves[:MOVES_SHOWN]) + more


def _percent(share: float) -> str:
    """Never rounds a flawed record up to a perfect one."""
    return f"{share if share == 1 else min(share, 0.999):.1%}"


def _counted(count: int, one: str, several: str = "") -> str:
    return f"{count} {one if count == 1 else several or one + 's'}"
