"""Array types, and streams held as a dataclass of equally long arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from docs_db.arrays import Bools, Floats, Image, Ints

__all__ = ["Bools", "Columns", "Floats", "Image", "Ints", "Objects"]

Objects = NDArray[np.object_]


@dataclass(frozen=True, slots=True)
class Columns:
    """Arrays (or other columns) with one row for each event, cut and joined together."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: slice | Ints | Bools) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*(c[0].joined(c) if isinstance(c[0], Columns) else np.concatenate(c) for c in columns))
