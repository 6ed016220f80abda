"""The judges of the Lisp assignment's seven functions."""
