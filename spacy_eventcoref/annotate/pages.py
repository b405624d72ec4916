"""The text that a reader sees of HTML and Markdown."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin
from selectolax.lexbor import LexborHTMLParser

_UNSEEN = (
    "title, script, style, template, noscript, noembed, noframes, iframe, object, canvas, audio, "
    "video, svg, select, datalist, rp, rt, dialog:not([open]), [hidden]"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCKS = (
    "address, article, aside, blockquote, button, caption, center, dd, details, dialog, div, dl, "
    "dt, fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, "
    "li, main, nav, ol, p, pre, section, summary, table, td, textarea, th, tr, ul"
)
# Unicode's own separators stand for the breaks while the source's white space is collapsed.
_LINE, _PARAGRAPH = "\u2028", "\u2029"
_SPACE = re.compile(rf"[ \t\r\n\f{_LINE}{_PARAGRAPH}]+")


def html_text(source: str) -> str:
    """Blocks are parted by a blank line, and other white space is collapsed as in a browser."""
    page = LexborHTMLParser(source, scripting=True)
    styled = [x for x in page.css("[style]") if _HIDING_STYLE.search(x.attributes["style"] or "")]
    for node in [*page.css(_UNSEEN), *styled]:
        # Some pages hide all their body until a script has run.
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)
    for block in page.css("pre"):
        for node in list(block.traverse(include_text=True)):
            if node.is_text_node:
                node.replace_with((node.text_content or "").replace("\n", _LINE))
    for node in page.css("br"):
        node.insert_before(_LINE)
    for node in page.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    return _SPACE.sub(_as_shown, page.body.text() if page.body else "").strip()


def markdown_text(source: str) -> str:
    markdown = MarkdownIt().enable(["table", "strikethrough"]).use(front_matter_plugin)
    return html_text(markdown.render(source))


def _as_shown(space: re.Match[str]) -> str:
    return "\n\n" if _PARAGRAPH in space[0] else "\n" * min(space[0].count(_LINE), 2) or " "
