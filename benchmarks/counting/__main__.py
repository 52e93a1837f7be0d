"""Counting on registered pages: python -m benchmarks.counting DATA [--rig RIG [--films FILMS]]"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.counting import right_line, side_by_side
from benchmarks.counting.folds import folds
from benchmarks.counting.sittings import Rig
from docs_db.library import Library


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds carr2022, fdbeye, osie and novel.txt")
    parser.add_argument("--rig", type=Path, help="the folder that holds the rig's film.py")
    parser.add_argument("--takes", type=int, nargs="+", default=range(20, 28), help="to stage without video")
    parser.add_argument("--films", type=Path, help="what film.py wrote, to count in place of staged takes")
    args = parser.parse_args()
    halves = folds(args.data)
    if not args.rig:
        right_line.report(halves)
        side_by_side.report_lengths(args.data, halves)
        return
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        rig = Rig(args.rig, args.data, Path(scratch), library)
        sittings = list(rig.filmed(args.films) if args.films else rig.staged(args.takes))
    camera = "simulated camera" if args.films else "simulated head and tracker"
    side_by_side.report_rig(f"The rig: human scanpaths, {camera}", sittings, halves)


if __name__ == "__main__":
    main()
