"""The page in real Chromium."""

import pytest
import spacy

from spacy_eventcoref import EventCorefError, render
from spacy_eventcoref.viewer.page import opening, section
from spacy_eventcoref.viewer.templates import CLOSING

from . import documents
from .documents import MARKUP


def texts(page, selector):
    return [text.strip() for text in page.locator(selector).all_text_contents()]


def word(page, text):
    return page.locator(".text").get_by_text(text, exact=True)


def style(element, name, pseudo=None):
    script = "(e, [name, pseudo]) => getComputedStyle(e, pseudo)[name]"
    return element.evaluate(script, [name, pseudo])


@pytest.mark.parametrize("name", ["story", "chinese", "arabic", "markup", "overlapping"])
def test_the_text_is_whole_and_every_event_has_a_card(show, name):
    doc = getattr(documents, name)()
    page = show(render(doc))
    assert page.locator(".text").text_content() == doc.text.replace("\r\n", "\n")
    assert page.locator(".card[data-events]").count() == len(doc._.eventcoref.events)


def test_pointing_lights_the_chain_its_arguments_and_its_card(show):
    page = show(render(documents.story()))
    word(page, "ambush").hover()
    assert texts(page, ".text .lit") == ["attacked", "ambush"]
    assert texts(page, ".filler") == ["Monday", "rebels"]
    assert style(word(page, "rebels"), "content", "::before") == '"Attacker"'
    assert texts(page, ".card.lit h3") == ["1 Conflict.Attack"]
    page.locator(".card", has_text="Life.Die").hover()
    assert (texts(page, ".text .lit"), texts(page, ".filler")) == (["killed"], [])


def test_the_keyboard_reaches_everything(show):
    page = show(render(documents.story()))

    def after(key):
        page.keyboard.press(key)
        return page.evaluate("document.activeElement.tagName + document.activeElement.textContent")

    assert [after("Tab")[:5] for _ in range(4)] == ["INPUT", "SELEC", "INPUT", "INPUT"]
    after("Space")
    assert page.locator(".changes").is_visible()
    assert [after("Tab"), after("Tab")] == ["SPANrose", "SPANattacked"]
    assert texts(page, ".text .lit") == ["attacked", "ambush"]
    keys = ["ArrowRight", "ArrowRight", "Enter", "Enter", "ArrowLeft"]
    expected = ["SPANambush", "SPANambush", "BUTTONambush", "SPANambush", "SPANattacked"]
    assert list(map(after, keys)) == expected
    after("Escape")
    assert texts(page, ".lit") == []


def test_chains_can_be_told_without_colour(show):
    page = show(render(documents.story()))
    words = ("attacked", "ambush", "killed")
    assert [style(word(page, w), "content", "::after") for w in words] == ['"1"', '"1"', "none"]
    name = "ambush: Conflict.Attack, event 1, mention 2 of 2"
    assert page.get_by_role("button", name=name).count() == 1
    assert page.get_by_role("button", name="killed: Life.Die, negated").count() == 1


def test_the_switch_shows_what_changed_and_why(show):
    page = show(render(documents.story()))
    assert not page.locator(".changes").is_visible()
    assert style(word(page, "surprise"), "textDecorationLine") == "none"
    page.get_by_role("switch").check()
    assert texts(page, ".changes h3") == ["Joined events", "Dropped trigger: Other"]
    assert texts(page, ".reason")[0] == "Why: they share a place (a_rule)"
    assert style(word(page, "surprise"), "textDecorationStyle") == "wavy"
    page.locator(".changes button").last.click()
    assert texts(page, ".text .lit") == ["surprise"]


def test_text_that_looks_like_markup_stays_text(show):
    page = show(render(documents.markup()))
    page.get_by_role("switch").check()
    word(page, "<b>hit</b>").hover()
    assert page.title() == f"</title>{MARKUP}"
    assert page.locator("img, b").count() == 0
    assert page.locator(".filler").get_attribute("data-role") == MARKUP
    assert texts(page, "dt") == texts(page, "dd") == [MARKUP]


def test_each_paragraph_takes_its_own_direction(show):
    page = show(render(documents.arabic()))
    first, second = (word(page, text).bounding_box() for text in ("هاجم", "الهجوم"))
    column = page.locator(".text").bounding_box()
    assert second["x"] < first["x"]
    assert first["x"] + first["width"] == pytest.approx(column["x"] + column["width"], abs=2)


def test_two_events_on_one_word_and_a_trigger_in_parts(show):
    page = show(render(documents.overlapping()))
    word(page, "over").hover()
    assert texts(page, ".text .lit") == ["took", "over", "murdered"]
    word(page, "murdered").hover()
    assert page.locator(".card.lit").count() == 2
    assert page.locator(".filler").all_text_contents() == ["They ", "took", " the ", "town"]


def test_documents_on_one_page_are_independent(show):
    page = show(
        opening("Two") + section(documents.story()) + section(documents.chinese()) + CLOSING
    )
    word(page, "伏击").hover()
    assert texts(page, ".text .lit") == ["袭击", "伏击"]
    assert page.get_by_role("switch").count() == 1


def test_it_works_inside_a_notebook_and_leaves_it_alone(show):
    cell = render(documents.markup())._repr_html_()
    page = show(f"<!DOCTYPE html><meta charset=utf-8><p>mine</p>{cell}")
    frame = page.frame_locator("iframe")
    word(frame, "<!--").focus()
    frame.locator(".card.lit").wait_for()
    assert texts(frame, ".text .lit") == ["<b>hit</b>", "<!--"]
    assert style(page.get_by_text("mine"), "marginTop") == "16px"


def test_several_docs_make_one_page():
    docs = [spacy.blank("en")(text) for text in ("First text.", "Second text.")]
    page = render(docs)
    assert (page.count("<!DOCTYPE"), page.count("<article>")) == (1, 2)
    assert page.index("First text.") < page.index("Second text.")
    assert render(iter(docs)) == page and render(docs[:1]) == render(docs[0])


@pytest.mark.parametrize("wrong", ["text", ["text"], None, spacy.blank("en")("a b")[:1]])
def test_what_is_no_doc_is_refused(wrong):
    with pytest.raises(EventCorefError, match="takes a Doc"):
        render(wrong)
