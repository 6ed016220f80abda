"""Scheme's numbers, and its way of reading and printing data."""
