"""Settings that people write in TOML, with mistakes traced to their file."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.files.decoding import text_of
from askance.files.rows import DEEPEST_NESTING

Kind = tuple[Any, str]  # A type, and how to describe it.
TABLE: Kind = (dict, "a table")
TEXT: Kind = (str, "text in quotes")
LIST: Kind = (list, "a list in square brackets")
# The parser's memory grows with the square of a dotted key's parts.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?m)^[ \t\[]*+(?:{_KEY_PART}){{{DEEPEST_NESTING}}}")


def read_toml(path: Path, sections: Mapping[str, Kind]) -> dict[str, Any]:
    text = re.sub("\r\n?", "\n", text_of(path.read_bytes()))
    if _DEEP_KEY.search(text):
        raise AskanceError(f"a key is nested more than {DEEPEST_NESTING} levels deep")
    document = tomllib.loads(text)
    check_keys(document, sections)
    return document


def check_keys(table: Mapping[str, Any], kinds: Mapping[str, Kind]) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise AskanceError(f"{key!r} is not one of {', '.join(kinds)}")
        kind, description = kinds[key]
        if not isinstance(value, kind):
            raise AskanceError(f"{key!r} must be {description}")


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise AskanceError(f"{place}: it is not text, or its encoding is unknown") from None
    except RecursionError:
        raise AskanceError(f"{place}: it is nested too deeply") from None
    except OSError as error:
        raise AskanceError(f"{place}: {error.strerror or error}") from None
    except (ValueError, AskanceError) as error:
        raise AskanceError(f"{place}: {error}") from None
