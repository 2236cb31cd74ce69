"""Talks a game through. The board and the moves go to standard output, and prompts to error.

This is all that a pipe gets, and programs rely on its wording. `TerminalSession` adds to it.
"""

import os
import shlex
import sys
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import click

from bw.cli.board import comma_board
from bw.cli.output import say, tell
from bw.cli.playing.drawing import disc_symbol, drawn_board
from bw.cli.playing.rules_text import how_to_type, rules_lines
from bw.cli.playing.saving import Saver
from bw.cli.playing.sitting import Sitting
from bw.cli.playing.summaries import history_lines, level_lines
from bw.core.game import Side
from bw.core.move import Namer, move_phrase
from bw.core.position import Move, Position, seen_by
from bw.engine.agent import Agent
from bw.engine.analysis import Analysis
from bw.engine.engine import Engine
from bw.engine.history import History
from bw.engine.levels import level_named
from bw.notation.base import column_width
from bw.notation.fen import has_sanmills_board
from bw.records.coach import Verdict, coach
from bw.records.hints import hint
from bw.records.pgn_writing import format_pgn
from bw.records.record import GameRecord
from bw.records.review import Review
from bw.tables.reports import describe_turn
from bw.text.reading import content_of, input_batches
from tablegen.errors import Error, IllegalMoveError, InputError, TableError

ADVICE_SECONDS = 2.0
_ALIASES = {"?": "help", "exit": "quit"}


class Quit(Exception):
    pass


class Action(NamedTuple):
    run: Callable[..., None]  # given the rest of the line, if there is an `argument`
    help: str
    argument: str = ""


