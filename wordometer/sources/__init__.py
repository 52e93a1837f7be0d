"""Devices and their formats. Each gives the same gaze, and frames on request."""
