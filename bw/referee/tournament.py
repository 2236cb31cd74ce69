"""Matches among several players, and the ratings that they give."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from bw.referee.match import Match, PlayedGame
from bw.referee.player import Notes, Player
from bw.referee.ratings import elo_ratings
from bw.referee.reports import Results, TournamentReport
from bw.referee.scorecard import Tally, count_result, points

Pair = tuple[int, int]


class Tournament:
    """Every pair, or in a gauntlet the first player with each other, plays the same openings."""

    def __init__(
        self,
        terms: Match,
        players: Sequence[Player],
        notes: Sequence[Notes],
        games: int,
        gauntlet: bool,
    ) -> None:
        """`terms` gives every match all but its players. `notes` are known of them beforehand."""
        self._terms, self._games, self._gauntlet = terms, games, gauntlet
        self._matches = [
            ((one, other), replace(terms, players=(players[one], players[other])))
            for one, other in combinations(range(len(players)), 2)
            if one == 0 or not gauntlet
        ]
        self._tallies = [Tally(terms.tablebase, *each) for each in zip(players, notes, strict=True)]
        self._results: dict[Pair, Results] = defaultdict(lambda: Results(wins=0, draws=0, losses=0))
        self.total_games = games * len(self._matches)

    def play(self, number: int) -> PlayedGame:
        """Games are numbered from 1, through one pair's match and then the next pair's."""
        index, within = divmod(number - 1, self._games)
        return self._matches[index][1].play(within + 1)

    def add(self, number: int, game: PlayedGame) -> None:
        pair, _ = self._matches[(number - 1) // self._games]
        for (player, opponent), side in zip((pair, pair[::-1]), game.sides, strict=True):
            self._tallies[player].add_game(game, side)
            count_result(self._results[player, opponent], game, side)

    def report(self) -> TournamentReport:
        everyone = range(len(self._tallies))
        crosstable = [[self._results.get((one, other)) for other in everyone] for one in everyone]
        ratings = elo_ratings([[points(each) if each else 0 for each in row] for row in crosstable])
        order = sorted((round(elo, 1) for elo, _ in ratings), reverse=True)
        return {
            "game": self._terms.game.name,
            "graded": self._terms.tablebase is not None,
            "format": "gauntlet" if self._gauntlet else "round-robin",
            "games": self.total_games,
            "games_per_pair": self._games,
            "seed": self._terms.seed,
            "players": [
                {
                    **tally.totals(),
                    "rank": order.index(round(elo, 1)) + 1,
                    "elo": round(elo, 1),
                    "elo_error": round(error, 1),
                }
                for tally, (elo, error) in zip(self._tallies, ratings, strict=True)
            ],
            "crosstable": crosstable,
        }
