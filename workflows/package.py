"""`eventcoref package`, as a script of the repository."""

from spacy_eventcoref.cli.package import package as main

from .script import run

if __name__ == "__main__":
    run(main)
