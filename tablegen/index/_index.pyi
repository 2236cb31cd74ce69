from collections.abc import Container, Sequence

from tablegen.board.rules import Rules, State
from tablegen.board.symmetry import Symmetry
from tablegen.index.sectors import Coverage, Section, Sector

class Index:
    rules: Rules
    sections: tuple[Section, ...]
    symmetries: tuple[Symmetry, ...]
    version: int
    chunk_bits: int
    largest_section: int
    def __init__(
        self,
        rules: Rules,
        version: int = ...,
        symmetries: Sequence[Symmetry] | None = None,
        bitmap: bytes | memoryview | None = None,
        coverage: Coverage | None = None,
    ) -> None: ...
    def bitmap(self) -> bytes: ...
    def classes(self, on_board: int) -> int: ...
    def span(self, number: int) -> range: ...
    def number_of(self, sector: Sector) -> int: ...
    def numbers_of(self, sectors: Container[Sector]) -> list[int]: ...
    def entries(self, sectors: Container[Sector]) -> int: ...
    def position(self, entry: int) -> State: ...
    def place_of(
        self, mover: int, other: int, mover_hand: int, other_hand: int
    ) -> tuple[int, int] | None: ...
