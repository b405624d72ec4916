"""The shipped Chinese model, as a user meets it."""

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from opencc import OpenCC

import spacy_eventcoref
from spacy_eventcoref import loading
from spacy_eventcoref.errors import InputError, ModelError
from spacy_eventcoref.pipeline.language import doubt_about_language
from spacy_eventcoref.viewer.text import describe
from tests.pipeline.test_english import assert_consistent, record

WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def facts(doc, word):
    (event,) = [e for e in doc._.eventcoref.events if word in [m.trigger.text for m in e.mentions]]
    return event.subtype, {argument.role: argument for argument in event.arguments}


def outline(doc):
    """All that is found, by the places of characters other than white space."""

    def place(span):
        return [len("".join(doc.text[:at].split())) for at in (span.start_char, span.end_char)]

    return [
        (
            event.subtype,
            [place(mention.trigger) for mention in event.mentions],
            [(x.role, place(x.span), x.score, x.value) for x in event.arguments],
        )
        for event in doc._.eventcoref.events
    ]


def test_reads_a_news_story(chinese, articles):
    doc = chinese(articles["ferry-1"])
    assert_consistent(doc)
    subtype, roles = facts(doc, "受伤")
    assert (subtype, roles["Victim"].value) == (
        "Life.Injure",
        {"count": 30, "qualifier": "at least"},
    )
    subtype, roles = facts(doc, "相撞")
    assert (subtype, roles["Time"].value) == ("Disaster.Accident", {"date": "2024-07-02"})
    _, roles = facts(chinese(articles["takeover"]), "收购")
    assert roles["Money"].value == {"amount": 88_000_000, "currency": "CNY"}


def test_a_dropped_subject_is_found_in_an_earlier_clause(chinese, articles):
    subtype, roles = facts(chinese(articles["ferry-1"]), "抓获")
    assert subtype == "Justice.Arrest-Jail"
    assert roles["Person"].span.text.endswith("罗文海")
    assert roles["Time"].value == {"date": "2024-07-02"}


def test_both_languages_have_the_same_labels(chinese, english):
    ours, theirs = (nlp.get_pipe("event_arguments").scorer for nlp in (chinese, english))
    assert (ours.labels, ours.subtype_roles) == (theirs.labels, theirs.subtype_roles)


@pytest.mark.parametrize(
    "respell",
    [
        OpenCC("s2t").convert,
        lambda text: text.translate(WIDE),
        lambda text: text.replace("，", ",").replace("：", ":"),
        lambda text: text.replace("月", " 月 ").replace("。", "。 ").replace("\n", "\r\n"),
    ],
    ids=["traditional", "wide digits", "narrow punctuation", "spaces"],
)
def test_spelling_changes_no_result(chinese, articles, respell):
    text = articles["ferry-1"]
    doc = chinese(respell(text))
    assert doc.text == respell(text) != text
    assert outline(doc) == outline(chinese(text))


def test_sentences_end_at_stops_and_nowhere_else(chinese):
    sentences = [
        "他昨天到了青屿，见了市长，今天回到省城。",
        "她问：“船还在吗？”",
        "“还在！”船长回答。",
        '他说："好。"',
        "大家都走了。",
    ]
    assert [sentence.text for sentence in chinese("".join(sentences)).sents] == sentences


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("槽罐车侧翻液氨泄漏", {"侧翻", "泄漏"}),
        ("这是一起事故", {"这", "事故"}),
        ("渡轮撞上码头致9死3伤", {"9", "死", "3", "伤"}),
        ("10:30有1,200人买入3.5%的A股", {"10:30", "1,200", "3.5%", "A股"}),
    ],
)
def test_the_segmenter_keeps_triggers_and_numbers_whole(chinese, text, words):
    assert words <= {token.text for token in chinese.make_doc(text)}


@pytest.mark.parametrize("text", ["", " ", "\n\n", "好", "😀 🎉", "\x00", "（“", "。。。"])
def test_texts_without_events(chinese, text):
    doc = chinese(text)
    assert (doc.text, doc._.eventcoref.events) == (text, [])


PIECES = [
    *"他她其被，。“”（）\n \u3000７𠮷",
    "警方",
    "逮捕了",
    "襲擊",
    "造成3人死亡",
    "王某",
    "A1",
    "\r\n",
]


@pytest.mark.filterwarnings("ignore:The text does not look like")
@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_gives_a_consistent_result(chinese, text):
    doc = chinese(text)
    assert doc.text == text
    assert_consistent(doc)
    assert record(spacy_eventcoref.from_dict(chinese.vocab, record(doc))) == record(doc)


