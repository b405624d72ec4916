import csv
import io
from pathlib import Path

import pytest

TEXT = (
    "Police arrested Irena Solberg on Monday. She will be tried in March. "
    "Her guards did not kill anyone. A court fined her $2 million."
)


def table(annotate, *options):
    Path("news.csv").write_text(f'text,date\n"{TEXT}",1/25/2019\n')
    finished = annotate("news.csv", "--model", "en", "--format", "csv", *options)
    assert (finished.code, finished.err) == (0, "")
    return list(csv.DictReader(io.StringIO(finished.out)))


def dates(annotate, cells, *options, name="date"):
    Path("news.csv").write_text("\n".join([f"text;{name}", *(f"An attack.;{x}" for x in cells)]))
    finished = annotate("news.csv", "--format", "jsonl", *options)
    assert finished.code == 0
    return [record["meta"].get("date") for record in finished.records], finished.err


def test_a_later_row_shows_the_order_of_day_and_month(annotate):
    assert dates(annotate, ["1/4/2019", "25/4/2019"]) == (["2019-04-01", "2019-04-25"], "")
    assert dates(annotate, ["1/4/2019", "4/25/2019"]) == (["2019-01-04", "2019-04-25"], "")


def test_an_order_that_no_row_shows_is_asked_for(annotate):
    found, said = dates(annotate, ["1/4/2019"])
    assert found == [None] and "line 2" in said and "--date-order" in said
    assert dates(annotate, ["1/4/2019"], "--date-order", "dmy") == (["2019-04-01"], "")


def test_a_bad_date_is_named_and_its_text_is_annotated(annotate):
    found, said = dates(annotate, ["43490", "", "soon"])
    assert found == ["2019-01-25", None, None] and "line 4" in said and "'soon'" in said


def test_another_field(annotate):
    assert dates(annotate, ["2019-01-04"], name="Sent") == ([None], "")
    assert dates(annotate, ["2019-01-04"], "--date-field", "sent", name="Sent")[0] == ["2019-01-04"]
    assert "there is no 'day'" in dates(annotate, ["2019-01-04"], "--date-field", "day")[1]


def test_the_table_has_values_words_scores_and_the_sentence(annotate):
    arrest, trial, _, fine = table(annotate)
    assert (arrest["Time"], arrest["Time_value"], arrest["date"]) == (
        *("Monday", "2019-01-21", "1/25/2019"),
    )
    assert (trial["Defendant"], trial["Time_value"]) == ("Irena Solberg", "2019-03")
    assert trial["fact_words"] == "Defendant: She; Time: March"
    assert trial["fact_scores"].startswith("Defendant: 0.")
    assert trial["trigger_sentence"] == "She will be tried in March."
    assert fine["Money_value"] == "2000000 USD"


@pytest.mark.parametrize(
    ("options", "triggers"),
    [
        (["--subtype", "Justice"], ["arrested", "tried", "fined"]),
        (["--subtype", "justice.fine", "--subtype", "Life"], ["kill", "fined"]),
        (["--actual"], ["arrested", "fined"]),
    ],
)
def test_filters(annotate, options, triggers):
    assert [row["trigger"] for row in table(annotate, *options)] == triggers


def test_the_least_score_holds_for_events_and_for_facts(annotate):
    def scores(rows):
        return [float(x.split()[-1]) for row in rows for x in row["fact_scores"].split(";") if x]

    every = sorted(scores(table(annotate)))
    middle = every[len(every) // 2]
    assert sorted(scores(table(annotate, "--min-score", middle))) == [
        x for x in every if x >= middle
    ]
    assert "no events" in annotate("-", "--min-score", 0.6, stdin=b"An attack.").out


def test_a_misspelt_subtype_is_refused(annotate):
    finished = annotate("-", "--model", "en", "--subtype", "Attack", stdin=b"An attack.")
    assert finished.code and "Did you mean Conflict.Attack?" in finished.err


def test_a_run_does_not_resume_under_other_filters(annotate):
    Path("story.txt").write_text("An attack.")
    annotate("story.txt", "-o", "events.csv", "--actual")
    assert annotate("story.txt", "-o", "events.csv", "--actual", "--resume").code == 0
    assert annotate("story.txt", "-o", "events.csv", "--resume").code


def test_a_users_field_keeps_its_column(annotate):
    Path("news.csv").write_text("text,fact_words\nRebels attacked.,mine\n")
    (row,) = csv.DictReader(io.StringIO(annotate("news.csv", "--format", "csv").out))
    assert (row["fact_words"], row["event_fact_words"]) == ("mine", "Agent: Rebels")
