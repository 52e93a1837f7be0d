"""The list of registered documents and their pages' layouts, in SQLite.

A document is registered when, and only when, it is listed here. Each call has its own
connection, so a catalogue can be shared by threads and always sees other processes' work.
Reading does without sqlite-utils, which loads NumPy and more as it is imported.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docs_db.errors import DocumentError
from docs_db.packing import unpacked
from docs_db.page import Document, Page, PageId

if TYPE_CHECKING:
    from sqlite_utils import Database

VERSION = 1
WAIT_S = 600  # for another writer; rebuilding a large index takes minutes
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}


@dataclass(frozen=True, slots=True)
class Catalogue:
    """`copies` is the folder of kept PDFs, which tells a lost catalogue from one not yet begun."""

    path: Path
    copies: Path

    def documents(self) -> list[Document]:
        rows = self._rows("select digest, name, pages, words from documents order by name, digest")
        return [Document(*row) for row in rows]

    def document(self, digest: str) -> Document | None:
        rows = self._rows("select digest, name, pages, words from documents where digest = ?", digest)
        return Document(*rows[0]) if rows else None

    def page(self, page: PageId) -> Page:
        rows = self._rows(f"{_LAYOUTS} and number = ?", page.digest, page.number)
        if not rows:
            raise DocumentError(
                f"Page {page.number} of that document is not registered. Register its PDF again."
            )
        try:
            return unpacked(rows[0][0])
        except zlib.error:
            raise self._damaged(f"page {page.number} of a document cannot be read") from None

    def layouts(self, document: Document) -> list[bytes]:
        """Every page, packed. Raises unless all are there and unchanged."""
        layouts = [layout for (layout,) in self._rows(f"{_LAYOUTS} order by number", document.digest)]
        if sum(map(_is_whole, layouts)) != document.pages:
            raise self._damaged(f"pages of {document.name} cannot be read")
        return layouts

    def verify(self) -> None:
        """Raises if anything in the file is damaged."""
        if self._rows("pragma integrity_check") not in ([], [("ok",)]):
            raise self._damaged("it fails SQLite's check")
        for document in self.documents():
            self.layouts(document)

    @contextmanager
    def writing(self) -> Iterator["Database"]:
        """One transaction. It shuts out every other writer to the library, but no reader."""
        from sqlite_utils import Database

        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.documents()  # connecting would put an empty file in a lost one's place
        with self._connection() as connection:
            db = Database(connection, execute_plugins=False)
            db.execute("pragma page_size = 1024")  # layouts of 2 to 4 kB would leave larger ones half empty
            db.execute("pragma auto_vacuum = full")
            db.execute("pragma secure_delete = on")
            db.execute("begin immediate")
            if not self._is_begun(connection):
                _create_tables(db)
                db.commit()
                db.execute("begin immediate")
            yield db
            db.commit()

    def _rows(self, sql: str, *values: object) -> list[Any]:
        if not self.path.exists():
            self._refuse_if_lost()
            return []
        with self._connection() as connection:
            connection.execute("begin")
            return connection.execute(sql, values).fetchall() if self._is_begun(connection) else []

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=WAIT_S, isolation_level=None)) as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                raise self._damaged(str(error)) from error
            raise DocumentError(
                f"{self.path}: {error}. Check its permissions and the free space, then try again."
            ) from error

    def _is_begun(self, connection: sqlite3.Connection) -> bool:
        (version,) = connection.execute("pragma user_version").fetchone()
        if version > VERSION:
            raise DocumentError(f"{self.path} is from a newer version of Wordometer. Upgrade to use it.")
        if not version:
            self._refuse_if_lost()
        return bool(version)

    def _refuse_if_lost(self) -> None:
        if self.copies.exists():
            raise self._damaged("it is missing or empty")

    def _damaged(self, cause: str) -> DocumentError:
        return DocumentError(
            f"{self.path} is damaged: {cause}. Move {self.path.parent} away and register your PDFs again;"
            " your reading history is not in it."
        )


_LAYOUTS = "select layout from pages join documents on documents.id = pages.document where digest = ?"


def enter(db: "Database", document: Document, layouts: Sequence[bytes]) -> None:
    """A document already there keeps its name, and the numbering of its words."""
    if not db.table("documents").count_where("digest = ?", [document.digest]):
        key = db.table("documents").insert(asdict(document)).last_pk
        rows = ({"document": key, "number": n, "layout": layout} for n, layout in enumerate(layouts, 1))
        db.table("pages").insert_all(rows)


def strike(db: "Database", digest: str) -> None:
    db.table("pages").delete_where("document in (select id from documents where digest = ?)", [digest])
    db.table("documents").delete_where("digest = ?", [digest])


def _create_tables(db: "Database") -> None:
    documents = {"id": int, "digest": str, "name": str, "pages": int, "words": int}
    db.table("documents").create(documents, pk="id").create_index(["digest"], unique=True)
    db.table("pages").create({"document": int, "number": int, "layout": bytes}, pk=("document", "number"))
    db.execute(f"pragma user_version = {VERSION}")


def _is_whole(layout: bytes) -> bool:
    try:
        return bool(zlib.decompress(layout))
    except (zlib.error, TypeError):
        return False