def test_a_record_shows_the_same_under_any_vocabulary(chinese, articles):
    doc = chinese(articles["ferry-1"])
    restored = spacy_eventcoref.from_dict(spacy.blank("en").vocab, record(doc))
    assert restored._.eventcoref.table() == doc._.eventcoref.table()
    assert restored._.eventcoref.resolved_text() == doc._.eventcoref.resolved_text()


def test_resolved_text_names_pronouns_outside_quotations(chinese):
    text = "市长何静宜昨天来到医院。她说：“我很难过。”随后，她会见了伤者家属。"
    assert chinese(text)._.eventcoref.resolved_text() == text.replace("她", "何静宜")


def test_link_joins_reports_in_both_scripts(chinese, english, articles, story):
    docs = [*chinese.pipe(articles.values()), english(story)]
    for doc, name in zip(docs, [*articles, "story"], strict=True):
        doc._.eventcoref.meta["id"] = name
    incidents = spacy_eventcoref.link(docs)
    for subtype in ("Disaster.Accident", "Life.Die", "Justice.Arrest-Jail"):
        first = next(incident for incident in incidents if incident.subtype == subtype)
        assert sorted(first.documents) == ["ferry-1", "ferry-2", "ferry-3"]
    assert [x.text[-3:] for x in first.arguments if x.role == "Person"] in (["罗文海"], ["羅文海"])
    alone = {"takeover", "story"}
    assert all(len(x.documents) == 1 for x in incidents if alone & {*x.documents})


def test_the_component_takes_the_hosts_language(chinese, articles):
    host = spacy.blank("zh")
    component = host.add_pipe("eventcoref")
    doc, own = host(articles["ferry-1"]), chinese(articles["ferry-1"])
    assert component.nlp.lang == "zh"
    assert len(doc) == len(host.make_doc(doc.text))
    assert outline(doc) == outline(own)
    assert doc._.eventcoref.resolved_text() == own._.eventcoref.resolved_text()


def test_the_viewers_show_chinese(chinese, articles):
    doc = chinese(articles["ferry-3"])
    page = spacy_eventcoref.render(doc)
    assert 'lang="zh"' in page
    assert "羅文海" in page
    widths = [sum(1 + (not x.isascii()) for x in line) for line in describe(doc).splitlines()]
    assert 60 < max(widths) <= 110


def test_a_taught_pipeline_finds_the_new_type_after_saving(chinese, tmp_path):
    firms = ["远帆科技", "澄光软件", "青屿港务", "华岳建工", "明川电气", "东澜环保"]
    sentences = [
        "{}中标省城地铁信号项目。",
        "{}昨日公告称，公司中标污水处理工程。",
        "{}董事长会见了客人。",
    ]
    examples = []
    for firm, sentence in ((firm, sentence) for firm in firms for sentence in sentences):
        arguments = [{"role": "Winner", "text": "公司" if "公司" in sentence else firm}]
        events = [{"subtype": "Bid", "mentions": [{"text": "中标", "arguments": arguments}]}]
        examples.append({"text": sentence.format(firm), "events": events * ("中标" in sentence)})
    spacy_eventcoref.teach(chinese, examples).to_disk(tmp_path)
    doc = spacy_eventcoref.load(tmp_path)(
        "南嶺集團昨天宣佈，公司中標機場擴建工程。警方逮捕了一名男子。"
    )
    subtype, roles = facts(doc, "中標")
    assert (subtype, roles["Winner"].words.text) == ("Bid", "公司")
    assert facts(doc, "逮捕")[0] == "Justice.Arrest-Jail"


def test_the_english_model_points_to_the_chinese_one(chinese, english, articles, story):
    assert 'load("zh")' in doubt_about_language(english.make_doc(articles["ferry-1"]))
    assert 'load("en")' in doubt_about_language(chinese.make_doc(story))
    assert not any(doubt_about_language(chinese.make_doc(text)) for text in articles.values())
    example = {"text": "公司中标。", "events": [{"subtype": "Bid", "mentions": [{"text": "中标"}]}]}
    with pytest.raises(InputError, match="--model zh"):
        spacy_eventcoref.teach(english, [example])


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match=r"spacy-eventcoref\[zh\]"):
        spacy_eventcoref.load("zh")


def test_the_weights_stay_under_30_megabytes():
    files = [*(loading.SHIPPED / "zh").rglob("*"), *loading.SHIPPED.glob("*/*zh.*")]
    assert 20e6 < sum(path.stat().st_size for path in files if path.is_file()) < 30e6
