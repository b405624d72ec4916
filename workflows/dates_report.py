"""The values of Time arguments against MEANTIME's TIMEX3 values."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from spacy.tokens import Doc

import spacy_eventcoref
from spacy_eventcoref.doc.findings import Findings
from spacy_eventcoref.doc.roles import is_time
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.formats.files import read_docs

from .script import run

_DAY_MONTH_OR_YEAR = re.compile(r"(\d{4}(-\d\d){0,2})(T.*)?")


class Judged(NamedTuple):
    words: str
    given: str | None
    wanted: str


def judged(reference: Doc, doc: Doc) -> Iterator[Judged]:
    """Each Time argument that overlaps a TIMEX3 of a day, a month or a year."""
    times = [
        (time["start"], time["end"], found[1])
        for time in read_meta(reference).get("times", ())
        if (found := _DAY_MONTH_OR_YEAR.fullmatch(time["value"]))
    ]
    mentions = (mention for event in Findings(doc).events for mention in event.mentions)
    for argument in (a for mention in mentions for a in mention.arguments if is_time(a.role)):
        span, given = argument.span, (argument.value or {}).get("date")
        wanted = [
            day for start, end, day in times if start < span.end_char and span.start_char < end
        ]
        if wanted:
            # "Friday, at 10 a.m." is two of them.
            yield Judged(
                f"[{span.text}] in {span.sent.text}", given, given if given in wanted else wanted[0]
            )


def main(
    splits: Annotated[list[str], typer.Argument(help="train, dev or test.")],
    corpus: Annotated[Path, typer.Option(help="The converted corpora.")] = Path("corpus"),
    errors: Annotated[bool, typer.Option(help="List the wrong and the missing values.")] = False,
) -> None:
    """Print how many Time arguments get a value, and how many of the values are right."""
    nlp = spacy_eventcoref.load("en")
    for split in splits:
        references = read_docs(corpus / f"meantime-{split}.spacy", nlp.vocab)
        cases = [case for doc in references for case in judged(doc, nlp(input_doc(nlp, doc)))]
        given = sum(case.given is not None for case in cases)
        right = sum(case.given == case.wanted for case in cases)
        typer.echo(
            f"{split}: {len(cases)} arguments; {given / len(cases):.1%} given; "
            f"{right / given:.1%} of those right"
        )
        for case in cases if errors else ():
            if case.given != case.wanted:
                typer.echo(f"  {case.given}, not {case.wanted}: {case.words}")


if __name__ == "__main__":
    run(main)
