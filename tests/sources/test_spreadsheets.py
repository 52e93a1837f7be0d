"""Files that went through a spreadsheet or Windows."""

import csv
import io
import re

import numpy as np
import pytest

from tests.sources.recordings import film_for, read, refusal, save
from wordometer.sources.discovery import find_recordings

PLAIN = ("time_s", "x_deg", "y_deg")


def saved(rows, separator=",", ending="\r\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    return text.getvalue()


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def with_commas(rows):
    return each_cell(rows, lambda cell: cell.replace(".", ",") if re.fullmatch(r"-?\d+\.\d+", cell) else cell)


CHANGES = {
    "semicolons and decimal commas": lambda rows: saved(with_commas(rows), ";"),
    "quoted decimal commas": lambda rows: saved(with_commas(rows)),
    "quotes": lambda rows: saved(rows, "\t", quoting=csv.QUOTE_ALL),
    "byte-order mark": lambda rows: "\ufeff" + saved(rows),
    "capitals": lambda rows: saved(rows).upper(),
    "empty rows": lambda rows: saved([each for row in rows for each in (row, [""] * len(row), [])], ";"),
    "title": lambda rows: saved([["Monday's reading, part 2"], [], *rows]),
    "old line ends": lambda rows: saved(rows, ending="\r"),
    "padded rows": lambda rows: saved([[*row, *[""] * (12 - len(row))] for row in rows]),
    "spaces and minus signs": lambda rows: saved(
        each_cell(rows, lambda cell: " " + re.sub(r"^-(?=\d)", "\N{MINUS SIGN}", cell))
    ),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(
    "name", ["plain", "etg-legacy", "etg-new-style", "etg-events", "neon-csv", "core-export"]
)
def test_a_file_saved_again_gives_the_clean_files_result(written, tmp_path, name, change):
    if name == "plain":
        gaze = film_for("etg-legacy").gaze()
        file = save(tmp_path / "gaze.csv", PLAIN, *np.c_[gaze.time_s, gaze.deg].round(4), separator=",")
    else:
        [file] = find_recordings(written(name))
    clean = read(file, [2.07])
    rows = csv.reader(file.read_text().splitlines(), delimiter="\t" if file.suffix == ".txt" else ",")
    file.write_bytes(CHANGES[change]([*rows]).encode())
    found = read(file, [2.07])
    np.testing.assert_array_equal(found.deg, clean.deg)
    assert (found.identity, found.seconds, found.frames) == (clean.identity, clean.seconds, clean.frames)
    assert found.notes == clean.notes
    assert found.start == clean.start or name == "plain"


def test_the_plain_csv_is_in_degrees_and_empty_when_lost(tmp_path):
    rows = (5.0, 1.5, -2), (5.02, "", ""), (5.04, "#N/A", 3), ("５.０６", 2, 3)  # noqa: RUF001
    found = read(save(tmp_path / "a.csv", PLAIN, *rows, separator=","))
    assert found.time_s == pytest.approx([0, 0.02, 0.04, 0.06])
    np.testing.assert_array_equal(found.deg, [[1.5, -2], [np.nan] * 2, [np.nan] * 2, [2, 3]])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["0,00,1,5,2,5", "0,02,1,5,2,5"], "commas both separate cells and mark decimals"),
        (["0,1,2", '0.02,"1,234.5",2'], '"1,234.5" for x_deg on line 3'),
        (["0 s,1,2"], '"0 s" for time_s on line 2'),
        (['0,"1,2', '0.02,1",2'], "quotation mark"),
        ([f"{ms},1,2" for ms in range(0, 2000, 20)], "wrong unit"),
        ([f"{step / 50},1234,-2500" for step in range(200)], "dropped its decimal marks"),
        ([f"{step // 50},1,2" for step in range(200)], "same time on many rows"),
        ([f"{-step / 50},1,2" for step in range(200)], "not in order of time"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(tmp_path, lines, cause):
    assert cause in refusal(save(tmp_path / "a.csv", PLAIN, *zip(lines), separator=","))


def test_text_in_another_encoding_is_told_which_one_to_use(tmp_path):
    (tmp_path / "a.txt").write_text("time_s\tx_deg\ty_deg\n0\t1\t2\n", "utf-16")
    assert "UTF-8" in refusal(tmp_path / "a.txt")
