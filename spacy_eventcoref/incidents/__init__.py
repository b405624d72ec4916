"""Events linked across documents: one incident for each thing that happened."""
