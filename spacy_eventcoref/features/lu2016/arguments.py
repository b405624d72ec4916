"""Features of a trigger and a candidate argument: part (d) of both tables."""

from spacy.tokens import Doc

from ...annotations.scores import MentionScores
from ...arrays import Ints
from ...learners.base import Rows
from ..arguments import dependency_paths
from ..base import ArgumentFeatures
from ..columns import Columns, hash_strings
from ..tokens import token_table
from ..trees import trees_of
from . import syntax


class RoleFeatures(ArgumentFeatures):
    """Tables 2(d) and 3(d)."""

    requires = ("DEP",)

    def __call__(
        self,
        doc: Doc,
        triggers: MentionScores,
        entities: MentionScores,
        trigger_rows: Ints,
        entity_rows: Ints,
    ) -> Rows:
        table, trees = token_table(doc), trees_of(doc)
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
            by_entity = _beside(doc, entities, offset)[entity_rows]
            by_trigger = _beside(doc, triggers, offset)[trigger_rows]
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


def _beside(doc: Doc, mentions: MentionScores, offset: int) -> Ints:
    edges = mentions.starts if offset < 0 else mentions.ends - 1
    return token_table(doc).neighbour(edges, offset)
