"""Doc in, candidates and features out."""
