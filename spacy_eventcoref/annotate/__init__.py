"""Corpus runs: read documents, annotate them in order, and write results that survive a kill."""
