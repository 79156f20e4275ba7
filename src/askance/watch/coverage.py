"""How much of a log was judged, and why not the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator

from askance.errors import AskanceError
from askance.files.wording import counted
from askance.watch.judgement import UNDETERMINED, Outcome, Scanned
from askance.watch.scanning import Scanner

_MOST_ERRORS, _NAMED = 1000, 3
_TOO_MANY_UNKNOWN = 50  # Fewer may be one person's errands, or their own life.
_LEAST_UNKNOWN = 0.3  # More than the share of private searches that go unrecognised.
_FAULTS = (Outcome.UNREADABLE, Outcome.NO_USER, Outcome.NO_PROFILE, Outcome.NO_MODEL, Outcome.EMPTY)


class Coverage:
    def __init__(self, scanner: Scanner) -> None:
        self._outcomes, self._accounts = scanner.counts, scanner.accounts
        self.skipped: Counter[str] = Counter()  # Rows that gave no event: see `open_log`.
        self._verdicts: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._first_lines: dict[str, int | str] = {}

    def add(self, batch: Iterable[Scanned]) -> None:
        for event, _, judgement in batch:
            if event.error and (event.error in self._errors or len(self._errors) < _MOST_ERRORS):
                self._errors[event.error] += 1
                self._first_lines.setdefault(event.error, event.line)
            elif judgement.has_evidence:
                is_unsure = judgement.level == UNDETERMINED
                verdict = "undetermined" if is_unsure else "on-topic"
                self._verdicts["off-topic" if judgement.is_off else verdict] += 1

    def sentences(self) -> Iterator[str]:
        total, judged = self._outcomes.total(), self._outcomes[Outcome.JUDGED]
        verdicts = f": {_listed(self._verdicts.most_common())}" if self._verdicts else ""
        yield f"Scanned {counted(total, 'event')} and judged {judged:,}{verdicts}."
        if others := [each for each in self._outcomes.most_common() if each[0] != Outcome.JUDGED]:
            yield f"Not judged: {_listed(others)}."
        if rows := [f"{counted(n, 'row')} {why}" for why, n in self.skipped.most_common()]:
            yield f"Passed over {' and '.join(rows)}."
        if self._errors and judged:
            yield f"Warning: {self._commonest_error()}"
        if doubtful := list(self._accounts.doubtful):
            names = ", ".join(doubtful[:_NAMED]) + ", …" * (len(doubtful) > _NAMED)
            yield (
                f"Warning: these may be namesakes of people with profiles, and match none: {names}."
                " Settle it with `domains` or `aliases` in the profiles."
            )

    def require_judged(self) -> None:
        """A log of nothing but exempt events was read as it should be."""
        if cause := self.failure():
            raise AskanceError(cause)

    def failure(self) -> str | None:
        total = self._outcomes.total()
        if self._outcomes[Outcome.JUDGED]:
            return None
        if not total:
            cause = "the log holds no search and no document."
        elif self._is_all_unknown():
            cause = "the model knows none of the log's words. Train it on what these people search."
        elif sum(self._outcomes[each] for each in _FAULTS) <= self._outcomes[Outcome.NO_EVIDENCE]:
            return None
        elif self._errors:
            cause = self._commonest_error()
        else:
            cause = "the events are empty. Name their words' column with --query, --url or --text."
        return f"Nothing could be judged: {cause}"

    def _is_all_unknown(self) -> bool:
        """Words that nothing can read are often taken for private, but seldom nearly all are."""
        total, unknown = self._outcomes.total(), self._outcomes[Outcome.NO_EVIDENCE]
        is_rest_exempt = unknown + self._outcomes[Outcome.EXEMPT] == total
        return is_rest_exempt and total >= _TOO_MANY_UNKNOWN and unknown >= _LEAST_UNKNOWN * total

    def _commonest_error(self) -> str:
        [(error, count)] = self._errors.most_common(1)
        more = f" and {count - 1:,} more" * (count > 1)
        return f"at line {self._first_lines[error]}{more}, {error.removesuffix('.')}."


def _listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts)
