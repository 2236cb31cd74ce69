"""Where a program runs, and with what rights."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

KEEPER = Path(__file__).with_name("keeper.py")


class Launch(NamedTuple):
    """One run of a program."""

    keeper: Sequence[str]  # a command that takes the arguments of keeper.py
    command: Sequence[str]
    environment: Mapping[str, str]
    directory: Path | None = None
    descriptors: Sequence[int] = ()  # those that the keeper needs
    tidy: Callable[[str], str] = str  # takes the venue's own traces out of standard error
    if_starved: Callable[[], None] = lambda: None  # for when the machine runs out of memory


class Venue:
    """This one is the user's own: a program runs where it lies, with all the user's rights."""

    def launching(
        self, command: Sequence[str], variables: Mapping[str, str]
    ) -> AbstractContextManager[Launch]:
        """The block lasts until the program has ended. `variables` are for its environment."""
        keeper = sys.executable, "-I", "-S", str(KEEPER)
        return nullcontext(Launch(keeper, command, {**os.environ, **variables}))


OWN_RIGHTS = Venue()
