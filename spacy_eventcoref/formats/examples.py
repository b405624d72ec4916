def read_examples(*a, **k):
    pass
