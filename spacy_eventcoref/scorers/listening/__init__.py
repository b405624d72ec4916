"""Classic scorers whose learners fine-tune a spacy-transformers encoder, with that extra."""
