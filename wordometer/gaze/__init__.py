"""Gaze samples, and the fixations and saccades in them."""
