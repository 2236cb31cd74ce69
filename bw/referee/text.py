"""The reports of a match, an exam and a tournament for people to read, from their JSON forms."""

from collections.abc import Sequence
from typing import NamedTuple

from bw.core.game import Game
from bw.core.position import Position, Reason
from bw.records.coach import REFUTATION_PLIES
from bw.referee import reports
from bw.referee.course.speech import drawn_board, spoken_move, state_to_paste
from bw.referee.player import quote_stderr
from bw.referee.shapes import DROP, IMMEDIATE, PHASES, has_both_phases, kind_word
from bw.tables.reports import value_from
from bw.text.reports import counted, percent, plies_text, some, table

_UNGRADED = "With no table, the moves were not graded."
_WINS_BY = {
    Reason.BLOCKED.value: "blocking",
    Reason.TOO_FEW.value: "capture",
    Reason.FULL_BOARD.value: "filling the board",
}


class Account(NamedTuple):
    """A wrong move in words."""

    played: str
    then: str
    better: str


class Dialect(NamedTuple):
    """Speaks to a course class in (row, col), and to any other player in the game's notation."""

    game: Game
    is_course_class: bool

    def account(self, miss: reports.Miss | reports.Mistake) -> Account:
        position, move = miss["position"], miss["move"]
        better = self.moves(position, miss["best_moves"])
        if move is None:
            return Account("-", "", better)
        then = self.line(position, move, miss["refutation"])
        return Account(self.moves(position, [move]), then, better)

    def moves(self, position: str, moves: Sequence[str]) -> str:
        if self.is_course_class:
            parse = Position.parse(self.game, position).parse_move
            return some([spoken_move(parse(move)) for move in moves])
        return some(moves)

    def line(self, position: str, played: str, refutation: Sequence[str]) -> str:
        """A report's whole `refutation` in words, as in "Red 0 4, and Red wins"."""
        now, steps = Position.parse(self.game, position).play(played), []
        players = self.game.players
        for text in refutation:
            move, chooser = now.parse_move(text), players[now.chooser]
            spoken = spoken_move(move) if self.is_course_class else text
            picked = f"{chooser} picks {spoken} for {players[now.turn]}"
            steps.append(f"{chooser} {spoken}" if now.chooser == now.turn else picked)
            now = now.play(move)
        moves = ", ".join(steps)
        if result := now.result():
            winner = result.winner
            ending = "the game is drawn" if winner is None else f"{players[winner]} wins"
            return f"{moves}, and {ending}" if steps else f"{ending} at once"
        # Only the refutation of a move that leaves a draw stops sooner than it must.
        ending = "and so on" if len(steps) >= REFUTATION_PLIES else "which holds the draw"
        return f"{moves}, {ending}" if steps else ""

    def scene(self, position: str) -> list[str]:
        """The board beside the `state` that it is, for a class. Others need only the position."""
        if not self.is_course_class:
            return []
        parsed = Position.parse(self.game, position)
        return ["", *drawn_board(parsed), "", *state_to_paste(parsed)]


def describe_match(report: reports.MatchReport, game: Game, verdict: reports.Verdict) -> list[str]:
    players = report["players"]
    names = _distinct_names(players)
    columns = [_column(player, game, report["graded"]) for player in players]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    endings = ", ".join(f"{reason} {count}" for reason, count in report["reasons"].items())
    lines = [
        f"{report['game']}: {counted(report['games'], 'game')}, seed {report['seed']}",
        "",
        *table([["", *names], *rows]),
        "",
        f"Endings: {endings}",
        *([] if report["graded"] else [_UNGRADED]),
    ]
    for name, player in zip(names, players, strict=True):
        dialect = Dialect(game, player["course_class"])
        lines += _mistakes(name, player, dialect) + _conduct(name, player, dialect, "game")
    if verdict["pass_mark"]:
        lines += ["", f"{names[0]} scored {percent(players[0]['score'])}.{_pass_or_fail(verdict)}"]
    return lines


def _distinct_names(players: Sequence[reports.Totals]) -> list[str]:
    names = [player["name"] for player in players]
    return [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]


