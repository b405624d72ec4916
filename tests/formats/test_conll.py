import pytest

from spacy_eventcoref import from_dict
from spacy_eventcoref.errors import InputError
from spacy_eventcoref.formats.conll import write_conll

from .reading import entities, ids, quoted, read, write

ENGLISH = """#begin document (bc/show/00/show_01); part 002
show 2 0 Ada    NNP   (TOP(S(NP*  -     -  - Host (PERSON* (ARG0* (4
show 2 1 Okoye  NNP   *)          -     -  - Host *)       *)     4)
show 2 2 sold   VBD   (VP*        sell  01 2 Host *        (V*)   -
show 2 3 her    PRP$  (NP(NP*)    -     -  - Host *        (ARG1* (7|(4)
show 2 4 farm   NN    *))         -     -  - Host *        *)     7)
show 2 5 /.     .     *))         -     -  - Host *        *      -

show 2 0 -LRB-  -LRB- (TOP(NP*    -     -  - Guest *       -
show 2 1 That   DT    *           -     -  - Guest *       (7)|(7)
show 2 2 )      -RRB- *))         -     -  - Guest *       -

#end document
"""


def document(*rows):
    return "\n".join(["#begin document (d); part 000", *rows, "#end document"])


def read_one(folder, text, **options):
    (doc,), reasons = read("conll2012", write(folder, {"a.conll": text}), **options)
    return doc, reasons


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_column_is_read(tmp_path, line_end):
    doc, _ = read_one(tmp_path, ENGLISH.replace("\n", line_end))
    meta = doc._.eventcoref.meta
    assert [sentence.text for sentence in doc.sents] == ["Ada Okoye sold her farm.", "(That)"]
    assert (doc[2].tag_, doc[2].lemma_) == ("VBD", "sell")
    assert [(name.text, name.label_) for name in doc.ents] == [("Ada Okoye", "PERSON")]
    assert (meta["id"], meta["genre"]) == ("bc/show/00/show_01#part2", "bc")
    assert meta["pretokenized"]
    assert meta["trees"] == [
        *[["TOP", 0, 6], ["S", 0, 6], ["NP", 0, 2], ["VP", 2, 5], ["NP", 3, 5], ["NP", 3, 4]],
        *[["TOP", 6, 9], ["NP", 6, 9]],
    ]
    arguments = [["ARG0", 0, 2], ["ARG1", 3, 5]]
    assert meta["predicates"] == [
        {"token": 2, "lemma": "sell", "frameset": "01", "sense": "2", "arguments": arguments}
    ]
    assert [(turn["speaker"], quoted(doc, turn)) for turn in meta["speakers"]][1] == (
        "Guest",
        "(That)",
    )


def test_coreference_is_the_last_column_and_a_repeated_span_counts_once(tmp_path):
    doc, reasons = read_one(tmp_path, ENGLISH)
    assert entities(doc) == [["Ada Okoye", "her"], ["her farm", "That"]]
    assert reasons == ["span repeated in a chain kept once"]


def test_every_column_survives_conll_and_jsonl(tmp_path):
    doc, _ = read_one(tmp_path, ENGLISH)
    written = write_conll(doc, "entity_coref")
    assert written.startswith("#begin document (bc/show/00/show_01); part 002\n")
    record = doc._.eventcoref.to_dict()
    assert {"tags", "lemmas", "names"} <= record.keys()
    assert read_one(tmp_path, written)[0]._.eventcoref.to_dict() == record
    assert from_dict(doc.vocab, record)._.eventcoref.to_dict() == record


def test_many_spans_repeated_across_chains_are_all_read(tmp_path):
    doc, _ = read_one(tmp_path, document(*[f"w{n} (1)|(2)" for n in range(12)]))
    assert [len(chain) for chain in entities(doc)] == [12, 12]


def test_arabic_words_are_split_and_their_parentheses_leave_the_tree_whole(tmp_path):
    text = document(
        "d 0 0 وصل#وصل_1#wSl#waSal+a PV+PVSUFF_SUBJ:3MS (TOP(S(VP* - - - - * -",
        "d 0 1 (#DEFAULT#(#( PUNC * - - - - * -",
        "d 0 2 الوزير#وزير#Alwzyr#Al+waziyr DET+NOUN (NP*))) - - - - * (1)",
        "d 0 3 ##DEFAULT#### PUNC *) - - - - * -",
    )
    doc, _ = read_one(tmp_path, text, lang="ar")
    assert [token.text for token in doc] == ["وصل", "(", "الوزير", "#"]
    assert (doc[2].lemma_, entities(doc)) == ("وزير", [["الوزير"]])
    assert doc._.eventcoref.meta["trees"][-1] == ["NP", 2, 3]
    assert read_one(tmp_path, document("C#x -"))[0][0].text == "C#x"


def test_chinese_words_have_no_spaces_between_them(tmp_path):
    text = document("d 0 0 王\u3000明 NR na (1)", "d 0 1 说 VV na -", "d 0 2 他 PN na (1)")
    doc, _ = read_one(tmp_path, text, lang="zh")
    assert (doc.text, entities(doc)) == ("王\u3000明说他", [["王\u3000明", "他"]])
    assert "trees" not in doc._.eventcoref.meta
    assert not doc.has_annotation("ENT_IOB")


def test_a_release_is_read_by_split_language_and_kind_of_annotation(tmp_path):
    names = [
        "train/data/english/a.v4_gold_conll",
        "development/data/english/b.v4_gold_conll",
        "development/data/english/b.v4_auto_conll",
        "development/data/chinese/c.v4_gold_conll",
    ]
    for name in names:
        write(tmp_path, {name: document("word -").replace("(d)", f"({name.rpartition('/')[2]})")})
    assert ids("conll2012", tmp_path, split="dev") == ["b.v4_gold_conll"]
    assert ids("conll2012", tmp_path, split="dev", automatic=True) == ["b.v4_auto_conll"]
    assert ids("conll2012", tmp_path, lang="zh") == ["c.v4_gold_conll"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("d 0 0 [WORD] NN (TOP*) -", "skeleton file"),
        ("d 0 0 word NN (TOP(NP*) -", r"line 2: '\(TOP' is never closed"),
        ("d 0 0 word NN *) -", "do not balance"),
    ],
)
def test_unusable_columns_are_named(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        read_one(tmp_path, document(row))
