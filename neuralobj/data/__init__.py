"""Data on its way in: checked once, and packed for the engines."""
