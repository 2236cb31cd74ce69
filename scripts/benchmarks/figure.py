"""A measurement, and the target that it is held to."""

from typing import NamedTuple


class Figure(NamedTuple):
    label: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        return (self.at_most is not None and self.value > self.at_most) or (
            self.at_least is not None and self.value < self.at_least
        )

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        line = f"{self.label:64}{value:>9} {self.unit:11}"
        limits = {"at least": self.at_least, "at most": self.at_most}
        if target := [f"{words} {limit:,}" for words, limit in limits.items() if limit is not None]:
            line += f"{'MISSED' if self.missed else 'met'}: {' and '.join(target)}"
        return line.rstrip()
