"""Unpacking a reply's body. httpx's own unpacking has no bound."""

import sys
import zlib
from collections.abc import Callable
from typing import Any

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ACCEPTED = "gzip, br, zstd"
# 8 MiB, by RFC 9659.
_ZSTD_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 23}
_UNPACKERS: dict[str, Callable[[], Any]] = {
    "gzip": lambda: zlib.decompressobj(16 + zlib.MAX_WBITS),
    "deflate": zlib.decompressobj,
    "zstd": lambda: zstd.ZstdDecompressor(options=_ZSTD_WINDOW),
}


def unpacked(body: bytes, packing: str, limit: int) -> tuple[bytes, bool] | None:
    """At most `limit` bytes, and whether that is all. None if it cannot be unpacked."""
    try:
        if packing == "br":
            unpacker = brotli.Decompressor()
            start = unpacker.process(body, output_buffer_limit=limit)
            return start[:limit], unpacker.is_finished() and len(start) <= limit
        if packing in _UNPACKERS:
            unpacker = _UNPACKERS[packing]()
            return unpacker.decompress(body, limit), unpacker.eof and not unpacker.unused_data
    except (brotli.error, zlib.error, zstd.ZstdError):
        return None
    return (body[:limit], len(body) <= limit) if packing == "identity" else None
