"""Features of a trigger and an entity mention that may fill one of its roles."""

import numpy as np

from ....arrays import Hashes, Ints
from ....doc.reading import Reading
from ....doc.scores import MentionScores
from ....doc.tokens import TokenTable, is_among
from ..learners.rows import Rows
from ..parts import ArgumentFeatures
from .columns import Columns, bucket, hash_strings, matches_after, mix


def dependency_paths(table: TokenTable, first: Ints, second: Ints) -> tuple[Hashes, Hashes, Ints]:
    """The labels from each word up to the two words' common ancestor, and the path's length.

    Prepositions stand for themselves, and coordination is passed over. Words that are not
    connected within a few steps get the length -1.
    """
    step = np.where(is_among(table.dep, "prep", "agent", "dative"), table.lower, table.dep)
    passed_over = is_among(table.dep, "conj", "appos")
    levels = [np.ones(table.size + 1, dtype=np.uint64)]
    for tokens in table.ancestors.T[:-1]:
        levels.append(np.where(passed_over[tokens], levels[-1], mix(levels[-1], step[tokens])))
    climbs = np.stack(levels, axis=1)
    above_first, above_second = table.ancestors[first], table.ancestors[second]
    common = (above_first[:, :, None] == above_second[:, None, :]) & (above_first >= 0)[:, :, None]
    depth = climbs.shape[1]
    common = common.reshape(len(first), depth * depth)
    up, down = np.divmod(common.argmax(axis=1), depth)
    connected = common.any(axis=1)
    length = np.where(connected, up + down, -1)
    return climbs[first, up] * connected, climbs[second, down] * connected, length


class RoleFeatures(ArgumentFeatures):
    """The dependency path, the subtype, the entity's type and both words' token vectors."""

    requires = ("DEP",)

    def __call__(
        self,
        reading: Reading,
        triggers: MentionScores,
        entities: MentionScores,
        trigger_rows: Ints,
        entity_rows: Ints,
    ) -> Rows:
        table = reading.tokens
        trigger, entity = triggers.heads[trigger_rows], entities.heads[entity_rows]
        subtype = hash_strings(triggers.best_labels())[trigger_rows]
        kind = hash_strings(entities.best_labels())[entity_rows]
        from_entity, from_trigger, length = dependency_paths(table, entity, trigger)
        path = mix(from_entity, from_trigger)
        sentences = table.sentence[entity] - table.sentence[trigger]
        words = table.word_number[entity] - table.word_number[trigger]
        after = words > 0
        parent = table.head[entity]
        attachment = np.where(
            is_among(table.dep, "pobj")[entity], table.lower[parent], table.dep[entity]
        )
        has_subject = table.child(triggers.heads, "nsubj", "nsubjpass")[trigger_rows] >= 0
        passive = table.child(triggers.heads, "auxpass", "nsubjpass")[trigger_rows] >= 0
        rivals = np.zeros(len(entity), dtype=np.int64)
        for label in np.unique(kind):
            # Mentions of the same type that stand between this one and the trigger.
            same = kind == label
            earlier = matches_after(same & ~after, trigger_rows)
            later = matches_after((same & after)[::-1], -trigger_rows[::-1])[::-1]
            rivals[same] = np.where(after, later, earlier)[same]

        columns = Columns(len(entity))
        columns.category("subtype", subtype)
        columns.category("kind", kind, sentences)
        columns.category("subtype kind", subtype, kind)
        columns.category("path", path)
        columns.category("path kind", path, kind)
        columns.category("path subtype", path, subtype)
        columns.category("path tag", path, table.tag[trigger], has_subject)
        columns.category("path lemma", path * (length >= 0) * (length < 4), table.lemma[trigger])
        columns.category("entity side", from_entity, after)
        columns.category("trigger side", from_trigger, has_subject, passive)
        columns.category("attachment", attachment, kind)
        columns.category("attachment subtype", attachment, subtype)
        columns.category("length", length, after)
        columns.category("distance", bucket(np.abs(words)), after, sentences)
        columns.category("rivals", rivals.clip(max=3), kind, after)
        columns.category("entity", table.lemma[entity])
        columns.category("tags", table.tag[trigger], table.tag[entity], after)
        columns.category("trigger dep", table.dep[trigger], table.pos[trigger], after)
        inside = (entities.starts[entity_rows] <= trigger) & (trigger < entities.ends[entity_rows])
        columns.number(
            inside,
            entity == trigger,
            sentences == 0,
            has_subject,
            passive,
            np.log1p(np.abs(words)) / 3,
            np.isin(entity, triggers.heads),
            table.governor[entity] == trigger,
            table.governor[trigger] == entity,
            table.governor[entity] == table.governor[trigger],
        )
        return columns.rows(pointers=[trigger, entity], vectors=table.vectors)
