"""Finds where one game ends and the next begins under a header, and has each replayed."""

import re
from itertools import takewhile

from bw.core.game import Game
from bw.core.position import Position
from bw.records.entries import Entry, Kind, add_once, at_line
from bw.records.move_lists import position_in, sorted_out
from bw.records.pgn import fields_from_tags
from bw.records.replay import Replay, number_of
from bw.records.titles import check_title, side_announced, tells_of_an_ending, unreadable
from bw.records.transcripts import Transcript
from tablegen.errors import InputError

_DASHED_DROP = re.compile(r"\b0-[1-9]")


class Series:
    """The games of a transcript, taken as games of `game`."""

    def __init__(self, game: Game, transcript: Transcript) -> None:
        self.game = game
        self.replays: list[Replay] = []
        self._transcript = transcript
        self._entries: list[Entry] = []
        self._is_pgn = transcript.has_tags
        self._has_dashed_drops = False
        self._titles: list[Entry] = []  # since the last move
        self._plies_at_gap = 0  # how long the game was at the last blank line

    @property
    def plies_read(self) -> int:
        """How far the reading got, which shows how near a refused text came to being this game."""
        return sum(len(replay.written) + bool(replay.start) for replay in self.replays)

    def read(self) -> list[Replay]:
        self._entries = entries = list(sorted_out(self.game, self._transcript.entries))
        self._is_pgn |= any(each.kind is Kind.RESULT and each.text != "0-1" for each in entries)
        moves = (each.text for each in entries if each.kind is Kind.MOVES)
        self._has_dashed_drops = any(map(_DASHED_DROP.search, moves))
        is_apart = False  # from the last move, by a blank line or a title
        for place, entry in enumerate(entries):
            if entry.kind in (Kind.GAP, Kind.TITLE):
                is_apart = True
                self._titles += [entry] if entry.kind is Kind.TITLE else []
            elif entry.kind is not Kind.NOTE:
                self._take(place, is_apart)
                is_apart = False
            elif self.replays and not (is_apart and self.replays[-1].has_result):
                self.replays[-1].take(entry)
        if not self.replays:
            self._begin(None)
        self._refuse_titles()
        labels = self._transcript.labels.values()
        self.replays[0].record.tags = {tag.key: tag.text for tag in labels if tag.text.strip("? ")}
        for key, stated in self._transcript.footer.items():
            add_once(self.replays[-1].fields, key, stated)
        self.replays[-1].finish()
        return self.replays

    def _take(self, place: int, is_apart: bool) -> None:
        entry = self._entries[place]
        with at_line(entry.line):
            if self._is_drop_on_1(place):
                entry = self._entries[place] = entry._replace(kind=Kind.MOVES)
            if entry.kind is Kind.RESULT and not (self.replays or self._transcript.has_tags):
                raise InputError(f"{entry.text} is a result, and there is no game before it")
            begins = not self.replays or self._begins_another(place, is_apart)
        if begins:
            self._begin(entry)
        self._refuse_titles()
        if entry is not self.replays[-1].start:
            self.replays[-1].take(entry)

    def _begin(self, entry: Entry | None) -> None:
        """Only the first game has the header. `entry` is the first of the game's own."""
        start = entry if entry and entry.kind is Kind.POSITION else None
        if self.replays:
            self._refuse_titles(only_endings=True)
            self.replays[-1].finish()
            fields = {}
        else:
            fields = fields_from_tags(self.game, self._transcript.fields, self._transcript.tags)
            start = fields.get("start", start)
        for title in self._titles:
            check_title(self.game, title)
        self.replays.append(Replay(self.game, fields, start, self._is_pgn))
        for title in self._titles:
            if side := side_announced(self.game, title.text):
                self.replays[-1].take(Entry(title.line, Kind.SIDE, side))
        self._titles, self._plies_at_gap = [], 0

    def _refuse_titles(self, only_endings: bool = False) -> None:
        for title in self._titles:
            if not only_endings or tells_of_an_ending(title):
                raise unreadable(title)

    def _begins_another(self, place: int, is_apart: bool) -> bool:
        entry, last = self._entries[place], self.replays[-1]
        if entry.kind is Kind.POSITION:
            return self._is_another_start(place, is_apart)
        if entry.kind is Kind.NUMBER:
            begins = last.has_result or self._counts_afresh(entry, is_apart)
        elif entry.kind is Kind.MOVES and is_apart:
            begins = last.has_result or self._is_another_list(place)
        elif last.has_result:
            raise InputError("this stands after the game's result: put a blank line between games")
        else:
            return False
        if begins and not last.starts_as_usual:
            raise InputError(
                "another game begins here, and it is not clear from which position: "
                "put that on a line above its moves"
            )
        return begins

    def _counts_afresh(self, entry: Entry, is_apart: bool) -> bool:
        last, number = self.replays[-1], number_of(entry)
        is_first = number == 1 or number == last.first_number == 0
        if not is_first or ".." in entry.text or not last.written:
            return False
        if not last.countings_with(number):
            return True
        if last.first_number == 0 or self._is_pgn:
            return False
        if not is_apart:  # "1. a1 1. c1" may number both plies of a pair
            raise _unclear("number each ply, or only the first of each pair")
        return True

    def _is_another_list(self, place: int) -> bool:
        """Whether moves without numbers, after a blank line or a title, begin another game."""
        last = self.replays[-1]
        if last.record.result():
            return True
        since_gap, self._plies_at_gap = len(last.written) - self._plies_at_gap, len(last.written)
        # Blank lines between single plies or pairs are only wide spacing, and PGN marks its ends.
        if (since_gap <= 2 and not self._titles) or self._transcript.has_tags:
            return False
        trial = Replay(self.game, {}, None, self._is_pgn)
        following = (self._entries[each] for each in range(place, len(self._entries)))
        try:
            for entry in takewhile(lambda each: each.kind in (Kind.MOVES, Kind.NOTE), following):
                trial.take(entry)
        except InputError:
            return False
        raise _unclear("leave out the blank line")

    def _is_another_start(self, place: int, is_apart: bool) -> bool:
        last = self.replays[-1]
        if not (position := position_in(self.game, self._entries[place].text)):
            return False  # the replay says what is wrong with it
        if last.has_result or (last.record.result() and is_apart):
            return True
        if not last.written or last.move_to(position):
            return False
        following = self._entries[place + 1 : place + 2]
        return bool(
            self._titles
            or position == Position.start(self.game)
            or (last.record.result() and position == last.record.positions[0])
            or any(each.kind is Kind.NUMBER and number_of(each) <= 1 for each in following)
        )

    def _is_drop_on_1(self, place: int) -> bool:
        """In Teeko, 0-1 may be a move as well as a result."""
        entry = self._entries[place]
        if (entry.kind, entry.text, self.game.style) != (Kind.RESULT, "0-1", "numbers"):
            return False
        stated = self._transcript.fields.get("result")
        following = (self._entries[each].kind for each in range(place + 1, len(self._entries)))
        is_last = all(kind in (Kind.GAP, Kind.NOTE) for kind in following)
        if stated and stated.text == "0-1" and is_last:
            return False
        if not self.replays or self.replays[-1].has_result:
            return True
        record = self.replays[-1].record
        if self._entries[place - 1].kind is Kind.NUMBER:
            return True
        if record.result() or not record.position.is_placing:
            return False
        if self._has_dashed_drops:
            return True
        if any(move.target == 0 for move in record.position.legal_moves()):
            raise InputError(
                '0-1 may be a drop or the result: write the drop as 1, or add [Result "0-1"]'
            )
        return False


def _unclear(remedy: str) -> InputError:
    return InputError(
        "it is not clear whether another game begins here: number each game's moves 1, 2, 3 and "
        f"so on, or if it is one game, {remedy}"
    )
