"""From posts and subjects to a detector."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast, get_args

import numpy as np

from askance.errors import AskanceError
from askance.files.documents import label_key
from askance.files.posts import Post
from askance.sift.base import BaseDetector
from askance.sift.choice import NO_FORUMS, Choice, Subject, choose, named_sides
from askance.sift.concentration import Unconcentrated
from askance.sift.detector import Detector
from askance.sift.exploration import Exploration, Plan, explore, plan_of
from askance.sift.inputs import Files, Opener, as_posts, names_of, open_plainly, posts_in
from askance.sift.lexicon import split
from askance.sift.paper import PaperDetector
from askance.sift.sampling import NO_POSTS, Sample, forum_key
from askance.sift.subjects import subjects_of
from askance.text import tokens

if TYPE_CHECKING:
    from askance.sift.pile import Pile

By = Literal["auto", "forums", "posts"]
_WIDE = "its words are common throughout them"
_LABELS = {"in": 1, "out": 0}


def train_detector(
    files: Files,
    about: str | Subject | Sequence[Subject] = (),
    *,
    examples: Sequence[str] = (),
    answers: str | Path | None = None,
    text: str = "text",
    forum: str = "forum",
    adapt: Files = (),
    adapt_text: str = "text",
    exploration: Exploration | None = None,
    by: By = "auto",
    paper: bool = False,
    top: int | None = None,
    on_choice: Callable[[Choice], None] | None = None,
    opener: Opener = open_plainly,
    **settings: Any,
) -> BaseDetector:
    """`train` on files. `about` may be a few of the subject's words, `examples` are the texts of a
    few of its posts, and `answers` is a file from `sift label`. `settings` are a `Plan`'s."""
    if "-" in names_of(files) and "-" in names_of(adapt):
        raise AskanceError("Standard input (-) can be read only once.")
    examples = [examples] if isinstance(examples, str) else list(examples)
    if not (about or examples):
        raise AskanceError(
            "Give the subject with --about WORDS, --examples FILE, --topics IDS or --in FORUMS."
        )
    subjects = _listed(about or ())
    if examples:
        if subjects[1:]:
            raise AskanceError("Examples are of one subject. Train the others apart.")
        subjects = [replace(subjects[0] if subjects else Subject(), examples=examples)]
    if answers and paper:
        raise AskanceError("The paper's detector cannot learn from answers.")
    marks = _marks(Path(answers), subjects) if answers else {}
    model = train(
        posts_in(files, text, forum, opener),
        subjects,
        plan=plan_of(exploration, **settings),
        exploration=exploration,
        by=by,
        paper=paper,
        top=top,
        target=posts_in(adapt, adapt_text, "forum", opener) if adapt else None,
        on_choice=on_choice,
    )
    for column, marked in marks.items():
        model = cast(Detector, model).taught(marked, column)
    return model


def train(
    posts: Iterable[Post | str],
    subjects: str | Subject | Sequence[Subject],
    *,
    plan: Plan | None = None,
    exploration: Exploration | None = None,
    by: By = "auto",
    paper: bool = False,
    top: int | None = None,
    target: Iterable[Post] | None = None,
    on_choice: Callable[[Choice], None] | None = None,
) -> BaseDetector:
    """One detector for all the subjects. Each is learned `by` whole forums, if it is as wide as
    they are, and otherwise by the posts that use its words. `on_choice` hears which, and why.

    If `posts` outgrow the sample and can be iterated again, a second pass draws more of those that
    matter. `target` holds unlabelled posts of the source to adapt to.
    """
    posts, subjects = as_posts(posts), _listed(subjects)
    _check(subjects, by, paper, top, target is not None)
    plan = plan or (exploration.plan if exploration else Plan())
    unlabelled = None if target is None else _target_texts(target, plan)
    forced = by == "forums" or paper or bool(top)
    if exploration and (forced or all(subject.forums for subject in subjects)):
        choices = [choose(exploration, each, paper=paper, top=top) for each in subjects]
        narrow: list[tuple[Detector, Choice]] = []
    else:
        trainer = _Trainer(posts, subjects, plan, exploration)
        choices, reasons = trainer.choose(by, forced, paper, top)
        narrow, posts = trainer.learn_by_posts(reasons, unlabelled), trainer.posts

    names = [subject.name for subject in subjects]
    every = [*choices, *(choice for _, choice in narrow)]
    if on_choice:
        for choice in sorted(every, key=lambda choice: names.index(choice.subject)):
            on_choice(choice)
    if paper:
        return fit_to_choices(PaperDetector(random_state=plan.seed), posts, choices, plan)
    parts = [detector for detector, _ in narrow]
    if choices:
        fit_to_choices(wide := Detector(), posts, choices, plan, unlabelled)
        seeds = [split(subjects[names.index(name)].about) for name in wide.subjects_]
        wide.scorers_ = [replace(s, seeds=w) for s, w in zip(wide.scorers_, seeds, strict=True)]
        parts.append(wide)
    return Detector.joined(parts, names, plan.language) if parts[1:] else parts[0]


