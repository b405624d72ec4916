"""Corpora as annotation tools write them, and downloads that hold more than one corpus."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_eventcoref import EventCorefError, from_dict
from spacy_eventcoref.cli import app
from spacy_eventcoref.doc.drafts import Draft
from spacy_eventcoref.formats import ReadReport, read_corpus
from spacy_eventcoref.formats.quotes import locate

pytestmark = pytest.mark.filterwarnings("ignore:.*has no events")

RAID = "Rebels attacked the depot and the mill. The raid killed a guard."
SPANS = "T1\tAttack 7 15\tattacked\nT2\tPlace 16 25\tthe depot\nT3\tPlace 30 38\tthe mill\n"


@pytest.fixture
def brat(tmp_path):
    def read(text, *annotations, **options):
        for number, lines in enumerate(annotations):
            (tmp_path / f"{number}.txt").write_bytes(text.encode())
            (tmp_path / f"{number}.ann").write_bytes(lines.encode())
        return read_corpus("brat", tmp_path, **{"report": ReadReport(), **options})

    return read


def mentions(*docs):
    return [m for doc in docs for event in doc._.eventcoref.events for m in event.mentions]


def entities(doc):
    return [(span.text, span.start_char) for span in doc.spans["entity_mentions"]]


@pytest.mark.parametrize(
    ("attribute", "negated"),
    [
        ("A1\tNegation E1", [True, False]),
        ("M1\tPolarity E1 Negative", [True, False]),
        ("A1\tPolarity E1 Positive", [False, None]),
        ("", [None, None]),
    ],
)
def test_the_absence_of_a_flag_is_false_in_the_whole_corpus(brat, attribute, negated):
    event = f"{SPANS}E1\tAttack:T1\n"
    assert [m.negated for m in mentions(*brat(RAID, event + attribute, event))] == negated


def test_the_same_holds_for_records_and_a_lone_realis_gets_a_warning(tmp_path):
    found = [{"text": "attacked", "negated": True, "realis": "other"}, {"text": "raid"}]
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": RAID, "events": [{"mentions": found}]}))
    with pytest.warns(UserWarning, match="none is 'actual'"):
        assert [m.negated for m in mentions(*read_corpus("jsonl", tmp_path))] == [True, False]


@pytest.mark.parametrize("count", range(1, 9))
@pytest.mark.parametrize("size", [2, 4])
def test_offsets_in_other_units_find_the_word_meant(brat, count, size):
    start = count * size + 6
    (doc,) = brat("🔥" * count + " Then he hit the guard.", f"T1\tPerson {start} {start + 2}\the")
    assert entities(doc) == [("he", count + 6)]


@pytest.mark.parametrize("quote", [{}, {"text": "attacked"}])
@pytest.mark.parametrize("count", [1, 2, 9, 20])
def test_a_record_with_a_browsers_offsets_is_refused_with_the_right_ones(english, count, quote):
    mention = {"start": 2 * count + 8, "end": 2 * count + 16, **quote}
    record = {"text": "🔥" * count + " Rebels attacked it.", "events": [{"mentions": [mention]}]}
    with pytest.raises(EventCorefError, match=rf"UTF-16.*write \[{count + 8}, {count + 16}\]"):
        from_dict(english.vocab, record)


@given(st.lists(st.sampled_from(["he", "the", "then", "hen", "🔥", "é"]), min_size=1), st.data())
def test_a_repair_never_lands_inside_a_word(words, data):
    text = " ".join(words)
    start = data.draw(st.integers(0, len(text)))
    draft = Draft("", text, {})
    found = locate(draft, text, (start, start + 2), "he", "")
    if found and [note for note in draft.notes if note.reason.startswith("offsets")]:
        padded = f" {text} "[found[0] : found[1] + 2]
        assert padded == " he "


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("rest", ["depot", "Navarre", "M23 camp", "#two\n\nT9 more"])
@pytest.mark.parametrize("is_quoted", [True, False])
def test_a_span_over_a_line_break_is_whole(brat, rest, line_end, is_quoted):
    words = f"Port\n{rest}".replace("\n", line_end)
    lines = f"T1\tPlace 4 {4 + len(words)}\t{words if is_quoted else 'Port'}{line_end}"
    (doc,) = brat(f"Hit {words} today.", lines + "T2\tThing 0 3\tHit")
    assert entities(doc) == [("Hit", 0), (words, 4)]


def test_a_whole_span_is_not_cut_to_a_shorter_quote(brat):
    with pytest.raises(EventCorefError, match="quotes 'the'"):
        brat(RAID, "T1\tPlace 16 25\tthe")


def test_plain_spans_can_be_triggers(brat, tmp_path):
    lines = f"{SPANS}T4\tRaid 44 48\traid\n*\tCoreference T1 T4\nA1\tNegation T4"
    with pytest.warns(UserWarning, match="--triggers, out of: Attack, Place, Raid"):
        brat(RAID, lines)
    (doc,) = brat(RAID, lines, triggers=["Attack", "Raid"])
    (event,) = doc._.eventcoref.events
    assert [(m.trigger.text, m.negated) for m in event.mentions] == [
        ("attacked", False),
        ("raid", True),
    ]
    call = ["convert", "brat", str(tmp_path), str(tmp_path / "a.spacy"), "--triggers"]
    assert "Use Attack, Place, Raid" in CliRunner().invoke(app, [*call, "attack"]).output
    assert "2 triggers" in CliRunner().invoke(app, [*call, "Attack,Raid"]).output


@pytest.mark.parametrize("line", ["T4\tPlace", "T4\tPlace \tthere", "T4\tPlace 5 5\t"])
def test_a_span_that_covers_nothing_is_reported_and_the_rest_is_read(brat, line):
    report = ReadReport()
    (doc,) = brat(RAID, f"{SPANS}{line}\nE1\tAttack:T1 Target:T2 Place:T4", report=report)
    assert [a.role for a in mentions(doc)[0].arguments] == ["Target"]
    assert any("T4, line 4" in line for line in report.lines())


@pytest.mark.parametrize(
    ("written", "roles"),
    [
        ("Target1 Target2", "Target Target"),
        ("Target Target2", "Target Target"),
        ("Arg1 Arg2", "Arg1 Arg2"),
        ("Party_1 Party_2", "Party_1 Party_2"),
        ("CO2 Target", "CO2 Target"),
    ],
)
def test_a_numbered_role_is_one_role(brat, written, roles):
    first, second = written.split()
    (doc,) = brat(RAID, f"{SPANS}E1\tAttack:T1 {first}:T2 {second}:T3")
    assert [a.role for a in mentions(doc)[0].arguments] == roles.split()


def conllu(*brackets):
    rows = (
        f"{node}\tw\t_\t_\t_\t_\t0\t_\t_\t{cell and 'Entity='}{cell or '_'}\n"
        for node, cell in brackets
    )
    return "# sent_id = 1\n" + "".join(rows)


TBF = "#BeginOfDocument d\nr\td\tE1\t0,2\tx\tA\tActual\nr\td\tE2\t3,5\tx\tA\tActual\n"
CHAINS = {
    "tbf": f"{TBF}@Coreference\tC1\tE1,E2\n#EndOfDocument\n",
    "conll": "#begin document (d); part 000\nx (1)\ny (1)\n#end document\n",
    "corefud": conllu((1, "(e1[1/2]-x-1)"), (2, ""), (3, "(e1[2/2]-x-1)"), (4, "(e1-x-1)")),
}


def score(tmp_path, key, response):
    for name, content in (("key", key), ("response", response)):
        (tmp_path / name).write_bytes(content.encode())
    call = ["score", str(tmp_path / "key"), str(tmp_path / "response"), "--json"]
    return json.loads(CliRunner().invoke(app, call).stdout)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("format", CHAINS)
def test_score_takes_each_format_with_any_line_ends(tmp_path, format, line_end):
    scores = score(tmp_path, CHAINS[format].replace("\n", line_end), CHAINS[format])
    assert (scores["format"], scores["muc"]["f"], scores["warnings"]) == (format, 1, [])


def test_corefud_mentions_match_by_their_words_whatever_the_empty_nodes(tmp_path):
    key = conllu((1, "(e1-x-1)"), (1.1, "(e1-x-1)"), (2, "(e1-x-1)"))
    muc = score(tmp_path, key, conllu((1, "(e7-x-1)"), (2, "(e7-x-1)")))["muc"]
    assert (muc["p"], muc["r"]) == (1, 0.5)
    filled = conllu((1, "(e1-x-1"), (2, ""), (3, "e1)"), (4, "(e1-x-1)"))
    assert score(tmp_path, CHAINS["corefud"], filled)["muc"]["f"] == 0


def ids(format, folder, split=None, **options):
    docs = read_corpus(format, folder, split=split, report=ReadReport(), **options)
    return [doc._.eventcoref.meta["id"] for doc in docs]


def test_the_whole_umr_repository_gives_the_same_documents(shared, tmp_path):
    usual = shared / "corpora" / "umr-chinese"
    shutil.copytree(usual, tmp_path / "chinese")
    for name in ("chinese_umr-0025", "chinese_umr-0049", "czech_umr-0001", "english_umr-0001"):
        (tmp_path / f"{name}.umr").write_text(f"Words: {name}\n")
    with pytest.warns(UserWarning, match="Passed over 4 files.*--all-documents"):
        assert ids("umr", tmp_path, "test") == ids("umr", usual, "test")
    assert len(ids("umr", tmp_path, all_documents=True)) == 35
    with pytest.warns(UserWarning, match="Passed over"):
        assert ids("umr", tmp_path, lang="en") == ["english_umr-0001"]


def test_the_whole_repository_of_gvc_gives_the_same_documents(shared, tmp_path):
    usual = shared / "corpora" / "gvc"
    shutil.copytree(usual / "val", tmp_path / "GVC-prep/output_data/val")
    for other in ("GVC-prep/output_data/train", "ECBplus-prep/output_data/val"):
        (tmp_path / other).mkdir(parents=True)
        (tmp_path / other / "dataset.conll").write_text(f"a/1/{other[0]}\t1\t0\tshot\t-\n")
        (tmp_path / other / "event_mentions.json").write_text("[]")
    with pytest.warns(UserWarning, match="Passed over 1 files"):
        assert ids("gvc", tmp_path, "test") == ids("gvc", usual, "test")
    assert set(ids("gvc", tmp_path, all_documents=True)) - set(ids("gvc", usual)) == {"G"}


@pytest.mark.parametrize(
    ("format", "all_genres"), [("gum", True), ("ontogum", False), ("ontogum", True)]
)
def test_reddit_posts_without_words_are_passed_over(tmp_path, format, all_genres):
    for name, word in (("GUM_news_a", "Run"), ("GUM_reddit_b", "___")):
        for path, content in {
            f"dep/{name}.conllu": f"1\t{word}\t_\t_\t_\t_\t0\t_\t_\t_\n",
            f"const/{name}.ptb": f"(ROOT (VB {word}))",
            f"coref/ontogum/{name}.conll": f"# begin document\n0\t{word}\t_\n# end document\n",
        }.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(content)
    with pytest.warns(UserWarning, match="Passed over"):
        assert ids(format, tmp_path, all_genres=all_genres) == ["GUM_news_a"]
