"""Annotated Docs, written by hand."""

from functools import cache

import spacy
from spacy.pipeline import Sentencizer

from spacy_eventcoref import from_dict

MARKUP = '<img src=x onerror="window.ran=1"></div></script>&amp;{{ 7*7 }}\'"'


def mention(text, arguments=(), **more):
    listed = [{"role": role, "text": filler} for role, filler in arguments]
    return {"text": text, "arguments": listed, **more}


def event(subtype, *mentions):
    return {"subtype": subtype, "mentions": list(mentions)}


def build(text, *events, lang="en", name="story", changes=None):
    record = {"id": name, "text": text, "events": list(events)}
    if changes is not None:
        record["report"] = {"status": "optimal", "changes": [c(text) for c in changes]}
    return Sentencizer()(from_dict(_vocab(lang), record))


@cache
def _vocab(lang):
    return spacy.blank(lang).vocab


def change(layer, words, before, after, reason):
    def placed(text):
        starts = [text.index(word) for word in words]
        return {
            "layer": layer,
            "mentions": [
                {"start": start, "end": start + len(word), "text": word}
                for start, word in zip(starts, words, strict=True)
            ],
            **{"before": before, "after": after, "formula": "a_rule", "reason": reason},
        }

    return placed


def story():
    return build(
        "Prices rose. On Monday rebels attacked a convoy.\r\n\r\nNobody was killed in the ambush, "
        "which was a surprise to the farmers who live along the road to the north.",
        event("Other", mention("rose", [("Patient", "Prices")])),
        event(
            "Conflict.Attack",
            mention("attacked", [("Time", "Monday"), ("Attacker", "rebels")], realis="actual"),
            mention("ambush"),
        ),
        event("Life.Die", mention("killed", realis="other", negated=True)),
        changes=[
            change("event_coref", ["attacked", "ambush"], False, True, "they share a place"),
            change("event_triggers", ["surprise"], "Other", None, "nothing supports it"),
        ],
    )


def chinese():
    return build(
        "周二，叛军袭击了一支车队，造成九人死亡。\n这次伏击发生在黎明。",
        event("Conflict.Attack", mention("袭击", [("Attacker", "叛军")]), mention("伏击")),
        event("Life.Die", mention("死亡", [("Victim", "九人")])),
        lang="zh",
    )


def arabic():
    return build(
        "هاجم المتمردون قافلة يوم الثلاثاء، وأدى الهجوم إلى مقتل 9 جنود.\nAn English line.",
        event("Conflict.Attack", mention("هاجم", [("Attacker", "المتمردون")]), mention("الهجوم")),
        event("Life.Die", mention("مقتل", [("Victim", "9 جنود")])),
        lang="ar",
    )


def markup():
    return build(
        f"{MARKUP} <b>hit</b> <!-- them",
        event(MARKUP, mention("<b>hit</b>", [(MARKUP, MARKUP)]), mention("<!--")),
        name=f"</title>{MARKUP}",
        changes=[change("event_triggers", [MARKUP], MARKUP, "X", MARKUP)],
    )


def overlapping():
    return build(
        "They took the town over and murdered him.",
        event("Conflict.Attack", {"parts": [[5, 9], [19, 23]]}, mention("murdered")),
        event(
            "Life.Die", mention("murdered", [("Agent", "They took the town"), ("Place", "town")])
        ),
    )
