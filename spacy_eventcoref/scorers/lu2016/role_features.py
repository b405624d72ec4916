"""Features of a trigger and a candidate argument: part (d) of both tables."""

from ...arrays import Ints
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from ..classic.features.columns import Columns, hash_strings
from ..classic.features.roles import dependency_paths
from ..classic.features.trees import trees_of
from ..classic.learners.rows import Rows
from ..classic.parts import ArgumentFeatures
from . import syntax


class RoleFeatures(ArgumentFeatures):
    """Tables 2(d) and 3(d)."""

    requires = ("DEP",)

    def __call__(
        self,
        reading: Reading,
        triggers: MentionScores,
        entities: MentionScores,
        trigger_rows: Ints,
        entity_rows: Ints,
    ) -> Rows:
        table, trees = reading.tokens, trees_of(reading)
        trigger, entity = triggers.heads[trigger_rows], entities.heads[entity_rows]
        subtype = hash_strings(triggers.best_labels())[trigger_rows]
        entity_type = hash_strings(entities.best_labels())[entity_rows]
        columns = Columns(len(trigger))
        columns.category("subtype", subtype)
        columns.category("entity type", entity_type)
        columns.category("head", table.lower[entity])
        columns.category("subtype head", subtype, table.lower[entity])
        columns.category("subtype entity type", subtype, entity_type)
        columns.category("trigger tag", table.tag[trigger])

        for side, offset in (("left", -1), ("right", 1)):
            by_entity = _beside(reading, entities, offset)[entity_rows]
            by_trigger = _beside(reading, triggers, offset)[trigger_rows]
            columns.category(f"entity {side}", table.lower[by_entity])
            columns.category(f"entity {side} tag", table.lower[by_entity], table.tag[by_entity])
            columns.category(f"trigger {side} tag", table.lower[by_trigger], table.tag[by_trigger])

        for describe in (syntax.phrase_structure, syntax.phrase_type):
            values = hash_strings(describe(trees, head) for head in triggers.heads.tolist())
            columns.category(describe.__name__, values[trigger_rows])
        nodes = list(map(trees.closest, entities.starts.tolist(), entities.ends.tolist()))
        pairs = zip(entity_rows.tolist(), trigger.tolist(), strict=True)
        paths = (trees.path(nodes[row], word) or "" for row, word in pairs)
        columns.category("phrase path", hash_strings(paths))
        up, down, _ = dependency_paths(table, entity, trigger)
        columns.category("dependency path", up, down)
        return columns.rows()


def _beside(reading: Reading, mentions: MentionScores, offset: int) -> Ints:
    edges = mentions.starts if offset < 0 else mentions.ends - 1
    return reading.tokens.neighbour(edges, offset)
