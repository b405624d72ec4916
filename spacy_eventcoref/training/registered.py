"""The readers and callbacks that a config can name. Each is imported when one asks for it."""

from typing import Any

from spacy.util import registry


@registry.readers("eventcoref.Corpus.v1")
def corpus(paths: str | list[str] | None, limit: int = 0) -> Any:
    from .corpus import Corpus

    return Corpus(paths, limit=limit)


@registry.callbacks("eventcoref.cache_parses.v1")
def cache_parses(folder: str | None) -> Any:
    from .session import CacheParses

    return CacheParses(folder)


@registry.readers("eventcoref.ParsedCorpus.v1")
def parsed_corpus(corpus: Any, before: str = "transformer") -> Any:
    from .parsed import ParsedCorpus

    return ParsedCorpus(corpus, before)
