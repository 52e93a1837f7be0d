"""Which page lies under a point: keys vote, and the best-voted pages are verified."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from docs_db.arrays import Floats, Image, Ints
from docs_db.llah.pairing import agreed_warp, pair_up
from docs_db.llah.sighting import Sighting
from docs_db.llah.snapshot import Snapshot
from docs_db.llah.verdict import is_certain, is_convincing, is_promising
from docs_db.llah.view import View, views
from docs_db.llah.voting import vote
from docs_db.page import PageId

_RIVAL_VOTES = 0.3  # a page with this share of a verified page's votes may be a better likeness
_FAVOUR_VOTES = 0.25  # puts the neighbours of the last page first among pages that look the same
_FAVOUR_PAIRS = 0.04  # and lets them win, unless another page fits better by a few words
_OVERHANG = 0.15  # of a page; a look-alike may have the same text some lines higher or lower


@dataclass(frozen=True, slots=True)
class _Find:
    sighting: Sighting
    on_page: bool
    closeness: float


def search(image: Image, at: complex, snapshot: Snapshot, near: PageId | None) -> Sighting | None:
    closeness = snapshot.closeness_to(near)
    for view in views(image, at):
        if finds := list(_finds(image, at, view, snapshot, closeness)):
            return _likest(image, at, [find for find in finds if find.on_page] or finds)
    return None


def _finds(
    image: Image, at: complex, view: View, snapshot: Snapshot, closeness: Callable[[Ints], Floats]
) -> Iterator[_Find]:
    """The verified pages that the point is on, or only just off."""
    seen = view.blobs(image, at)
    fewest_votes = 0.0
    for candidate in vote(
        seen, view.centres, snapshot.runs, lambda slots: 1 + _FAVOUR_VOTES * closeness(slots)
    ):
        if candidate.votes < fewest_votes or (fewest_votes and not candidate.stands_out):
            return
        page, printed = snapshot.page(candidate.slot)
        warp = agreed_warp(candidate.pairs(seen, printed), printed, view.zoom)
        pairing = warp and pair_up(seen, at, printed, warp)
        if not (pairing and is_promising(pairing)):
            continue
        if not is_certain(pairing):
            straight = view.straightened(image, pairing.warp.homography, 0, printed.size_px)
            pairing = pair_up(straight, at, printed, pairing.warp)
        if pairing and is_convincing(pairing):
            on_page = pairing.off_page_px == 0
            fewest_votes = max(fewest_votes, on_page * _RIVAL_VOTES * candidate.votes)
            sighting = Sighting(page, printed, pairing.warp, view)
            yield _Find(sighting, on_page, closeness(np.array([candidate.slot]))[0])


def _likest(image: Image, at: complex, finds: list[_Find]) -> Sighting:
    """Look-alikes may differ only far from the point, so all are held against the whole sheet."""
    first = finds[0].sighting
    if len(finds) == 1:
        return first
    overhang = _OVERHANG * first.printed.size_px
    seen = first.view.straightened(
        image, first.warp.homography, -overhang, first.printed.size_px + 2 * overhang
    )

    def merit(find: _Find) -> float:
        pairing = pair_up(seen, at, find.sighting.printed, find.sighting.warp)
        return float(pairing.paired.sum() * (1 + _FAVOUR_PAIRS * find.closeness)) if pairing else 0

    return max(finds, key=merit).sighting
