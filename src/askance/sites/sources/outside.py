"""Other people's sources, whose answers are checked before anything relies on them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from askance.errors import AskanceError
from askance.files.values import parse_date
from askance.sites.address import Address
from askance.sites.facts import COLUMNS, DECLARED, Facts, as_facts, check_ranges, stated_facts
from askance.sites.sources import Answer, Source, Status

_TYPES = TypeAdapter(Facts)
_PAIRS = ("trick", "imitates"), ("comments", "concepts"), ("scanners_against", "scanners_asked")


class OutsideSource:
    """One that breaks, or whose answer is malformed, fails with the cause and spoils no other."""

    def __init__(self, source: Source) -> None:
        self.name, self.reach, self._source = source.name, source.reach, source

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        try:
            answers = self._source.ask(addresses)
            return [_checked(answer) for answer, _ in zip(answers, addresses, strict=True)]
        except MemoryError:
            raise
        except Exception as error:
            reason = f"the source broke ({type(error).__name__})"
            return [Answer(Status.FAILED, reason=reason)] * len(addresses)


def _checked(answer: Answer) -> Answer:
    given: dict[str, Any] = dict(answer.facts)
    own = {name: given.pop(name) for name in [*given] if name not in DECLARED}
    try:
        columns = stated_facts({n: given.pop(n) for n in given.keys() & COLUMNS.keys()}, COLUMNS)
        for name in given.keys() & {"listings", "posts"}:
            if isinstance(given[name], list | tuple):
                given[name] = list(map(_dated, given[name]))
        _TYPES.validate_python(
            {"listings": given.get("listings", [])}, strict=True
        )  # They condemn.
        facts = _TYPES.validate_python(given) | columns
        check_ranges(facts)
        for name, other in _PAIRS:
            if name in facts and other not in facts:
                raise AskanceError(f"{name} needs {other} beside it.")
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
    except AskanceError as error:
        problem = str(error)
    else:
        return Answer(Status(answer.status), facts | as_facts(own), answer.reason)
    return Answer(Status.FAILED, reason=f"its answer is malformed. {problem}")


def _dated(item: Any) -> Any:
    """With its date in one spelling."""
    if isinstance(item, Mapping) and "date" in item:
        return {**item, "date": (day := parse_date(item["date"])) and day.isoformat()}
    return item
