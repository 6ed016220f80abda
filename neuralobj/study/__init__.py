"""How well the two-layer net generalises: measuring it, improving it, and drawing it."""
