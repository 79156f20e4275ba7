"""The topics of a sample of posts, and how much each forum concentrates them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.files import models
from askance.files.posts import Post
from askance.sift.sampling import NO_POSTS, Sample
from askance.sift.storage import unused_path
from askance.text.rules import TextRules

if TYPE_CHECKING:  # `sift run` imports this module, and must not wait for SciPy.
    from scipy.sparse import csr_array

    from askance.text.vocabulary import Vocabulary

_KIND = "sift exploration"
_READ = 800  # Characters of a post. With more, a few wordy forums would take most of the topics.
_SWEEPS, _WORDS, _TYPICAL, _STANDING = 200, 10, 3, 4
_ENOUGH = 10  # Posts, below which a forum's concentration is mostly chance.
_LISTS = "forums", "unsampled", "arguments"
_ARRAYS = "sampled", "concentration", "word_counts"
_SPARSE = "data", "indices", "indptr"


@dataclass(frozen=True)
class Plan:
    """With the same posts and the same plan, topic ids mean the same."""

    topics: int | None = None  # By default, it grows with the number of forums, or else of posts.
    sample: int = 60_000
    seed: int = 0
    language: str | None = "english"


class TypicalPost(NamedTuple):
    forum: str
    excerpt: str


class ExploredTopic(NamedTuple):
    id: int
    share: float  # Of all words.
    words: list[str]
    posts: list[TypicalPost]


@dataclass
class Exploration:
    plan: Plan
    topics: list[ExploredTopic]
    forums: list[str]
    sampled: NDArray[np.int64]  # How many posts of each forum were read.
    concentration: NDArray[np.float64]  # Forums by topics: the mean share, the paper's rho.
    vocabulary: "Vocabulary"
    word_counts: NDArray[np.float32]  # Words by topics.
    usage: "csr_array"  # Forums by words: a word's mean share of a post.
    unsampled: list[str]  # Forums too small for the sample, or with no known word.
    arguments: list[str] = field(default_factory=list)  # That name the input to `sift train`.

    @property
    def has_forums(self) -> bool:
        """If not, all the posts are in one forum with no name."""
        return len(self.forums) > 1

    @property
    def well_sampled(self) -> NDArray[np.bool_]:
        return np.asarray(self.sampled >= min(_ENOUGH, *np.sort(self.sampled)[-2:]))

    def concentration_of(self, topics: Sequence[int]) -> NDArray[np.float64]:
        """Each forum's concentration of these topics together."""
        if unknown := [id for id in topics if not 0 <= id < len(self.topics)]:
            raise AskanceError(
                f"There is no topic {unknown[0]}. The ids go from 0 to {len(self.topics) - 1}."
            )
        return np.asarray(self.concentration[:, sorted(set(topics))].sum(axis=1))

    def ranking(self, topics: Sequence[int]) -> list[tuple[str, float]]:
        """The paper's Figure 2: forums by their concentration, the well sampled ones first."""
        values = self.concentration_of(topics)
        order = np.lexsort((-values, ~self.well_sampled))
        return [(self.forums[row], float(values[row])) for row in order if self.has_forums]

    def summary(self) -> str:
        left = f" {len(self.unsampled):,} more forums are too small for the sample."
        forums = f" of {len(self.forums):,} forums" * self.has_forums
        posts = f"{self.sampled.sum():,} posts{forums}"
        return f"{len(self.topics)} topics, from {posts}.{left * bool(self.unsampled)}"

    def records(self) -> list[dict[str, Any]]:
        return [
            topic._asdict()
            | {
                "posts": [post._asdict() for post in topic.posts],
                "concentration": dict(self.ranking([topic.id])),
            }
            for topic in self.topics
        ]

    def source(self) -> tuple[list[str], dict[str, Any]]:
        """The files that were explored, and the columns that were named."""
        files = list(takewhile(lambda word: not word.startswith("--"), self.arguments))
        flags = self.arguments[len(files) :]
        return files, {flag[2:]: name for flag, name in zip(flags[::2], flags[1::2], strict=True)}

    def words_of(self, topics: Sequence[int]) -> str:
        """What stands for these topics where no forum can."""
        self.concentration_of(topics)  # Which refuses unknown ids.
        return " ".join(word for id in topics for word in self.topics[id].words[:_STANDING])

    def command(self, saved_as: Path | None, name: str, *subject: str) -> list[str]:
        """The command line that trains on these same topics, into a new file called `name`."""
        flags = {"topics": "-k", "sample": "--sample", "seed": "--seed", "language": "--language"}
        changed = [item for item in asdict(self.plan).items() if item not in asdict(Plan()).items()]
        same = [word for name, value in changed for word in (flags[name], str(value).lower())]
        same = ["--exploration", str(saved_as)] if saved_as else same
        files = self.arguments or ["FILE"]
        return [
            "askance",
            "sift",
            "train",
            *files,
            *same,
            *subject,
            "--out",
            str(unused_path(name)),
        ]


