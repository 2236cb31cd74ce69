"""Matches among several players, and the ratings that they give."""

from collections import defaultdict
from itertools import combinations

from bw.referee.match import Match, Pair, PlayedGame
from bw.referee.ratings import elo_ratings
from bw.referee.reports import Results, TournamentReport
from bw.referee.scorecard import Tally, count_result, points


class Tournament:
    """Every pair, or in a gauntlet the first player with each other, plays the same openings."""

    def __init__(self, match: Match, games: int, gauntlet: bool) -> None:
        self._match, self._games, self._gauntlet = match, games, gauntlet
        pairs = combinations(range(len(match.players)), 2)
        self._pairs = [(one, other) for one, other in pairs if one == 0 or not gauntlet]
        self._tallies = [Tally(match.tablebase, player) for player in match.players]
        self._results: dict[Pair, Results] = defaultdict(lambda: Results(wins=0, draws=0, losses=0))
        self.total_games = games * len(self._pairs)

    def play(self, number: int) -> PlayedGame:
        """Games are numbered from 1, through one pair's match and then the next pair's."""
        index, within = divmod(number - 1, self._games)
        return self._match.play(within + 1, self._pairs[index])

    def add(self, game: PlayedGame) -> None:
        for (player, opponent), side in zip((game.pair, game.pair[::-1]), game.sides, strict=True):
            self._tallies[player].add_game(game, side)
            count_result(self._results[player, opponent], game, side)

    def report(self) -> TournamentReport:
        everyone = range(len(self._tallies))
        crosstable = [[self._results.get((one, other)) for other in everyone] for one in everyone]
        ratings = elo_ratings([[points(each) if each else 0 for each in row] for row in crosstable])
        order = sorted((round(elo, 1) for elo, _ in ratings), reverse=True)
        return {
            "game": self._match.game.name,
            "graded": self._match.tablebase is not None,
            "format": "gauntlet" if self._gauntlet else "round-robin",
            "games": self.total_games,
            "games_per_pair": self._games,
            "seed": self._match.seed,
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
