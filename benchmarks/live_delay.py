"""From the end of a line to the moment when the day's total includes it. `benchmarks.live` measures it."""

import csv
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from scipy.ndimage import median_filter

from wordometer.log.words import words_by_page
from wordometer.tally import Passage

Line = tuple[float, int]  # when the eyes left it, and its words

_GLANCE = 2  # fixations on another line that do not part the reading of this one
_FEWEST_FIXATIONS = 4


def rig_lines(truth: Path) -> Iterator[Line]:
    """The first reading of each, on the video's clock, from the rig's JSON file and the CSV beside it."""
    unread = Counter((page, line) for page, line, _ in json.loads(truth.read_text())["read"])
    rows = [row for row in csv.DictReader(truth.with_suffix(".csv").read_text().splitlines()) if row["line"]]
    places = [[int(row[name]) for row in rows] for name in ("page", "line")]
    steady = zip(*(median_filter(each, 2 * _GLANCE + 1, mode="nearest") for each in places), strict=True)
    for place, group in groupby(zip(steady, rows, strict=True), key=lambda pair: pair[0]):
        if len(run := list(group)) >= _FEWEST_FIXATIONS and place in unread:
            yield float(run[-1][1]["end_s"]), unread.pop(place)


def delays_s(
    lines: Sequence[Line], totals: Sequence[tuple[float, int]], final: Sequence[Passage]
) -> Iterator[float]:
    """Until the total reaches every word read so far. Words that the final count lacks are not waited for.

    `totals` holds the day's total at each moment that it was looked at.
    """
    read = 0
    for end_s, words in lines:
        read += words
        counted = words_by_page([each for each in final if (each.start_s + each.end_s) / 2 <= end_s])
        due = min(read, sum(counted.values()))
        yield next(now_s for now_s, total in totals if now_s >= end_s and total >= due) - end_s