class Session:
    def __init__(self, sitting: Sitting, saver: Saver, coaching: bool, plain: bool) -> None:
        self._sitting = sitting
        self._game = sitting.game
        self._saver = saver
        self._coaching = coaching
        self._name: Namer = str
        self._draws_discs = sys.stdout.isatty() and not plain
        self._lines = chain.from_iterable(input_batches())
        has_fen = has_sanmills_board(self._game.notation)
        self._actions = {
            "moves": Action(self._list_moves, "list the legal moves"),
            "hint": Action(self._hint, "suggest one"),
            "eval": Action(self._evaluate, "give the value of the position and of each move"),
            "undo": Action(self._undo, "take back your last move"),
            "redo": Action(self._redo, "make it again"),
            "coach": Action(self._switch_coach, "have your mistakes pointed out", "[off]"),
            "level": Action(self._level, "list the computer's levels, or choose one", "[NAME]"),
            "rules": Action(self._rules, "explain the game"),
            "board": Action(self._board, "show the board again"),
            "history": Action(self._history, "list the moves so far"),
            "review": Action(self._review, "grade them"),
            "save": Action(self._save, "write the game to a file, for --load", "FILE"),
            "pgn": Action(self._pgn, "show it as PGN"),
            **({"fen": Action(self._fen, "show the position as Sanmill's FEN")} if has_fen else {}),
            "resign": Action(sitting.resign, "give up"),
            "help": Action(self._help, "show this list"),
            "quit": Action(self._quit, "leave"),
        }

    @property
    def _record(self) -> GameRecord:
        return self._sitting.record

    def run(self) -> None:
        try:
            self._saver.update_log(self._record)
            self._introduce()
            self._show()
            self._play()
        except (Quit, KeyboardInterrupt):
            if not self._record.result():
                tell("", "The game is left unfinished.")
        self._saver.close_log(self._record)

    def _play(self) -> None:
        while not self._record.result():
            if self._record.position.chooser in self._sitting.humans:
                self._obey(self._read(f"{describe_turn(self._record.position)}: "))
            else:
                choice = self._sitting.agent.choose(self._record)
                self._make(choice.move, choice.describe())
        say(f"Game over: {self._record.describe_result()}.")

    def _read(self, prompt: str) -> str:
        # Piped input is not echoed, so nothing else would end the prompt's line.
        click.echo(prompt, err=True, nl=not sys.stdin.isatty())
        line = next(self._lines, None)
        if line is None:
            raise Quit
        return line

    def _agrees(self, question: str) -> bool:
        while True:
            answer = self._read(f"{question} [Y/n] ").strip().lower()
            if answer in ("", "y", "yes", "n", "no"):
                return not answer.startswith("n")
            if _ALIASES.get(answer, answer) == "quit":
                raise Quit
            tell("Type y or n.")

    def _obey(self, line: str) -> None:
        try:
            text = content_of(line)
            word, _, rest = text.replace("\t", " ").partition(" ")
            action = self._actions.get(_ALIASES.get(word.lower(), word.lower()))
            if word.lower() == "save" and not line.strip()[len(word) :].startswith("#"):
                self._save(line.strip()[len(word) :].strip())  # a file's name may hold a #
            elif action and action.argument:
                action.run(rest.strip())
            elif action and not rest:
                action.run()
            elif text:
                self._make(self._move_from(text))
        except TableError:
            raise
        except Error as error:
            tell(f"{error}.")

    def _move_from(self, text: str) -> Move:
        return self._record.position.parse_move(text)

    def _introduce(self) -> None:
        advice = " Type help for help." if self._sitting.humans else ""
        tell(f"{self._game.title}. {self._line_up()}.{advice}")

    def _line_up(self) -> str:
        return ". ".join(
            f"{self._game.players[side]} ({self._symbol(side)}): {self._record.names[side]}"
            for side in Side
        )

    def _symbol(self, side: Side) -> str:
        if self._draws_discs:
            return disc_symbol(self._game, side)
        return self._game.notation.cell(0, side).strip()

    def _show(self) -> None:
        last_move = self._record.moves[-1] if self._record.moves else None
        board = drawn_board if self._draws_discs else comma_board
        click.echo(board(self._record.position, last_move) + "\n")

    def _show_change(self) -> None:
        self._saver.update_log(self._record)
        self._show()

    def _make(self, move: Move, note: str = "") -> None:
        position = self._record.position
        self._sitting.push(move, note)
        self._saver.update_log(self._record)
        line = self._announcement(position, move)
        say(f"{line} ({note})" if note and self._sitting.computer.verbose else line)
        self._show()
        if self._coaching:
            self._point_out(coach(self._record, self._sitting.tablebase, self._name))

    def _announcement(self, position: Position, move: Move) -> str:
        players, name = self._game.players, self._name(move)
        if move.target is None:
            return f"{players[position.turn]} passes"
        if position.chooser != position.turn:
            return f"{players[position.chooser]} picks {name} for {players[position.turn]}"
        return f"{players[position.turn]} {'plays' if name == str(move) else 'drops on'} {name}"

    def _point_out(self, verdict: Verdict | str) -> None:
        side = self._record.positions[-2].chooser
        if isinstance(verdict, str):
            if verdict and side in self._sitting.humans:
                tell(f"Coach: {verdict}")
        elif side not in self._sitting.humans:
            move = move_phrase(self._name, verdict.grade.move)
            tell(f"Coach: {self._game.players[side]}'s {move} {verdict.change}")
        else:
            tell(f"Coach: {verdict.headline}", verdict.punishment)
            if self._agrees("Take it back?"):
                self._undo()

    def _help(self) -> None:
        usages = {f"{name} {each.argument}": each.help for name, each in self._actions.items()}
        tell(how_to_type(self._game), *(f"  {usage:16}{text}" for usage, text in usages.items()))

    def _rules(self) -> None:
        say(*rules_lines(self._game, self._record.ply_cap, self._record.capture_cap))

    def _board(self) -> None:
        say(str(self._record.position))
        self._show()

    def _fen(self) -> None:
        say(self._record.position.fen())

    def _pgn(self) -> None:
        """Verdicts on a game that goes on would give it away, so they wait until it is over."""
        tablebase = self._sitting.tablebase if self._record.result() else None
        review = Review(tablebase, self._record)
        say(*format_pgn(review.consult_search() if tablebase else review).splitlines())

    def _history(self) -> None:
        say(*history_lines(self._record, self._name))

    def _list_moves(self) -> None:
        say(", ".join(map(str, self._record.position.legal_moves())))

    def _hint(self) -> None:
        position, found = self._record.position, hint(self._record, self._sitting.tablebase)
        if self._coaching:
            tell(found.words)
            return
        picker = self._game.players[position.chooser]
        whose = "" if position.chooser == position.turn else f" for {picker}"
        tell(f"Try {found.move}{f' ({found.value}{whose})' if found.value else ''}.")

    def _refuse_if_over(self) -> None:
        if self._record.result():
            raise IllegalMoveError("the game is over")

    def _evaluate(self) -> None:
        self._refuse_if_over()
        engine = Engine(self._game, self._sitting.tablebase)
        analysis = engine.look_up(self._record.history())
        if analysis and not analysis.is_exact:
            doubt = analysis.history.doubt
            tell(f"These are the table's values, as if the game began here: {doubt}.")
            analysis = engine.look_up(History([analysis.position]))
        if analysis:
            self._list_values(analysis)
        else:
            self._estimate()

    def _list_values(self, analysis: Analysis) -> None:
        """As `bw probe` gives them, for the side to move."""
        position = self._record.position
        width = column_width(position.legal_moves(), 6)
        values = {
            each.move: seen_by(position.chooser, position, each.value) for each in analysis.moves
        }
        say(
            f"{position}: {values[analysis.best.move]} for {self._game.players[position.turn]}",
            *(f"  {move!s:{width}} {value}" for move, value in values.items()),
        )

    def _estimate(self) -> None:
        record, computer = self._record, self._sitting.computer
        seconds = min(computer.seconds, ADVICE_SECONDS)
        adviser = Agent(self._game, self._sitting.tablebase, seconds=seconds, seed=computer.seed)
        chooser = self._game.players[record.position.chooser]
        say(f"{record.position}: for {chooser}, {adviser.choose(record).describe()}")

    def _undo(self) -> None:
        self._sitting.undo()
        self._show_change()

    def _redo(self) -> None:
        self._sitting.redo()
        self._show_change()

    def _switch_coach(self, setting: str) -> None:
        if setting.lower() == "off":
            self._coaching = False
            tell("The coach is off.")
        elif setting.lower() in ("", "on"):
            self._need_table("the coach")
            self._coaching = True
            tell("The coach will speak when a move changes the outcome.")
            self._sitting.tell_limits("It can tell")
        else:
            raise InputError("type coach, or coach off")

    def _level(self, name: str) -> None:
        if not name:
            say(*level_lines(self._sitting.computer.level))
            return
        level = level_named(name)
        self._sitting.set_level(level.name)
        self._saver.update_log(self._record)
        manner = level.description
        if self._sitting.lacks_table:
            what = "only a part of the" if self._sitting.tablebase else "no"
            manner = f"has {what} table, so it searches as far as time allows"
        tell(f"The level is now {level.name}: it {manner}.")

    def _review(self) -> None:
        self._need_table("a review")
        say(*Review(self._sitting.tablebase, self._record, self._name).consult_search().lines())

    def _need_table(self, purpose: str) -> None:
        if not self._sitting.tablebase:
            raise InputError(f"{purpose} needs the table; {self._sitting.way_to_table}")

    def _save(self, name: str) -> None:
        if not name or "\0" in name:
            raise InputError("save needs a file name, as in: save game.txt")
        path = Path(os.path.expanduser(name.strip("\"'")))  # noqa: PTH111 (it never raises)
        self._saver.save(self._record, path)
        game, file = self._game.arguments, shlex.quote(str(path))
        if self._record.result():
            tell(f"Saved. Grade it with: bw review {game} {file}")
        else:
            tell(f"Saved. Go on with: bw play {game} --load {file}")

    def _quit(self) -> None:
        raise Quit
