"""Counting on registered pages."""
