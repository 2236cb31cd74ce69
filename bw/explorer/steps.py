"""The shapes of the JSON that describes a line of play. `line_report` fills them in."""

from typing import NotRequired, TypedDict

from bw.core.game import Side
from tablegen.values import Outcome


class MoveReport(TypedDict):
    origin: int | None
    target: int
    jumped: int | None
    captured: int | None
    text: str
    # A move has these if the step that it is made from is solved.
    outcome: NotRequired[Outcome]
    plies: NotRequired[int | None]
    best: NotRequired[bool]
    # One that was played from such a step has these too.
    mistake: NotRequired[bool]
    remark: NotRequired[str]


class PlayedReport(MoveReport):
    side: Side
    story: str
    mills: list[list[int]]


class EndingReport(TypedDict):
    headline: str
    detail: str
    winner: Side | None
    sentence: str


class StepValues(TypedDict):
    solved: bool  # whether the value of every move is known exactly
    moves: list[MoveReport]
    winner: NotRequired[Side | None]  # with best play
    plies: NotRequired[int | None]
    note: NotRequired[str | None]  # what the value alone would not say


class Step(StepValues):
    position: str
    cells: list[Side | None]
    turn: Side
    chooser: Side
    hands: tuple[int, int]
    roams: bool  # whether the pieces of the side to move can cross the board in one move
    prompt: str
    ending: EndingReport | None
    shape: list[int]
    gaps: list[int]
    played: PlayedReport | None  # the move that led here


class LineReport(TypedDict):
    steps: list[Step]  # `steps[n]` is the position after n plies


class VerdictReport(TypedDict):
    headline: str
    punishment: str
    refutation: list[Step]


class RecordReport(LineReport):
    game: str
    result: str | None
    summary: str
    deciding: int | None
    record: str
    verdict: NotRequired[VerdictReport | None]  # in a game against the computer
    games: NotRequired[list[str]]  # a label for each, if a pasted text holds several
