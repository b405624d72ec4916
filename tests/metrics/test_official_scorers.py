"""`eventcoref score` against what the official programs printed for the same files."""

import json

import pytest
from typer.testing import CliRunner

from spacy_eventcoref.cli import app
from spacy_eventcoref.formats.conll_syntax import parse_conll
from spacy_eventcoref.metrics.coreference import CoreferenceCounts, count_coreference

# The official programs truncate or round to two decimals of a percentage.
TOLERANCE = 0.00011
PARTS = {"p": "precision", "r": "recall", "f": "f1"}
ALIGNMENTS = {
    "span": "plain",
    "type": "mention_type",
    "realis": "realis_status",
    "type+realis": "mention_type+realis_status",
}
OPTIONS = {(): [], ("-ct", "0.5"): ["--min-overlap", "0.5"], ("-m", "0"): ["--align", "span"]}

REFUSED = {
    "unclosed_mention": "never closes",
    "close_without_open": "never opened",
    "wrong_format_a_lot_wrong_relations": "relation cannot be read",
    "wrong_format_duplicated_mention_id": "occurs twice",
    "wrong_format_invented_mention": "has no mention 'E4'",
    "wrong_format_loripsum": "neither CoNLL-2012 nor TBF",
    "wrong_format_miss_system_id": "6 of a mention's 7 fields",
    "wrong_format_no_docid": "has no id",
    "wrong_format_no_header": "neither CoNLL-2012 nor TBF",
    "wrong_format_transitive_not_resolved": "already in a chain",
    "overlapping_clusters": "already in a chain",
    "unknown_id_in_cluster": "has no mention 'E99'",
    "duplicate_mention_id_in_second_doc": "occurs twice",
    "no_end_marker": "no '#EndOfDocument'",
}
# The official programs misread these. The B-cubed F1 of what the files mean, worked out by hand.
MISREAD = {
    "duplicate_in_key": 1,
    "duplicate_in_response_twinless": 34 / 41,
    "duplicates_11": 1,
    "close_then_open_same_chain": 0,
    "space_separated_word_with_paren": 1,
    "header_differs": 1,
    "space_after_comma_in_cluster": 1,
    "bom": 1,
}


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "scoring"


@pytest.fixture(scope="module")
def cases(folder):
    listed = json.loads((folder / "expected.json").read_text())
    return listed["conll"] | listed["kbp"]


def run(folder, case):
    files = [case.get("key") or case["gold"], case.get("response") or case["system"]]
    options = OPTIONS[tuple(case.get("options", ()))]
    return CliRunner().invoke(app, ["score", *(str(folder / f) for f in files), "--json", *options])


def official(printed):
    fractions = {part: (printed[name] or 0) / 100 for part, name in PARTS.items()}
    return pytest.approx(fractions, abs=TOLERANCE)


def test_every_well_formed_case_equals_the_official_scorer(folder, cases):
    compared = [name for name in cases if name not in REFUSED | MISREAD]
    assert len(compared) >= 120
    for name in compared:
        result, expected = run(folder, cases[name]), cases[name]["expected"]
        assert result.exit_code == 0, (name, result.output)
        scores = json.loads(result.stdout)
        chains = expected.get("coref", expected)
        for metric in ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc"):
            assert scores[metric] == official(chains[metric]), (name, metric)
        if "mention" in expected:
            assert scores["offsets"].startswith(cases[name]["mode"]), name
            assert scores["avg"] == pytest.approx((expected["average"] or 0) / 100, abs=2e-4), name
            for ours, theirs in ALIGNMENTS.items():
                for mean, printed in expected["mention"][theirs].items():
                    assert scores["nuggets"][ours][mean] == official(printed), (name, ours, mean)


def test_counts_equal_the_official_numerators_and_denominators(folder, cases):
    generated = [case for case in cases.values() if "conll/random" in case.get("key", "")]
    assert generated
    for case in generated:
        key, response = (
            {(d.name, d.part): d.chains for d in parse_conll((folder / file).read_text(), file)}
            for file in (case["key"], case["response"])
        )
        each = (count_coreference(chains, response.get(name, [])) for name, chains in key.items())
        total = sum(each, CoreferenceCounts())
        for metric, printed in case["expected"].items():
            if metric != "blanc":
                wanted = [printed[name] for name in ("r_num", "r_den", "p_num", "p_den")]
                assert list(total.fractions(metric)) == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("name", REFUSED)
def test_malformed_files_get_a_clear_error(folder, cases, name):
    result = run(folder, cases[name])
    assert (result.exit_code, result.stdout) == (1, "")
    assert REFUSED[name] in result.stderr
    assert str(folder) in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("name", MISREAD)
def test_official_bugs_are_not_copied(folder, cases, name):
    scores = json.loads(run(folder, cases[name]).stdout)
    assert scores["bcub"]["f"] == pytest.approx(MISREAD[name])
