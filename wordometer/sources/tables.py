"""Tables as devices write them and as spreadsheets save them again."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordometer.arrays import Bools, Floats, Ints
from wordometer.errors import WordometerError
from wordometer.sources.files import MAX_WHOLE_BYTES, File
from wordometer.sources.lines import line_blocks

SEPARATORS = "\t;,|"
# A cell without digits, or one that starts as a word or a remark, holds no number and claims none.
_NO_NUMBER = re.compile(r"\D*$|\s*(#|[^\W\d_])")


def spelling(name: str) -> str:
    """What stays of a name however it is typed.

    >>> spelling("## Time (s):") == spelling("time_s")
    True
    """
    return re.sub(r"[\W_]+", "", name).casefold()


@dataclass(frozen=True)
class Rows:
    """A block of a table: the cells of some columns, and each row's line in the file."""

    file: File
    cells: dict[str, NDArray[np.object_]]
    line: Ints

    def __len__(self) -> int:
        return len(self.line)

    def __getitem__(self, rows: slice | Bools) -> "Rows":
        return Rows(self.file, {name: cells[rows] for name, cells in self.cells.items()}, self.line[rows])

    def each(self, name: str, meaning: Callable[[str], Any]) -> NDArray[Any]:
        """The meaning of every cell, for columns whose values repeat. A missing column is empty."""
        if name not in self.cells:
            return np.repeat([meaning("")], len(self), axis=0)
        cells = self.cells[name].tolist()
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells or [""]))}
        meanings = np.array([meaning(cell.strip()) for cell in places])
        return meanings[np.fromiter(map(places.__getitem__, cells), int, len(cells))]

    def pairs(self, names: tuple[str, str]) -> Floats:
        return np.column_stack([self.numbers(name) for name in names])

    def numbers(self, name: str) -> Floats:
        """NaN where a cell, or the whole column, holds no number."""
        if name not in self.cells:
            return np.full(len(self), np.nan)
        with suppress(ValueError):
            return self.cells[name].astype(float)
        text = "\n".join(self.cells[name].tolist())
        if "." in text and (comma := re.search(r"\d,\d", text)):
            raise self._unclear(name, text.count("\n", 0, comma.start()))
        cells = np.array(text.replace(",", ".").replace("\N{MINUS SIGN}", "-").split("\n"), object)
        cells[(cells == "") | (cells == "-")] = "nan"
        with suppress(ValueError):
            return cells.astype(float)
        return np.array([self._number(name, row, cell) for row, cell in enumerate(cells)])

    def _number(self, name: str, row: int, cell: str) -> float:
        with suppress(ValueError):
            return float(cell)
        if _NO_NUMBER.match(cell):
            return np.nan
        raise self._unclear(name, row)

    def _unclear(self, name: str, row: int) -> WordometerError:
        return self.file.error(
            f'has "{self.cells[name][row][:40]}" for {name} on line {self.line[row]}, which is not clearly '
            "a number. Save it with one kind of decimal mark, and no units or thousands separators."
        )


@dataclass(frozen=True)
class Table:
    """`preamble` holds the cells of the lines above the column row."""

    file: File
    separator: str
    columns: tuple[str, ...]
    preamble: tuple[list[str], ...]

    def has(self, *names: str) -> bool:
        return all(spelling(name) in self.columns for name in names)

    def fact(self, *names: str) -> str:
        """What the preamble says beside or under one of these names, or nothing."""
        wanted = {spelling(name) for name in names}
        rows = [row for row in self.preamble if row]
        for row, below in zip(rows, [*rows[1:], []], strict=False):
            for place, cell in enumerate(row):
                if spelling(cell) in wanted:
                    is_heading = len(row) > 3 and not cell.endswith(":")
                    return " ".join(below[place : place + 1] if is_heading else row[place + 1 :]).strip()
        return ""

    def blocks(self, *names: str) -> Iterator[Rows]:
        """Those of these columns that the table has."""
        places = {name: self._place(name) for name in names if self.has(name)}
        line = 1
        with self.file.open() as stream:
            for block in line_blocks(self.file, stream):
                skipped = len(self.preamble) + 1 if line == 1 else 0
                if lines := block[skipped:]:
                    rows = self._rows(lines, places)
                    yield replace(rows, line=rows.line + line + skipped)
                line += len(block)

    def column(self, name: str) -> Floats:
        """All the numbers in one column of a small table."""
        if self.file.size > MAX_WHOLE_BYTES:
            raise self.file.too_large(MAX_WHOLE_BYTES)
        numbers = np.concatenate([np.empty(0), *(rows.numbers(name) for rows in self.blocks(name))])
        return numbers[~np.isnan(numbers)]

    def _place(self, name: str) -> int:
        if self.columns.count(spelling(name)) > 1:
            raise self.file.error(f"has two columns named {name}. Remove one of them.")
        return self.columns.index(spelling(name))

    def _rows(self, lines: list[str], places: dict[str, int]) -> Rows:
        separator, last = self.separator, max(places.values())
        if separator == "," and len(split(lines[len(lines) // 2], ",")) > len(self.columns):
            raise self.file.error(
                "has more cells in a row than it has columns, as when commas both separate cells and mark "
                "decimals. Save it with semicolons or tabs between cells."
            )
        padding = separator * (last + 1)
        lines = [line if line and line.count(separator) >= last else line + padding for line in lines]
        cells = np.loadtxt(
            lines,
            object,
            comments=None,
            delimiter=separator,
            quotechar='"',
            usecols=[*places.values()],
            ndmin=2,
        )
        if len(cells) != len(lines):
            raise self.file.error("has a quotation mark that is not closed on its line. Remove it.")
        return Rows(self.file, dict(zip(places, cells.T, strict=True)), np.arange(len(lines)))


def find_table(file: File, *names: str) -> Table | None:
    """The table whose column row, somewhere near the top of the file, has all of these names."""
    wanted = {spelling(name) for name in names}
    if spelling(names[0]) not in spelling(file.head):
        return None
    lines = re.split(r"\r\n|\r|\n", file.head)
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            columns = (
                [spelling(cell) for cell in split(line, separator)] if separator in line else [spelling(line)]
            )
            if wanted <= set(columns):
                preamble = tuple(
                    split(above, "\t" if "\t" in above else separator) for above in lines[:number]
                )
                return Table(file, separator, tuple(columns), preamble)
    return None


def open_table(file: File, *names: str) -> Table:
    """The table with the first of these columns, which must have them all."""
    table = find_table(file, *names) or find_table(file, names[0])
    missing = [name for name in names if not (table and table.has(name))]
    if missing or not table:
        raise file.error(f"has no column named {' or '.join(missing)}. Export it again with every column.")
    return table


def split(line: str, separator: str) -> list[str]:
    """One line's cells, without the empty ones at its end."""
    cells = next(csv.reader([line.rstrip(separator + " ")], delimiter=separator, skipinitialspace=True))
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]
