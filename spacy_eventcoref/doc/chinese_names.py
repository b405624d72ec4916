"""Chinese names, which no capital letter shows."""

import re
from typing import Final

from spacy.tokens import Span

from ..chinese import spelled, standard
from .lexicon import CHINESE_PRONOUNS

_DESCRIBES: Final = re.compile(
    r"[这那该此其各另某本两几数\d]|[一二三四五六七八九十多][名位家个所座起批]|当地|上述|有关|相关|部分"
)
_SEVERAL: Final = ("和", "与", "及", "、", "等")
_PERSON: Final = re.compile(r"[^名位]某[^某]?某?$|·[^的]*$|\w(先生|女士)$")
_NOT_A_PERSON: Final = re.compile(r"[人方民们]$")
_INSTITUTION: Final = re.compile(r"..(有限公司|责任公司|股份|集团|科技|大学)$")
_HONORIFIC: Final = re.compile("(先生|女士)$")
_TITLES: Final = re.compile(
    ".*(的|.[长员者师官人]|总[统理裁监]|主[席任帅]|经理|书记|大[使臣]|教[练授]|司机|民警|股东|首相|国王|"
    "女王|[男女儿妻]子|女儿|丈夫|[父母]亲|[选歌]手|[球明影]星|[医学]生|老板)(?=[^·]{2})"
)


def is_chinese_name(span: Span, is_person: bool) -> bool:
    """A person's name ends its phrase. That of a firm or a place may end in a common noun."""
    text = spelled(span.text)
    if spelled(span[-1].text) in CHINESE_PRONOUNS or any(spelled(x.text) in _SEVERAL for x in span):
        return False
    if is_person:
        is_proper = span[-1].pos_ == "PROPN" and not _NOT_A_PERSON.search(text)
        return is_proper or bool(_PERSON.search(text) and not _DESCRIBES.match(text[-4:]))
    if _DESCRIBES.match(text) or "的" in text:
        # As in 杭州的一所学校“云谷学校”.
        return text.endswith(("”", "》"))
    return any(word.pos_ == "PROPN" for word in span) or bool(_INSTITUTION.search(text))


def without_titles(name: str) -> str:
    """A person's name without the 美国总统 or 28岁的 before it, in the text's own characters."""
    name = "".join(name.split())
    titles = _TITLES.match(_HONORIFIC.sub("", standard(name)))
    return name[titles.end() :] if titles else name
