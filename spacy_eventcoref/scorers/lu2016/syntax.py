"""What the tables read from the parse: phrases, modifiers, number, gender and animacy."""

from collections.abc import Iterable

from spacy.tokens import Token

from ..classic.features.trees import Trees

_CLAUSES = ("S", "SBAR", "SINV", "SQ", "SBARQ", "IP", "CP")
_NOT_MODIFIERS = ("det", "punct", "case", "cc", "conj", "appos", "dep")


def _table(**words: str) -> dict[str, str]:
    return {word: value for value, listed in words.items() for word in listed.split()}


_NUMBERS = _table(
    singular="i me my he him his she her it its this that 我 你 您 他 她 它 其",
    plural="we us our they them their these those 双方 大家 这些 那些",
)
_GENDERS = _table(
    masculine="he him his himself mr mr. sir man men boy father son brother husband king chairman "
    "spokesman 他 他们 先生 男子 男孩 父亲 儿子 丈夫 哥哥 弟弟",
    feminine="she her hers herself mrs mrs. ms ms. miss woman women girl mother daughter sister "
    "wife queen chairwoman spokeswoman 她 她们 女士 小姐 女子 女孩 母亲 女儿 妻子 姐姐 妹妹",
    neuter="it its itself 它 它们",
)
_SPEAKERS = ("i", "me", "my", "we", "us", "our", "you", "your", "我", "我们", "你", "你们", "您")


def phrase_type(trees: Trees, word: int) -> str:
    return trees.labels[_parent(trees, word)]


def phrase_structure(trees: Trees, word: int) -> str:
    """The rule that expands the word's parent."""
    return trees.expansion(_parent(trees, word))


def path_to_root(trees: Trees, word: int) -> str:
    return _path(trees, trees.lineage(word))


def path_to_clause(trees: Trees, word: int) -> str:
    nodes = trees.lineage(word)
    clauses = (n for n, node in enumerate(nodes) if trees.labels[node].split("-")[0] in _CLAUSES)
    return _path(trees, nodes[: next(clauses, len(nodes)) + 1])


def is_in_noun_phrase(trees: Trees, word: int) -> bool:
    return any(trees.labels[node].startswith("NP") for node in trees.lineage(word)[1:])


def tree_distance(trees: Trees, first: int, second: int) -> int:
    return len(set(trees.lineage(first)) ^ set(trees.lineage(second)))


def is_noun(token: Token) -> bool:
    return token.pos_ in ("NOUN", "PROPN")


def modifiers(head: Token) -> str:
    """The words that modify the head, in alphabetical order."""
    found = (x for x in head.children if x.dep_ not in _NOT_MODIFIERS and not x.is_space)
    return " ".join(sorted(child.lower_ for child in found))


def number(head: Token) -> str:
    """Singular, plural, or empty where the words do not tell."""
    if head.lower_ in _NUMBERS:
        return _NUMBERS[head.lower_]
    if head.text.endswith("们") or head.tag_ in ("NNS", "NNPS"):
        return "plural"
    if head.lang_ != "zh":
        return "singular" if is_noun(head) else ""
    for child in head.children:
        if child.dep_ == "nummod":
            return "singular" if child.text.rstrip("个名位家") in ("一", "1") else "plural"
    return "singular" if head.pos_ == "PROPN" else ""


def gender(head: Token, entity_type: str) -> str:
    """By a pronoun, title or kinship word. Empty for a person of unknown gender."""
    for word in (head, *head.lefts):
        if word.lower_ in _GENDERS and (word == head or word.pos_ != "PRON"):
            return _GENDERS[word.lower_]
    return "neuter" if entity_type and not _is_person(entity_type) else ""


def animacy(head: Token, entity_type: str) -> str:
    """Animate, inanimate, or empty where neither the words nor the entity type tell."""
    if head.lower_ in _SPEAKERS or _is_person(entity_type):
        return "animate"
    return {"": "", "neuter": "inanimate"}.get(gender(head, entity_type), "animate")


def _is_person(entity_type: str) -> bool:
    return entity_type.lower().startswith(("per", "participant"))


def _parent(trees: Trees, word: int) -> int:
    return word if trees.parents[word] < 0 else trees.parents[word]


def _path(trees: Trees, nodes: Iterable[int]) -> str:
    return "↑".join(trees.labels[node] for node in nodes)
