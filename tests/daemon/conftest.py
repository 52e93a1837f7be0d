import pytest

from tests.daemon.etg_standin import keep_lsl_on_loopback
from tests.daemon.readers import Book, gaze_csv


@pytest.fixture(scope="session", autouse=True)
def lsl_on_loopback(tmp_path_factory):
    keep_lsl_on_loopback(tmp_path_factory.mktemp("lsl"))


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    return Book(tmp_path_factory.mktemp("book") / "essay.pdf")


@pytest.fixture(scope="session")
def monday(book):
    return gaze_csv(book.film(range(8), seed=1))


@pytest.fixture(scope="session")
def tuesday(book):
    return gaze_csv(book.film(range(10), seed=2))
