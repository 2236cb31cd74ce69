"""Remembers every student's row, so that grading some of a class again leaves the rest alone."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from bw.classroom.downloads.submissions import Upload
from bw.classroom.marks import Part
from tablegen.errors import InputError

FORMAT = 1


class Place(NamedTuple):
    """Whose row a submission's grade goes in."""

    name: str  # no other row has it
    upload: Upload
    digest: str  # of its files
    replaced: list[str]  # the digests of the uploads from other places that it has replaced


class Row(NamedTuple):
    """All that is remembered of a submission once its page is written."""

    place: Place
    file: str
    page: str
    parts: list[Part]
    is_graded: bool  # if not, it has no score, and `problem` says why
    value_kept: float | None
    faults: list[str]  # their titles
    problem: str  # the first of them, in full

    @property
    def name(self) -> str:
        return self.place.name

    @property
    def score(self) -> float:
        return round(sum(part.points for part in self.parts), 2)

    @property
    def out_of(self) -> float:
        return round(sum(part.most for part in self.parts), 2)


@dataclass
class Register:
    scale: str = ""  # the game, rubric and seed that the rows were graded by
    given_starters: dict[str, str] = field(default_factory=dict)  # names, by digest
    inferred_starters: dict[str, str] = field(default_factory=dict)
    spreadsheet: str = ""  # the digest of the one last written, by which an edit shows
    rows: dict[str, Row] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        """An empty one if there is no such file."""
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("format") != FORMAT:
                raise ValueError("it is from a later version of bw")
            rows = list(map(_read_row, fields.pop("rows")))
            return cls(**fields, rows={row.name: row for row in rows})
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(
                f"cannot read {path} ({error}): remove it, and grade the whole class again"
            ) from None

    @property
    def starters(self) -> dict[str, str]:
        return self.inferred_starters | self.given_starters

    def text(self) -> str:
        rows = list(map(_named_fields, self.in_order()))
        return json.dumps({"format": FORMAT, **vars(self), "rows": rows})

    def in_order(self) -> list[Row]:
        return sorted(self.rows.values(), key=lambda row: row.name.casefold())


def _named_fields(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _named_fields(each) for name, each in value._asdict().items()}
    return list(map(_named_fields, value)) if isinstance(value, list) else value


def _read_row(fields: dict[str, Any]) -> Row:
    place = Place(**fields["place"] | {"upload": Upload(**fields["place"]["upload"])})
    fields |= {"place": place, "parts": [Part(**each) for each in fields["parts"]]}
    return Row(**fields)
