"""Annotated articles, written by hand, for what must not depend on the English model."""

from tests.viewer.documents import build, event, mention


def article(name, text, *events, date=None):
    doc = build(text, *events, name=name)
    if date:
        doc._.eventcoref.meta["date"] = date
    return doc


def bombing(name, date, time="Monday", place="Karsava", toll="nine people", who="Anton Reval"):
    """Articles that are as alike as can be, but for what the arguments change."""
    when = f" on {time}" if time else ""
    where = f" in {place}" if place else ""
    facts = [("Attacker", who), ("Target", "the fish market"), ("Time", time), ("Place", place)]
    return article(
        name,
        f"{who} bombed the fish market{where}{when}, killing {toll}. "
        "Traders and porters of the Harbour Guild fled along the Amber Quay.",
        event("Conflict.Attack", mention("bombed", [x for x in facts if x[1]], realis="actual")),
        event("Life.Die", mention("killing", [("Victim", toll)], realis="actual")),
        date=date,
    )


def groups(incidents, subtype="Conflict.Attack"):
    return sorted(sorted(x.documents) for x in incidents if x.subtype == subtype)


def facts(incident, role):
    return [(x.text, x.documents) for x in incident.arguments if x.role == role]
