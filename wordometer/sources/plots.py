"""Divides the inbox into plots that no recording reaches out of, so that each can be searched alone.

A plot is a zip, or the outermost folder that has files of its own. The files at the top of the inbox make one
more, which has the inbox's name. Folders of nothing but folders and zips only hold plots.
"""

from collections.abc import Iterable
from pathlib import Path

EXPORTS = ("exports", "neon_player")  # Inside a recording's folder, these repeat it.
_SEGMENTS = "segments"  # Its folders are one recording.


class Plots:
    """`paths` are all that the inbox holds or lately held. An empty folder's ends in a slash."""

    def __init__(self, inbox: str, paths: Iterable[str]) -> None:
        self._inbox = inbox
        self._filled = {path.rpartition("/")[0] for path in self._shown(paths) if not _is_zip(path)}

    def of(self, path: str) -> str:
        place, names = self._inbox, path.removeprefix(f"{self._inbox}/").split("/")
        if names[0] not in EXPORTS:
            for name in names:
                place = f"{place}/{name}"
                if place in self._filled or name == _SEGMENTS or _is_zip(name):
                    return place
        return self._inbox

    def holding(self, paths: Iterable[str]) -> set[str]:
        return set(map(self.of, self._shown(paths)))

    def _shown(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if "/." not in path.removeprefix(self._inbox)]


def entries_of(plot: Path, inbox: Path) -> list[Path]:
    """The files and folders that make up a plot. They lie side by side."""
    if plot != inbox:
        return [plot]
    shown = sorted(inbox.glob("[!.]*"))
    return [path for path in shown if path.name in EXPORTS or (path.is_file() and not _is_zip(path.name))]


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")
