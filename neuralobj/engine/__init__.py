"""The arithmetic, which is in kernel.py, and the ways of running it."""
