"""How much of a game a table has: all of it, the movement phase, the endgames, or those two."""

from typing import TYPE_CHECKING, NamedTuple, Self

from bw.core.game import Game
from tablegen.board.rules import FEWEST_MEN, Rules
from tablegen.errors import InputError, whole_number
from tablegen.index.sectors import Coverage, all_sectors, endgame_sectors, movement_sectors
from tablegen.storage.reader import TableFile

if TYPE_CHECKING:
    from tablegen.solver.footprint import Footprint

QUICK_MEN, QUICK_SECONDS = 5, 8


class Extent(NamedTuple):
    """With neither of these, it is the whole game."""

    movement: bool = False  # every position in which both hands are empty
    men: int | None = None  # every position in which no side has more men than this
    more: bool = False  # and some others, as a build that is unfinished has

    @classmethod
    def asked(cls, game: Game, movement_only: bool, men: int | None) -> Self:
        """What a caller wants built."""
        if men is None:
            return cls(movement_only)
        if movement_only:
            raise InputError(
                "ask for movement only or for men, not both; a later build adds the other"
            )
        if not game.rules.captures:
            raise InputError(
                f"{game.name} has no endgames with fewer men, since none leaves the board; "
                "its smaller table is the movement-only one"
            )
        return cls(men=whole_number(men, "men", least=FEWEST_MEN))

    @classmethod
    def of(cls, rules: Rules, coverage: Coverage) -> Self:
        if not (missing := all_sectors(rules) - coverage):
            return cls()
        men, movement = min(sector.most_men for sector in missing) - 1, movement_sectors(rules)
        has_endgames = rules.captures and men >= FEWEST_MEN and coverage != movement
        named = cls(movement <= coverage, men if has_endgames else None)
        return named._replace(more=coverage != named.coverage(rules))

    def coverage(self, rules: Rules) -> Coverage:
        endgames = endgame_sectors(rules, self.men or 0)
        if self.movement:
            return endgames | movement_sectors(rules)
        return endgames if self.men else all_sectors(rules)

    @property
    def option(self) -> str:
        """What follows `bw build GAME` to ask for it, or for its first part."""
        if self.movement:
            return " --movement-only"
        return f" --men {self.men}" if self.men else ""

    @property
    def label(self) -> str:
        """As lists of games have it."""
        return "movement only" if self.movement else "endgames" if self.men else "built"

    @property
    def when(self) -> str:
        """From what point in a game the table has values, in words that follow "once"."""
        parts = ["all the pieces are down"] * self.movement
        parts += [f"each side has at most {self.men} men, counting its hand"] * bool(self.men)
        return ", or ".join(parts)

    def __str__(self) -> str:
        parts = ["the movement phase"] * self.movement
        parts += [f"the endgames of up to {self.men} men a side"] * bool(self.men)
        more = ", with some other positions" * self.more
        return " and ".join(parts) + more or "the whole game"


WHOLE_GAME = Extent()


def cost_to_finish(rules: Rules, part: TableFile | None) -> "Footprint":
    """Of the whole table, given the part of it that there is."""
    from tablegen.solver.footprint import estimate_rest  # a probe starts sooner without it

    return estimate_rest(rules, all_sectors(rules), [part] if part else [])


def cost_remark(rules: Rules, men: int = QUICK_MEN, part: TableFile | None = None) -> str:
    """Follows the command for a whole table, if it is a long build and endgames might do."""
    if not rules.captures or not (cost := cost_to_finish(rules, part)).is_high:
        return ""
    less = f"; with --men {men} it builds only the endgames of up to {men} men a side"
    return f" (about {cost}{less * (men < rules.pieces)})"


def quick_endgames(rules: Rules) -> Extent | None:
    """The most that is worth building for someone who is waiting to play, if it is only a part."""
    from tablegen.solver.footprint import estimate  # a probe starts sooner without it

    if rules.captures and estimate(rules).is_high:
        for men in range(QUICK_MEN, FEWEST_MEN - 1, -1):
            cost = estimate(rules, endgame_sectors(rules, men))
            if cost.seconds <= QUICK_SECONDS and not cost.is_high:
                return Extent(men=men)
    return None
