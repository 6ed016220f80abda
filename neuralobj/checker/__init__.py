"""check: reads what another program printed, and names its mistake."""
