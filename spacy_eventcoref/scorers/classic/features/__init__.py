"""A reading in; candidates and features out."""
