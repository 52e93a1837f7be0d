"""Which page lies under a point: keys vote, and the best-voted pages are verified."""

from collections.abc import Callable

import numpy as np

from docs_db.arrays import Image, Ints
from docs_db.llah.blobs import Blobs
from docs_db.llah.features import Print
from docs_db.llah.keys import NEIGHBOURS, arrangements, distances_from
from docs_db.llah.pairing import is_convincing, off_page_px, pair_up
from docs_db.llah.runs import look_up
from docs_db.llah.sighting import Sighting
from docs_db.llah.view import views
from docs_db.page import PageId


def search(
    image: Image, at: complex, runs: list[Ints], page_in: Callable[[int], tuple[PageId, Print] | None]
) -> Sighting | None:
    for view in views(image, at):
        seen: Blobs = view.blobs(image, at, 400)[:600]
        if len(seen) <= NEIGHBOURS:
            continue
        centres = np.arange(min(300, len(seen)))
        keys, members = arrangements(seen, centres, distances_from(seen, centres))
        keys, members = keys.ravel(), members.reshape(keys.size, -1)
        which, slots, blobs = look_up(runs, keys)
        voted, votes = np.unique(slots, return_counts=True)
        for slot in voted[np.argsort(-votes)[:4]]:
            page, printed = page_in(int(slot))
            hits = np.flatnonzero(slots == slot)[:30]
            theirs, their_members = printed.arrangements(blobs[hits])
            ours, same = np.nonzero(keys[which[hits], None] == theirs.ravel())
            scene = seen.centre[members[which[hits[ours]]]].ravel()
            on_page = printed.blobs.centre[their_members.reshape(theirs.size, -1)[same]].ravel()
            pairing = pair_up(seen, printed, scene, on_page)
            if pairing and is_convincing(pairing) and off_page_px(pairing.warp(np.array([at])), printed) < 20:
                return Sighting(page, printed, pairing.warp, view)
    return None
