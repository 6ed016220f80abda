"""Examples, settings and files on their way in, checked once; and the built-in data sets."""
