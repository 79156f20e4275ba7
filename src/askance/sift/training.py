"""From posts and subjects to a detector, with forums as its labels."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from askance.errors import AskanceError
from askance.files.posts import Post
from askance.sift.base import BaseDetector
from askance.sift.choice import Choice, Subject, choose
from askance.sift.detector import Detector
from askance.sift.exploration import Exploration, Plan, explore, plan_of
from askance.sift.inputs import Files, Opener, names_of, open_plainly, posts_in
from askance.sift.paper import PaperDetector
from askance.sift.sampling import Sample, forum_key
from askance.sift.subjects import subjects_of
from askance.text import tokens

_LABELS = {"in": 1, "out": 0}


def train_detector(
    files: Files,
    about: str | Subject | Sequence[Subject],
    *,
    text: str = "text",
    forum: str = "forum",
    adapt: Files = (),
    adapt_text: str = "text",
    exploration: Exploration | None = None,
    paper: bool = False,
    top: int | None = None,
    on_choice: Callable[[Choice], None] | None = None,
    opener: Opener = open_plainly,
    **settings: Any,
) -> BaseDetector:
    """`train` on files. `about` may be a few of the subject's words. `settings` are a `Plan`'s."""
    if "-" in names_of(files) and "-" in names_of(adapt):
        raise AskanceError("Standard input (-) can be read only once.")
    if not about:
        raise AskanceError("Give the subject with --about WORDS, --topics IDS or --in FORUMS.")
    return train(
        posts_in(files, text, forum, opener),
        subjects_of([about]) if isinstance(about, str) else about,
        plan=plan_of(exploration, **settings),
        exploration=exploration,
        paper=paper,
        top=top,
        target=posts_in(adapt, adapt_text, "forum", opener) if adapt else None,
        on_choice=on_choice,
    )


def train(
    posts: Iterable[Post],
    subjects: Subject | Sequence[Subject],
    *,
    plan: Plan | None = None,
    exploration: Exploration | None = None,
    paper: bool = False,
    top: int | None = None,
    target: Iterable[Post] | None = None,
    on_choice: Callable[[Choice], None] | None = None,
) -> BaseDetector:
    """Explore, unless that has been done; choose each subject's forums; and fit one detector.

    If `posts` outgrow the sample and can be iterated again, a second pass gives the chosen forums
    a sample of their own. `target` holds unlabelled posts of the source to adapt to.
    """
    subjects = [subjects] if isinstance(subjects, Subject) else subjects
    if not subjects or len({subject.name for subject in subjects}) < len(subjects):
        raise AskanceError("Give at least one subject, each with a name of its own.")
    if paper and target is not None:
        raise AskanceError("The paper's detector cannot adapt to a target.")
    plan = plan or (exploration.plan if exploration else Plan())
    unlabelled = None if target is None else _target_texts(target, plan)
    if exploration is None:
        sample = Sample(plan.sample, plan.seed).extend(posts)
        exploration = explore(sample, plan)
        if sample.is_whole or isinstance(posts, Iterator):
            kept = sample.texts().items()
            posts = (Post(text=text, forum=sample.names[k]) for k, texts in kept for text in texts)
    choices = [choose(exploration, subject, paper=paper, top=top) for subject in subjects]
    if on_choice:
        for choice in choices:
            on_choice(choice)

    model = PaperDetector(random_state=plan.seed) if paper else Detector()
    return fit_to_choices(model, posts, choices, plan, unlabelled)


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
        model.fit(texts, _labels(forums, choices), forums=forums, target=unlabelled)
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
