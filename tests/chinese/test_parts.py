"""What needs no Chinese model: its corpora, labels, names and vocabulary."""

import json

import pytest
import spacy
from spacy.tokens import Doc
from tokenizers import Tokenizer
from tokenizers.models import Unigram
from tokenizers.processors import TemplateProcessing

from spacy_eventcoref.doc.chinese_names import is_chinese_name, without_titles
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.formats import ReadReport, read_corpus
from spacy_eventcoref.incidents.spellings import spelling_of
from spacy_eventcoref.scorers.network.chinese import balanced
from spacy_eventcoref.training.network.pruning import pruned
from workflows.chinese_texts import chinese_texts
from workflows.english_labels import read_labels
from workflows.inline_labels import LabelError, stand_off, unmarked
from workflows.news_texts import text_sha1
from workflows.overlap import HeldOut

VOCAB = spacy.blank("zh").vocab


def doc_of(words, **columns):
    return Doc(VOCAB, words=words, spaces=[False] * len(words), **columns)


@pytest.mark.parametrize(
    ("tagged", "is_person", "expected"),
    [
        ("船长/NOUN 罗文海/PROPN", True, True),
        ("司机/NOUN 李某/NOUN", True, True),
        ("安东·雷瓦尔/PROPN 的/PART 律师/NOUN", True, False),
        ("美国/PROPN 总统/NOUN", True, False),
        ("一/NUM 名/NUM 女士/NOUN", True, False),
        ("罗文海/PROPN 和/CCONJ 周敏/PROPN", True, False),
        ("青屿/PROPN 警方/NOUN", False, True),
        ("远帆/NOUN 科技/NOUN", False, True),
        ("一/NUM 所/NUM 学校/NOUN “/PUNCT 云谷/NOUN ”/PUNCT", False, True),
        ("该/DET 集团/NOUN", False, False),
        ("一/NUM 家/NUM 德国/PROPN 银行/NOUN", False, False),
    ],
)
def test_names(tagged, is_person, expected):
    words, tags = zip(*(word.split("/") for word in tagged.split()), strict=True)
    assert is_chinese_name(doc_of([*words], pos=[*tags])[:], is_person) == expected


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("貨船船長羅文海", "羅文海"),
        ("28岁的司机李某", "李某"),
        ("市长周长安", "周长安"),
        ("周长安先生", "周长安先生"),
        ("总理安东尼奥·雷瓦尔", "安东尼奥·雷瓦尔"),
    ],
)
def test_a_name_without_its_titles(mention, name):
    assert without_titles(mention) == name


@pytest.mark.parametrize(
    ("short", "long", "expected"),
    [
        ("罗文海", "貨船船長羅文海", True),
        ("芦山", "雅安市芦山县", True),
        ("一艘渡轮", "青嶼渡輪", True),
        ("苏丹", "南苏丹", False),
        ("总统", "副总统", False),
        ("王海", "王文海", False),
    ],
)
def test_spellings_across_articles(short, long, expected):
    assert spelling_of(short).fits(spelling_of(long)) == expected


@pytest.mark.parametrize(
    ("words", "span", "expected"),
    [
        ("本日 （ 27日 ） 他", (0, 2, 3), "本日（27日）"),
        ("（ 记者 甲 ） 记者", (1, 4, 5), "记者"),
        ("“ 学校 ” 说", (1, 1, 3), "学校"),
        ("名为 《 青屿 日报 的", (0, 3, 4), "青屿日报"),
        ("影片 《 渡 》", (0, 2, 4), "影片《渡》"),
    ],
)
def test_no_phrase_keeps_half_a_pair_of_brackets(words, span, expected):
    doc = doc_of(words.split())
    assert doc[slice(*balanced(doc, *span))].text == expected


def test_a_pruned_tokenizer_cuts_what_it_saw_as_before():
    pieces = ["<s>", "</s>", "<unk>", "hello", "мир", "地震", "地", "震", "經濟", "经济", "海啸"]
    whole = Tokenizer(Unigram([(x, -float(n)) for n, x in enumerate(pieces)], unk_id=2))
    whole.add_special_tokens(pieces[:3])
    whole.post_processor = TemplateProcessing("<s> $A </s>", None, [("<s>", 0), ("</s>", 1)])
    saved, kept = pruned(whole.to_str().encode(), {3, 10}, 8)
    assert [pieces[number] for number in kept] == [*pieces[:4], "地震", "地", "震", "海啸"]
    ids = Tokenizer.from_buffer(saved).encode("hello地震海啸").ids
    assert [kept[number] for number in ids] == whole.encode("hello地震海啸").ids


def test_a_chinese_filler_is_the_mention_that_ends_so():
    inline = "{{青屿|pla}警方|org}昨天<逮捕|Arrest-Jail Agent-警方 Person+文海>了{船长罗文海|per}。"
    text = unmarked(inline)
    (event,) = stand_off("x", text, inline)["events"]
    assert [text[start:end] for _, start, end in event["arguments"]] == ["青屿警方", "船长罗文海"]
    with pytest.raises(LabelError, match=r"no \+船长"):
        stand_off("x", text, inline.replace("+文海", "+船长"))


def test_a_held_out_sentence_is_noticed_in_the_other_script():
    held_out = HeldOut(["一艘渡轮在青屿港附近海域与一艘货船相撞，造成9名乘客遇难。"])
    assert "昨天，一艘渡輪在青嶼港附近海域與一艘貨船相撞,造成９名乘客遇難。" in held_out
    assert "一艘渡轮昨天驶离青屿港，船上有9名乘客和两名船员。" not in held_out


def test_fewfc(tmp_path):
    def line(text, word, start):
        mentions = [
            {"word": "远帆", "span": [0, 2], "role": "sub-org"},
            {"word": word, "span": [start, start + 2], "role": "trigger"},
        ]
        events = [{"type": "收购", "mentions": mentions}] * 2
        return json.dumps({"id": text, "content": text, "events": events}, ensure_ascii=False)

    tested, kept = line("远帆收购澄光。", "收购", 2), line("远帆拟收购明川。", "收购", 3)
    (tmp_path / "test_trans.json").write_text(tested, encoding="utf-8")
    training = "\n".join([tested, kept, line("远帆已收购华岳。", "收购", 2)])
    (tmp_path / "train_base.json").write_text(training, encoding="utf-8")
    report = ReadReport()
    first, second = read_corpus(
        "fewfc", tmp_path, split="train", skip_misaligned=True, report=report
    )
    gold = read_annotation(first)
    assert [first[x.start : x.end].text for x in gold.triggers + gold.arguments] == ["收购", "远帆"]
    assert not read_annotation(second).triggers
    assert "span has other words" in "".join(report.lines())
    (doc,) = read_corpus("fewfc", tmp_path, split="test")
    assert (doc.text, read_meta(doc)["genre"]) == ("远帆收购澄光。", "trans")


def test_the_labels_fit_their_texts(shared):
    texts = chinese_texts(lambda name: shared / "corpora" / name)
    labels = read_labels("zh/news") | read_labels("zh/sentences") | read_labels("zh/written")
    assert len(labels) > 1000
    for name, record in labels.items():
        assert text_sha1(record.get("text") or texts[name]) == record["text_sha1"]
