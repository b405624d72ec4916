"""What joins our components to a spacy-transformers encoder. It needs that extra."""
