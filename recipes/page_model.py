"""Fit the three readings of a page: `python -m recipes.page_model DATA MODEL`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from askance.sites.address import Address
from askance.sites.address.knowledge import Knowledge
from askance.sites.facts import SECRETS
from askance.sites.page.asks import asks_of
from askance.sites.page.claims import Claims
from askance.sites.page.document import Document
from askance.sites.page.identity import Identity
from askance.sites.page.links import Links
from askance.sites.page.model import Linear, PageModel, slot_of
from askance.sites.page.prices import is_shop, prices_of
from askance.sites.page.signs import HARMLESS, phishing_signs, place_signs, shop_signs
from askance.sites.page.stand_ins import is_blank, stand_in
from recipes.page_data import Page, real_pages, stranger


class Example(NamedTuple):
    signs: Set[str]
    is_positive: bool
    page: Page
    weight: float = 1.0
    is_whole: bool = True  # Not cut down or made up, so that it can set the threshold.


class Settings(NamedTuple):
    penalty: float
    fewest_groups: int  # That show a sign, for it to have a weight.
    false_alarms: float  # The share of unseen honest pages that reach `at`.
    at: float
    scales: dict[str, float]  # By kind of sign. A smaller one holds its weights nearer to zero.


SETTINGS = {
    "claim": Settings(1.0, 5, 0.15, 0.0, {}),
    "phishing": Settings(1.0, 4, 0.01, 2.0, {"title": 0.7, "text": 0.3, "form": 0.4, "site": 0.5}),
    "shop": Settings(1.0, 6, 0.011, 2.0, {"path": 0.3, "site": 0.5, "bare prices": 2.0}),
}
# The one recent crawl with both classes is small, and the largest is ten years old.
_WEIGHTS = {"both_2025": 3.0, "both_2016": 0.6, "phishing_2025_markup_only": 0.3}
_IN_MARKUP = ("site:", "form:", "lacks:", "asks:")
# A stated reason to doubt never reassures, nor the reverse, whatever a quirk of the data says.
_BOUNDS: dict[str, tuple[int | None, int | None]] = {"yet": (None, 0)}
_BOUNDS |= dict.fromkeys(["is", "lacks", "prices", "bare prices"], (0, None))
_NOWHERE = Address("", "")
_FOLDS = 4
# A prior, for pages that want nothing. The web has far more small honest sites than the data.
SMALL_SITES = -1.0


def examples_of(page: Page, knowledge: Knowledge) -> Iterator[tuple[str, Example]]:
    document, address = Document(page.html), page.address or _NOWHERE
    asks, links = asks_of(document), Links(document, address, knowledge.ownership)
    prices, weight = prices_of(document), _WEIGHTS.get(page.source, 1.0)
    if page.source == "shop_links" or (page.address and not page.is_scam):
        if is_shop(document, links, prices):
            yield "shop", Example(shop_signs(document, links, prices), page.is_scam, page)
        if page.source == "shop_links":
            bare = copy(document)
            bare.links = []
            yield "shop", Example(shop_signs(bare, links, prices), page.is_scam, page, 1, False)
            return
    signs = phishing_signs(document, links, asks)
    # A `source:` sign takes up what is peculiar to some rows, and is then dropped from the model.
    if page.source == "phishing_2025_markup_only":
        signs = {sign for sign in signs if sign.startswith(_IN_MARKUP) or " link" in sign}
        yield "phishing", Example(signs | {"source:no text"}, True, page, weight, False)
        return
    if not asks and (stand_in(document) or is_blank(document)):
        return
    identity = Identity(document, address, knowledge.organisations)
    placed = place_signs(links, identity, asks)
    if is_unplaced := not page.address and HARMLESS not in placed:
        placed = {"source:no address"}
    yield "phishing", Example(signs | placed, page.is_scam, page, weight, not is_unplaced)
    if page.address and not page.is_scam and not SECRETS.isdisjoint(asks):
        for example in _claims(page, document, knowledge):
            yield "claim", example


def _claims(page: Page, document: Document, knowledge: Knowledge) -> Iterator[Example]:
    """An honest sign-in claims no other site. Moved to a stranger's, it claims its home."""

    def candidates(address: Address) -> dict[str, set[str]]:
        links, known = Links(document, address, knowledge.ownership), knowledge.organisations
        return Claims(
            document, links, Identity(document, address, known), address, known
        ).candidates()

    others = candidates(page.address or _NOWHERE)
    yield from (Example(signs, False, page) for signs in others.values())
    for site, signs in candidates(stranger(page, knowledge.ownership)).items():
        yield Example(signs, site not in others, page, is_whole=False)


