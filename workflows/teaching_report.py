"""How well `teach` and `suggest` do. Each sample of training articles has its own seed."""

import random
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import Annotated, Literal

import typer
from spacy.language import Language
from spacy.tokens import Doc

import spacy_eventcoref
from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.layers import Annotation, Mention
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.evaluation.key import Key, Rules
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.training.teaching.suggesting import suggest

from .script import run
from .teaching_data import business_news, labelled_sentence

Figures = dict[str, float]

SENTENCES = 200
_EVENT_COMPONENTS = ["event_triggers", "event_arguments", "event_coref", "joint_mln"]
_SHARES = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)


class Check:
    """Articles that are parsed once, and annotated by each taught model."""

    def __init__(self, nlp: Language, references: list[Doc]) -> None:
        self.references = references
        self.docs = list(nlp.pipe((x.text for x in references), disable=_EVENT_COMPONENTS))

    def annotate(self, nlp: Language, components: list[str] = _EVENT_COMPONENTS) -> Iterator[Doc]:
        for doc in self.docs:
            for name in components:
                nlp.get_pipe(name)(doc)
            yield doc

    def scores(self, found: Iterable[Annotation], layers: Iterable[str]) -> Figures:
        counts = defaultdict(list)
        for reference, doc, annotation in zip(self.references, self.docs, found, strict=True):
            key = Key(reference, doc, Rules(match="head"))
            for layer in layers:
                counts[layer].append(key.count(annotation, layer))
        return {
            f"{layer} {name}": 100 * value
            for layer, own in counts.items()
            for name, value in sum(own).scores().items()
        }

    def of_taught(self, nlp: Language) -> Figures:
        found = (_only(read_annotation(doc), nlp.meta["taught"]) for doc in self.annotate(nlp))
        return self.scores(found, ["event_triggers", "event_arguments"])

    def of_word_list(self, words: dict[str, str]) -> float:
        found = (
            Annotation(
                triggers=[
                    Mention(str(word.i), word.i, word.i + 1, words[word.lemma_.lower()], word.i)
                    for word in doc
                    if word.lemma_.lower() in words
                ]
            )
            for doc in self.docs
        )
        return self.scores(found, ["event_triggers"])["event_triggers f"]


def _only(found: Annotation, subtypes: Iterable[str]) -> Annotation:
    triggers = [trigger for trigger in found.triggers if trigger.label in subtypes]
    ids = {trigger.id for trigger in triggers}
    arguments = [argument for argument in found.arguments if argument.trigger_id in ids]
    return Annotation(found.entities, [], triggers, arguments)


def word_lists(nlp: Language, examples: list[Doc]) -> list[dict[str, str]]:
    """The triggers' head lemmas with their commonest subtype, by how often they must be marked."""
    marked, seen = defaultdict(Counter), Counter()
    for example in examples:
        item = TrainingDoc(nlp(example.text, disable=_EVENT_COMPONENTS), example)
        seen.update(word.lemma_.lower() for word in item.doc)
        for head, trigger in zip(
            item.gold_heads("event_triggers"), item.gold.triggers, strict=True
        ):
            marked[item.doc[head].lemma_.lower()][trigger.label] += 1
    return [
        {x: own.most_common(1)[0][0] for x, own in marked.items() if own.total() > share * seen[x]}
        for share in _SHARES
    ]


def built_in_events(doc: Doc, taught: Iterable[str] = ()) -> set[tuple[object, ...]]:
    """Each with its subtype, its triggers and its facts."""
    return {
        (
            event.subtype,
            tuple((m.trigger.start, m.trigger.end) for m in event.mentions),
            frozenset((a.role, a.span.start, a.span.end) for a in event.arguments),
        )
        for event in doc._.eventcoref.events
        if event.subtype not in taught
    }


