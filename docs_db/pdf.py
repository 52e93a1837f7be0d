"""Opens PDFs, draws their pages and reads their lines. Not thread-safe, because pdfium is not."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from docs_db.furniture import without_furniture
from docs_db.hyphens import with_words_unbroken
from docs_db.layout import lines_of
from docs_db.page import Page
from docs_db.text_layer import MM_PER_PT, text_boxes


@contextmanager
def open_pdf(pdf: Path, password: str | None = None) -> Iterator[pdfium.PdfDocument]:
    with closing(pdfium.PdfDocument(pdf, password)) as document:
        yield document


def read_pages(pdf: Path, password: str | None = None) -> Iterator[Page]:
    """The body of each page."""
    with open_pdf(pdf, password) as document:
        yield from with_words_unbroken(without_furniture(map(printed, document)))


def printed(page: pdfium.PdfPage) -> Page:
    """Every line on a page, its running head and number too."""
    width_mm, height_mm = (side * MM_PER_PT for side in page.get_size())
    lines = [line for boxes, angle_rad in text_boxes(page) for line in lines_of(boxes, angle_rad)]
    return Page(width_mm, height_mm, tuple(lines))


def render(page: pdfium.PdfPage, px_per_mm: float) -> NDArray[np.uint8]:
    """The page as displayed, in grey."""
    with closing(page.render(scale=px_per_mm * MM_PER_PT, grayscale=True)) as bitmap:
        return np.array(bitmap.to_numpy(), np.uint8).reshape(bitmap.height, bitmap.width)
