"""Markov logic: formulas, their grounding, and exact MAP inference. It knows nothing of spaCy."""
