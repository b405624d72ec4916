"""Fitting and tuning the components, and the corpora that they learn from."""
