import json

import pytest
from typer.testing import CliRunner

from spacy_eventcoref.cli import app


def conll(*cells, header="(story); part 000"):
    rows = "".join(f"story\t0\t{i}\tword\t{cell}\n" for i, cell in enumerate(cells))
    return f"#begin document {header}\n{rows}\n#end document\n"


def tbf(*mentions, chain=None, name="story"):
    lines = [
        f"run\t{name}\tE{i}\t{span}\tword\t{subtype}\tActual"
        for i, (span, subtype) in enumerate(mentions, start=1)
    ]
    lines += [f"@Coreference\tC1\t{chain}"] if chain else []
    return "\n".join([f"#BeginOfDocument {name}", *lines, "#EndOfDocument\n"])


@pytest.fixture
def run(tmp_path):
    def run(key, response, *options, encoding="utf-8"):
        (tmp_path / "key").write_text(key, encoding="utf-8")
        (tmp_path / "response").write_text(response, encoding=encoding)
        paths = [str(tmp_path / "key"), str(tmp_path / "response")]
        return CliRunner().invoke(app, ["score", *paths, *options])

    return run


def test_the_table_shows_percentages(run):
    result = run(conll("(0)", "(0)", "(0)"), conll("(0)", "(0)", "(1)"))
    assert ["MUC", "100.00", "50.00", "66.67"] in map(str.split, result.stdout.splitlines())
    assert result.stderr == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_score_the_same(run, encoding):
    text = conll("(0", "0)", "(0)")
    result = run(text, text.replace("\n", "\r\n").replace("\t", "  "), "--json", encoding=encoding)
    assert json.loads(result.stdout)["conll"] == 1


def test_a_wrong_subtype_breaks_a_chain_unless_spans_alone_align(run):
    key = tbf(("0,4", "Life_Die"), ("9,13", "Life_Die"), chain="E1,E2")
    response = tbf(("0,4", "life.die"), ("9,13", "Life_Injure"), chain="E1,E2")
    scores = json.loads(run(key, response, "--json").stdout)
    assert (scores["muc"]["f"], scores["nuggets"]["type"]["micro"]["f"]) == (0, 0.5)
    assert json.loads(run(key, response, "--json", "--align", "span").stdout)["muc"]["f"] == 1
    assert "type+realis" in run(key, response).stdout


def test_bare_token_numbers_can_be_named_as_such(run):
    key, response = tbf(("3,5", "Life_Die")), tbf(("3,6", "Life_Die"))
    for offsets, credit in (("auto", 0.8), ("tokens", 0.5)):
        scores = json.loads(run(key, response, "--json", "--offsets", offsets).stdout)
        assert scores["nuggets"]["span"]["micro"]["f"] == pytest.approx(credit)


@pytest.mark.parametrize(
    ("key", "response", "warning"),
    [
        (conll("(0)") + conll("(0)", header="(more)"), conll("(0)"), "scored as empty"),
        (conll("(0)"), conll("(0)") + conll("(0)", header="(more)"), "not scored"),
        (conll("(0)"), conll("(0)|(1)"), "repeats 1 span"),
        (conll("(0)"), conll("-", "(0)"), "has 2 tokens, but 1"),
        (conll("(0", "0)|(0", "0)"), conll("-", "-", "-"), "key:3: one mention ends"),
        (tbf(), tbf(("0,4", "Life_Die")), "no gold mention"),
    ],
)
def test_nothing_is_passed_over_silently(run, key, response, warning):
    result = run(key, response, "--json")
    assert result.exit_code == 0
    assert warning in result.stderr
    assert warning in json.loads(result.stdout)["warnings"][0]


@pytest.mark.parametrize(
    ("key", "response", "error"),
    [
        ("", conll("-"), "key is neither"),
        (conll("-"), tbf(), "same format"),
        (conll("-"), conll("-", header="(other)"), "no document in common"),
        (conll("-"), conll("NNP"), "response:2: the last column"),
        (conll("-"), conll("-") * 2, "response:5: part 0 of document 'story' occurs twice"),
        (conll("-"), conll("-").removesuffix("#end document\n"), "response:1: document"),
        (conll("-"), conll("-") + "stray\t-\n", "response:5: this line is outside"),
        (tbf(("0,4", "X")), tbf(("t1", "X")), "response:2: 't1' is not the character offsets"),
        (tbf(("t1", "X")), tbf(("0,4", "X")), "has token ids, but"),
        (tbf(("0,4", "X")), tbf(("0,9999999999", "X")), "not the character offsets"),
        (tbf(), tbf() * 2, "response:3: document 'story' occurs twice"),
    ],
)
def test_bad_input_names_the_file_and_the_line(run, key, response, error):
    result = run(key, response)
    assert (result.exit_code, result.stdout) == (1, "")
    assert error in result.stderr


def test_a_missing_file_is_a_wrong_call(tmp_path):
    assert CliRunner().invoke(app, ["score", str(tmp_path / "a"), "b"]).exit_code == 2
