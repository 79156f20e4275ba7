"""Other people's sources, whose answers are checked before anything relies on them."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from askance.errors import AskanceError
from askance.files.values import parse_date
from askance.sites.address import Address
from askance.sites.features import all_columns, stated_facts
from askance.sites.listing import Threat
from askance.sites.priors import check_ranges
from askance.sites.source import Answer, Source, Status

_COLUMNS = all_columns({})


class AddedSource:
    """A malformed answer becomes a failure that says what is wrong, and spoils no other."""

    def __init__(self, source: Source) -> None:
        self.name, self.reach, self._source = source.name, source.reach, source
        self.gives_posts: bool = getattr(source, "gives_posts", False)

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        return [self._checked(answer) for answer in self._source.ask(addresses)]

    def _checked(self, answer: Answer) -> Answer:
        facts = dict(answer.facts)
        try:
            if facts.get("posts") and not self.gives_posts:
                raise AskanceError("It has posts, but the source does not set gives_posts.")
            for name, check in ("listings", _listing), ("posts", _post):
                if name in facts:
                    facts[name] = [check(item) for item in _records(name, facts[name])]
            columns = {name: facts.pop(name) for name in facts.keys() & _COLUMNS.keys()}
            facts |= stated_facts(columns, _COLUMNS)
            check_ranges(facts)
        except AskanceError as error:
            return Answer(Status.FAILED, reason=f"its answer is malformed. {error}")
        return Answer(Status(answer.status), facts, answer.reason)


def _records(name: str, value: Any) -> Sequence[Mapping[str, Any]]:
    if not (isinstance(value, list | tuple) and all(isinstance(each, Mapping) for each in value)):
        raise AskanceError(f"The {name} must be a list of mappings.")
    return value


def _listing(item: Mapping[str, Any]) -> dict[str, Any]:
    for field in ("source", "entry"):
        if not isinstance(item.get(field), str):
            raise AskanceError(f"A listing needs its {field}, as text.")
    if item.get("threat") not in get_args(Threat):
        raise AskanceError(f"A listing's threat must be one of {', '.join(get_args(Threat))}.")
    for flag, default in ("covers", None), ("page_only", False), ("lasting", False):
        if not isinstance(item.get(flag, default), bool):
            raise AskanceError(f"A listing's {flag} must be True or False.")
    if not (day := parse_date(item.get("date"))):
        raise AskanceError("A listing needs its date.")
    return {**item, "date": day.isoformat()}


def _post(item: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(item.get("text"), str):
        raise AskanceError("A post needs its text.")
    return {"source": "", **item, "date": parse_date(item.get("date"))}
