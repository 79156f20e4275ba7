"""The words that a person typed, from a URL or from a request to Elasticsearch."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote_plus

from askance.files.rows import column_name
from askance.watch.logs.formats import LogFormat

_REQUEST_LINE = re.compile(r"^[A-Z]{3,10} | HTTP/[\d.]{1,5}$")
_ADDRESS = re.compile(r"([A-Z]{3,10} )?(https?://|/)\S*( HTTP/[\d.]+)?", re.IGNORECASE)
_QUERY_STRING = re.compile(r"\??[\w.%\[\]-]++=\S*")
_SEARCH_PAGE = re.compile(r"search|find|result|such|/s/?$|^[^/]*(//[^/]*)?/?$", re.IGNORECASE)
# Suggestions are asked for at each key, and the search follows. A picture's q is its quality.
_NO_SEARCH = re.compile(
    r"suggest|autocomplete|typeahead|/complete/|/ac/?$|graphql|/(gen|client)_204$"
    r"|\.(js|css|png|jpe?g|gif|svg|webp|avif|ico|woff2?)$",
    re.IGNORECASE,
)
# Confluence's search box asks at each pause in typing, and no other request follows.
_AS_TYPED = re.compile(r"/rest/(quicknav/|(api/(content/)?|searchv3/[^/]*/(cql)?)search)", re.I)
_NO_WORDS = re.compile(r"[\W_]*|\d{1,3}|https?://\S*")
_CLAUSE = re.compile(
    r"""(?P<not>\bnot\s*+\(?\s*+)?\b(?:siteSearch|text|textfields|title|summary|description|comment)"""
    r"""\s*+~\s*+(?:"(?P<double>(?:[^"\\]|\\.)*+)"|'(?P<single>(?:[^'\\]|\\.)*+)'|(?P<bare>[^\s)]+))""",
    re.IGNORECASE,
)

_BY_FIELD = {"match", "match_phrase", "match_phrase_prefix", "match_bool_prefix", "common"}
_BY_FIELD |= {"prefix", "wildcard", "fuzzy", "regexp", "neural", "neural_sparse", "text_expansion"}
_WHOLE = {"multi_match", "query_string", "simple_query_string", "combined_fields", "semantic"}
_WHOLE |= {"sparse_vector", "text_embedding", "more_like_this"}
_WORDS = ("query", "value", "wildcard", "query_text", "model_text", "like")
_UNSOUGHT = {"must_not", "negative", "exclude", "aggs", "aggregations", "highlight", "suggest"}
_UNSOUGHT |= {"sort", "rescore", "functions", "script", "ext"}
_FILTERS = {"filter", "post_filter"}


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def is_query_string(text: str) -> bool:
    return bool(_QUERY_STRING.fullmatch(text))


def is_as_typed(url: str) -> bool:
    return bool(_AS_TYPED.search(url.partition("?")[0]))


def search_in_url(url: str, format: LogFormat) -> str:
    """Empty if the request is no search. A whole request line will do."""
    place, *rest = re.split("[?#]", _REQUEST_LINE.sub("", url), maxsplit=1)
    if not rest or _NO_SEARCH.search(place):
        return ""
    pairs = (pair.partition("=") for pair in reversed(re.split("&(?:amp;)?|#", rest[0])))
    given = {column_name(name): value for name, _, value in pairs if value}
    is_search_page = bool(_SEARCH_PAGE.search(place))
    for name in format.parameters + format.search_page_parameters * is_search_page:
        if name not in given:
            continue
        text = _unquoted(given[name]).strip()
        if name in ("cql", "jql"):
            text = _searched_by(text)
        elif name == "querytext" and text[:1] == "'" == text[-1:]:  # SharePoint's API.
            text = text[1:-1].replace("''", "'")
        is_id = text.isdigit() and name not in format.parameters  # WordPress's /?p=1234
        if not (is_id or _NO_WORDS.fullmatch(text)):
            return text
    return ""


def search_in_body(body: Any) -> str:
    """The text of a query's clauses, less those that exclude. Filters count only by themselves."""
    texts = list(_texts(body, _UNSOUGHT | _FILTERS)) or list(_texts(body, _UNSOUGHT))
    # An application looks for the same words in several fields and ways.
    distinct = {text.strip("* ").casefold(): text.strip() for text in reversed(texts)}
    order = dict.fromkeys(text.strip("* ").casefold() for text in texts)
    return " ".join(distinct[key] for key in order if key)


def _unquoted(text: str) -> str:
    try:
        return unquote_plus(text, errors="strict")
    except UnicodeError:  # An old page's form.
        return unquote_plus(text, "cp1252")


def _searched_by(language: str) -> str:
    """The text in Confluence's CQL or Jira's JQL, as in `siteSearch ~ "tax" and type = page`."""
    clauses = (each for each in _CLAUSE.finditer(language) if not each["not"])
    texts = (each["double"] or each["single"] or each["bare"] or "" for each in clauses)
    return " ".join(dict.fromkeys(re.sub(r"\\+(.)", r"\1", text).strip() for text in texts))


def _texts(body: Any, ignored: set[str]) -> Iterator[str]:
    pending = [body]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, dict):
            for kind, inner in node.items():
                if isinstance(inner, dict) and (kind in _WHOLE or kind in _BY_FIELD):
                    for clause in [inner] if kind in _WHOLE else inner.values():
                        said = map(clause.get, _WORDS) if isinstance(clause, dict) else [clause]
                        yield from (text for text in said if isinstance(text, str))
            leaves = ignored | _WHOLE | _BY_FIELD
            pending += [inner for kind, inner in reversed(node.items()) if kind not in leaves]
