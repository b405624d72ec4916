"""The shipped model, and getting what it is built on."""
