"""What a UCI client can set: the options, and the limits of one `go`."""

import math
import sys
from collections.abc import Iterator, Sequence

from bw.core.game import Game, Side
from bw.engine.agent import THINKING_SHARE, most_seconds
from bw.engine.search import MAX_DEPTH, MOST_THREADS, Limit
from bw.protocols.uci_words import rule_options
from bw.text.quoting import quoted
from tablegen.errors import InputError

NO_MOVE_RULE = 1_000_000  # the greatest value of NMoveRule, which no game reaches
LONGEST_MILLISECONDS = 86_400_000
MOVES_TO_GO = 30  # that a clock is shared among, unless the client says
_SIDES_CLOCKS = ("wtime", "winc"), ("btime", "binc")
_GO_NUMBERS = ("movetime", "depth", "nodes", "movestogo", *_SIDES_CLOCKS[0], *_SIDES_CLOCKS[1])


class Settings:
    def __init__(self, game: Game, seconds: float, threads: int) -> None:
        """`seconds` is the most that a move may take, until the client sets a time."""
        self._game = game
        self._rules = rule_options(game)
        self._ranges = {
            "Threads": range(1, MOST_THREADS + 1),
            "MoveTime": range(LONGEST_MILLISECONDS // 1000 + 1),
            "MoveTimeMs": range(LONGEST_MILLISECONDS + 1),
            **({"NMoveRule": range(1, NO_MOVE_RULE + 1)} if game.rules.captures else {}),
        }
        thought = max(int(min(1000 * seconds * THINKING_SHARE, LONGEST_MILLISECONDS)), 1)
        self._values: dict[str, bool | int] = {
            "Threads": threads,
            "MoveTime": math.ceil(thought / 1000),
            "MoveTimeMs": thought,
            **({"NMoveRule": NO_MOVE_RULE} if game.rules.captures else {}),
            "ThreefoldRepetitionRule": True,
            **self._rules,
        }

    @property
    def capture_cap(self) -> int | None:
        cap = self._values.get("NMoveRule", NO_MOVE_RULE)
        return cap if cap < NO_MOVE_RULE else None

    @property
    def has_repetition_rule(self) -> bool:
        return bool(self._values["ThreefoldRepetitionRule"])

    def option_lines(self) -> Iterator[str]:
        for name, value in self._values.items():
            if isinstance(value, bool):
                yield f"option name {name} type check default {spelt(value)}"
            else:
                allowed = self._ranges.get(name, [value])
                bounds = f"min {allowed[0]} max {allowed[-1]}"
                yield f"option name {name} type spin default {value} {bounds}"

    def set(self, given: str, text: str) -> None:
        name = next((each for each in self._values if each.lower() == given.lower()), None)
        if name is None:
            raise InputError(f"no such option: {quoted(given)}")
        if not isinstance(self._values[name], bool):
            self._values[name] = _number(name, text, self._ranges.get(name))
        elif text.lower() in ("true", "false"):
            self._values[name] = text.lower() == "true"
        else:
            raise InputError(f"{name} is true or false, not {quoted(text)}")
        if name == "MoveTime":
            self._values["MoveTimeMs"] = 1000 * self._values[name]
        if name in self._rules:
            self.require_our_rules()

    def require_our_rules(self) -> None:
        """A client that has set other rules means another game, and any move would be a guess."""
        for name, ours in self._rules.items():
            if self._values[name] != ours:
                raise InputError(
                    f"this engine plays {self._game.name}, in which {name} is {spelt(ours)}: "
                    "start it with the game or the rules file that you mean"
                )

    def limit(self, words: Sequence[str], side: Side) -> Limit:
        """`words` are those after `go`."""
        rest = [word for word in words if word != "infinite"]
        for word in rest[::2]:
            if word not in _GO_NUMBERS:
                raise InputError(f"go takes infinite, {', '.join(_GO_NUMBERS)}; not {quoted(word)}")
        pairs = zip(rest[::2], [*rest[1::2], ""], strict=False)
        given = {name: _go_number(name, text) for name, text in pairs}
        clock, increment = _SIDES_CLOCKS[side]
        milliseconds: float = self._values["MoveTimeMs"] or math.inf
        if "movetime" in given:
            milliseconds = given["movetime"]
        elif clock in given:
            share = given[clock] / (given.get("movestogo") or MOVES_TO_GO)
            milliseconds = min(share + given.get(increment, 0) / 2, given[clock] / 2)
        elif given.keys() & {"depth", "nodes"}:
            milliseconds = math.inf
        seconds = min(milliseconds / 1000, most_seconds(self._game) * THINKING_SHARE)
        return Limit(
            math.inf if "infinite" in words else seconds,
            given.get("nodes", sys.maxsize),
            min(max(given["depth"], 1), MAX_DEPTH) if "depth" in given else None,
            best_only=True,
            threads=self._values["Threads"],
        )


def spelt(value: bool | int) -> str:
    return str(value).lower()


def _go_number(name: str, text: str) -> int:
    """A clock that has run over has no time left, but a move is still due."""
    if name in ("wtime", "btime") and text.startswith("-") and text[1:].isdigit():
        return 0
    return _number(name, text)


def _number(name: str, text: str, allowed: range | None = None) -> int:
    allowed = allowed or range(10**18)
    if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) in allowed):
        bounds = f"from {allowed[0]} to {allowed[-1]:,}"
        raise InputError(f"{name} is a whole number {bounds}, not {quoted(text)}")
    return int(text)