def casie(nlp: Language, corpus: Path, split: str, articles: int) -> Callable[[int], Figures]:
    train = read_docs(corpus / "casie-train.spacy", nlp.vocab)
    dev, check = (
        Check(nlp, read_docs(corpus / f"casie-{name}.spacy", nlp.vocab)) for name in ("dev", split)
    )
    news = Check(nlp, read_docs(corpus / "en-test.spacy", nlp.vocab))
    before = [built_in_events(doc) for doc in news.annotate(nlp)]

    def measure(seed: int) -> Figures:
        examples = random.Random(seed).sample(train, articles)
        taught = spacy_eventcoref.teach(nlp, examples)
        words = max(word_lists(nlp, examples), key=dev.of_word_list)
        changed = added = 0
        for old, doc in zip(before, news.annotate(taught), strict=True):
            changed += len(old - built_in_events(doc, taught.meta["taught"]))
            added += sum(x.subtype in taught.meta["taught"] for x in doc._.eventcoref.events)
        return check.of_taught(taught) | {
            "word list f": check.of_word_list(words),
            "built-in events changed": 100 * changed / sum(map(len, before)),
            "taught events in the test news": added,
        }

    return measure


def business(nlp: Language, corpus: Path, split: str, articles: int) -> Callable[[int], Figures]:
    """It has no test split, so the word list is tuned on the articles that score it."""
    docs = list(business_news(corpus, nlp.vocab))

    def measure(seed: int) -> Figures:
        shuffled = random.Random(seed).sample(docs, len(docs))
        examples, check = shuffled[:articles], Check(nlp, shuffled[articles:])
        listed = max(map(check.of_word_list, word_lists(nlp, examples)))
        return check.of_taught(spacy_eventcoref.teach(nlp, examples)) | {"word list f": listed}

    return measure


def active(nlp: Language, corpus: Path, split: str, articles: int) -> Callable[[int], Figures]:
    """After the triggers of a few articles, those of 200 sentences out of 150 other articles."""
    train = read_docs(corpus / "casie-train.spacy", nlp.vocab)
    check = Check(nlp, read_docs(corpus / f"casie-{split}.spacy", nlp.vocab))
    subtypes = sorted({x.label for doc in train for x in read_annotation(doc).triggers})

    def measure(seed: int) -> Figures:
        chance = random.Random(seed)
        shuffled = chance.sample(train, articles + 150)
        pool = {read_meta(doc)["id"]: doc for doc in shuffled[articles:]}
        first = [labelled_sentence(doc, 0, doc.text, subtypes) for doc in shuffled[:articles]]
        start = spacy_eventcoref.teach(nlp, first)

        def taught_more(model: Language, places: Iterable[tuple[str, int, str]]) -> Language:
            examples = [labelled_sentence(pool[x], *place, subtypes) for x, *place in places]
            return spacy_eventcoref.teach(model, examples)

        def suggested(model: Language, count: int) -> Iterator[tuple[str, int, str]]:
            for doc in suggest(model, ((name, x.text) for name, x in pool.items()), count):
                name, _, offset = read_meta(doc)["id"].rpartition("@")
                yield name, int(offset), doc.text

        parse = nlp.pipe_names[: nlp.pipe_names.index("parser") + 1]
        with nlp.select_pipes(enable=parse):
            sentences = [
                (name, sentence.start_char, sentence.text)
                for name, doc in pool.items()
                for sentence in nlp(doc.text).sents
            ]
        at_once = list(suggested(start, SENTENCES))
        in_rounds = taught_more(start, at_once[: SENTENCES // 4])
        for _ in range(3):
            in_rounds = taught_more(in_rounds, suggested(in_rounds, SENTENCES // 4))
        models = {
            "at the start": start,
            "at random": taught_more(start, chance.sample(sentences, SENTENCES)),
            "suggested at once": taught_more(start, at_once),
            "suggested in four rounds": in_rounds,
        }
        return {name: check.of_taught(x)["event_triggers f"] for name, x in models.items()}

    return measure


def main(
    study: Literal["casie", "business", "active"],
    split: Literal["dev", "test"] = "test",
    articles: Annotated[int, typer.Option(help="How many are taught.")] = 20,
    seed: Annotated[list[int] | None, typer.Option(help="By default 0 to 4.")] = None,
    corpus: Path = Path("corpus"),
) -> None:
    """Print each sample's figures, in percent, and their means."""
    warnings.simplefilter("ignore")
    prepare = {"casie": casie, "business": business, "active": active}[study]
    measure, samples = prepare(spacy_eventcoref.load("en"), corpus, split, articles), []
    for own in seed or range(5):
        samples.append(measure(own))
        typer.echo(f"seed {own}: " + ", ".join(f"{k} {v:.1f}" for k, v in samples[-1].items()))
    for name in samples[0]:
        typer.echo(f"{name}: {mean(sample[name] for sample in samples):.1f}")


if __name__ == "__main__":
    run(main)