def _column(player: reports.MatchPlayer, game: Game, is_graded: bool) -> dict[str, object]:
    low, high = player["score_interval"]

    def times(mean: float | None, most: float | None) -> str:
        return f"{mean:.3f} s, {most:.3f} s" if player["moves"] else "-"

    results = {
        "wins, draws, losses": _results(player),
        "score": percent(player["score"]),
        "95% interval": f"{percent(low)} to {percent(high)}",
    }
    grades = {
        "value kept": _kept(player["kept"], player["decisions"] + player["forfeited"]),
        "wins missed": player["wins_missed"],
        "draws thrown": player["draws_thrown"],
    }
    conduct = {
        "move time: mean, max": times(player["mean_seconds"], player["max_seconds"]),
        "CPU time: mean, max": times(player["mean_cpu_seconds"], player["max_cpu_seconds"]),
        "forfeits": player["forfeited"],
    }
    phases = {
        f"kept in {phase}": _kept(counts["kept"], counts["decisions"] + counts["forfeits"])
        for phase, counts in player["phases"].items()
        if has_both_phases(game)
    }
    return {**results, **grades, **conduct, **phases} if is_graded else {**results, **conduct}


def _results(player: reports.Results, between: str = ", ") -> str:
    return between.join(map(str, (player["wins"], player["draws"], player["losses"])))


def _kept(kept: int, chances: int) -> str:
    return f"{percent(kept / chances)} ({kept} of {chances})" if chances else "-"


def _mistakes(name: str, player: reports.MatchPlayer, dialect: Dialect) -> list[str]:
    if not player["worst_mistakes"]:
        return []
    rows: list[Sequence[object]] = [
        ["game", "ply", "position", "played", "before", "after", "better"]
    ]
    refutations: list[Sequence[object]] = [["game", "ply", "best play after it"]]
    for each in player["worst_mistakes"]:
        when, (played, then, better) = (each["number"], each["ply"]), dialect.account(each)
        values = value_from(each["before"]), value_from(each["after"])
        rows.append([*when, each["position"], f"{played} ?", *values, better])
        refutations.append([*when, then])
    lines = ["", f"Worst mistakes of {name}:", *table(rows), "", *table(refutations)]
    if scene := dialect.scene(player["worst_mistakes"][0]["position"]):
        lines += ["", "The first of those:", *scene]
    if player["oversights"]:
        counts = ", ".join(f"{shape} {count}" for shape, count in player["oversights"].items())
        kind = kind_word(dialect.game)
        lines += ["", f"Wins in 1 that it missed or allowed, by {kind}: {counts}"]
    return lines


def describe_exam(report: reports.ExamReport, game: Game, verdict: reports.Verdict) -> list[str]:
    dialect = Dialect(game, report["course_class"])
    rows, missed = [["task", "right", "first missed", "played", "better"]], []
    refutations = [["task", "best play after that miss"]]
    for section in report["sections"]:
        rows.append([task_of(section), f"{section['right']} of {section['asked']}"])
        for each in section["missed"][:1]:
            played, then, better = dialect.account(each)
            rows[-1] += [each["position"], played, better]
            if each["move"]:
                missed.append(each["position"])
                refutations.append([task_of(section), then])
    scene = dialect.scene(missed[0]) if missed else []
    score = f"Score: {percent(report['score'])} ({report['right']} of {report['asked']})."
    return [
        f"{report['game']}: {report['player']}, seed {report['seed']}",
        "",
        *table(rows),
        *(["", *table(refutations)] if missed else []),
        *(["", f"In {missed[0]}:", *scene] if scene else []),
        "",
        *table(breakdown_rows(report, game)),
        *_conduct(report["player"], report, dialect, "position"),
        "",
        *describe_sight(report),
        score + _pass_or_fail(verdict),
    ]


def task_of(section: reports.Section) -> str:
    return f"{'win in' if section['task'] == 'win' else 'avoid a loss in'} {section['depth']}"


