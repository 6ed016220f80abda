"""Runs another program, within limits, for `test` and `grade`. It is no sandbox."""
