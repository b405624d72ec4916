"""Parse XML without loading a DTD or expanding entities."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from ..errors import InputError
from .source import Source


def read_xml(source: Source, path: Path) -> Element:
    try:
        root: Element = fromstring(source.text(path).lstrip())
    except DefusedXmlException:
        raise InputError(
            f"{path} declares XML entities, which are not expanded for safety. "
            "Remove the <!ENTITY> declarations and write their text in place."
        ) from None
    except ParseError as error:
        raise InputError(f"{path} is not well-formed XML: {error}. Correct it there.") from None
    return root


def attribute(element: Element, name: str, origin: object) -> str:
    value = element.get(name)
    if value is None:
        raise InputError(f"{origin}: {describe(element)} lacks the attribute {name}. Add it.")
    return value.strip()


def number(element: Element, name: str, origin: object) -> int:
    value = attribute(element, name, origin)
    if not value.isdecimal():
        raise InputError(f"{origin}: {describe(element)} has {name}={value!r}. Give a number.")
    return int(value)


def describe(element: Element) -> str:
    ids = [value for name, value in element.items() if name.lower() in ("id", "m_id", "t_id")]
    return f"<{' '.join([element.tag, *ids])}>"
