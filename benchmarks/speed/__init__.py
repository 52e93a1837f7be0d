"""One command that times every feature."""
