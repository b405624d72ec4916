"""The dates, counts and amounts that English and Chinese phrases state. Strings in, values out."""
