"""The index on disk: a SQLite catalogue of pages and runs, and a file for each run.

A run's file never changes, and is safely on disk before the catalogue names it. So a commit of the
catalogue is the one moment at which anything happens, and a crash leaves at most a file to sweep up.
"""

import os
import sqlite3
import uuid
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from docs_db.arrays import Ints
from docs_db.errors import DocumentError
from docs_db.llah import runs
from docs_db.llah.features import Features
from docs_db.llah.runs import Run
from docs_db.llah.snapshot import Snapshot, slots_of_document

_VERSION = 1  # rises with any change to the blobs, the keys or these files
_SCHEMA = (
    "create table documents (digest text primary key, first_slot integer not null, pages integer not null)",
    "create table pages (slot integer primary key, digest text, number integer, print blob)",
    "create table runs (first_slot integer primary key, file text, entries integer, checksum integer)",
    f"pragma user_version = {_VERSION}",
)
_BEGIN_WRITING = "pragma auto_vacuum = full; begin immediate"  # vacuumed, it shrinks too
_PATIENCE_S = 60
_REMEDY = "Rebuild it with `wordometer doctor --rebuild-index`."


class Store:
    """Every page has a slot. A run holds the entries of all slots from its first to the next run's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._catalogue = folder / "catalogue.db"
        self._mapped: dict[str, Run] = {}

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """Runs are mapped, not read, and stay so for the next time."""
        with self._reading() as db:
            self._mapped = {
                file: self._mapped[file] if file in self._mapped else self._map(file, entries)
                for file, entries in db.execute("select file, entries from runs order by first_slot")
            }
            yield Snapshot(db, list(self._mapped.values()))

    def digests(self) -> set[str]:
        with self._reading() as db:
            return {digest for (digest,) in db.execute("select digest from documents")}

    def add(self, digest: str, pages: Sequence[Features]) -> None:
        with self._writing() as db:
            self._drop(db, digest)
            (first,) = db.execute("select coalesce(max(slot) + 1, 0) from pages").fetchone()
            if first + len(pages) > runs.SLOTS:
                raise DocumentError(f"The page index in {self._folder} is full. Unregister some documents.")
            db.execute("insert into documents values (?, ?, ?)", (digest, first, len(pages)))
            rows = ((first + n, digest, n + 1, page.packed) for n, page in enumerate(pages))
            db.executemany("insert into pages values (?, ?, ?, ?)", rows)
            self._append(db, first, runs.entries_of(pages, first))

    def remove(self, digest: str) -> None:
        if self._catalogue.exists():
            with self._writing() as db:
                self._drop(db, digest)

    def verify(self) -> None:
        """Reads everything, and raises DocumentError at the first damage."""
        with self._reading() as db:
            (finding,) = db.execute("pragma integrity_check(1)").fetchone()
            if finding != "ok":
                raise self._damaged(self._catalogue)
            for (packed,) in db.execute("select print from pages"):
                zlib.decompress(packed)
            for row in db.execute("select file, entries, checksum from runs"):
                self._verified(*row)

    def close(self) -> None:
        self._mapped = {}

    def _drop(self, db: sqlite3.Connection, digest: str) -> None:
        slots = slots_of_document(db, digest)
        db.execute("delete from documents where digest = ?", (digest,))
        if not slots:
            return
        db.execute("delete from pages where slot between ? and ?", (slots[0], slots[-1]))
        holder = "select * from runs where first_slot <= ? order by first_slot desc limit 1"
        for first, *row in db.execute(holder, (slots[0],)).fetchall():
            db.execute("delete from runs where first_slot = ?", (first,))
            self._save(db, first, runs.without(self._verified(*row).entries, slots))

    def _append(self, db: sqlite3.Connection, first: int, entries: Ints) -> None:
        older = db.execute("select * from runs order by first_slot").fetchall()
        parts = [entries]
        for _ in range(runs.count_to_merge([row[2] for row in older], len(entries))):
            first, *row = older.pop()
            parts.insert(0, self._verified(*row).entries)
        db.execute("delete from runs where first_slot >= ?", (first,))
        self._save(db, first, runs.merged(parts))

    def _save(self, db: sqlite3.Connection, first: int, entries: Ints) -> None:
        if not len(entries):
            return
        run, name = Run.of(entries), f"{uuid.uuid4().hex}.run"
        with (self._folder / name).open("wb") as file:
            file.writelines([run.entries.data, run.starts.data])
            file.flush()
            os.fsync(file.fileno())
        db.execute("insert into runs values (?, ?, ?, ?)", (first, name, len(entries), run.checksum))

    def _map(self, file: str, length: int) -> Run:
        try:
            return Run.mapped(self._folder / file, length)
        except (FileNotFoundError, ValueError) as error:
            raise self._damaged(self._folder / file) from error

    def _verified(self, file: str, length: int, checksum: int) -> Run:
        """Damage must not be copied into a new run, whose checksum would hide it."""
        run = self._map(file, length)
        if run.checksum != checksum:
            raise self._damaged(self._folder / file)
        return run

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """An empty catalogue stands in until something is added."""
        return self._transaction(self._catalogue if self._catalogue.exists() else None, "begin")

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._transaction(self._catalogue, _BEGIN_WRITING) as db:
            yield db
        with self._transaction(self._catalogue, _BEGIN_WRITING) as db:
            named = {file for (file,) in db.execute("select file from runs")}
            for path in self._folder.glob("*.run"):
                if path.name not in named:
                    path.unlink()

    @contextmanager
    def _transaction(self, path: Path | None, begin: str) -> Iterator[sqlite3.Connection]:
        """Connects anew each time, which is cheap, and notices a catalogue that was replaced."""
        try:
            with closing(sqlite3.connect(path or ":memory:", _PATIENCE_S, isolation_level=None)) as db:
                db.executescript(begin)
                self._prepare(db)
                yield db
                db.execute("commit")
        except sqlite3.OperationalError as error:
            raise DocumentError(
                f"{self._catalogue}: {error}. Check its permissions and the free space, then try again."
            ) from error
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise self._damaged(self._catalogue) from error

    def _prepare(self, db: sqlite3.Connection) -> None:
        (version,) = db.execute("pragma user_version").fetchone()
        if version == 0:
            for statement in _SCHEMA:
                db.execute(statement)
        elif version != _VERSION:
            raise DocumentError(f"The page index in {self._folder} is from another release. {_REMEDY}")

    def _damaged(self, path: Path) -> DocumentError:
        return DocumentError(f"{path}, a part of the page index, is damaged or missing. {_REMEDY}")
