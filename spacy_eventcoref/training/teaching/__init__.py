"""Teaching a network new subtypes and roles from a few examples."""
