"""A page's lines and words in about two kilobytes. The catalogue's version covers this format."""

import json
import operator
import zlib
from itertools import accumulate

from docs_db.page import Line, Page, Word

STEPS_A_MM = 20  # far finer than any tracker, and word edges still take two digits


def packed(page: Page) -> bytes:
    """Compressed JSON: the page's size, then its lines' places, their words' edges and their words."""
    places = [
        [*_steps(*line.start_mm, *line.end_mm, line.height_mm), line.right_to_left] for line in page.lines
    ]
    gaps = [_gaps(line) for line in page.lines]
    texts = ["\t".join(word.text for word in line.words) for line in page.lines]
    parts = [page.width_mm, page.height_mm, places, gaps, texts]
    return zlib.compress(json.dumps(parts, ensure_ascii=False, separators=(",", ":")).encode())


def unpacked(layout: bytes) -> Page:
    """Raises `zlib.error` if a byte has changed."""
    width_mm, height_mm, places, gaps, texts = json.loads(zlib.decompress(layout))
    return Page(width_mm, height_mm, tuple(map(_line, places, gaps, texts)))


def _steps(*lengths_mm: float) -> list[int]:
    return [round(mm * STEPS_A_MM) for mm in lengths_mm]


def _gaps(line: Line) -> list[int]:
    """From each edge of a word to the next."""
    edges = [round(mm * STEPS_A_MM) for word in line.words for mm in (word.from_mm, word.to_mm)]
    return list(map(operator.sub, edges, [0, *edges]))


def _line(place: list[int], gaps: list[int], text: str) -> Line:
    x0, y0, x1, y1, height_mm = (steps / STEPS_A_MM for steps in place[:5])
    edges_mm = [steps / STEPS_A_MM for steps in accumulate(gaps)]
    words = tuple(map(Word, text.split("\t"), edges_mm[::2], edges_mm[1::2]))
    return Line((x0, y0), (x1, y1), height_mm, words, bool(place[5]))
