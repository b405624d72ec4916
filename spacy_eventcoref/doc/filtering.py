"""Leave on a Doc only what a selection asks for."""

from spacy.tokens import Doc

from .groups import Groups
from .selection import Selection, is_actual
from .views import read_entities, read_events, shown_scores


def keep_selected(doc: Doc, selection: Selection) -> None:
    """Remove the other events from the span groups, and the arguments that score too low."""
    if selection == Selection():
        return
    groups = Groups(doc)
    kept = {
        mention.id
        for event in read_events(groups, read_entities(groups))
        if selection.covers(event.subtype) and selection.trusts(event.score)
        if is_actual(event.realis, event.negated) or not selection.actual
        for mention in event.mentions
    }
    scores = shown_scores(groups)
    chains = [chain for chain in groups.chains("event_coref") if chain[0] in kept]
    links, standings = groups.link_probabilities("event_coref"), groups.standings("event_coref")
    triggers = [x for x in groups.mentions("event_triggers") if x.id in kept]
    groups.write_mentions("event_triggers", triggers)
    if chains or links or standings or "event_coref" in groups.annotated_layers():
        groups.write_chains(
            "event_coref",
            chains,
            {name: score for name, score in links.items() if name in kept},
            {name: standing for name, standing in standings.items() if name in kept},
        )
    if scores:
        groups.write_arguments(
            x for x, score in scores.items() if x.trigger_id in kept and selection.trusts(score)
        )
