"""Inputs that could be taken for something else: each is read rightly, or gets a message."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_eventcoref.annotate.input_csv import read_csv
from spacy_eventcoref.annotate.input_records import FieldNames
from spacy_eventcoref.annotate.pages import html_text, markdown_text

ONE, TWO = "Rebels attacked Homs on Monday.", "Police arrested two men."
LINES = "".join(json.dumps({"text": text}) + "\n" for text in (ONE, TWO))


@pytest.fixture
def read(annotate):
    def run(name, content, *options):
        data = content if isinstance(content, bytes) else content.encode()
        if name != "-":
            Path(name).write_bytes(data)
        finished = annotate(name, "--format", "jsonl", *options, stdin=data)
        finished.texts = [record["text"] for record in finished.records]
        return finished

    return run


@pytest.mark.parametrize(
    "content",
    [
        f"key,type,body\n1,text,{ONE}\n2,text,{TWO}\n3,video,A bomb exploded.\n",
        f"key;type;body\n\na;video;{ONE}\n\nb;Text;{TWO}\n",
        "key\ttype\tbody\na\ttext\tRebels attack\nb\ttext\tTwo held\n",
        f'key,type,body\n1,video,"{ONE}\nwords, text, pictures\n{TWO}"\n',
        f"News of the week\nkey,type,body\n1,text,{ONE}\n",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_row_that_holds_the_word_text_is_no_header(read, name, content):
    if name == "a.txt":
        content = content.removeprefix("News of the week\n")
    finished = read(name, content)
    assert finished.code == 1 and not finished.texts
    assert "only ['key', 'type', 'body']" in finished.err and "--text-field" in finished.err
    assert read("a.csv", content, "--text-field", "body").code == 0


def test_a_table_without_a_header_is_refused(read):
    assert read("a.csv", f"1,text,{ONE}\n2,text,{TWO}\n").code == 1


@pytest.mark.parametrize("title", ["Monday, 3 May\n", "Source,Wire\n\n", "News,\n", "Day,3\n"])
def test_a_title_as_wide_as_the_header_is_still_a_title(read, title):
    assert read("a.csv", f"{title}id,text\n1,{ONE}\n").texts == [ONE]


@pytest.mark.parametrize(("delimiter", "last"), [("\t", 'over"'), ("\t", "over"), (",", 'over"')])
def test_an_unpaired_quote_swallows_no_rows(read, delimiter, last):
    texts = [f'"{ONE}', TWO, f"He said it was {last}", "She resigned."]
    rows = [("id", "text"), *enumerate(texts, start=1)]
    finished = read("a.tsv", "".join(f"{a}{delimiter}{b}\n" for a, b in rows))
    assert (finished.texts, finished.ids) == (texts, list("1234"))
    assert "line 2 has an unpaired quotation mark" in finished.err


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.lists(st.sampled_from(["Homs", ", ", ",\n", '"', "\n", "\n\t", " 1,000 ", "\n1,000 "]))
        .map("".join)
        .map(lambda text: f"It {text}."),
        min_size=1,
    ),
    st.sampled_from(",;\t"),
)
def test_prose_in_a_rightly_quoted_cell_stays_whole(texts, delimiter):
    table = io.StringIO(newline="")
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    table.seek(0)
    assert [document.text for document in read_csv(table, "", FieldNames())] == texts


@pytest.mark.parametrize("name", ["a.txt", "a", "-"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\n\n" + json.dumps([{"text": ONE}, {"text": TWO}], indent=1),
        f"id\ttext\r\n1\t{ONE}\r\n2\t{TWO}\r\n".encode("utf-16"),
        f"id,text\r1,{ONE}\r2,{TWO}\r",
        f"sep=;\nid;text\n1;{ONE}\n2;{TWO}\n",
        f"News of the week\n\nid,text\n1,{ONE}\n2,{TWO}\n",
        f"# exported\n{LINES}",
        f"```json\n{LINES}```\n",
    ],
)
def test_records_are_not_read_as_one_text(read, name, content):
    finished = read(name, content)
    assert finished.texts == [ONE, TWO]
    assert ("--input-format text" in finished.err) == (name == "a.txt")
    assert len(read(name, content, "--input-format", "text").texts) == 1


@pytest.mark.parametrize("name", ["a.txt", "-"])
@pytest.mark.parametrize(
    "prose",
    [
        f"The image, text, and sound were lost.\n{ONE}\n",
        f"Video, text, audio\n{ONE}\n",
        f"Homs, Syria\nOn Monday, {ONE}\n",
        f"Text\n{ONE}\n",
        f"They read out the\ntext,\nand left. {ONE}\n",
        f"\t{ONE}\n\t{TWO}\n",
        f"[Update] {ONE}\n",
        f"# Homs\n\n{ONE}\n",
        f"World|Syria\n{ONE}\n",
    ],
)
def test_prose_is_not_read_as_records(read, name, prose):
    finished = read(name, prose)
    assert (finished.texts, finished.err) == ([prose], "")


def test_blank_lines_may_precede_a_json_list(read):
    assert read("a.json", f'\n \n[\n{{"text": "{ONE}"}}\n]').texts == [ONE]
    assert "line 4" in read("a.json", '\n\n[\n{"text": }\n]').err


def test_a_dotted_name_reaches_a_nested_field(read):
    record = json.dumps({"about": {"key": 7}, "article": {"text": ONE, "by": "Éva"}, "a.b": TWO})
    assert "'article.text'" in read("a.jsonl", record).err
    options = ["--text-field", "article.text", "--id-field", "about.key"]
    (found,) = read("a.jsonl", record, *options).records
    assert (found["id"], found["text"], found["article"]) == (7, ONE, {"by": "Éva"})
    assert read("a.jsonl", record, "--text-field", "a.b").texts == [TWO]
    assert read("a.jsonl", record, "--text-field", "article.text.more").code == 1


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.csv", "a.jsonl"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Lech Wałęsa resigned in Gdańsk.", "iso-8859-2"),
        ("José didn’t attack “Homs”.", "mac-roman"),
    ],
)
def test_a_guessed_encoding_is_named_once(read, name, text, encoding):
    forms = {"a.csv": f"text\n{text}\n{text}\n", "a.jsonl": f'{{"text": "{text}"}}\n' * 2}
    data = forms.get(name, text).encode(encoding)
    finished = read(name, data)
    assert finished.err.count("--encoding") == 1
    assert "read as Windows-1252" in finished.err
    named = read(name, data, "--encoding", encoding)
    assert named.texts[0] == text and "--encoding" not in named.err


def test_another_language_gets_one_warning(read):
    texts = [
        ONE,
        "地震发生后，24名救援人员赶赴现场。",
        "Les rebelles ont attaqué la ville lundi soir.",
    ]
    for start in (0, 2):
        finished = read("a.jsonl", "".join(json.dumps({"text": x}) + "\n" for x in texts[start:]))
        (warning,) = finished.err.splitlines()
        assert finished.code == 0 and f"line {1 if start else 2}:" in warning
        assert "does not look like English" in warning and "--model" in warning


def test_tags_inside_a_record_get_a_warning(read):
    assert "holds tags" in read("a.jsonl", json.dumps({"text": f"<p>{ONE}</p>"})).err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(
            (
                name,
                "<!DOCTYPE html><title>Kill</title><h1>Hit</h1><p><b>Rebels</b> <a>attacked</a>.",
            )
            for name in ("a.html", "a.HTM", "a.txt", "-")
        ),
        ("a.md", "---\nby: killed\n---\n# Hit\n**Rebels** [attacked](/killed)."),
    ],
)
def test_a_page_gives_the_events_of_its_visible_text(read, name, content):
    (record,) = read(name, content).records
    assert record["text"] == "Hit\n\nRebels attacked."
    ((mention,),) = (event["mentions"] for event in record["events"])
    assert (mention["start"], mention["arguments"][0]["text"]) == (12, "Rebels")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<b>Re</b>bels\n   &amp; <i>police</i>&#x2019;s", "Rebels & police’s"),
        ("a<script>b</script><style>c</style><!-- d --><noscript>e</noscript>", "a"),
        ('a<p hidden>b<script>c</script></p><i style="DISPLAY: none"><b hidden>d</b></i>', "a"),
        ('<body style="display:none">a<i style>b</i>', "ab"),
        ("a<br>b<br><br>c<ul><li>d<li>e</ul>f", "a\nb\n\nc\n\nd\n\ne\n\nf"),
        ("<table><tr><td>a<td>b</table>", "a\n\nb"),
        ("<pre>a\n<b>b</b>\n\nc &lt;d&gt;</pre>", "a\nb\n\nc <d>"),
        ("<html><body>a</body></html><p>b", "a\n\nb"),
        ("<div>" * 2000 + "a", "a"),
        ("<frameset></frameset>", ""),
    ],
)
def test_visible_text(source, text):
    assert html_text(source) == text


def test_markdown_keeps_its_words():
    source = "> a *b*\n> c\n\n- ![x](y.png) d\n\n|e|f|\n|-|-|\n|1 < 2|`g`|\n\n[h]: /i"
    assert markdown_text(source).split("\n\n") == ["a b c", "d", "e", "f", "1 < 2", "g"]
