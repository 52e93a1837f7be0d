"""Which page lies under a point: keys vote, and the best-voted pages are verified."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from docs_db.arrays import Image
from docs_db.llah.pairing import agreed_warp, pair_up
from docs_db.llah.sighting import Sighting
from docs_db.llah.snapshot import Snapshot
from docs_db.llah.verdict import is_certain, is_convincing, is_promising
from docs_db.llah.view import View, views
from docs_db.llah.voting import vote
from docs_db.page import PageId

_CANDIDATES = 6  # verified in each view
_RIVAL_VOTES = 0.6  # a page with this share of a verified page's votes may be a better likeness
_FAVOUR_VOTES = 0.25  # puts the neighbours of the last page first among pages that look the same
_FAVOUR_PAIRS = 0.04  # and lets them win, unless another page fits better by a few words


@dataclass(frozen=True, slots=True)
class _Find:
    sighting: Sighting
    on_page: bool
    merit: float


def search(image: Image, at: complex, snapshot: Snapshot, near: PageId | None) -> Sighting | None:
    for view in views(image, at):
        finds = list(_finds(image, at, view, snapshot, near))
        if finds:
            return max(finds, key=lambda find: (find.on_page, find.merit)).sighting
    return None


def _finds(image: Image, at: complex, view: View, snapshot: Snapshot, near: PageId | None) -> Iterator[_Find]:
    """The verified pages that the point is on, or only just off."""
    seen = view.blobs(image, at)
    closeness = snapshot.closeness_to(near)
    candidates = vote(seen, view.centres, snapshot.runs, lambda slots: 1 + _FAVOUR_VOTES * closeness(slots))
    fewest_votes = 0.0
    for candidate in islice(candidates, _CANDIDATES):
        if candidate.votes < fewest_votes:
            return
        page, printed = snapshot.page(candidate.slot)
        warp = agreed_warp(candidate.pairs(seen, printed), printed, view.zoom)
        pairing = warp and pair_up(seen, at, printed, warp)
        if not (pairing and is_promising(pairing)):
            continue
        merit = pairing.paired.sum() * (1 + _FAVOUR_PAIRS * closeness(np.array([candidate.slot]))[0])
        if not is_certain(pairing):
            straight = view.straightened(image, pairing.warp.homography, 0, printed.size_px)
            pairing = pair_up(straight, at, printed, pairing.warp)
        if pairing and is_convincing(pairing):
            on_page = pairing.off_page_px == 0
            fewest_votes = max(fewest_votes, on_page * _RIVAL_VOTES * candidate.votes)
            yield _Find(Sighting(page, printed, pairing.warp, view), on_page, merit)
