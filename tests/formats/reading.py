"""Short ways to write a corpus and to look at what was read from it."""

from spacy_eventcoref.formats import ReadReport, read_corpus


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(format, source, **options):
    """The Docs, and the reason for each repair or omission."""
    report = ReadReport()
    docs = read_corpus(format, source, report=report, **options)
    return docs, [note.reason for note in report.notes]


def ids(format, source, **options):
    return [doc._.eventcoref.meta["id"] for doc in read(format, source, **options)[0]]


def events(doc):
    return [[mention.trigger.text for mention in e.mentions] for e in doc._.eventcoref.events]


def entities(doc):
    return [[span.text for span in entity.mentions] for entity in doc._.eventcoref.entities]


def triggers(doc):
    return {m.id: m for event in doc._.eventcoref.events for m in event.mentions}


def roles(mention):
    return [(argument.role, argument.span.text) for argument in mention.arguments]


def quoted(doc, extent):
    start, end = (extent["start"], extent["end"]) if isinstance(extent, dict) else extent
    return doc.text[start:end]
