"""The options that set up the computer player, for `bw play` and `bw engine`."""

from dataclasses import dataclass
from functools import wraps
from typing import Any

import click

from bw.cli.building import open_best_at_hand, tell_what_it_lacks
from bw.cli.options import Command, Seconds
from bw.cli.output import complain
from bw.core.game import Game
from bw.engine.agent import LEVELS, TIME_LIMIT, Agent, most_seconds
from bw.engine.levels import level_named
from bw.engine.search import (
    ALGORITHMS,
    EVALUATIONS,
    MAX_DEPTH,
    MOST_THREADS,
    SELECTIVE,
    SearchOptions,
)
from bw.records.record import computer_name
from bw.tables.tablebase import Tablebase, open_tablebase
from tablegen.errors import BuildError, InputError, TableError


@dataclass(frozen=True)
class Computer:
    level: str
    seconds: float
    seed: int | None
    no_table: bool
    search: SearchOptions | None  # None unless the user asks for a particular search
    verbose: bool
    threads: int

    @property
    def uses_table(self) -> bool:
        return level_named(self.level).uses_table

    def name(self, has_whole_table: bool) -> str:
        search = self.search or SELECTIVE
        limit = f"depth {search.depth}" if search.depth else f"{self.seconds:g} s"
        manner = f"{search.algorithm}, {search.evaluation} evaluation, {limit}"
        return computer_name(self.level, has_whole_table, manner)

    def open_table(self, game: Game, tables: str | None, needed: bool = True) -> Tablebase | None:
        """Builds the table if the computer is going to play from it."""
        if self.seconds > (most := most_seconds(game)):
            raise InputError(f"--time is at most {most:g} in {game.title}, whose rules say so")
        if self.no_table:
            return None
        if not (needed and self.uses_table):
            try:
                return open_tablebase(game, tables)
            except TableError:
                return None
        try:
            otherwise = "Without it the computer searches."
            tablebase = open_best_at_hand(game, tables, otherwise=otherwise)
        except BuildError as error:
            complain(f"{error}; playing by search alone")
            return None
        if self.search and tablebase.is_whole:
            complain("the table covers every move; add --no-table to see the search")
        if tablebase.men:
            tell_what_it_lacks(
                tablebase, tables, "The computer is perfect", "For the perfect opponent"
            )
        return tablebase

    def agent(self, game: Game, tablebase: Tablebase | None) -> Agent:
        return Agent(
            game,
            tablebase,
            self.level,
            search=self.search,
            seconds=self.seconds,
            seed=self.seed,
            threads=self.threads,
        )


def computer_options(command: Command) -> Command:
    """Adds the options, and gives them to the command as `computer`."""

    @click.option(
        "--level",
        type=click.Choice(LEVELS, case_sensitive=False),
        default="perfect",
        metavar="LEVEL",
        help=f"From the weakest up: {', '.join(LEVELS)}.",
    )
    @click.option(
        "--time", type=Seconds(), default=TIME_LIMIT, help="The most that a move may take."
    )
    @click.option("--seed", type=int, help="Make the computer's choices repeatable.")
    @click.option(
        "--threads",
        type=click.IntRange(1, MOST_THREADS),
        default=1,
        metavar="N",
        help="To search with.",
    )
    @click.option("--no-table", is_flag=True, help="Only search.")
    @click.option(
        "--search",
        "algorithm",
        type=click.Choice(ALGORITHMS),
        help="[default: selective, or alpha-beta with any option below]",
    )
    @click.option(
        "--eval", "evaluation", type=click.Choice(EVALUATIONS), help="[default: heuristic]"
    )
    @click.option("--depth", type=click.IntRange(1, MAX_DEPTH), help="[default: as time allows]")
    @click.option("--no-cycles", is_flag=True, help="Do not score repetitions as draws.")
    @click.option("--no-transpositions", is_flag=True, help="Search without that table.")
    @click.option("--verbose", "-v", is_flag=True, help="Say where each move came from.")
    @wraps(command)
    def with_computer(
        level: str,
        time: float,
        seed: int | None,
        no_table: bool,
        verbose: bool,
        threads: int,
        **given: Any,
    ) -> Any:
        choices = {name: given.pop(name) for name in ("algorithm", "evaluation", "depth")}
        asked = {name: choice for name, choice in choices.items() if choice}
        asked |= {name: False for name in ("cycles", "transpositions") if given.pop(f"no_{name}")}
        search = SearchOptions(**asked) if asked else None
        computer = Computer(level, time, seed, no_table, search, verbose, threads)
        return command(computer=computer, **given)

    return with_computer
