"""What a terminal gets beyond a pipe: guidance, line editing, and choices after the game."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches

import click

from bw.cli.building import forgive_typed_bytes, is_long_build
from bw.cli.output import say, tell
from bw.cli.playing.rules_text import goal, how_to_move
from bw.cli.playing.saving import Saver
from bw.cli.playing.session import Action, Quit, Session
from bw.cli.playing.sitting import Sitting
from bw.cli.playing.summaries import listed, value_lines
from bw.cli.wrapping import wrapped
from bw.core.position import Move
from bw.engine.agent import LEVELS
from bw.engine.analysis import Analysis
from bw.notation.base import men_in
from bw.records.hints import hint
from bw.records.review import Review
from bw.text.quoting import quoted
from bw.text.reports import some
from tablegen.errors import Error, IllegalMoveError, InputError, TableError

AFTER_THE_GAME = "Type undo, review, save FILE, rematch or quit."


class TerminalSession(Session):
    def __init__(self, sitting: Sitting, saver: Saver, coaching: bool, plain: bool) -> None:
        super().__init__(sitting, saver, coaching, plain)
        self._name = self._game.notation.as_said
        last = {name: self._actions.pop(name) for name in ("help", "quit")}
        self._actions["rematch"] = Action(self._rematch, "play again, once it is over", "[SIDE]")
        self._actions |= last
        _set_up_line_editing([*self._actions, *LEVELS])

    def _read(self, prompt: str) -> str:
        try:
            return input(prompt)
        except (EOFError, KeyboardInterrupt):
            if self._record.result():
                tell("")
            raise Quit from None

    def _introduce(self) -> None:
        sitting = self._sitting
        tell(*wrapped(f"{self._game.title}. {self._line_up()}."))
        if not sitting.humans:
            return
        tell(*wrapped(goal(self._game)), *wrapped(how_to_move(self._game)))
        offer = "Type help for the commands, such as rules, hint and coach."
        if sitting.has_computer and sitting.computer.level == LEVELS[0]:
            offer += " Too easy? Type level."
        elif sitting.has_computer:
            adviser = "hint" if sitting.lacks_table else "coach"
            offer = f"Type level {LEVELS[0]} for an easier game, {adviser} for advice, or help."
        tell(*wrapped(offer), "")

    def _play(self) -> None:
        while True:
            super()._play()
            self._sum_up()
            if not self._sitting.humans:
                return
            self._saver.update_log(self._record)
            tell(AFTER_THE_GAME)
            while self._record.result():
                self._obey(self._read("What to do: "))

    def _sum_up(self) -> None:
        result, tablebase = self._record.result(), self._sitting.tablebase
        if result and result.winner is not None and len(self._sitting.humans) == 1:
            say("You win." if result.winner in self._sitting.humans else "You lose.")
        if not tablebase:
            is_near = not (self._sitting.computer.no_table or is_long_build(self._game))
            if self._sitting.humans and is_near:
                tell("A review will show the move that decided it.")
            return
        review = Review(tablebase, self._record, self._name)
        if review.uncovered and not review.deciding:
            say(*wrapped(f"{review.headline} A review gives the search's opinion."))
        else:
            say(*wrapped(review.headline))
        if review.deciding:
            say(f"Better: {some([*map(self._name, review.deciding.best_moves)])}.")

    def _move_from(self, text: str) -> Move:
        is_word = text.isalpha() and text.lower() != "pass"
        if is_word and (meant := get_close_matches(text.lower(), self._actions, 1, 0.7)):
            raise InputError(f"{quoted(text)} is not a command: perhaps {meant[0]}")
        if self._record.result():
            raise IllegalMoveError(f"the game is over. {AFTER_THE_GAME.removesuffix('.')}")
        request = self._game.notation.parse_move(text)
        named = men_in(request.captured)
        endings = [
            move
            for move in self._record.position.legal_moves()
            if (move.origin, move.target) == request[:2] and {*named} < {*move.taken}
        ]
        if endings and len(named) < 2:
            return self._pick_captures(endings, named)
        return super()._move_from(text)

    def _pick_captures(self, endings: list[Move], named: tuple[int, ...]) -> Move:
        """`endings` are the ways to finish one move, all of which take the men `named` so far."""
        if len(endings) == 1:
            return endings[0]
        notation = self._game.notation
        victims = {man for move in endings for man in move.taken if man not in named}
        names = ", ".join(notation.names_of(victims))
        mills = "two mills, and takes two men" if len(endings[0].taken) > 1 else "a mill"
        tell(*wrapped(f"{'' if named else f'That closes {mills}. '}You can take {names}."))
        while True:
            answer = self._read(f"Take which {'other ' * len(named)}man? ").strip().lower()
            for man in victims:
                if notation.square_name(man) == answer.removeprefix("x").strip():
                    left = [move for move in endings if man in move.taken]
                    return self._pick_captures(left, (*named, man))
            if answer in ("", "undo"):
                raise IllegalMoveError("the move is not made")
            if answer in ("quit", "exit"):
                raise Quit
            tell(*wrapped(f"Type one of {names}, or undo for another move."))

    def _hint(self) -> None:
        tell(*wrapped(hint(self._record, self._sitting.tablebase, self._name).words))

    def _list_moves(self) -> None:
        self._refuse_if_over()
        say(*listed("", map(self._name, self._record.position.legal_moves())))

    def _list_values(self, analysis: Analysis) -> None:
        most_lines = shutil.get_terminal_size().lines - 2
        say(*value_lines(analysis, self._name, most_lines))

    def _estimate(self) -> None:
        super()._estimate()
        tell(f"That is from a search. For exact values, {self._sitting.way_to_table}")

    def _need_table(self, purpose: str) -> None:
        sitting = self._sitting
        can_build = not (sitting.has_whole_table or sitting.computer.no_table)
        question = f"{purpose.capitalize()} needs the table. Build it now?"
        # A long build asks for itself, with its cost, unless a part of the table will do.
        if can_build and (is_long_build(self._game) or self._agrees(question)):
            with _staying_in_the_game():
                sitting.build_table()
        super()._need_table(purpose)

    def _level(self, name: str) -> None:
        with _staying_in_the_game():
            super()._level(name)

    def _rematch(self, side: str) -> None:
        if not self._record.result():
            raise InputError("this game is not over: resign first")
        with _staying_in_the_game():
            self._sitting.rematch(self._game.side_named(side) if side else None)
        self._saver.start_another_game()
        tell(f"{self._line_up()}.")
        self._show_change()


@contextmanager
def _staying_in_the_game() -> Iterator[None]:
    """A build that fails or is stopped must not cost the game in progress."""
    try:
        yield
    except (KeyboardInterrupt, click.Abort):
        raise Error("the build was stopped") from None
    except TableError as error:
        raise Error(str(error)) from None


def _set_up_line_editing(words: list[str]) -> None:
    forgive_typed_bytes()
    with suppress(ImportError):  # some builds of Python lack it
        import readline

        def complete(start: str, number: int) -> str | None:
            return [*(word for word in words if word.startswith(start)), None][number]

        readline.set_completer(complete)
        readline.set_completer_delims(" ")
        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
