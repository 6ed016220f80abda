"""Sessions, their transcripts, and the checking of other programs' output against them."""
