"""Subtypes and roles learned from a few examples, beside all that a network knows."""