class _Trainer:
    """Reads a sample, and does each costly step on it only if some subject needs that."""

    def __init__(
        self,
        posts: Iterable[Post],
        subjects: list[Subject],
        plan: Plan,
        exploration: Exploration | None,
    ) -> None:
        self._sample = Sample(plan.sample, plan.seed).extend(posts)
        if not self._sample.counts:
            raise AskanceError(NO_POSTS)
        self._sampled = self._sample.posts()
        self._has_more = not (self._sample.is_whole or isinstance(posts, Iterator))
        self.posts = posts if self._has_more else self._sampled
        self._subjects, self._plan, self._saved = subjects, plan, exploration

    @cached_property
    def _exploration(self) -> Exploration:
        return self._saved or explore(self._sample, self._plan)

    @cached_property
    def _pile(self) -> "Pile":
        from askance.sift.pile import Pile  # `sift run` must not wait for SciPy.

        return Pile(self._sampled, self._subjects, self._plan.language)

    def choose(
        self, by: By, forced: bool, paper: bool, top: int | None
    ) -> tuple[list[Choice], list[tuple[Subject, str]]]:
        """The forums of each subject that they suit; and each other subject, with the reason."""
        choices, others = [], []
        for subject in self._subjects:
            is_free = not (forced or subject.forums)
            if not (is_free or self._sample.has_forums):
                raise AskanceError(NO_FORUMS)
            if not (reason := self._why_not_forums(subject, by) if is_free else ""):
                try:
                    choice = choose(self._exploration, subject, paper=paper, top=top)
                    choices.append(
                        choice._replace(reason=_WIDE * (is_free and bool(subject.about)))
                    )
                    continue
                except Unconcentrated:
                    if not is_free:
                        raise
                    reason = "no forum is given to it, or else all are"
            if subject.topics:
                subject = replace(subject, about=self._exploration.words_of(subject.topics))
            others.append((subject, reason))
        return choices, others

    def _why_not_forums(self, subject: Subject, by: By) -> str:
        if by == "posts":
            return "that was asked for"
        if not self._sample.has_forums:
            return "the posts are not divided into forums"
        if subject.examples:
            return "it is given by examples"
        return self._pile.why_not_forums(subject) if subject.about else ""

    def learn_by_posts(
        self, subjects: list[tuple[Subject, str]], unlabelled: list[str] | None
    ) -> list[tuple[Detector, Choice]]:
        from askance.sift.pile import Pile, merged, posts_using

        learned, size, language = [], self._plan.sample, self._plan.language
        more = [Post(text=text) for text in unlabelled or ()]
        if subjects and self._has_more:  # A rare subject may have no post in the sample.
            words = [subject.about for subject, _ in subjects]
            words += [w for s, _ in subjects if s.examples for w in self._pile.seed_words(s)]
            more += posts_using(" ".join(words), self.posts, language, size // 6)
        for subject, reason in subjects:
            sides = named_sides(self._sample.names.values(), subject)
            ignored = {forum_key(forum) for forum in sides if sides[forum] == "ignored"}
            if more or ignored:
                sample, rest = (
                    [post for post in posts if forum_key(post.forum) not in ignored]
                    for posts in (self._sampled, more)
                )
                pile = Pile(merged(sample, rest), [subject], language, len(sample))
            else:
                pile = self._pile
            learned.append(pile.learn(subject, sides, reason))
        return learned


def _listed(subjects: str | Subject | Sequence[Subject]) -> list[Subject]:
    if isinstance(subjects, str):
        return subjects_of([subjects])
    return [subjects] if isinstance(subjects, Subject) else list(subjects)


def _check(subjects: list[Subject], by: By, paper: bool, top: int | None, adapts: bool) -> None:
    if not subjects or len({subject.name for subject in subjects}) < len(subjects):
        raise AskanceError("Give at least one subject, each with a name of its own.")
    if by not in get_args(By):
        raise AskanceError(f"`by` is one of {', '.join(get_args(By))}, and not {by!r}.")
    if paper and adapts:
        raise AskanceError("The paper's detector cannot adapt to a target.")
    for each in subjects:
        if sum(map(bool, (each.about or each.examples, each.topics, each.forums))) != 1:
            raise AskanceError(
                f"Give {each.name!r} by one of words or examples, topics and forums."
            )
        if (paper or top or each.forums or by == "forums") and (by == "posts" or each.examples):
            raise AskanceError(
                "--in, --top, --paper and --by forums take forums as the labels, so they cannot "
                "go with --examples or --by posts."
            )


def _marks(path: Path, subjects: list[Subject]) -> dict[int, dict[str, bool]]:
    """The answers on each subject that the file is about, by the subject's number."""
    from askance.sift.marking import answers_on, read_answers

    journal = read_answers(path)
    named = {label_key(name) for names in journal.labels().values() for name in names}
    columns = [at for at, subject in enumerate(subjects) if label_key(subject.name) in named]
    if not columns and subjects[1:]:
        raise AskanceError(f"No answer in {path} is right for any of these subjects.")
    return {column: answers_on(subjects[column].name, journal) for column in columns or [0]}


def fit_to_choices(
    model: Detector | PaperDetector,
    posts: Iterable[Post],
    choices: list[Choice],
    plan: Plan,
    unlabelled: list[str] | None = None,
) -> BaseDetector:
    if isinstance(model, PaperDetector):
        texts, forums = _training_posts(_long(posts, model.min_words), choices, plan)
        model.fit(texts, _labels(forums, choices), forums=forums)
    else:
        texts, forums = _training_posts(posts, choices, plan)
        model.fit(
            texts,
            _labels(forums, choices),
            forums=forums,
            target=unlabelled,
            language=plan.language,
        )
    model.forums_ = {choice.subject: choice.sides() for choice in choices}
    return model


def _training_posts(
    posts: Iterable[Post], choices: list[Choice], plan: Plan
) -> tuple[list[str], list[str]]:
    """Texts and their forums' keys. The few forums that are in do not compete with the rest."""
    inside, rest = Sample(plan.sample, plan.seed), Sample(plan.sample, plan.seed)
    homes = {
        forum_key(forum): rest
        for choice in choices
        for forum in (*choice.on("mixed"), *choice.on("out"))
    }
    homes |= {forum_key(forum): inside for choice in choices for forum in choice.on("in")}
    for post in posts:
        if home := homes.get(forum_key(post.forum)):
            home.add(post.forum, post.document)
    kept = inside.texts() | rest.texts()
    return (
        [text for texts in kept.values() for text in texts],
        [forum for forum, texts in kept.items() for _ in texts],
    )


def _labels(forums: list[str], choices: list[Choice]) -> dict[str, np.ndarray]:
    def of(choice: Choice) -> np.ndarray:
        by_forum = {forum_key(each.forum): _LABELS.get(each.side, -1) for each in choice.forums}
        return np.array([by_forum.get(forum, -1) for forum in forums], np.int8)

    return {choice.subject: of(choice) for choice in choices}


def _long(posts: Iterable[Post], words: int) -> Iterator[Post]:
    """Done before sampling, or short posts would crowd out the few that the paper can use."""
    return (p for p in posts if len(p.document) > words and len(tokens.split(p.document)) > words)


def _target_texts(target: Iterable[Post], plan: Plan) -> list[str]:
    sample = Sample(plan.sample, plan.seed)
    for post in target:
        sample.add("", post.document)  # Its forums, if it has any, are not looked at.
    if not sample.counts:
        raise AskanceError("The target to adapt to has no posts with any text.")
    return sample.texts()[""]
