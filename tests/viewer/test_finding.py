"""The index, the search, the filters and the timeline, in real Chromium."""

import datetime as dt

import pytest

from spacy_eventcoref import link, render
from tests.incidents.articles import article, bombing

from .documents import MARKUP, event, mention


def texts(page, selector):
    return [text.strip() for text in page.locator(f"{selector}:visible").all_text_contents()]


def arrest(name, score):
    found = event("Justice.Arrest-Jail", mention("arrested", [("Person", "Zoë")], score=score))
    return article(name, "Police arrested Zoë.", found)


@pytest.fixture(scope="module")
def thousand():
    """Two articles on each of 500 days."""
    days = [dt.date(2023, 1, 2) + dt.timedelta(days=n // 2) for n in range(1000)]
    return [
        bombing(f"article {n}", str(day), f"{day:%A}", toll=f"{n + 2} people")
        for n, day in enumerate(days)
    ]


def test_search_and_filters_choose_documents_and_events(show):
    page = show(render([bombing("market", None), arrest("sure", 0.9), arrest("unsure", 0.4)]))
    assert texts(page, "#index bdi") == ["market", "sure", "unsure"]
    page.fill("#search", "ZOE police")
    assert texts(page, "article h1") == texts(page, "#index bdi") == ["sure", "unsure"]
    page.fill("#least", "0.5")
    assert (texts(page, "article h1"), texts(page, "#shown")) == (
        *(["sure"], ["1 event in 1 of 3 documents"]),
    )
    page.fill("#search", "")
    page.select_option("#subtype", "Life")
    assert (texts(page, ".card h3"), texts(page, ".text .off")) == (["Life.Die"], ["bombed"])


def test_a_thousand_documents(show, thousand):
    page = show(render(thousand))
    assert texts(page, "#shown") == ["2,000 events in 1,000 documents"]
    page.locator("#index button").nth(900).click()
    assert 0 <= page.get_by_role("heading", name="article 900").bounding_box()["y"] < 100
    page.fill("#search", "killing 1001")
    assert texts(page, "article h1") == ["article 999"]


def test_each_fact_opens_its_sentences(show):
    docs = [bombing("a", "2024-03-05", who="😀 Reval"), bombing("b", "2024-03-06", toll="12 men")]
    page = show(render(link(docs)))
    assert texts(page, "#days h2") == ["2024-03-04", "No date"]
    place = page.locator(".fact", has_text="Karsava")
    place.locator("summary").press("Enter")
    place.locator("cite").first.wait_for()
    assert texts(place, "cite") == ["b, 2024-03-06", "a, 2024-03-05"]
    assert texts(place, "mark") == ["bombed", "Karsava"] * 2
    assert (
        texts(place, "p")[1]
        == "😀 Reval bombed the fish market in Karsava on Monday, killing nine people."
    )


def test_the_timeline_of_a_thousand_documents(show, thousand):
    page = show(render(link(thousand)))
    assert (page.locator("#index li").count(), page.locator(".incident").count()) == (1000, 100)
    page.click("#more")
    assert page.locator(".incident").count() == 200
    page.select_option("#subtype", "Conflict")
    assert texts(page, "#days h2")[:2] == ["2024-05-15", "2024-05-14"]
    page.get_by_role("button", name="2023-02:").click()
    assert texts(page, "#days h2") == [f"2023-02-{day:02}" for day in range(28, 0, -1)]
    page.locator("#index button", has_text="article 999").click()
    assert texts(page, "#days h2") == ["2024-05-15"]
    page.fill("#search", "nowhere")
    assert texts(page, "#shown")[0].startswith("0 of")


def test_markup_in_an_incident_stays_text(show):
    found = event(MARKUP, mention("hit", [(MARKUP, MARKUP)]))
    page = show(render(link([article(MARKUP, f"{MARKUP} <!--<script> hit", found)])))
    page.locator(".fact summary").click()
    page.locator("cite").first.wait_for()
    assert {*texts(page, "cite")} == {*texts(page, ".role")} == {MARKUP}
    assert page.locator("img").count() == 0
