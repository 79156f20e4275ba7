"""The labels that a writer may put on a note (thesis Table 22), and the concept each asserts."""

from typing import Literal, NamedTuple

from askance.errors import AskanceError


class Category(NamedTuple):
    group: Literal["good", "bad", "neutral"]
    concept: str | None = None


CATEGORIES = {
    "Good site": Category("good", "good-experience"),
    "Useful, informative": Category("good", "good-experience"),
    "Good customer experience": Category("good", "good-experience"),
    "Entertaining": Category("good"),
    "Child friendly": Category("good"),
    "Phishing or other scams": Category("bad", "scam-claim"),
    "Malicious content, viruses": Category("bad", "malware"),
    "Spyware or adware": Category("bad", "malware"),
    "Browser exploit": Category("bad", "malware"),
    "Spam": Category("bad", "spam"),
    "Annoying ads or popups": Category("bad", "popups"),
    "Bad customer experience": Category("bad", "poor-service"),
    "Adult content": Category("bad", "adult-content"),
    "Ethical issues": Category("bad"),
    "Hateful or questionable content": Category("bad"),
    "Useless": Category("neutral"),
    "Other": Category("neutral"),
}


def category_named(name: str) -> str:
    for label in CATEGORIES:
        if label.casefold() == name.strip().casefold():
            return label
    raise AskanceError(f"There is no such category. The categories: {'; '.join(CATEGORIES)}.")
