"""Finding a registered page in a picture, by Locally Likely Arrangement Hashing (Nakai, Kise and Iwamura).

Words are blurred into `blobs`. The arrangement of each blob's neighbours is hashed into `keys`, which
vote for pages (`search`). A page is named only once its blobs have been paired with the picture's (`pairing`).
"""

from docs_db.llah.features import Features, describe
from docs_db.llah.index import Index
from docs_db.llah.sighting import Sighting

__all__ = ["Features", "Index", "Sighting", "describe"]
