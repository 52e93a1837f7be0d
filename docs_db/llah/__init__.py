"""Finding a registered page in a picture, by Locally Likely Arrangement Hashing (Nakai, Kise and Iwamura).

Words are blurred into `blobs`. The arrangement of each blob's neighbours is hashed into `keys`, which are
looked up in `runs` for `voting`. The best-voted pages go through `pairing` and a `verdict`.
"""

from docs_db.llah.features import Features, describe
from docs_db.llah.index import Index
from docs_db.llah.sighting import Sighting

__all__ = ["Features", "Index", "Sighting", "describe"]
