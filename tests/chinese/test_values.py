"""Chinese dates and amounts, on Docs with one token for each character."""

import datetime as dt

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.chinese import standard
from spacy_eventcoref.doc.layers import Mention
from spacy_eventcoref.doc.valuing import value_of
from spacy_eventcoref.values.dates import read_date
from spacy_eventcoref.values.fillers import in_words
from spacy_eventcoref.values.quantities import read_quantity
from spacy_eventcoref.values.spellings import dateline, read_moment

NLP = spacy.blank("zh")


def value(role, marked, realis="actual", date="2019-07-03"):
    """The filler stands in brackets, and the last character is the trigger."""
    before, rest = marked.split("[")
    words, after = rest.split("]")
    doc = NLP(f"{before}{words}{after}走")
    doc._.eventcoref.meta["date"] = date
    span = doc.char_span(len(before), len(before + words))
    trigger = Mention("t", len(doc) - 1, len(doc), "Other", realis=realis)
    return in_words(value_of(role, span, trigger) or {})


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[昨天]", "2019-07-02"),
        ("[前天晚上]", "2019-07-01"),
        ("[7月2日]", "2019-07-02"),
        ("[７月２日上午１０時３０分許]", "2019-07-02"),
        ("[7 月 2 日]", "2019-07-02"),
        ("[二〇一八年十二月三十一日]", "2018-12-31"),
        ("[民國108年7月2日]", "2019-07-02"),
        ("[当地时间30日凌晨]", "2019-06-30"),
        ("[今（3）日]", "2019-07-03"),
        ("[本日]", "2019-07-03"),
        ("[上周五]", "2019-06-28"),
        ("[週一]", "2019-07-01"),
        ("[上月12日]", "2019-06-12"),
        ("[去年5月]", "2018-05"),
        ("[2018年底]", "2018"),
        ("[3天前]", "2019-06-30"),
        ("[7月2日10时左右]", "2019-07-02"),
        ("截至[7月2日]", "until 2019-07-02"),
        ("自[2011年]以来，", "since 2011"),
        ("[2011年以来]", "since 2011"),
        ("[6月30日前]", "before 2019-06-30"),
        ("[当晚]", ""),
        ("[日前]", ""),
        ("[同年5月]", ""),
        ("[农历六月初二]", ""),
        ("[2月30日]", ""),
        ("[30年]", ""),
        ("[6月2日至5日]", ""),
        ("[6月2日]至5日", ""),
        ("6月28日至[30日]", ""),
        ("每[周一]", ""),
        ("2013年4月出了事，[5月2日]", ""),
        ("4月出了事，[28日]", ""),
    ],
)
def test_dates_of_past_events(marked, expected):
    assert value("Time", marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("他将于[周一]", "2019-07-08"),
        ("他[15日]将", "2019-07-15"),
        ("他原定将于[周一]", ""),
        ("他可能[周一]", ""),
    ],
)
def test_a_plan_needs_a_word_for_it(marked, expected):
    assert value("Time", marked, realis="other") == expected


def test_a_relative_date_needs_the_day_of_writing():
    assert value("Time", "[昨天]", date=None) == ""
    assert value("Time", "[2019年7月2日]", date=None) == "2019-07-02"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[三十余人]", "at least 30"),
        ("[三十餘人]", "at least 30"),
        ("[１,２００名乘客]", "1200"),
        ("[两人]", "2"),
        ("[9]", "9"),
        ("至少造成[9人]", "at least 9"),
        ("[近千人]", "about 1000"),
        ("[纽约3名警察]", "3"),
        ("[张三、李四等5人]", "5"),
        ("[8800万元]", "88000000 CNY"),
        ("[８８００萬元]", "88000000 CNY"),
        ("[30多万元]", "at least 300000 CNY"),
        ("[约1.2万亿美元]", "about 1200000000000 USD"),
        ("[一点五亿欧元的贷款]", "150000000 EUR"),
        ("[新台幣300萬元]", "3000000 TWD"),
        ("[5000元港币]", "5000 HKD"),
        ("台北地院判罰[300萬元]", ""),
        ("[一名男子]", ""),
        ("[十几人]", ""),
        ("[数十人]", ""),
        ("[三四个人]", ""),
        ("[20至30人]", ""),
        ("[2名男子和1名女子]", ""),
        ("[3名工人的家属]", ""),
        ("[28岁的司机]", ""),
        ("[每股5元]", ""),
        ("[2000万股]", ""),
        ("[3个月]", ""),
        ("[波音737]", ""),
        ("[十堰市民]", ""),
    ],
)
def test_counts_and_amounts(marked, expected):
    assert value("Victim", marked) == expected


@given(st.integers(2, 10**9))
def test_a_number_reads_the_same_in_words(number):
    from cn2an import an2cn

    assert (
        value("Victim", f"[{an2cn(number)}人]") == value("Victim", f"[{number}人]") == f"{number}"
    )


@given(st.text("〇一二两十百万亿点.,09２年月日号周上前多余元人第至（）", max_size=9))
def test_no_phrase_breaks_a_reader(phrase):
    date, quantity = read_date(f"{phrase}日"), read_quantity(f"{phrase}人")
    assert date is None or date.day is None or 1 <= date.day <= 31
    assert quantity is None or quantity.number > 0


@given(st.text())
def test_the_standard_spelling_moves_no_offset(text):
    assert len(standard(text)) == len(text)


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("【2020年8月31日讯】", dt.date(2020, 8, 31)),
        ("【２０２０年８月３１日訊】", dt.date(2020, 8, 31)),
        ("2020年08月31日 10:30 来源：晚报", dt.date(2020, 8, 31)),
        ("发布时间：2020-08-31", dt.date(2020, 8, 31)),
        ("新华社北京2020年8月31日电 记者获悉，", dt.date(2020, 8, 31)),
        ("新华社北京8月31日电 记者获悉，", None),
        ("2020年8月31日，港口发生事故。", None),
    ],
)
def test_datelines(line, day):
    found = dateline(f"标题\n{line}\n正文。")
    assert (found and found.date()) == day


def test_a_date_field_in_chinese():
    assert read_moment("2019年07月02日 10:30") == dt.datetime(2019, 7, 2, 10, 30)
    with pytest.raises(ValueError):
        read_moment("7月2日")
