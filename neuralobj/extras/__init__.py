"""What a net shows beyond the assignments' own lines: help, traces, pictures and progress."""
