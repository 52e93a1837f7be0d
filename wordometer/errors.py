"""Errors that a person can mend, and the line that tells them how."""

from docs_db.errors import DocumentError


class WordometerError(Exception):
    """Something a person can mend. Its message is one line: the file, the cause and the next step."""


MENDABLE = (WordometerError, DocumentError, OSError)


def explain(error: Exception) -> str:
    """One line about an error in `MENDABLE`."""
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}. Check the path, its permissions and the free space, then try again."
    return str(error)
