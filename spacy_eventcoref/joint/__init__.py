"""Joint inference on a Doc: from its score tables to a network, and from the solution back."""
