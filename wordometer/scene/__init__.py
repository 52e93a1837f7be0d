"""What is under the gaze: a registered page, other print, or neither."""
