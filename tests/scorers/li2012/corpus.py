"""A tiny corpus in the layout of CoNLL-2012, in its three languages.

A node is written `(LABEL=chain@name%role …)`, with any of the three marks.
"""

import re
from itertools import permutations

ENGLISH = """
(TOP (S (NP=1@PERSON%ARG0 (NNP {a})) (VP (VBD%V visited) (NP=2%ARG1 (DT the) (NN {b}))) (. .)))
(TOP (S (NP (NN Rain)) (VP (VBD fell) (PP (IN at) (NP (NN night)))) (. .)))
(TOP (S (NP=1 (PRP She)) (VP (VBD drew) (NP=2 (DT the) (NN {b}))
    (PP (IN for) (NP (PRP$=1 her) (NN class)))) (. .)))
"""
CHINESE = """
(TOP (IP (NP=1%ARG0 (NR {a})) (VP (VV%V 参观) (AS 了)
    (NP=2%ARG1 (DP (DT 这)) (NP (NN {b})))) (PU 。)))
(TOP (IP (NP (NN 天气)) (VP (ADVP (AD 很)) (VP (VA 冷))) (PU 。)))
(TOP (IP (NP=1 (PN 她)) (VP (VV 喜欢) (NP=2 (DP (DT 这)) (NP (NN {b})))) (PU 。)))
"""
ARABIC = """
(TOP (S (VP (PV+PVSUFF_SUBJ:3FS زارت#zAr#zArt#zAr+at) (NP=1 (NOUN_PROP {a}))
    (NP=2 (DET+NOUN+CASE_DEF_ACC {b}) (DET+ADJ القديم#qadiym#Alqdym#Al+qadiym)))
    (PUNC .#DEFAULT#.#.)))
(TOP (S (VP (PV+PVSUFF_SUBJ:3MS نزل#nazal#nzl#nazal+a)
    (NP (DET+NOUN+CASE_DEF_NOM المطر#maTar#AlmTr#Al+maTar+u))) (PUNC .#DEFAULT#.#.)))
(TOP (S (VP (PV+PVSUFF_SUBJ:3MS أعجب#>aEojab#>Ejb#>aEojab+a) (NP=1 (PVSUFF_DO:3FS ها#clitics#hA#hA))
    (NP=2 (DET+NOUN+CASE_DEF_NOM {b}))) (PUNC .#DEFAULT#.#.)))
"""
LANGUAGES = {
    "english": (ENGLISH, ["Mara", "Ines", "Yuki"], ["museum", "harbour", "castle"]),
    "chinese": (CHINESE, ["李梅", "王芳", "张丽"], ["博物馆", "港口", "城堡"]),
    "arabic": (
        ARABIC,
        ["ليلى#layolaY#lylY#layolaY", "مريم#maroyam#mrym#maroyam", "سلمى#salomaY#slmY#salomaY"],
        [
            "المتحف#matoHaf#AlmtHf#Al+matoHaf",
            "السوق#suwq#Alswq#Al+suwq",
            "القصر#qaSor#AlqSr#Al+qaSor",
        ],
    ),
}
_NODE = re.compile(r"\(([^\s=@%]+)(?:=(\d+))?(?:@(\w+))?(?:%(\w+))?(?: ([^\s()]+))?|\)")


def sentence_rows(tree, *, chains=True):
    """The columns from the word on."""
    words, spans, opened = [], [], []
    for piece in _NODE.finditer(tree):
        if piece[0] == ")":
            start, marks = opened.pop()
            spans.append((start, len(words) - 1, *marks))
            continue
        label, chain, name, role, word = piece.groups()
        opened.append((len(words), (None if word else label, name, role, chain)))
        if word:
            words.append((word, label))

    def stars(index, column):
        marked = [span for span in reversed(spans) if span[column]]
        opening = "".join(f"({span[column]}" for span in marked if span[0] == index)
        return opening + "*" + ")" * sum(span[1] == index for span in marked)

    for index, (word, tag) in enumerate(words):
        brackets = [
            "(" * (start == index) + chain + ")" * (end == index)
            for start, end, *_, chain in spans
            if chains and chain and index in (start, end)
        ]
        roles = [stars(index, 4)] if "%V" in tree else []
        sense = [word, "01", "1"] if roles == ["(V*)"] else ["-"] * 3
        middle = [stars(index, 2), *sense, "narrator", stars(index, 3), *roles]
        yield [word, tag, *middle, "|".join(brackets) or "-"]


def document(language, person, place, *, chains=True):
    template, people, places = LANGUAGES[language]
    name = f"nw/{language}_{person}{place}"
    lines = [f"#begin document ({name}); part 000"]
    for tree in re.split(
        r"\n(?=\(TOP)", template.format(a=people[person], b=places[place]).strip()
    ):
        rows = sentence_rows(tree, chains=chains)
        lines += ["   ".join([name, "0", str(i), *row]) for i, row in enumerate(rows)] + [""]
    return "\n".join([*lines, "#end document", ""])


def write_release(folder, languages=tuple(LANGUAGES)):
    """As in the shared task, the test input has no chains, and its key lies beside it."""
    splits = {"train": permutations(range(3), 2), "development": [(0, 0)], "test": [(1, 1), (2, 2)]}
    for split, stories in splits.items():
        for person, place in stories:
            for language in languages:
                home = folder / "data" / split / "data" / language / "annotations" / "nw"
                home.mkdir(parents=True, exist_ok=True)
                for kind in ("auto", "gold"):
                    chains = (split, kind) != ("test", "auto")
                    text = document(language, person, place, chains=chains)
                    (home / f"{person}{place}.v4_{kind}_conll").write_text(text, encoding="utf-8")
    return folder
