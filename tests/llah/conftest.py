import pytest

from docs_db.library import Library
from docs_db.page import PageId
from tests.library.pdfs import block, prose, write
from wordometer.simulation.camera import Sheet


def page_of(lines):
    return block(lines, size_pt=11)


@pytest.fixture(scope="package")
def shelf(tmp_path_factory):
    """A book of four pages, and an edition that has the first as it is and the second with a new ending."""
    folder = tmp_path_factory.mktemp("shelf")
    pages = [prose(46, 13, seed) for seed in range(4)]
    editions = {"book": pages, "edition": [pages[0], pages[1][:42] + prose(4, 13, 9)]}
    with Library(folder / "library") as library:
        for name, texts in editions.items():
            library.register(write(folder / f"{name}.pdf", *map(page_of, texts)))
        write(folder / "stranger.pdf", page_of(prose(46, 13, 7)), page_of(pages[2][:20] + prose(26, 13, 8)))
        yield folder, library


@pytest.fixture
def library(shelf):
    return shelf[1]


@pytest.fixture
def page(library):
    return lambda name, number: PageId(library.named(name).digest, number)


@pytest.fixture
def sheet(shelf):
    return lambda name, number, *corner: Sheet.printed(shelf[0] / f"{name}.pdf", number, *corner)