def fit(examples: Sequence[Example], settings: Settings) -> Linear:
    """Logistic regression, with its bias set by honest pages that a fold's fit has not seen."""
    groups = defaultdict(set)
    for example in examples:
        for sign in example.signs:
            groups[sign].add(example.page.group)
    signs = sorted(sign for sign in groups if len(groups[sign]) >= settings.fewest_groups)
    scales = np.array([settings.scales.get(sign.partition(":")[0], 1.0) for sign in signs])
    matrix = _matrix(examples, signs).multiply(scales).tocsr()
    labels = np.array([example.is_positive for example in examples])
    # A campaign's or a site's many pages count for little more than one.
    sizes = Counter((example.page.group, example.is_positive) for example in examples)
    shares = np.array([e.weight / sizes[e.page.group, e.is_positive] ** 0.5 for e in examples])
    bounds = [_BOUNDS.get(sign.partition(":")[0], (None, None)) for sign in signs]
    folds = np.array([crc32(b"fold" + e.page.group.encode()) % _FOLDS for e in examples])
    unseen = np.zeros(len(examples))
    for out in (folds == fold for fold in range(_FOLDS)):
        weights, bias = _regress(matrix[~out], labels[~out], shares[~out], settings.penalty, bounds)
        unseen[out] = matrix[out] @ weights + bias
    worst: dict[int, float] = defaultdict(lambda: -np.inf)
    for example, score in zip(examples, unseen, strict=True):
        if example.is_whole and not example.is_positive:
            worst[id(example.page)] = max(worst[id(example.page)], score)
    shift = settings.at - np.quantile([*worst.values()], 1 - settings.false_alarms)
    weights, bias = _regress(matrix, labels, shares, settings.penalty, bounds)
    kept = zip(signs, (weights * scales).astype(np.float16).tolist(), strict=True)
    slots = {slot_of(s): w for s, w in kept if abs(w) >= 0.005 and not s.startswith("source:")}
    return Linear(dict(sorted(slots.items())), float(bias + shift))


def _matrix(examples: Sequence[Example], signs: Sequence[str]) -> csr_matrix:
    columns = {sign: n for n, sign in enumerate(signs)}
    rows = [sorted(columns[s] for s in example.signs if s in columns) for example in examples]
    ends, flat = np.cumsum([0, *map(len, rows)]), [column for row in rows for column in row]
    return csr_matrix((np.ones(len(flat)), flat, ends), (len(rows), len(signs)))


def _regress(
    matrix: csr_matrix,
    labels: np.ndarray,
    shares: np.ndarray,
    penalty: float,
    bounds: Sequence[tuple[int | None, int | None]],
) -> tuple[np.ndarray, float]:
    """scikit-learn's has no bounds on weights."""

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights, scores = point[:-1], matrix @ point[:-1] + point[-1]
        errors = shares * (expit(scores) - labels)
        value = (
            shares @ (np.logaddexp(0, scores) - labels * scores) + penalty * weights @ weights / 2
        )
        return value, np.append(matrix.T @ errors + penalty * weights, errors.sum())

    bounds = [*bounds, (None, None)]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-6).x
    return found[:-1], found[-1]


def fit_all(pages: Iterable[Page], knowledge: Knowledge) -> PageModel:
    examples = defaultdict(list)
    for page in pages:
        for reading, example in examples_of(page, knowledge):
            examples[reading].append(example)
    model = PageModel(**{name: fit(examples[name], each) for name, each in SETTINGS.items()})
    model.phishing.weights[slot_of(HARMLESS)] += SMALL_SITES
    return model


if __name__ == "__main__":
    data, target = map(Path, sys.argv[1:])
    knowledge = Knowledge()
    fit_all(real_pages(data, knowledge.ownership), knowledge).save(target)
