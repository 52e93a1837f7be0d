"""Glasses that stream. Each kind is a module with `find`, `receive_gaze` and `receive_video`."""
