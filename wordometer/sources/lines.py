"""Text files in blocks of whole lines, so that they are parsed in bulk and in bounded memory."""

import gzip
import io
import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from wordometer.arrays import Floats
from wordometer.sources.archives import packs_too_well
from wordometer.sources.files import MAX_GAZE_BYTES, File

BLOCK_CHARACTERS = 2**20
MAX_LINE_CHARACTERS = 2**16  # Real lines have under a thousand.

_NUMBER = r"(-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)"


def line_blocks(file: File, stream: IO[bytes]) -> Iterator[list[str]]:
    with io.TextIOWrapper(stream, "utf-8-sig", "replace") as text:
        while block := text.read(BLOCK_CHARACTERS):
            rest = text.readline(MAX_LINE_CHARACTERS)
            if len(rest) == MAX_LINE_CHARACTERS:
                raise file.error(f"has a line of over {MAX_LINE_CHARACTERS:,} characters. Export it again.")
            yield (block + rest).removesuffix("\n").split("\n")


def packed_lines(file: File, notes: list[str]) -> Iterator[list[str]]:
    """Blocks of the lines of a gzipped file."""
    with file.open() as packed:
        unpacked = _Unpacked(file, packed)
        yield from line_blocks(file, io.BufferedReader(unpacked))
    if unpacked.cut_short:
        notes.append(f"{file.name} is cut short. The gaze before the cut was used.")


def json_field(lines: list[str], key: str, *, pair: bool = False) -> Floats:
    """From a JSON object on each line, the number (n,) or pair (n, 2) under a key; NaN where there is none.

    Parsing whole objects, most of which is not needed, takes three times as long.
    """
    value = rf"\[ *{_NUMBER} *, *{_NUMBER} *\]" if pair else rf"{_NUMBER} *[,}}]"
    matches = map(re.compile(rf'"{key}" *: *{value}').search, lines)
    missing = ("nan",) * (1 + pair)
    numbers = np.array([float(text) for match in matches for text in (match.groups() if match else missing)])
    return numbers.reshape(-1, 2) if pair else numbers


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