def breakdown_rows(exam: reports.ExamReport, game: Game) -> list[list[str]]:
    # Drops are the placement phase over again, and a lone way of moving is the other phase.
    moves = {kind: counts for kind, counts in exam["moves"].items() if kind != DROP}
    moves = moves if len(moves) > 1 else {}
    heading = kind_word(game) + (", phase or move" if moves else " or phase")
    rows = [[heading, f"right within {plies_text(IMMEDIATE)}", "right in all"]]
    for kind, counts in (exam["shapes"] | exam["phases"] | moves).items():
        immediate = f"{counts['immediate_right']} of {counts['immediate_asked']}"
        in_all = f"{counts['right']} of {counts['asked']}"
        rows.append([kind, immediate if counts["immediate_asked"] else "-", in_all])
    return rows


def describe_sight(exam: reports.ExamReport) -> list[str]:
    def sees(plies: int) -> str:
        reach = "at least " if plies == exam["sections"][-1]["depth"] else ""
        return f"{reach}{plies_text(plies)} ahead"

    lines = []
    if exam["excused"]:
        lines.append(f"Not counted: {counted(exam['excused'], 'excused position')}.")
    if spot := exam["blind_spot"]:
        what = " and ".join(map(_wins_of_kind, spot["kinds"]))
        if spot["among"] == "moves":
            what = " and ".join(f"{kind}s" for kind in spot["kinds"])
        lines.append(f"It misses {what}. Otherwise it sees {sees(spot['sees_otherwise'])}.")
    elif exam["asked"]:
        lines.append(f"Sees {sees(exam['sees'])}.")
    return lines


def _wins_of_kind(kind: str) -> str:
    if kind in PHASES:
        return f"wins in the {kind} phase"
    return f"wins by {_WINS_BY[kind]}" if kind in _WINS_BY else f"the {kind} shape"


def describe_tournament(report: reports.TournamentReport, game: Game) -> list[str]:
    players, names = report["players"], _distinct_names(report["players"])
    order = sorted(range(len(players)), key=lambda index: players[index]["rank"])
    standings = [["", "player", "Elo", "score", "wins, draws, losses", "value kept"]]
    crosstable = [["", "", *(str(place) for place in range(1, len(order) + 1))]]
    for place, index in enumerate(order, 1):
        player, row = players[index], report["crosstable"][index]
        elo = f"{round(player['elo']):+} +/- {player['elo_error']:.0f}"
        kept = _kept(player["kept"], player["decisions"] + player["forfeited"])
        label = [str(place), names[index]]
        standings.append([*label, elo, percent(player["score"]), _results(player), kept])
        cells = (_results(cell, "-") if (cell := row[n]) else "." for n in order)
        crosstable.append([*label, *cells])
    lines = [
        f"{report['game']}: {report['format']}, {counted(report['games_per_pair'], 'game')} "
        f"a pair, seed {report['seed']}",
        "",
        *table(standings if report["graded"] else [row[:-1] for row in standings]),
        *([] if report["graded"] else [_UNGRADED]),
        "",
        "Wins-draws-losses of each row against each column:",
        *table(crosstable),
    ]
    for name, player in zip(names, players, strict=True):
        lines += _conduct(name, player, Dialect(game, player["course_class"]), "game")
    return lines


def _pass_or_fail(verdict: reports.Verdict) -> str:
    if not verdict["pass_mark"]:
        return ""
    passed = "Passed" if verdict["passed"] else "Failed"
    return f" {passed}: the pass mark is {verdict['pass_mark'] * 100:g}%."


def _conduct(name: str, player: reports.Behaviour, dialect: Dialect, unit: str) -> list[str]:
    lines = []
    for note in player["notes"]:
        lines += ["", f"Note: {name} {note['text']}."]
    for each in player["forfeits"]:
        lines += [
            "",
            f"{name} forfeited {counted(each['count'], unit)} ({each['reason']}), "
            f"first in {each['position']}:",
            f"It {each['cause']}.",
            *quote_stderr(each["stderr"]),
            *dialect.scene(each["position"]),
        ]
    return lines
