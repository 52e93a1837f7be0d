"""A made-up reader and camera, for the demo and the tests."""
