"""Text files in blocks of whole lines, so that they are parsed in bulk and in bounded memory."""

import gzip
import io
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, TypeVar

from wordometer.sources.files import MAX_GAZE_BYTES, File, packs_too_well

BLOCK_CHARACTERS = 2**20
MAX_LINE_CHARACTERS = 2**16  # Real lines have under a thousand.

Parsed = TypeVar("Parsed")


def line_blocks(file: File, stream: IO[bytes]) -> Iterator[list[str]]:
    with io.TextIOWrapper(stream, "utf-8-sig", "replace") as text:
        while block := text.read(BLOCK_CHARACTERS):
            rest = text.readline(MAX_LINE_CHARACTERS)
            if len(rest) == MAX_LINE_CHARACTERS:
                raise file.error(f"has a line of over {MAX_LINE_CHARACTERS:,} characters. Export it again.")
            yield (block + rest).removesuffix("\n").split("\n")


def json_lines(
    file: File, keys: tuple[str, str], parse: Callable[[list[Any]], Parsed], notes: list[str]
) -> Iterator[Parsed]:
    """Parses, a block at a time, those objects of a gzipped file that mention either key."""
    one, other = (f'"{key}"' for key in keys)
    with file.open() as packed:
        unpacked = _Unpacked(file, packed)
        for lines in line_blocks(file, io.BufferedReader(unpacked)):
            wanted = [line for line in lines if (one in line or other in line) and line.rstrip()[-1] == "}"]
            yield parse(_objects(wanted))
    if unpacked.cut_short:
        notes.append(f"{file.name} is cut short. The gaze before the cut was used.")


def _objects(lines: list[str]) -> list[Any]:
    with suppress(ValueError):
        return list(json.loads(f"[{','.join(lines)}]"))
    return list(json.loads(f"[{','.join(lines[:-1])}]"))  # The recorder stopped in the last line.


class _Unpacked(io.RawIOBase):
    """A gzipped file as far as it goes: a flat battery leaves one without its end."""

    def __init__(self, file: File, packed: IO[bytes]) -> None:
        self._file, self._packed, self._gzip = file, packed, gzip.GzipFile(fileobj=packed)
        self.cut_short = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._gzip.tell() > MAX_GAZE_BYTES or packs_too_well(self._gzip.tell(), self._packed.tell()):
            raise self._file.error("unpacks to far more than any recording does. Check its source.")
        try:
            return self._gzip.readinto1(buffer)
        except EOFError:
            self.cut_short = True
            return 0
