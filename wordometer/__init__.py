"""A pedometer for reading."""
