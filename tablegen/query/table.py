"""An open table: the file, and the means to probe it."""

from functools import cached_property
from typing import TYPE_CHECKING

from tablegen.board._board import board_of
from tablegen.index.sectors import all_sectors
from tablegen.query._probe import Prober
from tablegen.storage.reader import TableFile
from tablegen.values import encoding_for

if TYPE_CHECKING:
    from tablegen.query.census import Census

CACHED_CHUNKS = 2048  # of format 2, for each prober: 64 MB


class Table:
    """Holds no lock and no file descriptor of LMDB's, so threads and forks can share it."""

    def __init__(self, file: TableFile) -> None:
        self.file = file
        self.rules = rules = file.header.rules
        self.index = self.file.index
        self.is_whole = self.file.coverage == all_sectors(rules)
        # A table that is little larger than the cache is kept whole, and its probers then share it.
        # The endgames of five men, which a search probes all the time, are that small.
        is_large = self.file.is_packed and self.file.chunk_count > 2 * CACHED_CHUNKS
        most_chunks = CACHED_CHUNKS if is_large else None
        self.prober = Prober(self.file, board_of(rules), most_chunks)
        self.encoding = encoding_for(rules.can_uncover, self.file.header.longest)

    @cached_property
    def census(self) -> "Census":
        from tablegen.query.census import Census  # numpy takes longer to import than a whole probe

        return Census(self.file, self.encoding)
