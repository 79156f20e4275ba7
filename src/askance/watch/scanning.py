"""Events to judgements: who is exempt, which profile holds, and which judge speaks."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from askance.errors import AskanceError
from askance.files.documents import label_key
from askance.watch.events import Event, Profile
from askance.watch.judgement import EXEMPT, Judge, Judgement, Scanned
from askance.watch.logs import in_batches
from askance.watch.profiles import Profiles
from askance.watch.profiles.syntax import not_among

_EMPTY = Judgement.undetermined("It holds no search and no text.")


def scan(
    events: Iterable[Event],
    judge: Judge | None,
    profiles: Profiles | None = None,
    *,
    declared: Judge | None = None,
) -> Iterator[Scanned]:
    """One result for each event, in order. See `Scanner`."""
    scanner = Scanner(judge, profiles, declared=declared)
    for batch in in_batches(events):
        yield from scanner.scan(batch)


class Scanner:
    """`model` is a search model, an assignment model or None. `declared` judges topics and areas.

    An event that cannot be judged comes back with an `error`. An exempt one comes back with its
    user, time and place in the log, and nothing else.
    """

    def __init__(
        self, model: Judge | None, profiles: Profiles | None, *, declared: Judge | None = None
    ) -> None:
        self.profiles = profiles or Profiles()
        self._model, self._given_declared = model, declared
        self._categories = [str(name) for name in getattr(model, "categories_", ())]
        self._exempt = {label_key(name) for name in self.profiles.exempt.categories}
        if self._exempt and model and not self._categories:
            raise AskanceError("Exempt categories need a search model. Name phrases instead.")
        if self._exempt and not model:
            raise AskanceError("Exempt categories need --model, to recognise them.")
        known = {label_key(name) for name in self._categories}
        for name in self.profiles.exempt.categories:
            if label_key(name) not in known:
                raise AskanceError(f"The exempt category {not_among(name, self._categories)}")

    def scan(self, events: Sequence[Event]) -> list[Scanned]:
        results: dict[int, Scanned] = {}
        waiting: dict[int, tuple[Judge, list[tuple[int, Profile]]]] = {}
        for place, (event, is_exempt) in enumerate(zip(events, self.exempt(events), strict=True)):
            profile = self.profiles.of(event.user, event.time)
            if is_exempt:
                results[place] = _blanked(event)
            elif event.error:
                results[place] = _failed(event, event.error)
            elif not (judge := self._judge_for(event, profile)):
                results[place] = _failed(event, self._what_lacks(event, profile))
            elif not (event.query or event.text):
                results[place] = Scanned(event, profile, _EMPTY)
            else:
                waiting.setdefault(id(judge), (judge, []))[1].append((place, profile))
        for judge, jobs in waiting.values():
            judgements = judge.judge([events[at] for at, _ in jobs], [each for _, each in jobs])
            for (place, profile), judgement in zip(jobs, judgements, strict=True):
                results[place] = self._screened(Scanned(events[place], profile, judgement))
        return [results[place] for place in range(len(events))]

    def exempt(self, events: Sequence[Event]) -> list[bool]:
        """Whether each holds an exempt phrase, or more likely than not is in an exempt category."""
        found = [self.profiles.exempt.has_phrase(event) for event in events]
        if self._exempt and self._model:
            asked = [(at, event) for at, event in enumerate(events) if event.query or event.text]
            asked += [(at, Event(query=e.led_by)) for at, e in enumerate(events) if e.led_by]
            names = [name for name in self._categories if label_key(name) in self._exempt]
            judgements = self._model.judge([e for _, e in asked], [Profile(names)] * len(asked))
            for (at, _), judgement in zip(asked, judgements, strict=True):
                found[at] |= judgement.has_evidence and (judgement.off_topic or 0) < 0.5
        return found

    def _screened(self, scanned: Scanned) -> Scanned:
        """Nor may an exempt category be what a person is said to have strayed into."""
        judgement = scanned.judgement
        if not self._exempt or label_key(judgement.subject) not in self._exempt:
            return scanned
        if (judgement.off_topic or 0) >= 0.5:
            return _blanked(scanned.event)
        reasons = [reason for reason in judgement.reasons if judgement.subject not in reason]
        return scanned._replace(judgement=judgement._replace(subject="", reasons=reasons))

    def _judge_for(self, event: Event, profile: Profile) -> Judge | None:
        if self._model and not self._categories:
            return self._model  # It has learned one assignment, and needs no profile.
        if self._model and profile.categories and (event.query or not _declares(profile)):
            return self._model
        return self._declared if _declares(profile) else None

    def _what_lacks(self, event: Event, profile: Profile) -> str:
        if profile.categories:
            return f"the profile of {event.user!r} has only categories, which need --model"
        return f"{event.user!r} has no profile at that time; add one, or a default"

    @cached_property
    def _declared(self) -> Judge:
        from askance.watch.documents.declared import Declared
        from askance.watch.knowledge import FrameReader

        return self._given_declared or Declared(FrameReader())


def _declares(profile: Profile) -> bool:
    return bool(profile.topics or profile.areas)


def _blanked(event: Event) -> Scanned:
    return Scanned(Event(event.user, event.time, id=event.id, line=event.line), Profile(), EXEMPT)


def _failed(event: Event, error: str) -> Scanned:
    return Scanned(event._replace(error=error), Profile(), Judgement.undetermined(error))
