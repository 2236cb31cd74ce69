"""An open table: the file, and the means to probe it."""

from pathlib import Path

from tablegen._probe import Prober
from tablegen.rules import Rules
from tablegen.storage.reader import TableFile
from tablegen.values import encoding_for


class Table:
    """Holds no lock and no file descriptor of LMDB's, so threads and forks can share it."""

    def __init__(self, path: Path, rules: Rules, build_command: str) -> None:
        self.rules = rules
        self.file = TableFile(path, rules, build_command)
        self.index = self.file.index
        self.prober = Prober(self.file)
        self.encoding = encoding_for(rules.can_uncover)
        self.layers = range(self.file.fewest_on_board, rules.full + 1)
