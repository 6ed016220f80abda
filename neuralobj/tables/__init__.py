"""read_data: from a table as people save it to examples with names and labels."""
