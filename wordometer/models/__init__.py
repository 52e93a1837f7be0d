"""Trained numbers. README.md says where each file came from."""
