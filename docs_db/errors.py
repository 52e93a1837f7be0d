"""The one error that this package raises on purpose."""


class DocumentError(Exception):
    """Something a person can mend. Its message is one line: the file, the cause and the next step."""
