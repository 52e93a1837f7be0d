"""Counts on print that the frames showed, by aligning the fixations to its lines as to a known page's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from docs_db.page import Line, Page, Word
from wordometer.arrays import Floats, Ints
from wordometer.counting import aligned
from wordometer.counting.estimated.effort import direction
from wordometer.counting.estimated.stay import Stay
from wordometer.counting.visit import Count, Offset, Visit
from wordometer.scene.print.follower import Spot
from wordometer.scene.print.text import Row, Text
from wordometer.tally import Passage

METHOD = "print"
_PITCH_MM, _TYPE_MM = 5.0, 4.0  # a camera cannot tell size from distance, and only their ratio matters
_BRIDGED_S = 1.0  # so long the head is taken to hold still, where frames were dropped or blurred
_FEWEST_FIXATIONS = 6  # half a line; fewer are strays
_SPARE_LINES = 5  # beyond the gaze, for the tracker's error


def count_on_print(stay: Stay) -> Iterator[tuple[Ints, Count]]:
    """For each column: the fixations that fell on it, and their count, in which a word counts once."""
    columns: dict[object, dict[int, Spot]] = defaultdict(dict)
    for i, spot in _spots(stay):
        columns[spot.text.column][i] = spot
    offset: Offset | None = None
    for column in columns.values():
        if len(column) >= _FEWEST_FIXATIONS:
            rows = np.array(list(column))
            count = aligned.count(_visit(stay, rows, list(column.values())), offset)
            offset = count.offset
            yield rows, replace(count, passages=tuple(_first_readings(count.passages)))


def _spots(stay: Stay) -> Iterator[tuple[int, Spot]]:
    """Each fixation's own spot, or failing a clear frame, one worked out from the nearest in time."""
    own = {i: glimpse.spot for i, glimpse in enumerate(stay.glimpses) if glimpse and glimpse.spot}
    if not own:
        return
    fixations, seen = stay.fixations, np.array(list(own))
    start_s = fixations.start_s
    nearest = seen[np.interp(start_s, start_s[seen], np.arange(len(seen))).round().astype(int)]
    for i, other in enumerate(nearest.tolist()):
        if (stay.glimpses[i] or not stay.filmed[i]) and abs(start_s[i] - start_s[other]) < _BRIDGED_S:
            yield i, own[other].moved(fixations.deg[i] - fixations.deg[other])


def _visit(stay: Stay, rows: Ints, spots: list[Spot]) -> Visit:
    places = np.array([spot.place for spot in spots])
    page = _page(spots[-1].text, places[:, 1], right_to_left=direction(places[:, 0]) < 0)
    mm_per_deg = np.array([spot.pitches_per_deg for spot in spots]) * _PITCH_MM
    return Visit(page, stay.fixations[rows], places * _PITCH_MM, mm_per_deg, stay.reading[rows])


def _page(text: Text, heights: Floats, *, right_to_left: bool) -> Page:
    top, bottom = heights.min() - _SPARE_LINES, heights.max() + _SPARE_LINES
    lines = tuple(_line(row, right_to_left) for row in text.rows if top < row.height < bottom)
    return Page(max(row.words.max() for row in text.rows) * _PITCH_MM, bottom * _PITCH_MM, lines)


def _line(row: Row, right_to_left: bool) -> Line:
    ends_mm = _PITCH_MM * (np.flip(row.words) if right_to_left else row.words)
    words = tuple(Word("", *ends) for ends in np.abs(ends_mm - ends_mm[0, 0]).tolist())
    y_mm = row.height * _PITCH_MM
    return Line((ends_mm[0, 0], y_mm), (ends_mm[-1, 1], y_mm), _TYPE_MM, words, right_to_left)


def _first_readings(passages: tuple[Passage, ...]) -> Iterator[Passage]:
    """The words' numbers mean nothing outside this count, so rereading is taken out here."""
    read: set[int] = set()
    for passage in passages:
        first = passage.first_word or 0
        if new := set(range(first, first + passage.words)) - read:
            read |= new
            yield replace(passage, words=len(new), method=METHOD, first_word=None)
