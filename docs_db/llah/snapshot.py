"""The index as it is at one moment."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from docs_db.arrays import Floats, Ints
from docs_db.llah.features import Print
from docs_db.llah.runs import Run
from docs_db.page import PageId


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A transaction on the catalogue, and the runs that it names."""

    db: sqlite3.Connection
    runs: list[Run]

    def page(self, slot: int) -> tuple[PageId, Print]:
        row = self.db.execute("select digest, number, print from pages where slot = ?", (slot,)).fetchone()
        if row is None:
            raise sqlite3.DatabaseError("a run names a page that is not there")
        return PageId(row[0], row[1]), Print.unpacked(row[2])

    def closeness_to(self, page: PageId | None) -> Callable[[Ints], Floats]:
        """Of slots to a page: 0 in another document, and from a half up to 1 in its own."""
        own = slots_of_document(self.db, page.digest) if page else range(0)
        slot = own.start + (page.number - 1 if page else 0)
        return lambda slots: np.where(
            (slots >= own.start) & (slots < own.stop), 0.5 + 0.5 / (1 + abs(slots - slot)), 0
        )


def slots_of_document(db: sqlite3.Connection, digest: str) -> range:
    row = db.execute(
        "select first_slot, first_slot + pages from documents where digest = ?", (digest,)
    ).fetchone()
    return range(*row) if row else range(0)
