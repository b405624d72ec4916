"""Write one DocBin from many Docs without holding them in memory, and take it apart again.

A DocBin is a compressed msgpack map. Joining two means joining the byte strings and the lists
under each key, so each is copied in a pass of its own over a file of packed Docs.
"""

import struct
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import IO, Any, Final

import srsly
from spacy.tokens import Doc, DocBin

CAPACITY: Final = 2**31 - 1
"""The bytes of packed Docs that are sure to fit: msgpack reads no longer string."""

_SIZE = struct.Struct(">I")
_LENGTH, _ATTRIBUTE_SIZE = struct.Struct("i"), 8
_MAP, _BYTES, _LIST = b"\xdf", b"\xc6", b"\xdd"
_SETTINGS = ("version", "attrs")


def pack(doc: Doc) -> bytes:
    return _with_size(zlib.decompress(DocBin(docs=[doc]).to_bytes()))


def join(packed: IO[bytes]) -> Iterator[bytes]:
    """The bytes of a DocBin that holds all the Docs of a seekable file."""
    compressor = zlib.compressobj()
    for part in _message_parts(packed):
        if compressed := compressor.compress(part):
            yield compressed
    yield compressor.flush()


def split(docbin: bytes) -> Iterator[bytes]:
    """The packed Docs that `join` was given."""
    whole = srsly.msgpack_loads(zlib.decompress(docbin))
    # Each Doc's strings are sorted, and begin with the empty one. A Doc without tokens has none.
    strings = pairwise(
        [*(at for at, string in enumerate(whole["strings"]) if not string), len(whole["strings"])]
    )
    token_size, start = _ATTRIBUTE_SIZE * len(whole["attrs"]), 0
    for number, (length,) in enumerate(_LENGTH.iter_unpack(whole["lengths"])):
        end = start + length
        own = {
            "tokens": whole["tokens"][start * token_size : end * token_size],
            "spaces": whole["spaces"][start:end],
            "lengths": _LENGTH.pack(length),
            "strings": whole["strings"][slice(*next(strings, (0, 0)))] if length else [],
            **{key: [whole[key][number]] for key in ("cats", "flags", "span_groups")},
        }
        yield _with_size(srsly.msgpack_dumps(whole | own))
        start = end


def _with_size(message: bytes) -> bytes:
    return _SIZE.pack(len(message)) + message


def _message_parts(packed: IO[bytes]) -> Iterator[bytes]:
    empty = srsly.msgpack_loads(zlib.decompress(DocBin().to_bytes()))
    sizes = dict.fromkeys(empty.keys() - _SETTINGS, 0)
    for message in _messages(packed):
        for key in sizes:
            sizes[key] += len(message[key])
    yield _MAP + _SIZE.pack(len(empty))
    for key, value in empty.items():
        yield srsly.msgpack_dumps(key)
        if key in _SETTINGS:
            yield srsly.msgpack_dumps(value)
        elif isinstance(value, bytes):
            yield _BYTES + _SIZE.pack(sizes[key])
            yield from (message[key] for message in _messages(packed))
        else:
            yield _LIST + _SIZE.pack(sizes[key])
            for message in _messages(packed):
                yield b"".join(map(srsly.msgpack_dumps, message[key]))


def _messages(packed: IO[bytes]) -> Iterator[dict[str, Any]]:
    packed.seek(0)
    while size := packed.read(_SIZE.size):
        yield srsly.msgpack_loads(packed.read(_SIZE.unpack(size)[0]))
