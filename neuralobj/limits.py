"""Limits on input, set well above real use so that a mistake is refused before it fills memory."""

FILE_BYTES = 100_000_000
NESTING = 50  # brackets within brackets
DIGITS = 400  # in one number; the largest double has 309
WEIGHTS = 2_000_000  # in one net
COUNT = 10**9  # epochs, iterations and the like
NETS = 10_000  # restarts, and runs
CELLS = 50_000_000  # numbers in a table once its categories are encoded
CATEGORIES = 1_000  # in one column
COMBINATIONS = 1_000  # of settings, in one comparison
