from datetime import datetime

import pytest

from tests.sources.recordings import LEGACY, legacy_rows, read, refusal, save, save_video, stamp

pytestmark = pytest.mark.usefixtures("in_berlin")
at = datetime.fromisoformat


def dated(folder, date):
    return save(folder / "a.txt", ("## Date:", date), LEGACY, *legacy_rows(2))


def timed(folder):
    columns = "RecordingTime [ms]", "Time of Day [h:m:s:ms]"
    gaze = "Point of Regard Binocular X [px]", "Point of Regard Binocular Y [px]"
    return save(folder / "a.txt", (*columns, *gaze), (0, "22:30:00:000", 9, 9), (20, "22:30:00:020", 9, 9))


@pytest.mark.parametrize(
    "date",
    [
        "02.07.2026 14:30:00",
        "2.7.26 14:30",
        "2026-07-02 14:30:00",
        "July 2, 2026 2:30 PM",
        "2026-07-02T12:30Z",
    ],
)
def test_a_clear_date_is_local_time_in_any_spelling(tmp_path, date):
    found = read(dated(tmp_path, date))
    assert (found.start.isoformat(), found.start_is_guess) == ("2026-07-02T14:30:00+02:00", False)


@pytest.mark.parametrize(
    ("date", "cause"), [("02/07/2026 14:30", "either way round"), ("soon", "cannot be read")]
)
def test_an_unclear_date_is_quoted_and_not_guessed(tmp_path, date, cause):
    line = refusal(dated(tmp_path, date))
    assert date in line and cause in line


def test_with_no_date_or_time_the_recording_ended_when_its_file_was_written(tmp_path):
    stamp(dated(tmp_path, "01.01.0001 00:00:00"), at("2026-03-02T10:00:00+01:00"))
    found = read(tmp_path)
    assert (found.start, found.start_is_guess) == (at("2026-03-02T09:59:58+01:00"), True)


@pytest.mark.parametrize("video", [True, False])
def test_the_videos_modification_time_comes_before_the_exports(tmp_path, video):
    dated(tmp_path, "")
    stamp(save_video(tmp_path / "a.avi", 2), at("2026-03-02T10:00:00+01:00"))
    assert read(tmp_path, video=video).start == at("2026-03-02T09:59:58+01:00")


@pytest.mark.parametrize(
    ("modified", "start"),
    [
        ("2026-03-02T22:30:00+01:00", "2026-03-02T22:30:00+01:00"),
        ("2026-03-02T22:29:59+01:00", "2026-03-01T22:30:00+01:00"),
        ("2026-03-29T08:00:00+02:00", "2026-03-28T22:30:00+01:00"),
    ],
)
def test_a_time_of_day_is_the_latest_one_not_after_the_file_was_written(tmp_path, modified, start):
    stamp(timed(tmp_path), at(modified))
    found = read(tmp_path)
    assert (found.start.isoformat(), found.start_is_guess) == (start, True)
