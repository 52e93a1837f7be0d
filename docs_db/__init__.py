"""Registered documents: their lines and words, and finding their pages in a picture."""
