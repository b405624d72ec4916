"""Scorers made of candidates, features and learners, which a config chooses."""
