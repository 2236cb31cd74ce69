"""A student's page and the class's, each one HTML file that needs no other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from urllib.parse import quote

from bw.classroom.faults import Fault
from bw.classroom.marks import points_text
from bw.classroom.measures import Measures
from bw.classroom.results.register import Row
from bw.core.game import Game
from bw.core.position import Position
from bw.referee.course.speech import state_to_paste
from bw.referee.player import Habit
from bw.referee.reports import Miss, Mistake
from bw.referee.text import Dialect, breakdown_rows, describe_sight, task_of
from bw.render.markup import Markup
from bw.render.markup import element as tag
from bw.render.svg import OUTCOME_COLOURS
from bw.tables.reports import value_from
from bw.text.replacing import FileKind, start_of
from bw.text.reports import counted, percent

MISTAKES_SHOWN = 5
BETTER_MOVES_DRAWN = 3
_OPENING = (
    '<!doctype html><html lang="en"><meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
)
_STYLE = Markup(Path(__file__).with_name("page.css").read_text(encoding="utf-8"))
PAGE = FileKind("a page by bw grade", lambda path: start_of(path).startswith(_OPENING))


def _table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> Markup:
    lines = [tag("tr", *(tag("td", cell) for cell in row)) for row in rows]
    head = tag("tr", *(tag("th", each) for each in heading))
    return tag("div", tag("table", head, *lines), class_="wide")


def _page(title: str, subtitle: str, body: Sequence[Markup]) -> str:
    lines = [
        _OPENING,
        tag("title", title),
        tag("style", _STYLE),
        tag("h1", title),
        tag("p", subtitle, class_="faint"),
        *body,
    ]
    return "\n".join([*lines, "</html>\n"])


def student_page(game: Game, measures: Measures, row: Row, faults: list[Fault]) -> str:
    dialect = Dialect(game, measures.is_course_class)
    subtitle = ", ".join(filter(None, (game.title, measures.file)))
    if not row.is_graded:
        reason = [tag("p", faults[0].title, class_="score"), tag("p", faults[0].detail)]
        return _page(measures.name, subtitle, reason)
    parts = [
        (part.title, f"{points_text(part.points)}\xa0/\xa0{points_text(part.most)}", part.reason)
        for part in row.parts
    ]
    score = f"{points_text(row.score)} / {points_text(row.out_of)}"
    body = [
        tag("p", score, class_="score"),
        _table(("part", "points", "why"), parts),
        *_advice(dialect, faults),
        *_mistakes(dialect, measures),
        *_exam(game, measures),
    ]
    return _page(measures.name, subtitle, body)


def _advice(dialect: Dialect, faults: list[Fault]) -> Iterator[Markup]:
    yield tag("h2", "What to fix first")
    if not faults:
        yield tag("p", "Nothing that this grading looks for.")
    for number, fault in enumerate(faults, 1):
        yield tag("h3", f"{number}. {fault.title}")
        yield tag("p", fault.detail)
        if fault.stderr:
            yield tag("pre", fault.stderr)
        if fault.example:
            yield _scene(dialect, fault.example)


def _scene(dialect: Dialect, miss: Miss | Mistake, verdict: str = "") -> Markup:
    text, played = miss["position"], miss["move"]
    position = Position.parse(dialect.game, text)
    rows_and_columns = [f"{y},{x}" for x, y in dialect.game.points]
    drawing = position.drawing(rows_and_columns if dialect.is_course_class else ())
    marks = [(move, "win") for move in miss["best_moves"][:BETTER_MOVES_DRAWN]]
    for written, outcome in [*marks, (played, "loss")] if played else marks:
        drawing.mark(
            position.parse_move(written), OUTCOME_COLOURS[outcome], hollow=outcome == "loss"
        )
    words = [tag("p", f"It plays {dialect.game.players[position.chooser]}. {verdict}")]
    if played:
        said = dialect.account(miss)
        words += [
            tag("p", "\u25cb It played ", said.played, class_="played"),
            tag("p", "Then: ", said.then),
            tag("p", "\u25cf Better: ", said.better, class_="better"),
        ]
    words.append(
        tag("pre", "\n".join(state_to_paste(position)) if dialect.is_course_class else text)
    )
    return tag(
        "div", drawing.svg(str(position), class_="board"), tag("div", *words), class_="scene"
    )


def _mistakes(dialect: Dialect, measures: Measures) -> Iterator[Markup]:
    found = {
        each["position"]: each for match in measures.matches for each in match["worst_mistakes"]
    }
    if found:
        yield tag("h2", "Its worst moves")
        yield tag(
            "p", "Each changed the result of best play. A ply is one side's move.", class_="faint"
        )
    for each in sorted(found.values(), key=_plies_to_see)[:MISTAKES_SHOWN]:
        verdict = f"It turned a {value_from(each['before'])} into a {value_from(each['after'])}."
        yield _scene(dialect, each, verdict)


def _plies_to_see(mistake: Mistake) -> int:
    return min(filter(None, (mistake["before"]["plies"], mistake["after"]["plies"])))


def _exam(game: Game, measures: Measures) -> Iterator[Markup]:
    if exam := measures.exam:
        yield tag("h2", "How far it sees")
        yield tag("p", " ".join(describe_sight(exam)))
        if exam["asked"]:
            rows = [
                (task_of(each), f"{each['right']} of {each['asked']}") for each in exam["sections"]
            ]
            heading, *kinds = breakdown_rows(exam, game)
            yield from (_table(("task, in plies", "right"), rows), _table(heading, kinds))
    for habit, text in measures.habits.items():
        if habit in (Habit.COUNTS_TURNS, Habit.NEEDS_OWN_MOVES):
            yield tag("p", f"It {text}. That costs no points.", class_="faint")


def class_page(game: Game, every_row: Sequence[Row]) -> str:
    rows, first = [row for row in every_row if row.is_graded], every_row[0]
    ungraded = [(_link(row), row.problem) for row in every_row if not row.is_graded]
    scores = sorted((row.score for row in rows), reverse=True)
    faults = Counter(title for row in rows for title in row.faults)
    ranking = [
        (
            scores.index(row.score) + 1,
            _link(row),
            tag("b", points_text(row.score)),
            *(points_text(part.points) for part in row.parts),
            "-" if row.value_kept is None else percent(row.value_kept),
            row.faults[0] if row.faults else "",
        )
        for row in sorted(rows, key=lambda row: (-row.score, -(row.value_kept or 0)))
    ]
    parts = [part.key for part in first.parts]
    heading = ("rank", "name", "score", *parts, "value kept", "to fix first")
    common = [(title, count, percent(count / len(rows))) for title, count in faults.most_common()]
    body = [
        Markup("<style>body { max-width: 72rem; }</style>"),
        *([tag("h2", "Not graded"), _table(("name", "why"), ungraded)] if ungraded else []),
        tag("h2", "The commonest faults"),
        _table(("fault", "submissions", "share"), common) if common else tag("p", "None."),
        tag("h2", "Ranking"),
        _table(heading, ranking),
    ]
    summary = f"{counted(len(every_row), 'submission')}, out of {points_text(first.out_of)}"
    if scores:
        summary += f": mean {points_text(mean(scores))}, median {points_text(median(scores))}"
    return _page(f"{game.title}: the class", summary, body)


def _link(row: Row) -> Markup:
    return tag("a", row.name, href=quote(row.page))
