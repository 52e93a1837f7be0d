"""The index of registered pages."""

from cmath import isfinite
from collections.abc import Iterable
from pathlib import Path

from docs_db.arrays import Image
from docs_db.errors import DocumentError
from docs_db.llah.features import Features
from docs_db.llah.following import follow
from docs_db.llah.search import search
from docs_db.llah.sighting import Sighting
from docs_db.llah.store import Store
from docs_db.page import PageId


class Index:
    """Opening it reads and creates nothing. Each call sees what any process has added or removed by then."""

    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)

    def add(self, digest: str, pages: Iterable[Features]) -> None:
        """All of the pages or none. They replace any that the document had."""
        self._store.add(digest, list(pages))

    def remove(self, digest: str) -> None:
        self._store.remove(digest)

    def digests(self) -> set[str]:
        return self._store.digests()

    def check(self) -> list[str]:
        """What is wrong with the files, and what to do about it."""
        try:
            self._store.verify()
        except DocumentError as error:
            return [str(error)]
        return []

    def close(self) -> None:
        self._store.close()

    def locate(self, image: Image, at_px: tuple[float, float], near: PageId | None = None) -> Sighting | None:
        """The page under a point of a grey picture. Of pages that look the same, the closest to `near`."""
        with self._store.snapshot() as snapshot:
            at = complex(*at_px)
            return search(image, at, snapshot, near) if snapshot.runs and isfinite(at) else None

    def follow(self, image: Image, at_px: tuple[float, float], last: Sighting) -> Sighting | None:
        """The same page in a later frame, if it is still under the point."""
        at = complex(*at_px)
        return follow(image, at, last) if isfinite(at) else None
