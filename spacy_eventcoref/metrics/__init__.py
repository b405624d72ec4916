"""Coreference and mention metrics, and significance. Sets in, counts out; no spaCy."""
