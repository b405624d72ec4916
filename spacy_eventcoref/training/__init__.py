"""Corpora and cached documents for fitting the components."""
