"""Events to judgements: who is exempt, which profile holds, and which judge speaks."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from askance.errors import AskanceError
from askance.files.toml import blaming
from askance.watch.events import Event, Profile
from askance.watch.judgement import (
    ANY,
    EXEMPT,
    LEVELS,
    UNDETERMINED,
    Judge,
    Judgement,
    Outcome,
    Scanned,
)
from askance.watch.logs import in_batches
from askance.watch.logs.event_reader import NO_USER
from askance.watch.profiles import Profiles
from askance.watch.searches.errands import without_errands
from askance.watch.searches.model import SearchModel
from askance.watch.searches.operators import sought
from askance.watch.searches.reasons import Reading

_EMPTY = Judgement.undetermined("It holds no search and no text.")
# A judge of one assignment calls few of its own documents off-topic, even at 0.6. So, on newswire,
# such a judgement says about this many times more than its odds.
_UNDERSTATED = 5


def scan(
    events: Iterable[Event], judge: Judge | None, profiles: Profiles | None = None
) -> Iterator[Scanned]:
    """One result for each event, in order. See `Scanner`."""
    return Scanner(judge, profiles).scan_all(events)


class Scanner:
    """`model` is a search model, an assignment model or None. `declared` judges topics and areas.

    An event that cannot be judged comes back with an `error`. An exempt one comes back with its
    user, time and place in the log, and nothing else. `counts` tells what became of all so far.
    """

    def __init__(
        self, model: Judge | None, profiles: Profiles | None, *, declared: Judge | None = None
    ) -> None:
        self.profiles = profiles or Profiles()
        self.accounts = self.profiles.accounts()
        self.counts: Counter[Outcome] = Counter()
        self._model, self._given_declared = model, declared
        self._searches = model if isinstance(model, SearchModel) else None
        self.widenings: Callable[[str], Profile] | None = None  # What reviewers added, by user.
        self._exempt: list[str] = []
        if self._searches:
            for place, profile in self.profiles.declared():
                with blaming(f"In the profiles, {place}"):
                    self._searches.resolve(profile.categories)
            with blaming("In the profiles, exempt"):
                self._exempt = self._searches.resolve(self.profiles.exempt.categories)
        elif self.profiles.exempt.categories:
            raise AskanceError(
                "Only a model trained with --label can recognise exempt categories. "
                "Give one, or name exempt phrases instead."
            )

    def scan_all(self, events: Iterable[Event]) -> Iterator[Scanned]:
        return chain.from_iterable(map(self.scan, in_batches(events)))

    def scan(self, events: Sequence[Event]) -> list[Scanned]:
        events = self.profiles.exempt.all_trimmed(self.accounts.identified(events))
        results: dict[int, Scanned] = {}
        waiting: dict[int, tuple[Judge, list[tuple[int, Profile]]]] = {}
        exempt, readings = self.screen(events)
        for place, (event, is_exempt) in enumerate(zip(events, exempt, strict=True)):
            profile = self._widened(self.profiles.of(event.user, event.time), event.user)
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
            profiles, asked = [p for _, p in jobs], [as_sought(events[at]) for at, _ in jobs]
            if readings and self._searches and judge is self._model:
                read = [readings[at] for at, _ in jobs]
                judgements = self._searches.judge_readings(read, profiles)
            else:
                judgements = judge.judge(asked, profiles)
            judgements = without_errands(judge, asked, profiles, judgements)
            for (place, profile), event, judgement in zip(jobs, asked, judgements, strict=True):
                if judge is not self._searches and judgement.is_off:
                    judgement = self._uncategorised(judge, event, judgement)
                results[place] = self._screened(Scanned(events[place], profile, judgement))
        scanned = [results[place] for place in range(len(events))]
        self.counts.update(map(self._outcome, events, scanned))
        return scanned

    def screen(self, events: Sequence[Event]) -> tuple[list[bool], dict[int, Reading]]:
        """Whether each is a private matter, or more likely than not is in an exempt category.

        Any readings that this took come too, by place, so that nothing is retrieved twice.
        """
        readings: dict[int, Reading] = {}
        found = self.profiles.exempt.covers(events)
        if self._exempt and self._searches:
            asked = [(at, e) for at, e in enumerate(events) if e.query or e.text]
            asked += [(at, Event(query=e.led_by)) for at, e in enumerate(events) if e.led_by]
            asked = [(at, event) for at, event in asked if not found[at]]
            read = self._searches.read([as_sought(event) for _, event in asked])
            chances = self._searches.share_of(read, self._exempt)
            for (at, event), reading, chance in zip(asked, read, chances, strict=True):
                if event is events[at]:
                    readings[at] = reading
                found[at] |= bool(chance > 0.5)
        return found, readings

    def _widened(self, profile: Profile, user: str) -> Profile:
        if not self.widenings or not any(added := self.widenings(user)):
            return profile
        known = getattr(self._model, "categories_", ())  # It may have been trained again since.
        names = list(chain(*added))  # A reviewer names a subject, and need not know its kind.
        reader = getattr(self._declared, "reader", None) if _declares(profile) else None
        areas = [name for name in names if reader and reader.area(name)]
        topics = [name for name in names if name not in areas]
        added = Profile([name for name in names if name in known], topics, areas)
        # An empty part asks nothing of an event, so adding to it would narrow the profile.
        return Profile(*(own and (*own, *more) for own, more in zip(profile, added, strict=True)))

    def _uncategorised(self, judge: Judge, event: Event, judgement: Judgement) -> Judgement:
        """An off-topic event, from a judge that knows one assignment and not all the others.

        Its subject is only its commonest word or place, so all such events count together.
        """
        if judge is self._model and self.widenings:  # It reads no profile.
            for name in chain(*self.widenings(event.user)):
                if name == judgement.subject or self._is_on_topic(name, event):
                    return Judgement.of(0, [f"A reviewer added {name} to the profile."])
        is_held = judgement.is_held
        if event.query and judge is not self._model:
            is_held = self._is_within(self._anyones_work, event)
        is_held = is_held or bool(event.result_ids or event.result_texts)
        return judgement._replace(odds={ANY: _UNDERSTATED * judgement.odds_off}, is_held=is_held)

    def _is_on_topic(self, name: str, event: Event) -> bool:
        """Documents on one subject seldom share their commonest word. An area clears no topic."""
        reader = getattr(self._declared, "reader", None)
        return not (reader and reader.area(name)) and self._is_within(Profile(topics=[name]), event)

    def _is_within(self, profile: Profile, event: Event) -> bool:
        return (self._declared.judge([event], [profile])[0].level or 0) < UNDETERMINED

    def _screened(self, scanned: Scanned) -> Scanned:
        """Nor may the evidence against a person name an exempt category."""
        judgement = scanned.judgement
        if not self._exempt:
            return scanned
        if judgement.subject in self._exempt:
            if (judgement.off_topic or 0) > 0.5:
                return _blanked(scanned.event)
            judgement = judgement._replace(subject="")
        if judgement.odds and any(name in judgement.odds for name in self._exempt):
            odds = {name: n for name, n in judgement.odds.items() if name not in self._exempt}
            judgement = judgement._replace(odds=odds if odds.keys() - {ANY} else {})
        named = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, self._exempt))})(?!\w)")
        reasons = [reason for reason in judgement.reasons if not named.search(reason)]
        reasons = reasons or [f"It is {LEVELS[judgement.level or UNDETERMINED]} for the profile."]
        return scanned._replace(judgement=judgement._replace(reasons=reasons))

    def _judge_for(self, event: Event, profile: Profile) -> Judge | None:
        if self._model and not self._searches:  # Its one assignment is for whoever declares none.
            return self._declared if _declares(profile) else self._model
        if self._model and profile.categories and (event.query or not _declares(profile)):
            return self._model
        return self._declared if _declares(profile) else None

    def _outcome(self, given: Event, scanned: Scanned) -> Outcome:
        if scanned.judgement is EXEMPT:
            return Outcome.EXEMPT
        if given.error:
            return Outcome.NO_USER if given.error.startswith(NO_USER) else Outcome.UNREADABLE
        if scanned.event.error:
            if self.profiles.of(given.user, given.time).categories:
                return Outcome.NO_MODEL
            return Outcome.NO_PROFILE if given.user else Outcome.NO_USER
        if scanned.judgement is _EMPTY:
            return Outcome.EMPTY
        return Outcome.JUDGED if scanned.judgement.has_evidence else Outcome.NO_EVIDENCE

    def _what_lacks(self, event: Event, profile: Profile) -> str:
        if not (event.user or profile.categories):
            return "it names no user; judge such events by a `default` profile, or give --user"
        if profile.categories:
            return f"the profile of {event.user!r} has only categories, which need --model"
        return f"{event.user!r} has no profile at that time; add one, or a default"

    @cached_property
    def _anyones_work(self) -> Profile:
        declared = [profile for _, profile in self.profiles.declared()]
        topics = sorted({topic for each in declared for topic in each.topics})
        return Profile(
            topics=topics, areas=[] if topics else [a for p in declared for a in p.areas]
        )

    @cached_property
    def _declared(self) -> Judge:
        from askance.watch.documents.declared import Declared

        return self._given_declared or Declared(getattr(self._model, "reader_", None))


def as_sought(event: Event) -> Event:
    query = sought(event.query)
    return event if query == event.query else event._replace(query=query)


def _declares(profile: Profile) -> bool:
    return bool(profile.topics or profile.areas)


def _blanked(event: Event) -> Scanned:
    blank = Event(event.user, event.time, id=event.id, line=event.line, logged_as=event.logged_as)
    return Scanned(blank, Profile(), EXEMPT)


def _failed(event: Event, error: str) -> Scanned:
    return Scanned(event._replace(error=error), Profile(), Judgement.undetermined(error))
