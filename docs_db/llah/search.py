"""Which page lies under a point: keys vote, and the best-voted pages are verified."""

from dataclasses import dataclass

import numpy as np

from docs_db.arrays import Floats, Image
from docs_db.llah.blobs import Blobs
from docs_db.llah.features import Print
from docs_db.llah.pairing import Pairing, agreed_warp, pair_up
from docs_db.llah.sighting import Sighting
from docs_db.llah.snapshot import Snapshot
from docs_db.llah.verdict import is_certain, is_convincing, is_promising, is_telling
from docs_db.llah.view import View, views
from docs_db.llah.voting import Candidate, vote
from docs_db.page import PageId

_RIVAL_VOTES = 0.3  # a page with this share of a verified page's votes may be a better likeness
_RIVAL_SHARE = 0.4  # if it has this share of the blobs in view
_FAVOUR_VOTES = 0.25  # puts the neighbours of the last page first among pages that look the same
_FAVOUR_PAIRS = 0.04  # and lets them win, unless another page fits better by a few words
_OVERHANG = 0.15  # of a page; a look-alike may have the same text some lines higher or lower


def search(image: Image, at: complex, snapshot: Snapshot, near: PageId | None) -> Sighting | None:
    closeness = snapshot.closeness_to(near)
    for view in views(image, at):
        look = _Look(image, at, view, view.blobs(image, at), snapshot)
        candidates = list(
            vote(
                view.stretched(look.seen),
                view.centres,
                snapshot.runs,
                lambda slots: 1 + _FAVOUR_VOTES * closeness(slots),
            )
        )
        if verified := look.first_verified(candidates):
            winner, sighting = verified
            contenders = [(winner, sighting)] + [
                (rival, alike)
                for rival in candidates
                if rival is not winner and rival.stands_out and rival.votes >= _RIVAL_VOTES * winner.votes
                if (alike := look.look_alike(rival))
            ]
            slots = np.array([candidate.slot for candidate, _ in contenders])
            return look.likest([found for _, found in contenders], 1 + _FAVOUR_PAIRS * closeness(slots))
    return None


@dataclass(frozen=True, slots=True)
class _Look:
    """One view of a picture, and the blobs seen in it."""

    image: Image
    at: complex
    view: View
    seen: Blobs
    snapshot: Snapshot

    def first_verified(self, candidates: list[Candidate]) -> tuple[Candidate, Sighting] | None:
        """The first page that the point is on, or else the first that it is only just off."""
        beside = None
        for candidate in candidates:
            page, printed = self.snapshot.page(candidate.slot)
            pairing = self._promising(candidate, printed)
            if pairing and not is_certain(pairing):
                straight = self.view.straightened(self.image, pairing.warp.homography, 0, printed.size_px)
                pairing = pair_up(straight, self.at, printed, pairing.warp)
            if pairing and is_convincing(pairing) and is_telling(pairing):
                found = candidate, Sighting(page, printed, pairing.warp, self.view)
                if pairing.off_page_px == 0:
                    return found
                beside = beside or found
        return beside

    def look_alike(self, rival: Candidate) -> Sighting | None:
        """The page, if it could be under the point too."""
        page, printed = self.snapshot.page(rival.slot)
        pairing = self._promising(rival, printed)
        if pairing is None or pairing.off_page_px or pairing.paired.mean() < _RIVAL_SHARE:
            return None
        return Sighting(page, printed, pairing.warp, self.view)

    def likest(self, sightings: list[Sighting], favours: Floats) -> Sighting:
        """The first is verified. Look-alikes may differ only far off, so the whole sheet decides."""
        first = sightings[0]
        if len(sightings) == 1:
            return first
        size = first.printed.size_px
        whole = self.view.straightened(
            self.image, first.warp.homography, -_OVERHANG * size, (1 + 2 * _OVERHANG) * size
        )
        pairings = (pair_up(whole, self.at, sighting.printed, sighting.warp) for sighting in sightings)
        counts = [
            pairing.paired.sum() if pairing and (sighting is first or is_convincing(pairing)) else 0
            for sighting, pairing in zip(sightings, pairings, strict=True)
        ]
        return sightings[int(np.argmax(counts * favours))]

    def _promising(self, candidate: Candidate, printed: Print) -> Pairing | None:
        warp = agreed_warp(candidate.pairs(self.seen, printed), printed, self.view.zoom)
        pairing = warp and pair_up(self.seen, self.at, printed, warp)
        return pairing if pairing and is_promising(pairing) else None