def explore(posts: Iterable[Post] | Sample, plan: Plan | None = None) -> Exploration:
    from scipy.sparse import coo_array

    from askance.topics import LDA

    plan = plan or Plan()
    rules = TextRules(plan.language)
    sample = posts if isinstance(posts, Sample) else Sample(plan.sample, plan.seed).extend(posts)
    by_forum = {sample.names[key]: texts for key, texts in sample.texts().items() if key}
    if not sample.has_forums:
        by_forum = {"": [post.text for post in sample.posts()]}
    if not sample.counts:
        raise AskanceError(NO_POSTS)
    texts = [text[:_READ] for texts in by_forum.values() for text in texts]
    names = list(by_forum)
    rows = np.repeat(np.arange(len(names)), [len(texts) for texts in by_forum.values()])
    groups = len(names) if sample.has_forums else int(np.sqrt(len(texts))) // 5
    count = plan.topics or int(np.clip(groups // 10 * 10 + 10, 10, 100))
    model = LDA(count, sweeps=_SWEEPS, text_rules=rules, random_state=plan.seed).fit(texts)

    # Shares without the prior, which would lend every topic to a forum of short titles.
    state = model.state_
    lengths = state.corpus.lengths
    sampled = np.bincount(rows[lengths > 0], minlength=len(names))
    owners = np.repeat(rows, lengths)
    weights = 1 / (np.repeat(lengths, lengths) * sampled[owners])

    def mean_shares(columns: NDArray[Any], width: int) -> "csr_array":
        return coo_array((weights, (owners, columns)), (len(names), width)).tocsr()[sampled > 0]

    forums = [name for name, posts_read in zip(names, sampled, strict=True) if posts_read]
    assert model.reader_.vocabulary is not None
    topics = [
        ExploredTopic(
            topic.id,
            topic.share,
            topic.words,
            [TypicalPost(names[rows[post.id - 1]], post.excerpt) for post in topic.documents],
        )
        for topic in model.topics(_WORDS, _TYPICAL)
    ]
    return Exploration(
        plan,
        topics,
        forums,
        sampled[sampled > 0],
        mean_shares(state.assignments, count).toarray(),
        model.reader_.vocabulary,
        state.word_counts().astype(np.float32),
        mean_shares(state.corpus.words, state.word_count),
        sorted(set(sample.names.values()) - {*forums, ""}) if sample.has_forums else [],
    )


def save_exploration(exploration: Exploration, path: str | Path) -> None:
    """The file holds the forums' names, the vocabulary and the typical posts' first lines."""
    settings = {
        "plan": asdict(exploration.plan),
        "terms": exploration.vocabulary.terms,
        "words": exploration.vocabulary.words,
        **{name: getattr(exploration, name) for name in ("topics", *_LISTS)},
    }
    arrays = {name: getattr(exploration, name) for name in _ARRAYS}
    arrays |= {name: getattr(exploration.usage, name) for name in _SPARSE}
    models.save_model(Path(path), _KIND, models.Stored(settings, arrays))


def load_exploration(path: str | Path) -> Exploration:
    from scipy.sparse import csr_array

    from askance.text.vocabulary import Vocabulary

    settings, arrays = models.load_model(Path(path), _KIND)
    try:
        plan = Plan(**settings["plan"])
        parts: dict[str, Any] = {name: settings[name] for name in _LISTS}
        parts |= {name: arrays[name] for name in _ARRAYS}
        shape = len(settings["forums"]), len(settings["terms"])
        usage = csr_array(tuple(arrays[name] for name in _SPARSE), shape)
        usage.check_format(full_check=True)
        # The terms already lack their stop words, and another language's list may have changed.
        rules = TextRules(plan.language, None if plan.language in ("english", None) else ())
        found = Exploration(
            plan,
            [
                ExploredTopic(id, share, words, [TypicalPost(*post) for post in posts])
                for id, share, words, posts in settings["topics"]
            ],
            vocabulary=Vocabulary(rules, settings["terms"], settings["words"]),
            usage=usage,
            **parts,
        )
        forums, topics = len(found.forums), len(found.topics)
        shapes = [(forums,), (forums, topics), (len(found.vocabulary), topics)]
        if not forums or shapes != [arrays[name].shape for name in _ARRAYS]:
            raise ValueError("its arrays do not fit together")
    except (KeyError, TypeError, ValueError) as error:
        raise AskanceError(f"The exploration {path} is damaged: {error}.") from error
    return found


def plan_of(saved: Exploration | None, **settings: Any) -> Plan:
    """`settings` are fields of a plan, which must agree with a saved exploration's."""
    plan = replace(saved.plan if saved else Plan(), **settings)
    if saved and plan != saved.plan:
        raise AskanceError(
            "The exploration was made with another -k, --sample, --seed or --language. "
            "Leave those out, or explore again."
        )
    return plan
