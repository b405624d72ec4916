"""Classifiers that know nothing of events: fit, predict, save."""
