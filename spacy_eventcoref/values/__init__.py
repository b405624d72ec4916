"""The dates, counts and amounts that English phrases state. Strings in, values out."""
