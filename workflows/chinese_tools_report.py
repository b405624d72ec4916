"""How well `link` and `teach` work with the Chinese model."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import typer
from spacy.language import Language
from spacy.tokens import Doc

import spacy_eventcoref
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.projection import project
from spacy_eventcoref.doc.records import to_dict
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.doc.views import Event
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.metrics.counts import divide

from .chinese_report import Figures, overlap, predicted, twins_of
from .chinese_texts import NTREX_SIDES, english_side
from .news_texts import ntrex_sentences
from .script import run
from .sources import CHINESE_TEXTS, locate

_TAUGHT = ("担保", "中标", "签署合同")
_EXAMPLES, _TESTED = 30, 600


def link_figures(nlp: Language, dev: list[Doc], ntrex: Path) -> Figures:
    """NTREX's two translations tell the same events in other words, sentence by sentence."""
    lines = {
        f"ntrex-{side}-{name}": sentences
        for side in NTREX_SIDES
        for name, sentences in ntrex_sentences(ntrex, f"ref.{side}").items()
    }
    docs = [doc for _, doc in predicted(nlp, (x for x in dev if read_meta(x)["id"] in lines))]
    texts = {read_meta(doc)["id"]: doc.text for doc in docs}

    def places(name: str, event: Event) -> set[tuple[str, int, str]]:
        starts = [texts[name].find(line.strip()) for line in lines[name]]
        return {
            (english_side(name), sum(at <= x.trigger.start_char for at in starts), event.subtype)
            for x in event.mentions
        }

    n, told = Counter[str](), defaultdict(list)
    for incident in spacy_eventcoref.link(docs):
        for (one, event), (other, twin) in combinations(incident.events, 2):
            if one != other:
                shared = {x[:2] for x in places(one, event)} & {x[:2] for x in places(other, twin)}
                n.update(
                    links=1, right=bool(shared), astray=english_side(one) != english_side(other)
                )
        for name, event in incident.events:
            for place in places(name, event) if event.subtype != "Other" else ():
                told[place].append((name, incident.id))
    twins = [own for own in told.values() if len(own) == len({name for name, _ in own}) == 2]
    return {
        "link: links between the same sentences": divide(n["right"], n["links"]),
        "link: links between different articles": divide(n["astray"], n["links"]),
        "link: a sentence's only events of a subtype that are linked": divide(
            sum(one == other for (_, one), (_, other) in twins), len(twins)
        ),
    }


def _examples(docs: list[Doc]) -> Iterator[dict[str, object]]:
    taken = Counter[str]()
    for record in (to_dict(doc, tokens=False) for doc in docs):
        events = [event for event in record["events"] if event["subtype"] in _TAUGHT]
        if any(taken[event["subtype"]] < _EXAMPLES for event in events):
            taken.update({event["subtype"] for event in events})
            yield record | {"events": events}


def teach_figures(nlp: Language, train: list[Doc], test: list[Doc]) -> Figures:
    """Three of FewFC's types that the model calls Other. Spans match by overlap."""
    train, test = ([x for x in own if read_meta(x)["genre"] == "trans"] for own in (train, test))
    taught, n = spacy_eventcoref.teach(nlp, [*_examples(train)]), Counter[str]()
    for reference, doc in predicted(taught, test[:_TESTED]):
        gold, found = project(reference, doc), read_annotation(doc)
        for subtype in _TAUGHT:
            marked, given = (
                [x for x in own.triggers if x.label == subtype] for own in (gold, found)
            )
            twins = twins_of(marked, given)
            wanted, said = (
                [x for x in own.arguments if x.trigger_id in {trigger.id for trigger in triggers}]
                for own, triggers in ((gold, marked), (found, given))
            )
            # The model adds the generic Place, which FewFC does not mark.
            said = [x for x in said if x.role != "Place"]
            right = sum(
                any(
                    twins.get(a.trigger_id) == b.trigger_id and a.role == b.role and overlap(a, b)
                    for b in said
                )
                for a in wanted
            )
            n.update(triggers=len(marked) + len(given), matched=len(twins))
            n.update(arguments=len(wanted) + len(said), right=right)
    return {
        "teach: trigger F1": divide(2 * n["matched"], n["triggers"]),
        "teach: argument F1": divide(2 * n["right"], n["arguments"]),
    }


def main(
    model: str = "zh",
    corpus: Path = Path("corpus"),
    downloads: Path = Path("downloads"),
    split: str = "test",
) -> None:
    """Linking is measured on the held-out NTREX articles, and teaching on FewFC's `split`."""
    nlp = spacy_eventcoref.load(model)
    dev, train, test = (
        read_docs(corpus / f"{name}.spacy", nlp.vocab)
        for name in ("zh-dev", "fewfc-train", f"fewfc-{split}")
    )
    ntrex = next(locate(source, downloads) for source in CHINESE_TEXTS if source.folder == "ntrex")
    for title, figure in (link_figures(nlp, dev, ntrex) | teach_figures(nlp, train, test)).items():
        typer.echo(f"{title}: {100 * figure:.1f}")


if __name__ == "__main__":
    run(main)
