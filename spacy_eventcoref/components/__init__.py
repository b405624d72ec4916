"""The pipeline components. Candidates, features and learners come from the config."""
