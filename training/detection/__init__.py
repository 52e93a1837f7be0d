"""The three reading detectors, and the simulated gaze that they learn from."""
