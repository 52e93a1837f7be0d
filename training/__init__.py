"""Rebuilds the shipped models from public data. Run each as `python -m training.NAME`."""
